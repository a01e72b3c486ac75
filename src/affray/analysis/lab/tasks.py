"""The lab's unit of work, which is to measure one encounter."""

from functools import partial
from typing import NamedTuple

from affray.analysis.best.simulators import SearchSimulator
from affray.analysis.best.solver import solve_game, solve_if_small
from affray.analysis.exact.odds import exact_odds, solve_if_cheap
from affray.analysis.method import Method
from affray.analysis.options import plays_best
from affray.analysis.problem import Problem
from affray.analysis.progress import Progress
from affray.analysis.results import Measured
from affray.analysis.series.odds import measure_series
from affray.analysis.simulate.sampling import simulate, to_a_margin
from affray.analysis.simulate.simulator import Kernels, Simulator
from affray.encounter.encounter import Encounter, is_series

LAB_EFFORT = 150  # playouts a choice, as the lab plays many variants
_LEEWAY = 2  # times the usual work to solve for best play, which is better than a small search
_MEMORY = 150_000_000  # bytes for an exact answer, as each core may be working on one


class Task(NamedTuple):
    """One encounter to measure. Its numbers depend on nothing else, so any worker gets the same."""

    encounter: Encounter
    method: Method
    work: int  # that an exact answer may take; with 0, it is simulated
    share: float  # of the usual budget that a simulation may spend

    def run(self, progress: Progress, kernels: Kernels) -> Measured:
        return run_task(self, progress, kernels)


def run_task(task: Task, progress: Progress, kernels: Kernels) -> Measured:
    """The odds as `odds.measure` finds them, but on the lab's budgets, and without notes."""
    method, plan = task.method, partial(to_a_margin, share=task.share)
    if is_series(task.encounter):
        return measure_series(task.encounter, method, progress, task.work, plan, kernels)
    problem = Problem(task.encounter, method, progress)
    if plays_best(problem.opening):
        if method.exact:
            return exact_odds(problem, solve_game(problem).solution)
        if solved := solve_if_small(problem.opening, method.engine, progress, leeway=_LEEWAY):
            return exact_odds(problem, solved.solution)
        problem.method = method._replace(effort=method.effort or LAB_EFFORT)
        return simulate(problem, SearchSimulator(problem, kernels), plan)[0]
    if task.work and (solution := solve_if_cheap(problem, task.work, memory=_MEMORY)):
        return exact_odds(problem, solution)
    simulator = Simulator(problem.opening, method.seed, method.engine, progress, kernels)
    return simulate(problem, simulator, plan)[0]
