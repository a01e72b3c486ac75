"""What the host has saved by name: encounters, characters, dice and the lab's answers."""

import json
from typing import Any, Literal

from affray.engine.schema.keys import read_name
from affray.errors import AffrayError, StaleFightError
from affray.referee.storage.database import Store
from affray.web.bodies import Json
from affray.web.errors import NotFoundError
from affray.web.forms import as_toml_text
from affray.words import fold, quoted

Kind = Literal["characters", "dice", "jobs"]


class SavedThings:
    """The tables that hold them. `ServerStore` has made those."""

    def __init__(self, database: Store) -> None:
        self._database = database

    def encounters(self) -> list[str]:
        """Return the names of the saved encounters."""
        return [name for (name,) in self._database.read("SELECT name FROM encounters ORDER BY key")]

    def encounter(self, name: str) -> Json:
        """Return a saved `encounter`'s tables, and its `text`. Raises if there is none."""
        query = "SELECT tables, text FROM encounters WHERE key = ?"
        for stored, text in self._database.read(query, fold(name)):
            tables = json.loads(stored)
            return {"encounter": tables, "text": text or _text_of(tables)}
        raise NotFoundError(f"there is no saved encounter called {quoted(name)}")

    def save_encounter(
        self, name: str, tables: Json, text: str, replace: bool, over: str | None
    ) -> None:
        """Save an encounter. `over` is the text that the one it replaces must still have."""
        row = fold(name), read_name(name), json.dumps(tables), text
        with self._database.writing() as connection:
            if row[0] in map(fold, self.encounters()):
                if not replace:
                    raise _taken(name)
                if over not in (None, self.encounter(name)["text"]):
                    cause = f"{quoted(name)} has been saved from somewhere else meanwhile"
                    raise StaleFightError(cause, "Nothing was changed.")
            connection.execute("INSERT OR REPLACE INTO encounters VALUES (?, ?, ?, ?)", row)

    def rename_encounter(self, name: str, new_name: str) -> None:
        with self._database.writing() as connection:
            self.encounter(name)
            if fold(new_name) in {*map(fold, self.encounters())} - {fold(name)}:
                raise _taken(new_name)
            row = fold(new_name), read_name(new_name), fold(name)
            connection.execute("UPDATE encounters SET key = ?, name = ? WHERE key = ?", row)

    def delete_encounter(self, name: str) -> None:
        self.encounter(name)
        with self._database.writing() as connection:
            connection.execute("DELETE FROM encounters WHERE key = ?", (fold(name),))

    def all_of(self, kind: Kind) -> dict[str, Any]:
        """Return every saved thing of one kind by its name, the oldest first."""
        query = "SELECT name, value FROM saved WHERE kind = ? ORDER BY rowid"
        return {name: json.loads(value) for name, value in self._database.read(query, kind)}

    def put(self, kind: Kind, name: str, value: Any) -> None:
        """Save a thing, in the place of any that has its name."""
        with self._database.writing() as connection:
            row = kind, fold(name), name, json.dumps(value)
            connection.execute("INSERT OR REPLACE INTO saved VALUES (?, ?, ?, ?)", row)

    def delete(self, kind: Kind, name: str) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM saved WHERE kind = ? AND key = ?", (kind, fold(name)))


def _taken(name: str) -> AffrayError:
    return AffrayError(f"there is an encounter {quoted(name)} already", "Rename this.")


def _text_of(tables: Json) -> str:
    """The text for an encounter that was saved as tables alone, which TOML may not hold."""
    try:
        return as_toml_text(tables)
    except AffrayError:
        return json.dumps(tables, indent=2)
