"""What an answer is made of: sentences, tables and bars; and how they look in plain text."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len

WIDTH = 96
_EIGHTHS = " ▏▎▍▌▋▊▉"


class Bar(str):
    """A bar of block characters, which remembers the share that it shows."""

    share: float


class TerminalLine(str):
    """A line that is of use only at a terminal, such as a command to try."""


class Table(NamedTuple):
    """Rows of cells. `align` has `<` or `>` for each column."""

    rows: Sequence[Sequence[str]]
    align: str
    indent: str = "  "
    has_heading: bool = True  # whether the first row names the columns
    wraps: bool = False  # whether columns that do not fit go on below


class Paragraph(NamedTuple):
    """Text to wrap. Its first line starts with `first`, and the others with `rest`."""

    text: str
    first: str = ""
    rest: str = ""


Block = str | Paragraph | Table
Sections = list[Sequence[Block]]  # with a blank line between them


def table(rows: Sequence[Sequence[str]], align: str, indent: str = "  ") -> list[str]:
    """Return rows as lines in even columns. `align` has `<` or `>` for each column."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def cell(text: str, width: int, side: str) -> str:
        padding = " " * (width - cell_len(text))
        return text + padding if side == "<" else padding + text

    return [(indent + "  ".join(map(cell, row, widths, align))).rstrip() for row in rows]


def _wrapped_table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Return a table of figures whose rows start with a label.

    Columns that do not fit the width go on below, with the labels again.
    """
    labels, *columns = zip(*rows, strict=True)
    blocks, used = [[labels]], (margin := max(map(cell_len, labels)))
    for column in columns:
        width = 2 + max(map(cell_len, column))
        if used + width > WIDTH and len(blocks[-1]) > 1:
            blocks.append([labels])
            used = margin
        blocks[-1].append(column)
        used += width
    parts = (table(list(zip(*b, strict=True)), "<" + ">" * (len(b) - 1), indent="") for b in blocks)
    return sections(parts).split("\n")


def bar(share: float, width: int) -> Bar:
    """Return a bar of block characters that fills `share` of `width` columns."""
    whole, part = divmod(round(share * width * 8), 8)
    drawn = Bar(("█" * whole + _EIGHTHS[part].strip()).ljust(width))
    drawn.share = share
    return drawn


def percent(share: float, places: int = 1) -> str:
    """Format a share as a percentage, with more places if it would round to 0% or 100%."""
    while 0 < share < 1 and round(share, places + 2) in (0, 1) and places < 10:
        places += 1
    return f"{share:.{places}%}"


def sections(parts: Iterable[Sequence[Block]]) -> str:
    """Join groups of blocks with a blank line between them. Empty groups are left out."""
    groups = ([line for block in part for line in _lines_of(block)] for part in parts)
    return "\n\n".join("\n".join(lines) for lines in groups if lines)


def _lines_of(block: Block) -> list[str]:
    if isinstance(block, Table):
        return _wrapped_table(block.rows) if block.wraps else table(*block[:3])
    return paragraph(*block) if isinstance(block, Paragraph) else [block]


def paragraph(text: str, first: str = "", rest: str = "") -> list[str]:
    """Wrap text into lines. The first starts with `first`, and the others with `rest`."""
    return textwrap.wrap(
        text, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )
