"""A fight as one JSON file. Opening one reads data, and never runs or imports anything of it."""

import codecs
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path, PureWindowsPath
from typing import Any

from affray import limits
from affray.analysis.progress import current_progress
from affray.dice.recorded import Face
from affray.encounter.text import decode_text, path_of
from affray.errors import AffrayError
from affray.referee.narration import Line
from affray.referee.storage import log as kinds
from affray.referee.storage.changes import StateSharer, changes_between, with_changes
from affray.referee.storage.json_stream import read_object, write_object
from affray.referee.storage.log import FORMAT, LogEntry, MemoryLog, Setup, with_progress
from affray.referee.storage.record import SPECTATOR, Record
from affray.referee.storage.serialization import BAD_DATA_ERRORS, from_plain, to_plain
from affray.referee.views.viewer import Board, Logged, Viewer

Exported = str | os.PathLike[str] | Mapping[str, Any]  # a file, or what it holds

_FORMAT_KEY = "affray_fight"  # the first key of every export, whose value is the format
_MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Export:
    """The game master's export, which holds the whole fight and its secret."""

    name: str
    hash: str
    setup: Setup
    entries: list[LogEntry]


@dataclass(frozen=True)
class PlayersCopy:
    """What the players have seen, and no more. It cannot be played on."""

    name: str
    board: Board
    history: list[Logged]
    faces: list[Face]  # the drawn faces that they saw, once the secret is revealed


def export(name: str, record: Record, seat: str | None = None) -> dict[str, Any]:
    """A fight as JSON data: all of it for the game master, or the players' copy for a seat."""
    if seat is not None:
        return {_FORMAT_KEY: FORMAT, **to_plain(_players_copy(name, record, seat), PlayersCopy)}
    return _heading(name, record) | {"entries": list(_plain_entries(record))}


def export_text(
    name: str, record: Record, seat: str | None = None, compact: bool = True
) -> Iterator[str]:
    """The text of `export`, piece by piece. If `compact`, a long one leaves out what repeats."""
    if seat is not None:
        document = export(name, record, seat)
    else:
        entries = _compacted(_plain_entries(record)) if compact else _plain_entries(record)
        document = _heading(name, record) | {"entries": entries}
    yield from write_object(document)


def as_export(name: str, record: Record) -> Export:
    """What reading the game master's export would give."""
    entries = list(with_progress(record.log, "Reading entries"))
    return Export(name, record.setup.hash, record.setup, entries)


def _heading(name: str, record: Record) -> dict[str, Any]:
    # An export is passed around, so it names no folder. A Windows path takes either kind of slash.
    setup = replace(record.setup, source=PureWindowsPath(record.setup.source).name)
    return {_FORMAT_KEY: FORMAT, "name": name, "hash": setup.hash, "setup": to_plain(setup, Setup)}


def _plain_entries(record: Record) -> Iterator[dict[str, Any]]:
    return (to_plain(entry, LogEntry) for entry in with_progress(record.log, "Exporting entries"))


