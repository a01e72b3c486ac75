"""A roster's scores under each of several values, as one table or one heat map."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from affray.analysis.lab.axes import Values
from affray.encounter.overrides import format_value
from affray.reports.lab.matchups import Matchups, precision_text
from affray.reports.lab.phrases import STOPPED, settings_text
from affray.reports.lab.points import csv_cells
from affray.reports.layout import Paragraph, Sections, Table, percent
from affray.reports.result import CsvRow, Result

_LEGEND = (
    "A score is a fighter's share of wins against the rest, with a draw as half a win.",
    "The spread is the best score less the worst, in points.",
)
_MANY_DRAWS = 0.1


@dataclass(frozen=True)
class MatchupPoint:
    """One variant of a roster: the values that were set, and its matchups."""

    values: Values
    matchups: Matchups

    @property
    def spread(self) -> float:
        """The best fighter's score, less the worst one's."""
        return self.matchups.ranking[0].score - self.matchups.ranking[-1].score

    @property
    def draw(self) -> float:
        """The share of all the duels that are drawn."""
        return round(fmean(max(0, 1 - p.wins - p.losses) for p in self.matchups.pairings), 12)

    @property
    def rounds(self) -> float:
        """The mean length of a duel."""
        return fmean(each.rounds for each in self.matchups.pairings)


@dataclass(frozen=True)
class MatchupSweep(Result):
    """What `affray.matchups` returns with `vary`. Print it for the table."""

    points: list[MatchupPoint]
    complete: bool = True  # False if it was stopped early

    def to_dict(self) -> dict[str, Any]:
        points = [
            {"values": p.values, "spread": p.spread, "draw": p.draw, "rounds": p.rounds}
            | {key: value for key, value in p.matchups.to_dict().items() if key != "complete"}
            for p in self.points
        ]
        return {"points": points, "complete": self.complete}

    def _scores(self) -> dict[str, list[float | None]]:
        """Return each fighter's score at each point, with the best on average first.

        A score is None where a variant lacks the fighter.
        """
        scores: dict[str, list[float | None]] = {}
        for index, point in enumerate(self.points):
            for rank in point.matchups.ranking:
                scores.setdefault(rank.name, [None] * len(self.points))[index] = rank.score
        means = {name: fmean(s for s in own if s is not None) for name, own in scores.items()}
        return {name: scores[name] for name in sorted(scores, key=lambda name: -means[name])}

    def _precision(self) -> str:
        return precision_text(max(r.error for p in self.points for r in p.matchups.ranking))

    def _sections(self) -> Sections:
        points = self.points
        rows = [
            [path, *(format_value(p.values[path]) for p in points)] for path in points[0].values
        ]
        for name, own in self._scores().items():
            rows.append([name, *("-" if score is None else percent(score) for score in own)])
        rows.append([""] * len(rows[0]))
        rows.append(["spread", *(f"{100 * point.spread:.1f}" for point in points)])
        if any(point.draw for point in points):
            rows.append(["draws", *(percent(point.draw) for point in points)])
        rows.append(["rounds", *(f"{point.rounds:.1f}" for point in points)])
        notes = [*_LEGEND, self._precision(), *[STOPPED] * (not self.complete)]
        return [self._verdict(), [Table(rows, "<" + ">" * len(points), wraps=True)], notes]

    def _verdict(self) -> list[Paragraph]:
        if len(self.points) < 2:
            return []
        best, second, *_ = sorted(self.points, key=lambda point: point.spread)
        ends = (point.matchups.ranking[end] for point in (best, second) for end in (0, -1))
        verdict = f"The fighters are most even with {settings_text(best.values)}"
        if second.spread - best.spread <= sum(rank.error for rank in ends) + 1e-9:
            verdict += f", or about as even with {settings_text(second.values)}"
        if best.draw >= _MANY_DRAWS:  # which pull every score toward a half
            verdict += f", but {percent(best.draw)} of the duels are then draws"
        return [Paragraph(f"{verdict}.")]

    def _csv_rows(self) -> Iterator[CsvRow]:
        scores = self._scores()
        yield [*self.points[0].values, *scores, "spread", "draw", "rounds", "error"]
        for point, *own in zip(self.points, *scores.values(), strict=True):
            error = max(rank.error for rank in point.matchups.ranking)
            yield [*csv_cells(point.values), *own, point.spread, point.draw, point.rounds, error]

    def _chart(self) -> Any:
        from affray.reports.lab.charts import matchup_sweep_chart

        variants = [point.values for point in self.points]
        return matchup_sweep_chart(self._scores(), variants, self._precision())
