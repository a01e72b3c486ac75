"""The default tactic of a game whose actions say what they are worth."""

from typing import NamedTuple

from affray.compiler_hints import out_of_line
from affray.dice.formula.evaluator import value_of
from affray.engine import ANYWHERE, NOBODY, Action, Aim, approach, gap_to, in_reach
from affray.engine.legality import wrong_side
from affray.engine.space.ground import Approach, Placing
from affray.engine.tactics import focus_of
from affray.systems.custom.language.book import NONE, Procedure
from affray.systems.custom.language.declaration import Whom
from affray.systems.custom.runtime.evaluator import (
    Reader,
    actions_left,
    amount_or,
    holds,
    own_amount,
    reading,
)
from affray.systems.custom.runtime.legality import cannot_do, items_for, ruled_out
from affray.systems.custom.runtime.movement import move_left, move_refusal, nears_too_much, provokes
from affray.systems.custom.runtime.rules import END, FIRST_PROCEDURE, MOVE
from affray.systems.custom.runtime.state import Fight, Fighter
from affray.systems.custom.runtime.targets import (
    area_of,
    falls_on,
    is_allowed,
    most_targets,
    toward,
)

MOST_CHOICES = 20  # of a turn, so that an action that costs nothing is not repeated for ever
_MOST_WEIGHED = 10  # of the enemies on a map, and of the allies; each may be weighed against all
_FOCUS_FACTOR = 3  # a fighter leaves the enemy whom they go for only for so many times the worth
_MUST_CATCH = 1 << 40  # more than any area is worth


def as_a_move(fight: Fight, me: Fighter, step: Approach) -> Action:
    """The move that takes a step; or END if it goes nowhere, or where the fighter may not."""
    move = step.by(Action(MOVE))
    return move if step.length and not nears_too_much(fight, me, move) else Action(END)


def has_a_move(fight: Fight, me: Fighter) -> bool:
    return fight.rules.book.move_distance != NONE and not move_refusal(fight, me, 0)


def reach_of(own: Reader, procedure: Procedure) -> int:
    return max(0, amount_or(own, procedure.targeting.reach, ANYWHERE))


def _best_range(own: Reader, procedure: Procedure, reach: int) -> int:
    return max(0, min(reach, amount_or(own, procedure.best_range, reach)))


class _Choice(NamedTuple):
    action: Action
    worth: int
    gap: int  # that must be closed first
    is_aid: bool  # whether it is for one's own side


@out_of_line
def worthiest(fight: Fight, me: Fighter, this_turn: bool) -> Action:
    """The action worth most, or the move that it needs first. END if none is worth anything.

    If `this_turn`, it must be one that can still be done in this turn. If not, only its move is
    made. An enemy to go for is only weighed against other enemies, so aid is given as without one.
    """
    best, focus = _best_choice(fight, me, this_turn, NOBODY), focus_of(fight, me)
    if focus != NOBODY and not best.is_aid:
        focused = _best_choice(fight, me, this_turn, focus)
        best = focused if _beats(_FOCUS_FACTOR * focused.worth, focused.gap, best) else best
    return best.action if this_turn or best.action.verb == MOVE else Action(END)


@out_of_line
def _best_choice(fight: Fight, me: Fighter, this_turn: bool, focus: int) -> _Choice:
    """The best of all choices; or, given the id of a `focus`, of those that fall on that enemy."""
    book, best = fight.rules.book, _Choice(Action(END), 0, 0, False)
    is_a_crowd = fight.ground.is_a_map and len(fight.fighters) > 2 * _MOST_WEIGHED
    ignored = _too_far_to_weigh(fight, me, focus) if is_a_crowd else [False] * len(fight.fighters)
    for which in me.sheet.actions:
        procedure = book.procedures[which]
        is_weighed = procedure.targeting.worth != NONE and not procedure.is_idle
        for item in items_for(me, procedure) if is_weighed else range(0):
            own = reading(fight, me, me, item)
            if this_turn and not _has_time(own, procedure):
                continue
            if holds(own, procedure.own_use_if) and not cannot_do(own, which):
                best = _best_use(own, which, this_turn, focus, ignored, best)
    return best


@out_of_line
def _too_far_to_weigh(fight: Fight, me: Fighter, focus: int) -> list[bool]:
    """By id, all but the `focus` and the nearest few of the enemies and of the allies."""
    ignored = [it.id != focus for it in fight.fighters]
    for are_allies in (False, True):
        group = [
            it for it in fight.fighters if it.takes_part and (it.side == me.side) == are_allies
        ]
        walks = [(0 if it.id == me.id else 1 + gap_to(me, it, 0), it.id) for it in group]
        for _, id in sorted(walks)[:_MOST_WEIGHED]:
            ignored[id] = False
    return ignored


