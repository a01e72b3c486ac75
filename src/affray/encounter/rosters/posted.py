"""Character sheets as players post them, for any game, by the keys that it declares."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from affray.encounter.posted_text import PostedLine
from affray.encounter.rosters.cells import fault_in
from affray.encounter.rosters.columns import Column, Headings
from affray.encounter.rosters.posted_items import ItemReader, split_item
from affray.encounter.rosters.posted_values import pairs_in
from affray.engine.schema.key_types import key_types_of
from affray.engine.schema.other_names import bare_name
from affray.engine.system import System
from affray.errors import AffrayError, KeyPath, errors_at
from affray.words import fold, listing, quoted

# The usual headings of a sheet, which are nobody's name.
_HEADINGS = re.compile(
    r"(character|char|basic|combat|base|other|my)? ?(sheets?|stats?|statistics|attributes|profile"
    r"|application|basics|info|information|details|appearance|personality|history|background"
    r"|backstory|bio|biography|inventory|equipment|notes?|misc|description|characters?)"
)
_HEALTH = ("hp", "health", "hitpoints", "maxhp", "maxhealth")
_MOST_IN_A_TITLE = 5  # words


@dataclass
class PostedSheet:
    """What was posted of one fighter."""

    values: dict[KeyPath, tuple[Column, str, PostedLine]] = field(default_factory=dict)
    titles: list[PostedLine] = field(default_factory=list)  # over its first value
    health: tuple[str, PostedLine] | None = None  # if the game works that out from the rest
    left_out: list[str] = field(default_factory=list)
    unread_numbers: list[str] = field(default_factory=list)  # their labels, which are no key's


@dataclass
class _Item:
    """A technique, a weapon or the like, whose values may follow on later lines."""

    heading: str  # such as `techniques 2`
    name: str
    line: PostedLine
    has_values: bool = False


def posted_sheets(lines: Sequence[PostedLine], system: System) -> list[PostedSheet]:
    """Every sheet in a text, each with a name. Raises for one that is unclear."""
    reader = _SheetReader(system)
    for line in lines:
        with errors_at(line.place):
            reader.read(line)
    reader.end_sheet()
    for sheet in reader.sheets:
        _name_by_title(sheet, reader.known)
    return reader.sheets


def _name_by_title(sheet: PostedSheet, known: Headings) -> None:
    """Name a sheet that has no `Name:` by the one title over it."""
    titles = [each for each in sheet.titles if each.is_title] or sheet.titles
    if ("name",) in sheet.values or not (column := known.column_for("name")):
        sheet.left_out[:0] = [quoted(each.text) for each in sheet.titles]
        return
    if len(titles) != 1:
        could_be = f", of {listing((quoted(each.text) for each in titles), 'or')}" * bool(titles)
        first = next(iter(sheet.values.values()))[2]
        cause = f"it is not clear whose sheet this is{could_be}"
        raise AffrayError(cause, "Add a line such as Name: Kai.", place=first.place)
    sheet.values = {("name",): (column, titles[0].text.rstrip(":"), titles[0])} | sheet.values
    sheet.left_out[:0] = [quoted(each.text) for each in sheet.titles if each is not titles[0]]


class _SheetReader:
    """Reads line after line. A rule across the page, or a second name, starts another sheet."""

    def __init__(self, system: System) -> None:
        self.known, self._system = Headings(system.sheet, system.stats), system
        self.sheets: list[PostedSheet] = []
        self._sheet = PostedSheet()
        self._titles: list[PostedLine] = []  # since the last value
        self._section: Column | None = None  # the list or table whose heading we are under
        self._item: _Item | None = None
        self._is_after_a_rule = False

    def read(self, line: PostedLine) -> None:
        if not line.text:
            self._end_section()
            self._is_after_a_rule = True
            return
        bare = line.text.rstrip(": ")
        column = self._column(bare) or self._list_cut_short(bare)
        if column and (column.holds.is_list or column.holds.table or column.holds.is_free_table):
            self._end_section()
            self._section = column
            if column.holds.table and not column.holds.is_list:
                self._item = _Item(bare, "", line)
        elif _HEADINGS.fullmatch(bare.lower()):
            self._end_section()
        elif line.is_caption:
            return
        elif not (self._section and self._read_in_section(self._section, line)):
            self._read_plain(line)

    def end_sheet(self) -> None:
        self._end_section()
        if self._sheet.values:
            self.sheets.append(self._sheet)
            self._sheet = PostedSheet()

    def _column(self, label: str) -> Column | None:
        is_a_label = 0 < len(label) <= 60 and not re.search(r"[:=,|]", label)
        return self.known.column_for(label) if is_a_label else None

    def _list_cut_short(self, heading: str) -> Column | None:
        """The one list that a heading such as `Techs` is short for."""
        if not re.fullmatch(r"\w{4,}s", name := fold(heading)):
            return None
        keys = key_types_of(self._system.sheet).items()
        meant = [key for key, holds in keys if holds.is_list and key.startswith(name[:-1])]
        return self._column(meant[0]) if len(meant) == 1 else None

    def _is_a_label(self, label: str) -> bool:
        return bool(self._column(label)) or bare_name(label) in _HEALTH

    def _read_plain(self, line: PostedLine) -> None:
        pairs = pairs_in(line.text, self._is_a_label)
        if not any(label for label, _ in pairs):
            if not line.is_title:
                self._sheet.unread_numbers += [it for it, _ in pairs_in(line.text, bool) if it]
            is_short = len(line.text.split()) <= _MOST_IN_A_TITLE and line.text[-1] not in '.!?,"'
            if is_short or line.is_title:
                self._titles.append(line)
            else:
                self._sheet.left_out.append(f"the prose in line {line.number}")
            return
        columns = [self._column(label) for label, _ in pairs]
        self._settle_titles([each.path for each in columns if each])
        for (label, value), column in zip(pairs, columns, strict=True):
            if column and value:
                self._put_any(column, label, value, line)
            elif bare_name(label) in _HEALTH and value:
                self._sheet.health = value, line
            else:
                if label and re.match(r"[+-]?\d", value):
                    self.known.columns([label], lambda _: "")  # which refuses a misspelt key
                    self._sheet.unread_numbers.append(label)
                self._sheet.left_out.append(quoted(label or value))

    def _settle_titles(self, paths: list[KeyPath]) -> None:
        """Start another sheet if these keys are given again after a title or a rule."""
        if not paths:
            return
        repeats = any(path in self._sheet.values for path in paths)
        has_a_name = ("name",) in self._sheet.values or self._sheet.titles
        is_named_again = ("name",) in paths and has_a_name and len(self._sheet.values) > 1
        is_headed = self._is_after_a_rule and self._titles
        if is_named_again or is_headed or (repeats and (self._titles or self._is_after_a_rule)):
            self.end_sheet()
        if self._sheet.values:
            self._sheet.left_out += [quoted(each.text) for each in self._titles]
        else:
            self._sheet.titles += self._titles
        self._titles, self._is_after_a_rule = [], False

    def _put_any(self, column: Column, label: str, value: str, line: PostedLine) -> None:
        """Keep a value, which may be a whole weapon or a table of ranks on one line."""
        if column.holds.is_free_table:
            for name, rank in pairs_in(value, bool):
                if not (inner := name and self._column(f"{label} {name}")):
                    raise AffrayError(f"cannot read {quoted(rank)}", "Give a name and a number.")
                self._put(inner, rank, line)
        else:
            self._put(column, value, line)

    def _put(self, column: Column, value: str, line: PostedLine) -> None:
        _, earlier, where = self._sheet.values.setdefault(column.path, (column, value, line))
        if fold(earlier) != fold(value):
            key = str(column.path[-1]).replace("_", " ")
            cause = f"{key} is {quoted(value)} here, and {quoted(earlier)} in line {where.number}"
            raise AffrayError(cause, "Keep one. If this is another fighter, put their name first.")

    def _read_in_section(self, section: Column, line: PostedLine) -> bool:
        """Read a line under a heading such as `Techniques`. False if the section is over."""
        key, item = str(section.path[0]), self._item
        label = pairs_in(line.text, bool)[0][0]
        inner = self._reader_of(item).starts_with(line.text) if item else None
        if item and inner and inner.path not in self._sheet.values and inner.path[-1] != "name":
            self._put_in_item(item, line.text, line)
            return True
        is_a_rank = section.holds.is_free_table and (line.is_item or not self._is_own(label))
        if self._is_a_label(label) and not is_a_rank:
            self._end_section()
            return False
        if section.holds.is_free_table:
            if not (label and re.search(r"\d", line.text)):
                self._end_section()
                return False
            self._put_any(section, key, line.text, line)
        else:
            self._start_item(section, line)
        return True

    def _is_own(self, label: str) -> bool:
        """Whether a label is for a key of the sheet itself, and not for one inside a table."""
        column = self._column(label)
        return column is None or len(column.path) == 1

    def _reader_of(self, item: _Item) -> ItemReader:
        return ItemReader(item.heading, self.known, self._system)

    def _start_item(self, section: Column, line: PostedLine) -> None:
        self._end_item()
        key = str(section.path[0])
        taken = {path[1] for path in self._sheet.values if path[0] == key and path[1:]}
        heading = f"{key} {len(taken) + 1}" if section.holds.is_list else key
        self._item = item = _Item(heading, line.text, line)
        if section.holds.table:
            item.name, described = split_item(line.text)
            self._put_in_item(item, described, line)

    def _put_in_item(self, item: _Item, text: str, line: PostedLine) -> None:
        for column, value, label in self._reader_of(item).values_in(text):
            if column:
                item.has_values = True
                self._put(column, value, line)
            else:
                self._sheet.left_out.append(f"{item.name}'s {quoted(label or value)}")

    def _end_item(self) -> None:
        """Keep the item's name, unless it has no values and is nothing that the game knows."""
        item, self._item = self._item, None
        if not (item and item.name and self._section and (column := self._column(item.heading))):
            return
        alone = [item.name] if self._section.holds.is_list else item.name
        if item.has_values or not fault_in(alone, self._section, self._system):
            self._put(self._column(f"{item.heading} name") or column, item.name, item.line)
        elif item.line.is_title and not item.line.is_item:  # it may head the next sheet
            self._titles.append(item.line)
        else:
            own = f"{item.name}'s "
            self._sheet.left_out = [it for it in self._sheet.left_out if not it.startswith(own)]
            self._sheet.left_out.append(f"{quoted(item.name)}, which has no numbers")

    def _end_section(self) -> None:
        self._end_item()
        self._section = None
