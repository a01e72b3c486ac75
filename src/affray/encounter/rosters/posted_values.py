"""Finding labelled values in a line of a posted sheet, such as `Strength: 25 | Speed - 32`."""

import re
from collections.abc import Callable, Iterator

from affray.encounter.rosters.cells import fault_in
from affray.encounter.rosters.columns import Column, Headings
from affray.engine.schema.key_types import classes_in, key_types_of
from affray.engine.schema.keys import Keyword
from affray.engine.system import System

Pair = tuple[str, str]  # a label and its value; with no label, it is prose

_LABEL = r"[^\W\d][\w.' ]{0,39}?"
_MARKED = re.compile(rf"({_LABEL})\s*(?::|=|\s-+(?=\s))\s*(.*)")
_NUMBER = r"[+-]?\d[\dd+/ -]*?(?:\([^()]*\))?"
_UNMARKED = re.compile(rf"({_LABEL})\s+({_NUMBER})\.?")
# Outside brackets: a bar, a comma, the end of a sentence, or the gap from a number to a label.
_BETWEEN = re.compile(
    r"(\s*[|;,]\s*|\.\s+|(?<=[\d)])\s+(?=[^\W\d]+\s*(?:[:=]|[+-]?\d)))(?![^()]{0,200}\))"
)
_FRACTION = re.compile(r"(\d+) ?/ ?(\d+)")
_LONGEST_LINE = 2_000  # a longer one is prose


def pairs_in(text: str, is_known: Callable[[str], object]) -> list[Pair]:
    """A line's labelled values. Only a known label may do without a colon or the like."""
    if len(text) > _LONGEST_LINE:
        return [("", text)]
    pairs: list[Pair] = []
    pieces = ["", *_BETWEEN.split(text)]
    for gap, piece in zip(pieces[::2], pieces[1::2], strict=True):
        marked, bare = _MARKED.fullmatch(piece), _UNMARKED.fullmatch(piece)
        if found := marked or (bare if bare and is_known(bare[1]) else None):
            pairs.append((found[1].strip(), found[2].strip()))
        elif pairs and not gap.startswith((".", " |", "|")):
            pairs[-1] = pairs[-1][0], pairs[-1][1] + gap + piece
        else:
            pairs.append(("", piece))
    return [(label, value.removesuffix(".").strip()) for label, value in pairs]


def whole_of(value: str) -> str:
    """The maximum in a value such as `22/30`; or else the value."""
    return found[2] if (found := _FRACTION.fullmatch(value)) else value


def split_item(text: str, is_known: Callable[[str], object]) -> tuple[str, list[Pair]]:
    """The name that a line about a technique or the like starts with, and its labelled values."""
    name, *rest = re.split(r"\s+-+\s+|\s*[:|,]\s*|\s+\(", text, maxsplit=1)
    described = "".join(rest)
    is_bracketed = described.count(")") > described.count("(")
    return name.strip(), pairs_in(
        described.replace(")", "") if is_bracketed else described, is_known
    )


def with_unit_apart(
    column: Column, value: str, known: Headings, system: System
) -> Iterator[tuple[Column, str]]:
    """A value of an item's. In `8 Energy`, a word that just one other key takes goes to that."""
    number, _, word = value.partition(" ")
    owner = known.column_for(
        " ".join(it if isinstance(it, str) else "1" for it in column.path[:-1])
    )
    if number.isdecimal() and word.isalpha() and owner and owner.holds.table:
        keys = key_types_of(owner.holds.table).items()
        others = [
            Column((*column.path[:-1], key), holds)
            for key, holds in keys
            if any(issubclass(each, Keyword) for each in classes_in(holds.hint))
        ]
        takers = [other for other in others if not fault_in(word, other, system)]
        if len(takers) == 1 and fault_in(value, column, system):
            yield from [(column, number), (takers[0], word)]
            return
    yield column, value
