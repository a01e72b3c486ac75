"""What default tactics share. They weigh options in tenths of a point of health."""

from collections.abc import Callable
from typing import Any, NamedTuple

from affray.dice.sheet_dice import Dice
from affray.engine.actions import NOBODY, Action, Aim
from affray.engine.effects import count_effects
from affray.engine.fighter import Fighter
from affray.engine.sheet import Bearer, Effect
from affray.engine.space.reach import distance
from affray.engine.state import AnyFight

TENTHS = 10
HOPELESS = 1  # an attack that can do no harm beats doing nothing: it shows why the fight is stuck
_HORIZON = 4  # turns further off than this may never come


class Option(NamedTuple):
    action: Action
    worth: int


def better(best: Option, other: Option) -> Option:
    return other if other.worth > best.worth else best


def best_plan(fight: AnyFight, me: Fighter, plan: Callable[[Any, Any, int], Option]) -> Option:
    """The plan against the usual target, or if they cannot be harmed, against whoever can.

    `plan` takes the fight, the fighter, and the enemy to focus on or NOBODY.
    """
    best = plan(fight, me, NOBODY)
    if best.worth <= HOPELESS:
        for other in fight.fighters:
            if me.can_fight(other):
                best = better(best, plan(fight, me, other.id))
    return best


def usual_target(fight: AnyFight, me: Fighter, aim: Aim, reach: int, focus: int = NOBODY) -> int:
    """The weakest enemy or most hurt ally in reach, or oneself for what takes no target.

    With a `focus`, no other enemy will do.
    """
    if aim == Aim.NONE:
        return me.id
    if aim == Aim.ENEMY and focus != NOBODY:
        return focus if distance(me, fight.fighters[focus]) <= reach else NOBODY
    best, lowest = NOBODY, 0
    for other in fight.fighters:
        is_ally = other.side == me.side
        if other.standing and is_ally == (aim == Aim.ALLY) and distance(me, other) <= reach:
            rank = (other.health << 30) // other.max_health if is_ally else other.health
            if best == NOBODY or rank < lowest:
                best, lowest = other.id, rank
    return best


def aimed(action: Action, aim: Aim, target: int) -> Action:
    return action if aim == Aim.NONE else action._replace(target=target)


def mean(dice: Dice) -> int:
    return int(dice.mean * TENTHS)


def healing_worth(target: Fighter, amount: int) -> int:
    """Nothing until the target is down to half, as the turn is better spent attacking."""
    if 2 * target.health > target.max_health:
        return 0
    return min(amount, (target.max_health - target.health) * TENTHS)


def effect_worth(
    fight: AnyFight, effect: Effect | None, me: Fighter, target: Fighter, turn_worth: int
) -> int:
    """Roughly what an ability's effect is worth to its user, given what a whole turn is."""
    if effect is None:
        return 0
    bearer = me if effect.on == Bearer.SELF else target
    if count_effects(fight, bearer, effect.tag):
        return 0
    turns = _HORIZON if effect.endless else min(max(1, effect.length), _HORIZON)
    each_turn, once = min(0, effect.tick) * TENTHS - (turn_worth if effect.stun else 0), 0
    for change in effect.bonus:
        if not change.is_health_or_pool:
            each_turn += change.amount * TENTHS
        elif effect.endless:
            once += change.amount * TENTHS
    for change in effect.rolls:
        each_turn += change.amount * TENTHS
    good = each_turn * turns + once + healing_worth(bearer, max(0, effect.tick) * TENTHS * turns)
    return good if bearer.side == me.side else -good
