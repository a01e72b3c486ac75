"""One fight as it stands, and the only way for rules to get at chance."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Generic, NamedTuple, TypeVar

from affray.dice.notation import Dice
from affray.dice.sources import DiceSource
from affray.engine.actions import NOBODY
from affray.engine.events import Event
from affray.engine.fighter import Fighter
from affray.engine.orders import Initiative, TurnOrder
from affray.engine.settings import Settings
from affray.engine.sheet import Effect
from affray.engine.system import DRAW, OPEN, System

F = TypeVar("F", bound=Fighter)
S = TypeVar("S", bound=Settings)


class Clock(IntEnum):
    """What ends an effect."""

    NEVER = 0  # only a rule does
    TURNS = 1  # the end of the last of so many turns of the watched fighter
    NEXT_TURN = 2  # the start of the watched fighter's next turn
    ROUNDS = 3  # the end of the last of so many rounds


class Timed(NamedTuple):
    """An effect that is running."""

    effect: Effect
    bearer: int
    source: int
    clock: Clock
    watched: int = NOBODY
    left: int = 0
    rating: int = 0  # the system's to use, such as how bad a wound is
    ticking: bool = False  # from the first turn that its bearer begins with it


@dataclass(slots=True, kw_only=True, eq=False)
class FightState(Generic[F, S]):
    """A system names its `order`, and adds whatever else its fights must remember."""

    system: System
    rules: S
    dice: DiceSource
    order: TurnOrder = field(default_factory=Initiative)
    fighters: list[F] = field(default_factory=list)
    effects: list[Timed] = field(default_factory=list)
    line_start: int = 0
    line_end: int = 0

    result: int = OPEN  # the winning side, or DRAW
    round: int = 0
    turn: int = NOBODY
    turn_ended: bool = False
    choices_made: int = 0  # in this turn

    log: list[Event] | None = None  # only while someone is listening

    @property
    def over(self) -> bool:
        return self.result != OPEN

    def end_turn(self) -> None:
        """End the turn, once the action that is being applied is done."""
        self.turn_ended = True

    def call_draw(self) -> None:
        self.result = DRAW

    def note(self, event: Event) -> None:
        if self.log is not None:
            self.log.append(event)

    def roll(self, sides: int, label: int, roller: Fighter) -> int:
        """One die. Like every roll, it includes what effects add to rolls with its label."""
        self.dice.announce(label, roller.id)
        return self.dice.result(self.dice.die(sides), self.roll_bonus(label, roller))

    def roll_dice(self, dice: Dice, label: int, roller: Fighter) -> int:
        self.dice.announce(label, roller.id)
        return self.dice.result(self.dice.total(dice), self.roll_bonus(label, roller))

    def roll_successes(
        self, count: int, sides: int, at_least: int, label: int, roller: Fighter
    ) -> int:
        """How many of `count` dice show `at_least` or more."""
        self.dice.announce(label, roller.id)
        successes = self.dice.successes(count, sides, at_least)
        return self.dice.result(successes, self.roll_bonus(label, roller))

    def roll_bonus(self, label: int, roller: Fighter) -> int:
        bonus = 0
        for timed in self.effects:
            if timed.bearer == roller.id:
                for change in timed.effect.rolls:
                    if change.index == label:
                        bonus += change.amount
        return bonus


AnyFight = FightState[Any, Any]
