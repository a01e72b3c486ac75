"""What happens in a fight. Rules note events; only an event's own sentence puts it into words."""

import re
from collections.abc import Collection
from dataclasses import dataclass, fields
from functools import cache
from typing import Annotated, Any, NamedTuple, Self, dataclass_transform, get_type_hints

from affray.dice.recorded import Rolled
from affray.engine.actions import NOBODY


class Reveals(NamedTuple):
    """Marks an event's field as showing a value of the fighter who is in the field `whose`."""

    whose: str
    is_health: bool = False  # a game master can withhold health alone


Own = Annotated[int, Reveals("who")]  # an event's field that shows a value of its fighter `who`
Theirs = Annotated[int, Reveals("target")]  # an event's field that shows a value of its `target`
OwnHealth = Annotated[int, Reveals("who", is_health=True)]


def health_mark(id: int) -> int:
    """What stands for a fighter's health alone, among the ids of those whose numbers are hidden."""
    return ~id


ANYONE = 1 << 40  # among those ids too, whenever there are any: a number that anyone may be behind


class Facts(NamedTuple):
    """An event as data. The fighters are given by id, or as NOBODY."""

    actor: int
    target: int
    amount: int | None
    data: dict[str, Any]


class Withheld(int):
    """Stands in for a number that the reader may not see."""

    def __str__(self) -> str:
        return "?"


@dataclass_transform()
@dataclass
class Event:
    """Something that happened, which rules pass to `fight.note`.

    A subclass lists its fields as a dataclass does, and defines `sentence`. Its class name gives
    its `kind` in JSON. Compiled rules never build one.

    If `hidden` is true, it is told only on request and never to players. A subclass may make
    `hidden` a field, which must then be its last. If `shows_everyone` is true, players see it only
    while no fighter, and no fighter's numbers, are hidden from them.
    """

    heads_a_turn = False  # whether the events that follow are set out under it
    hidden = False
    shows_everyone = False
    is_detail = False  # whether it is told only to a designer who asks for every step

    def __init_subclass__(cls) -> None:
        dataclass(cls)

    @property
    def kind(self) -> str:
        """The class's name as JSON gives it, such as `turn-began` for TurnBegan."""
        return _hyphenated(type(self).__name__)

    def sentence(self) -> str:
        """Return the event in words. Every subclass must define this."""
        raise NotImplementedError

    def facts(self) -> Facts:
        """Return the event as data: its fields `who`, `target` and `amount`, and then the rest."""
        data = {each.name: getattr(self, each.name) for each in fields(self)}
        actor, target = (getattr(data.pop(name, None), "id", NOBODY) for name in ("who", "target"))
        data.pop("hidden", None)
        return Facts(actor, target, data.pop("amount", None), data)

    def withholding(self, hidden: Collection[int]) -> Self:
        """Return a copy that shows "?" for the values of the fighters with these ids."""
        event = object.__new__(type(self))  # `copy` is slow, and a line is withheld many ways
        vars(event).update(vars(self))
        kind: type = type(self)
        for name, value in vars(self).items():
            if isinstance(value, Event):
                setattr(event, name, value.withholding(hidden))
        for name, mark in _revealing(kind):
            if not self._owners(mark).isdisjoint(hidden):
                setattr(event, name, _withheld(getattr(self, name)))
        return event

    def revealed_fighters(self) -> set[int]:
        """Return the ids of the fighters whose values it shows, and any `health_mark`."""
        kind: type = type(self)
        inner = [it.revealed_fighters() for it in vars(self).values() if isinstance(it, Event)]
        return set[int]().union(*inner, *(self._owners(mark) for _, mark in _revealing(kind)))

    def _owners(self, mark: Reveals) -> set[int]:
        id = getattr(self, mark.whose).id
        return {id, health_mark(id)} if mark.is_health else {id}


@cache
def _hyphenated(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "-", name).lower()


@cache
def _revealing(kind: type) -> list[tuple[str, Reveals]]:
    """Each field that gives a value away, with the mark that says whose."""
    return [
        (name, mark)
        for name, hint in get_type_hints(kind, include_extras=True).items()
        for mark in getattr(hint, "__metadata__", ())
        if isinstance(mark, Reveals)
    ]


def _withheld(value: Any) -> Any:
    """Replace every number and text in a value with a stand-in that prints as "?"."""
    if isinstance(value, tuple):
        parts = map(_withheld, value)
        return tuple(parts) if type(value) is tuple else type(value)(*parts)
    if isinstance(value, str):
        return "?"
    return Withheld(1) if isinstance(value, int) else value  # not 0, so no term drops from a sum


def less(amount: int, what: str) -> str:
    """Return a term to subtract, like " - 5 reduction"; with "+" if negative, and "" for 0."""
    if not amount:
        return ""
    return f" - {amount} {what}" if amount > 0 else f" + {-amount} {what}"


def plus(amount: int, what: str) -> str:
    """Return a term to add, like " + 2 bonus"; with "-" if negative, and "" for an unrolled 0."""
    if isinstance(amount, Rolled):  # a roll is always shown
        return f" + {amount} {what}"
    return less(-amount, what) if amount < 0 else less(amount, what).replace("-", "+", 1)
