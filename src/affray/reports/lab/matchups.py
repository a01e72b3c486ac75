"""Who beats whom in a roster, and the strongest builds."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from affray.analysis.lab.builds import Build
from affray.analysis.lab.matchups import Pairing, Rank, cycles_of, ranking_of, scores_of
from affray.reports.lab.phrases import STOPPED, settings_text
from affray.reports.layout import Sections, Table, bar, percent
from affray.reports.result import CsvRow, Result

_WIDEST_MATRIX, _MOST_CYCLES = 16, 8


def precision_text(error: float) -> str:
    """Return a sentence that says whether scores are exact, or else how precise."""
    return f"Simulated, to within {100 * error:.2f} points (95%)." if error else "Exact."


@dataclass(frozen=True)
class Matchups(Result):
    """What `affray.matchups` returns. Print it for the ranking and the matrix."""

    pairings: list[Pairing]
    complete: bool = True  # False if it was stopped early

    @cached_property
    def ranking(self) -> list[Rank]:
        """The fighters, strongest first."""
        return ranking_of(self.pairings)

    @cached_property
    def cycles(self) -> list[tuple[str, ...]]:
        """Groups in which each fighter beats the next, and the last beats the first."""
        return cycles_of(self.pairings)

    @cached_property
    def matrix(self) -> dict[str, dict[str, float]]:
        """Each fighter's score against each other, with a draw as half a win."""
        scores, names = scores_of(self.pairings), [rank.name for rank in self.ranking]
        return {a: {b: scores[a, b][0] for b in names if (a, b) in scores} for a in names}

    @property
    def _error(self) -> float:
        return max(each.error for each in self.pairings)

    def to_dict(self) -> dict[str, Any]:
        return {
            "ranking": list(map(asdict, self.ranking)),
            "matrix": self.matrix,
            "cycles": list(map(list, self.cycles)),
            "pairings": list(map(asdict, self.pairings)),
            "error": self._error,
            "complete": self.complete,
        }

    def _sections(self) -> Sections:
        names = list(self.matrix) if len(self.matrix) <= _WIDEST_MATRIX else []
        rows = [["", "", "", "score", *(f"v {place + 1}" for place in range(len(names)))]]
        for place, rank in enumerate(self.ranking, 1):
            own = self.matrix[rank.name]
            against = (f"{100 * own[name]:.0f}" if name in own else "-" for name in names)
            rows.append([str(place), rank.name, bar(rank.score, 12), percent(rank.score), *against])
        source = f"Both seats count alike, and a draw is half a win. {precision_text(self._error)}"
        ranking = Table(rows, "><<>" + ">" * len(names), indent="")
        notes = [*cycles_in_words(self), source, *[STOPPED] * (not self.complete)]
        return [[self._verdict()], [ranking], notes]

    def _verdict(self) -> str:
        best, second, *_ = self.ranking
        if not any(each.wins or each.losses for each in self.pairings):
            return "Every fight was a draw."
        if best.score - best.error <= second.score + second.error + 1e-9:
            return f"Too close to call between {best.name} and {second.name}, at the top."
        return f"{best.name} is the strongest, scoring {percent(best.score)} against the rest."

    def _csv_rows(self) -> Iterator[CsvRow]:
        yield ["fighter", "score", "error", *self.matrix]
        for rank in self.ranking:
            yield [rank.name, rank.score, rank.error, *map(self.matrix[rank.name].get, self.matrix)]

    def _chart(self) -> Any:
        from affray.reports.lab.charts import matchups_chart

        return matchups_chart(self.matrix, precision_text(self._error))


def cycles_in_words(matchups: Matchups) -> list[str]:
    """Return a sentence for each rock-paper-scissors cycle, or one that says there is none."""
    lines = [f"A cycle: {' beats '.join([*cycle, cycle[0]])}." for cycle in matchups.cycles]
    if len(lines) > _MOST_CYCLES:
        lines[_MOST_CYCLES:] = [f"And {len(lines) - _MOST_CYCLES:,} more cycles."]
    if not lines and len(matchups.ranking) > 2:
        return ["There is no rock-paper-scissors cycle."]
    return lines


@dataclass(frozen=True)
class Builds(Result):
    """What `affray.builds` returns, the strongest first. Print it for the table."""

    fighter: str
    budget: int
    builds: list[Build]
    complete: bool = True  # False if it was stopped early

    def _sections(self) -> Sections:
        best = self.builds[0]
        rows = [[*best.values, "against the roster", "against these builds"]]
        for build in self.builds:
            among = "" if build.against_builds is None else percent(build.against_builds)
            rows.append([*map(str, build.values.values()), percent(build.against_roster), among])
        heading = (
            f"The strongest way found for {self.fighter} to spend {self.budget:,} points: "
            f"{settings_text(best.values)}."
        )
        source = f"A draw is half a win. {precision_text(max(each.error for each in self.builds))}"
        notes = [source, *[STOPPED] * (not self.complete)]
        return [[heading], [Table(rows, ">" * len(rows[0]))], notes]

    def _csv_rows(self) -> Iterator[CsvRow]:
        yield [*self.builds[0].values, "against the roster", "against these builds", "error"]
        for each in self.builds:
            yield [*each.values.values(), each.against_roster, each.against_builds, each.error]

    def _chart(self) -> Any:
        from affray.reports.lab.charts import builds_chart

        return builds_chart(self.builds, f"The strongest builds of {self.fighter}")
