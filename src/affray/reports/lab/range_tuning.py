"""The values that were found for some targets across a range, and how each step fares."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from affray.analysis.lab.range_tuning import TunedStep
from affray.analysis.lab.sweep import SweepPoint
from affray.analysis.lab.targets import TuningTarget, loss_of
from affray.encounter.overrides import format_value
from affray.reports.lab.phrases import STOPPED, settings_text
from affray.reports.lab.points import point_csv_rows
from affray.reports.lab.tuning import (
    BY_TACTICS,
    amount_text,
    found_text,
    how_confirmed,
    idle_text,
    targets_as_dicts,
    wanted_text,
)
from affray.reports.layout import Paragraph, Sections, Table
from affray.reports.result import CsvRow, Result
from affray.words import plural


@dataclass(frozen=True, repr=False)
class RangeTuning(Result):
    """What `affray.tune` returns with `across`. Print it for the answer and the table."""

    steps: list[TunedStep]
    _targets: list[TuningTarget]
    _is_for_each: bool
    complete: bool = True  # False if it was stopped early

    @property
    def values(self) -> dict[str, object]:
        """The best values for all the steps together; empty if each step has its own."""
        return {} if self._is_for_each else self.steps[0].values

    @property
    def verdict(self) -> str:
        """The worst of `reached`, `between` and `out of reach` that any step has."""
        verdicts = {step.verdict for step in self.steps} - {"reached"}
        return "out of reach" if verdicts - {"between"} else "between" if verdicts else "reached"

    @property
    def worst(self) -> TunedStep:
        """The step that is farthest from the targets."""
        return max(self._missed() or self.steps, key=lambda s: loss_of(self._targets, s.odds))

    def _missed(self) -> list[TunedStep]:
        return [step for step in self.steps if step.verdict != "reached"]

    def to_dict(self) -> dict[str, Any]:
        return {
            "values": self.values,
            "verdict": self.verdict,
            "worst": self._step_as_dict(self.worst),
            "steps": list(map(self._step_as_dict, self.steps)),
            "complete": self.complete,
        }

    def _step_as_dict(self, step: TunedStep) -> dict[str, Any]:
        own = {"at": step.at, "values": step.values, "verdict": step.verdict}
        return own | {"targets": targets_as_dicts(self._targets, step.odds)} | asdict(step.odds)

    def _changes(self) -> dict[str, object]:
        return self.values

    def _sections(self) -> Sections:
        worst = self.worst
        found = found_text(self._targets, worst.odds)
        details = [f"The worst step is {settings_text(worst.at)}, where {found}."]
        if self.complete and self.verdict == "out of reach":
            advice = "a wider range" if self._is_for_each else "a value for each step"
            wanted = wanted_text(self._targets)
            idle = [it for it in worst._idle if all(it in step._idle for step in self.steps)]
            advice = idle_text(idle) or f"Try {advice}, or tune something else."
            details.append(f"The target is that {wanted}. {advice}")
        source = how_confirmed([step.odds for step in self.steps], self.complete)
        notes = [source, *self._leeway(), BY_TACTICS, *[STOPPED] * (not self.complete)]
        said = [Paragraph(each) for each in details]
        return [[self._answer()], said, [self._table()], notes]

    def _leeway(self) -> list[str]:
        """Explain a row that says `reached` beside a figure that is outside the target's margin."""
        reached = (step.odds for step in self.steps if step.verdict == "reached")
        if any(abs(target.miss(odds)) > 1 for odds in reached for target in self._targets):
            return ["A step that misses by less than its interval counts as reached."]
        return []

    def _answer(self) -> str:
        values, missed, count = settings_text(self.values), len(self._missed()), len(self.steps)
        if self._is_for_each:
            is_all = self.complete and not missed
            where = "every step" if is_all else f"{count - missed} of {plural(count, 'step')}"
            return f"With a value for each step, the target is reached at {where}."
        if not self.complete:
            return f"The nearest so far is {values}."
        if missed:
            return f"No single value was found that suits every step. The nearest is {values}."
        return f"With {values}, every step reaches the target."

    def _table(self) -> Table:
        first, targets = self.steps[0], self._targets
        own = list(first.values) if self._is_for_each else []
        rows = [[*first.at, *own, *(target.heading for target in targets), ""]]
        for step in self.steps:
            values = [*step.at.values(), *(step.values[path] for path in own)]
            found = (amount_text(target, target.found_in(step.odds)) for target in targets)
            rows.append([*map(format_value, values), *found, step.verdict])
        return Table(rows, ">" * (len(rows[0]) - 1) + "<", indent="")

    def _csv_rows(self) -> Iterator[CsvRow]:
        heading, *rows = point_csv_rows([SweepPoint(s.at | s.values, s.odds) for s in self.steps])
        risks = [
            target
            for target in self._targets
            if target.kind in ("falls", "casualties", "drops", "deaths")
        ]
        yield [*heading, *(target.name for target in risks), "verdict"]
        for row, step in zip(rows, self.steps, strict=True):
            yield [*row, *(target.found_in(step.odds) for target in risks), step.verdict]

    def _chart(self) -> Any:
        from affray.reports.lab.tuning_charts import range_tuning_chart

        own = list(self.steps[0].values) if self._is_for_each else []
        return range_tuning_chart(self.steps, self.worst, own, self._targets, self._answer())
