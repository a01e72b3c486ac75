"""Exact odds: how much to spend on solving a fight, and reading the odds off a solution."""

from collections.abc import Callable
from math import isqrt, prod

from affray.analysis.endings import with_endings
from affray.analysis.exact import rewards
from affray.analysis.exact.chain import MarkovChain
from affray.analysis.exact.solver import Budget, Solution, TooBigError, solve
from affray.analysis.problem import Problem
from affray.analysis.results import FighterOdds, Measured
from affray.analysis.toll import with_toll
from affray.engine.state import AnyFight
from affray.errors import AffrayError

CHEAP_WORK = 10_000_000  # paths times fighters: a second or two
_CHEAP_MEMORY = 250_000_000  # bytes
_BYTES_FOR_A_UNIT_OF_WORK = 2  # so 2 GB also means a few minutes, if states are few but paths many
_ALWAYS_TRIED_FIGHTERS, _ALWAYS_TRIED_ROUNDS = 4, 2
_PATHS_A_STATE = 200  # as for a d20 to hit and a d10 of damage


def solve_if_cheap(
    problem: Problem,
    work: int,
    new_chain: Callable[[], MarkovChain] = MarkovChain,
    memory: int = _CHEAP_MEMORY,
) -> Solution | None:
    """The solution, or None if it would take more than `work` or `memory`.

    A method that insists on exact odds gets a budget from its memory instead, and an error if that
    is too little.
    """
    method = problem.method
    if method.exact:
        memory, work = method.memory, method.memory // _BYTES_FOR_A_UNIT_OF_WORK
    else:
        work //= isqrt(problem.opening.system.slowness)  # only part of a path's time is the rules'
        if is_plainly_too_big(problem.opening, work):
            return None
    try:
        budget = Budget(min(memory, method.memory), work)
        return solve(problem.opening, method.engine, budget, problem.progress, new_chain)
    except TooBigError as error:
        if method.exact:
            cause = f"this fight is too big for exact odds: {error.explained(method.memory)}"
            fix = "Simulate it, by leaving out --exact; or allow more with --memory."
            raise AffrayError(cause, fix) from None
    except (AffrayError, MemoryError):  # the trouble may lie on a path too rare to matter
        if method.exact:
            raise
    return None


def is_plainly_too_big(fight: AnyFight, work: int) -> bool:
    """Guess from health whether the solver would give up, to spare a team fight the wait."""
    standing = [me for me in fight.fighters if me.standing]
    if len(standing) <= _ALWAYS_TRIED_FIGHTERS or fight.rules.max_rounds <= _ALWAYS_TRIED_ROUNDS:
        return False
    states = len(standing)  # by whose turn it is
    for side in {me.side for me in standing}:
        healths = sorted((me.health for me in standing if me.side == side), reverse=True)
        enemies = len(standing) - len(healths)
        states *= prod(healths[:enemies])  # each enemy keeps one of them wounded
    return states * _PATHS_A_STATE * len(fight.fighters) > work


def exact_odds(problem: Problem, solution: Solution) -> Measured:
    """The odds that a solution gives, without notes."""
    summary, fight, sides = solution.summary, problem.opening, problem.sides
    wins = {side: _chance(summary.rewards[rewards.WINS + i]) for i, side in enumerate(sides)}
    fighters, fallen = [], {sides[me.side] for me in fight.fighters if me.has_fallen}
    casualties = {side: float(side in fallen) for side in sides}
    for me in fight.fighters:
        own = summary.rewards_of(me.id)
        casualties[sides[me.side]] += own[rewards.CASUALTY]
        fighters.append(
            FighterOdds(
                name=me.name,
                side=sides[me.side],
                dealt=own[rewards.DEALT],
                taken=own[rewards.TAKEN],
                falls=_chance(own[rewards.FALLS] + me.has_fallen),
                health=max(0.0, me.health + own[rewards.HEALTH_CHANGE]),
                max_health=me.max_health,
            )
        )
    odds = Measured(
        method="exact",
        engine=solution.engine,
        wins=wins,
        draw=_chance(summary.rewards[rewards.DRAWS]),
        casualties={side: _chance(chance) for side, chance in casualties.items()},
        error=0.0,
        intervals={side: (chance, chance) for side, chance in wins.items()},
        fights=0,
        seconds=solution.seconds,
        seed=None,
        rounds=summary.rounds,
        lengths={length: chance for length, chance in enumerate(summary.lengths) if chance},
        fighters=fighters,
        notes=[],
    )
    changes = summary.rewards[len(summary.rewards) - len(summary.readings) :]
    return with_endings(with_toll(odds, fight, summary.gauges, changes), fight.rules.max_rounds)


def _chance(sum_of_paths: float) -> float:
    """A sum of many paths' chances, which rounding may have left just short of 1 or below 0."""
    return 1.0 if sum_of_paths > 1 - 1e-12 else max(0.0, sum_of_paths)
