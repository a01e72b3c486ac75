"""A sweep as a table, a line chart or a heat map."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from affray.analysis.lab.sweep import SweepPoint
from affray.encounter.overrides import format_value
from affray.reports.lab.phrases import STOPPED, how_measured
from affray.reports.lab.points import most_moved, point_as_dict, point_csv_rows, sides_in
from affray.reports.layout import Sections, Table, bar, percent
from affray.reports.result import CsvRow, Result

_MOST_LISTED, _WIDEST_GRID = 40, 24


@dataclass(frozen=True)
class Sweep(Result):
    """What `affray.sweep` returns. Print it for the table."""

    points: list[SweepPoint]
    complete: bool = True  # False if it was stopped early

    def to_dict(self) -> dict[str, Any]:
        return {"points": list(map(point_as_dict, self.points)), "complete": self.complete}

    def _sections(self) -> Sections:
        source = how_measured(point.odds for point in self.points)
        return [*(self._grid() or [[self._list()]]), [source, *[STOPPED] * (not self.complete)]]

    def _list(self) -> Table:
        first, sides = self.points[0], sides_in(self.points)
        draws = ["draw"] * any(point.odds.draw for point in self.points)
        places = 1 if any(point.odds.fights for point in self.points) else 2
        rows = [[*first.values, "", *(f"{side} wins" for side in sides), *draws, "rounds"]]
        for point in self.points:
            chances = [point.odds.wins.get(side, 0) for side in sides]
            rows.append(
                [
                    *map(format_value, point.values.values()),
                    bar(chances[0], 20),
                    *(percent(each, places) for each in chances + [point.odds.draw] * len(draws)),
                    f"{point.odds.rounds:.1f}",
                ]
            )
        align = "<" * (len(first.values) + 1) + ">" * (len(sides) + len(draws) + 1)
        return Table(rows, align, indent="")

    def _grid(self) -> Sections:
        """Return a grid for a long sweep of two values, or [] where a list is better."""
        if len(self.points[0].values) != 2 or len(self.points) <= _MOST_LISTED:
            return []
        (down, across), side = self.points[0].values, most_moved(self.points)
        grid: dict[str, dict[str, str]] = {}
        for point in self.points:
            row, column = map(format_value, point.values.values())
            grid.setdefault(row, {})[column] = f"{100 * point.odds.wins.get(side, 0):.0f}"
        columns = list(next(iter(grid.values())))
        if len(columns) > _WIDEST_GRID:
            return []
        rows = [[name, *(row.get(each, "") for each in columns)] for name, row in grid.items()]
        heading = f"How often side {side} wins, in percent: {down} down, {across} across."
        return [[heading], [Table([["", *columns], *rows], ">" * (1 + len(columns)), indent="")]]

    def _csv_rows(self) -> Iterator[CsvRow]:
        return point_csv_rows(self.points)

    def _chart(self) -> Any:
        from affray.reports.lab.charts import sweep_chart

        return sweep_chart(self.points, how_measured(point.odds for point in self.points))
