"""Parties between two fights, and sums of what they have left. This runs on either engine."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from affray.analysis.toll import Gauges, fall_gauges, has_paid
from affray.compiler_hints import out_of_line
from affray.engine.copies import GrowingList
from affray.engine.rests import rest_before
from affray.engine.sheet import Effect
from affray.engine.state import AnyFight
from affray.engine.wear import Wear, Worn, add_wear, bring_wear

STANDING, HEALTH, DROPPED, OUT, FIRST_POOL = range(5)  # the columns of a row in `Supplies`
_HAS_DROPPED = len(Worn)  # a kind of wear that no rule reads: a member has fallen in some fight


@dataclass(frozen=True)
class Passage:
    """How a party comes into one fight of a series, and who goes on from it."""

    party: tuple[int, ...]  # ids; the first ones, unless the fight is already under way
    side: int
    rests: tuple[int, ...]
    effects: tuple[Effect, ...]  # all that the party can bring in
    lasting: tuple[int, ...]  # the party's ids, but for the summoned, who come fresh to each fight

    def gauges_for(self, fight: AnyFight) -> Gauges:
        """Who drops and who dies, in every game, as a rest may bring round those who are out."""
        others = [me.id for me in fight.fighters if me.id not in self.lasting]
        return Gauges(fall_gauges(fight), others)


class Party(NamedTuple):
    """One party that has won a fight."""

    origin: int  # the number of its simulated fight, or the solver's state that it left
    end: int  # of its wear, which starts where that of the party before it ends
    chance: float = 1.0
    has_casualty: bool = False  # whether anyone of its side has fallen


@dataclass(slots=True)
class Parties:
    """Any number of parties, with their wear in one list."""

    each: GrowingList[Party] = field(default_factory=list)
    wear: GrowingList[Wear] = field(default_factory=list)

    def clear(self) -> None:
        self.each.clear()
        self.wear.clear()

    @out_of_line
    def add(self, fight: AnyFight, passage: Passage, origin: int, chance: float) -> None:
        """Add the party of a fight that it has won."""
        add_wear(fight, passage.party, self.wear)
        for member, id in enumerate(passage.party):
            if id in passage.lasting and has_paid(fight.fighters[id], False):
                is_out = has_paid(fight.fighters[id], True)
                self.wear.append(Wear(member, _HAS_DROPPED, int(is_out)))
        has_casualty = any(me.has_fallen for me in fight.fighters if me.side == passage.side)
        self.each.append(Party(origin, len(self.wear), chance, has_casualty))


def wear_range(parties: Sequence[Party], index: int) -> range:
    """Where one party's wear is."""
    return range(parties[index - 1].end if index else 0, parties[index].end)


@dataclass(slots=True)
class Supplies:
    """Weighted sums over parties of who stands, their health, and what they have spent."""

    width: int  # of a member's row
    sums: list[float]
    weight: float = 0.0
    casualties: float = 0.0
    drops: float = 0.0  # parties of which anyone has ever fallen
    deaths: float = 0.0  # parties of which anyone is out

    @classmethod
    def blank(cls, fight: AnyFight, passage: Passage) -> "Supplies":
        width = FIRST_POOL + len(fight.system.pools)
        return cls(width, [0.0] * (width * len(passage.party)))

    def count(self, party: Party, wear: Sequence[Wear], indices: range) -> None:
        """Add one party, by its chance."""
        self.weight += party.chance
        self.casualties += party.chance * party.has_casualty
        has_drop = has_death = False
        for index in indices:
            member, kind, which, amount = wear[index]
            row = member * self.width
            if kind == Worn.STANDING:
                self.sums[row + STANDING] += party.chance
                self.sums[row + HEALTH] += party.chance * which
            elif kind == Worn.POOL:
                self.sums[row + FIRST_POOL + which] += party.chance * amount
            elif kind == _HAS_DROPPED:
                self.sums[row + DROPPED] += party.chance
                self.sums[row + OUT] += party.chance * which
                has_drop, has_death = True, has_death or which == 1
        self.drops += party.chance * has_drop
        self.deaths += party.chance * has_death

    def add(self, other: "Supplies") -> None:
        self.sums[:] = map(sum, zip(self.sums, other.sums, strict=True))
        self.weight += other.weight
        self.casualties += other.casualties
        self.drops += other.drops
        self.deaths += other.deaths


@out_of_line
def arrive(fight: AnyFight, passage: Passage, wear: Sequence[Wear], indices: range) -> None:
    """Bring a party into a fight, and rest it. A fight that is under way is left as it is."""
    if fight.round == 0:
        for index in indices:
            if wear[index].kind == _HAS_DROPPED:  # so that this fight's gauges cover those before
                fight.fighters[wear[index].member].has_risen = True
            else:
                bring_wear(fight, wear[index], passage.effects)
        rest_before(fight, len(passage.party), passage.rests)


@out_of_line
def count_party(fight: AnyFight, passage: Passage, supplies: Supplies, chance: float) -> None:
    """Add a fight's party as it is now."""
    wear: list[Wear] = []
    add_wear(fight, passage.party, wear)
    supplies.count(Party(0, len(wear), chance), wear, range(len(wear)))
