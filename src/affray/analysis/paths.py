"""Every way that the dice can fall in one step of a fight."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from affray.analysis.imagined import imagined
from affray.compiler_hints import out_of_line
from affray.dice.sheet_dice import Dice, TotalChance
from affray.dice.sources import LOST, WON, WON_ON_TOP_FACE, DiceSource, OpposedRoll, Scoring
from affray.dice.throw_shape import ThrowShape, chances_of
from affray.engine.actions import Action
from affray.engine.copies import GrowingList
from affray.engine.flow import act
from affray.engine.state import AnyFight

_WIDEST_POOL = 20_000  # totals; a wider one is followed face by face
_WIDEST_THROW = 1_000  # dice times sides, likewise


class Fork(NamedTuple):
    """One draw along a path: which of its possible outcomes the path takes."""

    taken: int
    ways: int
    outcome: int = 0  # with `chance`, kept for a draw that is costly to work out again
    chance: float = 0.0


class PoolTable(NamedTuple):
    """Where the outcomes of one kind of dice pool are kept, once they have been worked out."""

    dice: int
    scoring: Scoring
    start: int  # among `pool_outcomes`
    ways: int


class ThrowTable(NamedTuple):
    """Likewise, for one kind of throw."""

    throw: ThrowShape
    start: int
    ways: int


@dataclass(slots=True)
class PathDice(DiceSource):
    """Dice that give every sequence of outcomes in turn, each with its `chance`.

    A run of the rules follows the path so far, and extends it by each new draw's first outcome. A
    whole sum, pool or contest is one draw.
    """

    chance: float = 1.0
    depth: int = 0
    forks: GrowingList[Fork] = field(default_factory=list)
    pools: GrowingList[PoolTable] = field(default_factory=list)
    throws: GrowingList[ThrowTable] = field(default_factory=list)
    pool_outcomes: GrowingList[TotalChance] = field(default_factory=list)

    def next_path(self) -> bool:
        """Move on to the next path, like an odometer. False after the last."""
        while self.forks and self.forks[-1].taken + 1 == self.forks[-1].ways:
            self.forks.pop()
        if self.forks:
            self.forks[-1] = Fork(self.forks[-1].taken + 1, self.forks[-1].ways)
        self.chance, self.depth = 1.0, 0
        return len(self.forks) > 0

    def one_of(self, chances: Sequence[float]) -> int:
        """Draw an index by these chances."""
        index = self._fork(len(chances))
        self.chance *= chances[index]
        return index

    def is_first_from_here(self) -> bool:
        """Whether no earlier path has had the same outcomes as this one has so far."""
        return self.depth >= len(self.forks)

    def face(self, sides: int) -> int:
        self.chance /= sides
        return self._fork(sides) + 1

    @out_of_line
    def die(self, sides: int, advantage: int = 0) -> int:
        if sides <= 0:
            return 0
        face = self._fork(sides) + 1
        self.chance *= _at_most(face, sides, advantage) - _at_most(face - 1, sides, advantage)
        return face

    def die_for(self, outcome: Callable[[int], int], sides: int) -> int:
        """Neighbouring faces with one outcome are one path, which shows the lowest of them."""
        if sides <= 1:
            return self.die(sides)
        lowest = highest = self._fork(sides) + 1
        fork = self.forks[self.depth - 1]
        if fork.chance == 0:
            shared = outcome(lowest)
            while highest < sides and outcome(highest + 1) == shared:
                highest += 1
            fork = Fork(highest - 1, sides, lowest, (highest - lowest + 1) / sides)
            self.forks[self.depth - 1] = fork
        self.chance *= fork.chance
        return fork.outcome

    @out_of_line
    def total(self, dice: Dice, advantage: int = 0) -> int:
        if not dice.outcomes:
            return self.total_by_faces(dice, advantage)
        index = self._fork(len(dice.outcomes))
        total, chance = dice.outcomes[index]
        if advantage:  # one roll is this total, and the other is equal to it or is dropped
            below = dice.at_most[index] - chance
            chance *= chance + 2 * (below if advantage > 0 else max(0.0, 1 - below - chance))
        self.chance *= chance
        return total

    @out_of_line
    def successes(self, count: int, scoring: Scoring) -> int:
        if count * (max(1, scoring.top) + scoring.botch) > _WIDEST_POOL:
            return self.successes_by_faces(count, scoring)
        table = self._pool_table(count, scoring)
        total, chance = self.pool_outcomes[table.start + self._fork(table.ways)]
        self.chance *= chance
        return total

    @out_of_line
    def throw(self, throw: ThrowShape) -> int:
        if throw.keeps or throw.dice * throw.sides > _WIDEST_THROW:
            return self.throw_by_faces(throw)
        index = 0
        while index < len(self.throws) and self.throws[index].throw != throw:
            index += 1
        if index == len(self.throws):
            chances, start = chances_of(throw), len(self.pool_outcomes)
            for total in range(len(chances)):
                if chances[total] > 0:
                    self.pool_outcomes.append(TotalChance(total, chances[total]))
            self.throws.append(ThrowTable(throw, start, len(self.pool_outcomes) - start))
        table = self.throws[index]
        total, chance = self.pool_outcomes[table.start + self._fork(table.ways)]
        self.chance *= chance
        return total

    def has_branched(self) -> bool:
        return self.depth > 0

    def settles_contests(self) -> bool:
        return True

    @out_of_line
    def contest(self, duel: OpposedRoll) -> int:
        if self.depth == len(self.forks):
            self.forks.append(_contest_fork(duel, 0))
        elif self.forks[self.depth].chance == 0:
            self.forks[self.depth] = _contest_fork(duel, self.forks[self.depth].taken)
        fork = self.forks[self.depth]
        self.depth += 1
        self.chance *= fork.chance
        return fork.outcome

    def _fork(self, ways: int) -> int:
        """The index of the outcome that this path takes at its next draw."""
        if ways == 1:
            return 0
        if self.depth == len(self.forks):
            self.forks.append(Fork(0, ways))
        self.depth += 1
        return self.forks[self.depth - 1].taken

    @out_of_line
    def _pool_table(self, count: int, scoring: Scoring) -> PoolTable:
        for table in self.pools:
            if table.dice == count and table.scoring == scoring:
                return table
        chances, zero = _net_chances(count, scoring), count * scoring.botch
        start = len(self.pool_outcomes)
        for index in range(zero):  # a net below 0 counts as 0
            chances[zero] += chances[index]
        for index in range(zero, len(chances)):
            if chances[index] > 0:
                self.pool_outcomes.append(TotalChance(index - zero, chances[index]))
        self.pools.append(PoolTable(count, scoring, start, len(self.pool_outcomes) - start))
        return self.pools[-1]


@out_of_line
def _contest_fork(duel: OpposedRoll, taken: int) -> Fork:
    """The fork that takes a contest's outcome of this index, among those that can happen."""
    sides, top, lead, advantage, their_sides, their_advantage = duel
    lost = won = on_top = 0.0
    for face in range(min(1, sides), sides + 1):
        chance = _at_most(face, sides, advantage) - _at_most(face - 1, sides, advantage)
        beats = _at_most(face + lead - 1, their_sides, their_advantage)
        lost += chance * (1 - beats)
        if 0 < face == top:
            on_top += chance * beats
        else:
            won += chance * beats
    fork, ways = Fork(taken, 0), 0
    for outcome, chance in ((LOST, lost), (WON, won), (WON_ON_TOP_FACE, on_top)):
        if chance > 0:
            fork = Fork(taken, 0, outcome, chance) if ways == taken else fork
            ways += 1
    return fork._replace(ways=ways)


