"""How a sensible person plays: close in, hit as hard as AP allow, and guard when out of reach."""

from affray.compiler_hints import out_of_line
from affray.engine import (
    ANYWHERE,
    NOBODY,
    Action,
    Aim,
    approach,
    count_effects,
    gap_to,
    in_reach,
    nearest_enemy,
    usual_target,
)
from affray.engine.tactic_scores import (
    HOPELESS,
    TENTHS,
    Candidate,
    aimed,
    best_plan,
    better,
    effect_worth,
    healing_worth,
    mean_tenths,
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
    style_of,
    times_apl,
    weapon_numbers,
)
from affray.systems.celestial.sheet import Power, Stat
from affray.systems.celestial.state import Fight, Fighter
from affray.systems.celestial.striking import absorbed_by, apl, least_to_hit, passive_defense

BLEEDING_TURNS = 3  # how long an open wound is expected to matter
MOST_FREE_ACTIONS = 20  # in a turn, so that what costs nothing is not repeated for ever


def tactic(fight: Fight, me: Fighter) -> Action:
    plan = better(best_plan(fight, me, _plan), _tend(fight, me))
    return plan.action if plan.worth > 0 else _without_an_attack(fight, me)


def harm_a_round(fight: Fight, me: Fighter, target: Fighter) -> int:
    """What a whole turn's AP would do to the target, in tenths."""
    ap = me.stats[Stat.AP]
    return max(_best_use(fight, me, it, ap, ANYWHERE, target.id).worth for it in weapon_numbers(me))


@out_of_line
def _plan(fight: Fight, me: Fighter, focus: int) -> Candidate:
    """The next step toward the best use of the turn's AP, with whichever weapon does most."""
    best = Candidate(Action(Verb.END), 0)
    for number in weapon_numbers(me):
        best = better(best, _plan_with(fight, me, number, focus))
    return best


def _plan_with(fight: Fight, me: Fighter, weapon: int, focus: int) -> Candidate:
    foe = fight.fighters[nearest_enemy(fight, me) if focus == NOBODY else focus]
    reach = reach_of(me, Action(Verb.ATTACK, amount=weapon))
    ap, gap = ap_left(fight, me), gap_to(me, foe, reach)
    best = _best_use(fight, me, weapon, ap, 0, focus)
    if gap > 0:
        step = _step_to_cover(fight, me, foe, gap)
        if step.verb != Verb.END:
            after = _best_use(fight, me, weapon, ap - cost_of(me, step), gap, focus)
            if after.worth > best.worth:
                closing = approach(fight, me, foe, reach, stride(fight.rules, me, step))
                best = Candidate(closing.by(step), after.worth) if closing.arrives else best
    return best


@out_of_line
def _best_use(
    fight: Fight, me: Fighter, weapon: int, ap: int, closer: int, focus: int
) -> Candidate:
    """The best thing to spend `ap` on, if every enemy were so much closer."""
    best = Candidate(Action(Verb.END), 0)
    talents, channels = len(me.sheet.talents), len(me.sheet.channels)
    for index in range(-2, talents + channels):  # both attacks, the talents, then the channels
        if index < 0:
            action = Action(Verb.ATTACK if index == -1 else Verb.POWERFUL_ATTACK, amount=weapon)
        elif index >= talents:
            action = Action(Verb.CHANNEL, index - talents)
        elif me.sheet.talents[index].is_action:
            action = Action(
                Verb.USE, index, amount=weapon if me.sheet.talents[index].strikes else 0
            )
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
        best = better(best, Candidate(option.action, worth))
    if is_strike(me, best.action):
        return Candidate(_empowered(fight, me, best.action), best.worth)
    return best


def _weigh(fight: Fight, me: Fighter, action: Action, closer: int, focus: int) -> Candidate:
    whom = aim(me, action)
    closer = closer if whom == Aim.ENEMY else 0
    chosen = usual_target(fight, me, whom, reach_of(me, action), focus, closer)
    if chosen == NOBODY:
        return Candidate(action, 0)
    action, target, worth = aimed(action, whom, chosen), fight.fighters[chosen], 0
    if is_strike(me, action):
        worth = _strike_worth(fight, me, action, target)
    if action.verb == Verb.USE:
        worth += _power_worth(fight, me, me.sheet.talents[action.item], target)
    elif action.verb == Verb.CHANNEL:
        worth += _power_worth(fight, me, me.sheet.channels[action.item], target)
    return Candidate(action, worth)


def _empowered(fight: Fight, me: Fighter, action: Action) -> Action:
    """Burn all that is allowed, short of losing an APL."""
    rules, style = fight.rules, style_of(me, action)
    spare = me.pools[style.weapon.attribute].left
    if action.verb == Verb.USE and me.sheet.talents[action.item].pool == style.weapon.attribute:
        spare -= me.sheet.talents[action.item].drain
    if rules.current_apl:
        spare %= rules.apl_step
    return action._replace(spend=min(style.most_burn, spare))


