"""A fighter's own move, which goes as far as the next step that someone can answer."""

from affray.compiler_hints import out_of_line
from affray.engine import (
    Action,
    cannot_go,
    distance,
    first_steps,
    in_reach,
    route_of,
    steps_until_leaving,
    walk,
)
from affray.engine.space.ground import Route
from affray.systems.custom.language.book import NONE, THE_END, Procedure, Slot
from affray.systems.custom.language.declaration import Moment
from affray.systems.custom.runtime.evaluator import (
    Reader,
    actions_left,
    amount_or,
    own_amount,
    reading,
)
from affray.systems.custom.runtime.frames import keep_value, start
from affray.systems.custom.runtime.legality import forbidden, items_for, unfit
from affray.systems.custom.runtime.moments import announce, cannot_answer, hears, steps_within_reach
from affray.systems.custom.runtime.state import Fight, Fighter, Frame


def move_left(fight: Fight, me: Fighter) -> int:
    """How far a fighter's next move can go."""
    return own_amount(fight, me, fight.rules.book.move_distance) - fight.walked


@out_of_line
def move_refusal(fight: Fight, me: Fighter, length: int) -> str:
    """Why a fighter cannot move so far, or "". A length of 0 asks for all that they can."""
    book = fight.rules.book
    if fight.has_moved or (fight.walked and move_left(fight, me) <= 0):
        return f"{me.name} has no move left this turn"
    reason = forbidden(fight, me, book.move_forbidden_by) or cannot_go(
        me, length, move_left(fight, me)
    )
    return reason or cannot_spend(fight, me, own_amount(fight, me, book.move_cost), "a move")


def nears_too_much(fight: Fight, me: Fighter, action: Action) -> str:
    """Which effect keeps a fighter from a move that would end nearer to its source, or ""."""
    book = fight.rules.book
    for index in book.keeping_away:
        for timed in fight.effects:
            if timed.bearer == me.id and timed.effect.tag == book.effects[index].tag:
                source = fight.fighters[timed.source]
                if source.standing and _ends_nearer(fight, me, action, source):
                    return f"{me.name} cannot go nearer to {source.name} while {timed.effect.name}"
    return ""


@out_of_line
def _ends_nearer(fight: Fight, me: Fighter, action: Action, other: Fighter) -> bool:
    here, before = me.position, distance(me, other)
    me.position = _route(fight, me, action).goal
    after, me.position = distance(me, other), here
    return after < before


def _route(fight: Fight, me: Fighter, action: Action) -> Route:
    landmark = fight.fighters[action.target]
    return route_of(fight, me, action.way, landmark, action.amount or move_left(fight, me))


def is_threatened(fight: Fight, me: Fighter) -> bool:
    """Whether an enemy could answer if a fighter were to walk off."""
    return _can_be_answered(fight, me, me.position)


def provokes(fight: Fight, me: Fighter, move: Action) -> bool:
    """Whether an enemy could answer a move, anywhere along its way."""
    is_heard = fight.rules.book.sequences.walk != NONE
    return is_heard and _can_be_answered(fight, me, _route(fight, me, move).goal)


@out_of_line
def _can_be_answered(fight: Fight, me: Fighter, goal: int) -> bool:
    """With the fighter's own position for a goal, any move out of reach is meant."""
    for which in fight.rules.book.listeners[Moment.LEAVE_REACH].everyone:
        trigger = fight.rules.book.procedures[which]
        for other in fight.fighters:
            if me.can_fight(other) and hears(fight, Moment.LEAVE_REACH, other, me, which):
                for item in items_for(other, trigger):
                    reader = reading(fight, other, me, item)
                    if _leaves_reach(reader, amount_or(reader, trigger.targeting.reach, 0), goal):
                        if not (
                            cannot_answer(reader, which) or unfit(reader, trigger.targeting, "")
                        ):
                            return True
    return False


def _leaves_reach(reader: Reader, reach: int, goal: int) -> bool:
    fight, mover = reader.fight, reader.target
    if goal == mover.position:
        return in_reach(reader.me, mover, reach)
    is_near = distance(reader.me, mover) <= reach + move_left(fight, mover)
    return is_near and steps_until_leaving(fight, mover, goal, reader.me, reach) >= 0


def cannot_spend(fight: Fight, me: Fighter, cost: int, what: str) -> str:
    """Why a fighter has too few actions left for something, or ""."""
    left = actions_left(fight, me)
    return f"{what} costs {cost}; {me.name} has {left} left this turn" if cost > left else ""


@out_of_line
def start_move(fight: Fight, me: Fighter, action: Action) -> None:
    """Pay for a move, and make it. If anything answers moves, it goes on in a frame."""
    book, landmark = fight.rules.book, fight.fighters[action.target]
    cost = own_amount(fight, me, book.move_cost)
    route = _route(fight, me, action)
    if book.splits_moves:
        fight.walked += route.length
    else:
        fight.spent, fight.has_moved = fight.spent + max(0, cost), cost <= 0
    if book.sequences.walk == NONE:
        walk(fight, me, action.way, landmark, route)
    else:
        start(fight, Frame(book.sequences.walk, me.id, landmark.id, landmark.id, action.way))
        keep_value(fight, Slot.GOAL, route.goal)


def go_on_walking(reader: Reader, at: int, least: int) -> int:
    """Take a WALK step, whose frame has the way for its item. Returns the next step."""
    fight, me, goal = reader.fight, reader.me, reader.fight.values[Slot.GOAL]
    if not me.standing or forbidden(fight, me, fight.rules.book.move_forbidden_by):
        return THE_END
    steps = _steps_until_answered(fight, me, least)
    route = first_steps(fight, me, goal, steps)
    is_stopped = route.length > 0 and not walk(fight, me, reader.item, reader.target, route)
    if is_stopped or steps < 0:
        return THE_END
    announce(fight, Moment.LEAVE_REACH, me, me)
    return at if least else at + 1


def _steps_until_answered(fight: Fight, mover: Fighter, least: int) -> int:
    """How far the mover goes before a step that a trigger may answer, or -1 if there is none."""
    book, nearest = fight.rules.book, -1
    # Finding the path is slow, so it is not done again for those who are too far from all of it.
    way = first_steps(fight, mover, fight.values[Slot.GOAL], -1).length
    for which in book.listeners[Moment.LEAVE_REACH].everyone:
        trigger = book.procedures[which]
        for other in fight.fighters:
            if hears(fight, Moment.LEAVE_REACH, other, mover, which):
                for item in items_for(other, trigger):
                    reader = reading(fight, other, mover, item)
                    if _is_within(reader, trigger, way) and not cannot_answer(reader, which):
                        steps = steps_within_reach(reader, which)
                        if steps >= least and (nearest < 0 or steps < nearest):
                            nearest = steps
    return nearest


def _is_within(reader: Reader, trigger: Procedure, way: int) -> bool:
    """Whether a walk so long could touch a trigger's range. Two steps allow for rounding."""
    slack = 2 * reader.fight.ground.shortest_move()
    reach = amount_or(reader, trigger.targeting.reach, 0)
    return distance(reader.me, reader.target) <= reach + way + slack
