"""Tasks on a dask.distributed cluster, which runs again whatever a lost worker had."""

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, TypeVar

from affray.analysis.progress import Progress
from affray.analysis.simulate.simulator import Kernels
from affray.analysis.threads import stopping_when
from affray.analysis.workers import AnyTask, ClusterError
from affray.encounter.encounter import Encounter, system_of
from affray.encounter.parcel import Parcel, encounter_in, parcel_of
from affray.encounter.version import version_of
from affray.engine.system import System
from affray.errors import AffrayError
from affray.extras import import_extra
from affray.words import quoted

T = TypeVar("T")

_TIMEOUT = 10  # seconds
_OPENING = threading.Lock()  # so that a worker's threads get one copy of an encounter and its game


class Cluster:
    """Workers that are reached through the scheduler at an address."""

    def __init__(self, address: str) -> None:
        self._client: Any = None
        self._parcel_of = lru_cache(maxsize=1)(parcel_of)  # many tasks in a row have one encounter
        try:
            with _explaining():
                self._connect(address)
        except BaseException:
            self.close()
            raise

    def _connect(self, address: str) -> None:
        distributed = _distributed()
        try:
            if not address.strip():  # dask would start a cluster of its own
                raise ValueError
            self._client = distributed.Client(address, timeout=_TIMEOUT, set_as_default=False)
            self._wait_for_a_worker(_TIMEOUT)
            self.size = 4 * max(1, sum(self._client.nthreads().values()))
        except (OSError, ValueError, TimeoutError):
            raise AffrayError(
                f"there is no cluster with a worker at {quoted(address)}",
                "Start `dask scheduler`, then `dask worker ADDRESS` on each machine.",
                place="--scheduler",
            ) from None

    def submit(self, task: AnyTask[T]) -> Callable[[], T]:
        plain = _PlainTask(task, self._parcel_of(task.encounter))
        with _explaining():
            future = self._client.submit(_on_a_worker, plain, pure=False)

        def result() -> T:
            with _explaining():
                # Even a finished task may have to run again, if its worker is lost with the result.
                while True:
                    try:
                        found: T = future.result(timeout=_TIMEOUT)
                        return found
                    except TimeoutError:
                        if future.status == "error":
                            future.result()  # which raises the task's own error
                        self._expect_a_worker()

        return result

    def _expect_a_worker(self) -> None:
        """Fail if no worker is left, as dask would keep the task for ever in case one came."""
        try:
            self._wait_for_a_worker(3 * _TIMEOUT)  # time for one to restart
        except TimeoutError:
            fix = "Start `dask worker ADDRESS` again."
            raise ClusterError("the cluster has no workers left", fix) from None

    def _wait_for_a_worker(self, seconds: float) -> None:
        """Raise TimeoutError if none comes. Dask's own wait leaves out one that is only paused."""
        if not self._client.nthreads():
            self._client.wait_for_workers(1, timeout=seconds)

    def close(self) -> None:
        if self._client:
            self._client.close()


def _distributed() -> Any:
    return import_extra("distributed", "cluster", "a cluster")


@contextmanager
def _explaining() -> Iterator[None]:
    """Turn any failure into a ClusterError, as dask's errors have no common base."""
    try:
        yield
    except AffrayError:
        raise
    except Exception as error:
        said = str(error).strip().partition("\n")[0]
        fix = "See its log. The scheduler and every worker need the same affray."
        raise ClusterError(f"the cluster failed: {type(error).__name__}: {said}", fix) from error


class _PlainTask:
    """A task as plain data. It is no tuple or dict, in which dask would look for its own keys."""

    def __init__(self, task: Any, parcel: Parcel) -> None:
        self.parcel, self.version = parcel, version_of(system_of(task.encounter))
        self.rest = pickle.dumps(task._replace(encounter=None))  # unread until the version is known


def _on_a_worker(plain: _PlainTask) -> Any:
    with _OPENING:
        system = _same_system(plain)
        encounter, kernels = _opened(plain.parcel), _kernels_for(system)
    task = pickle.loads(plain.rest)._replace(encounter=encounter)
    worker = _distributed().get_worker()
    as_dask_has_it = worker.state.tasks[worker.get_current_task()]
    # Dask only marks a running task that nobody wants, and would let it keep its thread for hours.
    with stopping_when(lambda: as_dask_has_it.state == "cancelled"), suppress(KeyboardInterrupt):
        return task.run(Progress(), kernels)
    raise _distributed().Reschedule  # it is dropped, unless it is wanted again by now


def _same_system(plain: _PlainTask) -> System:
    """The worker's own copy of the task's rules."""
    fix = "Install the same one on every machine."
    try:
        system = plain.parcel.find_system()
    except AffrayError as error:
        raise ClusterError(f"a worker cannot load the game: {error.cause}", fix) from None
    if version_of(system) != plain.version:
        cause = "a worker has another version of affray, and would give other numbers"
        raise ClusterError(cause, fix)
    return system


@lru_cache(maxsize=4)
def _opened(parcel: Parcel) -> Encounter:
    return encounter_in(parcel)


@lru_cache(maxsize=32)
def _kernels_for(system: System) -> Kernels:
    """The kernels that a worker keeps between its tasks."""
    return {}
