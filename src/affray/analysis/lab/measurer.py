"""Measuring many encounters, on this machine's cores or on a cluster, with the same numbers."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import hypot, inf
from typing import Any, NamedTuple, Self

from affray.analysis.cluster import Cluster
from affray.analysis.exact.odds import CHEAP_WORK
from affray.analysis.lab.tasks import Task
from affray.analysis.method import Method
from affray.analysis.progress import Progress
from affray.analysis.results import Measured
from affray.analysis.simulate.sampling import USUAL_FIGHTS
from affray.analysis.workers import LocalWorkers, Workers, skipping_a_bad_task
from affray.encounter.encounter import Encounter, fights_of
from affray.intervals import widest_margin

POINT = 0.01  # of win chance

_EXACT_WORK = 5 * CHEAP_WORK  # for all the encounters of one question together
_WORTH_A_TRY = 200_000  # with less than this for each, loading the solver would be wasted
_MOST_SOLVED_FIGHTERS = 3
_LEAST_SHARE = 0.1
_LEEWAY = 4  # times the work that was enough for the first encounter


@dataclass(frozen=True)
class LazyEncounters:
    """Encounters that are each built as they are needed, while the cores play those before."""

    build: Callable[[Any], Encounter]
    plans: Sequence[Any]

    def __len__(self) -> int:
        return len(self.plans)

    def __iter__(self) -> Iterator[Encounter]:
        return map(self.build, self.plans)


Encounters = Sequence[Encounter] | LazyEncounters


class Measurer:
    """Measures batches of encounters for one question. Use it in a `with` statement."""

    def __init__(self, method: Method, progress: Progress) -> None:
        self.method, self.progress = method, progress
        self._too_little = 0  # work that has not been enough for an exact answer
        self.cluster = None if method.scheduler is None else Cluster(method.scheduler)
        self._workers: Workers = self.cluster or LocalWorkers(method.jobs, progress, {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._workers.close()

    def usual_margin(self, count: int) -> float:
        """The margin for a batch of this size: as asked, or that of its share of a million fights.

        Unless it was asked for, it is never wider than a point.
        """
        return self.method.within or min(POINT, widest_margin(USUAL_FIGHTS / max(1, count)))

    def measure(
        self,
        encounters: Encounters,
        doing: str,
        within: float,
        *,
        solving: bool = False,
        fresh: bool = False,
    ) -> Iterator[Measured]:
        """The odds of each encounter, in order, to the margin `within`.

        With `solving`, they are exact if that is cheap for so many. `fresh` uses other dice, to
        confirm an earlier finding. `doing` labels the progress.
        """
        count, method = len(encounters), self.method
        # A cluster's worker has a task for each of its threads.
        jobs = 1 if self.cluster else max(1, method.jobs // max(1, count))
        seed = (method.seed + 1) % 2**64 if fresh else method.seed
        share = inf if method.within else max(_LEAST_SHARE, 1 / max(1, count))
        method = method._replace(within=within, jobs=jobs, seed=seed)
        work = self._work_for(encounters) if solving or method.exact else 0
        coming, done = iter(encounters), 0
        if work and count:  # the first decides for all
            first = self._workers.submit(Task(next(coming), method, work, share))()
            if first.method == "exact":
                work *= _LEEWAY
            else:
                self._too_little, work = work, 0
            done = 1
            yield first
        under_way: deque[Callable[[], Measured]] = deque()
        while done < count:
            for each in islice(coming, 4 * self._workers.size - len(under_way)):
                under_way.append(self._workers.submit(Task(each, method, work, share)))
            yield under_way.popleft()()
            done += 1
            self.progress.measured(doing, done, count)

    def sample(self, encounters: LazyEncounters, doing: str, fights: int) -> list[Measured | None]:
        """The odds of each encounter from the same few fights; None for one that meets an error."""
        method = self.method._replace(fights=fights, jobs=1)
        under_way: dict[int, Callable[[], Measured]] = {}
        for index, plan in enumerate(encounters.plans):
            with skipping_a_bad_task():
                under_way[index] = self._workers.submit(
                    Task(encounters.build(plan), method, 0, inf)
                )
        found: list[Measured | None] = [None] * len(encounters)
        for index, result in under_way.items():
            with skipping_a_bad_task():
                found[index] = result()
            self.progress.measured(doing, index + 1, len(encounters))
        return found

    def _work_for(self, encounters: Encounters) -> int:
        """The work that an exact answer may take for each encounter; 0 if none is to be tried."""
        if self.method.exact:
            return CHEAP_WORK
        work = min(CHEAP_WORK, _EXACT_WORK // max(1, len(encounters)))
        if self.method.fights or self.method.within or work <= max(self._too_little, _WORTH_A_TRY):
            return 0
        fights = (fight for each in encounters for fight in fights_of(each))
        are_small = all(len(fight.fighters) <= _MOST_SOLVED_FIGHTERS for fight in fights)
        return work if are_small else 0


class Gap(NamedTuple):
    """How much better one side fares in one encounter than in another."""

    size: float
    error: float  # as if on different dice, which overstates it

    @classmethod
    def between(cls, more: Measured, less: Measured, side: str) -> "Gap":
        return cls(more.wins[side] - less.wins[side], hypot(more.error, less.error))

    @property
    def at_least(self) -> float:
        """The low end of its interval."""
        return self.size - self.error
