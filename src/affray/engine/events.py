"""What happens in a fight. Rules note events; only an event's own sentence puts it into words."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple, Self, dataclass_transform, get_type_hints


class Reveals(NamedTuple):
    """Marks a field as giving away a value of the fighter in another field."""

    whose: str


Own = Annotated[int, Reveals("who")]
Theirs = Annotated[int, Reveals("target")]


class Withheld(int):
    """Stands in for a number that the reader may not see."""

    def __str__(self) -> str:
        return "?"


@dataclass_transform()
@dataclass
class Event:
    """A subclass lists its fields as a dataclass does. Compiled rules never build one."""

    def __init_subclass__(cls) -> None:
        dataclass(cls)

    @property
    def kind(self) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "-", type(self).__name__).lower()

    def sentence(self) -> str:
        raise NotImplementedError

    def withholding(self, hidden: Collection[int]) -> Self:
        """This event, without the values of the fighters with these ids."""
        changes: dict[str, object] = {}
        for name, hint in get_type_hints(type(self), include_extras=True).items():
            value = getattr(self, name)
            if isinstance(value, Event):
                changes[name] = value.withholding(hidden)
            for mark in getattr(hint, "__metadata__", ()):
                if isinstance(mark, Reveals) and getattr(self, mark.whose).id in hidden:
                    changes[name] = Withheld(1)  # not 0, so that no term drops out of a sum
        return replace(self, **changes)


def less(amount: int, what: str) -> str:
    """A term of a sum, like ` - 5 reduction`, or nothing when it is 0."""
    if not amount:
        return ""
    return f" - {amount} {what}" if amount > 0 else f" + {-amount} {what}"
