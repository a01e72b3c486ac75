"""Every way that the dice can fall in one step of a fight."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from math import prod

from affray.dice.sources import DiceSource
from affray.engine.actions import Action
from affray.engine.copying import clone
from affray.engine.flow import act
from affray.engine.state import AnyFight


@dataclass(slots=True)
class PathDice(DiceSource):
    """Follows a path of faces, and extends it with 1s."""

    faces: list[int] = field(default_factory=list)
    sides: list[int] = field(default_factory=list)
    depth: int = 0

    def face(self, sides: int) -> int:
        if self.depth == len(self.faces):
            self.faces.append(1)
            self.sides.append(sides)
        self.depth += 1
        return self.faces[self.depth - 1]

    def turn_over(self) -> bool:
        """Move on to the next path, like an odometer. False after the last."""
        while self.faces and self.faces[-1] == self.sides[-1]:
            self.faces.pop()
            self.sides.pop()
        if self.faces:
            self.faces[-1] += 1
        self.depth = 0
        return bool(self.faces)


def outcomes(
    fight: AnyFight, step: Callable[[AnyFight], object]
) -> Iterator[tuple[Fraction, AnyFight]]:
    """A copy of the fight after `step`, with its chance, for each path of the dice."""
    dice, idle = PathDice(), DiceSource()
    while True:
        after = clone(fight)
        after.dice, after.log = dice, None
        step(after)
        after.dice = idle
        yield Fraction(1, prod(dice.sides)), after
        if not dice.turn_over():
            return


def preview(fight: AnyFight, action: Action) -> dict[int, Fraction]:
    """The chance of each loss of health to an attack's target, once it is played to its end."""

    def play_out(copy: AnyFight) -> None:
        act(copy, action)
        copy.system.settle(copy, copy.fighters[action.target])

    chances: dict[int, Fraction] = {}
    for chance, after in outcomes(fight, play_out):
        loss = after.fighters[action.target].taken - fight.fighters[action.target].taken
        chances[loss] = chances.get(loss, 0) + chance
    return dict(sorted(chances.items()))
