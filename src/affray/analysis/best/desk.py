"""All of the solver's jobs behind one door, so that a system's rules are compiled once for them."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from affray.analysis.best.course import (
    UNKNOWN,
    Course,
    find_state,
    follow_a_round,
    play_fight,
    recount,
)
from affray.analysis.best.game import Game, explore
from affray.analysis.best.policy import Policy, Worth, start_over, work_back_a_round, worth_of
from affray.analysis.paths import PathDice
from affray.analysis.playing import Tally
from affray.analysis.rewards import Survey
from affray.dice.notation import Dice
from affray.dice.sources import FastDice, Scoring
from affray.engine.copying import Growing
from affray.engine.state import AnyFight


@dataclass(slots=True)
class EitherDice(PathDice):
    """Every path in turn; or, while it is `rolling`, a simulation's dice."""

    rolling: bool = False
    fast: FastDice = field(default_factory=FastDice)

    def face(self, sides: int) -> int:
        return self.fast.face(sides) if self.rolling else PathDice.face(self, sides)

    def whim(self, count: int) -> int:
        return self.fast.whim(count) if self.rolling else self.lot(count)

    def die(self, sides: int, advantage: int = 0) -> int:
        if self.rolling:
            return self.fast.die(sides, advantage)
        return PathDice.die(self, sides, advantage)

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


class Job(IntEnum):
    """Each takes a number, and `PLAY` takes two."""

    EXPLORE = 0  # so many paths
    START_OVER = 1
    WORK_BACK = 2  # one round
    FOLLOW = 3  # one round
    RECOUNT = 4  # so many paths
    LOOK_UP = 5  # the fight as it is, in such a round
    PLAY = 6  # from this fight's number, so many


@dataclass(slots=True)
class Desk:
    survey: Survey
    game: Game = field(default_factory=Game)
    policy: Policy = field(default_factory=Policy)
    course: Course = field(default_factory=Course)
    move: int = UNKNOWN  # this and the next are what was last looked up
    worths: Growing[Worth] = field(default_factory=list)


def work(
    desk: Desk, shelf: Any, fight: AnyFight, tally: Tally, job: int, number: int, count: int
) -> None:
    game, policy, max_rounds = desk.game, desk.policy, fight.rules.max_rounds
    dice: Any = fight.dice
    dice.rolling = job == Job.PLAY
    match job:
        case Job.EXPLORE:
            explore(game, desk.survey, shelf, fight, number)
        case Job.START_OVER:
            start_over(game, policy, max_rounds)
        case Job.WORK_BACK:
            work_back_a_round(game, policy)
        case Job.FOLLOW:
            follow_a_round(game, policy, desk.course, desk.survey, max_rounds)
        case Job.RECOUNT:
            recount(game, policy, desk.course, desk.survey, shelf, fight, number)
        case Job.LOOK_UP:
            _look_up(desk, find_state(game, shelf, fight, number), number)
        case Job.PLAY:
            for each in range(number, number + count):
                play_fight(game, policy, shelf, fight, tally, each)


def _look_up(desk: Desk, state: int, round: int) -> None:
    desk.move = UNKNOWN
    desk.worths.clear()
    if state != UNKNOWN:
        desk.move, first = desk.policy.move_of(state, round), desk.game.states[state].first_move
        for move in range(desk.game.states[state].moves):
            desk.worths.append(worth_of(desk.game, desk.policy, first + move))
