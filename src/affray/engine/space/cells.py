"""The cells of a map, as numbers and by name. A cell has the same number on every map."""

import re
from string import ascii_uppercase

from affray import limits
from affray.errors import AffrayError
from affray.words import quoted

_COLUMN_BITS = 7  # masks and shifts compile to much less than `%` and `//` do
ROW = 1 << _COLUMN_BITS  # from a cell to the one below, with room for a wall round any map
NOWHERE = 0  # in place of a cell
_NAME = re.compile(r"([A-Za-z]{1,2}) ?([0-9]{1,3})")


def cell_at(column: int, row: int) -> int:
    """The cell in this column and row, which both count from 1."""
    return row * ROW + column


def column_of(cell: int) -> int:
    return cell & (ROW - 1)


def row_of(cell: int) -> int:
    return cell >> _COLUMN_BITS


def column_name(column: int) -> str:
    """A to Z, and then AA."""
    first, last = divmod(column - 1, len(ascii_uppercase))
    return ascii_uppercase[first - 1 : first] * bool(first) + ascii_uppercase[last]


def cell_name(cell: int) -> str:
    return f"{column_name(column_of(cell))}{row_of(cell)}"


def cell_named(text: str) -> int:
    """The cell that a name such as `B2` stands for on the largest map, or NOWHERE."""
    name = _NAME.fullmatch(text.strip())
    if not name:
        return NOWHERE
    column, row = 0, int(name[2])
    for letter in name[1].upper():
        column = column * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
    return cell_at(column, row) if column <= limits.MAP_SIDE >= row > 0 else NOWHERE


def read_cell(text: str) -> int:
    """Like `cell_named`, but raises AffrayError for what is no cell."""
    if cell := cell_named(text):
        return cell
    fix = 'Give the column and then the row from the top, as in "B2".'
    raise AffrayError(f"{quoted(text)} is no cell", fix)


def gap_between(start: int, length: int, other_start: int, other_length: int) -> int:
    """How many steps along one axis part two spans of cells. It is 1 for neighbours."""
    return max(0, other_start - start - length + 1, start - other_start - other_length + 1)


def nearest_of(corner: int, width: int, to: int) -> int:
    """Of a square of cells with this top left corner, the one that is nearest to another cell."""
    column = max(column_of(corner), min(column_of(to), column_of(corner) + width - 1))
    return cell_at(column, max(row_of(corner), min(row_of(to), row_of(corner) + width - 1)))


def overlap(corner: int, width: int, other: int, other_width: int) -> bool:
    """Whether two squares of cells share any."""
    return (
        -other_width < row_of(other) - row_of(corner) < width
        and -other_width < column_of(other) - column_of(corner) < width
    )
