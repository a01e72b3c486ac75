"""Solving a two-sided fight for best play, on either engine and within a budget."""

import time
from collections.abc import Callable
from functools import cached_property, partial, reduce
from typing import Any, NamedTuple

from affray.analysis.best.course import UNKNOWN, Use
from affray.analysis.best.desk import Desk, EitherDice, Job, work
from affray.analysis.best.game import START
from affray.analysis.best.options import options
from affray.analysis.best.policy import Worth
from affray.analysis.exact import PATHS_AT_A_TIME, Budget, Solution, explain_halt, explore_within
from affray.analysis.playing import Tally
from affray.analysis.progress import Progress
from affray.analysis.rewards import Survey
from affray.analysis.simulator import Engine, compile_or_explain
from affray.compiler.errors import Halt
from affray.dice.sources import FastDice
from affray.engine.actions import Action
from affray.engine.copying import Shelf, clone
from affray.engine.state import AnyFight


class Verdict(NamedTuple):
    best: Action
    worths: dict[Action, Worth]


class Solved:
    """Best play for the fighters whose tactics ask for it. It raises TooBigError."""

    def __init__(
        self, start: AnyFight, engine: Engine, budget: Budget, progress: Progress, seed: int = 0
    ) -> None:
        self._start, self._progress = clone(start), progress
        self._start.dice = EitherDice(fast=FastDice.seeded(seed))
        self._start.stop_after, self._start.log = 1, None
        if start.round:
            self._start.order.expect_no_latecomers()
        native = engine == "compiled" and _native(self._start, progress)
        self._worker: _Interpreted | _Native = native or _Interpreted(self._start)
        self.engine, self._began = self._worker.engine, time.perf_counter()
        while True:
            try:
                survey = explore_within(budget, self._explore, self.engine, start, progress)
                break
            except Halt:
                self._worker.recover()
        self.states = survey.found
        self._worker.do(Job.START_OVER)

    def _explore(self, paths: int) -> Survey:
        self._worker.do(Job.EXPLORE, paths)
        survey: Survey = self._worker.read("survey")
        return survey

    def _work_back_to(self, round: int) -> None:
        read = self._worker.read
        while read("policy", "round") > round and read("policy", "steady_from") < 0:
            self._worker.do(Job.WORK_BACK)
            self._progress.worked_back(self._start.rules.max_rounds - read("policy", "round"))

    def choice(self, fight: AnyFight) -> Action | None:
        """None if the fight could not have come from the start by listed choices."""
        self._work_back_to(fight.round)
        move = self._worker.look_up(fight)
        return None if move == UNKNOWN else options(fight)[move]

    def verdict(self, fight: AnyFight) -> Verdict | None:
        """With the worth of every option. Ask about later rounds first, or it must start over."""
        if self._worker.read("policy", "round") < fight.round:
            self._worker.do(Job.START_OVER)
        best, worths = self.choice(fight), self._worker.read("worths")
        return best and Verdict(best, dict(zip(options(fight), worths, strict=True)))

    @cached_property
    def solution(self) -> Solution:
        self._work_back_to(max(1, self._start.round))
        while not self._worker.read("survey", "settled"):
            self._worker.do(Job.FOLLOW)
            self._progress.followed(self._worker.read("survey", "round"))
        while self._worker.read("course", "recounted") < START + self.states:
            self._worker.do(Job.RECOUNT, PATHS_AT_A_TIME[self.engine])
            self._progress.followed(self._worker.read("survey", "round"))
        seconds = time.perf_counter() - self._began
        return Solution(self._worker.read("survey"), self.engine, seconds)

    @property
    def uses(self) -> list[Use]:
        return list(self._read_once_solved("course", "uses"))

    @property
    def is_unhurried(self) -> bool:
        """Whether the limit on rounds is far enough off for gains and costs to be right."""
        return bool(self._read_once_solved("policy", "steady_from") >= 0)

    def _read_once_solved(self, *path: str) -> Any:
        _ = self.solution
        return self._worker.read(*path)

    def play(self, fights: range) -> Tally:
        self._work_back_to(max(1, self._start.round))
        return self._worker.play(fights)


def _like_the_start(fight: AnyFight, start: AnyFight) -> AnyFight:
    """A copy that can be looked up among the states that were found from `start`."""
    like = clone(fight)
    like.dice, like.log, like.stop_after = start.dice, None, 1
    like.order.expect_no_latecomers()
    for me, first in zip(like.fighters, start.fighters, strict=False):
        me.tactics = first.tactics
    return like


class _Interpreted:
    engine: Engine = "interpreted"

    def __init__(self, start: AnyFight) -> None:
        self._start, self._desk, self._shelf = start, Desk(Survey.blank(start)), Shelf()

    def do(self, job: Job, number: int = 0) -> None:
        work(self._desk, self._shelf, self._start, Tally.blank(self._start), job, number, 0)

    def read(self, *path: str) -> Any:
        return reduce(getattr, path, self._desk)

    def look_up(self, fight: AnyFight) -> int:
        like = _like_the_start(fight, self._start)
        work(self._desk, self._shelf, like, Tally.blank(like), Job.LOOK_UP, fight.round, 0)
        return self._desk.move

    def play(self, fights: range) -> Tally:
        tally = Tally.blank(self._start)
        work(self._desk, self._shelf, self._start, tally, Job.PLAY, fights.start, len(fights))
        return tally

    def recover(self) -> None:
        """After compiled code has stopped: start again with more room, or raise the reason."""


def _native(start: AnyFight, progress: Progress) -> "_Native | None":
    from affray.compiler.shelf import CellShelf

    records = Desk(Survey.blank(start)), CellShelf(0, [], []), start, Tally.blank(start)
    purpose = f"the {start.system.name} rules for best play"
    kernel = compile_or_explain(progress, purpose, work, *records, 0, 0, 0)
    return _Native(start, kernel, CellShelf.of) if kernel else None


class _Native:
    engine: Engine = "compiled"

    def __init__(self, start: AnyFight, kernel: Any, shelf_of: Callable[..., Any]) -> None:
        self._start, self._kernel, self._shelf_of = start, kernel, shelf_of
        self._pack()

    def _pack(self) -> None:
        pack = self._kernel.pack
        self._packed, self._fight = pack(Desk(Survey.blank(self._start))), pack(self._start)
        self._cells, self._tally = pack(self._shelf_of(self._fight)), pack(Tally.blank(self._start))

    def do(self, job: Job, number: int = 0, count: int = 0) -> None:
        self._kernel(self._packed, self._cells, self._fight, self._tally, int(job), number, count)

    def read(self, *path: str) -> Any:
        return self._packed.unpack(*path)

    def look_up(self, fight: AnyFight) -> int:
        if not self._fight.overwrite(_like_the_start(fight, self._start)):
            return UNKNOWN
        self.do(Job.LOOK_UP, fight.round)
        return int(self.read("move"))

    def play(self, fights: range) -> Tally:
        self._tally.reset()
        self.do(Job.PLAY, fights.start, len(fights))
        tally: Tally = self._tally.unpack()
        return tally

    def recover(self) -> None:
        if self._fight.make_room():
            self._pack()
        else:
            in_python = partial(_Interpreted(self._start).do, Job.EXPLORE)
            explain_halt(self.read("survey", "paths"), in_python)
