"""Spreading the numbered fights of one simulation over a cluster."""

import threading
from collections.abc import Iterator
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from affray.analysis.best.simulators import SearchSimulator
from affray.analysis.method import Method
from affray.analysis.options import plays_best
from affray.analysis.problem import Problem
from affray.analysis.progress import Progress
from affray.analysis.series.legs import legs_of
from affray.analysis.series.simulator import SeriesSimulator
from affray.analysis.simulate.simulator import Kernels, Simulator
from affray.analysis.simulate.tally import Tally
from affray.analysis.threads import in_order
from affray.analysis.workers import Workers
from affray.encounter.encounter import Encounter, is_series

_BATCHES_A_TASK = 10  # at most, which is about half a second, so that sending it costs little


class Spread:
    """Has a cluster play an encounter's fights, in the place of a `Simulator`."""

    def __init__(self, cluster: Workers, encounter: Encounter, method: Method) -> None:
        self._cluster, self._task = cluster, _PlayFights(encounter, method, range(0), range(0))

    def fit(self, trial: range) -> None:
        """Have each worker fit a kernel of its own."""
        self._task = self._task._replace(trial=trial)

    def play_in_batches(self, fights: range, batch: int, jobs: int) -> Iterator[Tally]:
        """Tallies in order. Few are under way at once, so memory stays flat."""
        step = max(batch, min(_BATCHES_A_TASK * batch, ceil(len(fights) / self._cluster.size)))
        parts = (fights[start : start + step] for start in range(0, len(fights), step))
        started = (self._cluster.submit(self._task._replace(fights=each)) for each in parts)
        return in_order(started, self._cluster.size)


class _PlayFights(NamedTuple):
    """The task of playing some of a simulation's fights."""

    encounter: Encounter
    method: Method
    fights: range
    trial: range  # the fights to fit a kernel by; empty until that is worth it

    def run(self, progress: Progress, kernels: Kernels) -> Tally:
        kept = _kept_for(self.encounter, self.method)
        with kept.lock:
            kept.simulator = kept.simulator or self._simulator(progress, kernels)
            if self.trial and kept.simulator.can_be_fitted and not kept.is_fitted:
                kept.simulator.fit(self.trial)
                kept.is_fitted = True
        return kept.simulator.play(self.fights)

    def _simulator(self, progress: Progress, kernels: Kernels) -> Simulator:
        encounter, method = self.encounter, self.method
        if is_series(encounter):
            return SeriesSimulator(legs_of(encounter, method, progress), method.engine, kernels)
        problem = Problem(encounter, method, progress)
        if plays_best(problem.opening):
            return SearchSimulator(problem, kernels)
        return Simulator(problem.opening, method.seed, method.engine, progress, kernels)


class _Kept:
    """What a worker's threads share from one of a simulation's tasks to the next."""

    def __init__(self) -> None:
        self.lock, self.is_fitted = threading.Lock(), False
        self.simulator: Simulator | None = None


@lru_cache(maxsize=4)
def _kept_for(encounter: Encounter, method: Method) -> _Kept:
    return _Kept()
