"""The queues of slow jobs, on the server's side. What a job does is in `worker.py`."""

import asyncio
import multiprocessing
import secrets
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from math import inf
from pathlib import Path
from typing import Any

from affray.errors import AffrayError
from affray.web.bodies import Json
from affray.web.errors import BusyError, NotFoundError
from affray.web.store import Link, ServerStore
from affray.web.worker import failed_status, serve_jobs

MOST_WAITING = 100  # in each lane
MOST_SECONDS = {"table": 60, "quick": 180, "lab": 3600}  # that a job may run, by lane
_LANES = {  # by kind of job; every other kind goes to "lab"
    "chances": "table",
    "dice": "table",
    "hint": "quick",
    "course": "quick",
    "verify": "quick",
    "glance": "quick",
}
_GRACE = 2  # seconds for a cancelled job to stop and return what it has, before it is killed
_MOST_KEPT = 300  # ended jobs whose results can still be fetched
_MOST_SAVED = 40  # of the lab's, which outlive the server
_HOST = 0  # in place of a link's id, as the host gets a new link at each start


@dataclass(eq=False)
class Job:
    """One piece of slow work. Its `status` is what GET /jobs/{id} answers."""

    owner: int  # the id of the link that started it, which alone may see it
    kind: str
    arguments: Json
    id: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    status: Json = field(default_factory=lambda: {"state": "waiting", "doing": "Waiting"})
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    stop_by: float = inf  # once it is cancelled, when its worker will be killed
    askers: int = 1  # how many have asked it, and not gone on to another question
    title: str = ""  # what it is about, for a list
    began: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="milliseconds"))
    on_end: Callable[["Job"], None] = lambda job: None

    def end(self, outcome: Json) -> None:
        self.status, self.arguments = outcome, {}
        self.ended.set()
        self.on_end(self)

    def summary(self) -> Json:
        """What a list of jobs says of it."""
        about = {name: getattr(self, name) for name in ("id", "kind", "title", "began")}
        return about | {key: self.status.get(key) for key in ("state", "doing", "share")}

    def cancel(self) -> None:
        """End a waiting job at once, or ask a running one to stop."""
        if self.status["state"] == "waiting":
            self.end({"state": "cancelled"})
        self.stop_by = min(self.stop_by, time.monotonic() + _GRACE)


