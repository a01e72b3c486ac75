"""A sweep as one table."""

from dataclasses import asdict, dataclass
from typing import Any

from affray.analysis.sweep import Point
from affray.report.declaration import as_toml
from affray.report.layout import bar, percent, table


@dataclass(frozen=True)
class Sweep:
    """What `affray.sweep` returns. Print it for the table."""

    points: list[Point]

    def to_dict(self) -> dict[str, Any]:
        return {"points": [{"values": each.values, **asdict(each.odds)} for each in self.points]}

    def __str__(self) -> str:
        first = self.points[0]
        sides = list(dict.fromkeys(side for point in self.points for side in point.odds.wins))
        draws = ["draw"] * any(point.odds.draw for point in self.points)
        rows = [[*first.values, "", *(f"{side} wins" for side in sides), *draws, "rounds"]]
        for point in self.points:
            chances = [point.odds.wins.get(side, 0) for side in sides]
            rows.append(
                [
                    *(as_toml(value).strip('"') for value in point.values.values()),
                    bar(chances[0], 20),
                    *map(percent, chances + [point.odds.draw] * len(draws)),
                    f"{point.odds.rounds:.1f}",
                ]
            )
        align = "<" * (len(first.values) + 1) + ">" * (len(sides) + len(draws) + 1)
        error = max(point.odds.error for point in self.points)
        source = f"Simulated with seed {first.odds.seed}, to within {100 * error:.2f} points (95%)."
        return "\n".join([*table(rows, align, indent=""), "", source])
