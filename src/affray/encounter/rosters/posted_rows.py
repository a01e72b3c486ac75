"""Posted sheets as a roster's rows, with notices of what was understood and what was not."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from affray.encounter.builder import build_fight, draft_of
from affray.encounter.document import Document
from affray.encounter.document_table import top_of
from affray.encounter.encounter import opening_of
from affray.encounter.fighter_tables import listed_in
from affray.encounter.rosters.fighter import RosterFighter, RosterRow
from affray.encounter.rosters.posted import PostedSheet, place_of, posted_sheets
from affray.encounter.rosters.posted_values import whole_of
from affray.encounter.rosters.records import Layout, Record
from affray.engine.system import System
from affray.errors import AffrayError, Mistakes, errors_at, notify
from affray.words import listing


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
        notify(f"{file}: {self.name} has {listing(understood, most=len(understood)) or 'nothing'}.")
        if left_out := list(dict.fromkeys(self.posted.left_out)):
            notify(f"{file}: left out of {self.name}'s sheet: {listing(left_out, most=30)}.")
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
                    f"{self.record.sheet}, {place_of(line)}: by the game's usual rules, "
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


def posted_rows(text: str, file: str, system: System) -> list[RosterRow]:
    """The fighters of the sheets that are posted in a text."""
    rows: list[RosterRow] = []
    with errors_at(file):
        for sheet in posted_sheets(text, system):
            columns, values, lines = zip(*sheet.values.values(), strict=True)
            headings = tuple(".".join(map(str, column.path)) for column in columns)
            cells = [
                it if col.path[1:] else whole_of(it)
                for col, it in zip(columns, values, strict=True)
            ]
            places = tuple(map(place_of, lines))
            record = Record(file, Layout.LINES, lines[0].number - 1, 0, headings, [*cells], places)
            name = sheet.values["name",][1]
            rows.append(PostedRow(name, record, dict(enumerate(columns)), system, set(), sheet))
    return rows
