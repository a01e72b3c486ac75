"""Reading a feature by crossing out each clause that is understood.

If anything but joining words is left, the feature is not played in full.
"""

import re
from functools import lru_cache

from affray.systems.srd5.importer.stat_block import ABILITIES, SIZES
from affray.words import plain

DAMAGE_TYPES = (
    "acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing", "poison",
    "psychic", "radiant", "slashing", "thunder",
)  # fmt: skip
_COUNTING = "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"
NUMBERS = {"a": 1, "an": 1, "once": 1, "twice": 2} | {w: n for n, w in enumerate(_COUNTING, 1)}
# What `<name>` stands for in a pattern.
_PARTS = {
    "dice": r"(\d+(?: \(\d*d\d+(?: ?[+-] ?\d+)?\)|d\d+(?: ?[+-] ?\d+)?)?)",
    "type": f"({'|'.join(DAMAGE_TYPES)})",
    "ability": f"({'|'.join(ABILITIES)})",
    "size": f"({'|'.join(SIZES)})",
    "number": rf"\b({'|'.join(NUMBERS)}|\d\d?)\b",
    "feet": r"(\d+)[ -]?(?:ft\b|feet|foot)",
    "it": r"\b(?:the (?:[\w'-]+ ){0,2}?[\w'-]+|it|he|she)\b",  # the monster, or its target
    "its": r"(?:its|his|her|their)",
    "rest": r"[^.]*",  # of the sentence
}
_JOINING = {
    "a", "addition", "also", "an", "and", "be", "become", "becomes", "can", "creature", "if", "in",
    "is", "it", "its", "make", "makes", "must", "of", "on", "or", "target", "that", "the", "then",
    "this", "to", "with",
}  # fmt: skip


@lru_cache(maxsize=512)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"<(\w+)>", lambda part: _PARTS[part[1]], pattern))


class Prose:
    """A feature's text, in lower case and with no markup."""

    def __init__(self, text: str) -> None:
        text = " ".join(re.sub(r"[*_]", "", plain(text)).lower().split())
        self.text = re.sub(r"\bft\.(?= (?:hit:|each|the|a|if)\b)", "ft .", text).replace(
            "ft.", "ft"
        )

    def has(self, pattern: str) -> re.Match[str] | None:
        return _compiled(pattern).search(self.text)

    def take(self, pattern: str) -> re.Match[str] | None:
        """Cross out the first match of a pattern, and return it."""
        if match := self.has(pattern):
            self.text = f"{self.text[: match.start()]} ~ {self.text[match.end() :]}"
        return match

    def take_all(self, *patterns: str) -> None:
        for pattern in patterns:
            self.text = _compiled(pattern).sub(" ~ ", self.text)

    def reword(self, pattern: str, usual: str) -> None:
        """Put the books' usual words in place of each match."""
        self.text = _compiled(pattern).sub(usual, self.text)

    @property
    def is_understood(self) -> bool:
        return not self.unread

    @property
    def unread(self) -> str:
        """The clauses that are left, but for those of only joining words."""
        left = (each.strip(" .,:;") for each in self.text.split("~"))
        return " ... ".join(it for it in left if not _JOINING.issuperset(re.findall(r"[\w']+", it)))


def dice_in(text: str) -> str:
    """The notation in a `<dice>`: that in its brackets, if it has any."""
    return text.rpartition("(")[2].strip(")").replace(" ", "")


def number_in(text: str) -> int:
    """The value of a `<number>`."""
    return NUMBERS.get(text) or int(text)
