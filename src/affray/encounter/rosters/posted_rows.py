"""Posted sheets as a roster's rows, with notices of what was understood and what was not."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from affray.encounter.builder import build_fight, draft_of
from affray.encounter.document import Document
from affray.encounter.document_table import top_of
from affray.encounter.encounter import opening_of
from affray.encounter.fighter_tables import listed_in
from affray.encounter.posted_text import posted_lines
from affray.encounter.rosters.columns import Headings
from affray.encounter.rosters.fighter import IN_EVERY_GAME, RosterFighter, RosterRow, required_keys
from affray.encounter.rosters.posted import PostedSheet, posted_sheets
from affray.encounter.rosters.posted_values import pairs_in, whole_of
from affray.encounter.rosters.records import Layout, Record
from affray.engine.system import System
from affray.errors import AffrayError, KeyPath, Mistakes, Summary, notify
from affray.words import fold, listing, quoted

_SYSTEM_LINE = re.compile(r'(?i)system ?[:=] ?"?([\w-]+)"?[,;. ]*')
_OF_ANYONE = {"age", "height", "weight", "level", "birthday", "born", "joined", "posts", "likes"}
_NAME_THE_GAME = "Put a line such as `system: NAME` at the top."


@dataclass
class PostedRow(RosterRow):
    """A fighter from a posted sheet."""

    posted: PostedSheet

    def read(self) -> RosterFighter:
        fighter, file = super().read(), self.record.sheet
        for index, (column, value, _) in enumerate(self.posted.values.values()):
            if (
                len(set(value.replace(" ", "").split("/"))) > 1
                and value != self.record.cells[index]
            ):
                fighter.shortened[column.path] = f"'{value}' as {self.record.cells[index]}"
        understood = [
            _in_words(key, value) for key, value in fighter.table.items() if key != "name"
        ]
        has = listing(understood, most=len(understood)) or "nothing"
        notify(f"{file}: {self.name} has {has}.", Summary)
        if left_out := list(dict.fromkeys(self.posted.left_out)):
            named = listing(left_out, most=30)
            notify(f"{file}: left out of {self.name}'s sheet: {named}.", Summary)
        self._check_health(fighter.table)
        return fighter

    def _check_health(self, table: dict[str, Any]) -> None:
        """Point out a posted health that is not what the game makes of the rest."""
        if self.posted.health is None:
            return
        (said, line), system = self.posted.health, self.system
        top = top_of(Document("", {"fighters": [dict(table)]}))
        with suppress(AffrayError):  # the loader reports the sheet's mistakes, at their lines
            with Mistakes() as mistakes:
                draft = draft_of(top, listed_in(top), (), system, mistakes)
                fight = opening_of(build_fight(draft, system, mistakes, to_fight=False))
            me = fight.fighters[0]
            if whole_of(said).partition(" ")[0] != str(me.max_health):
                working = f"{sum_} = " if (sum_ := system.health_sum(fight, me)) else ""
                notify(
                    f"{self.record.sheet}, {line.place}: by the game's usual rules, "
                    f"{self.name}'s health is {working}{me.max_health}. The {said} is left out."
                )


def _in_words(key: str, value: Any) -> str:
    """A key with its value, as in `techniques Lance (damage power + 10, drain 8)`."""
    if isinstance(value, list):
        return f"{key} {'; '.join(_in_words('', each).strip() for each in value)}"
    if isinstance(value, dict):
        inside = ", ".join(_in_words(k, v) for k, v in value.items() if k != "name")
        return " ".join(filter(None, (key, str(value.get("name", "")), inside and f"({inside})")))
    return f"{key.replace('_', ' ')} {value}"


class PostedRoster:
    """A text that has no row of headings, and may hold sheets as they were posted."""

    def __init__(self, text: str, file: str) -> None:
        lines = [(line, _SYSTEM_LINE.fullmatch(line.text)) for line in posted_lines(text)]
        self.systems_named = {fold(named[1]) for _, named in lines if named}
        self._lines, self._file = [line for line, named in lines if not named], file
        self._rows: dict[System, list[PostedRow]] = {}

    def rows(self, system: System) -> list[PostedRow]:
        """The fighter of each sheet. An error's place is its line, without the file."""
        if system not in self._rows:
            sheets = posted_sheets(self._lines, system)
            self._rows[system] = [self._row_of(sheet, system) for sheet in sheets]
        return self._rows[system]

    def system_among(self, systems: list[System]) -> System | None:
        """The system that knows the most of the labels, or None if there are no labels.

        Raises if that is unclear, or if it would leave out a third of a sheet's numbers.
        """
        labels = [label for it in self._lines for label, _ in pairs_in(it.text, bool) if label]
        if not labels:
            return None
        counts = {system: _count_known(labels, system) for system in systems}
        most = max(counts.values())
        likely = [system for system in systems if most and counts[system] == most]
        if len(likely) > 1:
            likely = [system for system in likely if self._has_required_keys(system)]
        cause = "it is not clear which game these fighters are for"
        if len(likely) != 1:
            raise AffrayError(cause, _NAME_THE_GAME)
        try:
            rows = self.rows(system := likely[0])
        except AffrayError as error:
            error.fix += f" If the game is not {system.name}, put `system: NAME` at the top."
            raise
        for row in rows:
            unread = [it for it in row.posted.unread_numbers if fold(it) not in _OF_ANYONE]
            if 2 * len(unread) >= len({path for path in row.posted.values if _is_a_stat(path)}):
                lacks = f". The nearest, {system.name}, has no {listing(map(quoted, unread), 'or')}"
                raise AffrayError(cause + lacks * bool(unread), _NAME_THE_GAME)
        return system

    def _has_required_keys(self, system: System) -> bool:
        with suppress(AffrayError):
            return all(row.filled_keys() >= required_keys(system) for row in self.rows(system))
        return False

    def _row_of(self, sheet: PostedSheet, system: System) -> PostedRow:
        columns, values, lines = zip(*sheet.values.values(), strict=True)
        headings = tuple(".".join(map(str, column.path)) for column in columns)
        cells: list[object] = [
            it if col.path[1:] else whole_of(it) for col, it in zip(columns, values, strict=True)
        ]
        places = tuple(line.place for line in lines)
        record = Record(self._file, Layout.LINES, lines[0].number - 1, 0, headings, cells, places)
        name = sheet.values["name",][1]
        return PostedRow(name, record, dict(enumerate(columns)), system, set(), sheet)


def _count_known(labels: list[str], system: System) -> int:
    known = Headings(system.sheet, system.stats)
    columns = filter(None, map(known.column_for, labels))
    return sum(column.path[0] not in IN_EVERY_GAME for column in columns)


def _is_a_stat(path: KeyPath) -> bool:
    """Whether a value is the game's own, and is not part of an item in a list."""
    return path[0] not in IN_EVERY_GAME and not any(isinstance(key, int) for key in path)
