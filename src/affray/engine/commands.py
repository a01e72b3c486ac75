"""Declaring the words of a game's commands."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Item:
    """One of the fighter's own things, by name. It fills `action.item`."""

    label: str  # as in usage: TECHNIQUE
    noun: str  # as in errors: "defensive technique"
    names: Callable[[Any], Mapping[str, int]]  # (fighter): each name, with its index
    optional: bool = False
    # (fighter, index): whether its player may know of it. If not, no message gives it away.
    is_known: Callable[[Any, int], bool] = lambda me, index: True

    def __str__(self) -> str:
        return f"[{self.label}]" if self.optional else self.label


def listed_under(
    key: str, wanted: Callable[[Any], object] = lambda each: True
) -> Callable[[Any], dict[str, int]]:
    """For `Item.names`: the wanted things in one list of the sheet."""
    return lambda me: {
        str(each.name): index for index, each in enumerate(getattr(me.sheet, key)) if wanted(each)
    }


@dataclass(frozen=True)
class Target:
    """A fighter, or a way to pick one. It may always be left out."""

    label: str = "TARGET"

    def __str__(self) -> str:
        return f"[{self.label}]"


@dataclass(frozen=True)
class Direction:
    """`toward` or `away`. It fills `action.way`."""

    optional: bool = False

    def __str__(self) -> str:
        return "[toward|away]" if self.optional else "toward|away"


@dataclass(frozen=True)
class Amount:
    """A number from 1 up, which may be left out; after a word if it has one, as in `burn 2`."""

    label: str
    word: str = ""
    fills: Literal["amount", "spend"] = "amount"

    def __str__(self) -> str:
        return f"[{self.word} {self.label}]" if self.word else f"[{self.label}]"


Part = Item | Target | Direction | Amount | str  # a str is that very word


@dataclass(frozen=True)
class Command:
    verb: int
    word: str
    parts: tuple[Part, ...]
    help: str

    @property
    def usage(self) -> str:
        return " ".join([self.word, *map(str, self.parts)])
