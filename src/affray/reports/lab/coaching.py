"""The plan that the coach found."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from affray.analysis.lab.coach.search import Coached, LineWorth, as_values
from affray.errors import AffrayError
from affray.reports.layout import Sections, Table, percent
from affray.reports.result import CsvRow, Result
from affray.words import side_does


@dataclass(frozen=True)
class Coaching(Result):
    """What `affray.coach` returns. Print it for the plan."""

    side: str
    before: dict[str, float]  # each side's chance without the plan
    wins: dict[str, float]  # and with it
    tactics: dict[str, list[str]]  # by fighter or group
    lines: list[LineWorth]
    dropped: dict[str, list[str]]  # the lines that the side had, and that earned nothing
    error: float  # half of the widest 95% interval
    seed: int

    @property
    def answer(self) -> str:
        """What the plan gains, in a sentence."""
        wins, before = (percent(each[self.side]) for each in (self.wins, self.before))
        subject = side_does(self.side, "win", "wins")
        if not self.lines:
            return f"No line that was tried beats the default tactic, by which {subject} {wins}."
        return f"With this plan {subject} {wins}, against {before} without it."

    def rows(self) -> list[tuple[str, str, str]]:
        """Each line of the plan: whose it is, the line, and what it is worth."""
        return [(it.fighter, it.line, f"{100 * it.worth:+z.1f} points") for it in self.lines]

    def _changes(self) -> dict[str, object]:
        return dict(as_values(self.tactics)) if self.lines or self.dropped else {}

    def _sections(self) -> Sections:
        plan = [Table([("", "tactics", "worth"), *self.rows()], "<<>")] if self.lines else []
        dropped = [
            f"{name} gains nothing by `{line}`."
            for name, lines in self.dropped.items()
            for line in lines
        ]
        source = (
            f"Measured on fresh dice, to within {100 * self.error:.1f} points (95%), with seed "
            f"{self.seed}. It is a plan against these enemies' present tactics."
        )
        return [[self.answer], plan, dropped, [source]]

    def _csv_rows(self) -> Iterator[CsvRow]:
        yield ["fighter", "line", "worth", "error"]
        yield from ([it.fighter, it.line, it.worth, it.error] for it in self.lines)

    def _chart(self) -> Any:
        from affray.reports.lab.charts import lines_chart

        if not self.lines:
            raise AffrayError("the plan has no lines, so there is nothing to draw")
        return lines_chart(
            [(f"{it.fighter}: {it.line}", 100 * it.worth, 100 * it.error) for it in self.lines]
        )


def coaching_of(found: Coached, seed: int) -> Coaching:
    """Return the coach's answer as a result. `seed` is the one that finds it again."""
    before, after = found.without, found.with_it
    error = max(before.error, after.error)
    return Coaching(
        found.side, before.wins, after.wins, found.tactics, found.lines, found.dropped, error, seed
    )
