"""Who acts when."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from affray.engine.actions import NOBODY
from affray.engine.events import Event
from affray.engine.fighter import Fighter

if TYPE_CHECKING:
    from affray.engine.state import AnyFight


@dataclass(slots=True)
class TurnOrder:
    def begin_round(self, fight: AnyFight) -> None:
        raise NotImplementedError

    def next_turn(self, fight: AnyFight) -> int:
        """The id of the standing fighter whose turn is next, or NOBODY if the round is spent."""
        raise NotImplementedError

    def expect_no_latecomers(self) -> None:
        """Forget what only they would need, so that more fights count as the same."""


class Seat(NamedTuple):
    fighter: int
    score: int
    tiebreak: int


class DrewLots(Event):
    who: Fighter
    place: int
    among: int

    def sentence(self) -> str:
        return f"{self.who.name} ties for the order, and draws lot {self.place} of {self.among}."


@dataclass(slots=True)
class Initiative(TurnOrder):
    """One turn each a round, in an order that is fixed for the fight."""

    seats: list[Seat] = field(default_factory=list)
    place: int = 0  # the next seat to act

    def seat(self, fight: AnyFight, me: Fighter, score: int, tiebreak: int = 0) -> None:
        """Higher scores act first, then higher tiebreaks, and the rest is by lot."""
        place = tied = 0
        for other in self.seats:
            if other.score > score or (other.score == score and other.tiebreak > tiebreak):
                place += 1
            elif other.score == score and other.tiebreak == tiebreak:
                tied += 1
        if tied:  # an even chance of each place makes every order of the tied as likely
            drawn = fight.dice.lot(tied + 1)
            fight.note(DrewLots(me, drawn + 1, tied + 1))
            place += drawn
        self.seats.insert(place, Seat(me.id, score, tiebreak))
        if place < self.place:
            self.place += 1

    def expect_no_latecomers(self) -> None:
        for place, seat in enumerate(self.seats):
            self.seats[place] = Seat(seat.fighter, 0, 0)

    def begin_round(self, fight: AnyFight) -> None:
        self.place = 0

    def next_turn(self, fight: AnyFight) -> int:
        while self.place < len(self.seats):
            fighter = self.seats[self.place].fighter
            self.place += 1
            if fight.fighters[fighter].standing:
                return fighter
        return NOBODY


@dataclass(slots=True)
class Slots(Initiative):
    """Round and round the seats, one slot each, until everyone's slots for the round are spent.

    The slots are a pool. A turn takes one as it begins, and rules may pay more.
    """

    pool: int = 0

    def begin_round(self, fight: AnyFight) -> None:
        self.place = 0
        for fighter in fight.fighters:
            fighter.pools[self.pool].refill()

    def next_turn(self, fight: AnyFight) -> int:
        for _ in range(len(self.seats)):
            if self.place == len(self.seats):
                self.place = 0
            fighter: Fighter = fight.fighters[self.seats[self.place].fighter]
            self.place += 1
            if fighter.standing and fighter.pools[self.pool].left:
                fighter.pools[self.pool].left -= 1
                return fighter.id
        return NOBODY
