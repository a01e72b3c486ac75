"""The base of the sources that roll one die at a time, and know each by its name."""

from affray.dice.parser import read_expression
from affray.dice.roller import Roller
from affray.dice.sheet_dice import Dice
from affray.dice.sources import DiceSource


class NamedDice(DiceSource):
    """A source that turns every roll into calls of `face_of`."""

    __slots__ = ()

    def face_of(self, die: str) -> int:
        """Roll the die of this name, such as `d20` or `dF`."""
        raise NotImplementedError

    def face(self, sides: int) -> int:
        return self.face_of(f"d{sides}")

    def fudge(self) -> int:
        return self.face_of("dF")

    def by_notation(self, dice: Dice) -> int:
        return Roller(self).roll(read_expression(dice.notation))[0]
