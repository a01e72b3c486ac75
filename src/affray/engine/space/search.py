"""The cheapest ways that one fighter can go, round walls and enemies, a cell at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from affray.compiler_hints import out_of_line
from affray.engine.space.cells import NOWHERE, ROW, column_of, row_of
from affray.engine.space.terrain import DIRECTIONS, STEP, Terrain
from affray.engine.space.walks import NO_WAY, beacon_for, open_walk_cost, table_for

if TYPE_CHECKING:
    from affray.engine.fighter import Fighter
    from affray.engine.state import AnyFight

_BLOCKED = -1  # in place of the cost of a cell that an enemy is in the way of
NO_TABLE = -1
_CELLS, _RANKS = 1 << 14, 1 << 16  # an entry of the frontier packs a cost, a rank and a cell


class Guide(NamedTuple):
    """What draws a search toward a goal. With none, it spreads out evenly."""

    goal: int = NOWHERE
    goal_width: int = 0  # as `walk_cost` takes it
    table: int = NO_TABLE  # in the terrain's walks; without one, it goes as the crow flies


def guide_round_walls(terrain: Terrain, me: Fighter, most: int, goal: int, width: int) -> Guide:
    """The guide that knows the way to a goal, if there is one, for a move of so many cells."""
    if beacon := beacon_for(terrain, me.position, me.cells, goal, most):
        goal, width = beacon, 0
    table = table_for(terrain, me.cells, goal, width)
    return Guide(goal, width, table if terrain.walks[table + me.position] < NO_WAY else NO_TABLE)


def is_noticed(me: Fighter, other: Fighter) -> bool:
    """Whether a fighter plans round another. One who is hidden is only bumped into."""
    is_known = not other.is_hidden or (me.is_hidden and other.side == me.side)
    return is_known and other.takes_part and other.id != me.id


class Search(NamedTuple):
    """A search that is under way. Its costs cover only the window of the map that it can reach."""

    terrain: Terrain
    guide: Guide
    width: int  # the fighter's
    most: int  # cells of movement
    left: int
    top: int
    span: int  # the window's width
    costs: list[int]
    taken: list[bool]  # like `costs`: whether the fighter would be on someone else
    frontier: list[int]  # a heap

    def spot(self, cell: int) -> int:
        """A cell's index in `costs`."""
        return (row_of(cell) - self.top) * self.span + column_of(cell) - self.left

    def cost(self, cell: int) -> int:
        return self.costs[self.spot(cell)]

    def length(self, cell: int) -> int:
        """How far it is to a cell that has been found, in the game's units."""
        return self.cost(cell) // STEP * self.terrain.cell

    def estimate(self, cell: int) -> int:
        """The least that it can cost to go on from a cell to the guide's goal."""
        goal, goal_width, table = self.guide
        if table != NO_TABLE:
            return self.terrain.walks[table + cell]
        return open_walk_cost(self.terrain, cell, self.width, goal, goal_width) if goal else 0

    def has_found(self, cell: int) -> bool:
        """Whether it has found a way to a cell, which may be anywhere on the map."""
        is_inside = 0 <= column_of(cell) - self.left < self.span
        return (
            is_inside and 0 <= self.spot(cell) < len(self.costs) and 0 <= self.cost(cell) < NO_WAY
        )

    def is_free(self, cell: int) -> bool:
        """Whether the fighter may stop on a cell that has been found."""
        return not self.taken[self.spot(cell)]

    def path(self, cell: int) -> list[int]:
        """The cells that lead to one that has been found, from the fighter's own; or only it."""
        path = [cell]
        while self.has_found(cell) and self.cost(path[-1]):
            path.append(self._cell_before(path[-1]))
        path.reverse()
        return path

    def _cell_before(self, cell: int) -> int:
        for direction in DIRECTIONS:
            before = cell - direction
            step = (
                self.terrain.step_cost(before, direction, self.width)
                if self.has_found(before)
                else 0
            )
            if step and self.cost(before) + step == self.cost(cell):
                return before
        raise AssertionError("every cost comes of a neighbour's")

    @out_of_line
    def next_cell(self) -> int:
        """The most promising cell that it has not yet given, or NOWHERE. Its cost is final."""
        while self.frontier:
            entry = _pop(self.frontier)
            cell = entry % _CELLS
            if entry == self._entry(cell):  # or else a cheaper way there has been found since
                self._spread_from(cell)
                return cell
        return NOWHERE

    def _entry(self, cell: int) -> int:
        """Of two cells that promise the same, the one that is nearer to the goal comes first."""
        estimate = self.estimate(cell)
        rank = min(2 * estimate // STEP, _RANKS - 1)
        return ((self.cost(cell) + estimate) * _RANKS + rank) * _CELLS + cell

    def _spread_from(self, cell: int) -> None:
        so_far, too_much = self.cost(cell), (self.most + 1) * STEP
        if so_far + STEP >= too_much:
            return
        for direction in DIRECTIONS:
            to = cell + direction
            spot = self.spot(to)
            if self.costs[spot] > so_far + STEP:
                cost = so_far + self.terrain.step_cost(cell, direction, self.width)
                if so_far < cost < min(self.costs[spot], too_much):
                    self.costs[spot] = cost
                    _push(self.frontier, self._entry(to))


@out_of_line
def start_search(fight: AnyFight, terrain: Terrain, me: Fighter, most: int, guide: Guide) -> Search:
    """Start to look for ways of at most so many cells. The first cell is the fighter's own."""
    column, row, width = column_of(me.position), row_of(me.position), me.cells
    left, right = max(0, column - most), min(terrain.width + 1, column + most)
    top, bottom = max(0, row - most), min(terrain.height + 1, row + most)
    span, size = right - left + 1, (right - left + 1) * (bottom - top + 1)
    costs, taken = [NO_WAY] * size, [False] * size
    search = Search(terrain, guide, width, most, left, top, span, costs, taken, [0])
    for other in fight.fighters:
        x, y = column_of(other.position), row_of(other.position)
        is_near = left - other.cells < x < right + width and top - other.cells < y < bottom + width
        if is_near and is_noticed(me, other):
            for down in range(max(top, y - width + 1), min(bottom + 1, y + other.cells)):
                for across in range(max(left, x - width + 1), min(right + 1, x + other.cells)):
                    spot = search.spot(down * ROW + across)
                    taken[spot] = True
                    if me.can_fight(other):
                        costs[spot] = _BLOCKED
    costs[search.spot(me.position)] = 0
    search.frontier[0] = search._entry(me.position)
    return search


def _push(heap: list[int], entry: int) -> None:
    """`heapq` does not compile."""
    at = len(heap)
    heap.append(entry)
    while at and heap[(at - 1) // 2] > entry:
        heap[at], at = heap[(at - 1) // 2], (at - 1) // 2
    heap[at] = entry


def _pop(heap: list[int]) -> int:
    least, last, at = heap[0], heap.pop(), 0
    while (child := 2 * at + 1) < len(heap):
        child += child + 1 < len(heap) and heap[child + 1] < heap[child]
        if last <= heap[child]:
            break
        heap[at], at = heap[child], child
    if heap:
        heap[at] = last
    return least
