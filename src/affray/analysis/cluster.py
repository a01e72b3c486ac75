"""Tasks on a dask.distributed cluster, which runs again whatever a lost worker had."""

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, TypeVar

from affray.analysis.progress import Progress
from affray.analysis.simulate.simulator import Kernels
from affray.analysis.workers import AnyTask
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
        distributed = import_extra("distributed", "cluster", "a cluster")
        self._client: Any = None
        self._parcel_of = lru_cache(maxsize=1)(parcel_of)  # many tasks in a row have one encounter
        try:
            if not address.strip():  # dask would start a cluster of its own
                raise ValueError
            self._client = distributed.Client(address, timeout=_TIMEOUT, set_as_default=False)
            self._wait_for_a_worker(_TIMEOUT)
            self.size = 4 * max(1, sum(self._client.nthreads().values()))
        except (OSError, ValueError, TimeoutError):
            self.close()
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
                while not future.done():
                    with suppress(TimeoutError):
                        future.exception(timeout=_TIMEOUT)
                    if not future.done():
                        self._expect_a_worker()
                found: T = future.result()
            return found

        return result

    def _expect_a_worker(self) -> None:
        """Fail if no worker is left, as dask would keep the task for ever in case one came."""
        try:
            self._wait_for_a_worker(3 * _TIMEOUT)  # time for one to restart
        except TimeoutError:
            fix = "Start `dask worker ADDRESS` again."
            raise AffrayError("the cluster has no workers left", fix) from None

    def _wait_for_a_worker(self, seconds: float) -> None:
        """Raise TimeoutError if none comes. Dask's own wait leaves out one that is only paused."""
        if not self._client.nthreads():
            self._client.wait_for_workers(1, timeout=seconds)

    def close(self) -> None:
        if self._client:
            self._client.close()


@contextmanager
def _explaining() -> Iterator[None]:
    """Turn any failure into an AffrayError, as dask's errors have no common base."""
    try:
        yield
    except AffrayError:
        raise
    except Exception as error:
        said = str(error).strip().partition("\n")[0]
        fix = "See its log. The scheduler and every worker need the same affray."
        raise AffrayError(f"the cluster failed: {type(error).__name__}: {said}", fix) from error


class _PlainTask:
    """A task as plain data. It is no tuple or dict, in which dask would look for its own keys."""

    def __init__(self, task: Any, parcel: Parcel) -> None:
        self.parcel, self.version = parcel, version_of(system_of(task.encounter))
        self.rest = pickle.dumps(task._replace(encounter=None))  # unread until the version is known


def _on_a_worker(plain: _PlainTask) -> Any:
    with _OPENING:
        system = plain.parcel.find_system()
        if version_of(system) != plain.version:
            cause = "a worker has another version of affray, and would give other numbers"
            raise AffrayError(cause, "Install the same one on every machine.")
        encounter, kernels = _opened(plain.parcel), _kernels_for(system)
    return pickle.loads(plain.rest)._replace(encounter=encounter).run(Progress(), kernels)


@lru_cache(maxsize=4)
def _opened(parcel: Parcel) -> Encounter:
    return encounter_in(parcel)


@lru_cache(maxsize=32)
def _kernels_for(system: System) -> Kernels:
    """The kernels that a worker keeps between its tasks."""
    return {}
