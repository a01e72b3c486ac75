"""A fight's map as data: its ground, the cells that the chooser can reach, and those of an area."""

from collections.abc import Collection
from dataclasses import dataclass, field

from affray.encounter.maps import table_of
from affray.engine.actions import Action, Aim, Way, cell_of
from affray.engine.command_text import format_command, parse_command
from affray.engine.flow import chooser
from affray.engine.space.areas import covers
from affray.engine.space.cell_choices import longest_move
from affray.engine.space.cells import cell_name, nearest_of
from affray.engine.space.reach import in_area
from affray.engine.space.search import Guide, start_search
from affray.engine.state import AnyFight
from affray.errors import InvalidCommandError
from affray.referee.gm.maps import terrain_of
from affray.words import quoted


@dataclass(frozen=True)
class MapView:
    """The ground of a map, with the keys of an encounter's `[map]`."""

    rows: list[str]
    cell: int
    diagonals: str


@dataclass(frozen=True)
class Destination:
    """A cell that the chooser can move to, or aim an area at."""

    cell: str
    length: int  # of the cheapest path, in the game's units
    command: str
    path: list[str] = field(default_factory=list)  # a move's cells, from the chooser's own


@dataclass(frozen=True)
class Coverage:
    """What an area would cover."""

    cells: list[str]
    fighters: list[str]  # all who are in it, whether or not the rules spare them


def ground_of(fight: AnyFight) -> MapView:
    """Raises if the fight has no map."""
    return MapView(**table_of(terrain_of(fight)))


def destinations(fight: AnyFight) -> list[Destination]:
    """Each cell that each of the chooser's ways of moving leads to, the nearest first."""
    me, found = chooser(fight), []
    for move in fight.system.offer(fight, me):
        is_a_move = move.way == Way.TOWARD and fight.system.aim(me, move) == Aim.LANDMARK
        if is_a_move and not fight.system.refusal(fight, me, move):
            found += destinations_by(fight, move)
    return found


def destinations_by(fight: AnyFight, move: Action) -> list[Destination]:
    """Each cell that one legal move of the chooser's leads to, the nearest first."""
    terrain, me, found = terrain_of(fight), chooser(fight), []
    search = start_search(fight, terrain, me, longest_move(fight, terrain, me, move), Guide())
    while cell := search.next_cell():
        if cell != me.position and search.is_free(cell):
            command = format_command(fight, me, move._replace(way=cell))
            path = [cell_name(each) for each in search.path(cell)]
            found.append(Destination(cell_name(cell), search.length(cell), command, path))
    return found


def coverage(fight: AnyFight, command: str, unseen: Collection[int]) -> Coverage:
    """What a command of the chooser's would cover, whether or not it is legal."""
    terrain, me = terrain_of(fight), chooser(fight)
    action: Action = parse_command(fight, me, command, unseen).action
    area = fight.system.area(fight, me, action)
    if area.size < 0 or action.target < 0 or not terrain.has(cell_of(action.way) or me.position):
        fix = "Give an action that has one, and a fighter or a cell of the map: blast at C3."
        raise InvalidCommandError(f"{quoted(command)} names no area", fix)
    target = fight.fighters[action.target]
    aim = cell_of(action.way) or nearest_of(target.position, target.cells, me.position)
    there = (it for it in fight.fighters if it.takes_part and it.id not in unseen)
    return Coverage(
        [cell_name(cell) for cell in terrain.cells() if covers(terrain, me, area, aim, cell)],
        [other.name for other in there if in_area(me, area, target, other, aim)],
    )
