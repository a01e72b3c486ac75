"""Solving a fight exactly, on either engine and within a budget."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from affray.analysis.exact.chain import MarkovChain, solve_further
from affray.analysis.exact.rewards import SolverSummary
from affray.analysis.imagined import imagined, simplified
from affray.analysis.paths import PathDice
from affray.analysis.progress import Progress
from affray.analysis.runner import Engine, Routine, Runner
from affray.compiler.layout import CELL
from affray.engine.copies import StateTable
from affray.engine.state import AnyFight

_PYTHON_OVERHEAD = 8  # how much more memory the same chain takes as Python objects
_SLOWNESS: dict[Engine, int] = {"compiled": 1, "interpreted": 1000}
PATHS_AT_A_TIME: dict[Engine, int] = {"compiled": 200_000, "interpreted": 1_000}
_MOST_RETRACED_PATHS = 20_000  # that Python walks to name the cause of a halt
_EDGES_AT_A_TIME = 50_000_000


class Budget(NamedTuple):
    """What a solver may spend before it gives up."""

    memory: int  # bytes
    work: int  # paths times fighters, on the compiled engine


class TooBigError(Exception):
    """A solver gave up, because it would have passed its budget."""

    def __init__(self, summary: SolverSummary) -> None:
        super().__init__()
        self.states = summary.found

    def explained(self, memory: int) -> str:
        """The cause in words, for a budget that follows from so many bytes."""
        budget = f"the budget of {memory / 1e9:g} GB or the time that goes with it"
        return f"at {self.states:,} states, it would pass {budget}"


@dataclass(frozen=True)
class Solution:
    """What a solver found, and what it took."""

    summary: SolverSummary
    engine: Engine
    seconds: float
    read_chain: Callable[..., Any] | None = None  # the part of the chain at a path of fields


def walk_to_the_halted_path(halted: Runner, in_python: Runner, job: tuple[int, ...] = ()) -> None:
    """Explore in Python as far as compiled code got. `job` goes before the count of paths."""
    if (paths := halted.read("summary", "paths")) < _MOST_RETRACED_PATHS:
        in_python.call(*job, paths + 1, 0)


EXACT_ODDS = Routine(
    solve_further,
    purpose="for exact odds",
    retrace=walk_to_the_halted_path,
    cause="some roll of the dice takes this fight past a limit, or past what compiled code holds",
    fix="Use smaller numbers, or simulate it with --fights.",
)


def solve(
    opening: AnyFight,
    engine: Engine,
    budget: Budget,
    progress: Progress,
    new_chain: Callable[[], MarkovChain] = MarkovChain,
) -> Solution:
    """Find every state of a fight, then follow chance through them. It raises TooBigError."""
    runner = exact_runner(opening, engine, progress, new_chain)
    began = time.perf_counter()

    def go_on(paths: int = 0, rounds: int = 0) -> SolverSummary:
        runner.call(paths, rounds)
        summary: SolverSummary = runner.read("summary")
        return summary

    summary = explore_within(budget, go_on, runner.engine, opening, progress)
    rounds = max(1, _EDGES_AT_A_TIME // (_SLOWNESS[runner.engine] * summary.cells))
    while not summary.settled:
        summary = go_on(rounds=rounds)
        progress.followed(summary.round)
    return Solution(
        summary, runner.engine, time.perf_counter() - began, partial(runner.read, "chain")
    )


def exact_runner(
    opening: AnyFight,
    engine: Engine,
    progress: Progress,
    new_chain: Callable[[], MarkovChain] = MarkovChain,
) -> Runner:
    """A runner of `solve_further` on a copy of the fight, compiled if need be."""
    fight = simplified(imagined(opening, PathDice(), stop_after=1), new_chain().may_come())
    gauges = new_chain().gauges_for(fight)
    return EXACT_ODDS.runner(
        lambda: (new_chain(), SolverSummary.blank(fight, gauges), StateTable(), fight),
        fight.system,
        engine,
        progress,
    )


def explore_within(
    budget: Budget,
    walk: Callable[[int], SolverSummary],
    engine: Engine,
    fight: AnyFight,
    progress: Progress,
) -> SolverSummary:
    """Have `walk` take a batch of paths at a time until every state is explored.

    It raises TooBigError as soon as it foresees passing the budget.
    """
    fighters = len(fight.fighters)
    weight = CELL * (1 if engine == "compiled" else _PYTHON_OVERHEAD)
    while True:
        summary = walk(max(1, PATHS_AT_A_TIME[engine] // fighters))
        if summary.explored == summary.found:
            return summary
        # The states that are waiting will take about as many paths each as those that are done.
        usual = summary.paths - summary.opening_paths
        foreseen = max(summary.paths, usual * summary.found // (2 * summary.explored + 2))
        too_long = foreseen * fighters * _SLOWNESS[engine] > budget.work
        if too_long or summary.cells * weight > budget.memory:
            raise TooBigError(summary)
        progress.explored(summary.found, summary.cells * weight, budget.memory)
