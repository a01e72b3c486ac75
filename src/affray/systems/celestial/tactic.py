"""How a sensible person plays: close in, hit as hard as the AP allow, and guard when out of reach.

Options are weighed in tenths of a point of health, by roughly what they do on average.
"""

from typing import NamedTuple

from affray.engine import (
    NOBODY,
    Action,
    Aim,
    Bearer,
    Dice,
    count_effects,
    distance,
    effect_worth,
    most_hurt_ally,
    nearest_enemy,
    out_of_line,
    weakest_enemy,
)
from affray.systems.celestial.commands import Verb
from affray.systems.celestial.rules import (
    aim,
    ap_left,
    cost_of,
    is_strike,
    reach_of,
    refusal,
    stride,
    times_apl,
)
from affray.systems.celestial.sheet import Power
from affray.systems.celestial.state import Fight, Fighter
from affray.systems.celestial.striking import (
    absorbed_by,
    apl,
    least_to_hit,
    most_burn,
    passive_defense,
)

TENTHS = 10
BLEEDING_TURNS = 3  # how long an open wound is expected to matter
MOST_FREE_ACTIONS = 20  # of a turn, so that an action that costs nothing is not repeated for ever


class Option(NamedTuple):
    action: Action
    worth: int


def tactic(fight: Fight, me: Fighter) -> Action:
    ap, foe = ap_left(fight, me), fight.fighters[nearest_enemy(fight, me)]
    best = _best_use(fight, me, ap, 0)
    gap = distance(me, foe) - me.kit.weapon.range
    if gap > 0:
        step = _step_to_cover(fight, me, foe, gap)
        if step.verb != Verb.END:
            after = _best_use(fight, me, ap - cost_of(me, step), gap)
            if after.worth > best.worth:
                return step
    tending = _tend(fight, me)
    if tending.worth > best.worth:
        return tending.action
    if best.worth > 0:
        return best.action
    return _without_an_attack(fight, me, foe, gap)


