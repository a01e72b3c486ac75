"""A sweep as a table, a line chart or a heat map."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from affray.analysis.lab.sweep import Point
from affray.encounter.overrides import written
from affray.reports.lab.common import STOPPED, how_measured
from affray.reports.layout import bar, percent, table
from affray.reports.result import Cells, Result

_MOST_LISTED, _WIDEST_GRID = 40, 24


def sides_in(points: list[Point]) -> list[str]:
    return list(dict.fromkeys(side for point in points for side in point.odds.wins))


def most_moved(points: list[Point]) -> str:
    """The side to show where there is room for just one: of two, the first."""
    sides = sides_in(points)
    chances = {side: [point.odds.wins.get(side, 0) for point in points] for side in sides}
    spreads = {side: max(own) - min(own) for side, own in chances.items()}
    return sides[0] if len(sides) == 2 else max(sides, key=spreads.__getitem__)


def point_as_dict(point: Point) -> dict[str, Any]:
    return {"values": point.values, **asdict(point.odds)}


def point_cells(points: list[Point]) -> Iterator[Cells]:
    sides = sides_in(points)
    wins = [f"{side} wins" for side in sides]
    yield [*points[0].values, *wins, "draw", "error", "rounds", "method", "fights"]
    for point in points:
        odds = point.odds
        values = [v if type(v) is int else written(v) for v in point.values.values()]
        rest = odds.draw, odds.error, odds.rounds, odds.method, odds.fights
        yield [*values, *(odds.wins.get(side, 0) for side in sides), *rest]


@dataclass(frozen=True)
class Sweep(Result):
    """What `affray.sweep` returns. Print it for the table."""

    points: list[Point]
    complete: bool = True

    def to_dict(self) -> dict[str, Any]:
        return {"points": list(map(point_as_dict, self.points)), "complete": self.complete}

    def __str__(self) -> str:
        source = how_measured(point.odds for point in self.points)
        lines = self._grid() or self._list()
        return "\n".join([*lines, "", source, *[STOPPED] * (not self.complete)])

    def _list(self) -> list[str]:
        first, sides = self.points[0], sides_in(self.points)
        draws = ["draw"] * any(point.odds.draw for point in self.points)
        places = 1 if any(point.odds.fights for point in self.points) else 2
        rows = [[*first.values, "", *(f"{side} wins" for side in sides), *draws, "rounds"]]
        for point in self.points:
            chances = [point.odds.wins.get(side, 0) for side in sides]
            rows.append(
                [
                    *map(written, point.values.values()),
                    bar(chances[0], 20),
                    *(percent(each, places) for each in chances + [point.odds.draw] * len(draws)),
                    f"{point.odds.rounds:.1f}",
                ]
            )
        align = "<" * (len(first.values) + 1) + ">" * (len(sides) + len(draws) + 1)
        return table(rows, align, indent="")

    def _grid(self) -> list[str]:
        """For two paths, where a list would be long."""
        if len(self.points[0].values) != 2 or len(self.points) <= _MOST_LISTED:
            return []
        (down, across), side = self.points[0].values, most_moved(self.points)
        grid: dict[str, dict[str, str]] = {}
        for point in self.points:
            row, column = map(written, point.values.values())
            grid.setdefault(row, {})[column] = f"{100 * point.odds.wins.get(side, 0):.0f}"
        columns = list(next(iter(grid.values())))
        if len(columns) > _WIDEST_GRID:
            return []
        rows = [[name, *(row.get(each, "") for each in columns)] for name, row in grid.items()]
        heading = f"How often side {side} wins, in percent: {down} down, {across} across."
        return [heading, "", *table([["", *columns], *rows], ">" * (1 + len(columns)), indent="")]

    def _cells(self) -> Iterator[Cells]:
        return point_cells(self.points)

    def _chart(self) -> Any:
        from affray.reports.lab.charts import sweep_chart

        return sweep_chart(self.points, how_measured(point.odds for point in self.points))
