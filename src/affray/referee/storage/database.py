"""Saved fights, in one SQLite database. An entry is on the disk before it is acknowledged."""

import json
import os
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from affray.engine.schema.keys import read_name
from affray.errors import AffrayError, StaleFightError
from affray.referee.storage.changes import StateSharer
from affray.referee.storage.log import FORMAT, LogEntry, Setup, with_progress
from affray.referee.storage.record import Record
from affray.referee.storage.serialization import BAD_DATA_ERRORS, from_plain, to_plain
from affray.words import fold, quoted, suggest

_APPLICATION_ID = int.from_bytes(b"afry")
_OLDEST_SQLITE = (3, 16)  # the first SQLite in which a query can read a pragma
_BUSY_TIMEOUT = 20  # seconds to wait for another writer
# What brings a database to each format from the one before. A new database runs them all.
_MIGRATIONS = {
    1: (
        # With AUTOINCREMENT, a prompt that has a deleted fight open cannot write to a new one.
        """CREATE TABLE fights (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, key TEXT NOT NULL UNIQUE,
            setup BLOB NOT NULL)""",
        """CREATE TABLE entries (
            fight INTEGER NOT NULL REFERENCES fights ON DELETE CASCADE, number INTEGER NOT NULL,
            entry BLOB NOT NULL, PRIMARY KEY (fight, number))""",
        f"PRAGMA application_id = {_APPLICATION_ID}",
    ),
    2: (
        """CREATE TABLE receipts (
            fight INTEGER NOT NULL REFERENCES fights ON DELETE CASCADE, key TEXT NOT NULL,
            move TEXT NOT NULL, PRIMARY KEY (fight, key))""",
    ),
}
_DAMAGED = (
    "the database is damaged",
    "Keep it, and export the fights that still open. Then go back to a copy, or use --db.",
)
_DELETED = "this fight has been deleted"
_DISK_FIX = "Check that the disk has room, and try again."
_SQLITE_ERRORS = {
    "SQLITE_FULL": ("the disk is full", "Make some room, and try again."),
    "SQLITE_IOERR": ("the disk failed, or is full", _DISK_FIX),
    "SQLITE_READONLY": ("the database is read-only", "Allow writing to it and to its folder."),
    "SQLITE_READONLY_DBMOVED": ("the database has been moved or deleted", "Start affray again."),
    "SQLITE_CONSTRAINT": ("another program has just changed this fight", "Look at it again."),
    "SQLITE_CANTOPEN": ("the database cannot be opened", "Check its path, and who may use it."),
    "SQLITE_BUSY": ("another program is holding the database", "Close that, and try again."),
    "SQLITE_NOTADB": ("this is damaged, or is not a database", "Use a copy, or another with --db."),
    "SQLITE_CORRUPT": _DAMAGED,
}


def default_path() -> Path:
    """Where the database is: at `AFFRAY_DB`, or else in the user's data folder."""
    if given := os.environ.get("AFFRAY_DB"):
        return Path(given)
    import platformdirs

    return platformdirs.user_data_path("affray", appauthor=False) / "fights.db"


class Receipt(NamedTuple):
    """The record that a move with a key was made, so that it is not made again."""

    key: str
    move: str  # whatever tells it from another move


