"""How a sensible person plays: close in, use the best attack, and block when that pays."""

from affray.compiler_hints import out_of_line
from affray.engine import ANYWHERE, NOBODY, Action, Aim, distance, nearest_enemy
from affray.systems.micle.answering import (
    after_block,
    after_dodge,
    answer_refusal,
    blocks,
    dodge_die,
    dodges,
    gives_up_attack,
    reduction_of,
    starts_defence,
)
from affray.systems.micle.attacking import blast, listed, melee, throw
from affray.systems.micle.commands import Verb
from affray.systems.micle.events import Dodge
from affray.systems.micle.rules import aim, cost_refusal, is_mobile, reach_of, refusal, stride
from affray.systems.micle.settings import Settings
from affray.systems.micle.sheet import Drain, Kind, Stat, Technique
from affray.systems.micle.state import Attack, Fight, Fighter
from baseline.weighing import (
    HOPELESS,
    TENTHS,
    Option,
    aimed,
    best_plan,
    better,
    effect_worth,
    usual_target,
)

_ATTACKS_AHEAD = 4  # that a fighter keeps Stamina or Energy for
DRAIN_WORTH = 2  # of a point of Stamina or Energy: enough to prefer the cheaper of equals


def tactic(fight: Fight, me: Fighter) -> Action:
    if me.waiting:
        return _best_answer(fight, me)
    return best_plan(fight, me, _plan).action


@out_of_line
def _plan(fight: Fight, me: Fighter, focus: int) -> Option:
    """The next step toward the best use of the turn's attack."""
    best = wished = _best_use(fight, me, 0, focus)
    gap = distance(me, fight.fighters[nearest_enemy(fight, me) if focus == NOBODY else focus])
    if gap > 0 and is_mobile(me):
        wished = _best_use(fight, me, gap, focus)
    if wished.worth > best.worth:
        approach = _approach(fight, me, wished.action)
        if approach.verb != Verb.END or _would_waste(fight, me, best, wished.action):
            return Option(approach, wished.worth)
    can_attack = fight.used.attacks < me.stats[Stat.ATTACKS]
    return Option(best.action if can_attack else Action(Verb.END), wished.worth)


def _would_waste(fight: Fight, me: Fighter, shot: Option, wished: Action) -> bool:
    """Whether a shot on the way does nothing, or burns what the real attack will need."""
    if shot.worth <= HOPELESS:
        return True
    if wished.verb != Verb.USE or shot.action.verb != Verb.BLAST:
        return False
    technique = me.sheet.techniques[wished.item]
    spare = me.pools[technique.pool].left - technique.drain
    return technique.pool == Drain.ENERGY and spare < fight.rules.basic_drain


def _expected(rules: Settings, attack: Attack, target: Fighter, dodges_made: int) -> int:
    """An attack's mean damage through one dodge."""
    die, reduction = dodge_die(rules, dodges_made), reduction_of(rules, target)
    lead = target.stats[Stat.SPEED] + target.stats[Stat.DODGE] - attack.speed
    faces, top = max(1, die), lead + die
    margins = (rules.slight_margin, rules.minor_margin, rules.major_margin, rules.full_margin)
    total, faces_left = 0, faces
    for tier in range(Dodge.FULL):
        above = min(faces_left, max(0, top - margins[tier] + 1))
        if above < faces_left:
            damage = after_dodge(rules, attack.damage, reduction, Dodge(tier))
            total += (faces_left - above) * damage
        faces_left = above
    return total * TENTHS // faces


@out_of_line
def _best_use(fight: Fight, me: Fighter, closer: int, focus: int) -> Option:
    """The best use of an attack that could be paid for, if every enemy were so much closer."""
    best = Option(Action(Verb.END), 0)
    best = better(best, _weigh(fight, me, Action(Verb.MELEE), closer, focus))
    best = better(best, _weigh(fight, me, Action(Verb.BLAST), closer, focus))
    for size, left in enumerate(fight.objects):
        if left:
            best = better(best, _weigh(fight, me, Action(Verb.THROW, size), closer, focus))
    for item, technique in enumerate(me.sheet.techniques):
        if technique.kind == Kind.ATTACK:
            best = better(best, _weigh(fight, me, Action(Verb.USE, item), closer, focus))
    turn_worth = best.worth
    for item, technique in enumerate(me.sheet.techniques):
        if technique.kind == Kind.SUPPORT:
            best = better(best, _weigh_support(fight, me, item, closer, turn_worth))
    return best


def _weigh(fight: Fight, me: Fighter, action: Action, closer: int, focus: int) -> Option:
    if cost_refusal(fight, me, action):
        return Option(action, 0)
    chosen = _victim(fight, me, reach_of(me, action) + closer, focus)
    if chosen == NOBODY:
        return Option(action, 0)
    rules, target = fight.rules, fight.fighters[chosen]
    projectiles, drain = 1, rules.basic_drain
    if action.verb == Verb.MELEE:
        attack = melee(me)
    elif action.verb == Verb.BLAST:
        attack = blast(me)
    elif action.verb == Verb.THROW:
        attack, drain = throw(fight, me, action.item), rules.throw_drain
    else:
        technique = me.sheet.techniques[action.item]
        projectiles, drain = technique.projectiles, technique.drain
        attack, roll = listed(me, technique), (rules.technique_die + 1) // 2
        attack = attack._replace(damage=attack.damage + roll, speed=attack.speed + roll)
    worth = effect_worth(fight, attack.effect, me, target, attack.damage * TENTHS) // 2
    for projectile in range(projectiles):
        worth += _expected(rules, attack, target, projectile)
    least = HOPELESS + 1 if worth > 0 else HOPELESS  # any harm beats none, whatever it drains
    return Option(action._replace(target=chosen), max(least, worth - drain * DRAIN_WORTH))


