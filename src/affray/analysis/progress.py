"""How long work reports to whoever is waiting for it."""

import warnings
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import Any


class Progress:
    """Hears how work is going, and shows nothing. The terminal and the server have their own."""

    def compiling(self, purpose: str) -> AbstractContextManager[Any]:
        """A context that lasts while rules compile."""
        return nullcontext()

    def fitting(self) -> None:
        """A simulation has paused, to fit a kernel to its encounter."""

    def played(self, done: int, total: int) -> None:
        """So many of a simulation's fights are played."""

    def explored(self, states: int, memory: int, budget: int) -> None:
        """A solver has found so many states, in so many bytes of its budget."""

    def followed(self, rounds: int) -> None:
        """A solver has followed chance through so many rounds."""

    def worked_back(self, rounds: int) -> None:
        """Best play is solved for so many rounds, counting back from the last."""

    def searched(self, done: int, total: int) -> None:
        """So many of a search's playouts are played."""

    def measured(self, doing: str, done: int, total: int) -> None:
        """The lab has measured so many of a batch of encounters."""

    def notice(self, text: str) -> None:
        """Something that the user should know, though it is no error."""
        warnings.warn(text, RuntimeWarning, stacklevel=2)


# Set by whoever is waiting, so that no public function needs an argument for it.
CURRENT_PROGRESS: ContextVar[Progress | None] = ContextVar("shown", default=None)


def current_progress() -> Progress:
    """The progress that the caller has set, or else a silent one."""
    return CURRENT_PROGRESS.get() or Progress()
