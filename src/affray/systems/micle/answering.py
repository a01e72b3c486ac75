"""Answering the attacks that wait: dodging, blocking, and the damage that gets through."""

from affray.compiler_hints import out_of_line
from affray.engine import Action, Bearer, bestow, cannot_pay, hurt, pay, start_effect
from affray.systems.micle.commands import Verb
from affray.systems.micle.events import Answered, Blocked, DamageSum, Dodge, Dodged, GaveUpAttack
from affray.systems.micle.settings import Rounding, Settings
from affray.systems.micle.sheet import Drain, Stat, Technique
from affray.systems.micle.state import Attack, Fight, Fighter, Roll


def reduction_for(rules: Settings, stamina: int) -> int:
    """The damage reduction that so much Stamina gives."""
    return stamina // rules.reduction_step * rules.reduction_per_step


def reduction_of(rules: Settings, me: Fighter) -> int:
    """A fighter's damage reduction as things stand, which is never below 0."""
    reduction = me.stats[Stat.REDUCTION]
    if rules.live_reduction:
        stamina = me.pools[Drain.STAMINA]
        reduction -= reduction_for(rules, stamina.size) - reduction_for(rules, stamina.left)
    return max(0, reduction)


def tick_reduction(fight: Fight, me: Fighter) -> int:
    return reduction_of(fight.rules, me) if fight.rules.reduce_ticks else 0


def dodge_die(rules: Settings, dodges_made: int) -> int:
    """The sides of the die for the turn's next dodge, or 0 once the dice have run out."""
    return rules.dodge_dice[dodges_made] if dodges_made < len(rules.dodge_dice) else 0


def dodge_for(rules: Settings, margin: int) -> Dodge:
    """The best dodge whose margin is reached. Branches would be slow, as the dice decide them."""
    return Dodge(
        max(
            Dodge.SLIGHT * (margin >= rules.slight_margin),
            Dodge.MINOR * (margin >= rules.minor_margin),
            Dodge.MAJOR * (margin >= rules.major_margin),
            Dodge.FULL * (margin >= rules.full_margin),
        )
    )


def after_dodge(rules: Settings, damage: int, reduction: int, dodge: Dodge) -> int:
    """What is left of an attack's damage once reduction and the dodge have come off."""
    left = _after_tier(rules, damage, reduction, dodge)
    if rules.best_dodge:
        for lesser in range(dodge):
            left = min(left, _after_tier(rules, damage, reduction, Dodge(lesser)))
    return max(0, left)


def _after_tier(rules: Settings, damage: int, reduction: int, dodge: Dodge) -> int:
    left = damage - reduction
    if dodge != Dodge.MAJOR:  # the others need no branch, and no division
        return (left, left - rules.slight_reduction, left - rules.minor_reduction, 0, 0)[dodge]
    return _half(rules, damage) - reduction if rules.halve_before_reduction else _half(rules, left)


def _half(rules: Settings, damage: int) -> int:
    if rules.round_half == Rounding.UP:
        damage += rules.major_divisor - 1
    return damage // rules.major_divisor


def after_block(me: Fighter, technique: Technique, damage: int) -> int:
    """What is left of the damage once a defensive technique has come off."""
    return 0 if technique.negate else max(0, damage - max(0, technique.block.value(me.stats)))


def dodges(action: Action) -> bool:
    return action.verb <= Verb.DODGE_AND_BLOCK


def blocks(action: Action) -> bool:
    return action.verb in (Verb.BLOCK, Verb.DODGE_AND_BLOCK)


def starts_defence(fight: Fight, action: Action) -> bool:
    """Whether this takes a new use of a technique, and is not covered by the last."""
    return blocks(action) and not (fight.used.covers_left and fight.used.guard == action.item)


def gives_up_attack(fight: Fight, me: Fighter, action: Action) -> bool:
    """Whether this answer takes the one extra reaction that giving up an attack buys.

    Dodging is one reaction however often, and each defence is one.
    """
    reactions = me.stats[Stat.REACTIONS]
    so_far = (fight.used.dodges > 0) + fight.used.defences
    return so_far <= reactions < _reactions_with(fight, action)


def _reactions_with(fight: Fight, action: Action) -> int:
    """How many reactions the turn will have used, with this answer."""
    dodging = fight.used.dodges > 0 or dodges(action)
    return dodging + fight.used.defences + starts_defence(fight, action)