@out_of_line
def _best_use(fight: Fight, me: Fighter, ap: int, closer: int) -> Option:
    """The best thing to spend `ap` on, if every enemy were so much closer."""
    best = Option(Action(Verb.END), 0)
    talents, channels = len(me.sheet.talents), len(me.sheet.channels)
    for index in range(-2, talents + channels):
        if index < 0:
            action = Action(Verb.ATTACK if index == -1 else Verb.POWERFUL_ATTACK)
        elif index >= talents:
            action = Action(Verb.CHANNEL, index - talents)
        elif me.sheet.talents[index].is_action:
            action = Action(Verb.USE, index)
        else:
            continue
        cost = cost_of(me, action)
        if cost > ap or refusal(fight, me, action):
            continue
        if cost == 0 and fight.choices_made >= MOST_FREE_ACTIONS:
            continue
        option = _weigh(fight, me, action, closer)
        worth = option.worth * (ap // cost if cost else MOST_FREE_ACTIONS)
        if not is_strike(me, action):  # a second use of an effect adds nothing
            worth = option.worth + (best.worth if ap - cost >= me.kit.costs[Verb.ATTACK] else 0)
        if option.worth > 0 and worth > best.worth:
            best = Option(option.action, worth)
    return best


def _weigh(fight: Fight, me: Fighter, action: Action, closer: int) -> Option:
    whom, chosen = aim(me, action), me.id
    if whom == Aim.ENEMY:
        chosen = weakest_enemy(fight, me, reach_of(me, action) + closer)
    elif whom == Aim.ALLY:
        chosen = most_hurt_ally(fight, me, reach_of(me, action))
    if chosen == NOBODY:
        return Option(action, 0)
    target, worth = fight.fighters[chosen], 0
    if whom != Aim.NONE:
        action = action._replace(target=chosen)
    if is_strike(me, action):
        action = _empowered(fight, me, action)
        worth = _strike_worth(fight, me, action, target)
    if action.verb == Verb.USE:
        worth += _power_worth(fight, me, me.sheet.talents[action.item], target)
    elif action.verb == Verb.CHANNEL:
        worth += _power_worth(fight, me, me.sheet.channels[action.item], target)
    return Option(action, worth)


def _empowered(fight: Fight, me: Fighter, action: Action) -> Action:
    """Burn all that is allowed, short of losing an APL."""
    rules, spare = fight.rules, me.pools[me.kit.weapon.attribute].left
    if action.verb == Verb.USE and me.sheet.talents[action.item].pool == me.kit.weapon.attribute:
        spare -= me.sheet.talents[action.item].drain
    if rules.current_apl:
        spare %= rules.apl_step
    return action._replace(spend=min(most_burn(rules, me), spare))


def _mean(dice: Dice) -> int:
    return (dice.lowest + dice.highest) * TENTHS // 2


def _through_armour(target: Fighter, damage: int) -> int:
    """Wearing armour down is worth a little, too."""
    return max(0, damage - absorbed_by(target, damage // TENTHS) * (TENTHS - 2))


def _strike_worth(fight: Fight, me: Fighter, action: Action, target: Fighter) -> int:
    rules, weapon, dice = fight.rules, me.kit.weapon, me.kit.attack_dice
    bonus = times_apl(rules, me, action) * apl(rules, me, weapon.attribute)
    needed = least_to_hit(rules, passive_defense(fight, target)) - bonus
    totals = dice.highest - dice.lowest + 1
    hits = max(0, min(totals, dice.highest - needed + 1))
    damage = _through_armour(target, _mean(weapon.damage) + bonus * TENTHS)
    # Even a hopeless swing beats nothing: it shows the table why the fight is stuck.
    return max(1, damage * hits // totals)


def _power_worth(fight: Fight, me: Fighter, power: Power, target: Fighter) -> int:
    worth = _through_armour(target, _mean(power.damage)) if power.hurts else 0
    if power.heals and 2 * target.health <= target.max_health:
        worth += min(_mean(power.heal), (target.max_health - target.health) * TENTHS)
    effect = power.effect
    if effect is not None:
        bearer = me if effect.on == Bearer.SELF else target
        wasted = effect.tick > 0 and not effect.bonus and bearer.health == bearer.max_health
        if not wasted and not count_effects(fight, bearer, effect.tag):
            worth += effect_worth(effect, me.kit.weapon.damage.highest) * TENTHS // 2
    return worth


def _step_to_cover(fight: Fight, me: Fighter, foe: Fighter, gap: int) -> Action:
    """The cheapest move that brings the foe within the weapon's reach, and no nearer."""
    best = Action(Verb.END)
    for verb in (Verb.HALF_MOVE, Verb.FULL_MOVE):
        for burn in range(2):
            step = Action(verb, target=foe.id, spend=burn)
            if stride(fight.rules, me, step) >= gap and not refusal(fight, me, step):
                if best.verb == Verb.END or cost_of(me, step) < cost_of(me, best):
                    best = step._replace(amount=gap if me.kit.weapon.range else 0)
    return best


def _tend(fight: Fight, me: Fighter) -> Option:
    best = Option(Action(Verb.END), 0)
    if fight.effects and not refusal(fight, me, Action(Verb.STOP_BLEEDING)):
        for ally in fight.fighters:
            if ally.standing and ally.side == me.side and distance(me, ally) == 0:
                wounds = count_effects(fight, ally, fight.rules.bleeding.tag)
                worth = min(1, wounds) * fight.rules.bleed_damage * BLEEDING_TURNS * TENTHS // 2
                if wounds and ally.health <= 2 * wounds * fight.rules.bleed_damage:
                    worth *= 2
                if worth > best.worth and fight.choices_made < MOST_FREE_ACTIONS:
                    best = Option(Action(Verb.STOP_BLEEDING, target=ally.id), worth)
    return best


def _without_an_attack(fight: Fight, me: Fighter, foe: Fighter, gap: int) -> Action:
    """Run while the foe is far, and take the last steps behind a guard."""
    guard = Action(Verb.STANCE)
    half, full = Action(Verb.HALF_MOVE, target=foe.id), Action(Verb.FULL_MOVE, target=foe.id)
    can_guard = not refusal(fight, me, guard)
    if gap > 0 and fight.choices_made < MOST_FREE_ACTIONS:
        near = gap <= stride(fight.rules, me, half) + stride(fight.rules, me, full)
        if can_guard and near and fight.has_acted:
            if ap_left(fight, me) - cost_of(me, half) < cost_of(me, guard):
                return guard
        for step in (half, full) if near else (full, half):
            if not refusal(fight, me, step):
                return step._replace(amount=min(gap, stride(fight.rules, me, step)))
    return guard if can_guard else Action(Verb.END)
