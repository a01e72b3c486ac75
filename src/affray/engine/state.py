"""One fight as it stands, and the only way for rules to get at chance."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Generic, NamedTuple, TypeVar

from affray import limits
from affray.compiler_hints import out_of_line
from affray.dice.sheet_dice import Dice
from affray.dice.sources import DiceSource, Scoring
from affray.dice.throw_shape import ThrowShape
from affray.engine.actions import NOBODY
from affray.engine.events import Event
from affray.engine.fighter import Fighter
from affray.engine.schema.bonuses import NO_RESULTS, FormulaResults
from affray.engine.schema.settings import Settings
from affray.engine.sheet import Effect
from affray.engine.space.ground import Ground
from affray.engine.space.line import LINE
from affray.engine.system import OPEN, System
from affray.engine.turns.initiative import Initiative
from affray.engine.turns.order import TurnOrder
from affray.errors import AffrayError

F = TypeVar("F", bound=Fighter)
S = TypeVar("S", bound=Settings)


class Clock(IntEnum):
    """What ends a `Timed` effect."""

    NEVER = 0  # nothing but `end_effect`
    TURNS = 1  # the end of the last of `left` turns of the watched fighter
    NEXT_TURN = 2  # the start of the watched fighter's next turn
    ROUNDS = 3  # the end of the last of `left` rounds


class Timed(NamedTuple):
    """An effect that is running, as `add_effect` takes it and `fight.effects` holds it."""

    effect: Effect
    bearer: int  # the id of the fighter whom it affects
    source: int  # the id of the fighter who started it, who is credited with its damage
    clock: Clock
    watched: int = NOBODY  # the id of the fighter whose turns its clock counts
    left: int = 0  # turns or rounds
    rating: int = 0  # for the system's own use, such as how bad a wound is
    ticking: bool = False  # true from the first turn that its bearer begins with it
    second_rating: int = 0  # two more numbers for the system's own use
    third_rating: int = 0
    ends_with: Effect | None = None  # it ends when `holder` loses an older effect of this name
    holder: int = NOBODY
    results: FormulaResults = NO_RESULTS  # of its bonus's formulas, filled in as it starts


@dataclass(slots=True, kw_only=True, eq=False)
class FightState(Generic[F, S]):
    """One fight as it stands. Rules get it as `fight`, and take all their dice from it.

    To use another turn order or remember more, subclass it as `@dataclass(slots=True, kw_only=True,
    eq=False)`, with a default for each new field. Rules must not read `round`, as fights that
    differ only in that count as the same.
    """

    system: System
    rules: S  # the encounter's settings
    dice: DiceSource
    order: TurnOrder = field(default_factory=Initiative)  # who acts when
    fighters: list[F] = field(default_factory=list)  # by id, the fallen included
    effects: list[Timed] = field(default_factory=list)  # all that are running, oldest first
    stats: tuple[str, ...] = ()  # the names of the stats, with any that the sheets add
    ground: Ground = LINE
    line_start: int = 0
    line_end: int = 0
    first_side: int = NOBODY  # a side that goes before all others
    fights_left: int = 0  # how many follow this one in its series

    result: int = OPEN  # the winning side, or DRAW, once the fight is over
    round: int = 0
    stop_after: int = 0  # a round after which to stop with the fight unfinished
    turn: int = NOBODY  # the id of the fighter whose turn it is, or NOBODY between turns
    turn_ended: bool = False
    choices_made: int = 0  # in this turn
    is_between_fights: bool = False  # rules may run then, but cannot end the fight
    is_winding_up: bool = False  # whether the end of a turn or a round waits for someone's answer

    log: list[Event] | None = None  # None unless the fight is being narrated

    @property
    def over(self) -> bool:
        """Whether the fight has ended, after which rules should resolve nothing more."""
        return self.result != OPEN

    def end_turn(self) -> None:
        """End the turn, once the action that is being applied is done. Until then it goes on."""
        self.turn_ended = True

    def conclude(self, result: int) -> None:
        """End the fight with a winning side or DRAW, and call `System.finish`.

        OPEN lets it go on.
        """
        if result != OPEN and self.is_between_fights:
            return
        self.result = result
        if result != OPEN:
            self.system.finish(self)

    def by_name(self, saved: dict[str, Any]) -> dict[str, Any]:
        """Return the state's JSON data as it is to be saved.

        Override it to put names in place of any numbers that a new version of the rules may change.
        """
        return saved

    def by_number(self, saved: dict[str, Any]) -> dict[str, Any]:
        """Undo `by_name`, without changing `saved`. It may be from any earlier version."""
        return saved

    def note(self, event: Event) -> None:
        """Add an event to the narration. Does nothing when the fight is not being narrated."""
        if self.log is not None:
            self.log.append(event)

    def roll(self, sides: int, label: int, roller: Fighter, advantage: int = 0) -> int:
        """Roll one die, and return its face plus what effects add to the roller's rolls.

        `label` is the kind of roll, as an index in `System.rolls`. Advantage above 0 keeps the
        better of two faces, and below 0 the worse. A die with no sides counts 0. In an event, the
        result prints with its face. Raises AffrayError if the die has too many faces.
        """
        self._announce_die(sides, label, roller)
        return self.dice.result(self.dice.die(sides, advantage), self.roll_bonus(label, roller))

    def roll_for(
        self, outcome: Callable[[int], int], sides: int, label: int, roller: Fighter
    ) -> int:
        """As `roll`, for rules that only narrate the result and find its `outcome`.

        Exact odds then follow each outcome once, and not each face.
        """
        self._announce_die(sides, label, roller)
        face = self.dice.die_for(lambda it: outcome(it + self.roll_bonus(label, roller)), sides)
        return self.dice.result(face, self.roll_bonus(label, roller))

    def _announce_die(self, sides: int, label: int, roller: Fighter) -> None:
        if sides > limits.FACES:
            raise AffrayError(
                f"{roller.name}'s d{sides} is past the limit of {limits.FACES:,} faces a die",
                "Use smaller numbers.",
            )
        self.dice.announce(label, roller.id)

    def roll_dice(self, dice: Dice, label: int, roller: Fighter, advantage: int = 0) -> int:
        """Roll dice such as 2d6+1, and return their total plus what effects add.

        `label` is as for `roll`. Advantage keeps the better or the worse of two whole totals.
        """
        self.dice.announce(label, roller.id)
        return self.dice.result(self.dice.total(dice, advantage), self.roll_bonus(label, roller))

    def roll_pool(self, count: int, scoring: Scoring, label: int, roller: Fighter) -> int:
        """Roll `count` dice, and return their net successes, which are never below 0.

        `label` is as for `roll`, but effects add dice, and only then is the count raised to 0 if it
        is below. Raises AffrayError if there are too many dice.
        """
        self.dice.announce(label, roller.id)
        count = max(0, count + self.roll_bonus(label, roller))
        if count > limits.DICE:
            raise AffrayError(
                f"a pool of {count:,} is past the limit of {limits.DICE:,} dice a roll",
                "Use smaller numbers.",
            )
        return self.dice.result(self.dice.successes(count, scoring), 0)

    def roll_throw(self, throw: ThrowShape, label: int, roller: Fighter) -> int:
        """Roll dice whose every number is worked out in the fight. `label` is as for `roll`."""
        self.dice.announce(label, roller.id)
        return self.dice.result(self.dice.throw(throw), self.roll_bonus(label, roller))

    def roll_bonus(self, label: int, roller: Fighter) -> int:
        """Return what effects and the game master add to the roller's rolls of this label."""
        from_effects = self._from_effects(label, roller) if self.effects else 0
        return self.dice.modifier(label, roller.id) + from_effects

    @out_of_line
    def _from_effects(self, label: int, roller: Fighter) -> int:
        bonus = 0
        for timed in self.effects:
            if timed.bearer == roller.id:
                for change in timed.effect.rolls:
                    if change.index == label:
                        bonus += change.amount
        return bonus


AnyFight = FightState[Any, Any]
