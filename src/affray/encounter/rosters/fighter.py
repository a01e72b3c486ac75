"""One record of a roster as a fighter's table, with what was left out of it or defaulted."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from affray.encounter.rosters.cells import fault_in, value_in, without_remark
from affray.encounter.rosters.columns import Column
from affray.encounter.rosters.grids import filled_in
from affray.encounter.rosters.records import Record
from affray.engine.system import System
from affray.errors import AffrayError, KeyPath, errors_at
from affray.words import quoted

IN_EVERY_GAME = {"name", "side", "position", "at", "count", "tactics"}
_LIKE_A_NUMBER = re.compile(r"\W*(\d|[dD]\d)|[\[{].*\d")


@dataclass
class RosterFighter:
    """A fighter's table, and the cell of each value by its path. The empty path is the record."""

    table: dict[str, Any] = field(default_factory=dict)
    places: dict[KeyPath, str] = field(default_factory=dict)
    shortened: dict[KeyPath, str] = field(default_factory=dict)  # how each cell lost its remark
    unread: dict[KeyPath, str] = field(default_factory=dict)  # why each cell was left out


@dataclass
class RosterRow:
    """A fighter in a roster. The cells are read only if the fighter is picked."""

    name: str
    record: Record
    columns: dict[int, Column]
    system: System
    usual_keys: set[str | int]  # those that some fighter of the same sheet has

    def read(self) -> RosterFighter:
        """The fighter's table. Raises AffrayError for a cell that is unclear."""
        fighter, cells = RosterFighter(places={(): self.record.place}), self.record.cells
        indices = [index for index in filled_in(cells) if index in self.columns]
        for index in sorted(indices, key=lambda i: len(self.columns[i].path)):  # outer keys first
            column, place = self.columns[index], self.record.cell_place(index)
            try:
                self._read_cell(fighter, cells[index], column, place)
            except AffrayError as error:
                if not column.rank:
                    error.place = place
                    raise
                # A column of notes may happen to bear another name, so this stops nothing.
                fighter.unread[column.path] = f"{place}: {error.cause}"
        fighter.table.pop("system", None)
        _make_lists(fighter)
        return fighter

    def _read_cell(self, fighter: RosterFighter, cell: object, column: Column, place: str) -> None:
        if (value := value_in(cell, column)) is None:
            return
        if (part := without_remark(value, column, self.system)) is not None:
            fighter.shortened[column.path], value = f"{quoted(value)} as {part}", part
        is_needed = column.path[0] in required_keys(self.system) and len(column.path) == 1
        if column.rank and not is_needed and (fault := fault_in(value, column, self.system)):
            raise AffrayError(fault)
        _put_value(fighter.table, column.path, value)
        fighter.places[column.path] = place

    def unread_numbers(self) -> Iterator[str]:
        """The headings that are no key, and under which this fighter has a number or dice."""
        record = self.record
        for index in filled_in(record.cells):
            is_a_note = index not in self.columns and record.headings[index][:1] != "#"
            if is_a_note and _LIKE_A_NUMBER.match(str(record.cells[index])):
                yield record.heading_label(index)

    def filled_keys(self) -> set[str | int]:
        """The keys whose cells hold anything, if only a dash."""
        return {self.columns[i].path[0] for i in filled_in(self.record.cells) if i in self.columns}


@dataclass
class ImportedRow(RosterRow):
    """A fighter in one of a game's own formats, which the game reads."""

    make_table: Callable[[], dict[str, Any]]

    def read(self) -> RosterFighter:
        place = f"{self.record.sheet}, {self.name}"
        with errors_at(place):
            table = self.make_table() | {"name": self.name}
        return RosterFighter(table, {(): place} | {(key,): place for key in table})


@lru_cache
def required_keys(system: System) -> set[str]:
    """The keys that a roster must give. A side is not one, as an encounter may give it."""
    fields = zip(system.sheet.key_names(), system.sheet.model_fields.values(), strict=True)
    return {name for name, info in fields if info.is_required()} - {"side"}


def _put_value(table: dict[str, Any], path: KeyPath, value: object) -> None:
    """Put a cell's value in the table. A list is a dict by index for now, as it may have gaps."""
    holder: Any = table
    *steps, last = path
    for step in steps:
        holder[step] = _as_table(holder.get(step, {}))
        holder = holder[step]
    if last in holder:
        raise AffrayError("another cell of this fighter gives that too", "Keep one.")
    holder[last] = value


def _as_table(value: object) -> dict[Any, Any]:
    if isinstance(value, dict | list):
        return value if isinstance(value, dict) else dict(enumerate(value))
    return {"name": value}


def _make_lists(fighter: RosterFighter) -> None:
    """Make each dict by index a list, and move the places to match."""
    places: dict[KeyPath, str] = {}

    def with_lists(value: Any, old: KeyPath, path: KeyPath) -> Any:
        if old in fighter.places:
            places[path] = fighter.places[old]
        if not isinstance(value, dict):
            return value
        if any(isinstance(key, int) for key in value):
            numbers = sorted(key for key in value if isinstance(key, int))
            return [with_lists(value[n], (*old, n), (*path, i)) for i, n in enumerate(numbers)]
        return {key: with_lists(item, (*old, key), (*path, key)) for key, item in value.items()}

    fighter.table, fighter.places = with_lists(fighter.table, (), ()), places
