"""A turn: answer every waiting attack, then attack once and move once, in either order."""

from affray.compiler_hints import out_of_line
from affray.engine import (
    ANYWHERE,
    NOBODY,
    Action,
    Aim,
    Area,
    Event,
    Way,
    cannot_go,
    cannot_move,
    cannot_pay,
    cell_of,
    move,
    out_of_reach,
    set_max_health,
)
from affray.engine.events import plus
from affray.engine.flow import MustAnswer
from affray.engine.sheet import with_bonuses
from affray.engine.space.ground import NO_AREA
from affray.systems.micle.answering import (
    answer,
    answer_refusal,
    dodge_all,
    reduction_for,
    starts_defence,
)
from affray.systems.micle.areas import cannot_cover
from affray.systems.micle.attacking import blast, declare, melee, throw
from affray.systems.micle.commands import Verb, attack_text, is_answer
from affray.systems.micle.events import Waiting
from affray.systems.micle.forms import cannot_drop, drop, keep_up
from affray.systems.micle.settings import Settings, Size, TurnOrder
from affray.systems.micle.sheet import Drain, Kind, Sheet, Stat
from affray.systems.micle.state import Fight, Fighter
from affray.systems.micle.techniques import use_technique
from affray.systems.micle.volleys import (
    aim_volley,
    aiming_refusal,
    cannot_split,
    fire_volley,
    has_reason_to_split,
)


def enlist(sheet: Sheet, rules: Settings) -> Fighter:
    stats = dict.fromkeys(Stat, 0) | {
        Stat.STRENGTH: sheet.strength,
        Stat.SPEED: sheet.speed,
        Stat.POWER: sheet.power,
        Stat.STAMINA: sheet.stamina,
        Stat.ENERGY: sheet.energy,
        Stat.MOVEMENT: sheet.movement,
        Stat.ATTACKS: rules.attacks,
        Stat.MOVES: rules.moves,
        Stat.REACTIONS: rules.reactions,
    }
    return Fighter(sheet=sheet, base=with_bonuses(stats.values(), (p.bonus for p in sheet.perks)))


def derive(fight: Fight, me: Fighter) -> None:
    rules, stats = fight.rules, me.stats
    for stat in range(Stat.HEALTH):
        stats[stat] = max(0, stats[stat])
    stats[Stat.REACTIONS] = max(0, stats[Stat.REACTIONS])
    steps = stats[Stat.STAMINA] // rules.health_step + stats[Stat.ENERGY] // rules.health_step
    stats[Stat.HEALTH] += rules.base_health + steps * rules.health_per_step
    stats[Stat.REDUCTION] += reduction_for(rules, stats[Stat.STAMINA])
    me.pools[Drain.STAMINA].resize(stats[Stat.STAMINA])
    me.pools[Drain.ENERGY].resize(stats[Stat.ENERGY])
    set_max_health(fight, me, stats[Stat.HEALTH])


def health_sum(fight: Fight, me: Fighter) -> str:
    rules = fight.rules
    stamina, energy = (
        me.stats[stat] // rules.health_step * rules.health_per_step
        for stat in (Stat.STAMINA, Stat.ENERGY)
    )
    perks = plus(me.max_health - rules.base_health - stamina - energy, "from perks")
    return f"{rules.base_health} + {stamina} from stamina + {energy} from energy{perks}"


def join(fight: Fight, me: Fighter) -> None:
    by_speed = fight.rules.turn_order == TurnOrder.SPEED
    fight.order.seat(fight, me, me.stats[Stat.SPEED] if by_speed else -me.id)


def leave(fight: Fight, me: Fighter) -> None:
    me.waiting.clear()
    me.aimed_at, me.has_kept_up = 0, False
    if fight.used.unaimed and fight.turn == me.id:
        fight.used.unaimed = fight.used.volley = 0
        for other in fight.fighters:
            other.aimed_at = 0


def begin_turn(fight: Fight, me: Fighter) -> None:
    used = fight.used
    used.attacks = used.moves = used.dodges = used.defences = used.guard = used.covers_left = 0
    used.free_uses = 0
    if me.sheet.has_upkeep:
        keep_up(fight, me)


def end_turn(fight: Fight, me: Fighter) -> None:
    """Whoever loses a turn takes what was waiting, and fires only what they had aimed."""
    me.has_kept_up = False
    if fight.used.unaimed:
        fire_volley(fight, me)
    while me.waiting:  # falling clears the rest
        _take(fight, me)


@out_of_line
def _take(fight: Fight, me: Fighter) -> None:
    answer(fight, me, Action(Verb.TAKE))


def remarks(fight: Fight, me: Fighter) -> list[Event]:
    return [
        Waiting(fight.fighters[attack.attacker], attack.name, attack.damage, attack.speed)
        for attack in me.waiting
    ]


