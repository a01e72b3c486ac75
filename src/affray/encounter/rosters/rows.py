"""A roster file: which game it is for, and which of its records are fighters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

from affray import limits
from affray.encounter.registry import find_system, system_names
from affray.encounter.rosters.cells import is_empty, value_in
from affray.encounter.rosters.columns import Column, Headings
from affray.encounter.rosters.fighter import IN_EVERY_GAME, RosterRow, required_keys
from affray.encounter.rosters.grids import Grid, filled_in, grids_of_text, grids_of_workbook
from affray.encounter.rosters.imported import imported_rows
from affray.encounter.rosters.posted_rows import PostedRoster
from affray.encounter.rosters.records import (
    Layout,
    Record,
    is_json,
    records_of_grid,
    records_of_json,
)
from affray.encounter.rosters.workbook import SAVE_AGAIN, SAVE_APART
from affray.encounter.text import decode_text, read_bytes
from affray.engine.sheet import Sheet
from affray.engine.system import System
from affray.errors import AffrayError, errors_at, notify
from affray.words import fold, listing, quoted

_TOTAL_ROWS = ("total", "totals", "sum", "average")
_SYSTEM_LINE = re.compile(r'(?i)\bsystem\s*[:=]\s*"?([\w-]+)')


@dataclass
class Spreadsheet:
    """A roster file's cells, not yet read as any system's fighters."""

    name: str
    grids: list[Grid] = field(default_factory=list)
    items: list[Record] = field(default_factory=list)  # if it is JSON
    imported: list[RosterRow] = field(default_factory=list)  # if a game knows its format
    text: str = ""  # of any other text file, which may hold sheets as they were posted

    @classmethod
    def read(cls, path: Path, name: str = "") -> "Spreadsheet":
        """Read a file, whatever its suffix. `name` is what messages call it, if not its path."""
        with errors_at(name := name or str(path)):
            data = read_bytes(path, limits.FILE_BYTES, SAVE_APART)
            if data.startswith(b"\xd0\xcf\x11\xe0"):
                raise AffrayError("this is an old .xls file, or has a password", SAVE_AGAIN)
            if data.startswith(b"PK"):
                return cls(name, grids_of_workbook(data))
            text = decode_text(data, name)
            if imported := imported_rows(text, name):
                return cls(name, imported=imported)
            if is_json(text):
                return cls(name, items=records_of_json(text, name))
            return cls(name, grids_of_text(text), text=text)

    def system(self) -> System:
        """The system that the roster names, or else the one that its headings fit."""
        with errors_at(self.name):
            systems = [each for each in map(find_system, system_names()) if not each.factory]
            is_posted = all(self._is_posted(Headings(it.sheet, it.stats)) for it in systems)
            named = self._posted.systems_named if is_posted else set(self._systems_named())
            if len(named) == 1:
                if (system := find_system(named.pop())).needs_a_game:
                    fix = "Name this as an encounter's `roster`, or give matchups --system FILE."
                    raise AffrayError("these fighters are for a game of your own", fix)
                return system
            if is_posted and not named:
                if guess := self._posted.system_among(systems):
                    return guess
                raise _no_names()
            fitting = [] if named else self._systems_that_fit(systems)
            if len(fitting) != 1:
                fix = "Write `system: NAME` in a cell above the headings."
                if self.items:
                    fix = (
                        'Give a fighter "system": "NAME", or name this as an encounter\'s `roster`.'
                    )
                raise AffrayError("it is not clear which game these fighters are for", fix)
            return fitting[0]

    def rows(self, system: System) -> list[RosterRow]:
        """Every fighter in the roster. Notes and totals are left out, with a `Notice`."""
        known = Headings(system.sheet, system.stats)
        with errors_at(self.name):
            is_posted = self._is_posted(known)
            named = self._posted.systems_named if is_posted else set(self._systems_named())
            if others := named - {fold(system.name)}:
                cause = f"these fighters are for {min(others)}"
                raise AffrayError(cause, f"Use a roster for {system.name}.")
            if self.imported:
                return _unique([replace(row, system=system) for row in self.imported])
            if is_posted and not self._posted.rows(system):
                raise _no_names()
            sheets = self._sheets(known)
        if is_posted:
            return _unique([*self._posted.rows(system)])
        for grid, records in zip(self.grids, sheets, strict=False):
            _notify_of_passed_rows(grid, records, self._name_of(grid))
        # Beside a sheet of rows under the keys' own names, one of any other kind may be notes.
        sure = [records for records in sheets if _has_own_names(records, known)]
        rows = _unique([row for records in sure or sheets for row in _rows(records, known, system)])
        for records in sheets if sure else ():
            if records and records not in sure:
                rows = _with_sheet_if_whole(rows, records, known, system)
        if not rows:
            raise AffrayError("it has no fighters", "Add one to a row.", place=self.name)
        return rows

    def _is_posted(self, known: Headings) -> bool:
        """Whether the file has no table with these keys, so that its text is all there is."""
        has_a_header = any(grid.header is not None for grid in self.grids)
        return not (self.imported or has_a_header or any(self._sheets(known)))

    @cached_property
    def _posted(self) -> PostedRoster:
        return PostedRoster(self.text, self.name)

    def _sheets(self, known: Headings) -> list[list[Record]]:
        """The records of each worksheet."""
        sheets = [records_of_grid(grid, self._name_of(grid), known) for grid in self.grids]
        return sheets or [self.items]

    def _name_of(self, grid: Grid) -> str:
        return ", ".join(filter(None, [self.name, grid.title]))

    def _systems_named(self) -> Iterator[str]:
        """The systems that are named above the headings, or under the heading `system`."""
        yield from (row.system.name for row in self.imported[:1])
        for grid in self.grids:
            is_one_of_many = grid.header is None and len(self.grids) > 1
            for row in [] if is_one_of_many else grid.rows[: grid.header][:100]:
                if line := _SYSTEM_LINE.search(" ".join(map(str, row))):
                    yield fold(line[1])
        headings: tuple[str, ...] = ()
        indices: list[int] = []
        for record in (each for records in self._sheets(Headings(Sheet)) for each in records):
            if record.headings is not headings:
                headings = record.headings
                indices = [i for i, heading in enumerate(headings) if fold(heading) == "system"]
            cells = (record.cells[index] for index in indices if index < len(record.cells))
            named = {fold(str(cell)) for cell in cells} - {"", "system"}
            # Without the game's keys, a fighter called System can pass for a heading.
            yield from named & {*system_names()} if record.layout is Layout.COLUMNS else named

    def _systems_that_fit(self, systems: list[System]) -> list[System]:
        """Of the systems whose required keys all have columns, those that use the most.

        A system that fits by its keys' own names comes before any that needs their other names.
        """
        merits: dict[System, tuple[bool, int, int]] = {}
        for system in systems:
            known = Headings(system.sheet, system.stats)
            for number, records in enumerate(filter(None, self._sheets(known))):
                columns = list(filter(None, map(known.column_for, records[0].headings)))
                for is_own in (False, True):
                    given = {each.path[0] for each in columns if not (is_own and each.rank)}
                    if given >= required_keys(system) and (used := len(given - IN_EVERY_GAME)):
                        merit = is_own, -number, used
                        merits[system] = max(merit, merits.get(system, merit))
        return [system for system, merit in merits.items() if merit == max(merits.values())]


def _no_names() -> AffrayError:
    fix = "Put a row of headings above the fighters, with `name` among them."
    return AffrayError("no column is headed 'name'", fix)


def _has_own_names(records: list[Record], known: Headings) -> bool:
    """Whether a sheet has rows under `name` and some other key's own name."""
    for headings in {
        each.header: each.headings for each in records if each.layout is Layout.ROWS
    }.values():
        paths = {
            column.path for column in map(known.column_for, headings) if column and not column.rank
        }
        if paths > {("name",)}:
            return True
    return False


