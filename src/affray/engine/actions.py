"""What a fighter can be told to do: actions, the commands that lead to them, and tactics."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from affray.engine.schema.keys import Keyword

NOBODY = -1  # in place of a fighter's id, where there is no fighter
WITHOUT_ORDERS = 1 << 62  # the bit of `orders_taken` for a choice that no order covered


class Way(Keyword):
    """The direction of a move, relative to the fighter whom it names."""

    TOWARD = 0
    AWAY = 1


class Action(NamedTuple):
    """A command with its words turned into numbers.

    A part that the command leaves out is 0, or NOBODY for the target.
    """

    verb: int  # that of its `Command`
    item: int = 0  # the index of the technique, talent or spell that an `Item` named
    target: int = NOBODY  # a fighter's id
    way: int = Way.TOWARD  # from a `Direction`; on a map, perhaps a cell, as `cell_of` explains
    amount: int = 0  # from an `Amount` or a `With`
    spend: int = 0  # from an `Amount` with fills="spend"


def cell_of(way: int) -> int:
    """Return the cell that an action's `way` names, or 0 if it names none.

    `to E6` and `at E6` give the cell's number, and `toward E6` its negative. The action's target
    is then its user. With the cell in `way`, rules that pass that on to `move` work on any ground.
    """
    return 0 if way in (Way.TOWARD, Way.AWAY) else abs(way)


class Aim(IntEnum):
    """Whom an action may name as its target. The engine refuses anyone else, and the fallen."""

    NONE = 0  # it takes no target
    ENEMY = 1
    ALLY = 2  # oneself included
    LANDMARK = 3  # anyone else, to move toward or away from
    ANYONE = 4  # on any side, oneself included


class Pick(Keyword):
    """How to find a target that a command does not name."""

    USUAL = 0  # the weakest enemy, the most hurt ally, or the nearest enemy to move by
    SELF = 1
    WEAKEST = 2
    STRONGEST = 3
    NEAREST = 4
    RANDOM = 5
    DANGEROUS = 6  # the one who does the most harm in a round


class Quantity(IntEnum):
    """What a condition tests."""

    HEALTH = 0
    POOL = 1
    EFFECT = 2
    FIGHTS_LEFT = 3
    DISTANCE = 4  # to the target; or for oneself, to the nearest enemy
    ENEMIES = 5  # how many are standing
    ALLIES = 6  # likewise, without oneself


@dataclass(frozen=True)
class Condition:
    """One test in a fighter's tactics, such as `target.health < 30%`."""

    of_target: bool  # whether it tests the target, and not the fighter who acts
    quantity: Quantity
    which: int  # a pool's index, an effect's tag, or how near fighters must be to count
    number: int
    percent: bool  # whether `number` is a percentage of the maximum
    below: bool  # whether it holds below `number`; `equal` and `above` cover the other cases
    equal: bool
    above: bool


@dataclass(frozen=True)
class ParsedCommand:
    """A command as it was typed or listed in tactics, perhaps with its target still to be found."""

    action: Action
    pick: Pick = Pick.USUAL
    aim: Aim = Aim.NONE
    conditions: tuple[Condition, ...] = ()
    text: str = ""  # as the fighter's tactics list it
    bit: int = 0  # what it sets in the fighter's `orders_taken`


@dataclass(frozen=True)
class Focus:
    """A line of tactics such as `go for Pell`. It is no action, but says whom to attack first."""

    pick: Pick
    among: tuple[int, ...] = ()  # the ids of those whom it names; none, for any enemy
    conditions: tuple[Condition, ...] = ()
    text: str = ""
    bit: int = 0  # as in a `ParsedCommand`


@dataclass(frozen=True)
class Tactics:
    """How a fighter chooses unaided: by the first legal one of their `orders`, if there is one."""

    orders: tuple[ParsedCommand, ...] = ()
    random: bool = False  # whether to pick at random, in place of the default tactic
    best: bool = False  # whether `analysis` finds the best action; `choose` alone ignores this
    focuses: tuple[Focus, ...] = ()  # the first that finds an enemy counts

    @property
    def lines(self) -> tuple[Focus | ParsedCommand, ...]:
        """All the lines of the fighter's list."""
        return (*self.focuses, *self.orders)
