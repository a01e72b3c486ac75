"""`tune --across`: values that reach the targets at every step of a range."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from affray.analysis.lab.axes import Axes, Values, Varying, read_axes, with_values
from affray.analysis.lab.targets import TuningTarget
from affray.analysis.lab.tune import Tuned, Tuner
from affray.analysis.results import Measured
from affray.encounter.encounter import Encounter
from affray.encounter.tables import tables_of
from affray.errors import AffrayError
from affray.words import fold, listing

_FLAG = "--across"
_MOST_STEPS = 50


class Step(NamedTuple):
    """One step of a range: the value of each of its paths, and the encounter with those."""

    at: Values
    encounter: Encounter


@dataclass(frozen=True)
class TunedStep:
    """How the values that were found fare at one step."""

    at: Values
    values: Values
    verdict: str  # as `Tuned` has it; or "missed", by values that serve every step
    odds: Measured
    _idle: Sequence[str] = ()  # as `Tuned` has it


def read_steps(encounter: Encounter, across: Varying, tuned: Axes) -> list[Step]:
    """The steps of `--across`, whose paths move together. `tuned` is what `--vary` gave."""
    axes = read_axes(encounter, across, _FLAG)
    _refuse_bad_lengths(axes)
    for path in axes:
        if fold(path) in map(fold, tuned):
            fix = "Tune one value, across another."
            raise AffrayError("that is also being tuned", fix, place=f"{_FLAG} {path}")
    rows = (dict(zip(axes, row, strict=True)) for row in zip(*axes.values(), strict=True))
    steps = [Step(at, with_values(encounter, at, _FLAG)) for at in rows]
    firsts = {path: values[0] for path, values in tuned.items()}
    first, *rest = (tables_of(with_values(step.encounter, firsts)) for step in steps)
    if all(each == first for each in rest):
        fix = "Give values that differ, for something that is not being tuned."
        raise AffrayError("every step is the same fight", fix, place=_FLAG)
    return steps


def _refuse_bad_lengths(axes: Axes) -> None:
    lengths = {len(values) for values in axes.values()}
    if len(lengths) > 1:
        counts = listing(f"{len(values):,} for {path}" for path, values in axes.items())
        fix = f"Give each as many values. There are {counts}."
        raise AffrayError("these paths move together, step by step", fix, place=_FLAG)
    if not 2 <= (count := lengths.pop()) <= _MOST_STEPS:
        cause = f"a range has from 2 to {_MOST_STEPS} steps, not {count:,}"
        raise AffrayError(cause, "Write party.level=1..10, or in steps: 5..100:5.", place=_FLAG)


def at_each_step(
    steps: Sequence[Step], targets: Sequence[TuningTarget], tuned: Tuned
) -> list[TunedStep]:
    """How the values that were tuned for all the steps together fare at each."""
    found = []
    for step, odds in zip(steps, tuned.by_encounter, strict=True):
        verdict = "reached" if all(target.is_met_by(odds) for target in targets) else "missed"
        found.append(TunedStep(step.at, tuned.best.values, verdict, odds, tuned.idle))
    return found


def tune_each_step(together: Tuner, steps: Sequence[Step]) -> Iterator[TunedStep]:
    """Make the search `together` at each step by itself."""
    together.refuse_bad_values()
    for number, (at, encounter) in enumerate(steps, 1):
        doing = f"Tuning step {number} of {len(steps)}"
        tuned = replace(together, encounters=[encounter], doing=doing, searches=len(steps)).run()
        yield TunedStep(at, tuned.best.values, tuned.verdict, tuned.best.odds, tuned.idle)