class Store:
    """The database of saved fights, by name. Nothing is made on the disk until a fight is saved."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = Path(os.path.expanduser(path or default_path()))
        self._connection: sqlite3.Connection | None = None
        self._is_checked = False
        self._lock = threading.RLock()  # threads share the one connection, and take turns

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()

    def names(self) -> list[str]:
        """The names of the saved fights, oldest first."""
        return [name for (name,) in self.read("SELECT name FROM fights ORDER BY id")]

    def has(self, name: str) -> bool:
        return bool(self._row(name))

    def unused_name(self, name: str) -> str:
        """The name, checked. Raises if a fight already has it."""
        if self.has(name):
            cause = f"there is already a fight called {quoted(name)}"
            raise AffrayError(cause, "Use another name.")
        return read_name(name)

    def open(self, name: str) -> tuple[str, Record]:
        """A saved fight's name as it was saved, and its record, whose new entries are saved too."""
        id, spelt, setup = self._existing_row(name)
        return spelt, Record(self.unpack(setup, Setup), StoredLog(self, id))

    def open_by_id(self, id: int) -> Record:
        """A saved fight's record. Unlike a name, an id never passes to another fight."""
        for (setup,) in self.read("SELECT setup FROM fights WHERE id = ?", id):
            return Record(self.unpack(setup, Setup), StoredLog(self, id))
        raise AffrayError(_DELETED)

    def save(self, name: str, record: Record) -> int:
        """Save a copy of a record, under a name that is not yet taken, and return its id."""
        entries = _rows(with_progress(record.log, "Saving entries"))  # before taking the lock
        with self.writing() as database:
            name = self.unused_name(name)
            row = name, fold(name), _packed(record.setup)
            id = database.execute("INSERT INTO fights VALUES (NULL, ?, ?, ?)", row).lastrowid
            assert id is not None
            _insert(database, id, entries)
        return id

    def rename(self, name: str, new_name: str) -> None:
        self._existing_row(name)
        with self.writing() as database:
            is_respelt = fold(new_name) == fold(name)
            new = read_name(new_name) if is_respelt else self.unused_name(new_name)
            row = new, fold(new), self._existing_row(name)[0]
            database.execute("UPDATE fights SET name = ?, key = ? WHERE id = ?", row)

    def delete(self, name: str) -> None:
        id = self._existing_row(name)[0]
        with self.writing() as database:
            database.execute("DELETE FROM fights WHERE id = ?", (id,))

    def read(self, query: str, *values: object) -> list[Any]:
        """The rows that a query finds. There are none if the database has yet to be made."""
        with self.turn():
            if not self.path.exists() or not self._format():
                return []
            return self._database().execute(query, values).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which waits for any other writer.

        It first brings an older database up to date, so that this happens whole or not at all.
        Inside another, it is part of that one, which must not catch its errors.
        """
        with self.turn():
            if self._connection and self._connection.in_transaction:
                yield self._connection
                return
            if not (self._connection or self.path.exists()):
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.path.touch(mode=0o600)  # it holds the secrets, so it is its owner's alone
            with self._database() as database:
                database.execute("BEGIN IMMEDIATE")
                found = self._format()
                self._expect_no_damage()
                for format in range(found + 1, FORMAT + 1):
                    for statement in (*_MIGRATIONS[format], f"PRAGMA user_version = {format}"):
                        database.execute(statement)
                yield database

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Keep the connection from other threads, and turn its errors into AffrayErrors."""
        # SQLite's timeout starts only once a thread has its turn, so a queue would add them up.
        if not self._lock.acquire(timeout=_BUSY_TIMEOUT):
            raise self.error(*_SQLITE_ERRORS["SQLITE_BUSY"])
        try:
            with self._translating_errors():
                yield
        finally:
            self._lock.release()

    def unpack(self, blob: bytes, kind: type, convert: Callable[[Any], Any] | None = None) -> Any:
        """Read back a value that `_packed` wrote, with its JSON data passed through `convert`."""
        try:
            text = zlib.decompress(blob)
        except (zlib.error, TypeError):
            raise self.error(*_DAMAGED) from None
        try:
            data = json.loads(text)
            return from_plain(convert(data) if convert else data, kind)
        except BAD_DATA_ERRORS as error:  # its checksum is right, so it is as it was written
            cause = f"this affray cannot read what was saved: {error}"
            raise self.error(cause, "Open it with the affray that saved it.") from None

    def error(self, cause: str, fix: str) -> AffrayError:
        """An error to raise, which names the database and says that nothing was changed."""
        return AffrayError(cause, f"Nothing was changed. {fix}", place=str(self.path))

    def _database(self) -> sqlite3.Connection:
        if self._connection is None:
            if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
                cause = f"this Python has SQLite {sqlite3.sqlite_version}, and affray needs 3.16"
                raise self.error(cause, "Use a Python with a newer one.")
            self._connection = _connect(self.path)
        return self._connection

    def _format(self) -> int:
        """The database's format, or 0 if it is empty. Raises if it is foreign, or too new."""
        application, version, tables = self._database().execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()  # fmt: skip
        if application != _APPLICATION_ID and (application or tables):
            raise self.error("this is another program's database", "Use another with --db.")
        if version > FORMAT:
            cause = f"it is from a newer affray: its format is {version}, and this one's {FORMAT}"
            raise self.error(cause, "Upgrade affray.")
        if tables and version < 1:
            raise self.error(*_DAMAGED)
        return int(version) if tables else 0

    def _expect_no_damage(self) -> None:
        """Check the whole file before the first write, which could make any damage worse."""
        if self._is_checked:
            return
        pages, page_size, verdict = (
            self._database().execute(f"PRAGMA {each}").fetchone()[0]
            for each in ("page_count", "page_size", "quick_check(1)")
        )
        # SQLite notices a missing page, but fills out with zeros one that is cut short.
        size = self.path.stat().st_size
        if verdict != "ok" or (size % page_size and size < pages * page_size):
            raise self.error(*_DAMAGED)
        self._is_checked = True

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorname", "")
            if code == "SQLITE_IOERR_DIR_FSYNC":  # it comes after the step that commits
                fix = "The change may have been saved, so look before you try again."
                raise AffrayError("the disk failed", fix, place=str(self.path)) from None
            family = "_".join(code.split("_")[:2])
            as_it_is = f"SQLite reports: {error}", "Try again."
            explanation = _SQLITE_ERRORS.get(code) or _SQLITE_ERRORS.get(family, as_it_is)
            raise self.error(*explanation) from None
        except UnicodeEncodeError:  # SQLite takes only UTF-8, which has no lone surrogates
            cause = "the text holds a broken character"
            raise AffrayError(cause, "Nothing was changed. Type it again.") from None
        except OSError as error:
            cause = f"the database cannot be made or opened: {error.strerror}"
            raise self.error(cause, "Use another with --db.") from None

    def _row(self, name: str) -> Any:
        """A fight's id, name and packed setup, or None."""
        key = fold(name).encode(errors="replace").decode()
        return next(iter(self.read("SELECT id, name, setup FROM fights WHERE key = ?", key)), None)

    def _existing_row(self, name: str) -> Any:
        """A fight's row. Raises if there is none."""
        if row := self._row(name):
            return row
        fix = suggest(name, self.names()) or "Start one with `affray fight new`."
        raise AffrayError(f"there is no saved fight called {quoted(name)}", fix)


