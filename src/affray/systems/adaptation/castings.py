"""Castings: entries on the Timeline that fire by themselves while their caster goes on acting."""

from affray.engine import (
    A_TURN,
    NOBODY,
    Because,
    Clock,
    Entry,
    Event,
    Timed,
    add_effect,
    bestow,
    end_effect,
    heal,
    in_reach,
    start_effect,
)
from affray.systems.adaptation.events import (
    Cast,
    CastingFired,
    CastingLapsed,
    Delayed,
    RolledStun,
    UnderWay,
)
from affray.systems.adaptation.pools import wound
from affray.systems.adaptation.settings import Settings, Timing
from affray.systems.adaptation.sheet import Casting, Whom
from affray.systems.adaptation.state import Fight, Fighter, Roll


def period_of(rules: Settings, me: Fighter, casting: Casting) -> int:
    """The steps until a casting fires, and between its firings."""
    usual = me.speed if rules.casting_timing == Timing.CASTERS_SPEED else rules.casting_steps
    return max(rules.least_steps, (casting.wait or usual) + rules.casting_modifier)


def is_under_way(fight: Fight, me: Fighter, item: int) -> bool:
    for entry in fight.order.entries:
        if entry.owner == me.id and entry.item == item:
            return True
    return False


def remarks(fight: Fight, me: Fighter) -> list[Event]:
    return [
        UnderWay(me, me.sheet.castings[entry.item].name, entry.wait)
        for entry in fight.order.entries
        if entry.owner == me.id and entry.item != A_TURN
    ]


def falls_on(me: Fighter, casting: Casting, target: int, other: Fighter) -> bool:
    """Whether a casting that was aimed at `target` affects the other fighter."""
    if casting.on in (Whom.ALLIES, Whom.ENEMIES):
        in_area = in_reach(me, other, casting.reach)
        return other.standing and in_area and (other.side != me.side) == casting.is_hostile
    return other.standing and other.id == (me.id if target == NOBODY else target)


def cast(fight: Fight, me: Fighter, item: int, target: int) -> None:
    """Put a casting on the Timeline. Its haste starts at once."""
    casting = me.sheet.castings[item]
    period = period_of(fight.rules, me, casting)
    fight.note(Cast(me, casting.name, period))
    fight.order.entries.append(Entry(period, period, me.id, item, target, casting.pulses))
    if casting.haste:
        for other in fight.fighters:
            if falls_on(me, casting, target, other):
                add_effect(fight, Timed(casting.buff, other.id, me.id, Clock.NEVER))


def fire(fight: Fight, entry: Entry) -> None:
    """Apply one firing of a casting, and book the next if it has more."""
    me = fight.fighters[entry.owner]
    casting = me.sheet.castings[entry.item]
    step = fight.order.step(fight)
    fight.note(CastingFired(me, casting.name, step))
    for other in fight.fighters:
        if falls_on(me, casting, entry.target, other) and not fight.over:
            _fall_on(fight, me, casting, other)
    if entry.left > 1:
        fight.order.entries.append(entry._replace(wait=entry.base, left=entry.left - 1))
    elif not fight.over:
        _end_buff(fight, me, casting, entry.target)


def lapse(fight: Fight, entry: Entry) -> None:
    """End a casting whose caster is out."""
    me = fight.fighters[entry.owner]
    fight.note(CastingLapsed(me, me.sheet.castings[entry.item].name))
    _end_buff(fight, me, me.sheet.castings[entry.item], entry.target)


def _fall_on(fight: Fight, me: Fighter, casting: Casting, target: Fighter) -> None:
    rules = fight.rules
    if casting.heals:
        heal(fight, target, casting.heal.value(me.stats), Because(casting.name), me)
    if casting.hurts:
        wound(fight, me, target, casting.name, casting.damage.value(me.stats))
    if not target.standing:
        return
    if casting.delay:
        fight.note(Delayed(target, casting.delay))
        fight.order.move_turn(target, fight.order.wait_of(target) + casting.delay)
    if casting.stun:
        needed = max(1, rules.die + 1 - casting.stun)
        roll = fight.roll_for(lambda roll: roll >= needed, rules.die, Roll.STUN, me)
        fight.note(RolledStun(target, roll, needed))
        if roll >= needed:
            start_effect(fight, rules.stun, target, me)
    bestow(fight, casting.effect, me, target, lands=True)


def _end_buff(fight: Fight, me: Fighter, casting: Casting, target: int) -> None:
    """End the haste that a casting gave. Where one has it more than once, the oldest ends."""
    if not casting.haste:
        return
    for other in fight.fighters:
        if target in (NOBODY, other.id):
            for index, timed in enumerate(fight.effects):
                is_ours = timed.source == me.id and timed.effect.tag == casting.buff.tag
                if is_ours and timed.bearer == other.id:
                    end_effect(fight, index)
                    break
