"""What exact odds add up, as a row of numbers to which each path of the dice adds its share."""

from dataclasses import dataclass, field
from typing import NamedTuple

from affray.analysis.endings import LONGEST_COUNTED
from affray.analysis.toll import Gauges, read_gauge
from affray.engine.state import AnyFight
from affray.engine.system import DRAW

# A row holds the chances of an end, a draw and each side's win, then five columns for each fighter,
# and then one for the change in each gauge.
ENDS, DRAWS, WINS = range(3)
DEALT, TAKEN, FALLS, HEALTH_CHANGE = range(4)
CASUALTY = 4  # a fighter's share of the change in the chance that any of their side has fallen
PER_FIGHTER = 5


class FighterBefore(NamedTuple):
    """How a fighter stood before a step."""

    health: int
    has_fallen: bool


@dataclass(slots=True)
class SolverSummary:
    """How far a solver has got, and what it has found. It stays small, so it is cheap to read."""

    sides: int
    rewards: list[float]  # expected, over the whole fight
    lengths: list[float]  # the chance to end in each round
    orders_taken: list[int]  # by fighter, a bit for each entry of their tactics that was used
    found: int = 0  # states
    explored: int = 0  # states whose every path has been walked
    paths: int = 0
    opening_paths: int = 0  # those of them from the first state
    cells: int = 0  # of memory in use
    round: int = 0  # that is being followed
    rounds: float = 0.0  # the expected length
    settled: bool = False  # whether the figures are final
    gauges: Gauges = field(default_factory=Gauges)
    readings: list[int] = field(default_factory=list)  # by gauge, before the step at hand

    @classmethod
    def blank(cls, fight: AnyFight, gauges: Gauges) -> "SolverSummary":
        sides, fighters = 1 + max(me.side for me in fight.fighters), len(fight.fighters)
        lengths = [0.0] * (LONGEST_COUNTED + 1)
        rewards = [0.0] * (WINS + sides + PER_FIGHTER * fighters + len(gauges.each))
        summary = cls(sides, rewards, lengths, [0] * fighters, round=fight.round)
        summary.gauges, summary.readings = gauges, [0] * len(gauges.each)
        return summary

    def rewards_of(self, fighter: int) -> list[float]:
        """One fighter's part of the row."""
        return self.rewards[WINS + self.sides + PER_FIGHTER * fighter :][:PER_FIGHTER]

    def count_length(self, length: int, chance: float) -> None:
        """Add a chance that the fight ends after so many rounds."""
        self.lengths[min(length, LONGEST_COUNTED)] += chance
        self.rounds += length * chance


def start_step(summary: SolverSummary, fight: AnyFight, before: list[FighterBefore]) -> None:
    """Zero the fighters' totals, and fill in `before` unless an earlier path of the step has."""
    is_new = not before
    for me in fight.fighters:
        me.dealt = me.taken = me.orders_taken = 0
        if is_new:
            before.append(FighterBefore(me.health, me.has_fallen))
    for index in range(len(summary.readings) if is_new else 0):
        summary.readings[index] = read_gauge(fight, summary.gauges, index)


def reward(
    summary: SolverSummary,
    rows: list[float],
    row: int,
    before: list[FighterBefore],
    fight: AnyFight,
    chance: float,
) -> None:
    """Add one path's share to the row that starts at `row`. The path has led to `fight`."""
    if fight.result >= DRAW:
        rows[row + ENDS] += chance
        rows[row + (DRAWS if fight.result == DRAW else WINS + fight.result)] += chance
    row += WINS + summary.sides
    for me in fight.fighters:
        health, had_fallen = before[me.id]
        summary.orders_taken[me.id] |= me.orders_taken
        if me.dealt or me.taken or me.health != health or me.has_fallen != had_fallen:
            rows[row + DEALT] += chance * me.dealt
            rows[row + TAKEN] += chance * me.taken
            rows[row + FALLS] += chance * (me.has_fallen - had_fallen)
            rows[row + HEALTH_CHANGE] += chance * (me.health - health)
            if me.has_fallen != had_fallen:
                rows[row + CASUALTY] += chance * _change_in_casualties(before, fight, me.id)
        row += PER_FIGHTER
    for index, reading in enumerate(summary.readings):
        rows[row + index] += chance * (read_gauge(fight, summary.gauges, index) - reading)


def _change_in_casualties(before: list[FighterBefore], fight: AnyFight, id: int) -> int:
    """1 if a side now has its first fallen, and -1 if it has none any more.

    It is counted for the first of that side who has fallen or risen in this step.
    """
    had_any = has_any = False
    for other in fight.fighters:
        if other.side == fight.fighters[id].side:
            if other.id < id and other.has_fallen != before[other.id].has_fallen:
                return 0
            had_any |= before[other.id].has_fallen
            has_any |= other.has_fallen
    return has_any - had_any
