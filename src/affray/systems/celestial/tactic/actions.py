"""What each attack, talent and channel is worth."""

from affray.compiler_hints import out_of_line
from affray.engine import ANYWHERE, NOBODY, Action, Aim
from affray.engine.fighter import TENTHS
from affray.engine.tactic_scores import (
    HOPELESS,
    Candidate,
    aimed,
    better,
    effect_worth,
    healing_worth,
    mean_tenths,
)
from affray.engine.teamwork import best_target, is_last_round
from affray.systems.celestial.commands import Verb
from affray.systems.celestial.rules import (
    aim,
    cost_of,
    is_strike,
    reach_of,
    refusal,
    style_of,
    times_apl,
    weapon_numbers,
)
from affray.systems.celestial.sheet import Power, Stat
from affray.systems.celestial.state import Fight, Fighter
from affray.systems.celestial.striking import absorbed_by, apl, least_to_hit, passive_defense

MOST_FREE_ACTIONS = 20  # in a turn, so that what costs nothing is not repeated for ever


def harm_a_round(fight: Fight, me: Fighter, target: Fighter) -> int:
    """What a whole turn's AP would do to the target, in tenths."""
    ap = me.stats[Stat.AP]
    return max(best_use(fight, me, it, ap, ANYWHERE, target.id).worth for it in weapon_numbers(me))


@out_of_line
def best_use(fight: Fight, me: Fighter, weapon: int, ap: int, closer: int, focus: int) -> Candidate:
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
    chosen = best_target(fight, me, whom, reach_of(me, action), focus, closer)
    if chosen == NOBODY:
        return Candidate(action, 0)
    action, target, worth = aimed(action, whom, chosen), fight.fighters[chosen], 0
    if is_strike(me, action):
        worth = strike_worth(fight, me, action, target)
    if action.verb == Verb.USE:
        worth += _power_worth(fight, me, me.sheet.talents[action.item], target)
    elif action.verb == Verb.CHANNEL:
        worth += _power_worth(fight, me, me.sheet.channels[action.item], target)
    return Candidate(action, worth)


def _empowered(fight: Fight, me: Fighter, action: Action) -> Action:
    """Burn all that is allowed, short of losing an APL that will still be needed."""
    rules, style = fight.rules, style_of(me, action)
    spare = me.pools[style.weapon.attribute].left
    if action.verb == Verb.USE and me.sheet.talents[action.item].pool == style.weapon.attribute:
        spare -= me.sheet.talents[action.item].drain
    if (
        rules.current_apl
        and spare % rules.apl_step < style.most_burn
        and not is_last_round(fight, me)
    ):
        spare %= rules.apl_step
    return action._replace(spend=min(style.most_burn, spare))


def _through_armour(target: Fighter, damage: int) -> int:
    """The worth of damage against armour, in tenths. Wearing it down is worth a little, too."""
    return max(0, damage - absorbed_by(target, damage // TENTHS) * (TENTHS - 2))


def strike_worth(fight: Fight, me: Fighter, action: Action, target: Fighter) -> int:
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
        worth += healing_worth(fight, target, mean_tenths(power.heal))
    turn_worth = me.kit.styles[0].weapon.damage.highest * TENTHS
    return worth + effect_worth(fight, power.effect, me, target, turn_worth) // 2
