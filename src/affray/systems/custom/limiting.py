"""Whether a fighter can do a deed now, and what it then costs."""

from affray.engine import ANYWHERE, cannot_pay, is_stunned, out_of_reach, pay
from affray.systems.custom.book import NONE, Deed
from affray.systems.custom.declaration import Whom
from affray.systems.custom.evaluating import holds, own
from affray.systems.custom.state import Fight, Fighter


def cannot_do(fight: Fight, me: Fighter, which: int) -> str:
    """Whoever the target is, and whatever is left of the turn."""
    deed = fight.rules.book.deeds[which]
    if not me.sheet.has[which]:
        return f"{me.name} does not know {deed.name}"
    if deed.cooldown != NONE and me.cooling[which]:
        return f"{me.name}'s {deed.name} is not ready yet"
    if deed.uses != NONE and me.used[which] >= own(fight, me, deed.uses):
        return f"{me.name} has no use of {deed.name} left"
    for pool, formula in deed.prices:
        reason = cannot_pay(me, me.pools[pool], own(fight, me, formula), deed.name)
        if reason:
            return reason
    return "" if deed.is_about_target else _unmet(fight, me, me, deed)


def cannot_aim(fight: Fight, me: Fighter, target: Fighter, deed: Deed) -> str:
    if deed.reach != NONE:
        reason = out_of_reach(me, target, own(fight, me, deed.reach, ANYWHERE))
        if reason:
            return reason
    return _unmet(fight, me, target, deed) if deed.is_about_target else ""


def _unmet(fight: Fight, me: Fighter, target: Fighter, deed: Deed) -> str:
    if holds(fight, me, target, deed.condition):
        return ""
    return f"{deed.name} needs {fight.rules.book.formulas[deed.condition].text}"


def falls_on(fight: Fight, me: Fighter, other: Fighter, deed: Deed) -> bool:
    """For an action that names no target."""
    if deed.whom == Whom.SELF:
        is_meant = other.id == me.id
    elif deed.whom == Whom.ALL:
        is_meant = other.id != me.id
    else:
        is_meant = (other.side == me.side) == (deed.whom == Whom.ALLIES)
    return is_meant and other.standing and not cannot_aim(fight, me, other, deed)


def cannot_react(fight: Fight, me: Fighter, which: int) -> str:
    if fight.effects and is_stunned(fight, me):
        return f"{me.name} is stunned"
    reason = cannot_do(fight, me, which)
    return reason or cannot_aim(
        fight, me, fight.fighters[fight.turn], fight.rules.book.deeds[which]
    )


def use_up(fight: Fight, me: Fighter, which: int) -> None:
    deed = fight.rules.book.deeds[which]
    if deed.cooldown != NONE:
        me.cooling[which] = 1 + max(0, own(fight, me, deed.cooldown))
    if deed.uses != NONE:
        me.used[which] += 1
    for pool, formula in deed.prices:
        pay(fight, me, me.pools[pool], max(0, min(own(fight, me, formula), me.pools[pool].left)))