class _Lane:
    """A queue with one worker process, started when first needed and again if it is killed."""

    def __init__(self, seconds: int, database: Path, rules: list[Path]) -> None:
        self._seconds, self._worker_setup = seconds, (database, rules)
        self._process: Any = None
        self.queue = asyncio.Queue[Job]()

    async def run(self) -> None:
        try:
            while True:
                job = await self.queue.get()
                if not job.ended.is_set():
                    job.status = {"state": "running", "doing": "Starting", "share": None}
                    job.end(await self._do(job))
        finally:
            self._kill()

    async def _do(self, job: Job) -> Json:
        """Run a job and return its last status. A worker that overruns is killed."""
        deadline = time.monotonic() + self._seconds
        with suppress(EOFError, OSError):
            await asyncio.to_thread(self._send, job)
            while time.monotonic() < min(deadline, self._kill_time(job)):
                if job.stop_by < inf:
                    self._stopping.value = 1
                if message := await asyncio.to_thread(self._receive):
                    if "state" in message:
                        return message
                    job.status |= message
        self._kill()
        if job.stop_by < inf:
            return {"state": "cancelled"}
        cause = f"it ran out of memory, or past the limit of {self._seconds:,} seconds"
        return failed_status(AffrayError(cause, "Ask for less."))

    def _kill_time(self, job: Job) -> float:
        """Return when to kill a cancelled job: not while it compiles, if another is waiting.

        The waiting job is likely to need the same kernel.
        """
        is_compiling = job.status["doing"].startswith(("Compiling", "Starting"))
        return inf if is_compiling and not self.queue.empty() else job.stop_by

    def _send(self, job: Job) -> None:
        if self._process is None or not self._process.is_alive():
            context = multiprocessing.get_context("spawn")
            # Unlike an Event, a shared byte has no lock that a killed worker could keep.
            (self._pipe, theirs), self._stopping = context.Pipe(), context.RawValue("b", 0)
            args = theirs, self._stopping, *self._worker_setup
            self._process = context.Process(target=serve_jobs, args=args, daemon=True)
            self._process.start()
            theirs.close()
        self._stopping.value = 0
        self._pipe.send((job.kind, job.arguments))

    def _receive(self) -> Json | None:
        return dict(self._pipe.recv()) if self._pipe.poll(0.1) else None

    def _kill(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._process = None


class Jobs:
    """All of the server's jobs, in three lanes, so that a long study never delays a table."""

    def __init__(self, store: ServerStore, rules: list[Path]) -> None:
        setup = store.database.path, rules
        self._lanes = {name: _Lane(most, *setup) for name, most in MOST_SECONDS.items()}
        self._saved, self._jobs = store.saved, dict[str, Job]()
        self._writer = ThreadPoolExecutor(1)  # in order, and so that no request waits for the disk
        for fields in sorted(self._saved.all_of("jobs").values(), key=lambda it: it["began"]):
            self._take_up(Job(_HOST, **fields))

    def _take_up(self, job: Job) -> None:
        """Keep a job from before a restart, and run it again if it had not ended."""
        if job.arguments:
            self._queue(job)
        else:
            self._jobs[job.id] = job
            job.ended.set()

    async def run(self) -> None:
        """Work through the queues until cancelled."""
        try:
            await asyncio.gather(*(lane.run() for lane in self._lanes.values()))
        finally:
            self._writer.shutdown()

    def start(self, link: Link, kind: str, arguments: Json, title: str = "") -> Job:
        """Queue a job and return it; or return the link's same job, if that is still going.

        Outside the lab's lane, it cancels the link's earlier job of that kind for the same fight.
        """
        owner = _owner(link)
        for old in self._jobs.values():
            if (old.owner, old.kind) == (owner, kind) and not old.ended.is_set():
                if old.arguments == arguments:  # a double click, or two who share a link
                    if old.stop_by == inf:
                        old.askers += 1
                        return old
                elif kind in _LANES and old.arguments.get("fight") == arguments.get("fight"):
                    old.cancel()
        if self._lane_for(kind).queue.qsize() >= MOST_WAITING:
            raise BusyError(f"{MOST_WAITING} jobs are waiting, which is the limit", "Try later.")
        self._forget_old_jobs()
        job = Job(owner, kind, arguments, title=title)
        self._queue(job)
        return job

    def give_up(self, link: Link, id: str) -> None:
        """Say that one who asked a job has gone on to another. The last to do so cancels it."""
        job = self._jobs.get(id)
        if job and job.owner == _owner(link) and not job.ended.is_set():
            job.askers -= 1
            if not job.askers:
                job.cancel()

    def find(self, link: Link, id: str) -> Job:
        """Return a link's own job. Raises NotFoundError for any other."""
        if id not in self._jobs or self._jobs[id].owner != _owner(link):
            raise NotFoundError("there is no such job")
        return self._jobs[id]

    def of_the_lab(self) -> list[Job]:
        """Return the lab's jobs, the newest first."""
        jobs = (job for job in self._jobs.values() if job.kind not in _LANES)
        return sorted(jobs, key=lambda job: job.began)[::-1]

    def _lane_for(self, kind: str) -> _Lane:
        return self._lanes[_LANES.get(kind, "lab")]

    def _queue(self, job: Job) -> None:
        self._jobs[job.id] = job
        if job.kind not in _LANES:
            job.on_end = self._save
            self._save(job)
        self._lane_for(job.kind).queue.put_nowait(job)

    def _save(self, job: Job) -> None:
        kept = ("kind", "arguments", "id", "status", "title", "began")
        self._writer.submit(self._saved.put, "jobs", job.id, {k: getattr(job, k) for k in kept})

    def _forget_old_jobs(self) -> None:
        quick = [job for job in self._jobs.values() if job.ended.is_set() and job.kind in _LANES]
        for old in quick[:-_MOST_KEPT]:
            del self._jobs[old.id]
        for old in [job for job in self.of_the_lab() if job.ended.is_set()][_MOST_SAVED:]:
            del self._jobs[old.id]
            self._writer.submit(self._saved.delete, "jobs", old.id)


def _owner(link: Link) -> int:
    return _HOST if link.role == "host" else link.id
