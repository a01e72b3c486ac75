"""Which dice a roll still needs, so that a person can be asked for them all at once."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from affray.dice.named_dice import NamedDice
from affray.dice.sources import DiceSource
from affray.dice.typed_faces import faces_on

_MOST_ASKED = 100  # at once


class _EnoughError(Exception):
    pass


class _Rehearsal(NamedDice):
    """Gives the faces that have fallen, and then always one at the same height on its die."""

    def __init__(self, fallen: Sequence[int], height: float) -> None:
        self._fallen, self._height, self.asked = list(fallen), height, list[str]()

    def face_of(self, die: str) -> int:
        if self._fallen:
            return self._fallen.pop(0)
        if len(self.asked) == _MOST_ASKED:
            raise _EnoughError
        self.asked.append(die)
        return faces_on(die)[round(self._height * (len(faces_on(die)) - 1))]


def dice_still_needed(roll: Callable[[DiceSource], int], fallen: Sequence[int]) -> tuple[str, ...]:
    """The dice that follow these faces, but none that only an explosion or a reroll calls for."""
    rehearsals = [_Rehearsal(fallen, height) for height in (0.5, 0.75, 0, 1)]
    for each in rehearsals:
        with suppress(_EnoughError, ValueError):
            roll(each)
    return tuple(min(rehearsals, key=lambda each: len(each.asked)).asked)
