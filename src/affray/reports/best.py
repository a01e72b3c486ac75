"""Best play in words: a solved fight, and a hint."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

from affray.analysis.best.advice import Advice, Choice
from affray.analysis.best.study import BestPlayStudy, FirstChoice
from affray.errors import AffrayError
from affray.reports.layout import Block, Paragraph, Sections, Table, bar, percent
from affray.reports.result import CsvRow, Result
from affray.words import listing, plural

_BAR_WIDTH = 20
_MOST_OPENINGS = _MOST_STEPS = 3
_SELDOM = 0.005  # a command used fewer times a fight than this is listed as unused


class _ChartlessResult(Result):
    def _chart(self) -> Any:
        raise AffrayError("best play has no chart", "Print it, or ask for its CSV.")


class Hint(Advice, _ChartlessResult):
    """What `Fight.hint` returns. Print it for the list."""

    def _csv_rows(self) -> Iterator[CsvRow]:
        yield ["command", "wins", "draw", "value", "error"]
        yield from (list(asdict(choice).values()) for choice in self.choices)

    def _sections(self) -> Sections:
        heading = f"{self.chooser}'s choices, and how often side {self.side} then wins:"
        source = "Exact, if everyone plays their best from there."
        if self.method != "exact":
            source = f"Too big to solve: estimated from {plural(self.playouts, 'playout')}."
        return [[heading, _choices_table(self.choices), source]]


class BestPlay(BestPlayStudy, _ChartlessResult):
    """What `affray.solve` returns. Print it for the report."""

    def _csv_rows(self) -> Iterator[CsvRow]:
        yield ["fighter", "command", "times", "share"]
        yield from (list(asdict(usage).values()) for usage in self.actions)

    def _sections(self) -> Sections:
        source = (
            f"Exact, over {plural(self.states, 'state')} ({self.engine}, {self.seconds:.1f} s)."
        )
        openings = map(self._opening, self.openings[:_MOST_OPENINGS])
        return [self._verdict(), [self._wins()], *openings, self._actions(), [source]]

    def _verdict(self) -> list[str]:
        side = next(each for each in self.wins if each != self.against)
        how = "With best play by both sides"
        if self.against is not None:
            how = f"With best play against {self.against}'s tactics"
        gain = 100 * (self.wins[side] - self.tactics.wins[side])
        change = f"{abs(gain):.1f} points {'more' if gain > 0 else 'less'} than"
        change = "the same as" if abs(gain) < 0.05 else change
        return [
            f"{how}, {side} wins {percent(self.wins[side])}: {change} by the encounter's tactics."
        ]

    def _wins(self) -> Table:
        ends = [(side, self.wins[side], self.tactics.wins[side]) for side in self.wins]
        if self.draw or self.tactics.draw:
            ends.append(("(draw)", self.draw, self.tactics.draw))
        rows = [("", "", "best play", "tactics")]
        rows += [(end, bar(p, _BAR_WIDTH), percent(p, 3), percent(q, 3)) for end, p, q in ends]
        rows.append(("value", "", f"{self.value:+.5f}", f"{self.tactics.value:+.5f}"))
        rows.append(("rounds", "", f"{self.rounds:.1f}", f"{self.tactics.rounds:.1f}"))
        return Table(rows, "<<>>")

    def _opening(self, opening: FirstChoice) -> list[Block]:
        when = f"In {percent(opening.chance)} of fights, " if opening.chance < 1 - 1e-9 else ""
        after = f" after `{'; '.join(opening.after[-_MOST_STEPS:])}`" if opening.after else ""
        if any(other.health != opening.health for other in self.openings):
            after += f", with {listing(f'{n} at {h}' for n, h in opening.health.items())}"
        heading = f"{when}{opening.chooser} has the first choice{after}."
        heading += f" Side {opening.side} then wins:"
        return [Paragraph(heading), _choices_table(opening.choices)]

    def _actions(self) -> list[Block]:
        rows, never = [("Best play uses", "", "times a fight", "when it is legal")], []
        for name, group in groupby(self.actions, key=lambda usage: usage.fighter):
            usages = list(group)
            used = [usage for usage in usages if usage.times >= _SELDOM]
            rows += [
                (name * (each is used[0]), each.command, f"{each.times:.2f}", percent(each.share))
                for each in used
            ]
            if unused := [f"`{each.command}`" for each in usages if each.times < _SELDOM]:
                never.append(f"{name} seldom or never uses {listing(unused, 'or')}.")
        return [Table(rows, "<<>>", indent=""), *never] if self.actions else []


def _choices_table(choices: Sequence[Choice]) -> Table:
    """Return a table of choices, best first, without the columns that are empty."""
    has_draws = any(choice.draw >= 0.0005 for choice in choices)
    rows = [
        (
            choice.command,
            bar(choice.wins, _BAR_WIDTH),
            f"{choice.wins:.1%}",
            f"±{100 * choice.error:.1f}" * bool(choice.error),
            f"draws {choice.draw:.1%}" * has_draws,
            "best" * (choice is choices[0]),
        )
        for choice in choices
    ]
    kept = [any(column) for column in zip(*rows, strict=True)]
    align = "".join(side for side, keep in zip("<<>>><", kept, strict=True) if keep)
    cells = [[cell for cell, keep in zip(row, kept, strict=True) if keep] for row in rows]
    return Table(cells, align, has_heading=False)
