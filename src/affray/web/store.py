"""What the server keeps beside the fights: the schema of its tables, and its links."""

import asyncio
import hashlib
import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from affray.errors import AffrayError
from affray.referee.storage.database import Store
from affray.web.errors import NotFoundError
from affray.web.saved import SavedThings

Role = Literal["host", "gm", "player", "spectator"]

_SCHEMA = (
    """CREATE TABLE IF NOT EXISTS links (
        id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT NOT NULL UNIQUE, role TEXT NOT NULL,
        fight INTEGER REFERENCES fights ON DELETE CASCADE, seat TEXT NOT NULL, fighter INTEGER,
        made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP)""",
    """CREATE TABLE IF NOT EXISTS encounters (
        key TEXT PRIMARY KEY, name TEXT NOT NULL, tables TEXT NOT NULL)""",
    """CREATE TABLE IF NOT EXISTS saved (
        kind TEXT NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL,
        PRIMARY KEY (kind, key))""",
    """CREATE TABLE IF NOT EXISTS real_dice (
        fight INTEGER PRIMARY KEY REFERENCES fights ON DELETE CASCADE, state TEXT NOT NULL)""",
)
_TEXT_COLUMNS = ("links", "name"), ("encounters", "text")  # which the first release's tables lack
_SELECT_LINKS = "SELECT id, role, fight, seat, fighter, made, name FROM links"
# No link is edited and no id is used again, so these two tell every change.
_LINKS_VERSION = "(SELECT count(*) FROM links), (SELECT max(id) FROM links)"
_MOST_HOST_LINKS = 20
MOST_LINKS = 300  # of one fight


class Link(NamedTuple):
    """What a token allows."""

    id: int
    role: Role
    fight: int | None  # None for the host, who has them all
    seat: str  # a player's fighter or side
    fighter: int | None  # the seat's id, if it is one fighter, so that it survives a rename
    made: str  # the time, in UTC
    name: str = ""  # what the game master calls it

    @property
    def is_game_master(self) -> bool:
        return self.role in ("host", "gm")


def _hash(token: str) -> str:
    """Hash a token. It has 256 random bits, so a plain hash is as good as a slow one."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class ServerStore:
    """The server's own tables in the database of saved fights, with a cache of links."""

    def __init__(self, database: Store) -> None:
        self.database, self._links, self._version = database, dict[str, Link](), list[Any]()
        with database.writing() as connection:
            for statement in _SCHEMA:
                connection.execute(statement)
            for table, column in _TEXT_COLUMNS:
                query = "SELECT 1 FROM pragma_table_info(?) WHERE name = ?"
                if not connection.execute(query, (table, column)).fetchone():
                    connection.execute(f"ALTER TABLE {table} ADD {column} TEXT NOT NULL DEFAULT ''")
        self.saved = SavedThings(database)

    def has_changed(self) -> bool:
        """Whether another program has written to the database, since this was last asked."""
        was, self._version = self._version, self.database.read("PRAGMA data_version")
        if was != self._version:
            self._links = {}
        return was != self._version

    async def link(self, token: str) -> Link | None:
        """Return a token's link, or None. Only a thread waits for the database."""
        return self._links.get(_hash(token)) or await asyncio.to_thread(self._read_link, token)

    def _read_link(self, token: str) -> Link | None:
        with self.database.turn():
            for row in self.database.read(f"{_SELECT_LINKS} WHERE hash = ?", _hash(token)):
                return self._links.setdefault(_hash(token), Link(*row))
        return None

    def links(self, fight: int | None) -> list[Link]:
        """Return a fight's links, or for None the host's, the oldest first."""
        rows = self.database.read(f"{_SELECT_LINKS} WHERE fight IS ? ORDER BY id", fight)
        return [Link(*row) for row in rows]

    def add_link(
        self,
        role: Role,
        fight: int | None = None,
        seat: str = "",
        fighter: int | None = None,
        name: str = "",
    ) -> str:
        """Make a link and return its token, which is not kept. The host's oldest are revoked."""
        token = secrets.token_urlsafe(32)
        with self.database.writing() as connection:
            if len(links := self.links(fight)) >= MOST_LINKS:
                raise AffrayError(f"that is past the limit of {MOST_LINKS} links", "Revoke some.")
            columns = "hash, role, fight, seat, fighter, name"
            row = _hash(token), role, fight, seat, fighter, name
            connection.execute(f"INSERT INTO links ({columns}) VALUES (?, ?, ?, ?, ?, ?)", row)
            for old in links[: 1 - _MOST_HOST_LINKS] if fight is None else ():
                self.revoke(None, old.id)
        return token

    def revoke(self, fight: int | None, link: int) -> None:
        """Delete a link, which must be that fight's, or for None the host's."""
        with self._deleting_links() as connection:
            query = "DELETE FROM links WHERE id = ? AND fight IS ?"
            if not connection.execute(query, (link, fight)).rowcount:
                raise NotFoundError("there is no such link")

    def fights(self) -> list[tuple[int, str]]:
        """Return each saved fight's id and name, the newest first."""
        return self.database.read("SELECT id, name FROM fights ORDER BY id DESC")

    def log_lengths(self) -> dict[int, int]:
        """Return the length of each saved fight's log, by its id."""
        length = "SELECT max(number) FROM entries WHERE fight = fights.id"
        return dict(self.database.read(f"SELECT id, ({length}) FROM fights"))

    def links_version(self) -> object:
        """Return a value that changes whenever any fight's links do."""
        return self.database.read(f"SELECT {_LINKS_VERSION}")

    def versions_for(self, fight: int) -> tuple[int | None, object]:
        """Return a fight's length, or None if it is gone; and a value like `links_version`."""
        query = f"SELECT (SELECT max(number) FROM entries WHERE fight = ?), {_LINKS_VERSION}"
        for length, *links_version in self.database.read(query, fight):
            return length, links_version
        return None, None

    def receipts(self, fight: int) -> dict[str, str]:
        """Return each move that was made with a key in a fight, by that key."""
        return dict(self.database.read("SELECT key, move FROM receipts WHERE fight = ?", fight))

    def name_of(self, fight: int) -> str:
        for (name,) in self.database.read("SELECT name FROM fights WHERE id = ?", fight):
            return str(name)
        raise NotFoundError("there is no such fight", "It may have been deleted.")

    def delete_fight(self, fight: int) -> None:
        with self._deleting_links() as connection:
            connection.execute("DELETE FROM fights WHERE id = ?", (fight,))

    def real_dice(self, fight: int) -> dict[str, Any]:
        """Return who rolls real dice in a fight, and any move that waits for them."""
        rows = self.database.read("SELECT state FROM real_dice WHERE fight = ?", fight)
        return dict(json.loads(rows[0][0])) if rows else {}

    def save_real_dice(self, fight: int, state: dict[str, Any]) -> None:
        with self.database.writing() as connection:
            row = fight, json.dumps(state)
            connection.execute("INSERT OR REPLACE INTO real_dice VALUES (?, ?)", row)

    @contextmanager
    def _deleting_links(self) -> Iterator[sqlite3.Connection]:
        """Open a transaction that may delete links, and then empty their cache."""
        with self.database.writing() as connection:
            yield connection
            self._links = {}
