"""Playing numbered fights in which some fighters play their best."""

from affray.analysis.best.halving import Search
from affray.analysis.best.searched_fights import play_searched
from affray.analysis.best.searcher import SEARCH, ready_to_search
from affray.analysis.best.solver import SolvedGame
from affray.analysis.problem import Problem
from affray.analysis.runner import Runner
from affray.analysis.simulate.simulator import Kernels, Simulator
from affray.analysis.simulate.tally import Tally
from affray.engine.copies import StateTable, clone
from affray.engine.state import AnyFight

_MOST_RETRACED = 30  # playouts a choice, as Python plays a whole fight of them


class SolvedSimulator(Simulator):
    """Plays by a solved game, on one thread, as that has one working copy of the fight."""

    def __init__(self, opening: AnyFight, seed: int, solved: SolvedGame) -> None:
        """`solved` must have been given the same seed."""
        super().__init__(opening, seed, "interpreted")
        self._solved, self.engine = solved, solved.engine

    def play(self, fights: range) -> Tally:
        return self._solved.play(fights)


def _search_the_halted_fight(halted: Runner, in_python: Runner) -> None:
    effort, first, _ = halted.latest
    in_python.call(min(effort, _MOST_RETRACED), first + halted.read("tally", "fights"), 1)


class SearchSimulator(Simulator):
    """Plays with a search at each choice of a fighter who plays their best."""

    budget_factor, searches = 10, True
    routine = SEARCH._replace(
        function=play_searched, purpose="for searched fights", retrace=_search_the_halted_fight
    )

    def __init__(self, problem: Problem, kernels: Kernels | None = None) -> None:
        opening, method = problem.opening, problem.method
        self.effort = method.effort or opening.rules.effort
        self._root = ready_to_search(opening, method.seed)
        super().__init__(opening, method.seed, method.engine, problem.progress, kernels)

    def _arguments(self, fights: range) -> tuple[int, ...]:
        return self.effort, *super()._arguments(fights)

    def _new_records(self) -> tuple[object, ...]:
        return Search(), StateTable(), clone(self._root), self.blank()
