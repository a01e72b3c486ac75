"""The same work on a dask.distributed cluster, which runs again whatever a lost worker had."""

from collections.abc import Callable
from typing import Any

from affray.analysis.lab.bench import Task, run
from affray.analysis.progress import Progress
from affray.analysis.results import Measured, Method
from affray.analysis.simulator import Kernels
from affray.encounter.document import Document
from affray.encounter.encounter import system_of
from affray.encounter.loading import build
from affray.encounter.versions import version_of
from affray.encounter.writing import Tables, tables_of
from affray.errors import AffrayError
from affray.words import quoted

_PATIENCE = 10  # seconds
_KERNELS: Kernels = {}  # a worker's


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            fix = 'Install it: pip install "affray[cluster]"'
            raise AffrayError("a cluster needs dask.distributed", fix) from None
        self._trouble = (OSError, distributed.KilledWorker, distributed.CancelledError)
        self._client: Any = None
        try:
            if not address.strip():  # dask would start a cluster of its own
                raise ValueError
            self._client = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)
            self._client.wait_for_workers(1, timeout=_PATIENCE)
        except (OSError, ValueError, TimeoutError):
            self.close()
            raise AffrayError(
                f"there is no cluster with a worker at {quoted(address)}",
                "Start `dask scheduler`, then `dask worker ADDRESS` on each machine.",
                place="--scheduler",
            ) from None
        self.size = 4 * sum(self._client.nthreads().values())

    def submit(self, task: Task) -> Callable[[], Measured]:
        version = version_of(system_of(task.encounter), "analysis")
        parcel = _Parcel(tables_of(task.encounter), task.method, task.work, task.share, version)
        future = self._client.submit(_on_a_worker, parcel, pure=False)

        def result() -> Measured:
            try:
                measured: Measured = future.result()
            except self._trouble as error:
                raise AffrayError(f"the cluster failed: {error}", "See its log.") from None
            return measured

        return result

    def close(self) -> None:
        if self._client:
            self._client.close()


class _Parcel:
    """Not a tuple or a dict, in which dask would look for the names of its own tasks."""

    def __init__(self, tables: Tables, method: Method, work: int, share: float, version: str):
        self.tables, self.version, self.rest = tables, version, (method, work, share)


def _on_a_worker(parcel: _Parcel) -> Measured:
    encounter, (method, work, share) = build(Document("the encounter", parcel.tables)), parcel.rest
    if version_of(system_of(encounter), "analysis") != parcel.version:
        cause = "a worker has another version of affray, and would give other numbers"
        raise AffrayError(cause, "Install the same one on every machine.")
    return run(Task(encounter, method._replace(jobs=1), work, share), Progress(), _KERNELS)
