"""Choosing by a fighter's tactics, and finding the targets that commands leave unnamed."""

from affray.compiler_hints import out_of_line
from affray.engine.actions import (
    NOBODY,
    WITHOUT_ORDERS,
    Action,
    Aim,
    Focus,
    ParsedCommand,
    Pick,
    Way,
    cell_of,
)
from affray.engine.conditions import all_hold
from affray.engine.fighter import Fighter
from affray.engine.flow import chooser
from affray.engine.legality import choices, refusal, target_refusal
from affray.engine.sheet import ANYWHERE
from affray.engine.space.reach import distance, gap_to, in_reach
from affray.engine.state import AnyFight
from affray.errors import AffrayError

_FULL_HEALTH = 1 << 30  # fine enough a scale to tell any two fractions of health apart


def choose(fight: AnyFight) -> Action:
    """Return the action of the chooser's first legal order, or else of the default tactic."""
    me = chooser(fight)
    for order in me.tactics.orders:
        if fight.ground.is_a_map and cell_of(order.action.way):
            action = fight.ground.priced(fight, me, order.action)
            if _is_legal(fight, me, action) and all_hold(fight, order.conditions, me, me):
                me.orders_taken |= order.bit
                return action
        elif fight.system.refusal(fight, me, order.action):
            continue
        elif order.aim == Aim.NONE:
            if all_hold(fight, order.conditions, me, me):
                me.orders_taken |= order.bit
                return order.action
        else:
            target = _focus_if_it_suits(fight, me, order) if me.tactics.focuses else NOBODY
            target = find_target(fight, me, order) if target == NOBODY else target
            if target != NOBODY:
                me.orders_taken |= order.bit
                return order.action._replace(target=target)
    return _without_orders(fight, me)


@out_of_line
def _without_orders(fight: AnyFight, me: Fighter) -> Action:
    me.orders_taken |= WITHOUT_ORDERS
    if me.tactics.random:
        legal = legal_choices(fight)
        return legal[fight.dice.tactic_lot(len(legal))] if len(legal) > 1 else legal[0]
    return default_choice(fight, me)


@out_of_line
def _is_legal(fight: AnyFight, me: Fighter, action: Action) -> bool:
    return not refusal(fight, me, action)


def default_choice(fight: AnyFight, me: Fighter) -> Action:
    """Return the choice of the game's default tactic.

    One that was written for the line may find no target on a map, and then gives way.
    """
    action: Action = fight.system.tactic(fight, me)
    if (
        fight.ground.is_a_map
        and action.target == NOBODY
        and fight.system.aim(me, action) != Aim.NONE
    ):
        return legal_choices(fight)[0]
    return action


@out_of_line
def legal_choices(fight: AnyFight) -> list[Action]:
    """Return `choices`. Raises AffrayError if there are none, as walls can leave it."""
    legal = choices(fight)
    if not legal:
        fix = "On a map, a game's rules need an action that is always legal, such as waiting."
        raise AffrayError(f"there is nothing that {chooser(fight).name} can do", fix)
    return legal


def focus_of(fight: AnyFight, me: Fighter) -> int:
    """Return the id of the enemy whom the fighter's tactics say to go for now, or NOBODY."""
    return _first_focus(fight, me) if me.tactics.focuses else NOBODY


@out_of_line
def _first_focus(fight: AnyFight, me: Fighter) -> int:
    for focus in me.tactics.focuses:
        best, best_rank = NOBODY, 0
        for other in fight.fighters:
            if _is_meant(fight, me, focus, other):
                rank = _rank(me, focus.pick, Aim.ENEMY, other)
                if best == NOBODY or rank < best_rank:
                    best, best_rank = other.id, rank
        if best != NOBODY:
            me.orders_taken |= focus.bit
            return best
    return NOBODY


def _is_meant(fight: AnyFight, me: Fighter, focus: Focus, other: Fighter) -> bool:
    is_named = not focus.among or other.id in focus.among
    return me.can_fight(other) and is_named and all_hold(fight, focus.conditions, me, other)


@out_of_line
def _focus_if_it_suits(fight: AnyFight, me: Fighter, order: ParsedCommand) -> int:
    """The focus, for an attack or an approach that names nobody and is legal against them."""
    is_hostile = order.aim == Aim.ENEMY or (
        order.aim == Aim.LANDMARK and order.action.way == Way.TOWARD
    )
    if not is_hostile or order.action.target != NOBODY or order.pick != Pick.USUAL:
        return NOBODY
    focus = focus_of(fight, me)
    return focus if focus != NOBODY and _suits(fight, me, order, fight.fighters[focus]) else NOBODY


def find_target(fight: AnyFight, me: Fighter, order: ParsedCommand) -> int:
    """Return the id of the fighter whom a command means, or NOBODY if it is legal against none."""
    if order.action.target != NOBODY or order.pick == Pick.SELF or order.aim == Aim.LANDMARK:
        target = intended_target(fight, me, order)
        return target if _suits(fight, me, order, fight.fighters[target]) else NOBODY
    if order.pick == Pick.RANDOM:
        return _random_target(fight, me, order)
    best, best_rank = NOBODY, 0
    for other in fight.fighters:
        if _is_eligible(me, order.aim, other):
            rank = _rank(me, order.pick, order.aim, other)
            if (best == NOBODY or rank < best_rank) and _suits(fight, me, order, other):
                best, best_rank = other.id, rank
    return best


