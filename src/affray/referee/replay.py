"""Running a log's commands again, to find where its entries are not what these rules make."""

from collections.abc import Callable
from dataclasses import fields
from typing import NamedTuple

from affray.analysis.progress import current_progress
from affray.errors import AffrayError
from affray.referee.storage.log import LogEntry, MemoryLog, every_entry
from affray.referee.storage.record import Record

Rerun = Callable[[Record, LogEntry], list[LogEntry]]  # as `gate.rerun`


class Difference(NamedTuple):
    entry: int
    cause: str


def first_difference(record: Record, rerun: Rerun) -> Difference | None:
    """Replay a whole record, as far as the first entry that these rules would not have made."""
    entries, again = every_entry(record.log), Record(record.setup, MemoryLog(), record.origin)
    while len(again.log) < len(entries):
        if difference := replay_next(again, entries, rerun):
            return difference
    return None


def replay_next(record: Record, entries: list[LogEntry], rerun: Rerun) -> Difference | None:
    """Run the first command of `entries` that `record` lacks, and compare what it makes."""
    given = entries[len(record.log)]
    current_progress().measured("Replaying entries", given.number, len(entries))
    try:
        made = rerun(record, given)
    except AffrayError as error:
        return Difference(given.number, f"its command is refused: {error.cause}")
    for ours in made:
        if ours.number > len(entries):
            return Difference(len(entries), "the entries that come of it are missing")
        if cause := _compare(entries[ours.number - 1], ours):
            return Difference(ours.number, cause)
    # The given entries are the same, and take far less memory, as they share their states' parts.
    record.log = MemoryLog([], MemoryLog(entries), len(record.log))
    return None


def _compare(given: LogEntry, ours: LogEntry) -> str:
    """How two entries differ, apart from their time and version. Empty if they do not."""
    for theirs, mine in zip(given.told, ours.told, strict=False):
        if theirs.line.text != mine.line.text:
            return f'it says "{theirs.line.text}", but the replay says "{mine.line.text}"'
    for name in (field.name for field in fields(LogEntry) if field.name not in ("time", "version")):
        if getattr(given, name) != getattr(ours, name):
            return f"the replay differs in its '{name}'"
    return ""
