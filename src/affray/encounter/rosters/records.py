"""What a roster says of each fighter, as cells under headings, however the file is laid out."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import Any, NamedTuple

from affray.encounter.document import parse
from affray.encounter.rosters.columns import Headings
from affray.encounter.rosters.grids import (
    MOST_IN_A_ROW,
    Grid,
    check_row_limit,
    column_name,
    filled_in,
    is_a_header,
)
from affray.encounter.rosters.workbook import Rows
from affray.errors import AffrayError
from affray.words import fold

_CORNERS = ("", "stat", "stats", "attribute", "key")  # what stands where `name` might
_MOST_LOOKED_AT = 100  # rows or columns, in finding the headings
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_LINE_OF_DASHES = re.compile(r"\s*:?-{3,}:?\s*")  # as under the headings of a Markdown table


class Layout(Enum):
    """Where each fighter is: in a row, a column, an item of a JSON list, or a post's lines."""

    ROWS = "row"
    COLUMNS = "column"
    ITEMS = "item"
    LINES = "line"


class Record(NamedTuple):
    """One fighter's cells with their headings. It may turn out to be a label or a total."""

    sheet: str  # the file, and the worksheet if there are several
    layout: Layout
    number: int  # of its row, column or item, from 0
    header: int  # likewise, of its headings
    headings: tuple[str, ...]
    cells: list[object]
    lines: tuple[str, ...] = ()  # in a post, where each cell was written

    @property
    def label(self) -> str:
        """Where the record is in its sheet: `row 3`, `column C` or `item 3`."""
        is_a_column = self.layout is Layout.COLUMNS
        return f"{self.layout.value} {column_name(self.number) if is_a_column else self.number + 1}"

    @property
    def place(self) -> str:
        return f"{self.sheet}, {self.label}"

    def heading_label(self, index: int) -> str:
        """A heading, after its column or row: `C 'Notes'`."""
        where = {Layout.ROWS: f"{column_name(index)} ", Layout.COLUMNS: f"row {index + 1} "}
        return f"{where.get(self.layout, '')}{self.headings[index][:60]!r}"

    def cell_place(self, index: int) -> str:
        if self.layout is Layout.LINES:
            return f"{self.sheet}, {self.lines[index]}"
        if self.layout is Layout.ITEMS:
            return f"{self.place}, {self.heading_label(index)}"
        row, column = (self.number, index) if self.layout is Layout.ROWS else (index, self.number)
        return f"{self.sheet}, row {row + 1}, column {column_name(column)}"

    def heading_place(self, index: int) -> str:
        return self._replace(number=self.header).cell_place(index)


def records_of_grid(grid: Grid, sheet: str, known: Headings) -> list[Record]:
    """A grid's records, or none if it has no names. Its keys may run across, or down."""
    if (corner := _name_heading(grid, known)) is None:
        return []
    top, left = corner
    rows = list(grid.rows)
    if not _means_name(rows[top][left], known):
        rows[top] = [*rows[top][:left], "name", *rows[top][left + 1 :]]
    down = [cell for row in rows[:_MOST_LOOKED_AT] for cell in row[left : left + 1]]
    has_keys_across = _count_keys(rows[top], known) > 1
    if not has_keys_across and _count_keys(down, known) > 1 and len(rows) <= MOST_IN_A_ROW:
        return list(_records(_transposed(rows), left, top, sheet, Layout.COLUMNS, known))
    if has_keys_across or grid.header is not None:
        return list(_records(rows, top, left, sheet, Layout.ROWS, known))
    return []


def _name_heading(grid: Grid, known: Headings) -> tuple[int, int] | None:
    """The row and column of `name`; or of another name for it; or of a table's bare corner."""
    if grid.header is not None:
        return grid.header, [fold(str(cell)) for cell in grid.rows[grid.header]].index("name")
    rows = [(top, row[:_MOST_LOOKED_AT]) for top, row in enumerate(grid.rows[:_MOST_LOOKED_AT])]
    wide = [(top, row) for top, row in rows if len(filled_in(row)) > 1]
    for top, row in wide[:10]:
        for left, cell in enumerate(row):
            if _means_name(cell, known):
                return top, left
    left = min((filled_in(row)[0] for _, row in wide), default=0)
    top, row = next(((top, row) for top, row in rows if filled_in(row[left + 1 :])), (0, []))
    return (top, left) if row and fold(str(row[left])) in _CORNERS else None


def _means_name(cell: object, known: Headings) -> bool:
    column = known.column_for(str(cell).strip())
    return column is not None and column.path == ("name",)


def _count_keys(cells: list[object], known: Headings) -> int:
    columns = (known.column_for(str(cell).strip()) for cell in set(cells))
    return len({column.path for column in columns if column})


def _transposed(rows: Rows) -> Rows:
    """The columns as rows. A title above the table is left out, as it would be a heading."""
    first = next((index for index, row in enumerate(rows) if len(filled_in(row)) > 1), 0)
    filled = [filled_in(row) if index >= first else [] for index, row in enumerate(rows)]
    width = max((each[-1] + 1 for each in filled if each), default=1)
    if width > MOST_IN_A_ROW:
        cause = f"with its keys down a column, it is past the limit of {MOST_IN_A_ROW:,} columns"
        raise AffrayError(cause, "Put each fighter in a row of their own.")
    columns: Rows = [[""] * len(rows) for _ in range(width)]
    for number, indices in enumerate(filled):
        for index in indices:
            columns[index][number] = rows[number][index]
    return columns


def _records(
    lines: Rows, header: int, names: int, sheet: str, layout: Layout, known: Headings
) -> Iterator[Record]:
    """The records after a header. It holds until the next, which heads its `names` alike."""
    headings: tuple[str, ...] = ()
    name_heading = lines[header][names]
    for number, cells in enumerate(lines[header:], header):
        is_headed_alike = name_heading in cells and _count_keys(cells, known) > 1
        if not headings or is_a_header(cells) or is_headed_alike:
            header, headings = number, tuple(str(cell).strip() for cell in cells)
        elif not all(_LINE_OF_DASHES.fullmatch(str(cell)) for cell in cells if cell != ""):
            yield Record(sheet, layout, number, header, headings, cells)


def is_json(text: str) -> bool:
    """Whether a roster's text is JSON, and not delimited cells."""
    return bool(_JSON.match(text))


def records_of_json(text: str, sheet: str) -> list[Record]:
    """The records of a JSON list; or of an object that holds one list, or fighters by name."""
    items = _listed_in(parse(f'{{"fighters": {text.rstrip()}}}')["fighters"])
    check_row_limit(len(items))
    records = []
    for number, item in enumerate(items):
        if not isinstance(item, dict):
            fix = 'Write each like {"name": "Kai", "side": "red"}.'
            raise AffrayError("this is not a fighter", fix, place=f"item {number + 1}")
        cells = ["" if value is None else value for value in item.values()]
        headings = tuple(map(str.strip, item))
        records.append(Record(sheet, Layout.ITEMS, number, number, headings, cells))
    return records


def _listed_in(whole: Any) -> list[Any]:
    if isinstance(whole, list):
        return whole
    if any(fold(key) == "name" for key in whole):
        return [whole]
    if all(isinstance(value, dict) for value in whole.values()):
        return [
            each if is_a_header([*each]) else {"name": name} | each for name, each in whole.items()
        ]
    lists = [value for value in whole.values() if isinstance(value, list)]
    if len(lists) != 1:
        fix = "Make the file one list, in square brackets."
        raise AffrayError("it is not clear where its fighters are", fix)
    return lists[0]
