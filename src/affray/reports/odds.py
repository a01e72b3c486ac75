"""The odds of a fight, as a verdict and tables."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from affray.analysis.endings import LONGEST_COUNTED, lengths_if_ended
from affray.analysis.results import FighterOdds, Measured
from affray.reports.layout import Block, Sections, Table, bar, percent
from affray.reports.result import CsvRow, Result
from affray.reports.series import (
    series_rows,
    series_verdict,
    stage_table,
    supplies_table,
    toll_table,
)
from affray.words import listing, plural

_BAR_WIDTH = 30
_MOST_ROWS = 8
_A_PEAK = 0.3  # the share of one length that a row of several must not hide
_FIGHTERS_COLUMNS = "deals", "takes", "falls", "health left"
_MANY_DRAWS = 0.2  # from this share on, they say more of a fight than who is ahead


class Odds(Measured, Result):
    """What `affray.odds` returns. Print it for the report."""

    def _csv_rows(self) -> Iterator[CsvRow]:
        if self.stages:
            yield from series_rows(self)
            return
        columns = ["side", "wins", "low", "high", "anyone falls", "draw", "rounds", "method"]
        yield columns + [f"{me.name} {it}" for me in self.fighters for it in _FIGHTERS_COLUMNS]
        own = [it for me in self.fighters for it in (me.dealt, me.taken, me.falls, me.health)]
        for side, chance in self.wins.items():
            shared = self.draw, self.rounds, self.method
            yield [side, chance, *self.intervals[side], self.casualties[side], *shared, *own]

    def _chart(self) -> Any:
        from affray.reports.charts import odds_chart
        from affray.reports.series_chart import series_chart

        return series_chart(self) if self.stages else odds_chart(self)

    def _sections(self) -> Sections:
        played = f"{self.fights:,} simulated series"
        played = played if self.stages else plural(self.fights, "simulated fight")
        source = f"From {played} with seed {self.seed} ({self.engine}, {self.seconds:.1f} s)."
        if self.method == "exact":
            source = f"Exact, over every roll of the dice ({self.engine}, {self.seconds:.1f} s)."
        details: tuple[Sequence[Block], ...]
        if self.stages:
            details = stage_table(self), toll_table(self), supplies_table(self)
        else:
            details = _lengths(self), _fighters(self), toll_lines(self)
        plans = [plan.text for plan in self.plans]
        return [[verdict_on(self), *self.notes], [_wins(self)], plans, *details, [source]]


def verdict_on(odds: Odds) -> str:
    """Return one sentence that says who wins, and how clearly."""
    if odds.stages:
        return series_verdict(odds)
    first, second, *_ = sorted(odds.wins, key=lambda side: -odds.wins[side])
    chance = odds.wins[first]
    is_exact = odds.method == "exact"
    if odds.draw > chance:
        certain = "It is always a draw." if is_exact else "Every fight was a draw."
        return certain if odds.draw == 1 else "A draw is the likeliest end."
    if odds.draw >= _MANY_DRAWS:
        wins = listing(f"side {side} wins {percent(odds.wins[side])}" for side in (first, second))
        return f"{percent(odds.draw)} of fights are draws; {wins}."
    if chance == 1:
        return f"Side {first} {'always wins' if is_exact else 'won every simulated fight'}."
    if is_exact and chance - odds.wins[second] < 1e-9:
        return f"Dead even between {first} and {second}."
    if odds.intervals[first][0] <= odds.intervals[second][1]:
        return f"Too close to call between {first} and {second}."
    lead = chance - odds.wins[second]
    how = "a close fight" if lead < 0.2 else "the favourite" if lead < 0.7 else "one-sided"
    return f"Side {first} wins {percent(chance)} of fights: {how}."


def _wins(odds: Odds) -> Table:
    if odds.method == "exact":
        chances = list(odds.wins.items())
        if odds.draw:
            chances.append(("(draw)", odds.draw))
        ends = [(side, bar(p, _BAR_WIDTH), percent(p, 3)) for side, p in chances]
        return Table(ends, "<<>", has_heading=False)
    rows: list[Sequence[str]] = [("", "", "wins", "95% interval")]
    for side, chance in odds.wins.items():
        low, high = odds.intervals[side]
        interval = f"{percent(low)} to {percent(high)}"
        rows.append((side, bar(chance, _BAR_WIDTH), percent(chance), interval))
    if odds.draw:
        rows.append(("(draw)", bar(odds.draw, _BAR_WIDTH), percent(odds.draw), ""))
    return Table(rows, "<<><")


def length_of(odds: Odds, spread: str = "") -> str:
    """Return the sentence on how long a fight lasts, with those that never end set apart."""
    if odds.rounds_if_ended is None:
        return "No fight ends before the limit on rounds."
    length = f"lasts {odds.rounds_if_ended:.1f} rounds on average{spread}."
    if odds.unfinished < 5e-4:
        return f"A fight {length}"
    return (
        f"A fight that ends {length} The other {percent(odds.unfinished)} never end, and are draws."
    )


def _lengths(odds: Odds) -> list[Block]:
    """Return the average length of a fight that ends, and a histogram of the likely lengths."""
    if not (lengths := lengths_if_ended(odds)):
        return []
    cumulative = list(zip(lengths, accumulate(lengths.values()), strict=True))

    def percentile(share: float) -> int:
        return next(length for length, total in cumulative if total >= share)

    def span(low: int, high: int) -> str:
        text = f"{low}" if low == high else f"{low} to {high}"
        return text + "+" * (high >= LONGEST_COUNTED)

    heading = length_of(odds, f", and 9 in 10 last {span(percentile(0.05), percentile(0.95))}")
    first, last = percentile(0.005), percentile(0.995)
    step = -(-(last - first + 1) // _MOST_ROWS)
    peak = max(lengths, key=lengths.__getitem__)
    if step > 1 and lengths[peak] >= _A_PEAK and peak < LONGEST_COUNTED:
        share = percent(lengths[peak] * (1 - odds.unfinished))
        heading += f" {share} of fights end in round {peak}."
    shares = {
        span(low, min(last, low + step - 1)): sum(
            lengths.get(length, 0) for length in range(low, min(last + 1, low + step))
        )
        for low in range(first, last + 1, step)
    }
    rows = [(rounds, bar(share, _BAR_WIDTH), percent(share)) for rounds, share in shares.items()]
    return [heading, Table(rows, "><>", has_heading=False)] if len(rows) > 1 else [heading]


def fighter_averages(fighter: FighterOdds) -> tuple[str, ...]:
    """Return a fighter's name and side, the damage dealt and taken, and the chance to fall."""
    dealt, taken = f"{fighter.dealt:.1f}", f"{fighter.taken:.1f}"
    return fighter.name, fighter.side, dealt, taken, percent(fighter.falls)


def _fighters(odds: Odds) -> list[Block]:
    rows: list[tuple[str, ...]] = [("On average", "side", "deals", "takes", "falls", "health left")]
    for fighter in odds.fighters:
        rows.append((*fighter_averages(fighter), f"{fighter.health:.1f} of {fighter.max_health}"))
    return [Table(rows, "<<>>>>", indent="")]


def toll_lines(odds: Odds) -> list[str]:
    """Return the chance that anyone drops or dies, where those differ, and how pools end."""
    lines = [
        f"On side {side}, someone drops in {percent(chance)} of fights, and someone dies in "
        f"{percent(odds.deaths[side])}."
        for side, chance in odds.drops.items()
        if chance - odds.deaths[side] > 1e-9
    ]
    for me in odds.fighters:
        spent = [f"{n:.1f} {pool.replace('_', ' ')}" for pool, n in me.spent.items() if n >= 0.05]
        lower = listing(spent, most=len(spent))
        lines += [f"{me.name}'s pools end lower by {lower}."] if spent else []
    return lines
