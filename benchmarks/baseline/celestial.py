"""How a sensible person plays: close in, hit as hard as AP allow, and guard when out of reach."""

from affray.compiler_hints import out_of_line
from affray.engine import NOBODY, Action, Aim, count_effects, distance, nearest_enemy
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
from affray.systems.celestial.striking import absorbed_by, apl, least_to_hit, passive_defense
from baseline.weighing import (
    HOPELESS,
    TENTHS,
    Option,
    aimed,
    best_plan,
    better,
    effect_worth,
    healing_worth,
    mean,
    usual_target,
)

BLEEDING_TURNS = 3  # how long an open wound is expected to matter
MOST_FREE_ACTIONS = 20  # of a turn, so that an action that costs nothing is not repeated for ever


def tactic(fight: Fight, me: Fighter) -> Action:
    plan = better(best_plan(fight, me, _plan), _tend(fight, me))
    return plan.action if plan.worth > 0 else _without_an_attack(fight, me)


@out_of_line
def _plan(fight: Fight, me: Fighter, focus: int) -> Option:
    """The next step toward the best use of the turn's AP."""
    foe = fight.fighters[nearest_enemy(fight, me) if focus == NOBODY else focus]
    ap, gap = ap_left(fight, me), distance(me, foe) - me.kit.styles[0].weapon.range
    best = _best_use(fight, me, ap, 0, focus)
    if gap > 0:
        step = _step_to_cover(fight, me, foe, gap)
        if step.verb != Verb.END:
            after = _best_use(fight, me, ap - cost_of(me, step), gap, focus)
            best = better(best, Option(step, after.worth))
    return best


@out_of_line
def _best_use(fight: Fight, me: Fighter, ap: int, closer: int, focus: int) -> Option:
    """The best thing to spend `ap` on, if every enemy were so much closer."""
    best = Option(Action(Verb.END), 0)
    talents, channels = len(me.sheet.talents), len(me.sheet.channels)
    for index in range(-2, talents + channels):  # both attacks, the talents, then the channels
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
        option = _weigh(fight, me, action, closer, focus)
        worth = option.worth
        if worth > HOPELESS and is_strike(me, action):
            worth *= ap // cost if cost else MOST_FREE_ACTIONS
        elif worth > HOPELESS and ap - cost >= me.kit.costs[Verb.ATTACK]:
            worth += best.worth  # an attack can still follow
        best = better(best, Option(option.action, worth))
    return best


def _weigh(fight: Fight, me: Fighter, action: Action, closer: int, focus: int) -> Option:
    whom = aim(me, action)
    reach = reach_of(me, action) + (closer if whom == Aim.ENEMY else 0)
    chosen = usual_target(fight, me, whom, reach, focus)
    if chosen == NOBODY:
        return Option(action, 0)
    action, target, worth = aimed(action, whom, chosen), fight.fighters[chosen], 0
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
    rules, spare = fight.rules, me.pools[me.kit.styles[0].weapon.attribute].left
    if (
        action.verb == Verb.USE
        and me.sheet.talents[action.item].pool == me.kit.styles[0].weapon.attribute
    ):
        spare -= me.sheet.talents[action.item].drain
    if rules.current_apl:
        spare %= rules.apl_step
    return action._replace(spend=min(me.kit.styles[0].most_burn, spare))


def _through_armour(target: Fighter, damage: int) -> int:
    """Wearing armour down is worth a little, too."""
    return max(0, damage - absorbed_by(target, damage // TENTHS) * (TENTHS - 2))


def _strike_worth(fight: Fight, me: Fighter, action: Action, target: Fighter) -> int:
    rules, weapon, dice = fight.rules, me.kit.styles[0].weapon, me.kit.styles[0].dice
    bonus = times_apl(rules, me, action) * apl(rules, me, weapon.attribute)
    needed = least_to_hit(rules, passive_defense(fight, target)) - bonus
    totals = dice.highest - dice.lowest + 1
    hits = max(0, min(totals, dice.highest - needed + 1))
    damage = _through_armour(target, mean(weapon.damage) + bonus * TENTHS)
    return max(HOPELESS, damage * hits // totals)


def _power_worth(fight: Fight, me: Fighter, power: Power, target: Fighter) -> int:
    worth = _through_armour(target, mean(power.damage)) if power.rolls_damage else 0
    if power.heals:
        worth += healing_worth(target, mean(power.heal))
    turn_worth = me.kit.styles[0].weapon.damage.highest * TENTHS
    return worth + effect_worth(fight, power.effect, me, target, turn_worth) // 2


def _step_to_cover(fight: Fight, me: Fighter, foe: Fighter, gap: int) -> Action:
    """The cheapest move that brings the foe within the weapon's reach, and no nearer."""
    best = Action(Verb.END)
    for verb in (Verb.HALF_MOVE, Verb.FULL_MOVE):
        for burn in range(2):
            step = Action(verb, target=foe.id, spend=burn)
            if stride(fight.rules, me, step) >= gap and not refusal(fight, me, step):
                if best.verb == Verb.END or cost_of(me, step) < cost_of(me, best):
                    best = step._replace(amount=gap if me.kit.styles[0].weapon.range else 0)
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


def _without_an_attack(fight: Fight, me: Fighter) -> Action:
    """Run while the foe is far, and take the last steps behind a guard."""
    foe, guard = fight.fighters[nearest_enemy(fight, me)], Action(Verb.STANCE)
    gap = distance(me, foe) - me.kit.styles[0].weapon.range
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
