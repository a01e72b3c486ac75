"""Matching the words that people type, and putting words together for them to read."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache

# What phones, forums and word processors put in place of the keyboard's own marks.
_PLAIN = str.maketrans(
    "\u2018\u2019\u201c\u201d\u201e\u2212\u2013\u2014\u00d7\u00f7\u00a0\u202f",
    '\'\'"""---*/  ',
    "\u200b\ufeff",
)
_MOST_LISTED = 12


def plain(text: str) -> str:
    """The text with typographic quotes, dashes and spaces as their keyboard forms."""
    return text.translate(_PLAIN)


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The form in which names and keys are compared: `Max Rounds` is `max_rounds`."""
    text = unicodedata.normalize("NFKC", plain(text)).casefold()
    return re.sub(r"[\s_-]+", "_", text.strip())


def name_endings(name: str) -> list[str]:
    """A name's endings by whole words, folded, which also call it. None starts with a number."""
    words = fold(name).split("_")
    return ["_".join(words[at:]) for at in range(1, len(words)) if not words[at].isdecimal()]


def map_label(name: str) -> str:
    """What a map calls a numbered fighter: `3g` for Goblin 3, as `G3` is a cell. Or else ""."""
    found = re.fullmatch(r"([A-Za-z]).* ([0-9])", name)
    return found[2] + found[1].lower() if found else ""


def listing(words: Iterable[str], last: str = "and", most: int = _MOST_LISTED) -> str:
    """The words as `a, b and c`, cut short when they are more than `most`."""
    items = list(words)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}"


def plural(count: int, noun: str) -> str:
    """A count with its noun, as `1 round` or `2 rounds`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def side_does(side: str, many: str, one: str) -> str:
    """A side as the subject of a verb: "the raiders win", but "side red wins"."""
    is_plural = side.endswith("s") and not side.endswith("ss") and " " not in side
    return f"the {side} {many}" if is_plural else f"side {side} {one}"


def quoted(value: object) -> str:
    """A user's value as it can stand in a message: short, and with no control characters."""
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A question that names the closest known word, or "" if none is close.

    It names all that are as close and differ from it only by a number, as a group's names do.
    """
    by_form, form = {fold(word): word for word in known}, fold(typed)
    if not (close := get_close_matches(form, by_form, n=1, cutoff=0.66)):
        return ""

    def likeness(other: str) -> tuple[str, float]:
        return re.sub(r"[0-9]+", "", other), SequenceMatcher(None, other, form).ratio()

    best = likeness(close[0])
    meant = (f"'{word}'" for other, word in by_form.items() if likeness(other) == best)
    return f"Did you mean {listing(meant, 'or', most=5)}?"


def suggest(typed: str, known: Iterable[str]) -> str:
    """The likely fix for a word that is not among the known ones."""
    words = {fold(word): word for word in known}.values()
    return did_you_mean(typed, words) or (f"Choose from {listing(words, 'or')}." if words else "")


def look_alike(one: str, other: str) -> bool:
    """Whether the words that two names do not share are nearly the same, and are not numbers."""
    ours, theirs = (re.findall(r"[^\W\d_]+|\d+", fold(name)) for name in (one, other))
    short, long = sorted(
        ("".join(word for word in a if word not in b) for a, b in ((ours, theirs), (theirs, ours))),
        key=len,
    )
    if not short or (short + long).isdecimal():
        return bool(ours) and "".join(ours) == "".join(theirs)
    is_close = SequenceMatcher(None, short, long).ratio() >= 0.75 and short[0] == long[0]
    return is_close or sorted(short) == sorted(long) or (len(short) > 2 and long.startswith(short))
