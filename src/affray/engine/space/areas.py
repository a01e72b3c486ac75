"""Which cells of a map an area covers, and where to aim it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from affray.compiler_hints import out_of_line
from affray.engine.space.cells import ROW, cell_at, column_of, nearest_of, row_of
from affray.engine.space.ground import Area, Shape
from affray.engine.space.search import is_noticed
from affray.engine.space.terrain import Terrain

if TYPE_CHECKING:
    from affray.engine.fighter import Fighter
    from affray.engine.state import AnyFight


def covers(terrain: Terrain, me: Fighter, area: Area, aim: int, cell: int) -> bool:
    """Whether an area that a fighter aims at one cell covers another."""
    start = aim if area.shape == Shape.BURST else nearest_of(me.position, me.cells, aim)
    most = area.size if area.shape == Shape.BURST else max(area.size, terrain.cell)
    if terrain.cells_apart(start, 1, cell, 1) * terrain.cell > most:
        return False
    if area.shape != Shape.BURST:
        across, down = column_of(aim) - column_of(start), row_of(aim) - row_of(start)
        x, y = column_of(cell) - column_of(start), row_of(cell) - row_of(start)
        ahead, aside = x * across + y * down, 2 * abs(x * down - y * across)
        is_cone = area.shape == Shape.CONE
        if ahead <= 0 or (aside > ahead if is_cone else aside**2 > across**2 + down**2):
            return False
    return not terrain.is_wall(cell) and terrain.sees(start, 1, cell, 1)


def may_catch(terrain: Terrain, me: Fighter, area: Area, aim: int, other: Fighter) -> bool:
    """Whether the other is near enough. In a crowd, this spares most calls of `catches`."""
    start, width = (aim, 1) if area.shape == Shape.BURST else (me.position, me.cells)
    apart = terrain.cells_apart(start, width, other.position, other.cells)
    return apart <= 1 or apart * terrain.cell <= area.size


@out_of_line
def catches(terrain: Terrain, me: Fighter, area: Area, aim: int, other: Fighter) -> bool:
    """Whether it covers any of the other's cells."""
    for top in range(other.position, other.position + other.cells * ROW, ROW):
        for cell in range(top, top + other.cells):
            if covers(terrain, me, area, aim, cell):
                return area.shape == Shape.BURST or other.id != me.id
    return False


def can_aim_at(terrain: Terrain, me: Fighter, area: Area, cell: int) -> bool:
    """A burst needs a cell in reach. For a cone or a line, any other cell gives the direction."""
    apart = terrain.cells_apart(me.position, me.cells, cell, 1)
    if area.shape != Shape.BURST:
        return apart > 0
    is_near = apart <= 1 or apart * terrain.cell <= area.reach
    return is_near and not terrain.is_wall(cell) and terrain.sees(me.position, me.cells, cell, 1)


@out_of_line
def cells_to_try(fight: AnyFight, terrain: Terrain, me: Fighter, area: Area) -> list[int]:
    """The cells at which an area can be aimed, less most of those at which it catches nobody."""
    spread, cells = max(1, area.size // terrain.cell), [me.position]
    cells.clear()
    others = [other.id for other in fight.fighters if is_noticed(me, other)]
    centres = others if area.shape == Shape.BURST else [me.id]
    for count, id in enumerate(centres):
        centre = fight.fighters[id]
        column, row, span = (
            column_of(centre.position),
            row_of(centre.position),
            centre.cells + spread,
        )
        earlier = [it for it in centres[:count] if _may_share(terrain, fight, centre, it, spread)]
        for y in range(max(1, row - spread), min(terrain.height + 1, row + span)):
            for x in range(max(1, column - spread), min(terrain.width + 1, column + span)):
                is_new = not any(_is_round(fight.fighters[it], x, y, spread) for it in earlier)
                if is_new and can_aim_at(terrain, me, area, cell_at(x, y)):
                    cells.append(cell_at(x, y))
    return cells


def _may_share(terrain: Terrain, fight: AnyFight, centre: Fighter, id: int, spread: int) -> bool:
    """Whether any cell may be round two fighters. Diagonals can count for half as much again."""
    other = fight.fighters[id]
    apart = terrain.cells_apart(centre.position, centre.cells, other.position, other.cells)
    return apart <= 3 * spread


def _is_round(centre: Fighter, column: int, row: int, spread: int) -> bool:
    across, down = column - column_of(centre.position), row - row_of(centre.position)
    return -spread <= across < centre.cells + spread and -spread <= down < centre.cells + spread