def question(fight: Fight, me: Fighter) -> Event | None:
    if not me.waiting:
        return None
    attack = me.waiting[0]
    return MustAnswer(me, fight.fighters[attack.attacker], attack_text(attack))


def offer(fight: Fight, me: Fighter) -> list[Action]:
    if me.waiting:
        return _answers(fight, me)
    actions = [Action(Verb.MELEE), Action(Verb.BLAST)]
    for item, technique in enumerate(me.sheet.techniques):
        if technique.kind == Kind.MOVEMENT:
            actions.append(Action(Verb.DASH, item, way=Way.TOWARD))
            actions.append(Action(Verb.DASH, item, way=Way.AWAY))
        elif technique.kind != Kind.DEFENCE:
            actions.append(Action(Verb.USE, item))
            if technique.can_split and has_reason_to_split(fight, me):
                actions.append(Action(Verb.USE, item, amount=1))  # which leads to every split
        if technique.can_drop:
            actions.append(Action(Verb.DROP, item))
    for size in range(len(fight.objects)):
        if fight.objects[size]:
            actions.append(Action(Verb.THROW, size))
    actions.append(Action(Verb.MOVE, way=Way.TOWARD))
    actions.append(Action(Verb.MOVE, way=Way.AWAY))
    actions.append(Action(Verb.END))
    return actions


def _answers(fight: Fight, me: Fighter) -> list[Action]:
    actions = []
    for index in range(len(me.waiting)):
        which = index + 1 if index else 0  # the oldest needs no number
        actions.append(Action(Verb.DODGE, amount=which))
        for item, technique in enumerate(me.sheet.techniques):
            if technique.kind == Kind.DEFENCE:
                actions.append(Action(Verb.BLOCK, item, amount=which))
                actions.append(Action(Verb.DODGE_AND_BLOCK, item, amount=which))
        actions.append(Action(Verb.TAKE, amount=which))
    if len(me.waiting) > 1 or fight.used.dodges_all:
        actions.append(Action(Verb.DODGE_ALL))
    return actions


def aim(me: Fighter, action: Action) -> Aim:
    match action.verb:
        case Verb.MELEE | Verb.BLAST | Verb.THROW:
            return Aim.ENEMY
        case Verb.MOVE | Verb.DASH:
            return Aim.LANDMARK
        case Verb.USE:
            return me.sheet.techniques[action.item].aim
    return Aim.NONE


def refusal(fight: Fight, me: Fighter, action: Action) -> str:
    if is_answer(action.verb):
        return answer_refusal(fight, me, action)
    if me.waiting:
        return f"{me.name} must first answer the attacks that are waiting"
    if _is_unusual(fight, me, action):
        return _unusual_refusal(fight, me, action)
    if action.verb == Verb.END:
        return ""
    if action.verb in (Verb.MOVE, Verb.DASH):
        if fight.used.moves >= me.stats[Stat.MOVES]:
            return f"{me.name} has no move left this turn"
        reason = cannot_go(me, action.amount, stride(me, action))
        if reason:
            return reason
    elif fight.used.attacks >= me.stats[Stat.ATTACKS]:
        return f"{me.name} has no attack left this turn"
    return cost_refusal(fight, me, action)


def _is_unusual(fight: Fight, me: Fighter, action: Action) -> bool:
    """Whether it is a drop, a free technique, or a step in the splitting of a volley."""
    if fight.used.unaimed or (action.amount and action.verb == Verb.USE):
        return True
    return me.sheet.has_free_steps and (action.verb == Verb.DROP or _is_free(me, action))


def _is_free(me: Fighter, action: Action) -> bool:
    return action.verb == Verb.USE and me.sheet.techniques[action.item].free


@out_of_line
def _unusual_refusal(fight: Fight, me: Fighter, action: Action) -> str:
    if fight.used.unaimed:
        return aiming_refusal(fight, me, action)
    technique = me.sheet.techniques[action.item]
    if action.verb == Verb.DROP:
        return cannot_drop(fight, me, technique)
    if action.amount and (reason := cannot_split(technique, action.amount)):
        return reason
    if technique.free and fight.used.free_uses:
        return f"{me.name} has already used a free technique this turn"
    if not technique.free and fight.used.attacks >= me.stats[Stat.ATTACKS]:
        return f"{me.name} has no attack left this turn"
    return cannot_pay(me, me.pools[technique.pool], technique.drain, technique.name)


