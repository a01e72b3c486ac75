"""Making the choices of a fight in which some fighters play their best."""

import threading
from functools import cached_property

from affray.analysis.best.halving import draw_seed, effort_now, rounds_ahead
from affray.analysis.best.searcher import Searcher
from affray.analysis.best.solver import SolvedGame, solve_if_small
from affray.analysis.options import options, switch_to_best_play
from affray.analysis.progress import Progress
from affray.engine.actions import Action
from affray.engine.copies import clone
from affray.engine.flow import chooser, forget_scores
from affray.engine.state import AnyFight
from affray.engine.tactics import choose

_LEEWAY = 4  # times the usual work, to solve again a fight that was small at its opening


def with_best_play(fight: AnyFight) -> AnyFight:
    """A copy of the fight in which everyone plays their best."""
    copy = clone(fight)
    copy.dice = fight.dice
    if copy.round:
        forget_scores(copy)
    switch_to_best_play(copy)
    return copy


class BestPlayer:
    """Chooses for the fighters of one opening. A choice never depends on those made before it."""

    def __init__(self, opening: AnyFight, effort: int, *, against_people: bool = False) -> None:
        """People may do anything, so against them it expects best play and not their tactics."""
        self._as_expected = with_best_play if against_people else lambda fight: fight
        self._opening, self._effort = self._as_expected(opening), effort
        self._lock, self._progress = threading.Lock(), Progress()

    def choose(self, fight: AnyFight, progress: Progress) -> Action:
        """The chooser's action: their best, if that is their tactic, and else by their tactics."""
        if not chooser(fight).tactics.best:
            return choose(fight)
        fight = self._as_expected(fight)
        usual, *others = options(fight)
        if not others:
            return usual
        with self._lock:
            self._progress = progress
            return self._solved_choice(fight) or self._searched_choice(fight)

    def _searched_choice(self, fight: AnyFight) -> Action:
        effort, seed = effort_now(fight, self._effort), draw_seed(fight)
        return self._searcher.search(fight, effort, rounds_ahead(effort), seed, self._progress).best

    def _solved_choice(self, fight: AnyFight) -> Action | None:
        if self._solved is None:
            return None
        if choice := self._solved.choice(fight):
            return choice
        # An edit, or an amount that is not listed, has led outside what was solved.
        again = solve_if_small(fight, "compiled", self._progress, leeway=_LEEWAY)
        self._solved = again or self._solved
        return again.choice(fight) if again else None

    @cached_property
    def _solved(self) -> SolvedGame | None:
        return solve_if_small(self._opening, "compiled", self._progress)

    @cached_property
    def _searcher(self) -> Searcher:
        return Searcher(self._opening, "compiled", self._progress)
