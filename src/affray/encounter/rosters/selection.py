"""An encounter's fighters, filled in from a roster by name."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from typing import Any

from affray import limits
from affray.encounter.document import Document
from affray.encounter.document_table import DocumentTable
from affray.encounter.rosters.fighter import RosterRow
from affray.encounter.rosters.notices import Picked, notify_of
from affray.encounter.stock import stock_table, suggest_fighter
from affray.engine.schema.keys import merged
from affray.errors import AffrayError, KeyPath
from affray.words import fold, quoted

_NOT_SHEET_KEYS = {"name", "side", "position", "at", "count", "tactics", "wounds", "spent"}


def with_rows(document: Document, rows: list[RosterRow]) -> Document:
    """The document with its fighters filled in from their rows; or with all, if it lists none."""
    is_only_roster = "fighters" not in document.tables
    if is_only_roster and len(rows) > limits.FIGHTERS:
        cause = f"{len(rows):,} fighters is past the limit of {limits.FIGHTERS}"
        fix = "Name the roster in an encounter, and pick some there under [[fighters]]."
        raise AffrayError(cause, fix, place=document.name)
    listed = document.tables.get("fighters", [{"name": row.name} for row in rows])
    is_a_list = isinstance(listed, list) and all(isinstance(table, dict) for table in listed)
    if not is_a_list or len(listed) > limits.FIGHTERS:
        return document  # for the loader to refuse
    by_name = _RowsByName(rows)
    fighters, places, picked = [], dict[KeyPath, str](), []
    for index, own in enumerate(listed):
        row_key = "like" if "like" in own else "name"
        with DocumentTable(document, ("fighters", index), "", own).checking(row_key):
            row = by_name.row_for(own)
        if row is None:
            fighters.append(own)
            continue
        fighter, own = row.read(), {key: value for key, value in own.items() if key != row_key}
        fighters.append(merged(fighter.table, own))
        picked.append(Picked(row, fighter, partial(_sets_path, own)))
        for path, place in fighter.places.items():
            if is_only_roster or (path and not _sets_path(own, path)):
                places["fighters", index, *path] = place
    notify_of(picked)
    return replace(document, tables=document.tables | {"fighters": fighters}, cell_places=places)


def tables_in(rows: list[RosterRow]) -> list[dict[str, Any]]:
    """The table of every fighter, however many there are."""
    picked = [Picked(row, row.read(), lambda _: False) for row in rows]
    notify_of(picked)
    return [each.fighter.table for each in picked]


class _RowsByName:
    def __init__(self, rows: list[RosterRow]) -> None:
        self._rows = {fold(row.name): row for row in rows}
        self._system = rows[0].system
        self._letters = {name: set(name) for name in self._rows}

    def row_for(self, own: Mapping[str, Any]) -> RosterRow | None:
        """The row that a fighter names; or None, for a stock fighter or a new one."""
        name = str(own.get("like", own.get("name", "")))
        if fold(name) in self._rows:
            return self._rows[fold(name)]
        if stock_table(self._system, own):
            return None
        needs_a_row = "like" in own or own.keys() <= _NOT_SHEET_KEYS
        if needs_a_row or self._has_one_like(fold(name)):
            fix = suggest_fighter(name, self._system, (row.name for row in self._rows.values()))
            fix += ' To use a row under another name, add like = "ITS NAME".'
            raise AffrayError(f"the roster has nobody called {quoted(name)}", fix)
        return None

    def _has_one_like(self, name: str) -> bool:
        """Only names of much the same letters are compared, as difflib is slow over thousands."""
        letters = set(name)
        alike = [other for other, theirs in self._letters.items() if len(letters ^ theirs) <= 4]
        return bool(get_close_matches(name, alike, 1, 0.85))


def _sets_path(table: Any, path: KeyPath) -> bool:
    """Whether the table gives the value at `path`, or a whole value around it."""
    if not path or not isinstance(table, dict):
        return True
    return path[0] in table and _sets_path(table[path[0]], path[1:])
