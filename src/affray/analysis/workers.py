"""Tasks on encounters, and the threads that run them here. `cluster.py` runs them elsewhere."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Protocol, TypeVar

from affray.analysis.progress import Progress
from affray.analysis.simulate.simulator import Kernels
from affray.analysis.threads import Threads
from affray.encounter.encounter import Encounter
from affray.errors import AffrayError

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class AnyTask(Protocol[T_co]):
    """A named tuple whose result depends only on its fields, so that any worker gets the same."""

    @property
    def encounter(self) -> Encounter: ...

    def run(self, progress: Progress, kernels: Kernels) -> T_co: ...


class Workers(Protocol):
    """Whatever runs tasks: this machine's threads, or a cluster."""

    size: int

    def submit(self, task: AnyTask[T]) -> Callable[[], T]:
        """Start a task, and return a function that waits for its result."""

    def close(self) -> None: ...


class ClusterError(AffrayError):
    """The cluster has failed, through no fault of the task."""


@contextmanager
def skipping_a_bad_task() -> Iterator[None]:
    """Go on past a task's own error. To skip one that a cluster lost would change the answer."""
    try:
        yield
    except ClusterError:
        raise
    except AffrayError:
        pass


class _BackgroundProgress(Progress):
    """Passes on only compiling and notices, each notice once, from tasks on other threads."""

    def __init__(self, shown: Progress) -> None:
        self._shown, self._said = shown, set[str]()

    def compiling(self, purpose: str) -> AbstractContextManager[Any]:
        return self._shown.compiling(purpose)

    def notice(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._shown.notice(text)


class LocalWorkers:
    """Runs tasks on this machine's threads."""

    def __init__(self, size: int, progress: Progress, kernels: Kernels) -> None:
        self.size, self._pool, self._progress = size, Threads(size), _BackgroundProgress(progress)
        self._kernels = kernels

    def submit(self, task: AnyTask[T]) -> Callable[[], T]:
        return self._pool.submit(task.run, self._progress, self._kernels).result

    def close(self) -> None:
        self._pool.stop()
