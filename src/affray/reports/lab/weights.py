"""What a point of each stat is worth."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any

from affray.analysis.lab.weigh import StatWorth
from affray.reports.lab.phrases import STOPPED
from affray.reports.layout import Block, Sections, Table, bar
from affray.reports.result import CsvRow, Result

_LEGEND = (
    "Worth is in points of the side's win chance, on average over the span.",
    "Dice, and keys that a sheet leaves out, are not weighed: try them with a sweep.",
)


@dataclass(frozen=True)
class Weights(Result):
    """What `affray.weigh` returns. Print it for the table."""

    stats: list[StatWorth]
    complete: bool = True  # False if it was stopped early

    def to_dict(self) -> dict[str, Any]:
        stats = [asdict(each) | {"relative": self._relative(each)} for each in self.stats]
        return {"stats": stats, "complete": self.complete}

    def _best(self, fighter: str) -> StatWorth:
        return max((each for each in self.stats if each.fighter == fighter), key=lambda w: w.worth)

    def _relative(self, worth: StatWorth) -> float | None:
        """Return a stat's worth as a share of its fighter's best; None if none clearly helps."""
        best = self._best(worth.fighter)
        return worth.worth / best.worth if best.worth > best.error else None

    def _by_fighter(self) -> Iterator[list[StatWorth]]:
        for _, own in groupby(self.stats, key=lambda each: each.fighter):
            yield sorted(own, key=lambda each: -each.worth)

    def _sections(self) -> Sections:
        parts = [self._table(own) for own in self._by_fighter()]
        if not parts:
            return [["These sheets have no whole numbers to weigh."]]
        return [*parts, [*_LEGEND, *[STOPPED] * (not self.complete)]]

    def _table(self, own: list[StatWorth]) -> list[Block]:
        best, most = own[0], max(abs(each.worth) for each in own) or 1
        heading = f"For {best.fighter}, no one point clearly helps here."
        if best.worth > best.error:
            heading = f"For {best.fighter}, a point of {best.stat} is worth most."
        rows = [("", "now", "span", "a point is worth", "", f"to match 1 of {best.stat}")]
        for each in own:
            worth = f"{100 * each.worth:+.2f}" + f" ± {100 * each.error:.2f}" * bool(each.error)
            to_match = f"{best.worth / each.worth:.1f}" if each.worth > each.error else ""
            span, length = f"{each.low} to {each.high}", bar(abs(each.worth) / most, 12)
            worth_text = worth if each.worth or each.error else "nothing"
            rows.append((each.stat, str(each.value), span, worth_text, length, to_match))
        return [heading, Table(rows, "<>>><>")]

    def _csv_rows(self) -> Iterator[CsvRow]:
        yield ["fighter", "side", "stat", "value", "low", "high", "worth", "error", "relative"]
        yield from ([*asdict(each).values(), self._relative(each)] for each in self.stats)

    def _chart(self) -> Any:
        from affray.reports.lab.charts import weights_chart

        return weights_chart(list(self._by_fighter()))
