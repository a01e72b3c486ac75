"""Saving the moves of many fights in one transaction.

A durable commit waits for the disk several times, which can take 20 ms. One for each move would
allow only 50 moves a second. No move is answered or shown before its commit has ended.
"""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field

from affray.referee.storage.database import Receipt, Store, StoredLog
from affray.referee.storage.log import LogEntry

_MOST_DELAY = 0.03  # seconds that a commit gives way to reads


@dataclass
class _Move:
    fight: int
    entries: Sequence[LogEntry]
    receipt: Receipt | None
    saved: Future[None] = field(default_factory=Future)


class GroupCommit:
    """The moves that come during one commit share the next. One of their threads makes it."""

    def __init__(self, store: Store) -> None:
        self._store, self._waiting = store, list[_Move]()
        self._is_writing, self._changed = False, threading.Condition()
        self._readers = 0

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Let a read go before the next commit.

        A move starts with a read. If commits kept those waiting, each would find few moves to save.
        """
        with self._changed:
            self._readers += 1
        try:
            yield
        finally:
            with self._changed:
                self._readers -= 1
                if not self._readers:
                    self._changed.notify_all()

    def append(self, fight: int, entries: Sequence[LogEntry], receipt: Receipt | None) -> None:
        """Add entries to a fight's log as `StoredLog.append` does, and raise what that would."""
        move, group = _Move(fight, entries, receipt), list[_Move]()
        with self._changed:
            self._waiting.append(move)
            self._changed.wait_for(lambda: move.saved.done() or not self._is_writing)
            if not move.saved.done():
                self._is_writing = True
                self._changed.wait_for(lambda: not self._readers, _MOST_DELAY)
                group, self._waiting = self._waiting, []
        if group:
            while group := [each for each in group if not each.saved.done()]:
                self._commit(group)
            with self._changed:
                self._is_writing = False
                self._changed.notify_all()
        move.saved.result()

    def _commit(self, group: list[_Move]) -> None:
        """Save all the moves or none. If one is at fault, the others are left to be tried again."""
        at_fault = group
        try:
            with self._store.writing():
                for move in group:
                    at_fault = [move]
                    StoredLog(self._store, move.fight).append(move.entries, move.receipt)
                at_fault = group
        except BaseException as error:  # each move's own thread raises it
            for move in at_fault:
                move.saved.set_exception(error)
        else:
            for move in group:
                move.saved.set_result(None)