def _has_time(own: Reader, procedure: Procedure) -> bool:
    cost = amount_or(own, procedure.cost, 0)
    if cost <= 0:
        return bool(own.fight.choices_made < MOST_CHOICES)
    return cost <= actions_left(own.fight, own.me)


def _best_use(
    own: Reader, which: int, this_turn: bool, focus: int, ignored: list[bool], best: _Choice
) -> _Choice:
    """The best use of one action, if that beats `best`. Of equals, the shorter move wins."""
    fight, me, procedure = own.fight, own.me, own.fight.rules.book.procedures[which]
    once = amount_or(own, procedure.worth_once, 0)
    best_range = _best_range(own, procedure, reach_of(own, procedure))
    if fight.ground.is_a_map and procedure.targeting.shape != NONE:
        cell, worth = _best_placing(own, procedure, focus)
        if worth > 0 and _beats(worth + once, 0, best):
            action = Action(FIRST_PROCEDURE + which, own.item, me.id, cell)
            best = _Choice(action, worth + once, 0, _is_aid(me, me, procedure))
    can_stay = False
    for target in fight.fighters:
        is_meant = not ignored[target.id] and _can_be_meant(me, target, procedure)
        if is_meant and _is_near(me, target, procedure, best_range):
            worth = _worth_in_all(reading(fight, me, target, own.item), procedure, focus)
            can_stay |= worth > 0
            if worth > 0 and _beats(worth + once, 0, best):
                is_aid = _is_aid(me, target, procedure)
                best = _Choice(_aimed(own, which, target), worth + once, 0, is_aid)
    # Where walking off can cost a blow, nobody leaves one enemy just to do the same to another.
    is_one_blow = procedure.aim == Aim.ENEMY and procedure.targeting.is_single
    stays = can_stay and is_one_blow and fight.rules.book.sequences.walk != NONE
    if not stays or focus != NOBODY:
        can_move = procedure.targeting.whom != Whom.SELF and has_a_move(fight, me)
        for target in fight.fighters:
            is_meant = not ignored[target.id] and _can_be_meant(me, target, procedure)
            if is_meant and not _is_near(me, target, procedure, best_range):
                best = _best_from_afar(
                    reading(fight, me, target, own.item), which, this_turn, can_move, focus, best
                )
    return best


@out_of_line
def _best_from_afar(
    reader: Reader, which: int, this_turn: bool, can_move: bool, focus: int, best: _Choice
) -> _Choice:
    """The move toward a target who is not as near as is best, or else the action from here."""
    fight, me, target = reader.fight, reader.me, reader.target
    procedure = fight.rules.book.procedures[which]
    reach = reach_of(reader, procedure)
    wanted = _best_range(reader, procedure, reach)
    gap = gap_to(me, target, wanted) if can_move else ANYWHERE
    if not can_move or (this_turn and not _can_close(reader, procedure, gap)):
        gap = gap_to(me, target, reach) if wanted < reach else gap
        if gap and not (can_move and _can_close(reader, procedure, gap)):
            return best
        wanted = reach
    if not gap and procedure.aim == Aim.NONE:
        return best
    worth = _worth_of(reader, procedure, gap, focus)
    worth = worth + amount_or(reader, procedure.worth_once, 0) if worth > 0 else 0
    worth = worth if this_turn or not gap else _discounted(worth)
    if worth <= 0 or not _beats(worth, gap, best):
        return best
    is_aid = _is_aid(me, target, procedure)
    if not gap:
        return _Choice(_aimed(reader, which, target), worth, 0, is_aid)
    step = approach(fight, me, target, wanted, move_left(fight, me))
    move = as_a_move(fight, me, step)
    can_move_again = own_amount(fight, me, fight.rules.book.move_cost) > 0
    if move.verb == END or (this_turn and not (step.arrives or can_move_again)):
        return best
    if provokes(fight, me, move):
        worth = _discounted(worth) if this_turn else 0
    return _Choice(move, worth, gap, is_aid) if _beats(worth, gap, best) else best


def _discounted(worth: int) -> int:
    """For what comes only later, or at the cost of a blow. It must clearly beat staying put."""
    return (2 * worth + 2) // 3


