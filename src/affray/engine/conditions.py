"""Testing the conditions of a line of tactics, such as `target.health < 30%`."""

from affray.compiler_hints import out_of_line
from affray.engine.actions import Condition, Quantity
from affray.engine.effects import count_effects
from affray.engine.fighter import Fighter
from affray.engine.sheet import ANYWHERE
from affray.engine.space.reach import distance
from affray.engine.state import AnyFight


def all_hold(
    fight: AnyFight, conditions: tuple[Condition, ...], me: Fighter, target: Fighter
) -> bool:
    """Whether every condition holds for a fighter and their target."""
    return not conditions or _none_fails(fight, conditions, me, target)


@out_of_line
def _none_fails(
    fight: AnyFight, conditions: tuple[Condition, ...], me: Fighter, target: Fighter
) -> bool:
    for condition in conditions:
        value, most = _reading(fight, condition, me, target if condition.of_target else me)
        if condition.percent:
            lead = 100 * value - condition.number * max(1, most)
        else:
            lead = value - condition.number
        if not (condition.equal if lead == 0 else condition.above if lead > 0 else condition.below):
            return False
    return True


def _reading(fight: AnyFight, condition: Condition, me: Fighter, who: Fighter) -> tuple[int, int]:
    """The value that a condition tests, and the maximum of which it may be a percentage."""
    match condition.quantity:
        case Quantity.HEALTH:
            return who.health, who.max_health
        case Quantity.POOL:
            return who.pools[condition.which].left, who.pools[condition.which].size
        case Quantity.EFFECT:
            return count_effects(fight, who, condition.which), 1
        case Quantity.FIGHTS_LEFT:
            return fight.fights_left, 1
        case Quantity.DISTANCE:
            return distance(me, who) if condition.of_target else _distance_to_an_enemy(fight, me), 1
    count, wants_allies = 0, condition.quantity == Quantity.ALLIES
    for other in fight.fighters:
        if other.standing and other.id != who.id and (other.side == who.side) == wants_allies:
            count += distance(who, other) <= condition.which
    return count, 1


def _distance_to_an_enemy(fight: AnyFight, me: Fighter) -> int:
    least = ANYWHERE
    for other in fight.fighters:
        if me.can_fight(other):
            least = min(least, distance(me, other))
    return least