def answer_refusal(fight: Fight, me: Fighter, action: Action) -> str:
    if not me.waiting:
        return f"no attack is waiting on {me.name}"
    if fight.used.dodges_all and action.verb != Verb.DODGE_ALL:
        return f"{me.name} is dodging every attack"
    if action.amount > len(me.waiting):
        return f"there is no attack {action.amount}; {len(me.waiting)} waiting"
    needed, reactions = _reactions_with(fight, action), me.stats[Stat.REACTIONS]
    if needed > reactions and action.verb != Verb.TAKE:
        both = needed > 1 and (fight.used.dodges > 0 or dodges(action))
        if needed > reactions + 1 or not both:
            return f"{me.name} has no reaction left for that"
        if gives_up_attack(fight, me, action) and me.stats[Stat.ATTACKS] < 1:
            return f"{me.name} has no attack to give up for both a dodge and a block"
    if starts_defence(fight, action):
        technique = me.sheet.techniques[action.item]
        return cannot_pay(me, me.pools[technique.pool], technique.drain, technique.name)
    return ""


def answer(fight: Fight, me: Fighter, action: Action) -> None:
    """Resolve one waiting attack: the dodge, the block, the damage, and then any effects."""
    attack = me.waiting.pop(max(0, action.amount - 1))
    attacker = fight.fighters[attack.attacker]
    if me.waiting or fight.used.dodges or not dodges(action):
        fight.note(Answered(me, attacker, attack.name))
    if gives_up_attack(fight, me, action):
        fight.used.attacks += 1
        fight.note(GaveUpAttack(me))

    dodge = _dodge(fight, me, attack) if dodges(action) else Dodge.NO
    avoided = dodge == Dodge.FULL
    reduction = reduction_of(fight.rules, me)
    undodged = max(0, attack.damage - reduction)
    damage = unblocked = after_dodge(fight.rules, attack.damage, reduction, dodge)
    fresh_defence = starts_defence(fight, action)
    if blocks(action):
        technique = _block(fight, me, action)
        damage = after_block(me, technique, unblocked)
        avoided |= technique.negate
    working = DamageSum(me, attack.damage, reduction, undodged - unblocked, unblocked - damage)
    hurt(fight, me, damage, attacker, working)

    if attack.effect is not None and attack.effect.on == Bearer.ENEMY and not avoided:
        start_effect(fight, attack.effect, me, attacker)
    if fresh_defence:
        bestow(fight, me.sheet.techniques[action.item].effect, me, attacker, lands=True)


@out_of_line
def dodge_all(fight: Fight, me: Fighter) -> None:
    """Dodge each waiting attack in turn, unless one of them takes the turn or the reaction away."""
    action, goes_on = Action(Verb.DODGE_ALL), True
    while goes_on:
        answer(fight, me, action)
        goes_on = not (fight.over or fight.turn_ended or fight.system.refusal(fight, me, action))
        # The exact solver would otherwise follow every combination of the dice apart.
        fight.used.dodges_all = goes_on and fight.dice.has_branched()
        goes_on &= not fight.used.dodges_all


def _dodge(fight: Fight, me: Fighter, attack: Attack) -> Dodge:
    speed, bonus = me.stats[Stat.SPEED], me.stats[Stat.DODGE]
    lead = speed + bonus - attack.speed

    def dodge_on(roll: int) -> Dodge:
        return dodge_for(fight.rules, lead + roll)

    roll = fight.roll_for(dodge_on, dodge_die(fight.rules, fight.used.dodges), Roll.DODGE, me)
    fight.used.dodges += 1
    dodge, total = dodge_on(roll), speed + bonus + roll
    fight.note(Dodged(me, speed, bonus, roll, total, attack.speed, dodge, lead + roll))
    return dodge


def _block(fight: Fight, me: Fighter, action: Action) -> Technique:
    technique, used = me.sheet.techniques[action.item], fight.used
    fight.note(Blocked(me, technique.name))
    if starts_defence(fight, action):
        pay(fight, me, me.pools[technique.pool], technique.drain)
        used.defences += 1
        used.guard, used.covers_left = action.item, technique.covers
    used.covers_left -= 1
    return technique