def _aimed(own: Reader, which: int, target: Fighter) -> Action:
    names_nobody = own.fight.rules.book.procedures[which].aim == Aim.NONE
    return Action(FIRST_PROCEDURE + which, own.item, NOBODY if names_nobody else target.id)


def _is_aid(me: Fighter, target: Fighter, procedure: Procedure) -> bool:
    if procedure.aim == Aim.ANYONE:
        return target.side == me.side
    if procedure.targeting.whom == Whom.ALL:
        return procedure.heals and not procedure.hurts
    return procedure.targeting.whom in (Whom.SELF, Whom.ALLY, Whom.ALLIES)


def _beats(worth: int, gap: int, best: _Choice) -> bool:
    return worth > best.worth or (worth == best.worth and gap < best.gap)


def _can_be_meant(me: Fighter, target: Fighter, procedure: Procedure) -> bool:
    """An action that names nobody is judged as aimed at its user, or at whom it is too far from."""
    if procedure.aim != Aim.NONE:
        return target.takes_part and not wrong_side(me, procedure.aim, target)
    if target.id == me.id or procedure.targeting.whom == Whom.SELF:
        return target.id == me.id
    return target.standing


def _is_near(me: Fighter, target: Fighter, procedure: Procedure, reach: int) -> bool:
    return target.id == me.id or (procedure.aim != Aim.NONE and in_reach(me, target, reach))


def _can_close(own: Reader, procedure: Procedure, gap: int) -> bool:
    fight, me = own.fight, own.me
    move_cost = max(0, own_amount(fight, me, fight.rules.book.move_cost))
    spare = actions_left(fight, me) - amount_or(own, procedure.cost, 0) if move_cost else 0
    return gap <= (spare // move_cost if move_cost else 1) * move_left(fight, me)


@out_of_line
def _worth_of(reader: Reader, procedure: Procedure, gap: int, focus: int) -> int:
    """What an action is worth with this target, as things would stand once the gap was closed."""
    me, target, here = reader.me, reader.target, reader.me.position
    me.position = me.ground.imagined_position(me, target, gap)
    worth = _worth_in_all(reader, procedure, focus)
    me.position = here
    return worth


@out_of_line
def _best_placing(own: Reader, procedure: Procedure, focus: int) -> Placing:
    fight, targeting = own.fight, procedure.targeting
    worths = [0] * len(fight.fighters)
    for other in fight.fighters:
        reader = toward(own, other)
        if is_allowed(reader, targeting) and holds(reader, procedure.use_if):
            worths[other.id] = value_of(reader, targeting.worth)
    extra = 0 if focus == NOBODY else _MUST_CATCH
    if extra and worths[focus] > 0:
        worths[focus] += extra
    placing: Placing = fight.ground.best_placing(fight, own.me, area_of(own, targeting), worths)
    return Placing(placing.cell, placing.worth - extra)


@out_of_line
def _worth_in_all(reader: Reader, procedure: Procedure, focus: int) -> int:
    targeting = procedure.targeting
    if focus != NOBODY and not _is_against(reader, procedure, reader.fight.fighters[focus]):
        return 0
    if targeting.whom == Whom.SELF or (targeting.is_single and targeting.is_chosen):
        return _worth_for_one(reader, procedure)
    worths = [_worth_for_one(toward(reader, other), procedure) for other in reader.fight.fighters]
    if not targeting.is_chosen:
        caught = sum(1 for worth in worths if worth)
        return sum(worths) * min(caught, most_targets(reader, targeting)) // max(1, caught)
    first = worths.pop(reader.target.id)
    others = sorted([-worth for worth in worths if worth > 0])
    return first - sum(others[: max(0, most_targets(reader, targeting) - 1)]) if first > 0 else 0


@out_of_line
def _is_against(reader: Reader, procedure: Procedure, foe: Fighter) -> bool:
    """Whether an action names this enemy, or else catches them to some purpose."""
    if procedure.targeting.is_chosen or procedure.targeting.whom == Whom.SELF:
        return reader.target.id == foe.id
    return _worth_for_one(toward(reader, foe), procedure) > 0


def _worth_for_one(reader: Reader, procedure: Procedure) -> int:
    is_wanted = falls_on(reader, procedure.targeting) and holds(reader, procedure.use_if)
    if is_wanted and procedure.targeting.is_chosen and reader.fight.rules.book.limits_targets:
        is_wanted = not ruled_out(reader)
    return value_of(reader, procedure.targeting.worth) if is_wanted else 0
