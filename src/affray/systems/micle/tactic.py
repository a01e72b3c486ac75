"""How a sensible person plays: close in, use the best attack, and block when that pays.

Options are weighed in tenths of a point of health, by what the rules would do on average.
"""

from typing import NamedTuple

from affray.engine import (
    ANYWHERE,
    NOBODY,
    Action,
    Bearer,
    count_effects,
    distance,
    effect_worth,
    most_hurt_ally,
    nearest_enemy,
    out_of_line,
    weakest_enemy,
)
from affray.systems.micle.answering import (
    after_block,
    after_dodge,
    answer,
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
from affray.systems.micle.rules import begin_turn, can_move, cost_refusal, refusal, stride
from affray.systems.micle.settings import Settings
from affray.systems.micle.sheet import Kind, Stat, Technique
from affray.systems.micle.state import Attack, Fight, Fighter

TENTHS = 10
DRAIN_WORTH = 2  # of a point of Stamina or Energy: enough to prefer the cheaper of equals


class Option(NamedTuple):
    action: Action
    worth: int


def tactic(fight: Fight, me: Fighter) -> Action:
    if me.waiting:
        return _best_answer(fight, me)
    can_attack = fight.used.attacks < me.stats[Stat.ATTACKS]
    foe = fight.fighters[nearest_enemy(fight, me)]
    should_move = can_move(fight, me) and distance(me, foe) > 0
    if not (can_attack or should_move):
        return Action(Verb.END)
    best = _best_attack(fight, me, 0)
    if should_move and _best_attack(fight, me, distance(me, foe)).worth > best.worth:
        approach = _approach(fight, me, foe)
        if approach.verb != Verb.END:
            return approach
    return _or_support(fight, me, best) if can_attack else Action(Verb.END)


def settle(fight: Fight, target: Fighter) -> None:
    """Answer what is waiting now, as the target would on their own turn."""
    begin_turn(fight, target)
    while target.waiting and not fight.over:
        answer(fight, target, _best_answer(fight, target))


def _expected(rules: Settings, attack: Attack, target: Fighter, dodges_made: int) -> int:
    """An attack's mean damage through one dodge."""
    die, reduction = dodge_die(rules, dodges_made), reduction_of(rules, target)
    lead = target.stats[Stat.SPEED] + target.stats[Stat.DODGE] - attack.speed
    faces, top = max(1, die), lead + die
    margins = (rules.slight_margin, rules.minor_margin, rules.major_margin, rules.full_margin)
    total, faces_left = 0, faces
    for tier in range(Dodge.FULL):
        better = min(faces_left, max(0, top - margins[tier] + 1))
        if better < faces_left:
            damage = after_dodge(rules, attack.damage, reduction, Dodge(tier))
            total += (faces_left - better) * damage
        faces_left = better
    return total * TENTHS // faces


@out_of_line
def _best_attack(fight: Fight, me: Fighter, closer: int) -> Option:
    """The best attack that could be paid for, if every enemy were so much closer."""
    best = Option(Action(Verb.END), -1)
    best = _better(fight, me, best, Action(Verb.MELEE), closer)
    best = _better(fight, me, best, Action(Verb.BLAST), closer)
    for item, technique in enumerate(me.sheet.techniques):
        if technique.kind == Kind.ATTACK:
            best = _better(fight, me, best, Action(Verb.USE, item), closer)
    for size, left in enumerate(fight.objects):
        if left:
            best = _better(fight, me, best, Action(Verb.THROW, size), closer)
    return best


def _better(fight: Fight, me: Fighter, best: Option, action: Action, closer: int) -> Option:
    if cost_refusal(fight, me, action):
        return best
    option = _weigh(fight, me, action, closer)
    return option if option.worth > best.worth else best


def _weigh(fight: Fight, me: Fighter, action: Action, closer: int) -> Option:
    rules = fight.rules
    reach, projectiles, drain = ANYWHERE, 1, rules.basic_drain
    if action.verb == Verb.MELEE:
        attack, reach = melee(me), 0
    elif action.verb == Verb.BLAST:
        attack = blast(me)
    elif action.verb == Verb.THROW:
        attack, drain = throw(fight, me, action.item), rules.throw_drain
    else:
        technique = me.sheet.techniques[action.item]
        reach, projectiles, drain = technique.reach, technique.projectiles, technique.drain
        attack, roll = listed(me, technique), (rules.technique_die + 1) // 2
        attack = attack._replace(damage=attack.damage + roll, speed=attack.speed + roll)
    chosen = weakest_enemy(fight, me, reach + closer)
    if chosen == NOBODY:
        return Option(action, -1)
    target, worth = fight.fighters[chosen], 0
    for projectile in range(projectiles):
        worth += _expected(rules, attack, target, projectile)
    effect = attack.effect
    if effect is not None and effect.on == Bearer.ENEMY:
        if not count_effects(fight, target, effect.tag):
            worth += TENTHS * effect_worth(effect, attack.damage) // 2
    # Any chance of harm beats none, whatever it drains.
    return Option(action._replace(target=chosen), max(min(1, worth), worth - drain * DRAIN_WORTH))


def _approach(fight: Fight, me: Fighter, foe: Fighter) -> Action:
    """Walk, unless a technique gets closer."""
    best, gained = Action(Verb.END), 0
    for item in range(-1, len(me.sheet.techniques)):
        if item >= 0 and me.sheet.techniques[item].kind != Kind.MOVEMENT:
            continue
        action = Action(Verb.MOVE if item < 0 else Verb.DASH, max(0, item), foe.id)
        gain = min(stride(me, action), distance(me, foe))
        if gain > gained and not refusal(fight, me, action):
            best, gained = action, gain
    return best


def _or_support(fight: Fight, me: Fighter, attack: Option) -> Action:
    """The attack, unless a lasting effect is worth more."""
    best = attack
    for item, technique in enumerate(me.sheet.techniques):
        if technique.kind == Kind.SUPPORT and not cost_refusal(fight, me, Action(Verb.USE, item)):
            option = _weigh_support(fight, me, item, technique, max(0, attack.worth))
            if option.worth > max(0, best.worth):
                best = option
    return best.action


def _weigh_support(
    fight: Fight, me: Fighter, item: int, technique: Technique, turn_worth: int
) -> Option:
    effect, target = technique.effect, NOBODY
    useless = Option(Action(Verb.END), 0)
    if effect is None:
        return useless
    if effect.on == Bearer.ALLY:
        target = most_hurt_ally(fight, me, technique.reach)
    elif effect.on == Bearer.ENEMY:
        target = weakest_enemy(fight, me, technique.reach)
        if target == NOBODY:
            return useless
    bearer = me if target == NOBODY else fight.fighters[target]
    if count_effects(fight, bearer, effect.tag):
        return useless
    worth = TENTHS * effect_worth(effect, turn_worth // TENTHS)
    if effect.tick > 0 and not effect.bonus:
        worth = min(worth, TENTHS * (bearer.max_health - bearer.health))
    else:  # the less of the fight is left, the less it pays to prepare
        foe = fight.fighters[weakest_enemy(fight, me, ANYWHERE)]
        worth = min(worth, TENTHS * min(me.health, foe.health) // 2)
    return Option(Action(Verb.USE, item, target), worth)


def _best_answer(fight: Fight, me: Fighter) -> Action:
    """Answer the hardest attack first, while the dodge die is at its largest."""
    hardest = 0
    for index in range(1, len(me.waiting)):
        if me.waiting[index].damage > me.waiting[hardest].damage:
            hardest = index
    attack, which = me.waiting[hardest], hardest + 1 if hardest else 0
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
            cost += technique.drain * DRAIN_WORTH
            # What it leaves uncovered will have to be dodged.
            uncovered = len(me.waiting) > technique.covers
            loses_attack |= uncovered and me.stats[Stat.REACTIONS] == 1
    if loses_attack:
        cost += max(me.stats[Stat.STRENGTH], me.stats[Stat.POWER]) * TENTHS
    if damage >= me.health:
        cost += me.max_health * TENTHS
    return cost + damage * TENTHS