def _through_armour(target: Fighter, damage: int) -> int:
    """The worth of damage against armour, in tenths. Wearing it down is worth a little, too."""
    return max(0, damage - absorbed_by(target, damage // TENTHS) * (TENTHS - 2))


def _strike_worth(fight: Fight, me: Fighter, action: Action, target: Fighter) -> int:
    style = style_of(me, action)
    rules, weapon, dice = fight.rules, style.weapon, style.dice
    bonus = times_apl(rules, me, action) * apl(rules, me, weapon.attribute)
    needed = least_to_hit(rules, passive_defense(fight, target)) - bonus
    totals = dice.highest - dice.lowest + 1
    hits = max(0, min(totals, dice.highest - needed + 1))
    damage = _through_armour(target, mean_tenths(weapon.damage) + bonus * TENTHS)
    return max(HOPELESS, damage * hits // totals)


def _power_worth(fight: Fight, me: Fighter, power: Power, target: Fighter) -> int:
    worth = _through_armour(target, mean_tenths(power.damage)) if power.rolls_damage else 0
    if power.heals:
        worth += healing_worth(target, mean_tenths(power.heal))
    turn_worth = me.kit.styles[0].weapon.damage.highest * TENTHS
    return worth + effect_worth(fight, power.effect, me, target, turn_worth) // 2


def _step_to_cover(fight: Fight, me: Fighter, foe: Fighter, gap: int) -> Action:
    """The cheapest move that is long enough to close a gap."""
    best = Action(Verb.END)
    for verb in (Verb.HALF_MOVE, Verb.FULL_MOVE):
        for burn in range(2):
            step = Action(verb, target=foe.id, spend=burn)
            if stride(fight.rules, me, step) >= gap and not refusal(fight, me, step):
                if best.verb == Verb.END or cost_of(me, step) < cost_of(me, best):
                    best = step
    return best


def _tend(fight: Fight, me: Fighter) -> Candidate:
    """The best wound to tend, on oneself or a neighbour."""
    best = Candidate(Action(Verb.END), 0)
    if fight.effects and not refusal(fight, me, Action(Verb.STOP_BLEEDING)):
        for ally in fight.fighters:
            if ally.standing and ally.side == me.side and in_reach(me, ally, 0):
                wounds = count_effects(fight, ally, fight.rules.bleeding.tag)
                worth = min(1, wounds) * fight.rules.bleed_damage * BLEEDING_TURNS * TENTHS // 2
                if wounds and ally.health <= 2 * wounds * fight.rules.bleed_damage:
                    worth *= 2
                if worth > best.worth and fight.choices_made < MOST_FREE_ACTIONS:
                    best = Candidate(Action(Verb.STOP_BLEEDING, target=ally.id), worth)
    return best


def _favourite_reach(fight: Fight, me: Fighter, foe: Fighter) -> int:
    """The range of the weapon that would do the most to the foe."""
    if len(me.kit.styles) == 1:
        return me.kit.reach
    best = Candidate(Action(Verb.ATTACK), 0)
    for number in weapon_numbers(me):
        attack = Action(Verb.POWERFUL_ATTACK, amount=number)
        best = better(best, Candidate(attack, _strike_worth(fight, me, attack, foe)))
    return reach_of(me, best.action)


def _without_an_attack(fight: Fight, me: Fighter) -> Action:
    """Run while the foe is far, and take the last steps behind a guard. An archer steps back."""
    foe, guard = fight.fighters[nearest_enemy(fight, me)], Action(Verb.STANCE)
    reach = _favourite_reach(fight, me, foe)
    gap = gap_to(me, foe, reach)
    half, full = Action(Verb.HALF_MOVE, target=foe.id), Action(Verb.FULL_MOVE, target=foe.id)
    can_guard = not refusal(fight, me, guard)
    if gap > 0 and fight.choices_made < MOST_FREE_ACTIONS:
        near = gap <= stride(fight.rules, me, half) + stride(fight.rules, me, full)
        if can_guard and near and fight.has_acted:
            if ap_left(fight, me) - cost_of(me, half) < cost_of(me, guard):
                return guard
        for step in (half, full) if near else (full, half):
            if not refusal(fight, me, step):
                closing = approach(fight, me, foe, reach, stride(fight.rules, me, step))
                if closing.length:
                    return closing.by(step)
    if gap == 0 and fight.ground.is_a_map and not refusal(fight, me, half):
        danger = max(foe.kit.reach, fight.ground.shortest_move()) + stride(fight.rules, foe, half)
        most = stride(fight.rules, me, half)
        back = fight.ground.retreat(fight, me, foe, reach, most, danger)
        if back.length and fight.choices_made < MOST_FREE_ACTIONS:
            return back.by(half)
    return guard if can_guard else Action(Verb.END)
