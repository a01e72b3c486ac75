"""Who wins, and how: prepare the fight, choose a way to measure it, measure, and add notes."""

from contextlib import closing, nullcontext
from dataclasses import replace

from affray.analysis.best.simulators import SearchSimulator, SolvedSimulator
from affray.analysis.best.solver import solve_game, solve_if_small
from affray.analysis.cluster import Cluster
from affray.analysis.exact.odds import CHEAP_WORK, exact_odds, solve_if_cheap
from affray.analysis.exact.solver import Solution
from affray.analysis.method import Method
from affray.analysis.notes import notes_on
from affray.analysis.options import plays_best
from affray.analysis.plans import has_a_choice_of_plans, simple_plans
from affray.analysis.problem import Problem
from affray.analysis.progress import Progress
from affray.analysis.results import Measured, is_harmless
from affray.analysis.series.odds import measure_series
from affray.analysis.simulate.sampling import simulate, within_budget
from affray.analysis.simulate.simulator import Kernels, Simulator
from affray.analysis.spread import Spread
from affray.encounter.encounter import Encounter, is_series
from affray.words import plural


def measure(encounter: Encounter, method: Method, progress: Progress) -> Measured:
    """The odds, and unless the caller has said how to measure, those of some other plans."""
    kernels: Kernels = {}
    cluster = None if method.scheduler is None else Cluster(method.scheduler)
    with closing(cluster) if cluster else nullcontext():
        spread = Spread(cluster, encounter, method) if cluster else None
        odds = _as_it_is(encounter, method, progress, kernels, spread)
        is_settled = method.fights or method.exact or is_harmless(odds)
        if is_settled or not has_a_choice_of_plans(encounter):
            return odds
        plans = simple_plans(encounter, odds, method, progress, kernels, cluster)
    return replace(odds, plans=plans)


def _as_it_is(
    encounter: Encounter,
    method: Method,
    progress: Progress,
    kernels: Kernels,
    spread: Spread | None,
) -> Measured:
    """The odds: exact where that is cheap or asked for, and otherwise simulated."""
    if is_series(encounter):
        work = CHEAP_WORK if method.fights is None else 0
        return measure_series(encounter, method, progress, work, within_budget, elsewhere=spread)
    problem = Problem(encounter, method, progress)
    chosen = _solution_or_simulator(problem, kernels)
    if isinstance(chosen, Solution):
        odds = exact_odds(problem, chosen)
        return replace(odds, notes=notes_on(problem, odds, chosen.summary.orders_taken))
    if isinstance(chosen, SolvedSimulator):  # only this machine has the solution
        spread = None
    odds, tally = simulate(problem, chosen, within_budget, spread)
    notes = notes_on(problem, odds, tally.orders_taken, [tally.last_draw])
    if isinstance(chosen, SearchSimulator):
        effort = plural(chosen.effort, "playout")
        notes.insert(0, f"Too big to solve: best play is a search of {effort} a choice.")
    return replace(odds, notes=notes)


def _solution_or_simulator(problem: Problem, kernels: Kernels) -> Solution | Simulator:
    """Choose the method. Only trying shows whether a fight can be solved, so this may solve it."""
    opening, method, progress = problem.opening, problem.method, problem.progress
    if not plays_best(opening):
        solution = solve_if_cheap(problem, CHEAP_WORK) if method.fights is None else None
        return solution or Simulator(opening, method.seed, method.engine, progress, kernels)
    if method.exact:
        return solve_game(problem).solution
    if solved := solve_if_small(opening, method.engine, progress, method.seed):
        return SolvedSimulator(opening, method.seed, solved) if method.fights else solved.solution
    return SearchSimulator(problem)
