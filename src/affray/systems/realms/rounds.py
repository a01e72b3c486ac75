"""What happens around the actions: joining, leaving, and the ends of turns, rounds and fights."""

from affray import limits
from affray.engine import Event
from affray.engine.flow import MustAnswer
from affray.systems.realms.blows import land, roll_defence
from affray.systems.realms.events import GainedFortitude, HasOpening, RolledFirstStrike
from affray.systems.realms.models import group
from affray.systems.realms.negotiations import negotiate
from affray.systems.realms.settings import GroupDefense
from affray.systems.realms.state import Blow, Fight, Fighter, Kind, Pile, Roll
from affray.systems.realms.terms import Resource, Stat

_INITIATOR = 10 * limits.NUMBER  # a score above any first-strike roll


def join(fight: Fight, me: Fighter) -> None:
    roll = _INITIATOR
    if not me.sheet.initiator:
        roll = fight.roll(me.stats[Stat.PER], Roll.PER, me)
        fight.note(RolledFirstStrike(me, roll))
    fight.order.seat(fight, me, roll)
    for negotiation in me.sheet.negotiations:
        negotiate(fight, me, negotiation)


def leave(fight: Fight, me: Fighter) -> None:
    me.pools[Resource.SLOTS].left = 0
    if fight.to_parry and me.id in (fight.to_parry[0].attacker, fight.to_parry[0].target):
        fight.to_parry.clear()
        fight.end_turn()


def end_turn(fight: Fight, me: Fighter) -> None:
    """A hit lands if the turn is cut short before its answer."""
    if fight.to_parry:
        land(fight, fight.to_parry.pop())


def end_round(fight: Fight) -> None:
    while fight.piles and not fight.over:
        pile = fight.piles.pop(0)
        if fight.rules.group_defense == GroupDefense.EACH_DEFENDER:
            pile = pile._replace(defence=pile.defence + _roll_every_defence(fight, pile))
        group.land(fight, pile)
    _age_openings(fight)


def _roll_every_defence(fight: Fight, pile: Pile) -> int:
    attacker, total = fight.fighters[pile.attacker], 0
    for other in fight.fighters:
        if other.standing and other.side == fight.fighters[pile.target].side:
            total += roll_defence(fight, other, attacker, Blow(Kind.WEAPON, attacker.id, other.id))
    return total


def _age_openings(fight: Fight) -> None:
    """Drop the openings that could be taken in this round, and ready those that were left in it."""
    for index in range(len(fight.openings) - 1, -1, -1):
        if fight.openings[index].ripe:
            fight.openings.pop(index)
        else:
            fight.openings[index] = fight.openings[index]._replace(ripe=True)


def finish(fight: Fight) -> None:
    """Give a fortitude to each who ends the fight standing, but badly hurt."""
    for me in fight.fighters:
        if me.standing and 100 * me.health <= fight.rules.fortitude_percent * me.max_health:
            me.fortitude += 1
            fight.note(GainedFortitude(me, me.fortitude))


def remarks(fight: Fight, me: Fighter) -> list[Event]:
    return [
        HasOpening(fight.fighters[opening.striker], opening.amount, opening.ripe)
        for opening in fight.openings
        if opening.opponent == me.id
    ]


def chooser(fight: Fight) -> int:
    return fight.to_parry[0].target if fight.to_parry else fight.turn


def question(fight: Fight, me: Fighter) -> Event | None:
    if not fight.to_parry:
        return None
    return MustAnswer(me, fight.fighters[fight.to_parry[0].attacker], "attack, which has hit")
