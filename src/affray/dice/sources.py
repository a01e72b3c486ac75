"""Where chance comes from. The source behind a fight decides whether it is refereed or measured."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, NamedTuple, Self

from affray.compiler_hints import out_of_line
from affray.dice.sheet_dice import Dice
from affray.dice.throw_shape import LONGEST_RUN, ThrowShape, total_of

Bits = Annotated[int, "unsigned"]  # 64 bits that wrap, where other numbers would overflow
LOST, WON, WON_ON_TOP_FACE = range(3)
_LOT_SIZE = 1 << 20  # two lots of so many pick from a table, to one part in 10**12
_MASK = 0xFFFFFFFFFFFFFFFF
_GAMMA = 0x9E3779B97F4A7C15


class Scoring(NamedTuple):
    """How each die of a pool counts."""

    sides: int
    at_least: int  # the least face that is a success
    top: int = 1  # successes for the top face
    botch: int = 0  # successes that a 1 takes away


def successes_of_face(face: int, scoring: Scoring) -> int:
    """The successes that one face of a pool is worth, which are negative for a botch."""
    if face >= scoring.at_least:
        return scoring.top if face == scoring.sides else 1
    return -scoring.botch if face == 1 else 0


class OpposedRoll(NamedTuple):
    """A contest of one die plus a lead against another die, for a source that settles it whole."""

    sides: int
    top: int  # the face on which a win is told apart, or 0
    lead: int
    advantage: int
    their_sides: int
    their_advantage: int


def _better_or_worse(first: int, second: int, advantage: int) -> int:
    return max(first, second) if advantage > 0 else min(first, second)


@dataclass(slots=True)
class DiceSource:
    """The base of all sources of chance.

    Its methods are the draws that rules think in, so that a subclass may make each in one step.
    """

    def face(self, sides: int) -> int:
        """Roll one die, from 1 to `sides`."""
        raise NotImplementedError

    def lot(self, count: int) -> int:
        """Draw a lot, from 0 to `count - 1`. Nobody rolls it, so it is never typed."""
        return self.face(count) - 1

    def tactic_lot(self, count: int) -> int:
        """Draw a random tactic's pick, from 0 to `count - 1`."""
        return self.lot(count)

    def die(self, sides: int, advantage: int = 0) -> int:
        """Roll one die, with advantage as in `total`. With no sides it counts 0."""
        if sides <= 0:
            return 0
        face = self.face(sides)
        return _better_or_worse(face, self.face(sides), advantage) if advantage else face

    def die_for(self, outcome: Callable[[int], int], sides: int) -> int:
        """Roll one die, of which only the `outcome` of its face will matter."""
        return self.die(sides)

    def fudge(self) -> int:
        """Roll one Fudge die: -1, 0 or 1."""
        return self.face(3) - 2

    def total(self, dice: Dice, advantage: int = 0) -> int:
        """Roll dice. Advantage above 0 takes the better of two totals, and below 0 the worse."""
        return self.total_by_faces(dice, advantage)

    def total_by_faces(self, dice: Dice, advantage: int) -> int:
        """Roll `total` one face at a time, for a subclass that has no shorter way."""
        total = self._sum(dice)
        return _better_or_worse(total, self._sum(dice), advantage) if advantage else total

    def successes(self, count: int, scoring: Scoring) -> int:
        """Roll a pool of dice, and return its net successes, which are never below 0."""
        return self.successes_by_faces(count, scoring)

    def successes_by_faces(self, count: int, scoring: Scoring) -> int:
        """Roll `successes` one face at a time, for a subclass that has no shorter way."""
        net = 0
        for _ in range(count):
            net += successes_of_face(self.face(scoring.sides), scoring)
        return max(0, net)

    def throw(self, throw: ThrowShape) -> int:
        """Roll dice whose numbers were worked out in the fight."""
        return self.throw_by_faces(throw)

    @out_of_line
    def throw_by_faces(self, throw: ThrowShape) -> int:
        """Roll `throw` one face at a time, in the order in which `affray roll` does."""
        faces = [self.face(throw.sides) for _ in range(throw.dice)]
        for index in range(throw.dice):
            while faces[index] <= throw.reroll:
                faces[index] = self.face(throw.sides)
                if throw.rerolls_once:
                    break
        for index in range(throw.dice):
            face, run = faces[index], 0
            while 0 < throw.explode <= face and run < LONGEST_RUN:
                face, run = self.face(throw.sides), run + 1
                if throw.compounds:
                    faces[index] += face
                else:
                    faces.append(face)
        return total_of(faces, throw)

    def has_branched(self) -> bool:
        """Whether it follows every way that dice can fall, and they have parted in this step.

        Rules may then pause in a long action, so that ways which come to the same can merge.
        """
        return False

    def settles_contests(self) -> bool:
        """Whether `contest` draws the outcome whole. Otherwise the two dice are rolled."""
        return False

    def contest(self, duel: OpposedRoll) -> int:
        """Draw LOST, WON or WON_ON_TOP_FACE. Only a source that `settles_contests` can."""
        assert self.settles_contests()
        return LOST

    def by_notation(self, dice: Dice) -> int:
        """Roll dice that are more than a plain sum, by one pick from their table of totals."""
        spot = (self.lot(_LOT_SIZE) + (self.lot(_LOT_SIZE) + 0.5) / _LOT_SIZE) / _LOT_SIZE
        low, high = 0, len(dice.table) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if spot < dice.at_most[middle] else (middle + 1, high)
        return dice.table[low].total

    def _sum(self, dice: Dice) -> int:
        if dice.table:
            return self.by_notation(dice)
        total = dice.plus
        for handful in dice.handfuls:
            for _ in range(handful.count):
                total += handful.sign * self.face(handful.sides)
        return total

    def announce(self, label: int, roller: int) -> None:
        """Tell the source who makes the next roll, and what it is for."""

    def modifier(self, label: int, roller: int) -> int:
        """What a game master added to this roller's latest roll of this label."""
        return 0

    def result(self, drawn: int, bonus: int) -> int:
        """Finish a roll, and return what was drawn plus the bonus from effects."""
        return drawn + bonus


def _scramble(bits: Bits) -> Bits:
    """The output function of SplitMix64."""
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _MASK
    return bits ^ (bits >> 31)


def _below(count: int, bits: Bits) -> int:
    # 43 bits times a million faces still fits a signed word.
    return ((_scramble(bits) >> 21) * count) >> 43


@dataclass(slots=True)
class FastDice(DiceSource):
    """The source for simulation. A fight's dice depend only on the seed and its number."""

    key: Bits = 0
    faces: Bits = 0  # the state of the generator of faces
    tactic_bits: Bits = 0  # the state of a second one, so that random tactics change no faces

    @classmethod
    def seeded(cls, seed: int) -> Self:
        """The source for a seed. Call `start_fight` before each fight."""
        return cls(_scramble((seed + _GAMMA) & _MASK))

    def start_fight(self, fight_number: int) -> None:
        """Start the dice of the fight with this number."""
        self.faces = self.key ^ fight_number
        self.faces = _scramble(self.faces)
        self.tactic_bits = self.faces ^ _MASK

    def face(self, sides: int) -> int:
        self.faces = (self.faces + _GAMMA) & _MASK
        return _below(sides, self.faces) + 1

    def tactic_lot(self, count: int) -> int:
        self.tactic_bits = (self.tactic_bits + _GAMMA) & _MASK
        return _below(count, self.tactic_bits)
