"""Finding values that bring a fight to its targets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, pairwise, product
from math import prod

from affray.analysis.lab.axes import Axes, Values, with_values
from affray.analysis.lab.measurer import POINT, LazyEncounters, Measurer
from affray.analysis.lab.sweep import SweepPoint
from affray.analysis.lab.targets import TuningTarget, loss_of
from affray.analysis.results import Measured
from affray.encounter.encounter import Encounter
from affray.encounter.tables import tables_of
from affray.errors import AffrayError
from affray.extras import import_extra

Spot = tuple[int, ...]  # an index into each axis

_SCANNED = 17
_MOST_OPTIONS = 200
_TRIALS, _AT_A_TIME = 120, 8  # the second is fixed, so that the cores do not change the search
_FINALISTS = 5
_ROUGH, _FINE = 1.5 * POINT, POINT / 2


@dataclass(frozen=True)
class Tuned:
    """The values that come nearest to the targets, and all else that was tried."""

    best: SweepPoint  # measured again, exactly or on fresh dice
    verdict: str  # "reached"; "between" two neighbouring values; or "out of reach"
    others: list[SweepPoint]  # across a step from the best, or at another crossing
    tried: list[SweepPoint]
    by_encounter: list[Measured]  # with the best values; each point above has only its worst
    idle: list[str]  # the paths whose values all gave the very same fights


@dataclass
class Tuner:
    """Tries values along some axes until all of some encounters meet the targets.

    Values are judged by the encounter in which they miss by most.
    """

    measurer: Measurer
    encounters: Sequence[Encounter]
    axes: Axes
    targets: list[TuningTarget]
    doing: str = "Tuning"  # labels the progress
    searches: int = 1  # how many like this one share the budget for confirming
    found: dict[Spot, list[Measured]] = field(default_factory=dict, init=False)
    _changes: dict[Spot, int] = field(default_factory=dict, init=False)
    _rough: dict[Spot, list[Measured]] = field(default_factory=dict, init=False)  # first looks

    def run(self) -> Tuned:
        sizes = [len(values) for values in self.axes.values()]
        self.refuse_bad_values()
        crossings: list[tuple[Spot, Spot]] = []
        if len(sizes) == 1 and isinstance(next(iter(self.axes.values())), range):
            crossings = self._along_one(sizes[0])
        elif len(sizes) == 1 or prod(sizes) <= _TRIALS:
            self._try(product(*map(range, sizes)))
        else:
            self._with_optuna(sizes)
            self._polish_valleys(sizes)
        finalists = {*self._ranked()[:_FINALISTS], *(end for pair in crossings for end in pair)}
        self._try(sorted(finalists), again=True)
        best = next(spot for spot in self._ranked() if spot in finalists)
        within = min(_FINE, self.measurer.usual_margin(4 * self.searches * len(self.encounters)))
        variants = self._variants([best])
        odds = self.measurer.measure(variants, "Confirming", within, solving=True, fresh=True)
        return self._tuned(best, list(odds), crossings)

    def so_far(self) -> Tuned | None:
        """The best values yet, for a search that was interrupted."""
        best = next(iter(self._ranked()), None)
        return None if best is None else self._tuned(best, self.found[best], [])

    def refuse_bad_values(self) -> None:
        """Check each value of a list, and the ends of a range, before any work is done."""
        firsts = {path: values[0] for path, values in self.axes.items()}
        for path, values in self.axes.items():
            if not isinstance(values, range) and len(values) > _MOST_OPTIONS:
                raise AffrayError(f"a list takes at most {_MOST_OPTIONS} values", "Use a range.")
            for value in (values[0], values[-1]) if isinstance(values, range) else values:
                with_values(self.encounters[0], firsts | {path: value})
        lasts = {path: values[-1] for path, values in self.axes.items()}
        for encounter, ends in product(self.encounters[1:], (firsts, lasts)):
            with_values(encounter, ends)

    def _tuned(self, best: Spot, odds: list[Measured], crossings: list[tuple[Spot, Spot]]) -> Tuned:
        values = next(iter(self.axes.values()))
        is_fine = isinstance(values, range) and abs(values.step) == 1 and len(self.targets) == 1
        others: list[Spot] = []
        if self._is_reached(odds):
            verdict = "reached"
        elif is_fine and crossings and len(odds) == 1:
            verdict = "between"
            others += min(crossings, key=lambda pair: abs(pair[0][0] - best[0]))
        else:
            verdict = "out of reach"
        others += [min(pair, key=self._loss) for pair in crossings if not self._beside(best, pair)]
        others = [spot for spot in dict.fromkeys(others) if spot != best]
        return Tuned(
            self._point(best, odds),
            verdict,
            [self._point(spot, self.found[spot]) for spot in others],
            [self._point(spot, self.found[spot]) for spot in sorted(self.found)],
            odds,
            [path for axis, path in enumerate(self.axes) if self._is_idle(axis)],
        )

    def _is_idle(self, axis: int) -> bool:
        """Whether a path changed nothing from end to end, wherever all else was equal."""
        lines: dict[Spot, dict[int, object]] = {}
        for spot, measured in self._rough.items():
            results = [(odds.wins, odds.rounds, odds.fighters) for odds in measured]
            lines.setdefault(spot[:axis] + spot[axis + 1 :], {})[spot[axis]] = results
        last = len([*self.axes.values()][axis]) - 1
        is_level = all(each == line[min(line)] for line in lines.values() for each in line.values())
        return last > 0 and is_level and any(0 in line and last in line for line in lines.values())

    def _point(self, spot: Spot, odds: list[Measured]) -> SweepPoint:
        return SweepPoint(self._values(spot), max(odds, key=partial(loss_of, self.targets)))

    def _beside(self, best: Spot, pair: tuple[Spot, Spot]) -> bool:
        """Whether only a level stretch lies between, where noise makes crossings of its own."""
        low, high = min(best, *pair), max(best, *pair)
        between = (spot for spot in self.found if low < spot < high and spot not in (best, *pair))
        return all(self._loss(spot) <= 1 for spot in between)

    def _along_one(self, size: int) -> list[tuple[Spot, Spot]]:
        """The neighbouring values between which a target is crossed.

        More is not always better, so it scans coarsely, and then bisects each crossing.
        """
        self._try((round(step * (size - 1) / (_SCANNED - 1)),) for step in range(_SCANNED))
        while True:
            pairs, best = list(pairwise(sorted(self.found))), self._ranked()[0]
            crossings = [pair for pair in pairs if self._crosses(*pair)]
            # Beside the nearest too: a peak may reach the target between two that fall short.
            wide = [(a, b) for a, b in pairs if (a, b) in crossings or best in (a, b)]
            middles = [((a[0] + b[0]) // 2,) for a, b in wide if b[0] - a[0] > 1]
            if not middles or len(self.found) > 2 * _TRIALS:
                return [(a, b) for a, b in crossings if b[0] - a[0] == 1]
            self._try(middles)

    def _crosses(self, one: Spot, other: Spot) -> bool:
        return any(
            (a < 0) != (b < 0) for a, b in zip(self._misses(one), self._misses(other), strict=True)
        )

    def _misses(self, spot: Spot) -> list[float]:
        """How far over each target a spot is, halfway between its highest and lowest encounter.

        Where that is 0, no shift of them all could make the worst of them better.
        """
        by_target = ([target.miss(odds) for odds in self.found[spot]] for target in self.targets)
        return [(min(misses) + max(misses)) / 2 for misses in by_target]

    def _with_optuna(self, sizes: list[int]) -> None:
        optuna = import_extra("optuna", "search", "tuning several values at once")
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        seed = self.measurer.method.seed % 2**32
        sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=3 * _AT_A_TIME)
        study = optuna.create_study(sampler=sampler)
        for _ in range(_TRIALS // _AT_A_TIME):
            trials = [study.ask() for _ in range(_AT_A_TIME)]
            spots = [
                tuple(trial.suggest_int(str(axis), 0, size - 1) for axis, size in enumerate(sizes))
                for trial in trials
            ]
            self._try(spots)
            for trial, spot in zip(trials, spots, strict=True):
                study.tell(trial, self._loss(spot))

    def _polish_valleys(self, sizes: list[int]) -> None:
        """Polish the best spot, and then others far from it, until one meets the targets."""
        starts: list[Spot] = []
        for spot in self._ranked():
            if all(max(abs(a - b) for a, b in zip(spot, s, strict=True)) > 2 for s in starts):
                starts.append(spot)
                self._polish(spot, sizes)
                if len(starts) == _FINALISTS or self._is_reached(self.found[self._ranked()[0]]):
                    return

    def _polish(self, best: Spot, sizes: list[int]) -> None:
        """Go downhill from a spot. A valley may be too narrow to walk along, so this leaps too."""
        for _ in range(_SCANNED):
            self._try(_neighbours(best, sizes))
            leaps = best, *self._leaps(best, sizes)
            around = [spot for leap in leaps for spot in _neighbours(leap, sizes)]
            self._try(around)
            best, before = min(around, key=self._loss), best
            if best == before:
                return

    def _is_reached(self, odds: list[Measured]) -> bool:
        return all(target.is_met_by(each) for each in odds for target in self.targets)

    def _leaps(self, start: Spot, sizes: list[int]) -> list[Spot]:
        """The spot where the slopes nearby say that the targets are met, and one on either side."""
        import numpy as np

        near = [spot for spot in _neighbours(start, sizes) if spot in self.found]
        here, *misses = map(self._misses, (start, *near))
        slopes = np.linalg.lstsq(np.subtract(near, start), np.subtract(misses, here))[0]
        step = np.linalg.lstsq(slopes.T, np.negative(here))[0]
        ends = (np.clip(start + step * share, 0, np.subtract(sizes, 1)) for share in (0.5, 1, 2))
        return [tuple(map(round, end)) for end in ends]

    def _try(self, spots: Iterable[Spot], again: bool = False) -> None:
        new = [spot for spot in dict.fromkeys(spots) if again or spot not in self.found]
        within = min(self.measurer.method.within or 1, _FINE) if again else _ROUGH
        first, count = self.encounters[0], len(self.encounters)
        now = tables_of(first)
        for spot in new:
            if spot not in self._changes:
                variant = with_values(first, self._values(spot))
                self._changes[spot] = _distance(now, tables_of(variant))
        measured = self.measurer.measure(self._variants(new), self.doing, within, solving=again)
        for spot in new:
            self.found[spot] = list(islice(measured, count))
            self._rough.setdefault(spot, self.found[spot])

    def _ranked(self) -> list[Spot]:
        """The spots, best first. Among equals, the least change from the sheets comes first."""

        def rank(spot: Spot) -> tuple[float, float, int, Spot]:
            # One hopeless encounter makes all spots equal, so the others then decide.
            in_all = sum(loss_of(self.targets, odds) for odds in self.found[spot])
            return round(self._loss(spot), 9), round(in_all, 9), self._changes[spot], spot

        return sorted(self.found, key=rank)

    def _loss(self, spot: Spot) -> float:
        return max(loss_of(self.targets, odds) for odds in self.found[spot])

    def _values(self, spot: Spot) -> Values:
        return {path: self.axes[path][index] for path, index in zip(self.axes, spot, strict=True)}

    def _variants(self, spots: Sequence[Spot]) -> LazyEncounters:
        plans = [(each, self._values(spot)) for spot in spots for each in self.encounters]
        return LazyEncounters(lambda plan: with_values(*plan), plans)


def _distance(old: object, new: object) -> int:
    """How much two encounters' tables differ. A number that is left out counts as 0."""
    if isinstance(old, dict) and isinstance(new, dict):
        return sum(_distance(old.get(key, 0), new.get(key, 0)) for key in old.keys() | new.keys())
    if isinstance(old, list) and isinstance(new, list):
        return abs(len(old) - len(new)) or sum(map(_distance, old, new))
    return abs(old - new) if isinstance(old, int) and isinstance(new, int) else int(old != new)


def _neighbours(spot: Spot, sizes: Sequence[int]) -> Iterator[Spot]:
    """The spot itself, and a step along one axis or along two at once."""
    yield spot
    moves = [(axis, step) for axis in range(len(spot)) for step in (-1, 1)]
    for first, second in product(moves, repeat=2):
        steps = dict((first, second))
        moved = tuple(index + steps.get(axis, 0) for axis, index in enumerate(spot))
        if all(0 <= index < size for index, size in zip(moved, sizes, strict=True)):
            yield moved
