"""A turn: spend Action Points on any actions, in any order, until they run out."""

from collections import Counter

from affray.engine import (
    NOBODY,
    Action,
    Aim,
    Because,
    Clock,
    Event,
    Timed,
    Way,
    add_effect,
    bestow,
    cannot_go,
    cannot_move,
    cannot_pay,
    count_effects,
    heal,
    hurt,
    move,
    out_of_reach,
    pay,
    set_max_health,
)
from affray.engine.rests import Rest, house_rest
from affray.systems.celestial.commands import Verb, name_of
from affray.systems.celestial.events import (
    Channelled,
    HasPoints,
    PowerRoll,
    RolledReaction,
    SpentPoints,
)
from affray.systems.celestial.settings import Settings
from affray.systems.celestial.sheet import DURABILITY, Attribute, Power, Stat, When
from affray.systems.celestial.state import Fight, Fighter, Roll, Style
from affray.systems.celestial.striking import (
    NO_WOUND,
    slightest_wound,
    stop_bleeding,
    strike,
    wear_armour,
)


def derive(fight: Fight, me: Fighter) -> None:
    for attribute in range(DURABILITY):
        me.pools[attribute].resize(me.stats[attribute])
    rules, armor = fight.rules, me.stats[Stat.ARMOR]
    durability = me.kit.durability + (armor - me.base[Stat.ARMOR]) * rules.durability_per_armor
    me.pools[DURABILITY].resize(armor if rules.armor_is_durability else durability)
    set_max_health(fight, me, me.stats[Stat.HEALTH])


def join(fight: Fight, me: Fighter) -> None:
    reaction = me.sheet.reaction
    if fight.rules.reaction_roll:
        reaction = fight.roll_dice(me.kit.reaction_dice, Roll.REACTION, me)
        fight.note(RolledReaction(me, reaction))
    fight.order.seat(fight, me, reaction, me.stats[Stat.AGILITY])


def rest(fight: Fight, me: Fighter, kind: int) -> None:
    """A short rest leaves no time to mend armour."""
    house_rest(fight, me, kind, kept_pool=DURABILITY if kind == Rest.SHORT else -1)


def begin_turn(fight: Fight, me: Fighter) -> None:
    fight.ap_spent, fight.has_acted = 0, False


def ap_left(fight: Fight, me: Fighter) -> int:
    return max(0, me.stats[Stat.AP] - fight.ap_spent)


def remarks(fight: Fight, me: Fighter) -> list[Event]:
    return [HasPoints(me, ap_left(fight, me))] if fight.turn == me.id else []


def cost_of(me: Fighter, action: Action) -> int:
    if action.verb == Verb.USE:
        return me.sheet.talents[action.item].cost
    return me.kit.costs[action.verb]


def stride(rules: Settings, me: Fighter, action: Action) -> int:
    """How far a move can go."""
    length = me.stats[Stat.MOVEMENT]
    if action.verb == Verb.HALF_MOVE:
        length = length * rules.half_move_percent // 100
    return length * rules.empowered_move_percent // 100 if action.spend else length


def is_strike(me: Fighter, action: Action) -> bool:
    if action.verb == Verb.USE:
        return me.sheet.talents[action.item].strikes
    return action.verb in (Verb.ATTACK, Verb.POWERFUL_ATTACK)


def style_of(me: Fighter, action: Action) -> Style:
    """The weapon that an action other than a move names, or else the first."""
    return me.kit.styles[max(0, action.amount - 1)]


def weapon_numbers(me: Fighter) -> range:
    """The `amount` of an attack with each weapon. A fighter's only weapon goes unnamed."""
    count = len(me.kit.styles)
    first = 1 if count > 1 else 0
    return range(first, first + count)


def times_apl(rules: Settings, me: Fighter, action: Action) -> int:
    """How many times a strike adds APL."""
    if action.verb == Verb.USE:
        return me.sheet.talents[action.item].strike
    return rules.powerful_multiplier if action.verb == Verb.POWERFUL_ATTACK else 1