def cost(fight: Fight, me: Fighter, action: Action) -> dict[str, int]:
    """What an action drains."""
    rules = fight.rules
    basic = {
        Verb.MELEE: (Drain.STAMINA, rules.basic_drain),
        Verb.BLAST: (Drain.ENERGY, rules.basic_drain),
        Verb.THROW: (Drain.STAMINA, rules.throw_drain),
    }
    pool, drain = basic.get(Verb(action.verb), (Drain.STAMINA, 0))
    if (
        starts_defence(fight, action)
        if is_answer(action.verb)
        else action.verb in (Verb.USE, Verb.DASH) and not fight.used.unaimed
    ):
        pool, drain = me.sheet.techniques[action.item].pool, me.sheet.techniques[action.item].drain
    return {me.pools[pool].name: drain}


def cost_refusal(fight: Fight, me: Fighter, action: Action) -> str:
    """Return why a fighter cannot pay for an action, or find and lift what it throws; or ""."""
    rules = fight.rules
    match action.verb:
        case Verb.MELEE:
            return cannot_pay(me, me.pools[Drain.STAMINA], rules.basic_drain, "melee")
        case Verb.BLAST:
            return cannot_pay(me, me.pools[Drain.ENERGY], rules.basic_drain, "a blast")
        case Verb.USE | Verb.DASH:
            technique = me.sheet.techniques[action.item]
            return cannot_pay(me, me.pools[technique.pool], technique.drain, technique.name)
        case Verb.THROW:
            size, strength = Size(action.item), me.stats[Stat.STRENGTH]
            if not fight.objects[size]:
                return f"there is no {size} to throw"
            if strength < rules.lift[size]:
                return f"a {size} needs Strength {rules.lift[size]}; {me.name} has {strength}"
            return cannot_pay(me, me.pools[Drain.STAMINA], rules.throw_drain, "a throw")
    return ""


def target_refusal(fight: Fight, me: Fighter, action: Action, target: Fighter) -> str:
    if action.verb in (Verb.MOVE, Verb.DASH):
        return cannot_move(fight, me, action.way, target)
    if me.sheet.has_area and area(fight, me, action).size >= 0:
        technique = me.sheet.techniques[action.item]
        return cannot_cover(fight, me, technique, target, cell_of(action.way))
    return out_of_reach(me, target, reach_of(me, action))


def area(fight: Fight, me: Fighter, action: Action) -> Area:
    return me.sheet.techniques[action.item].spread if action.verb == Verb.USE else NO_AREA


def reach_of(me: Fighter, action: Action) -> int:
    if action.verb == Verb.USE:
        return me.sheet.techniques[action.item].reach
    return 0 if action.verb == Verb.MELEE else ANYWHERE


def stride(me: Fighter, action: Action) -> int:
    """How far a move can go."""
    if action.verb == Verb.DASH:
        return me.sheet.techniques[action.item].move.value(me.stats)
    return me.stats[Stat.MOVEMENT]


def apply(fight: Fight, me: Fighter, action: Action) -> None:
    if is_answer(action.verb):
        if action.verb == Verb.DODGE_ALL:
            dodge_all(fight, me)
        else:
            answer(fight, me, action)
        return
    if action.verb == Verb.END:
        fight.end_turn()
        return
    if action.verb == Verb.DROP:
        drop(fight, me, me.sheet.techniques[action.item])
    elif action.verb == Verb.USE and (action.amount or fight.used.unaimed):
        aim_volley(fight, me, action)
        if fight.used.unaimed:
            return
    else:
        _attack_or_move(fight, me, action)
    can_move = is_mobile(me) and fight.used.moves < me.stats[Stat.MOVES]
    if fight.used.attacks >= me.stats[Stat.ATTACKS] and not (can_move or me.sheet.has_free_steps):
        fight.end_turn()


def _attack_or_move(fight: Fight, me: Fighter, action: Action) -> None:
    rules = fight.rules
    target = me if action.target == NOBODY else fight.fighters[action.target]
    length = 0
    if action.verb in (Verb.MOVE, Verb.DASH):
        fight.used.moves += 1
        length = action.amount or stride(me, action)
    elif me.sheet.has_free_steps and _is_free(me, action):
        fight.used.free_uses += 1
    else:
        fight.used.attacks += 1
    match action.verb:
        case Verb.MELEE:
            declare(fight, me, target, melee(me), Drain.STAMINA, rules.basic_drain)
        case Verb.BLAST:
            declare(fight, me, target, blast(me), Drain.ENERGY, rules.basic_drain)
        case Verb.THROW:
            fight.objects[action.item] -= 1
            thrown = throw(fight, me, action.item)
            declare(fight, me, target, thrown, Drain.STAMINA, rules.throw_drain)
        case Verb.USE | Verb.DASH:
            use_technique(fight, me, me.sheet.techniques[action.item], target, action.way)
    if length and not fight.over:
        move(fight, me, action.way, target, length)


def is_mobile(me: Fighter) -> bool:
    """Whether a fighter has any way to move."""
    return me.stats[Stat.MOVEMENT] > 0 or me.sheet.has_movement_technique
