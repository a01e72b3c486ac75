"""One die against another."""

from enum import IntEnum
from typing import NamedTuple

from affray.dice import sources
from affray.engine.events import Event, Own, plus
from affray.engine.fighter import Fighter
from affray.engine.state import AnyFight


class Outcome(IntEnum):
    """All that rules learn of a contest, so that it has only three ways to fall."""

    LOST = sources.LOST
    WON = sources.WON
    WON_ON_TOP_FACE = sources.WON_ON_TOP_FACE


class Contender(NamedTuple):
    name: str
    roller: int
    sides: int
    label: int
    bonus: int = 0
    advantage: int = 0
    minds_top_face: bool = False  # otherwise that is a win like any other, and paths are fewer


class Contested(Event):
    who: Fighter
    what: str
    roll: int
    bonus: Own
    total: Own
    rival: str
    rival_roll: int
    won: bool
    hidden: bool

    def sentence(self) -> str:
        added = f"{plus(self.bonus, 'bonus')} = {self.total}" if self.bonus else ""
        return (
            f"{self.who.name} rolls {self.what}: {self.roll}{added} against {self.rival}'s "
            f"{self.rival_roll}. {'Success' if self.won else 'Failure'}."
        )


def contest(
    fight: AnyFight, what: str, ours: Contender, theirs: Contender, hidden: bool = False
) -> Outcome:
    """Ours is rolled first, and must be strictly higher. Theirs takes no bonus of its own."""
    me, rival = fight.fighters[ours.roller], fight.fighters[theirs.roller]
    top = ours.sides if ours.minds_top_face else 0
    if fight.dice.settles_contests():
        lead = ours.bonus + fight.roll_bonus(ours.label, me) - fight.roll_bonus(theirs.label, rival)
        duel = sources.Duel(
            max(0, ours.sides), top, lead, ours.advantage, theirs.sides, theirs.advantage
        )
        return Outcome(fight.dice.contest(duel))
    roll = fight.roll(ours.sides, ours.label, me, ours.advantage)
    rival_roll = fight.roll(theirs.sides, theirs.label, rival, theirs.advantage)
    total = roll + ours.bonus
    won = total > rival_roll
    fight.note(Contested(me, what, roll, ours.bonus, total, theirs.name, rival_roll, won, hidden))
    if not won:
        return Outcome.LOST
    is_top = top > 0 and roll - fight.roll_bonus(ours.label, me) == top
    return Outcome.WON_ON_TOP_FACE if is_top else Outcome.WON