def reach_of(me: Fighter, action: Action) -> int:
    if is_strike(me, action):
        return style_of(me, action).weapon.range
    if action.verb == Verb.USE:
        return me.sheet.talents[action.item].reach
    return me.sheet.channels[action.item].reach if action.verb == Verb.CHANNEL else 0


def offer(fight: Fight, me: Fighter) -> list[Action]:
    plain = [Action(Verb.ATTACK), Action(Verb.POWERFUL_ATTACK)]
    for item, talent in enumerate(me.sheet.talents):
        if talent.is_action:
            plain.append(Action(Verb.USE, item))
    for item in range(len(me.sheet.channels)):
        plain.append(Action(Verb.CHANNEL, item))
    for verb in (Verb.HALF_MOVE, Verb.FULL_MOVE):
        plain.append(Action(verb, way=Way.TOWARD))
        plain.append(Action(verb, way=Way.AWAY))

    actions = []
    for action in plain:
        for number in weapon_numbers(me) if is_strike(me, action) else range(1):
            armed = action._replace(amount=number)
            style = style_of(me, armed)
            burn = min(style.most_burn, me.pools[style.weapon.attribute].left)
            actions.append(armed)
            actions.append(armed._replace(spend=1))
            if burn > 1:
                actions.append(armed._replace(spend=burn))
    actions.append(Action(Verb.STANCE))
    actions.append(Action(Verb.STOP_BLEEDING))
    actions.append(Action(Verb.END))
    return actions


def aim(me: Fighter, action: Action) -> Aim:
    match action.verb:
        case Verb.HALF_MOVE | Verb.FULL_MOVE:
            return Aim.LANDMARK
        case Verb.ATTACK | Verb.POWERFUL_ATTACK:
            return Aim.ENEMY
        case Verb.STOP_BLEEDING:
            return Aim.ALLY
        case Verb.USE:
            return me.sheet.talents[action.item].aim
        case Verb.CHANNEL if me.sheet.channels:
            return me.sheet.channels[action.item].aim
    return Aim.NONE


def refusal(fight: Fight, me: Fighter, action: Action) -> str:
    if action.verb == Verb.END:
        return ""
    points, left = cost_of(me, action), ap_left(fight, me)
    if points > left:
        return f"{name_of(me, action)} needs {points} AP; {me.name} has {left}"
    match action.verb:
        case Verb.HALF_MOVE | Verb.FULL_MOVE:
            return _move_refusal(fight.rules, me, action)
        case Verb.STANCE if count_effects(fight, me, fight.rules.stance.tag):
            return f"{me.name} is already in a stance"
        case Verb.CHANNEL if me.sheet.channels:
            power = me.sheet.channels[action.item]
            reason = cannot_pay(me, me.pools[power.pool], power.drain, power.name)
            if reason:
                return reason
        case Verb.USE:
            talent = me.sheet.talents[action.item]
            if talent.order == When.FIRST and fight.has_acted:
                return f"{talent.name} must come first in a turn"
            if action.amount and not talent.strikes:
                return f"{talent.name} uses no weapon"
            burnt_too = action.spend if talent.pool == style_of(me, action).weapon.attribute else 0
            reason = cannot_pay(me, me.pools[talent.pool], talent.drain + burnt_too, talent.name)
            if reason:
                return reason
    return _burn_refusal(me, action) if action.spend else ""


def cost(fight: Fight, me: Fighter, action: Action) -> dict[str, int]:
    """The action points and the drains that an action takes."""
    drains = Counter[int]()
    if action.verb in (Verb.HALF_MOVE, Verb.FULL_MOVE):
        drains[Attribute.AGILITY] += action.spend * fight.rules.move_burn
    elif action.verb != Verb.END:
        drains[style_of(me, action).weapon.attribute] += action.spend
    if action.verb in (Verb.CHANNEL, Verb.USE):
        powers = me.sheet.talents if action.verb == Verb.USE else me.sheet.channels
        for power in powers[action.item : action.item + 1]:
            drains[power.pool] += power.drain
    points = 0 if action.verb == Verb.END else cost_of(me, action)
    return {"ap": points} | {me.pools[pool].name: amount for pool, amount in drains.items()}


