"""The values that were found for some targets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from affray.analysis.lab.sweep import SweepPoint
from affray.analysis.lab.targets import TuningTarget
from affray.analysis.lab.tune import Tuned
from affray.analysis.results import Measured
from affray.reports.lab.phrases import STOPPED, how_measured, settings_text
from affray.reports.lab.points import point_as_dict, point_csv_rows
from affray.reports.layout import Sections, percent
from affray.reports.result import CsvRow, Result
from affray.words import listing

BY_TACTICS = "It holds for the tactics that were played."


def amount_text(target: TuningTarget, value: float) -> str:
    """Return a figure in its target's unit: rounds, or percent."""
    return f"{value:.1f}" if target.kind == "rounds" else percent(value)


def _target_phrase(target: TuningTarget, *values: float) -> str:
    """Return what a target measures at a value or between two, as in "side red wins 50.0%"."""
    return {
        "wins": "side {whose} wins {amount}",
        "casualties": "someone on side {whose} falls in {amount}",
        "drops": "someone on side {whose} drops in {amount}",
        "deaths": "someone on side {whose} dies in {amount}",
        "falls": "{whose} falls in {amount}",
        "draw": "{amount} are draws",
        "rounds": "it lasts {amount} rounds",
    }[target.kind].format(
        whose=target.whose, amount=" to ".join(amount_text(target, v) for v in values)
    )


def wanted_text(targets: Sequence[TuningTarget]) -> str:
    """Return what the targets ask for, as in "side red wins 50.0% and it lasts 5.0 rounds"."""
    return listing(
        _target_phrase(t, *([t.value - t.margin, t.value + t.margin] if t.margin else [t.value]))
        for t in targets
    )


def found_text(targets: Sequence[TuningTarget], odds: Measured) -> str:
    """Return the figures that the targets ask about, in the words of `wanted_text`."""
    return listing(_target_phrase(each, each.found_in(odds)) for each in targets)


def idle_text(paths: Sequence[str]) -> str:
    """Return the advice for paths that changed nothing, or "" if there are none."""
    same = "every value gave the very same fights. Tune something else."
    return f"Changing {listing(paths, 'or')} does nothing here: {same}" if paths else ""


def targets_as_dicts(targets: Sequence[TuningTarget], odds: Measured) -> list[dict[str, Any]]:
    """Return each target with the figure that was found, as JSON."""
    return [
        {"name": t.name, "target": t.value, "found": t.found_in(odds), "error": t.error_in(odds)}
        for t in targets
    ]


def how_confirmed(measured: Sequence[Measured], complete: bool) -> str:
    """Return a sentence on how an answer was measured. A stopped search confirms nothing."""
    if not (complete and any(odds.fights for odds in measured)):
        return how_measured(measured)
    error = max(odds.error for odds in measured)
    return f"Confirmed on fresh dice, to within {100 * error:.2f} points (95%)."


@dataclass(frozen=True, repr=False)
class Tuning(Result):
    """What `affray.tune` returns. Print it for the answer."""

    _tuned: Tuned
    _targets: list[TuningTarget]
    complete: bool = True  # False if it was stopped early

    @property
    def values(self) -> dict[str, object]:
        """The best values that were found, by path."""
        return self._tuned.best.values

    @property
    def wins(self) -> dict[str, float]:
        """Each side's chance with those values."""
        return self._tuned.best.odds.wins

    @property
    def verdict(self) -> str:
        """One of `reached`, `between` (two neighbouring values) and `out of reach`."""
        return self._tuned.verdict

    @property
    def answer(self) -> str:
        """The best values and their outcome, as a sentence."""
        return f"With {self._outcome(self._tuned.best)}."

    def to_dict(self) -> dict[str, Any]:
        return point_as_dict(self._tuned.best) | {
            "verdict": self.verdict,
            "targets": targets_as_dicts(self._targets, self._tuned.best.odds),
            "others": [{"values": p.values, "wins": p.odds.wins} for p in self._tuned.others],
            "tried": len(self._tuned.tried),
            "complete": self.complete,
        }

    def _changes(self) -> dict[str, object]:
        return self.values

    def _sections(self) -> Sections:
        best, wanted = self._tuned.best, wanted_text(self._targets)
        idle = idle_text(self._tuned.idle)
        verdict = {
            "reached": "That reaches the target.",
            "between": "One step jumps over the target, and this comes nearest.",
            "out of reach": f"The target, that {wanted}, cannot be reached with any value that "
            f"was tried. {idle or 'This is the nearest. Try a wider range, or another value.'}",
        }[self.verdict]
        lines = [self.answer, verdict if self.complete else STOPPED]
        lines += [f"  With {self._outcome(other)}." for other in self._tuned.others[:5]]
        source = how_confirmed([best.odds], self.complete)
        tried = f"{len(self._tuned.tried):,} were tried. {source}"
        return [lines, [tried, BY_TACTICS]]

    def _outcome(self, point: SweepPoint) -> str:
        return f"{settings_text(point.values)}, {found_text(self._targets, point.odds)}"

    def _csv_rows(self) -> Iterator[CsvRow]:
        """Yield every point that was tried, with the answer first."""
        best = self._tuned.best
        return point_csv_rows([best, *(p for p in self._tuned.tried if p.values != best.values)])

    def _chart(self) -> Any:
        from affray.reports.lab.tuning_charts import tuning_chart

        return tuning_chart(self._tuned, self._targets, self.answer.rstrip("."))
