"""Progress on standard error: a live bar on a terminal, and otherwise a line now and then."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from affray.analysis.progress import CURRENT_PROGRESS
from affray.cli.waiting import note_progress
from affray.reports.layout import bar
from affray.reports.progress import WordedProgress

_DELAY = 2.0  # seconds before a bar is worth showing
_LOG_EVERY = 3.0  # seconds between lines, where there is no terminal


class TerminalProgress(WordedProgress):
    """Shows the progress of any long work that is done inside its `with` block."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._due: float | None = None  # when progress is next shown
        self._drawn_width = 0

    def __enter__(self) -> Self:
        self._token = CURRENT_PROGRESS.set(self)
        return self

    def __exit__(self, *error: object) -> None:
        CURRENT_PROGRESS.reset(self._token)
        self._clear()

    @contextmanager
    def compiling(self, purpose: str) -> Iterator[None]:
        self.notice(f"Compiling {purpose} to native code. It is kept for next time; please wait.")
        began = time.monotonic()
        yield
        self.notice(f"Compiled in {time.monotonic() - began:.0f} s.")
        self._due = None

    def fitting(self) -> None:
        self.notice("Compiling the rules for just this encounter, so that the rest goes faster.")

    def explored(self, states: int, memory: int, budget: int) -> None:
        self.show(f"{states:,} states so far, in {memory / 1e9:.2f} of {budget / 1e9:g} GB")

    def searched(self, done: int, total: int) -> None:
        if done == 0:  # the wait starts anew with each choice, and most are quick
            self._clear()
            self._due = None
        super().searched(done, total)

    def show(self, text: str, share: float | None = None) -> None:
        now = time.monotonic()
        if self._due is None:
            self._due = now + _DELAY
        if now >= self._due:
            text = text if share is None else f"|{bar(share, 30)}| {text}"
            (self._draw if self._is_terminal else self.notice)(text)
            self._due = now + (0.1 if self._is_terminal else _LOG_EVERY)

    def notice(self, text: str) -> None:
        self._clear()
        print(text, file=sys.stderr, flush=True)
        note_progress()

    def _clear(self) -> None:
        if self._drawn_width:
            self._draw("")

    def _draw(self, text: str) -> None:
        print(f"\r{text.ljust(self._drawn_width)}\r", end="", file=sys.stderr, flush=True)
        self._drawn_width = len(text)
        note_progress()
