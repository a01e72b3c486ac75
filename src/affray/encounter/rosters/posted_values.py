"""Finding labelled values in a line of a posted sheet, such as `Strength: 25 | Speed - 32`."""

import re
from collections.abc import Callable, Iterator

Pair = tuple[str, str]  # a label and its value; with no label, it is prose

_LABEL = r"[^\W\d][\w.' ]{0,39}?"
MARKED = re.compile(rf"({_LABEL})\s*(?::|=|\s-+(?=\s))\s*(.*)")
_NUMBER = r"[+-]?\d[\dd+/ -]*?(?:\([^()]*\))?"
_UNMARKED = re.compile(rf"({_LABEL})\s+({_NUMBER})\.?")
# Outside brackets: a bar, a comma, the end of a sentence, or the gap from a number to a label.
_BETWEEN = re.compile(
    r"(\s*[|;,]\s*|\.\s+|(?<=[\d)}])\s+(?=[^\W\d]+\s*(?:[:=]|[+-]?\d)))(?![^()]{0,200}\))"
)
_FRACTION = re.compile(r"(\d+) ?/ ?(\d+)")
_LONGEST_LINE = 2_000  # a longer one is prose


def pieces_of(text: str) -> Iterator[tuple[str, str]]:
    """The parts of a line, each after the gap before it. A table in curly brackets stays whole."""
    pieces = ["", *([text] if len(text) > _LONGEST_LINE else _BETWEEN.split(text))]
    held: list[str] = []
    for gap, piece in zip(pieces[::2], pieces[1::2], strict=True):
        held = [held[0], held[1] + gap + piece] if held else [gap, piece]
        if held[1].count("{") <= held[1].count("}"):
            yield held[0], held[1]
            held = []
    if held:
        yield held[0], held[1]


def goes_on(gap: str) -> bool:
    """Whether words with no label of their own, after this gap, belong to the value before."""
    return not gap.strip().startswith((".", "|"))


def pairs_in(text: str, is_known: Callable[[str], object]) -> list[Pair]:
    """A line's labelled values. Only a known label may do without a colon or the like."""
    if len(text) > _LONGEST_LINE:
        return [("", text)]
    pairs: list[Pair] = []
    for gap, piece in pieces_of(text):
        marked, bare = MARKED.fullmatch(piece), _UNMARKED.fullmatch(piece)
        if found := marked or (bare if bare and is_known(bare[1]) else None):
            pairs.append((found[1].strip(), found[2].strip()))
        elif pairs and goes_on(gap):
            pairs[-1] = pairs[-1][0], pairs[-1][1] + gap + piece
        else:
            pairs.append(("", piece))
    return [(label, value.removesuffix(".").strip()) for label, value in pairs]


def whole_of(value: str) -> str:
    """The maximum in a value such as `22/30`; or else the value."""
    return found[2] if (found := _FRACTION.fullmatch(value)) else value
