"""Threads whose work ends promptly once nobody waits for it, as after Ctrl-C."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

# The signals of this thread's pool, and of the pools that led to it. Any one of them stops it.
_STOP_SIGNALS: ContextVar[tuple[Callable[[], bool], ...]] = ContextVar("stop_signals", default=())


def all_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Threads(ThreadPoolExecutor):
    """A pool that can be interrupted, if its work calls `raise_if_stopped` now and then."""

    def __init__(self, count: int) -> None:
        self._stop_signal = threading.Event()
        signals = (*_STOP_SIGNALS.get(), self._stop_signal.is_set)
        super().__init__(count, initializer=_STOP_SIGNALS.set, initargs=(signals,))

    def stop(self) -> None:
        """Drop the work that is waiting, and interrupt what is under way."""
        self._stop_signal.set()
        self.shutdown(cancel_futures=True)


@contextmanager
def stopping_when(is_unwanted: Callable[[], bool]) -> Iterator[None]:
    """Give a signal to work that runs on a thread of someone else's pool."""
    token = _STOP_SIGNALS.set((*_STOP_SIGNALS.get(), is_unwanted))
    try:
        yield
    finally:
        _STOP_SIGNALS.reset(token)


def raise_if_stopped() -> None:
    """Raise KeyboardInterrupt in a stopped pool, since only the main thread gets a real Ctrl-C."""
    if any(is_set() for is_set in _STOP_SIGNALS.get()):
        raise KeyboardInterrupt


def in_order(started: Iterable[Callable[[], T]], workers: int) -> Iterator[T]:
    """Wait for each result in turn. Reading `started` starts a task, and few are read ahead."""
    under_way: deque[Callable[[], T]] = deque()
    for result in started:
        under_way.append(result)
        if len(under_way) > 2 * workers:
            yield under_way.popleft()()
    yield from (result() for result in under_way)
