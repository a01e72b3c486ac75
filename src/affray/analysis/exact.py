"""Solving a fight exactly, on either engine and within a budget."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

from affray.analysis.chain import Chain, explore, follow
from affray.analysis.paths import PathDice
from affray.analysis.progress import Progress
from affray.analysis.rewards import Survey
from affray.analysis.simulator import Engine, compile_or_explain
from affray.compiler.errors import Halt
from affray.encounter.encounter import Encounter, opening_of
from affray.engine.copying import Shelf
from affray.engine.state import AnyFight
from affray.errors import AffrayError

_CELL = 8
_PYTHON_OVERHEAD = 8  # how much more memory the same chain takes as Python objects
_SLOWNESS: dict[Engine, int] = {"compiled": 1, "interpreted": 1000}
PATHS_AT_A_TIME: dict[Engine, int] = {"compiled": 200_000, "interpreted": 1_000}
_EDGES_AT_A_TIME = 50_000_000


class Budget(NamedTuple):
    memory: int  # bytes
    work: int  # paths times fighters, compiled


class TooBigError(Exception):
    def __init__(self, survey: Survey) -> None:
        super().__init__()
        self.states = survey.found


@dataclass(frozen=True)
class Solution:
    survey: Survey
    engine: Engine
    seconds: float


def solve(encounter: Encounter, engine: Engine, budget: Budget, progress: Progress) -> Solution:
    fight = opening_of(encounter, PathDice())
    fight.stop_after = 1
    solver = (engine == "compiled" and _native(fight, progress)) or _Interpreted(fight)
    began = time.perf_counter()
    while True:
        try:
            survey = _run(solver, fight, budget, progress)
            return Solution(survey, solver.engine, time.perf_counter() - began)
        except Halt:
            solver.recover()


def _run(solver: "_Solver", fight: AnyFight, budget: Budget, progress: Progress) -> Survey:
    survey = explore_within(budget, solver.explore, solver.engine, fight, progress)
    rounds = max(1, _EDGES_AT_A_TIME // (_SLOWNESS[solver.engine] * survey.cells))
    while not survey.settled:
        survey = solver.follow(fight.rules.max_rounds, rounds)
        progress.followed(survey.round)
    return survey


def explore_within(
    budget: Budget,
    walk: Callable[[int], Survey],
    engine: Engine,
    fight: AnyFight,
    progress: Progress,
) -> Survey:
    """Have `walk` take so many paths at a time, until every state is explored."""
    fighters = len(fight.fighters)
    weight = _CELL * (1 if engine == "compiled" else _PYTHON_OVERHEAD)
    while True:
        survey = walk(max(1, PATHS_AT_A_TIME[engine] // fighters))
        if survey.explored == survey.found:
            return survey
        # The states that are waiting will take about as many paths each as those that are done.
        foreseen = max(survey.paths, survey.paths * survey.found // (2 * survey.explored + 2))
        too_long = foreseen * fighters * _SLOWNESS[engine] > budget.work
        if too_long or survey.cells * weight > budget.memory:
            raise TooBigError(survey)
        progress.explored(survey.found, survey.cells * weight, budget.memory)


def explain_halt(paths: int, walk_in_python: Callable[[int], object]) -> NoReturn:
    """Python walks the same paths in the same order as compiled code, and can name the trouble."""
    if paths < 20 * PATHS_AT_A_TIME["interpreted"]:
        walk_in_python(paths + 1)
    raise AffrayError(
        "some roll of the dice takes this fight past a limit, or past what compiled code holds",
        "Use smaller numbers, or simulate it with --fights.",
    )


class _Solver:
    engine: Engine

    def explore(self, paths: int) -> Survey:
        raise NotImplementedError

    def follow(self, max_rounds: int, rounds: int) -> Survey:
        raise NotImplementedError

    def recover(self) -> None:
        """After compiled code has stopped: start again with more room, or raise the reason."""


class _Interpreted(_Solver):
    engine: Engine = "interpreted"

    def __init__(self, fight: AnyFight) -> None:
        self._fight, self._chain, self._survey = fight, Chain(), Survey.blank(fight)
        self._shelf = Shelf()

    def explore(self, paths: int) -> Survey:
        explore(self._chain, self._survey, self._shelf, self._fight, paths)
        return self._survey

    def follow(self, max_rounds: int, rounds: int) -> Survey:
        follow(self._chain, self._survey, max_rounds, rounds)
        return self._survey


def _native(fight: AnyFight, progress: Progress) -> "_Native | None":
    from affray.compiler.shelf import CellShelf

    purpose = f"the {fight.system.name} rules for exact odds"
    records = Chain(), Survey.blank(fight)
    explorer = compile_or_explain(
        progress, purpose, explore, *records, CellShelf(0, [], []), fight, 0
    )
    follower = explorer and compile_or_explain(progress, "the solver", follow, *records, 0, 0)
    return _Native(fight, explorer, follower, CellShelf.of) if follower else None


class _Native(_Solver):
    engine: Engine = "compiled"

    def __init__(
        self, fight: AnyFight, explorer: Any, follower: Any, shelf_of: Callable[..., Any]
    ) -> None:
        self._opening, self._shelf_of = fight, shelf_of
        self._explorer, self._follower = explorer, follower
        self._start()

    def _start(self) -> None:
        pack = self._explorer.pack
        self._chain, self._survey = pack(Chain()), pack(Survey.blank(self._opening))
        self._fight = pack(self._opening)
        self._shelf = pack(self._shelf_of(self._fight))

    def explore(self, paths: int) -> Survey:
        self._explorer(self._chain, self._survey, self._shelf, self._fight, paths)
        survey: Survey = self._survey.unpack()
        return survey

    def follow(self, max_rounds: int, rounds: int) -> Survey:
        self._follower(self._chain, self._survey, max_rounds, rounds)
        survey: Survey = self._survey.unpack()
        return survey

    def recover(self) -> None:
        if self._fight.make_room():
            self._start()
        else:
            explain_halt(self._survey.unpack("paths"), _Interpreted(self._opening).explore)
