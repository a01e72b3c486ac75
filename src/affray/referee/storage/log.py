"""A fight's setup, and its log of entries, which only ever grows.

Entries that hold a state form a tree, as each `follows` the one whose state it went on from. Those
from the `head` back to the start are active, and the rest are undone. As every entry carries its
own marks, no command has to read more than a few of them.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from affray.analysis.progress import current_progress
from affray.dice.recorded import Face
from affray.referee.narration import SavedLine
from affray.referee.storage.saved_state import SavedState
from affray.words import fold

FORMAT = 2  # of the database, and of exported files
NO_ENTRY = 0  # in place of an entry's number

# The kinds of entry.
BEGIN, POST, REVEAL = "begin", "post", "reveal"
UNDO, REDO, REROLL, AMEND = UNDOING_KINDS = "undo", "redo", "reroll", "amend"
LOG_COMMAND_KINDS = (*UNDOING_KINDS, REVEAL)  # each is also the command that makes such an entry
# These kinds follow from the entry before them, and are undone with it.
AUTOPLAY, EARLY, REPLAY = FOLLOW_UP_KINDS = "autoplay", "early", "replay"
UNPROMPTED = AUTOPLAY, EARLY  # a turn by tactics, and a post that had waited for its turn
HALT = "halt"  # a replay stopped, at a post that is no longer legal
PARTIAL = "partial"  # the faces so far of a player's post that is not yet done


@dataclass(frozen=True)
class Setup:
    """What is fixed before a fight begins: its encounter, and the secret behind its dice."""

    source: str  # what the encounter was called
    encounter: dict[str, Any]  # its tables, with every default filled in
    secret: str  # in hexadecimal
    seed: int | None  # if there is one, anyone who knows it can foresee the dice

    @property
    def hash(self) -> str:
        return hash_of(self.secret)


def hash_of(secret: str) -> str:
    """The SHA-256 of a secret as it is printed, so that any tool can check it."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Marks(NamedTuple):
    """Where the fight and its undo history stand after an entry."""

    head: int  # the entry that holds its state
    undo: int = NO_ENTRY  # the first of the entries that an undo would take back
    redo: int = NO_ENTRY  # the undo that a redo would reverse
    drawn: int = 0  # the most draws that the secret has ever given
    revealed: bool = False  # whether the secret has been published


@dataclass(frozen=True)
class LogEntry:
    """One entry of a log. The names of its fields are keys in saved fights."""

    number: int
    kind: str
    marks: Marks
    time: str
    version: str  # of the rules that made it
    seat: str | None = None  # who gave the command; None for the game master
    command: str = ""  # as it was given
    dice: list[int | None] | None = None  # as typed with it; None for one left to the secret
    about: int = NO_ENTRY  # the entry that it undoes, redoes, rerolls, amends or replays
    follows: int = NO_ENTRY  # the entry whose state it went on from
    steps: list[str] = field(default_factory=list)  # the post, spelt out so that it can be replayed
    faces: list[Face] = field(default_factory=list)  # every die that it rolled
    told: list[SavedLine] = field(default_factory=list)  # its narration
    state: SavedState | None = None  # the fight after it; None if it does not change the state


class Log(Protocol):
    """A fight's entries, numbered from 1, wherever they are kept."""

    def __len__(self) -> int: ...

    def entry(self, number: int) -> LogEntry: ...

    def append(self, entries: Sequence[LogEntry]) -> None:
        """Add all of the entries or none. Raises StaleFightError if the first's number is taken."""


@dataclass
class MemoryLog:
    """A Log in memory. It may go on from the first `length` entries of one `below`, unchanged."""

    entries: list[LogEntry] = field(default_factory=list)
    below: Log | None = None
    length: int = 0

    def __len__(self) -> int:
        return self.length + len(self.entries)

    def entry(self, number: int) -> LogEntry:
        if self.below is not None and number <= self.length:
            return self.below.entry(number)
        return self.entries[number - self.length - 1]

    def append(self, entries: Sequence[LogEntry]) -> None:
        self.entries += entries


def every_entry(log: Log, first: int = 1) -> list[LogEntry]:
    """The entries from number `first` on, the undone ones included."""
    return [log.entry(number) for number in range(first, len(log) + 1)]


def with_progress(log: Log, doing: str) -> Iterator[LogEntry]:
    """Every entry in turn, while whoever is waiting is told how far the work has got."""
    total = len(log)
    for number in range(1, total + 1):
        current_progress().measured(doing, number, total)
        yield log.entry(number)


def standing(log: Log) -> Iterator[LogEntry]:
    """The entries that are not undone, from the newest back."""
    number = log.entry(len(log)).marks.head
    while number != NO_ENTRY:
        yield (entry := log.entry(number))
        number = entry.follows


def with_autoplay(log: Log, first: LogEntry) -> list[LogEntry]:
    """An entry, and the turns that followed it unprompted."""
    group, last = [first], len(log)
    while group[-1].number < last and (entry := log.entry(group[-1].number + 1)).kind in UNPROMPTED:
        group.append(entry)
    return group


def is_superseded(log: Log, entry: LogEntry) -> bool:
    """Whether this is a partial post that the next entry took further, and so tells nothing."""
    is_followed = entry.kind == PARTIAL and entry.number < len(log)
    return is_followed and fold(log.entry(entry.number + 1).command) == fold(entry.command)