def _at_most(face: int, sides: int, advantage: int) -> float:
    """The chance that a die shows no more than `face`. A die of no sides shows 0."""
    if sides <= 0:
        return 1.0 if face >= 0 else 0.0
    share = max(0, min(face, sides)) / sides
    if advantage == 0:
        return share
    return share * share if advantage > 0 else share * (2 - share)


def _net_chances(count: int, scoring: Scoring) -> list[float]:
    """The chance of each net number of successes, from the lowest, where every die is a 1."""
    sides, at_least, top, botch = scoring
    tops, ones = int(at_least <= sides), int(at_least > 1)
    hits = max(0, sides - max(1, at_least))
    blanks = sides - tops - ones - hits
    chances = [1.0]
    for _ in range(count):
        grown = [0.0] * (len(chances) + max(1, top) + botch)
        for faces, step in ((ones, 0), (blanks, botch), (hits, botch + 1), (tops, botch + top)):
            for index in range(len(chances)):
                grown[index + step] += chances[index] * faces / sides
        chances = grown
    return chances


class _UnpausedDice(PathDice):
    """For a step that is measured whole, so that rules must not pause in the middle of it."""

    def has_branched(self) -> bool:
        return False


def outcomes(
    fight: AnyFight, step: Callable[[AnyFight], object], dice: PathDice | None = None
) -> Iterator[tuple[float, AnyFight]]:
    """For each path of the dice, its chance and a copy of the fight after `step`."""
    dice, idle = dice or PathDice(), DiceSource()
    while True:
        after = imagined(fight, dice, fight.stop_after)
        step(after)
        after.dice = idle
        yield dice.chance, after
        if not dice.next_path():
            return


def preview(
    fight: AnyFight, action: Action, dice: PathDice | None = None, paths: float = inf
) -> dict[int, float]:
    """The chance of each loss of health for an attack's target, once it is played to its end."""

    def play_out(copy: AnyFight) -> None:
        act(copy, action)
        copy.system.settle(copy, copy.fighters[action.target])

    return losses(fight, action.target, play_out, dice, paths)


def losses(
    fight: AnyFight,
    fighter: int,
    step: Callable[[AnyFight], object],
    dice: PathDice | None = None,
    paths: float = inf,
) -> dict[int, float]:
    """The chance of each loss of health in a step. Empty if that takes more than so many paths."""
    chances: dict[int, float] = {}
    for count, (chance, after) in enumerate(outcomes(fight, step, dice or _UnpausedDice())):
        if count >= paths:
            return {}
        loss = after.fighters[fighter].taken - fight.fighters[fighter].taken
        chances[loss] = chances.get(loss, 0) + chance
    return dict(sorted(chances.items()))