def _with_sheet_if_whole(
    rows: list[RosterRow], records: list[Record], known: Headings, system: System
) -> list[RosterRow]:
    """The rows, and a sheet's too if they are whole fighters, and new ones."""
    try:
        more = _rows(records, known, system)
        for row in more:
            if missing := required_keys(system) - row.filled_keys():
                raise AffrayError(f"{quoted(row.name)} has no {min(missing)}")
        return _unique(rows + more)
    except AffrayError as error:
        notify(f"{records[0].sheet}: read as notes, and left out, as {error.cause}.")
        return rows


def _unique(rows: list[RosterRow]) -> list[RosterRow]:
    seen: dict[str, RosterRow] = {}
    for row in rows:
        if (first := seen.setdefault(fold(row.name), row)) is not row:
            place = row.record.cell_place(_name_index(row.columns))
            cause = f"{quoted(row.name)} is also in {first.record.place}"
            raise AffrayError(cause, "Rename one.", place=place)
    return rows


def _name_index(columns: dict[int, Column]) -> int:
    """The index of the names, or -1."""
    return next((index for index, column in columns.items() if column.path == ("name",)), -1)


def _rows(records: list[Record], known: Headings, system: System) -> list[RosterRow]:
    """The fighters among one sheet's records. The rest is left out, with a `Notice`."""
    rows, notes, labels = list[RosterRow](), dict[str, None](), list[str]()
    usual: set[str | int] = set()
    for _, group in groupby(records, lambda record: record.headings):
        first, *_ = same = list(group)
        columns, noted = known.columns(first.headings, first.heading_place), set[int]()
        name_index = _name_index(columns)
        keys = {i: each for i, each in columns.items() if each.path not in (("name",), ("system",))}
        for record in same:
            filled = _filled_under_headings(record)
            noted.update(filled)
            given = [i for i in filled if i in keys and not is_empty(record.cells[i], keys[i])]
            name = _name_in(record, name_index, columns) if name_index in filled else ""
            if name.startswith("#") or not (name or given):
                continue
            if not name and not all(keys[index].rank for index in given):
                fix = "Give the fighter one; or to leave them out, start the name with #."
                raise AffrayError(
                    f"this {record.layout.value} has no name", fix, place=record.place
                )
            if not (name and given) or fold(name) in _TOTAL_ROWS:
                labels.append(f"{record.label} {quoted(name)}")
            else:
                usual.update(keys[index].path[0] for index in given)
                rows.append(RosterRow(name, record, columns, system, usual))
        for index, heading in enumerate(first.headings):
            if index not in columns and heading[:1] != "#" and (heading or index in noted):
                notes[first.heading_label(index)] = None
        _notify_of_spare_cells(same)
    if notes or labels:
        notify(f"{records[0].sheet}: read as notes, and left out: {listing([*notes, *labels])}.")
    return rows


