"""A fight's map with its fighters on it, as text or as a picture."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import count, product
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from affray.engine.space.cells import cell_named, column_name, column_of, row_of
from affray.referee.statuses import Status
from affray.referee.views.maps import MapView
from affray.reports.files import write_file
from affray.reports.markup import Format, TextRow, render
from affray.words import map_label

_WIDEST_STATUS = 26  # columns, or rows, that fit a terminal
_MARGIN = 3  # cells that are shown round the fighters, if the map is cut down


@dataclass(frozen=True)
class Token:
    """A fighter on a map."""

    name: str
    side: str
    label: str  # one or two characters, which no other token has
    at: str
    cells: int
    down: bool


@dataclass(frozen=True, repr=False)
class BattleMap:
    """A map as one seat sees it. Print it for plain text."""

    rows: list[str]
    cell: int
    diagonals: str
    tokens: list[Token]

    def render(self, format: Format = "text") -> str:
        """Return it as "text", "markdown", "bbcode", "proboards" or "html"."""
        return render(map_rows(self), format)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it to a .png or an .svg file, or as text to a .txt file."""
        if Path(path).suffix.lower() == ".txt":
            write_file(path, f"{self}\n", replace=True)
            return
        from affray.reports.charts import save
        from affray.reports.map_chart import map_chart

        save(map_chart(self.rows, [asdict(token) for token in self.tokens]), Path(path))

    def to_dict(self) -> dict[str, Any]:
        """Return what `affray fight map --json` prints."""
        return asdict(self)

    def __str__(self) -> str:
        return self.render()


def battle_map(ground: MapView, fighters: Sequence[Status]) -> BattleMap:
    """The map with a token for each of these fighters who is standing or down."""
    labels: list[str] = []
    for fighter in fighters:  # the fallen keep theirs, so that nobody's changes
        labels.append(next(label for label in _labels_for(fighter.name) if label not in labels))
    tokens = [
        Token(me.name, me.side, label, me.at, me.cells, me.down)
        for me, label in zip(fighters, labels, strict=True)
        if me.at and (me.standing or me.down)
    ]
    return BattleMap(**vars(ground), tokens=tokens)


def _labels_for(name: str) -> Iterator[str]:
    """Labels from the best on. They are ASCII, which is one column wide and inert in any markup.

    None looks like a cell, or like the `map_label` of someone else.
    """
    first, *others = re.findall(r"[A-Za-z]", name) or ["X"]
    yield from filter(None, [map_label(name)])
    yield from (first.upper() + other.lower() for other in others or [""])
    yield from (first.upper() + other for other in ascii_lowercase)
    yield from map("".join, product(ascii_lowercase, repeat=2))
    yield from map(str, count(1))


def map_rows(drawn: BattleMap, whole: bool = True) -> list[TextRow]:
    """The map as lines of text, and its key. Unless `whole`, a big one is cut to the fighters."""
    marks = {
        (column, row): mark
        for row, line in enumerate(drawn.rows, 1)
        for column, mark in enumerate(line, 1)
    }
    taken = {spot: token.label for token in drawn.tokens for spot in _spots_of(token)}
    columns = _span(len(drawn.rows[0]), [] if whole else [column for column, _ in taken])
    rows = _span(len(drawn.rows), [] if whole else [row for _, row in taken])
    lines = [("", [column_name(column) for column in columns])]
    lines += [(str(y), [taken.get((x, y), marks[x, y]) for x in columns]) for y in rows]
    width = len(str(rows[-1]))
    texts = (f"{head:>{width}} {' '.join(f'{it:<2}' for it in cells)}" for head, cells in lines)
    names = ", ".join(f"{it.label} {it.name}{' (down)' * it.down}" for it in drawn.tokens)
    key = f"{names}. A cell is {drawn.cell}.".removeprefix(". ")
    return [*(TextRow("drawing", text.rstrip()) for text in texts), TextRow("item", key)]


def _spots_of(token: Token) -> list[tuple[int, int]]:
    corner, steps = cell_named(token.at), range(token.cells)
    return [(column_of(corner) + x, row_of(corner) + y) for x in steps for y in steps]


def _span(length: int, used: list[int]) -> range:
    if length <= _WIDEST_STATUS or not used:
        return range(1, length + 1)
    return range(max(1, min(used) - _MARGIN), min(length, max(used) + _MARGIN) + 1)


def picture_of(drawn: BattleMap) -> bytes:
    """A map as a PNG."""
    with tempfile.TemporaryDirectory() as folder:
        drawn.save(file := Path(folder) / "map.png")
        return file.read_bytes()
