"""Using a technique, on one fighter or on everyone in its area."""

from affray.compiler_hints import out_of_line
from affray.engine import Bearer, Because, bestow, cell_of, heal, pay
from affray.systems.micle.areas import caught
from affray.systems.micle.attacking import listed, roll_attack, send
from affray.systems.micle.events import Used
from affray.systems.micle.sheet import Kind, Technique
from affray.systems.micle.state import Fight, Fighter


def use_technique(
    fight: Fight, me: Fighter, technique: Technique, target: Fighter, way: int
) -> None:
    """Use any technique but a defence. The action's `way` may name a cell for an area."""
    if technique.is_single_shot:
        send(fight, me, target, listed(me, technique), 1, roll_attack(fight, me))
        pay(fight, me, me.pools[technique.pool], technique.drain)
    else:
        _use_on_each(fight, me, technique, target, cell_of(way))
    # An effect on the user starts now. An attack's effect on its target waits to see if it lands.
    bestow(fight, technique.effect, me, target, lands=False)


@out_of_line
def _use_on_each(
    fight: Fight, me: Fighter, technique: Technique, target: Fighter, cell: int
) -> None:
    ids = [target.id] if technique.area is None else caught(fight, me, technique, target, cell)
    if technique.kind == Kind.ATTACK:
        _fire(fight, me, technique, ids)
    else:
        fight.note(Used(me, technique.name))
    pay(fight, me, me.pools[technique.pool], technique.drain)
    if technique.kind == Kind.SUPPORT:
        _support(fight, me, technique, ids)


def _fire(fight: Fight, me: Fighter, technique: Technique, ids: list[int]) -> None:
    """Roll an attack technique, and leave each of its projectiles waiting on each target."""
    base, fired = listed(me, technique), 0
    together = 1 if fight.rules.die_per_projectile else technique.projectiles
    while fired < technique.projectiles:
        rolls = roll_attack(fight, me)
        for id in ids:
            send(fight, me, fight.fighters[id], base, together, rolls)
        fired += together


def _support(fight: Fight, me: Fighter, technique: Technique, ids: list[int]) -> None:
    """Heal each target, and start any effect that is for them."""
    amount, effect = technique.heal.value(me.stats), technique.effect
    for id in ids:
        if technique.heals:
            heal(fight, fight.fighters[id], amount, Because(technique.name), me)
        if effect is not None and effect.on != Bearer.SELF:
            bestow(fight, effect, me, fight.fighters[id], lands=True)