def _filled_under_headings(record: Record) -> list[int]:
    """The indices of a record's filled cells. One that is past the last heading is refused."""
    filled = filled_in(record.cells)
    if filled and filled[-1] >= len(record.headings):
        index = next(index for index in filled if index >= len(record.headings))
        fix = "Give it one. In a .csv file, put a cell with a comma in quotes."
        cause = f"{quoted(record.cells[index])} has no heading"
        raise AffrayError(cause, fix, place=record.cell_place(index))
    return filled


def _name_in(record: Record, index: int, columns: dict[int, Column]) -> str:
    with errors_at(record.cell_place(index)):
        return str(value_in(record.cells[index], columns[index]))


def _notify_of_spare_cells(records: list[Record]) -> None:
    """Point out rows that are longer than the rest, as an unquoted `1,200` makes them."""
    width = len(records[0].headings)
    longer = [record.label for record in records if len(record.cells) > width]
    if longer:
        notify(
            f"{records[0].sheet}: there are more cells than headings in {listing(longer)}. "
            "If a comma in a number has split it, write only digits."
        )


def _notify_of_passed_rows(grid: Grid, records: list[Record], sheet: str) -> None:
    """Point out a table that has no headings over it. A title, being short, is no table."""
    if records and records[0].layout is Layout.ROWS:
        above = enumerate(grid.rows[: records[0].header], 1)
        if wide := [f"row {number}" for number, row in above if len(filled_in(row)) > 2]:
            notify(f"{sheet}: above the headings, and left out: {listing(wide)}.")
    elif not records and grid.header is None and not grid.title.startswith("#"):
        if any(len(filled_in(row)) > 1 for row in grid.rows):
            notify(f"{sheet}: left out, as no column is headed 'name'.")
