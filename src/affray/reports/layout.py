"""Tables, bars and paragraphs in plain text."""

import textwrap
from collections.abc import Sequence

from rich.cells import cell_len

WIDTH = 96
_EIGHTHS = " ▏▎▍▌▋▊▉"


def table(rows: Sequence[Sequence[str]], align: str, indent: str = "  ") -> list[str]:
    """`align` has `<` or `>` for each column."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def cell(text: str, width: int, side: str) -> str:
        padding = " " * (width - cell_len(text))
        return text + padding if side == "<" else padding + text

    return [(indent + "  ".join(map(cell, row, widths, align))).rstrip() for row in rows]


def bar(share: float, width: int) -> str:
    whole, part = divmod(round(share * width * 8), 8)
    return ("█" * whole + _EIGHTHS[part].strip()).ljust(width)


def percent(share: float, places: int = 1) -> str:
    """With as many places as it takes not to round to never or always."""
    while 0 < share < 1 and round(share, places + 2) in (0, 1) and places < 10:
        places += 1
    return f"{share:.{places}%}"


def paragraph(text: str, first: str = "", rest: str = "") -> list[str]:
    return textwrap.wrap(
        text, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )
