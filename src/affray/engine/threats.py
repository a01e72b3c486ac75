"""Rating how dangerous each fighter is. It is done once, before the fight, and is not compiled."""

from collections.abc import Callable, Sequence
from statistics import mean

from affray.dice.sources import FastDice
from affray.engine.actions import Tactics
from affray.engine.copies import clone
from affray.engine.fighter import TENTHS, UNRATED, Fighter, Threat
from affray.engine.flow import act, advance, begin, chooser
from affray.engine.space.line import LINE
from affray.engine.state import AnyFight
from affray.engine.tactics import default_choice

_MOST_SAMPLED = 4  # enemies for each fighter, so that a crowd takes no longer a head
_SPARRING_CHOICES = 400
_SPARRING_ROUNDS = 2  # in each bout, so that what a fighter can do only once counts for half


def rate_threats(fight: AnyFight) -> None:
    """Give each fighter a `threat_rating`, unless they have one. The fight may be under way."""
    if all(me.threat_rating is not UNRATED for me in fight.fighters):
        return
    harm = fight.system.harm
    threats = [_by_estimate(fight, me, harm) for me in fight.fighters] if harm else _sparred(fight)
    for me, threat in zip(fight.fighters, threats, strict=True):
        me.threat_rating = threat


def _by_estimate(
    fight: AnyFight, me: Fighter, harm: Callable[[AnyFight, Fighter, Fighter], int]
) -> Threat:
    enemies = [other for other in fight.fighters if other.side != me.side]
    sample = enemies[:: 1 + (len(enemies) - 1) // _MOST_SAMPLED] if enemies else []
    deals = _at_least_one([harm(fight, me, other) for other in sample])
    return Threat(deals, _at_least_one([harm(fight, other, me) for other in sample]))


def _at_least_one(amounts: Sequence[float]) -> int:
    return max(1, round(mean(amounts))) if amounts else 1


def _sparred(fight: AnyFight) -> list[Threat]:
    """What each deals in some short bouts by the default tactic, with everyone in reach.

    The dice are always the same. Copies of one sheet share their figures, and so tie.
    """
    start, dice = clone(fight), FastDice.seeded(0)
    start.ground, start.log, start.stop_after = LINE, None, fight.round + _SPARRING_ROUNDS
    for me in start.fighters:
        me.ground, me.position, me.tactics, me.dealt = LINE, start.line_start, Tactics(), 0
    dealt, bouts, choices = [0] * len(fight.fighters), 0, 0
    while choices < _SPARRING_CHOICES:
        bout = clone(start)
        bout.dice = dice
        dice.start_fight(bouts)
        begin(bout)
        bouts, choices = bouts + 1, choices + 1
        while choices < 2 * _SPARRING_CHOICES and advance(bout):
            act(bout, default_choice(bout, chooser(bout)))
            choices += 1
            for me in bout.fighters:  # so that the frail stay to show what they can do
                me.health = me.max_health if me.standing else me.health
        dealt = [sum_ + me.dealt for sum_, me in zip(dealt, bout.fighters, strict=True)]
    rates: dict[tuple[int, ...], list[float]] = {}
    for me, total in zip(fight.fighters, dealt, strict=True):
        rates.setdefault(_kind_of(me), []).append(TENTHS * total / bouts / _SPARRING_ROUNDS)
    return [Threat(_at_least_one(rates[_kind_of(me)])) for me in fight.fighters]


def _kind_of(me: Fighter) -> tuple[int, ...]:
    return me.side, hash(me.name.rstrip("0123456789")), *me.base
