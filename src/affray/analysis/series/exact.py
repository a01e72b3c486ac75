"""Exact odds of a series: each fight's chain starts from every way that the last one can be won."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from typing import Any

from affray.analysis.exact.chain import MarkovChain
from affray.analysis.exact.odds import exact_odds, is_plainly_too_big, solve_if_cheap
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
from affray.analysis.toll import Gauges
from affray.engine.sheet import Effect
from affray.engine.state import AnyFight
from affray.engine.wear import Wear

Chances = dict[tuple[Wear, ...], float]  # of each way in which a party can be worn


@dataclass(frozen=True)
class Arrivals:
    """The parties that can reach a fight, as `Parties` would have them. `chances` add up to 1."""

    each: tuple[Party, ...]
    wear: tuple[Wear, ...]
    chances: tuple[float, ...]

    @classmethod
    def of(cls, chances: Chances) -> "Arrivals":
        each = tuple(Party(0, end) for end in accumulate(map(len, chances)))
        total, wear = sum(chances.values()), tuple(part for parts in chances for part in parts)
        return cls(each, wear, tuple(chance / total for chance in chances.values()))


@dataclass(slots=True, kw_only=True)
class LegChain(MarkovChain):
    """A chain whose first draw is the party that arrives, and that notes each party that wins."""

    passage: Passage
    arrivals: Arrivals
    rested: Supplies
    leaving: Parties = field(default_factory=Parties)

    def may_come(self) -> tuple[Effect, ...]:
        return self.passage.effects

    def gauges_for(self, fight: AnyFight) -> Gauges:
        return self.passage.gauges_for(fight)

    def set_up(self, fight: AnyFight) -> None:
        dice: Any = fight.dice
        arrivals, fight.round = self.arrivals, 0
        worn = wear_range(arrivals.each, dice.one_of(arrivals.chances))
        arrive(fight, self.passage, arrivals.wear, worn)
        if dice.is_first_from_here():  # the paths that go on to begin the fight count only once
            count_party(fight, self.passage, self.rested, dice.chance)

    def note_end(self, fight: AnyFight, source: int, chance: float) -> None:
        if fight.result == self.passage.side:
            self.leaving.add(fight, self.passage, source, chance)
            _merge_last_two(self.leaving)


def _merge_last_two(parties: Parties) -> None:
    """Neighbouring faces of a die often end a fight alike, and would take much memory."""
    last = len(parties.each) - 1
    if last == 0:
        return
    old, new, length = parties.each[-2], parties.each[-1], len(wear_range(parties.each, last))
    is_alike = old.origin == new.origin and old.has_casualty == new.has_casualty
    if is_alike and len(wear_range(parties.each, last - 1)) == length:
        if all(parties.wear[at] == parties.wear[at - length] for at in range(old.end, new.end)):
            parties.each.pop()
            parties.each[-1] = old._replace(chance=old.chance + new.chance)
            for _ in range(length):
                parties.wear.pop()


def solve_series(legs: Sequence[Leg], work: int) -> list[LegResult] | None:
    """The result of each fight that can be reached; or None if any takes more than `work`."""
    insists = legs[0].problem.method.exact
    if not insists and any(is_plainly_too_big(leg.problem.opening, work) for leg in legs):
        return None
    results: list[LegResult] = []
    chances: Chances = {(): 1.0}
    for leg in legs:
        solution = solve_if_cheap(leg.problem, work, partial(_chain, leg, Arrivals.of(chances)))
        if solution is None or solution.read_chain is None:
            return None
        before, after = solution.read_chain("rested"), _blank(leg)
        leaving, visits = solution.read_chain("leaving"), solution.read_chain("visits")
        chances = defaultdict(float)
        for index, party in enumerate(leaving.each):
            if chance := party.chance * visits[party.origin]:
                worn = wear_range(leaving.each, index)
                after.count(party._replace(chance=chance), leaving.wear, worn)
                chances[tuple(leaving.wear[worn.start : worn.stop])] += chance
        if not before.weight:  # the fight was already under way
            count_party(leg.problem.opening, leg.passage, before, 1.0)
        odds = exact_odds(leg.problem, solution)
        results.append(LegResult(odds, before, after, solution.summary.orders_taken))
        if not chances:
            break
    return results


def _chain(leg: Leg, arrivals: Arrivals) -> LegChain:
    return LegChain(passage=leg.passage, arrivals=arrivals, rested=_blank(leg))


def _blank(leg: Leg) -> Supplies:
    return Supplies.blank(leg.problem.opening, leg.passage)
