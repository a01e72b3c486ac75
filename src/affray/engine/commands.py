"""The commands of a game, and the parts that follow a command's first word."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Item:
    """The part of a command that names one of the fighter's own things. It fills `action.item`.

    `names(me)` returns each name with its index; `listed_under` makes such a function. If
    `is_known(me, index)` is false, no message gives the thing away to its player. An optional item
    that is left out has index 0.
    """

    label: str  # what usage shows, such as "TECHNIQUE"
    noun: str  # what errors call it, such as "defensive technique"
    names: Callable[[Any], Mapping[str, int]]
    optional: bool = False
    is_known: Callable[[Any, int], bool] = lambda me, index: True
    word: str = ""  # a small word, such as "with", that is written before its name

    def __str__(self) -> str:
        text = f"{self.word} {self.label}".strip()
        return f"[{text}]" if self.optional else text


def listed_under(
    key: str, wanted: Callable[[Any], object] = lambda each: True
) -> Callable[[Any], dict[str, int]]:
    """Return an `Item.names` function for the things in the sheet's list called `key`.

    Only those for which `wanted(thing)` is true can be named. Each keeps its index in the list.
    """
    return lambda me: {
        str(each.name): index for index, each in enumerate(getattr(me.sheet, key)) if wanted(each)
    }


@dataclass(frozen=True)
class Target:
    """The part of a command that names a fighter. It fills `action.target`.

    A player may instead write how to pick one, such as `nearest`, or leave it out for the usual
    target. With `or_cell`, on a map they may write `at E6`: see `System.area`.
    """

    label: str = "TARGET"
    or_cell: bool = False

    def __str__(self) -> str:
        return f"[{self.label}]"


@dataclass(frozen=True)
class Direction:
    """The part of a command that is `toward`, `away` or `to E6`. It fills `action.way`."""

    optional: bool = False

    def __str__(self) -> str:
        return "[toward|away]" if self.optional else "toward|away"


@dataclass(frozen=True)
class Amount:
    """The part of a command that is a number from 1 up. Left out, it is 0.

    With a `word`, the number follows that word, as in `burn 2`. `fills` is the field of the action
    that gets it. With `gm_only`, a post from a player's seat may not give it. If the number picks
    from a list, `names(fight, me)` says what each stands for, so that a screen can offer those.
    """

    label: str
    word: str = ""
    fills: Literal["amount", "spend"] = "amount"
    gm_only: bool = False
    names: Callable[[Any, Any], Sequence[str]] | None = None

    def __str__(self) -> str:
        return f"[{self.word} {self.label}]" if self.word else f"[{self.label}]"


@dataclass(frozen=True)
class With:
    """The part of a command that says what to do it with, as in `with rapier`.

    It fills `action.amount`, so a command can have an `Item` too. `names(me)` lists what can be
    named. The first is 1, and left out it is 0.
    """

    label: str
    noun: str
    names: Callable[[Any], Sequence[str]]

    def __str__(self) -> str:
        return f"[with {self.label}]"


Part = Item | Target | Direction | Amount | With | str  # a str is a fixed word
MOVE_PARTS = Direction(), Target("FIGHTER"), Amount("DISTANCE")


@dataclass(frozen=True)
class Command:
    """A command that players can type: a word, and then its parts in order.

    The engine reads it into an `Action` with this `verb`. Commands may share a word, but not a
    verb. Last parts that each start with a word, as `burn 2` does, may be typed in any order.
    """

    verb: int
    word: str
    parts: tuple[Part, ...]
    help: str

    @property
    def usage(self) -> str:
        """How the command is written, such as `use TECHNIQUE [TARGET]`."""
        return " ".join([self.word, *map(str, self.parts)])
