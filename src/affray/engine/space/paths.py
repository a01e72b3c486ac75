"""Where a fighter's move leads on a map. Each `most` here is in cells."""

from __future__ import annotations

from typing import TYPE_CHECKING

from affray.compiler_hints import out_of_line
from affray.engine.actions import NOBODY
from affray.engine.space.cells import NOWHERE, ROW, cell_at, column_of, overlap, row_of
from affray.engine.space.ground import Route
from affray.engine.space.search import (
    NO_TABLE,
    Guide,
    Search,
    guide_round_walls,
    is_noticed,
    start_search,
)
from affray.engine.space.terrain import DIRECTIONS, STEP, Terrain

if TYPE_CHECKING:
    from affray.engine.fighter import Fighter
    from affray.engine.state import AnyFight

_HALF_STEP = STEP // 2


def reaches(terrain: Terrain, corner: int, width: int, other: Fighter, reach: int) -> bool:
    """Whether the other would be in reach of a fighter who stood there."""
    apart = terrain.cells_apart(corner, width, other.position, other.cells)
    is_near = apart <= 1 or apart * terrain.cell <= reach
    return is_near and terrain.sees(corner, width, other.position, other.cells)


def longest_path(terrain: Terrain) -> int:
    """More cells of movement than any path on the map takes."""
    return 3 * terrain.width * terrain.height


@out_of_line
def search_to(fight: AnyFight, terrain: Terrain, me: Fighter, goal: int) -> Search:
    """A search that has found the cheapest path to a cell, if there is one."""
    most = 2 + terrain.cells_apart(me.position, 1, goal, 1)  # a small window is quicker
    while True:
        search = start_search(fight, terrain, me, most, Guide(goal))
        cell = search.next_cell()
        while cell not in (goal, NOWHERE):
            cell = search.next_cell()
        if cell == goal or most > longest_path(terrain):
            return search
        most *= 4


@out_of_line
def toward(
    fight: AnyFight, terrain: Terrain, me: Fighter, most: int, guide: Guide, other: int, reach: int
) -> Route:
    """The way to have the fighter `other` in reach; or else to come nearest to the guide's goal."""
    if guide.table != NO_TABLE:
        route = _straight_on(fight, terrain, me, most, guide.table, other, reach)
        if route.goal != NOWHERE:
            return route
    search = start_search(fight, terrain, me, most, guide)
    best, least = me.position, search.estimate(me.position) // _HALF_STEP
    spendable = 2 * most + terrain.alternates
    while cell := search.next_cell():
        if other != NOBODY and reaches(terrain, cell, me.cells, fight.fighters[other], reach):
            if search.is_free(cell):
                return Route(cell, search.length(cell))
        elif search.estimate(cell) // _HALF_STEP < least and search.is_free(cell):
            best, least = cell, search.estimate(cell) // _HALF_STEP
        # No cell that is yet to come can end nearer than this one promises.
        promise = (search.cost(cell) + search.estimate(cell)) // _HALF_STEP - spendable
        if guide.goal != NOWHERE and promise >= least:
            break
    return Route(best, search.length(best))