def _compacted(entries: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """The entries, with `changes` in place of each `state` after the first megabyte of states.

    So a fight of the usual length has all of its states whole, for programs that read them.
    """
    last, room = None, _MEGABYTE
    for entry in entries:
        if state := entry["state"]:
            if room > 0:
                room -= len(json.dumps(state))
            else:
                entry["changes"] = changes_between(last, entry.pop("state"))
            last = state
        yield entry


def _expand(entries: Iterable[dict[str, Any]]) -> None:
    """Give back its `state` to each entry that has `changes`."""
    last = None
    for number, entry in enumerate(entries, 1):
        if "changes" in entry:
            try:
                entry["state"] = with_changes(last, entry.pop("changes"))
            except BAD_DATA_ERRORS:
                raise ValueError(f"entry {number}'s changes do not fit the last state") from None
        last = entry.get("state") or last


def _players_copy(name: str, record: Record, seat: str) -> PlayersCopy:
    viewer, faces = Viewer(record, seat or SPECTATOR), list[Face]()
    is_revealed = record.last.marks.revealed
    for entry in with_progress(record.log, "Exporting entries"):
        drawn = {face.draw: face._replace(roller=0) for face in entry.faces}
        for saved in viewer.saved_lines(entry) if is_revealed else ():
            faces += [drawn[draw] for draw in saved.draws if _is_all_drawn(saved.line)]
    return PlayersCopy(name, viewer.board(), viewer.history(), faces)


def _is_all_drawn(line: Line) -> bool:
    return not any(roll.typed for roll in line.rolls)


def faces_shown(copy: PlayersCopy) -> list[int]:
    """The drawn faces that a copy's lines show, which `copy.faces` must match."""
    lines = (line for logged in copy.history for line in logged.lines if _is_all_drawn(line))
    return [face for line in lines for roll in line.rolls for face in roll.faces]


def is_export(path: Path) -> bool:
    """Whether a file starts as an exported fight does."""
    if not os.path.isfile(path):  # on Windows, reading a fight called Con would wait on the console
        return False
    try:
        with path.open("rb") as file:
            return _FORMAT_KEY.encode() in file.read(200).replace(b"\0", b"")
    except (OSError, ValueError):
        return False


def read_export(source: Exported) -> Export | PlayersCopy:
    """Read an exported fight from a file or from its data. Raises AffrayError if it is damaged."""
    if isinstance(source, Mapping):
        return _from_document(deepcopy(dict(source)))
    path = path_of(source, "json.loads")
    with _reading(str(path)):
        try:
            return _from_document(read_object(_text_of(path), StateSharer()))
        except OSError as error:
            raise AffrayError(f"cannot read it: {error.strerror}", "Check the path.") from None
        except json.JSONDecodeError as error:
            cause = f"this is not an exported fight, or not all of one (line {error.lineno})"
            raise AffrayError(cause, "Export it again, with `affray fight export`.") from None


def _text_of(path: Path) -> Iterator[str]:
    """A file's text, piece by piece. A short file may have been through any editor."""
    with path.open("rb") as file:
        start = file.read(limits.FILE_BYTES)
        if len(start) < limits.FILE_BYTES:
            yield decode_text(start, str(path))
            return
        blocks = chain([start], iter(partial(file.read, _MEGABYTE), b""))
        total = path.stat().st_size // _MEGABYTE
        pieces = codecs.iterdecode(blocks, json.detect_encoding(start))
        for done, piece in enumerate(pieces, len(start) // _MEGABYTE):
            current_progress().measured("Reading megabytes", done, max(done, total))
            yield piece


def _from_document(document: object) -> Export | PlayersCopy:
    if not isinstance(document, dict) or type(version := document.get(_FORMAT_KEY)) is not int:
        raise AffrayError("this is not an exported fight", "Make one with `affray fight export`.")
    if version > FORMAT:
        cause = f"it is from a newer affray: its format is {version}, and this one's {FORMAT}"
        raise AffrayError(cause, "Upgrade affray.")
    with _reading(""):
        data = {key: value for key, value in document.items() if key != _FORMAT_KEY}
        if "history" in data:
            copy: PlayersCopy = from_plain(data, PlayersCopy)
            return copy
        _expand(data.get("entries", ()))
        whole: Export = from_plain(data, Export)
        _check_links(whole)
        return whole


def playable(exported: Export | PlayersCopy, place: str = "") -> Record:
    """The record of an export, to play on. `place` names its file in an error.

    Every state is tried now, so that no undo meets a broken one later.
    """
    if isinstance(exported, PlayersCopy):
        cause = "this is the players' copy, which holds only what they saw"
        raise AffrayError(cause, "Use the game master's export.", place=place)
    with _reading(place):
        record = Record(exported.setup, MemoryLog(list(exported.entries)))
        viewer = Viewer(record, SPECTATOR)
        for entry in with_progress(record.log, "Checking entries"):
            viewer.lines([entry])
            viewer.board(entry.number)
    return record


def _check_links(whole: Export) -> None:
    """Check that every link points back, so that no walk through the log can go round for ever."""
    if not (whole.entries and re.fullmatch(r"[0-9a-f]{64}", whole.setup.secret)):
        raise ValueError("it has no entries, or no secret")
    for number, entry in enumerate(whole.entries, 1):
        head, undo, redo, *_ = entry.marks
        links = (head - 1, undo and undo - 2, redo and redo - 2, entry.follows, entry.about)
        is_adrift = entry.kind in kinds.FOLLOW_UP_KINDS and not entry.follows
        if entry.number != number or is_adrift or not all(0 <= link < number for link in links):
            raise ValueError(f"entry {number} is missing, or out of place")


@contextmanager
def _reading(place: str) -> Iterator[None]:
    """Add the place to an error, and report bad data as a damaged export."""
    try:
        yield
    except AffrayError as error:
        error.place = ", ".join(filter(None, (place, error.place)))
        raise
    except (*BAD_DATA_ERRORS, ArithmeticError) as error:
        cause = f"the exported fight is damaged: {error}"
        raise AffrayError(cause, "Export it again, or go back to a copy.", place=place) from None
