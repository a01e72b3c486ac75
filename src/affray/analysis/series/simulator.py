"""Simulating a series: a batch of parties plays one fight, and its winners play the next."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from affray.analysis.imagined import imagined, simplified
from affray.analysis.runner import Engine, Runner
from affray.analysis.series.legs import Leg, LegResult
from affray.analysis.series.parties import (
    Parties,
    Party,
    Passage,
    Supplies,
    arrive,
    count_party,
    wear_range,
)
from affray.analysis.simulate.sampling import odds_of
from affray.analysis.simulate.simulator import SIMULATION, Kernels, Simulator
from affray.analysis.simulate.tally import Tally, play_fight
from affray.dice.sources import FastDice
from affray.engine.copies import Checkpoint
from affray.errors import AffrayError

_MOST_AT_ONCE = 20_000  # parties, so that their wear takes little memory
_SEED_STEP = 0xD1B54A32D192ED03  # from one fight's seed to the next's, far from any that users type


@dataclass(slots=True)
class LegTally:
    """Sums over the parties that reach one fight."""

    fights: Tally
    before: Supplies
    after: Supplies


def play_leg(
    opening: Checkpoint[Any],
    passage: Passage,
    tally: LegTally,
    arriving: Parties,
    leaving: Parties,
    first: int,
    count: int,
) -> None:
    """Play a fight for each party that arrives; or for `count` fresh ones, from number `first`."""
    leaving.clear()
    if count:
        arriving.clear()
        for number in range(first, first + count):
            arriving.each.append(Party(number, 0))
    for index, party in enumerate(arriving.each):
        fight = opening.restore()
        fight.dice.start_fight(party.origin)
        arrive(fight, passage, arriving.wear, wear_range(arriving.each, index))
        count_party(fight, passage, tally.before, 1.0)
        play_fight(fight, tally.fights, party.origin)
        if fight.result == passage.side:
            leaving.add(fight, passage, party.origin, 1.0)
            won = wear_range(leaving.each, len(leaving.each) - 1)
            tally.after.count(leaving.each[-1], leaving.wear, won)


# One runner's halt cannot be retraced without those before it, so `SeriesSimulator` does that.
_LEG = SIMULATION._replace(function=play_leg, purpose="for a series", retrace=lambda *_: None)


@dataclass(slots=True)
class SeriesTally(Tally):
    """A tally for each fight. Its own fields are only those by which a plan judges its work."""

    legs: list[LegTally] = field(default_factory=list)

    def add(self, other: Tally) -> None:
        assert isinstance(other, SeriesTally)
        for ours, theirs in zip(self.legs, other.legs, strict=True):
            ours.fights.add(theirs.fights)
            ours.before.add(theirs.before)
            ours.after.add(theirs.after)
        self.sum_up()

    def sum_up(self) -> None:
        each, through = [leg.fights for leg in self.legs], round(self.legs[-1].after.weight)
        self.fights, self.draws, self.taken = each[0].fights, each[0].draws, each[0].taken
        self.actions, self.rounds = sum(it.actions for it in each), sum(it.rounds for it in each)
        self.wins, self.falls = [through], max((it.falls for it in each), key=len)


class SeriesSimulator(Simulator):
    """Plays numbered series. Each fight has dice of its own, which depend on nothing before it."""

    def __init__(self, legs: Sequence[Leg], engine: Engine, kernels: Kernels) -> None:
        self._legs, self._per_thread = legs, threading.local()
        self._openings: list[Checkpoint[Any]] = []
        self._kernels, self.slowness = [], legs[0].problem.opening.system.slowness
        for index, leg in enumerate(legs):
            fight = leg.problem.opening
            dice = FastDice.seeded(leg.problem.method.seed + index * _SEED_STEP)
            self._openings.append(
                Checkpoint(simplified(imagined(fight, dice), leg.passage.effects))
            )
            key = fight.system, type(fight.ground), engine, _LEG
            if key not in kernels:
                records = self._records(index, Parties(), Parties())
                kernels[key] = _LEG.compile(fight.system, records, engine, leg.problem.progress)
            self._kernels.append(kernels[key])
        if not all(self._kernels):
            self._kernels = [None] * len(legs)
        self.engine = "compiled" if self._kernels[0] else "interpreted"
        self.is_threaded = self.engine == "compiled"

    def blank(self) -> SeriesTally:
        tally = SeriesTally([], [], [], [], [], [], [], [], [], legs=list(map(_blank, self._legs)))
        tally.sum_up()
        return tally

    def play(self, fights: range) -> SeriesTally:
        if not hasattr(self._per_thread, "runners"):
            self._per_thread.runners = self._runners()
        tally = self.blank()
        for start in range(0, len(fights), _MOST_AT_ONCE):
            tally.add(replace(tally, legs=self._play_at_once(fights[start:][:_MOST_AT_ONCE])))
        return tally

    def results(self, tally: Tally, seconds: float) -> list[LegResult]:
        """The result of each fight that any party reached."""
        assert isinstance(tally, SeriesTally)
        return [
            LegResult(
                odds_of(leg.problem, own.fights, self.engine, 0.0 if index else seconds),
                own.before,
                own.after,
                own.fights.orders_taken,
            )
            for index, (leg, own) in enumerate(zip(self._legs, tally.legs, strict=True))
            if own.fights.fights
        ]

    def _play_at_once(self, fights: range) -> list[LegTally]:
        tallies = []
        for index, runner in enumerate(self._per_thread.runners):
            runner.reset("tally")
            try:
                runner.call(fights.start, 0 if index else len(fights), lasting=False)
            except AffrayError:
                if self.engine == "compiled":  # Python can say what went wrong
                    played = runner.read("tally", "fights", "fights")
                    number = runner.read("arriving", "each")[played].origin
                    SeriesSimulator(self._legs, "interpreted", {}).play(range(number, number + 1))
                raise
            tallies.append(runner.read("tally"))
        return tallies

    def _runners(self) -> list[Runner]:
        """A runner for each fight, which shares its `leaving` with the next one's `arriving`."""
        kernel = self._kernels[0]
        between = [
            kernel.pack(Parties()) if kernel else Parties() for _ in range(len(self._legs) + 1)
        ]
        return [
            Runner(_LEG, own, partial(self._records, index, *between[index : index + 2]))
            for index, own in enumerate(self._kernels)
        ]

    def _records(self, index: int, arriving: object, leaving: object) -> tuple[object, ...]:
        leg = self._legs[index]
        return self._openings[index], leg.passage, _blank(leg), arriving, leaving


def _blank(leg: Leg) -> LegTally:
    fight = leg.problem.opening
    gauges = leg.passage.gauges_for(fight)
    fights = replace(Tally.blank(fight), gauges=gauges, readings=[0] * len(gauges.each))
    return LegTally(fights, *(Supplies.blank(fight, leg.passage) for _ in range(2)))
