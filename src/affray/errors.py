"""Everything that a user can get wrong, each with its cause, its place and a likely fix."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

from affray import limits
from affray.words import fold, quoted, suggest

KeyPath = tuple[str | int, ...]


class AffrayError(ValueError):
    """Bad input. `cause` says what is wrong, `place` where, and `fix` what to try."""

    def __init__(self, cause: str, fix: str = "", *, place: str = "", path: KeyPath = ()) -> None:
        super().__init__(cause)
        self.cause = cause
        self.fix = fix
        self.place = place
        self.path = path  # the keys that lead to the value, until a file turns them into a place
        self.origin: KeyPath = ()  # once it has a place, the keys from the top of that file
        self.others: list[AffrayError] = []  # the mistakes that were found together with it

    @property
    def mistakes(self) -> list["AffrayError"]:
        """This error, and then the others that were found with it."""
        return [self, *self.others]

    def __str__(self) -> str:
        problem = f"{self.place}: {self.cause}" if self.place else self.cause
        return f"{problem}\n{self.fix}" if self.fix else problem


class InvalidCommandError(AffrayError):
    """The words are not a command of this game."""


class AmbiguousCommandError(AffrayError):
    """The words could be more than one command."""


class IllegalCommandError(AffrayError):
    """The command makes sense, but the rules refuse it now."""


class MissingFaceError(AffrayError):
    """The faces that were typed have run out. `die` is the one that `roll` needs next."""

    _dice: tuple[str, ...] = ()  # all that the roll is sure to need still, if that is known
    _roller = 0  # the id of the fighter who rolls
    _action: Any = None  # the ActionTitle of what it is rolled for, if the players may know that

    def __init__(self, die: str, roll: str) -> None:
        super().__init__(f"{roll} still needs a {die}", "Add its face.")
        self.die = die
        self.roll = roll


class StaleFightError(AffrayError):
    """Someone else has acted since the fight was last looked at."""


class Stopped(KeyboardInterrupt):
    """Ctrl-C in the lab. `result` has what was done by then, or is None."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


class Notice(UserWarning):
    """Something in a file was left out, guessed or is doubtful, but the file could be read."""


class Summary(Notice):
    """What was read from a file, to be looked over. Nothing in it is in doubt."""


def notify(text: str, kind: type[Notice] = Notice) -> None:
    """Give a `Notice`. Unlike with `warnings.warn`, it is shown again at the file's next use."""
    warnings.warn_explicit(text, kind, "affray", 0, module=__name__)


@contextmanager
def gathered_notices(summaries: list[str] | None = None) -> Iterator[list[str]]:
    """Hold back each `Notice` given inside. The list has their texts once the block ends.

    If there is a list for `summaries`, each `Summary` goes there instead.
    """
    texts: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", Notice)
        yield texts
    kinds = {str(each.message): each.category for each in caught}
    apart = [text for text in kinds if kinds[text] is Summary and summaries is not None]
    texts[:0] = [text for text in kinds if text not in apart]
    if summaries is not None:
        summaries += apart


@contextmanager
def errors_at(place: str) -> Iterator[None]:
    """Put `place` in front of the place of any `AffrayError` that is raised inside."""
    try:
        yield
    except AffrayError as error:
        for each in error.mistakes:
            each.place = f"{place}, {each.place}" if each.place else place
        raise


@contextmanager
def errors_under(*path: str | int) -> Iterator[None]:
    """Put these keys in front of the path of any `AffrayError` that is raised inside."""
    try:
        yield
    except AffrayError as error:
        for each in error.mistakes:
            each.path = (*path, *each.path)
        raise


class Mistakes:
    """Gathers errors, and raises them together at the end of its `with` block.

        with Mistakes() as mistakes:
            for action in actions:
                with mistakes.gathering(), errors_under("actions", action.name):
                    check(action)

    What is raised is the first error, with the rest as its `others`. An error that is raised
    outside `gathering` ends the block, and joins them. So does reaching `limits.MISTAKES`.
    """

    def __init__(self) -> None:
        self.found: list[AffrayError] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, AffrayError):
            self._keep(error)
        if error is None or isinstance(error, AffrayError):
            self.raise_any()

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """Keep any error that is raised inside, and go on after the block."""
        try:
            yield
        except AffrayError as error:
            self.add(error)

    def add(self, error: AffrayError) -> None:
        """Keep an error, unless the same one is already kept."""
        self._keep(error)
        if len(self.found) == limits.MISTAKES:
            self.raise_any()

    def raise_any(self) -> None:
        """Raise what has been found, if anything, before a step that needs all to be well."""
        if self.found:
            first, *first.others = self.found
            raise first

    def _keep(self, error: AffrayError) -> None:
        for each in error.mistakes:
            kept = ((old.cause, old.place, old.path) for old in self.found)
            if (each.cause, each.place, each.path) not in kept:
                self.found.append(each)
        del self.found[limits.MISTAKES :]
        error.others = []


def index_of(
    name: str, known: Sequence[str], noun: str, error: type[AffrayError] = AffrayError
) -> int:
    """Where a typed name stands among the known ones. If nowhere, raise with a suggestion."""
    if fold(name) not in (folded := [fold(each) for each in known]):
        raise error(f"there is no {noun} called {quoted(name)}", suggest(name, known))
    return folded.index(fold(name))
