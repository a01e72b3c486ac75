"""The labels that mark a posted line as a command, such as `Attack:`."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from affray.words import fold

ANSWERS = ("reaction", "defence", "defense", "response", "answer")
MOVES = ("move", "movement")
ACTIONS = ("attack", "action", "technique", "spell", "ability", "skill", "support", "command")

_USUAL = (*ANSWERS, *MOVES, *ACTIONS)
_PICTOGRAMS = r"[\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff ]*+"
_LABEL = re.compile(
    rf"(?i){_PICTOGRAMS}(?:(?:main|bonus|free|extra|first|second|third|\d\w\w) )?"
    r"([^\W\d][\w-]*?)(?:\(s\))?(?: ?#?\d{1,2})?\s*(?::|\s-+\s|$)\s*(.*)"
)


def label_in(text: str, words: Collection[str] = ()) -> tuple[str, str] | None:
    """A line's label and what follows it, if that is a usual one or one of these words."""
    found = _LABEL.fullmatch(text)
    for label in (fold(found[1]), fold(found[1]).removesuffix("s")) if found else ():
        if found and label in (*_USUAL, *words):
            return label, found[2]
    return None


def misspelt_label(text: str) -> tuple[str, str] | None:
    """The word that a line has in a label's place, and the usual label that it nearly is."""
    if not ((found := _LABEL.fullmatch(text)) and found[2]):
        return None
    # A slip seldom changes the first letter, and `Faction` is no slip for `Action`.
    alike = [label for label in _USUAL if label[0] == fold(found[1])[0]]
    close = get_close_matches(fold(found[1]), alike, 1, 0.82)
    return (found[1], close[0]) if close else None