@dataclass
class StoredLog:
    """A Log in the database. It reads an entry only when that is asked for."""

    store: Store
    fight: int
    _known: dict[int, LogEntry] = field(default_factory=dict)  # an entry never changes
    _share: StateSharer = field(default_factory=StateSharer)

    def __len__(self) -> int:
        rows = self.store.read("SELECT max(number) FROM entries WHERE fight = ?", self.fight)
        if not rows or not rows[0][0]:
            raise AffrayError(_DELETED)
        return int(rows[0][0])

    def entry(self, number: int) -> LogEntry:
        if number not in self._known:
            query = "SELECT entry FROM entries WHERE fight = ? AND number = ?"
            rows = self.store.read(query, self.fight, number)
            if not rows:
                len(self)  # raises if the fight has been deleted, which is no damage
                raise self.store.error(*_DAMAGED)
            self._known[number] = self.store.unpack(rows[0][0], LogEntry, self._share)
        return self._known[number]

    def append(self, entries: Sequence[LogEntry], receipt: Receipt | None = None) -> None:
        rows = _rows(entries)
        with self.store.writing() as database:
            if len(self) + 1 != entries[0].number:
                cause = "someone else has just acted in this fight"
                raise StaleFightError(cause, "Nothing was changed. Look at it again.")
            _insert(database, self.fight, rows)
            if receipt:
                database.execute("INSERT INTO receipts VALUES (?, ?, ?)", (self.fight, *receipt))
        self._known |= {entry.number: entry for entry in entries}


def _connect(path: Path) -> sqlite3.Connection:
    """Connect by the absolute path, as SQLite has other meanings for `:memory:` and `file:...`."""
    connection = sqlite3.connect(
        path.absolute(), timeout=_BUSY_TIMEOUT, isolation_level=None, check_same_thread=False
    )
    try:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = EXTRA")  # to survive a power cut
        connection.execute("PRAGMA fullfsync = ON")  # macOS needs this for the same
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _rows(entries: Iterable[LogEntry]) -> list[tuple[int, bytes]]:
    return [(entry.number, _packed(entry)) for entry in entries]


def _insert(database: sqlite3.Connection, fight: int, rows: list[tuple[int, bytes]]) -> None:
    database.executemany("INSERT INTO entries VALUES (?, ?, ?)", ((fight, *row) for row in rows))


def _packed(value: object) -> bytes:
    """A value as compressed JSON. zlib's checksum also catches damage that SQLite would not see."""
    return zlib.compress(json.dumps(to_plain(value, type(value))).encode())
