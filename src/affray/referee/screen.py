"""The game master's screen: what the players may not see."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from affray.engine.state import Timed
from affray.referee.narration import Line, Told


class Concealed(NamedTuple):
    bearer: int
    effect: str
    rolls: tuple[str, ...]  # the labels of those that it changes


@dataclass(frozen=True)
class Screen:
    hidden: tuple[int, ...] = ()  # fighters who are not known to exist
    veiled: tuple[int, ...] = ()  # fighters whose health and other numbers are not known
    concealed: tuple[Concealed, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.hidden or self.veiled or self.concealed)

    def __or__(self, other: "Screen") -> "Screen":
        return Screen(
            self.hidden + other.hidden, self.veiled + other.veiled, self.concealed + other.concealed
        )

    def but_for(self, own: Collection[int]) -> "Screen":
        """A player sees their own fighters."""
        return replace(
            self,
            hidden=tuple(each for each in self.hidden if each not in own),
            veiled=tuple(each for each in self.veiled if each not in own),
        )

    def conceals(self, timed: Timed) -> bool:
        return any(each[:2] == (timed.bearer, timed.effect.name) for each in self.concealed)

    def show(self, told: Told) -> Line | None:
        """The one filter: a line as the players get it, if they do."""
        if told.line.hidden or not set(told.about).isdisjoint(self.hidden):
            return None
        return replace(told.line, text=told.text_without(self.veiled)) if self.veiled else told.line
