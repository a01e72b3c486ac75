"""Playing fights by their tactics and counting what happens. This runs interpreted or compiled."""

from dataclasses import dataclass, field, fields
from operator import add, or_
from typing import Any

from affray.analysis.endings import LONGEST_COUNTED
from affray.analysis.toll import Gauges, gauges_for, read_gauge
from affray.engine.copies import Checkpoint
from affray.engine.flow import act, advance, begin
from affray.engine.state import AnyFight
from affray.engine.system import DRAW
from affray.engine.tactics import choose

_COMBINED_BY: dict[str, Any] = {"last_draw": max, "last_casualty": max, "orders_taken": or_}


@dataclass(slots=True)
class Tally:
    """Sums over many fights. Its size does not depend on how many there were."""

    wins: list[int]  # by side
    casualties: list[int]  # by side, the fights in which any of it fell
    last_casualty: list[int]  # by side, the number of the last such fight
    lengths: list[int]  # how many fights ended in each round
    dealt: list[int]  # by fighter, as are the lists below
    taken: list[int]
    falls: list[int]
    health: list[int]
    orders_taken: list[int]
    fights: int = 0
    draws: int = 0
    rounds: int = 0
    actions: int = 0
    last_draw: int = -1  # the number of the last fight that was drawn
    gauges: Gauges = field(default_factory=Gauges)
    readings: list[int] = field(default_factory=list)  # by gauge

    @classmethod
    def blank(cls, fight: AnyFight) -> "Tally":
        sides = 1 + max(fighter.side for fighter in fight.fighters)
        dealt, taken, falls, health, orders = ([0] * len(fight.fighters) for _ in range(5))
        by_side = [0] * sides, [0] * sides, [-1] * sides
        tally = cls(*by_side, [0] * (LONGEST_COUNTED + 1), dealt, taken, falls, health, orders)
        tally.gauges = gauges_for(fight)
        tally.readings = [0] * len(tally.gauges.each)
        return tally

    def add(self, other: "Tally") -> None:
        for name in (each.name for each in fields(self) if each.name != "gauges"):
            ours, theirs = getattr(self, name), getattr(other, name)
            combine = _COMBINED_BY.get(name, add)
            if isinstance(ours, list):
                ours[:] = map(combine, ours, theirs)
            else:
                setattr(self, name, combine(ours, theirs))


def play_fights(opening: Checkpoint[Any], tally: Tally, first: int, count: int) -> None:
    """Play `count` fights from the one numbered `first`, and add them to the tally."""
    for number in range(first, first + count):
        fight = opening.restore()
        fight.dice.start_fight(number)
        play_fight(fight, tally, number)


def play_fight(fight: AnyFight, tally: Tally, number: int) -> None:
    """Play one fight to its end, and add it to the tally."""
    begin(fight)
    actions = 0
    while advance(fight):
        act(fight, choose(fight))
        actions += 1
    count_fight(tally, fight, number, actions)


def count_fight(tally: Tally, fight: AnyFight, number: int, actions: int) -> None:
    """Add one finished fight to the tally."""
    if fight.result == DRAW:
        tally.draws += 1
        tally.last_draw = number
    else:
        tally.wins[fight.result] += 1
    tally.lengths[min(fight.round, LONGEST_COUNTED)] += 1
    tally.rounds += fight.round
    tally.actions += actions
    for fighter in fight.fighters:
        tally.dealt[fighter.id] += fighter.dealt
        tally.taken[fighter.id] += fighter.taken
        tally.falls[fighter.id] += fighter.has_fallen
        if fighter.has_fallen and tally.last_casualty[fighter.side] != number:
            tally.casualties[fighter.side] += 1
            tally.last_casualty[fighter.side] = number
        tally.health[fighter.id] += fighter.health
        tally.orders_taken[fighter.id] |= fighter.orders_taken
    for index in range(len(tally.readings)):
        tally.readings[index] += read_gauge(fight, tally.gauges, index)
    tally.fights += 1
