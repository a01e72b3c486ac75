"""The results of rolling dice and of working out their odds."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from itertools import accumulate
from math import sqrt
from typing import Any

from affray.dice.description import describe
from affray.dice.doubts import doubts
from affray.dice.expression import Expression
from affray.dice.roller import Roller
from affray.intervals import widest_margin
from affray.reports.layout import Block, Paragraph, Sections, Table, bar, percent, sections
from affray.reports.result import CsvRow, Result
from affray.reports.totals import TotalRow, total_rows
from affray.words import plural

_PERCENTILES = (5, 25, 50, 75, 95)
_MOST_ROWS = 40
_FAINT = 5e-5  # tails lighter than this are folded into the end rows of a long table


@dataclass(frozen=True)
class _DescribedDice:
    """The fields that say which expression a roll or some odds are of."""

    expression: str
    words: str  # the expression in plain English
    comment: str
    is_comparison: bool
    warnings: list[str] = field(default_factory=list, kw_only=True)  # of what may not be meant

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def _heading(self) -> list[Block]:
        comment = f" ({self.comment})" if self.comment else ""
        texts = [
            f"{self.expression}{comment}: {self.words}.",
            *map("Warning: {}".format, self.warnings),
        ]
        return [Paragraph(text) for text in texts]


def _described(expression: Expression) -> tuple[str, str, str, bool]:
    """Return the fields of `_DescribedDice` for an expression."""
    return expression.text, describe(expression), expression.comment, expression.is_comparison


@dataclass(frozen=True)
class DiceRoll(_DescribedDice):
    """What `affray.roll` returns."""

    total: int
    working: str  # the sum, with each face shown
    faces: list[int]
    repeats: list["DiceRoll"] = field(default_factory=list)  # each roll of `6#4d6k3`

    def __str__(self) -> str:
        return sections([[*self._heading(), *(each._sum() for each in self.repeats or [self])]])

    def _sum(self) -> str:
        result = f": {'yes' if self.total else 'no'}" if self.is_comparison else f" = {self.total}"
        return self.working + result


@dataclass(frozen=True)
class DiceOdds(_DescribedDice, Result):
    """What `affray.roll_odds` returns."""

    method: str  # "exact" or "sampled"
    samples: int  # 0 when exact
    explosions: int  # the most explosions of one die that were followed
    min: int
    max: int
    mean: float
    spread: float  # the standard deviation
    percentiles: dict[int, int]
    chance: float | None  # that it holds, if the expression is a comparison
    chances: dict[int, float]  # by total

    def _csv_rows(self) -> Iterator[CsvRow]:
        return DiceOddsList([self])._csv_rows()

    def _chart(self) -> Any:
        return DiceOddsList([self])._chart()

    def _sections(self) -> Sections:
        heading = self._heading()
        if self.chance is not None:
            return [[*heading, f"The chance is {percent(self.chance, 2)}.", *self._caveats()]]
        bands = _bands(self, _MOST_ROWS)
        tallest = max(row.exactly for _, row in bands)
        rows = [["total", "exactly", "at least", "at most", ""]]
        for low, (high, *chances) in bands:
            total = f"{low}" if low == high else f"{low} to {high}"
            rows.append([total, *(percent(c, 2) for c in chances), bar(chances[0] / tallest, 30)])
        percentiles = ", ".join(f"{part}%: {total}" for part, total in self.percentiles.items())
        spread = f"From {self.min} to {self.max}. Mean {self.mean:.2f}, spread {self.spread:.2f}."
        summary = [spread, f"Percentiles: {percentiles}.", *self._caveats()]
        return [heading, [Table(rows, ">>>><")], summary]

    def _caveats(self) -> list[Block]:
        if self.samples:
            margin = 100 * widest_margin(self.samples)
            caveat = (
                f"Estimated by sampling {plural(self.samples, 'roll')}, as exact odds would take "
                f"too long. Each chance is good to {margin:.1f} points (95%), "
                "and the range is only what came up."
            )
            return [Paragraph(caveat)]
        cut = f"The tail is cut after {self.explosions} explosions of a die, a chance under 1e-12."
        return [cut] if self.explosions else []


@dataclass(frozen=True)
class DiceOddsList(Result):
    """The odds of several expressions, which share one CSV table and one chart."""

    expressions: list[DiceOdds]

    def _csv_rows(self) -> Iterator[CsvRow]:
        yield ["expression", "total", "exactly", "at least", "at most", "method"]
        for odds in self.expressions:
            yield from ([odds.expression, *row, odds.method] for row in total_rows(odds.chances))

    def _chart(self) -> Any:
        from affray.reports.charts import dice_chart

        sampled = [odds.expression for odds in self.expressions if odds.samples]
        return dice_chart([(odds.expression, odds.chances) for odds in self.expressions], sampled)

    def _sections(self) -> Sections:
        return [part for odds in self.expressions for part in odds._sections()]


def dice_roll_of(expression: Expression, roller: Roller) -> DiceRoll:
    """Roll an expression, and return the result with its working."""
    once, rolls = expression.once(), []
    for _ in range(expression.repeats):
        earlier = len(roller.faces)
        total, working = roller.roll_again(once)
        rolls.append(DiceRoll(*_described(once), total, working, roller.faces[earlier:]))
    if len(rolls) > 1:
        total, working = sum(each.total for each in rolls), "; ".join(map(DiceRoll._sum, rolls))
        rolls = [DiceRoll(*_described(expression), total, working, roller.faces, rolls)]
    return replace(rolls[0], warnings=doubts(expression))


def dice_odds_of(
    expression: Expression, chances: dict[int, float], samples: int, explosions: int
) -> DiceOdds:
    """Return an expression's odds, with the statistics of the given chance of each total."""
    mean = sum(total * chance for total, chance in chances.items())
    spread = sqrt(sum((total - mean) ** 2 * chance for total, chance in chances.items()))
    cumulative = list(zip(chances, accumulate(chances.values()), strict=True))
    percentiles = {
        part: next(total for total, share in cumulative if share >= part / 100 - 1e-12)
        for part in _PERCENTILES
    }
    return DiceOdds(
        *_described(expression),
        method="sampled" if samples else "exact",
        samples=samples,
        explosions=explosions,
        min=min(chances),
        max=max(chances),
        mean=mean,
        spread=spread,
        percentiles=percentiles,
        chance=chances.get(1, 0.0) if expression.is_comparison else None,
        chances=chances,
        warnings=doubts(expression),
    )


def _bands(odds: DiceOdds, most: int) -> list[tuple[int, TotalRow]]:
    """Merge the totals into at most `most` bands. Each is its lowest total, and a row for all.

    That row's own total is the band's highest.
    """
    rows = total_rows(odds.chances)
    shown = [row.total for row in rows if row.tail > _FAINT or len(rows) <= most]
    step = 1 if len(shown) <= most else -(-(shown[-1] - shown[0] + 1) // most)
    runs: dict[int, list[TotalRow]] = {}
    for row in rows:
        clamped = max(shown[0], min(row.total, shown[-1]))
        runs.setdefault((clamped - shown[0]) // step, []).append(row)
    return [(run[0].total, _merged(run)) for run in runs.values()]


def _merged(run: list[TotalRow]) -> TotalRow:
    exactly = min(1.0, sum(row.exactly for row in run))
    return run[-1]._replace(exactly=exactly, at_least=run[0].at_least)