def intended_target(fight: AnyFight, me: Fighter, order: ParsedCommand) -> int:
    """Return the id of the fighter whom a command means first, whether that is legal or not.

    A move takes no second choice: next to the nearest enemy, `toward` must not leave for another.
    """
    if order.action.target != NOBODY:
        return order.action.target
    if order.pick == Pick.SELF:
        return me.id
    if order.pick == Pick.RANDOM:
        drawn = _random_target(fight, me, order)
        if drawn != NOBODY:
            return drawn
    return _best_ranked(fight, me, order.pick, order.aim, ANYWHERE, ANYWHERE)


def nearest_enemy(fight: AnyFight, me: Fighter) -> int:
    """Return the id of the nearest standing enemy, or NOBODY. A tie goes to the first listed.

    On a map, that is the one with the shortest walk, whether in sight or not.
    """
    nearest, least = NOBODY, 2 * ANYWHERE
    for other in fight.fighters:
        if me.can_fight(other) and distance(me, other) - me.ground.shortest_move() < least:
            gap = gap_to(me, other, 0)  # which on a map is slower, and never less than that
            nearest, least = (other.id, gap) if gap < least else (nearest, least)
    return nearest


def usual_target(
    fight: AnyFight, me: Fighter, aim: Aim, reach: int, focus: int = NOBODY, closer: int = 0
) -> int:
    """Return the id of the usual target within `reach` for an aim, or NOBODY if there is none.

    That is the enemy with the least health, the ally with the least share of theirs, the nearest
    enemy as a LANDMARK, or oneself for NONE. A tie goes to the first listed. If `focus` is an
    enemy's id, no other enemy will do. With `closer`, anyone counts whom a move that long would
    bring in reach. An enemy whom the fighter's tactics say to `go for` comes first.
    """
    if aim == Aim.ENEMY:
        first = focus_of(fight, me) if focus == NOBODY else focus
        if first != NOBODY and could_reach(me, fight.fighters[first], reach, closer):
            return first
        if focus != NOBODY:
            return NOBODY
    return me.id if aim == Aim.NONE else _best_ranked(fight, me, Pick.USUAL, aim, reach, closer)


def could_reach(me: Fighter, other: Fighter, reach: int, closer: int) -> bool:
    """Whether the other would be in reach after a move of that length."""
    if closer <= 0:
        return in_reach(me, other, reach)
    return closer >= ANYWHERE or gap_to(me, other, reach) <= closer


def _best_ranked(
    fight: AnyFight, me: Fighter, pick: Pick, aim: Aim, reach: int, closer: int
) -> int:
    best, best_rank = NOBODY, 0
    for other in fight.fighters:
        if (
            other.standing
            and _is_eligible(me, aim, other)
            and could_reach(me, other, reach, closer)
        ):
            rank = _rank(me, pick, aim, other)
            if best == NOBODY or rank < best_rank:
                best, best_rank = other.id, rank
    return best


@out_of_line
def _random_target(fight: AnyFight, me: Fighter, order: ParsedCommand) -> int:
    suited = [
        other.id
        for other in fight.fighters
        if _is_eligible(me, order.aim, other) and _suits(fight, me, order, other)
    ]
    if not suited:
        return NOBODY
    target: int = suited[fight.dice.tactic_lot(len(suited))] if len(suited) > 1 else suited[0]
    return target


def _is_eligible(me: Fighter, aim: Aim, other: Fighter) -> bool:
    """Whether the other is standing or down, and on the side from which this aim picks."""
    return other.takes_part and (aim == Aim.ANYONE or (other.side == me.side) == (aim == Aim.ALLY))


def _rank(me: Fighter, pick: Pick, aim: Aim, other: Fighter) -> int:
    """Rank a possible target. The lowest is picked, and an enemy who is down comes last."""
    if other.is_down and other.side != me.side:
        return 2 * _FULL_HEALTH
    if pick == Pick.STRONGEST:
        return -other.health
    if pick == Pick.DANGEROUS:
        return other.health - other.threat_rating.deals * _FULL_HEALTH
    if pick in (Pick.NEAREST, Pick.USUAL) and aim == Aim.LANDMARK:
        return gap_to(me, other, 0)
    if pick == Pick.NEAREST:
        return distance(me, other)
    if pick == Pick.USUAL and aim == Aim.ALLY:
        return other.health * _FULL_HEALTH // other.max_health
    return other.health


def _suits(fight: AnyFight, me: Fighter, order: ParsedCommand, target: Fighter) -> bool:
    """Whether the order is legal against this target, and its conditions hold."""
    if target_refusal(fight, me, order.action, order.aim, target):
        return False
    return all_hold(fight, order.conditions, me, target)
