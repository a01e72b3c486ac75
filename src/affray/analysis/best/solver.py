"""Solving a two-sided fight for best play, on either engine and within a budget."""

import time
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, NamedTuple

from affray.analysis.best.game import START
from affray.analysis.best.jobs import EitherDice, JobKind, SolverJobs, run_job
from affray.analysis.best.policy import Prospects
from affray.analysis.best.policy_odds import UNKNOWN, ActionUse
from affray.analysis.exact.rewards import SolverSummary
from affray.analysis.exact.solver import (
    EXACT_ODDS,
    PATHS_AT_A_TIME,
    Budget,
    Solution,
    TooBigError,
    explore_within,
    walk_to_the_halted_path,
)
from affray.analysis.imagined import imagined
from affray.analysis.options import options
from affray.analysis.problem import Problem
from affray.analysis.progress import Progress
from affray.analysis.runner import Engine, Runner
from affray.analysis.simulate.tally import Tally
from affray.analysis.toll import gauges_for
from affray.dice.sources import FastDice
from affray.engine.actions import Action
from affray.engine.copies import StateTable, clone
from affray.engine.flow import forget_scores
from affray.engine.state import AnyFight
from affray.errors import AffrayError

_SMALL = Budget(memory=10**9, work=20_000_000)  # a few seconds
_MOST_SOLVED_FIGHTERS = 4
_BYTES_FOR_A_UNIT_OF_WORK = 10  # a path costs more than in exact odds; 2 GB means under a minute

_BEST_PLAY = EXACT_ODDS._replace(
    function=run_job,
    purpose="for best play",
    retrace=partial(walk_to_the_halted_path, job=(JobKind.EXPLORE,)),
)


def best_play_runner(
    opening: AnyFight, engine: Engine, progress: Progress, seed: int = 0
) -> Runner:
    """A runner of the solver's jobs on a copy of the fight, compiled if need be."""
    start = imagined(opening, EitherDice(fast=FastDice.seeded(seed)), stop_after=1)
    if start.round:
        forget_scores(start)

    def new_records() -> tuple[object, ...]:
        summary = SolverSummary.blank(start, gauges_for(start))
        return SolverJobs(), summary, StateTable(), start, Tally.blank(start)

    return _BEST_PLAY.runner(new_records, start.system, engine, progress)


class SolvedPosition(NamedTuple):
    """The best action of a position, and what each option is worth."""

    best: Action
    worths: dict[Action, Prospects]