def _straight_on(
    fight: AnyFight, terrain: Terrain, me: Fighter, most: int, table: int, other: int, reach: int
) -> Route:
    """`toward` without a search, by the table's own way. It leads NOWHERE if that will not do."""
    cell, cost, is_free = me.position, 0, True
    while True:
        if is_free and other != NOBODY:
            if reaches(terrain, cell, me.cells, fight.fighters[other], reach):
                return Route(cell, cost // STEP * terrain.cell)
        if cost // _HALF_STEP >= 2 * most + terrain.alternates:
            return Route(cell if is_free else NOWHERE, cost // STEP * terrain.cell)
        left, onward, step, is_free = terrain.walks[table + cell], NOWHERE, 0, False
        for direction in DIRECTIONS:
            gain = left - terrain.walks[table + cell + direction]
            fits = STEP <= gain < (most + 1) * STEP - cost
            if fits and not is_free and terrain.step_cost(cell, direction, me.cells) == gain:
                there = occupant(fight, me, cell + direction, False)
                if there == NOBODY or (me.cells == 1 and fight.fighters[there].side == me.side):
                    onward, step, is_free = cell + direction, gain, there == NOBODY
        if onward == NOWHERE:
            return Route(NOWHERE, 0)
        cell, cost = onward, cost + step


def toward_fighter(
    fight: AnyFight, terrain: Terrain, me: Fighter, most: int, other: Fighter, reach: int
) -> Route:
    guide = guide_round_walls(terrain, me, most, other.position, other.cells)
    return toward(fight, terrain, me, most, guide, other.id, reach)


@out_of_line
def away(fight: AnyFight, terrain: Terrain, me: Fighter, most: int, landmark: Fighter) -> Route:
    """The way to the cell that is farthest from the landmark, and of those, most straight ahead."""
    search = start_search(fight, terrain, me, most, Guide())
    across = 2 * (column_of(me.position) - column_of(landmark.position)) + me.cells - landmark.cells
    down = 2 * (row_of(me.position) - row_of(landmark.position)) + me.cells - landmark.cells
    best, best_rank = me.position, (-1, 0)
    while cell := search.next_cell():
        gone_across, gone_down = (
            column_of(cell) - column_of(me.position),
            row_of(cell) - row_of(me.position),
        )
        apart = terrain.cells_apart(cell, me.cells, landmark.position, landmark.cells)
        rank = apart, -abs(gone_across * down - gone_down * across)
        if rank > best_rank and (search.is_free(cell) or cell == me.position):
            best, best_rank = cell, rank
    return Route(best, search.length(best))


def safety(fight: AnyFight, terrain: Terrain, me: Fighter, corner: int, to_beat: int = 0) -> int:
    """How many cells it is from there to the nearest enemy; or to any within `to_beat`."""
    least = longest_path(terrain)
    for other in fight.fighters:
        if me.can_fight(other) and is_noticed(me, other):
            least = min(least, terrain.cells_apart(corner, me.cells, other.position, other.cells))
            if least <= to_beat:
                break
    return least


@out_of_line
def safest(
    fight: AnyFight, terrain: Terrain, me: Fighter, most: int, foe: int, reach: int
) -> Route:
    """The way to the cell that is farthest from any enemy, with any `foe` in reach."""
    search = start_search(fight, terrain, me, most, Guide())
    best, farthest = me.position, safety(fight, terrain, me, me.position)
    while cell := search.next_cell():
        apart = safety(fight, terrain, me, cell, farthest)
        if apart > farthest and search.is_free(cell):
            if foe == NOBODY or reaches(terrain, cell, me.cells, fight.fighters[foe], reach):
                best, farthest = cell, apart
    return Route(best, search.length(best))


def occupant(fight: AnyFight, me: Fighter, corner: int, even_hidden: bool = True) -> int:
    """The id of whoever else is where a fighter would be with this corner, or NOBODY."""
    for other in fight.fighters:
        if overlap(corner, me.cells, other.position, other.cells):  # first, as it rules out most
            is_there = other.takes_part and other.id != me.id and other.position != NOWHERE
            if is_there and (even_hidden or is_noticed(me, other)):
                return int(other.id)
    return NOBODY


@out_of_line
def until_bumping(fight: AnyFight, terrain: Terrain, me: Fighter, goal: int) -> Route:
    """The way to a cell, as far as the last free one before someone who was not noticed."""
    search, last_free = search_to(fight, terrain, me, goal), me.position
    for cell in search.path(goal)[1:]:
        for other in fight.fighters:
            if other.takes_part and other.id != me.id and not is_noticed(me, other):
                is_in_the_way = cell == goal or me.can_fight(other)
                if is_in_the_way and overlap(cell, me.cells, other.position, other.cells):
                    return Route(last_free, search.length(last_free))
        last_free = cell if occupant(fight, me, cell) == NOBODY else last_free
    return Route(goal, search.length(goal))


@out_of_line
def room_near(fight: AnyFight, terrain: Terrain, me: Fighter, near: int) -> int:
    """The nearest free place to a cell, in its region and if possible in its sight; or NOWHERE."""
    region = terrain.regions[near] if terrain.has(near) else 0
    if region and _has_room(fight, terrain, me, near, region):
        return near
    for must_see in (region != 0, False):
        for ring in range(ROW):
            best, least = NOWHERE, 0
            for row in range(
                max(1, row_of(near) - ring), min(terrain.height, row_of(near) + ring) + 1
            ):
                is_an_edge = abs(row - row_of(near)) == ring
                for across in range(-ring, ring + 1, 1 if is_an_edge else 2 * ring):
                    column, aside = column_of(near) + across, abs(across) + abs(row - row_of(near))
                    cell = cell_at(column, row)
                    if 1 <= column <= terrain.width and (best == NOWHERE or aside < least):
                        if _has_room(fight, terrain, me, cell, region):
                            if not must_see or terrain.sees(near, 1, cell, me.cells):
                                best, least = cell, aside
            if best != NOWHERE:
                return best
    return NOWHERE


def _has_room(fight: AnyFight, terrain: Terrain, me: Fighter, cell: int, region: int) -> bool:
    fits = terrain.room[cell] >= me.cells and region in (0, terrain.regions[cell])
    return fits and occupant(fight, me, cell) == NOBODY
