"""Copying and comparing fights. What can change is copied, and what is frozen is shared."""

from collections.abc import Hashable
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from typing import Annotated, Any, Generic, TypeVar

from affray.engine.events import Event

T = TypeVar("T")
GrowingList = Annotated[list[T], "growing"]  # starts empty, may get huge; not for a fight's state

# The fields that tell how a fight came to be as it is, and have no bearing on how it goes on.
HISTORY_FIELDS = frozenset({"dice", "log", "round", "dealt", "taken", "orders_taken"})


@cache
def mutable_fields(kind: type) -> tuple[str, ...]:
    """The fields of a dataclass that is not frozen; none for any other type, or an event."""
    if issubclass(kind, Event):
        return ()
    if is_dataclass(kind) and not kind.__dataclass_params__.frozen:  # type: ignore[attr-defined]
        return tuple(field.name for field in fields(kind))
    return ()


def clone(value: T) -> T:
    """Copy lists and changeable dataclasses at every depth, and share everything else."""
    kind: Any = type(value)
    if isinstance(value, list):
        return kind(map(clone, value))  # type: ignore[no-any-return]
    names = mutable_fields(kind)
    if not names:
        return value
    copy: T = object.__new__(kind)
    for name in names:
        part = getattr(value, name)
        setattr(copy, name, part if type(part) is int else clone(part))
    return copy


def state_key(value: object) -> Hashable:
    """A key that is equal for two copies of a fight that would go on alike."""
    if isinstance(value, int | str):
        return value
    if isinstance(value, list | tuple):
        return tuple(map(state_key, value))
    kind: Any = type(value)
    names = mutable_fields(kind)
    if not names:
        return id(value)
    return tuple(state_key(getattr(value, name)) for name in names if name not in HISTORY_FIELDS)


@dataclass(slots=True)
class Checkpoint(Generic[T]):
    """A state to start from again and again."""

    state: T

    def restore(self) -> T:
        """Return a copy of the state. Compiled, each copy overwrites the one before."""
        return clone(self.state)


@dataclass
class StateTable:
    """Gives each distinct state of a fight a number, and brings a state back by its number.

    Compiled code uses `CellStateTable` in its place, so the two must have the same methods.
    """

    _numbers: dict[Hashable, int] = field(default_factory=dict)
    _states: list[Any] = field(default_factory=list)

    def size(self) -> int:
        """Estimate the memory that the states take, in 64-bit cells."""
        return 100 * sum(len(state.fighters) for state in self._states[:1]) * len(self._states)

    def store(self, fight: Any) -> int:
        """Return the number of the fight's state, storing a copy under the next if it is new."""
        number = self._numbers.setdefault(state_key(fight), len(self._states))
        if number == len(self._states):
            dice, fight.dice = fight.dice, None
            self._states.append(clone(fight))
            fight.dice = dice
        return number

    def store_midway(self, fight: Any) -> int:
        """As `store`, for a fight that will go on changing. They differ only when compiled."""
        return self.store(fight)

    def keep_only_the_first(self) -> None:
        """Forget every state but number 0."""
        del self._states[1:]
        self._numbers = dict([next(iter(self._numbers.items()))])

    def load(self, number: int, like: Any) -> Any:
        """Return a stored state, with the dice of `like`. Compiled, this overwrites `like`."""
        fight = clone(self._states[number])
        fight.dice = like.dice
        return fight
