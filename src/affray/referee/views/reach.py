"""How far an action reaches. Only a game's refusals know, so a target is tried here and there."""

from collections.abc import Callable, Sequence

from affray import limits
from affray.engine.actions import Action, Aim
from affray.engine.command_text import format_command
from affray.engine.copies import clone
from affray.engine.fighter import Fighter
from affray.engine.flow import chooser
from affray.engine.legality import target_refusal
from affray.engine.space.areas import can_aim_at
from affray.engine.space.cells import cell_name
from affray.engine.state import AnyFight
from affray.referee.gm.maps import terrain_of
from affray.referee.views.maps import Destination


def cells_in_reach(fight: AnyFight, action: Action, targets: Sequence[Fighter]) -> list[int]:
    """The cells of a map on which one of these targets could be named."""
    terrain, me, is_legal_at = terrain_of(fight), chooser(fight), _tester(fight, action, targets)
    by_distance: dict[int, bool] = {}
    cells = []
    for cell in terrain.cells():
        apart = terrain.cells_apart(me.position, me.cells, cell, 1)
        is_near = apart and by_distance.get(apart, True) and not terrain.is_wall(cell)
        if is_near and terrain.sees(me.position, me.cells, cell, 1):
            by_distance[apart] = by_distance.get(apart) or is_legal_at(cell)
            cells += [cell] * by_distance[apart]
    return cells


def placings(fight: AnyFight, action: Action) -> list[Destination]:
    """The cells at which an action's area can be aimed."""
    terrain, me = terrain_of(fight), chooser(fight)
    area, found = fight.system.area(fight, me, action), []
    for cell in terrain.cells():
        if can_aim_at(terrain, me, area, cell):
            length = terrain.cells_apart(me.position, me.cells, cell, 1) * terrain.cell
            command = format_command(fight, me, action._replace(target=me.id, way=cell))
            found.append(Destination(cell_name(cell), length, command))
    return found


def reach_on_the_line(fight: AnyFight, action: Action, targets: Sequence[Fighter]) -> int | None:
    """How far away a target can be, or how far a move can go. None if there is no telling."""
    me = chooser(fight)
    if fight.system.aim(me, action) == Aim.LANDMARK:
        refusal = fight.system.refusal
        return action.amount or _most(lambda n: not refusal(fight, me, action._replace(amount=n)))
    is_legal_at = _tester(fight, action, targets)
    return _most(lambda apart: is_legal_at(me.position + apart))


def _tester(fight: AnyFight, action: Action, targets: Sequence[Fighter]) -> Callable[[int], bool]:
    """A function that says whether the likeliest of the targets could be named at a position."""
    trial = clone(fight)
    me = chooser(trial)
    aim = trial.system.aim(me, action)
    others = [trial.fighters[each.id] for each in targets if each.id != me.id]
    others.sort(key=lambda it: (bool(target_refusal(trial, me, action, aim, it)), not it.standing))

    def is_legal_at(position: int) -> bool:
        for other in others[:1]:
            other.position, other.cells = position, 1
            return not target_refusal(trial, me, action, aim, other)
        return False

    return is_legal_at


def _most(holds: Callable[[int], bool]) -> int | None:
    """The largest number that passes a test, found by halves. None if all do, or none."""
    low, high = 0, limits.NUMBER
    if holds(high) or not holds(low):
        return None
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low
