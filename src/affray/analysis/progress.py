"""How long work tells whoever is waiting for it."""

import warnings
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import Any


class Progress:
    """Shows nothing. The command line has one that does."""

    def compiling(self, purpose: str) -> AbstractContextManager[Any]:
        return nullcontext()

    def played(self, done: int, total: int) -> None:
        pass

    def explored(self, states: int, memory: int, budget: int) -> None:
        pass

    def followed(self, rounds: int) -> None:
        pass

    def worked_back(self, rounds: int) -> None:
        pass

    def searched(self, done: int, total: int) -> None:
        pass

    def measured(self, doing: str, done: int, total: int) -> None:
        pass

    def notice(self, text: str) -> None:
        warnings.warn(text, RuntimeWarning, stacklevel=2)


# Set by whoever is waiting, so that no public function needs an argument for it.
SHOWN: ContextVar[Progress | None] = ContextVar("shown", default=None)


def current_progress() -> Progress:
    return SHOWN.get() or Progress()
