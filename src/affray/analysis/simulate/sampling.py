"""Odds from many simulated fights, and the plans for how many to play."""

import time
from collections.abc import Callable, Iterator
from typing import Protocol

from affray.analysis.endings import with_endings
from affray.analysis.problem import Problem
from affray.analysis.results import FighterOdds, Measured
from affray.analysis.runner import Engine
from affray.analysis.simulate.simulator import Simulator
from affray.analysis.simulate.tally import Tally
from affray.analysis.toll import read_gauge, with_toll
from affray.intervals import interval, margin_of_chance, trials_needed

USUAL_FIGHTS = 1_000_000

# Work worth a few seconds. It is counted, not timed, so that a seed gives one answer everywhere.
_BUDGETS: dict[Engine, int] = {"compiled": 500_000_000, "interpreted": 500_000}
_BATCHES_A_BUDGET = 100
_FEWEST = 10  # fights, where each may be slow
_PILOT = 1000  # fights, from which to judge how many the budget allows
_FIRST_SAMPLE = 400  # fights, from which to judge how many a margin needs
_SECONDS_TO_JUDGE = 1  # the pace of a run
_SECONDS_TO_REPAY = 20  # a fitted kernel, in what is left of a run; twice that in a big game
_TRIAL_SHARE = 20  # one in so many of the fights so far are played again, to fit a kernel by

# A plan yields how many fights it wants in all. It is resumed once they are in the tally.
Plan = Callable[[Problem, Simulator, Tally], Iterator[int]]


class Elsewhere(Protocol):
    """Other machines, which play the same fights as a `Simulator` does here."""

    def fit(self, trial: range) -> None: ...

    def play_in_batches(self, fights: range, batch: int, jobs: int) -> Iterator[Tally]: ...


def simulate(
    problem: Problem, simulator: Simulator, plan: Plan, elsewhere: Elsewhere | None = None
) -> tuple[Measured, Tally]:
    """Play as many fights as the plan asks for. The odds have no notes."""
    tally, seconds = follow_plan(problem, simulator, plan, elsewhere)
    return odds_of(problem, tally, simulator.engine, seconds), tally


def follow_plan(
    problem: Problem, simulator: Simulator, plan: Plan, elsewhere: Elsewhere | None = None
) -> tuple[Tally, float]:
    """The tally of the fights that the plan asks for, and the seconds that they took.

    Only a run of more than one batch is played `elsewhere`.
    """
    began, tally = time.perf_counter(), simulator.blank()
    may_fit = simulator.can_be_fitted
    for total in plan(problem, simulator, tally):
        fights = range(tally.fights, total)
        affordable = _budget(simulator) * max(1, tally.fights) // _work(tally)
        batch = max(1, affordable // _BATCHES_A_BUDGET)
        is_long = len(fights) > batch
        player, jobs = (elsewhere or simulator, problem.method.jobs) if is_long else (simulator, 1)
        for more in player.play_in_batches(fights, batch, jobs):
            tally.add(more)
            if is_long:
                problem.progress.played(tally.fights, total)
            seconds, share = time.perf_counter() - began, tally.fights / total
            if may_fit and _repays_fitting(seconds / min(2, simulator.slowness), share):
                may_fit = False
                problem.progress.fitting()
                player.fit(range(tally.fights // _TRIAL_SHARE + 1))
    return tally, time.perf_counter() - began


def _repays_fitting(seconds: float, share_done: float) -> bool:
    """Whether the run has long to go. It may be timed, as either kernel plays the same fights."""
    return seconds > _SECONDS_TO_JUDGE and seconds / share_done - seconds > _SECONDS_TO_REPAY


def within_budget(problem: Problem, simulator: Simulator, tally: Tally) -> Iterator[int]:
    """The fights that were asked for; or a million, or as many as a few seconds' work allows."""
    asked, budget = problem.method.fights, _budget(simulator)
    pilot = min(asked or _PILOT, _PILOT)
    while tally.fights < pilot and _work(tally) < budget // _BATCHES_A_BUDGET:
        yield min(pilot, 2 * tally.fights + 1)
    affordable = max(tally.fights, _two_figures(budget * tally.fights // _work(tally)))
    is_hopeless = tally.draws == tally.fights and not any(tally.taken) and problem.is_stalemate
    if not is_hopeless or (asked and asked <= affordable):
        yield asked or min(USUAL_FIGHTS, affordable)


def within_a_share(
    problem: Problem, simulator: Simulator, tally: Tally, share: float, most: int
) -> Iterator[int]:
    """As many fights as a share of the budget allows, up to `most`."""
    budget, wanted = _budget(simulator) * share, _FEWEST
    while tally.fights < wanted:
        yield wanted
        wanted = int(min(most, 30 * tally.fights, budget * tally.fights / _work(tally)))


def to_a_margin(
    problem: Problem, simulator: Simulator, tally: Tally, share: float
) -> Iterator[int]:
    """Just enough fights for `method.within`, which is few where one side nearly always wins.

    It stops short of that once it has spent `share` of the budget.
    """
    method, budget = problem.method, _budget(simulator) * share
    wanted = min(method.fights or _FIRST_SAMPLE, _FIRST_SAMPLE)
    if (
        simulator.engine == "interpreted"
        or simulator.searches
        or len(problem.opening.fighters) > 10
    ):
        wanted = min(wanted, _FEWEST)
    while tally.fights < wanted:
        yield wanted
        needed = max(trials_needed(won, tally.fights, method.within or 0.01) for won in tally.wins)
        wanted = method.fights or int(min(needed, budget * tally.fights / _work(tally)))


def _budget(simulator: Simulator) -> int:
    return _BUDGETS[simulator.engine] * simulator.budget_factor // simulator.slowness


def _work(tally: Tally) -> int:
    """The work that a tally took. An action costs more in a crowd, which has more targets."""
    return max(1, tally.actions, tally.rounds) * (8 + len(tally.falls))


def _two_figures(number: int) -> int:
    return int(str(number)[:2].ljust(len(str(number)), "0"))


def odds_of(problem: Problem, tally: Tally, engine: Engine, seconds: float) -> Measured:
    """The odds that a tally gives, without notes."""
    fights, wins = tally.fights, dict(zip(problem.sides, tally.wins, strict=True))
    odds = Measured(
        method="simulated",
        engine=engine,
        wins={side: count / fights for side, count in wins.items()},
        draw=tally.draws / fights,
        casualties={side: n / fights for side, n in zip(wins, tally.casualties, strict=True)},
        error=max(margin_of_chance(count, fights) for count in tally.wins),
        intervals={side: interval(count, fights) for side, count in wins.items()},
        fights=fights,
        seconds=seconds,
        seed=problem.method.seed,
        rounds=tally.rounds / fights,
        lengths={length: count / fights for length, count in enumerate(tally.lengths) if count},
        fighters=[
            FighterOdds(
                name=me.name,
                side=problem.sides[me.side],
                dealt=tally.dealt[me.id] / fights,
                taken=tally.taken[me.id] / fights,
                falls=tally.falls[me.id] / fights,
                health=tally.health[me.id] / fights,
                max_health=me.max_health,
            )
            for me in problem.opening.fighters
        ],
        notes=[],
    )
    opening, readings = problem.opening, enumerate(tally.readings)
    changes = [total / fights - read_gauge(opening, tally.gauges, at) for at, total in readings]
    return with_endings(with_toll(odds, opening, tally.gauges, changes), opening.rules.max_rounds)
