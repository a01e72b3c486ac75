"""All of the solver's jobs in one function, so that a game's rules compile once for them all."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from affray.analysis.best.game import Game, explore
from affray.analysis.best.policy import Policy, Prospects, start_over, work_back_a_round, worth_of
from affray.analysis.best.policy_odds import (
    UNKNOWN,
    PolicyFlow,
    find_state,
    follow_a_round,
    play_fight,
    recount,
)
from affray.analysis.exact.rewards import SolverSummary
from affray.analysis.paths import PathDice
from affray.analysis.simulate.tally import Tally
from affray.dice.sheet_dice import Dice
from affray.dice.sources import FastDice, Scoring
from affray.engine.copies import GrowingList
from affray.engine.state import AnyFight


@dataclass(slots=True)
class EitherDice(PathDice):
    """Dice that take every path in turn; or, while they are `rolling`, a simulation's dice."""

    rolling: bool = False
    fast: FastDice = field(default_factory=FastDice)

    def face(self, sides: int) -> int:
        return self.fast.face(sides) if self.rolling else PathDice.face(self, sides)

    def tactic_lot(self, count: int) -> int:
        return self.fast.tactic_lot(count) if self.rolling else self.lot(count)

    def die(self, sides: int, advantage: int = 0) -> int:
        if self.rolling:
            return self.fast.die(sides, advantage)
        return PathDice.die(self, sides, advantage)

    def die_for(self, outcome: Callable[[int], int], sides: int) -> int:
        return self.fast.die(sides) if self.rolling else PathDice.die_for(self, outcome, sides)

    def total(self, dice: Dice, advantage: int = 0) -> int:
        if self.rolling:
            return self.fast.total(dice, advantage)
        return PathDice.total(self, dice, advantage)

    def successes(self, count: int, scoring: Scoring) -> int:
        if self.rolling:
            return self.fast.successes(count, scoring)
        return PathDice.successes(self, count, scoring)

    def settles_contests(self) -> bool:
        return not self.rolling


class JobKind(IntEnum):
    """What `run_job` is to do. The comments say what its `number` means to each."""

    EXPLORE = 0  # how many paths to walk
    START_OVER = 1
    WORK_BACK = 2
    FOLLOW = 3
    RECOUNT = 4  # how many paths to walk
    LOOK_UP = 5  # the round in which to look the fight up
    PLAY = 6  # the first of `count` fights


@dataclass(slots=True)
class SolverJobs:
    """What the solver's jobs keep between calls."""

    game: Game = field(default_factory=Game)
    policy: Policy = field(default_factory=Policy)
    flow: PolicyFlow = field(default_factory=PolicyFlow)
    move: int = UNKNOWN  # the best move of the state that was last looked up
    worths: GrowingList[Prospects] = field(default_factory=list)  # of each of that state's moves


def run_job(
    jobs: SolverJobs,
    summary: SolverSummary,
    table: Any,
    fight: AnyFight,
    tally: Tally,
    job: int,
    number: int,
    count: int,
) -> None:
    """Do one job of the kind `job`."""
    game, policy, max_rounds = jobs.game, jobs.policy, fight.rules.max_rounds
    dice: Any = fight.dice
    dice.rolling = job == JobKind.PLAY
    match job:
        case JobKind.EXPLORE:
            explore(game, summary, table, fight, number)
        case JobKind.START_OVER:
            start_over(game, policy, max_rounds)
        case JobKind.WORK_BACK:
            work_back_a_round(game, policy)
        case JobKind.FOLLOW:
            follow_a_round(game, policy, jobs.flow, summary, max_rounds)
        case JobKind.RECOUNT:
            recount(game, policy, jobs.flow, summary, table, fight, number)
        case JobKind.LOOK_UP:
            _look_up(jobs, find_state(game, table, fight, number), number)
        case JobKind.PLAY:
            for each in range(number, number + count):
                play_fight(game, policy, table, fight, tally, each)


def _look_up(jobs: SolverJobs, state: int, round: int) -> None:
    jobs.move = UNKNOWN
    jobs.worths.clear()
    if state != UNKNOWN:
        jobs.move, first = jobs.policy.move_of(state, round), jobs.game.states[state].first_move
        for move in range(jobs.game.states[state].moves):
            jobs.worths.append(worth_of(jobs.game, jobs.policy, first + move))