def _move_refusal(rules: Settings, me: Fighter, action: Action) -> str:
    if action.spend > 1:
        return "a move can only burn 1"
    burn = action.spend * rules.move_burn
    reason = cannot_pay(me, me.pools[Attribute.AGILITY], burn, "an empowered move")
    return reason or cannot_go(me, action.amount, stride(rules, me, action))


def _burn_refusal(me: Fighter, action: Action) -> str:
    if not is_strike(me, action):
        return "only a move or a weapon attack can burn"
    style = style_of(me, action)
    if action.spend > style.most_burn:
        return f"at rank {style.rank}, {me.name} can burn at most {style.most_burn}"
    return cannot_pay(me, me.pools[style.weapon.attribute], action.spend, "that burn")


def target_refusal(fight: Fight, me: Fighter, action: Action, target: Fighter) -> str:
    if action.verb in (Verb.HALF_MOVE, Verb.FULL_MOVE):
        return cannot_move(fight, me, action.way, target)
    if action.verb == Verb.STOP_BLEEDING and slightest_wound(fight, target) == NO_WOUND:
        return f"{target.name} is not bleeding"
    return out_of_reach(me, target, reach_of(me, action))


def apply(fight: Fight, me: Fighter, action: Action) -> None:
    if action.verb == Verb.END:
        fight.end_turn()
        return
    rules, points = fight.rules, cost_of(me, action)
    fight.ap_spent, fight.has_acted = fight.ap_spent + points, True
    fight.note(SpentPoints(me, action, points, ap_left(fight, me)))
    target = me if action.target == NOBODY else fight.fighters[action.target]
    landed = True
    if is_strike(me, action):
        style, times = style_of(me, action), times_apl(rules, me, action)
        landed = strike(fight, me, target, style, times, action.spend)
    match action.verb:
        case Verb.HALF_MOVE | Verb.FULL_MOVE:
            pay(fight, me, me.pools[Attribute.AGILITY], action.spend * rules.move_burn)
            move(fight, me, action.way, target, action.amount or stride(rules, me, action))
        case Verb.STANCE:
            add_effect(fight, Timed(rules.stance, me.id, me.id, Clock.NEXT_TURN, me.id))
            if rules.stance_is_last:
                fight.end_turn()
        case Verb.STOP_BLEEDING:
            stop_bleeding(fight, me, target)
        case Verb.CHANNEL if me.sheet.channels:
            fight.note(Channelled(me, me.sheet.channels[action.item].name))
            _set_off(fight, me, me.sheet.channels[action.item], target, landed)
        case Verb.USE if not fight.over:
            talent = me.sheet.talents[action.item]
            _set_off(fight, me, talent, target, landed)
            if talent.order == When.LAST:
                fight.end_turn()
    if ap_left(fight, me) < me.kit.cheapest:
        fight.end_turn()


def _set_off(fight: Fight, me: Fighter, power: Power, target: Fighter, landed: bool) -> None:
    """Pay for a channel or a talent, and apply its damage, healing and effect."""
    pay(fight, me, me.pools[power.pool], power.drain)
    if power.rolls_damage:
        roll = fight.roll_dice(power.damage, Roll.DAMAGE, me)
        absorbed = wear_armour(fight, target, roll)
        hurt(fight, target, roll - absorbed, me, PowerRoll(target, power.name, roll, absorbed))
    if power.heals:
        roll = fight.roll_dice(power.heal, Roll.HEALING, me)
        heal(fight, target, roll, Because(power.name), me)
    bestow(fight, power.effect, me, target, landed)
