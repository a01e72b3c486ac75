"""What default tactics know of a team fight: whom to fell first, and whom to save.

They go by each fighter's `threat_rating`, which a whole side shares, and so keep to one target.
"""

from collections.abc import Callable
from typing import Any

from affray.compiler_hints import out_of_line
from affray.engine.actions import NOBODY, Aim
from affray.engine.fighter import TENTHS, Fighter
from affray.engine.space.reach import distance, gap_to
from affray.engine.state import AnyFight
from affray.engine.tactics import could_reach, focus_of, nearest_enemy, usual_target

_MOST_AT_ONCE = 2  # enemies who are expected to strike one fighter in a round
_FINE = 1 << 10  # parts of a turn


def is_a_team_fight(fight: AnyFight) -> bool:
    return len(fight.fighters) > 2


def urgency(foe: Fighter, health: int, walk: int = 0, pace: int = 1) -> int:
    """The harm that a foe does, for each turn that it takes to fell them.

    `health` is in tenths. The turns include those of a `walk`, at a `pace` of so much a turn.
    """
    turns = health * _FINE // foe.threat_rating.takes + max(0, walk) * _FINE // max(1, pace)
    return foe.threat_rating.deals * _FINE * _FINE // (1 + turns)


def best_target(
    fight: AnyFight, me: Fighter, aim: Aim, reach: int, focus: int = NOBODY, closer: int = 0
) -> int:
    """Like `usual_target`, but the enemy is the most urgent, and not the weakest."""
    if aim != Aim.ENEMY or focus != NOBODY or not is_a_team_fight(fight):
        return usual_target(fight, me, aim, reach, focus, closer)
    return _most_urgent(fight, me, reach, closer)


@out_of_line
def _most_urgent(fight: AnyFight, me: Fighter, reach: int, closer: int) -> int:
    best, most = focus_of(fight, me), -1
    if best != NOBODY and could_reach(me, fight.fighters[best], reach, closer):
        return best
    best = NOBODY
    for other in fight.fighters:
        if me.can_fight(other):
            rank = urgency(other, other.health * TENTHS)
            if rank > most and could_reach(me, other, reach, closer):
                best, most = other.id, rank
    return best


@out_of_line
def enemy_to_close_on(
    fight: AnyFight, me: Fighter, reach: int, urgency_of: Callable[[Any, Any, Any, int, int], int]
) -> int:
    """The id of the enemy to go for: whom the tactics name, or the most urgent, or the nearest.

    `urgency_of` takes the fight, the fighter, an enemy, the gap until they are within `reach`, and
    how many allies would have to cover it.
    """
    best, most = focus_of(fight, me), 0
    if best != NOBODY:
        return best
    side = sum(other.standing and other.side == me.side for other in fight.fighters)
    covered = reach + 2 * fight.ground.shortest_move()  # with room for a map's rounding
    for other in fight.fighters:
        if me.can_fight(other):
            least_gap = max(0, distance(me, other) - covered)  # the true one takes longer to find
            if urgency_of(fight, me, other, least_gap, side) > most:
                rank = urgency_of(fight, me, other, gap_to(me, other, reach), side)
                if rank > most:
                    best, most = other.id, rank
    return nearest_enemy(fight, me) if best == NOBODY else best


@out_of_line
def is_last_round(fight: AnyFight, me: Fighter) -> bool:
    """Whether either side should fall within a round, with no fight to follow."""
    ours, theirs = 0, 0  # the health that each side should have left by then, in tenths
    for other in fight.fighters:
        if other.standing:
            health, harm = other.health * TENTHS, other.threat_rating.deals
            ours += health if other.side == me.side else -harm
            theirs += -harm if other.side == me.side else health
    return is_a_team_fight(fight) and not fight.fights_left and min(ours, theirs) <= 0


@out_of_line
def is_saved_by(fight: AnyFight, me: Fighter, healing: int) -> bool:
    """Whether some of the enemies could fell the fighter in a round, but not after this healing."""
    health, each = me.health * TENTHS, me.threat_rating.takes
    enemies = sum(me.can_fight(other) for other in fight.fighters)
    needed = (health + each - 1) // each
    return needed <= min(enemies, _MOST_AT_ONCE) and needed * each < health + healing
