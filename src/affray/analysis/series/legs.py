"""A series made ready to be measured, and its odds put together from those of its fights."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import starmap, zip_longest
from typing import NamedTuple

from affray.analysis.method import Method
from affray.analysis.options import plays_best
from affray.analysis.problem import Problem
from affray.analysis.progress import Progress
from affray.analysis.results import FighterOdds, Measured, MemberOdds, StageOdds
from affray.analysis.series.parties import (
    DROPPED,
    FIRST_POOL,
    HEALTH,
    OUT,
    STANDING,
    Passage,
    Supplies,
)
from affray.encounter.encounter import Encounter, Stage, fights_of, opening_of, stage_of
from affray.engine.sheet import Effect
from affray.engine.wear import carries_pool, effects_in
from affray.errors import AffrayError
from affray.intervals import interval, margin_of_chance


class Leg(NamedTuple):
    """One fight of a series, ready to be measured."""

    stage: Stage
    problem: Problem
    passage: Passage


class LegResult(NamedTuple):
    """How one fight goes for the parties that reach it."""

    odds: Measured
    before: Supplies  # once they have rested
    after: Supplies  # of those that win
    orders_taken: Sequence[int]


def legs_of(series: Encounter, method: Method, progress: Progress) -> list[Leg]:
    legs, effects = [], dict[int, Effect]()
    summoned = {
        member
        for encounter in fights_of(series)
        if (stage := stage_of(encounter))
        for member, id in enumerate(stage.party)
        if opening_of(encounter).fighters[id].in_reserve
    }
    for encounter in fights_of(series):
        problem, stage = Problem(encounter, method, progress), stage_of(encounter)
        assert stage
        fight, party = problem.opening, stage.party
        if plays_best(fight):
            cause = f"best play looks at one fight, and {series.name} is a series"
            raise AffrayError(cause, "Give tactics as a list, with conditions on `fights_left`.")
        rests = tuple(map(fight.system.rests.index, stage.rests))
        lasting = tuple(id for member, id in enumerate(party) if member not in summoned)
        side = fight.fighters[party[0]].side
        passage = Passage(party, side, rests, tuple(effects.values()), lasting)
        legs.append(Leg(stage, problem, passage))
        effects |= {effect.identity: effect for effect in effects_in(fight)}
    return legs


def series_odds(series: Encounter, legs: Sequence[Leg], results: Sequence[LegResult]) -> Measured:
    """The odds of the whole series. `results` stop short at a fight that no party reaches."""
    side = legs[0].problem.sides[legs[0].passage.side]
    reached = [1.0]
    for result in results:
        reached.append(reached[-1] * result.odds.wins[side])
    weighted = [(chance, result.odds) for chance, result in zip(reached, results, strict=False)]
    # The share of each fight's end that is not the series's, as the party goes on from it.
    going_on = [*reached[1 : len(legs)], 0.0]

    wins, casualties = dict.fromkeys(series.sides, 0.0), dict.fromkeys(series.sides, 0.0)
    lengths: dict[int, float] = defaultdict(float)
    fights_played = sum(chance for chance, _ in weighted)
    for (chance, odds), result, onward in zip(weighted, results, going_on, strict=False):
        for each in odds.wins:
            wins[each] += chance * odds.wins[each]
            is_new = each != side  # for a side that comes back, its likeliest casualty counts
            found = chance * odds.casualties[each]
            casualties[each] = max(casualties[each], found) if is_new else casualties[each] + found
        casualties[side] -= onward * result.after.casualties / (result.after.weight or 1)
        for length, share in odds.lengths.items():
            lengths[length] += chance * share / fights_played
    wins[side] = reached[-1]
    casualties[side] = min(1.0, max(0.0, casualties[side]))

    def at_the_end(ended: Callable[[Measured], float], won: Callable[[Supplies], float]) -> float:
        """A chance as the series ends, from that as each fight ends and that among its winners."""
        total = sum(
            chance * ended(it.odds) - onward * won(it.after) / (it.after.weight or 1)
            for it, chance, onward in zip(results, reached, going_on, strict=False)
        )
        return min(1.0, max(0.0, total))

    first = results[0].odds
    counts = {each: round(chance * first.fights) for each, chance in wins.items()}
    ending = [(c * (1 - it.unfinished), it.rounds_if_ended or 0) for c, it in weighted]
    ended = sum(chance for chance, _ in ending)
    return replace(
        first,
        wins=wins,
        draw=sum(chance * odds.draw for chance, odds in weighted),
        casualties=casualties,
        drops={side: at_the_end(lambda odds: odds.drops[side], lambda won: won.drops)},
        deaths={side: at_the_end(lambda odds: odds.deaths[side], lambda won: won.deaths)},
        error=max(margin_of_chance(n, first.fights) for n in counts.values())
        if first.fights
        else 0.0,
        intervals={
            each: interval(counts[each], first.fights) if first.fights else (chance, chance)
            for each, chance in wins.items()
        },
        seconds=sum(odds.seconds for _, odds in weighted),
        rounds=sum(chance * odds.rounds for chance, odds in weighted) / fights_played,
        lengths=dict(sorted(lengths.items())),
        unfinished=sum(chance * odds.unfinished for chance, odds in weighted) / fights_played,
        rounds_if_ended=sum(c * rounds for c, rounds in ending) / ended if ended else None,
        fighters=_fighters(series, legs, results, reached, going_on),
        stages=list(starmap(_stage_odds, zip_longest(legs, results, reached[: len(results)]))),
    )


def _fighters(
    series: Encounter,
    legs: Sequence[Leg],
    results: Sequence[LegResult],
    reached: Sequence[float],
    going_on: Sequence[float],
) -> list[FighterOdds]:
    """The party over the whole series, and then everyone else in their own fight."""
    party = []
    for member, first_id in enumerate(legs[0].passage.party):
        dealt = taken = falls = health = drops = dies = 0.0
        for leg, result, chance, onward in zip(legs, results, reached, going_on, strict=False):
            id = leg.passage.party[member]
            own, left = result.odds.fighters[id], _member(leg, result.after, member)
            dealt, taken = dealt + chance * own.dealt, taken + chance * own.taken
            falls, health = falls + chance * own.falls, health + chance * own.health
            if not leg.problem.opening.fighters[id].in_reserve:
                falls -= onward * (1 - left.standing)
                health -= onward * left.health
            row = _row_of(result.after, member)
            drops += chance * (own.drops or 0) - onward * row[DROPPED]
            dies += chance * (own.dies or 0) - onward * row[OUT]
        me = replace(results[0].odds.fighters[first_id], drops=None, dies=None)
        if first_id in legs[0].passage.lasting:
            me = replace(me, drops=min(1.0, max(0.0, drops)), dies=min(1.0, max(0.0, dies)))
        falls, health = min(1.0, max(0.0, falls)), max(0.0, health)
        party.append(replace(me, dealt=dealt, taken=taken, falls=falls, health=health))
    others = []
    for index, leg in enumerate(legs):
        for me in leg.problem.opening.fighters:
            if me.id not in leg.passage.party:
                unmet = FighterOdds(
                    me.name, leg.problem.sides[me.side], 0, 0, 0, me.health, me.max_health, 0, 0
                )
                others.append(
                    results[index].odds.fighters[me.id] if index < len(results) else unmet
                )
    names = series.fighters[len(party) :]
    return party + [replace(me, name=name) for me, name in zip(others, names, strict=True)]


def _stage_odds(leg: Leg, result: LegResult | None, reached: float) -> StageOdds:
    name, rests = leg.stage.name, list(leg.stage.rests)
    if result is None:
        return StageOdds(name, 0.0, dict.fromkeys(leg.problem.sides, 0.0), 0.0, 0.0, rests, [], [])
    fighters = leg.problem.opening.fighters
    members = [n for n, id in enumerate(leg.passage.party) if not fighters[id].in_reserve]
    before, after = (
        [_member(leg, supplies, member) for member in members if supplies.weight]
        for supplies in (result.before, result.after)
    )
    odds = result.odds
    return StageOdds(name, reached, odds.wins, odds.draw, odds.rounds, rests, before, after)


def _member(leg: Leg, supplies: Supplies, member: int) -> MemberOdds:
    fight = leg.problem.opening
    me = fight.fighters[leg.passage.party[member]]
    row = _row_of(supplies, member)
    pools = {
        pool.name: (max(0.0, pool.size - row[FIRST_POOL + index]), pool.size)
        for index, pool in enumerate(me.pools)
        if pool.size and carries_pool(fight, index)
    }
    return MemberOdds(me.name, row[STANDING], row[HEALTH], me.max_health, pools)


def _row_of(supplies: Supplies, member: int) -> list[float]:
    """One member's averages."""
    return [each / (supplies.weight or 1) for each in supplies.sums[member * supplies.width :]]