def _victim(fight: Fight, me: Fighter, reach: int, focus: int) -> int:
    """The weakest enemy once the waiting attacks have landed, unless those should fell them."""
    usual = usual_target(fight, me, Aim.ENEMY, reach, focus)
    if usual == NOBODY or focus != NOBODY or not fight.fighters[usual].waiting:
        return usual
    return _weakest_left(fight, me, reach, usual)


@out_of_line
def _weakest_left(fight: Fight, me: Fighter, reach: int, otherwise: int) -> int:
    weakest, least = otherwise, 0
    for other in fight.fighters:
        if me.can_fight(other) and distance(me, other) <= reach:
            left = other.health * TENTHS
            for dodges_made, attack in enumerate(other.waiting):
                left -= _expected(fight.rules, attack, other, dodges_made)
            if left > 0 and (least == 0 or left < least):
                weakest, least = other.id, left
    return weakest


def _weigh_support(fight: Fight, me: Fighter, item: int, closer: int, turn_worth: int) -> Option:
    action, technique = Action(Verb.USE, item), me.sheet.techniques[item]
    reach = technique.reach + (closer if technique.aim == Aim.ENEMY else 0)
    target = usual_target(fight, me, technique.aim, reach)
    if target == NOBODY or cost_refusal(fight, me, action):
        return Option(action, 0)
    worth = effect_worth(fight, technique.effect, me, fight.fighters[target], turn_worth)
    if technique.aim != Aim.ALLY:  # the less of the fight is left, the less it pays to prepare
        foe = fight.fighters[usual_target(fight, me, Aim.ENEMY, ANYWHERE)]
        worth = min(worth, TENTHS * min(me.health, foe.health) // 2)
    return Option(aimed(action, technique.aim, target), worth)


def _approach(fight: Fight, me: Fighter, attack: Action) -> Action:
    """Come just within the attack's reach. Walk, unless a technique gets closer."""
    best, gained = Action(Verb.END), 0
    if aim(me, attack) != Aim.ENEMY:
        return best
    gap = distance(me, fight.fighters[attack.target]) - reach_of(me, attack)
    for item in range(-1, len(me.sheet.techniques)):  # a walk, then each technique
        if item >= 0 and me.sheet.techniques[item].kind != Kind.MOVEMENT:
            continue
        action = Action(Verb.MOVE if item < 0 else Verb.DASH, max(0, item), attack.target)
        gain = min(stride(me, action), gap)
        if gain > gained and not refusal(fight, me, action):
            best, gained = action._replace(amount=gain), gain
    return best


def _best_answer(fight: Fight, me: Fighter) -> Action:
    """Answer the hardest attack first, while the dodge die is at its largest."""
    hardest = 0
    for index in range(1, len(me.waiting)):
        if me.waiting[index].damage > me.waiting[hardest].damage:
            hardest = index
    attack = me.waiting[hardest]
    which = hardest + 1 if hardest else 0  # the first needs no number
    best = Action(Verb.DODGE, amount=which)
    if answer_refusal(fight, me, best):
        best = Action(Verb.TAKE, amount=which)
    for item, technique in enumerate(me.sheet.techniques):
        if technique.kind == Kind.DEFENCE:
            for verb in (Verb.BLOCK, Verb.DODGE_AND_BLOCK):
                action = Action(verb, item, amount=which)
                if answer_refusal(fight, me, action):
                    continue
                if _cost(fight, me, attack, action) < _cost(fight, me, attack, best):
                    best = action
    return best


def _cost(fight: Fight, me: Fighter, attack: Attack, action: Action) -> int:
    rules = fight.rules
    damage = max(0, attack.damage - reduction_of(rules, me))
    if dodges(action):
        damage = (_expected(rules, attack, me, fight.used.dodges) + TENTHS - 1) // TENTHS
    cost, loses_attack = 0, gives_up_attack(fight, me, action)
    if blocks(action):
        technique = me.sheet.techniques[action.item]
        damage = after_block(me, technique, damage)
        if starts_defence(fight, action):
            cost += technique.drain * DRAIN_WORTH + _attacks_forgone(fight, me, technique)
            # What it leaves uncovered will have to be dodged.
            uncovered = len(me.waiting) > technique.covers
            loses_attack |= uncovered and me.stats[Stat.REACTIONS] == 1
    if loses_attack:
        cost += _best_use(fight, me, me.stats[Stat.MOVEMENT], NOBODY).worth
    if damage >= me.health:
        cost += me.max_health * TENTHS
    return cost + damage * TENTHS


@out_of_line
def _attacks_forgone(fight: Fight, me: Fighter, defence: Technique) -> int:
    """What it is worth to keep the drain for the best attack, where there is little to spare."""
    best = _best_use(fight, me, me.stats[Stat.MOVEMENT], NOBODY)
    if best.action.verb != Verb.USE:
        return 0
    wanted, left = me.sheet.techniques[best.action.item], me.pools[defence.pool].left
    if wanted.pool != defence.pool or left - defence.drain >= _ATTACKS_AHEAD * wanted.drain:
        return 0
    uses = min(left // wanted.drain, _ATTACKS_AHEAD) - (left - defence.drain) // wanted.drain
    basic = HOPELESS
    for verb in (Verb.MELEE, Verb.BLAST):
        basic = max(basic, _weigh(fight, me, Action(verb), me.stats[Stat.MOVEMENT], NOBODY).worth)
    return uses * max(0, best.worth - basic)