class SolvedGame:
    """Best play for the fighters whose tactics ask for it. Making one can raise TooBigError."""

    def __init__(
        self, start: AnyFight, engine: Engine, budget: Budget, progress: Progress, seed: int = 0
    ) -> None:
        self._start, self._progress = clone(start), progress
        self._runner = best_play_runner(start, engine, progress, seed)
        self.engine, self._began = self._runner.engine, time.perf_counter()
        self.states = explore_within(budget, self._explore, self.engine, start, progress).found
        self._do(JobKind.START_OVER)

    def _do(self, job: JobKind, number: int = 0) -> None:
        self._runner.call(job, number, 0)

    def _read(self, *path: str) -> Any:
        return self._runner.read("jobs", *path)

    def _explore(self, paths: int) -> SolverSummary:
        self._do(JobKind.EXPLORE, paths)
        summary: SolverSummary = self._runner.read("summary")
        return summary

    def _work_back_to(self, round: int) -> None:
        read = self._read
        while read("policy", "round") > round and read("policy", "steady_from") < 0:
            self._do(JobKind.WORK_BACK)
            self._progress.worked_back(self._start.rules.max_rounds - read("policy", "round"))

    def choice(self, fight: AnyFight) -> Action | None:
        """The chooser's best action; None if listed choices cannot lead from the start to here."""
        self._work_back_to(fight.round)
        like = _like_the_start(fight, self._start)
        fits = self._runner.call_on(like, JobKind.LOOK_UP, fight.round, 0)
        move = self._read("move") if fits else UNKNOWN
        return None if move == UNKNOWN else options(fight)[move]

    def position(self, fight: AnyFight) -> SolvedPosition | None:
        """The best action, and every option's worth. Ask about later rounds first, to save work."""
        if self._read("policy", "round") < fight.round:
            self._do(JobKind.START_OVER)
        best, worths = self.choice(fight), self._read("worths")
        return best and SolvedPosition(best, dict(zip(options(fight), worths, strict=True)))

    @cached_property
    def solution(self) -> Solution:
        """The exact odds from the start."""
        self._work_back_to(max(1, self._start.round))
        while not self._runner.read("summary", "settled"):
            self._do(JobKind.FOLLOW)
            self._progress.followed(self._runner.read("summary", "round"))
        while self._read("flow", "recounted") < START + self.states:
            self._do(JobKind.RECOUNT, PATHS_AT_A_TIME[self.engine])
            self._progress.followed(self._runner.read("summary", "round"))
        seconds = time.perf_counter() - self._began
        return Solution(self._runner.read("summary"), self.engine, seconds)

    @property
    def uses(self) -> list[ActionUse]:
        """How much each fighter uses each kind of action."""
        return list(self._read_once_solved("flow", "uses"))

    @property
    def is_unhurried(self) -> bool:
        """Whether the limit on rounds is far enough off for gains and costs to be right."""
        return bool(self._read_once_solved("policy", "steady_from") >= 0)

    def _read_once_solved(self, *path: str) -> Any:
        _ = self.solution
        return self._read(*path)

    def play(self, fights: range) -> Tally:
        """Simulate these numbered fights by the policy."""
        self._work_back_to(max(1, self._start.round))
        self._runner.reset("tally")
        self._runner.call(JobKind.PLAY, fights.start, len(fights), lasting=False)
        tally: Tally = self._runner.read("tally")
        return tally


def _like_the_start(fight: AnyFight, start: AnyFight) -> AnyFight:
    """A copy that can be looked up among the states that were found from `start`."""
    like = imagined(fight, EitherDice(), stop_after=1)
    forget_scores(like)
    for me, first in zip(like.fighters, start.fighters, strict=False):
        me.tactics = first.tactics
    return like


def solve_if_small(
    fight: AnyFight,
    engine: Engine,
    progress: Progress,
    seed: int = 0,
    leeway: int = 1,
    memory: int = _SMALL.memory,
) -> SolvedGame | None:
    """Solve a fight of two sides if that takes a few seconds, or `leeway` times as long."""
    if _has_two_sides(fight) and sum(me.standing for me in fight.fighters) <= _MOST_SOLVED_FIGHTERS:
        # Trouble may lie on a path too rare or too foolish to matter.
        with suppress(TooBigError, AffrayError, MemoryError):
            budget = Budget(memory, leeway * _SMALL.work)
            return SolvedGame(fight, engine, budget, progress, seed)
    return None


def solve_game(problem: Problem) -> SolvedGame:
    """Solve a fight within the method's memory, or raise an error that says what to do instead."""
    method = problem.method
    instead = 'Give fighters tactics = "best", and `odds` without --exact will search instead'
    if not _has_two_sides(problem.opening):
        raise AffrayError("only a fight of two sides can be solved for best play", f"{instead}.")
    budget = Budget(method.memory, method.memory // _BYTES_FOR_A_UNIT_OF_WORK)
    try:
        return SolvedGame(problem.opening, method.engine, budget, problem.progress)
    except TooBigError as error:
        cause, fix = error.explained(method.memory), f"{instead}; or allow more with --memory."
        raise AffrayError(f"this fight is too big to solve for best play: {cause}", fix) from None


def _has_two_sides(fight: AnyFight) -> bool:
    return all(me.side < 2 for me in fight.fighters)
