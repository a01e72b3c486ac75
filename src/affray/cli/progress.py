"""Progress on standard error: a live bar on a terminal, and otherwise a line now and then."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from affray.analysis.progress import SHOWN, Progress
from affray.reports.layout import bar

_PATIENCE = 2.0  # seconds before a bar is worth showing
_LOG_EVERY = 10.0


class ShownProgress(Progress):
    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._due: float | None = None
        self._drawn = 0

    def __enter__(self) -> Self:
        self._token = SHOWN.set(self)
        return self

    def __exit__(self, *error: object) -> None:
        SHOWN.reset(self._token)
        self._clear()

    @contextmanager
    def compiling(self, purpose: str) -> Iterator[None]:
        self.notice(f"Compiling {purpose} to native code. It is kept for next time; please wait.")
        began = time.monotonic()
        yield
        self.notice(f"Compiled in {time.monotonic() - began:.0f} s.")
        self._due = None

    def played(self, done: int, total: int) -> None:
        self._show(f"|{bar(done / total, 30)}| {done:,} of {total:,} fights")

    def explored(self, states: int, memory: int, budget: int) -> None:
        self._show(f"{states:,} states so far, in {memory / 1e9:.2f} of {budget / 1e9:g} GB")

    def followed(self, rounds: int) -> None:
        self._show(f"Following the chances through round {rounds:,}")

    def worked_back(self, rounds: int) -> None:
        self._show(f"Finding the best choices with {rounds:,} rounds left")

    def searched(self, done: int, total: int) -> None:
        if done == 0:  # the wait starts anew with each choice, and most are quick
            self._clear()
            self._due = None
        self._show(f"|{bar(done / max(1, total), 30)}| {done:,} of {total:,} playouts")

    def measured(self, doing: str, done: int, total: int) -> None:
        self._show(f"|{bar(done / total, 30)}| {doing}: {done:,} of {total:,}")

    def _show(self, text: str) -> None:
        now = time.monotonic()
        if self._due is None:
            self._due = now + _PATIENCE * (1 if self._live else 2)
        if now >= self._due:
            (self._draw if self._live else self.notice)(text)
            self._due = now + (0.1 if self._live else _LOG_EVERY)

    def notice(self, text: str) -> None:
        self._clear()
        print(text, file=sys.stderr, flush=True)

    def _clear(self) -> None:
        if self._drawn:
            self._draw("")

    def _draw(self, text: str) -> None:
        print(f"\r{text.ljust(self._drawn)}\r", end="", file=sys.stderr, flush=True)
        self._drawn = len(text)
