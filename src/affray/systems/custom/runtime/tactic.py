"""The default tactic: what is worth most, or else the first legal action that makes sense."""

from affray.compiler_hints import out_of_line
from affray.dice.formula.evaluator import value_of
from affray.engine import NOBODY, Action, Aim, approach, count_effects, in_reach, nearest_enemy
from affray.engine.legality import wrong_side
from affray.engine.tactics import focus_of
from affray.systems.custom.language.book import NONE, Procedure, StepKind, Targeting
from affray.systems.custom.language.declaration import Whom
from affray.systems.custom.runtime.evaluator import (
    Reader,
    amount_or,
    holds,
    own_amount,
    reader_of,
    reading,
)
from affray.systems.custom.runtime.legality import cannot_do, items_for
from affray.systems.custom.runtime.movement import is_threatened, move_left, move_refusal
from affray.systems.custom.runtime.questions import answer_reader, asked, cannot_take, question
from affray.systems.custom.runtime.rules import (
    END,
    FIRST_PROCEDURE,
    PASS,
    PICK,
    apply,
    refusal,
    verb_for_no,
)
from affray.systems.custom.runtime.state import Fight, Fighter
from affray.systems.custom.runtime.steps import go_on
from affray.systems.custom.runtime.targets import (
    area_of,
    cannot_aim,
    cannot_pick,
    falls_on,
    is_allowed,
    toward,
)
from affray.systems.custom.runtime.worth import (
    MOST_CHOICES,
    as_a_move,
    has_a_move,
    reach_of,
    worthiest,
)

_DOWN_ENEMIES_LAST = 1 << 40


def tactic(fight: Fight, me: Fighter) -> Action:
    """The default choice: an answer, an action, a step into reach, or else ending the turn."""
    if fight.frames:
        return _answer(fight, me)
    has_worth = fight.rules.book.has_worth
    choice = worthiest(fight, me, True) if has_worth else Action(END)
    if choice.verb == END:
        choice = _first_that_makes_sense(fight, me)
    if choice.verb != END or is_threatened(fight, me) or not has_a_move(fight, me):
        return choice
    choice = worthiest(fight, me, False) if has_worth else choice
    return _keep_away(fight, me) if fight.ground.is_a_map and choice.verb == END else choice


@out_of_line
def _keep_away(fight: Fight, me: Fighter) -> Action:
    """With a move to spare, one who strikes from afar walks out of the nearest enemy's reach."""
    book, reach = fight.rules.book, _reach_of_attacks(fight, me, False)
    nearest = nearest_enemy(fight, me) if reach > fight.ground.shortest_move() else NOBODY
    if nearest == NOBODY:
        return Action(END)
    foe = fight.fighters[nearest]
    threat = max(_reach_of_attacks(fight, foe, True), fight.ground.shortest_move())
    if book.sequences.walk != NONE and in_reach(foe, me, threat):  # leaving would cost a blow
        return Action(END)
    danger = threat + own_amount(fight, foe, book.move_distance)
    step = fight.ground.retreat(fight, me, foe, reach, move_left(fight, me), danger)
    return as_a_move(fight, me, step)


def _reach_of_attacks(fight: Fight, me: Fighter, longest: bool) -> int:
    """The longest or else the shortest reach of a fighter's attacks, or 0 if they have none."""
    found = -1
    for which in me.sheet.actions:
        procedure = fight.rules.book.procedures[which]
        for item in items_for(me, procedure) if procedure.hurts else range(0):
            reach = reach_of(reading(fight, me, me, item), procedure)
            found = reach if found < 0 or (reach > found) == longest else found
    return max(0, found)


def settle(fight: Fight, target: Fighter) -> None:
    """Answer every question by the default tactic, so that what is under way finishes."""
    while go_on(fight):
        me = fight.fighters[asked(fight)]
        apply(fight, me, _answer(fight, me))


@out_of_line
def _answer(fight: Fight, me: Fighter) -> Action:
    book, step = fight.rules.book, question(fight)
    if step.kind == StepKind.PICK:
        return _pick(reader_of(fight, fight.frames[-1]), book.targetings[step.which])
    if step.kind != StepKind.PAUSE:
        for which in book.options[step.which]:
            for item in items_for(me, book.procedures[which]):
                if not cannot_take(fight, step, which, item):
                    if holds(
                        answer_reader(fight, step, which, item), book.procedures[which].use_if
                    ):
                        return Action(FIRST_PROCEDURE + which, item)
    return Action(verb_for_no(fight))


def _pick(reader: Reader, targeting: Targeting) -> Action:
    """The next target: the one worth most, or the usual one. Of `all`, it picks only enemies."""
    me, best, lowest = reader.me, NOBODY, 0
    for other in reader.fight.fighters:
        if other.takes_part and not cannot_pick(reader, targeting, other):
            rank = _rank(reader.fight, me, other)
            is_wanted = targeting.whom != Whom.ALL or other.side != me.side
            if targeting.worth != NONE:
                rank = -value_of(toward(reader, other), targeting.worth)
                is_wanted = rank < 0
            if (is_wanted or targeting.is_single) and (best == NOBODY or rank < lowest):
                best, lowest = other.id, rank
    return Action(PASS) if best == NOBODY else Action(PICK, target=best)


def _first_that_makes_sense(fight: Fight, me: Fighter) -> Action:
    """Of the actions with no `worth`, learned ones first. Or a move that brings one into reach."""
    book, step = fight.rules.book, Action(END)
    for which in me.sheet.actions:
        procedure = book.procedures[which]
        is_tried = procedure.targeting.worth == NONE and not procedure.is_idle
        for item in items_for(me, procedure) if is_tried else range(0):
            own = reading(fight, me, me, item)
            if fight.choices_made >= MOST_CHOICES and amount_or(own, procedure.cost, 0) <= 0:
                continue
            if not holds(own, procedure.own_use_if):
                continue
            if not refusal(fight, me, Action(FIRST_PROCEDURE + which, item)):
                if fight.ground.is_a_map and procedure.targeting.shape != NONE:
                    if cell := _best_cell(own, procedure):
                        return Action(FIRST_PROCEDURE + which, item, me.id, cell)
                target = _target(own, procedure)
                if target != NOBODY and me.tactics.focuses and procedure.aim == Aim.ENEMY:
                    if (chase := _chase(own, procedure, target)).verb != END:
                        return chase
                if target != NOBODY:
                    target = NOBODY if procedure.aim == Aim.NONE else target
                    return Action(FIRST_PROCEDURE + which, item, target)
            if step.verb == END and book.move_distance != NONE and not cannot_do(own, which):
                step = _step_into_reach(own, procedure)
                if step.verb != END and own_amount(fight, me, book.move_cost) <= 0:
                    return step
    return step


@out_of_line
def _chase(own: Reader, procedure: Procedure, target: int) -> Action:
    """The move toward the enemy whom the fighter is to go for, if that is not the target."""
    is_another = focus_of(own.fight, own.me) not in (NOBODY, target)
    can_move = is_another and has_a_move(own.fight, own.me)
    return _step_into_reach(own, procedure) if can_move else Action(END)


@out_of_line
def _best_cell(own: Reader, procedure: Procedure) -> int:
    """Where an area catches the most on whom it makes sense, and no friend if it hurts."""
    fight, me, targeting = own.fight, own.me, procedure.targeting
    worths = [0] * len(fight.fighters)
    for other in fight.fighters:
        if is_allowed(toward(own, other), targeting):
            is_a_friend = other.side == me.side
            if is_a_friend and procedure.hurts:
                worths[other.id] = -len(worths)
            elif is_a_friend == (procedure.aim == Aim.ALLY):
                worths[other.id] = int(_makes_sense(toward(own, other), procedure))
    return int(fight.ground.best_placing(fight, me, area_of(own, targeting), worths).cell)


def _rank(fight: Fight, me: Fighter, other: Fighter) -> int:
    """The lowest is the enemy to go for or else the weakest, or the most hurt ally."""
    if other.id == focus_of(fight, me):
        return -1
    if other.side == me.side:
        return 1000 * other.health // other.max_health
    return _DOWN_ENEMIES_LAST if other.is_down else other.health


def _target(own: Reader, procedure: Procedure) -> int:
    """The usual target among those on whom a procedure makes sense, or NOBODY."""
    best, lowest = NOBODY, 0
    for other in own.fight.fighters:
        rank = _rank(own.fight, own.me, other)
        if other.takes_part and (best == NOBODY or rank < lowest):
            reader = reading(own.fight, own.me, other, own.item)
            if _may_choose(reader, procedure) and _makes_sense(reader, procedure):
                best, lowest = other.id, rank
    return best


def _may_choose(reader: Reader, procedure: Procedure) -> bool:
    me, other, targeting = reader.me, reader.target, procedure.targeting
    if targeting.whom == Whom.SELF and other.id != me.id:
        return False
    if targeting.whom == Whom.ALL and procedure.hurts and other.side == me.side:
        return False
    if procedure.aim == Aim.NONE:
        return falls_on(reader, targeting)
    if wrong_side(me, procedure.aim, other) or not me.ground.sees(me, other):
        return False
    if cannot_aim(reader, targeting, procedure.name):
        return False
    return targeting.shape == NONE or not (procedure.hurts and _catches_a_friend(reader, targeting))


@out_of_line
def _catches_a_friend(reader: Reader, targeting: Targeting) -> bool:
    for other in reader.fight.fighters:
        if other.side == reader.me.side and falls_on(toward(reader, other), targeting):
            return True
    return False


def _makes_sense(reader: Reader, procedure: Procedure) -> bool:
    fight, target = reader.fight, reader.target
    if procedure.use_if != NONE:
        return holds(reader, procedure.use_if)
    if procedure.hurts:
        return True
    if procedure.heals:
        return 2 * target.health <= target.max_health
    if procedure.effect == NONE:
        return True
    tag = fight.rules.book.effects[procedure.effect].tag
    return not count_effects(fight, reader.me if procedure.effect_is_own else target, tag)


@out_of_line
def _step_into_reach(own: Reader, procedure: Procedure) -> Action:
    """A move toward the enemy to go for or else the nearest, as far as the action needs; or END."""
    fight, me, targeting = own.fight, own.me, procedure.targeting
    focus = focus_of(fight, me)
    nearest = nearest_enemy(fight, me) if focus == NOBODY else focus
    reaches_all = targeting.reach == NONE and not fight.ground.is_a_map
    if reaches_all or targeting.whom in (Whom.ALLY, Whom.SELF, Whom.ALLIES) or nearest == NOBODY:
        return Action(END)
    foe = fight.fighters[nearest]
    if in_reach(me, foe, reach_of(own, procedure)) or move_refusal(fight, me, 0):
        return Action(END)
    makes_sense = _makes_sense(reading(fight, me, foe, own.item), procedure)
    if not makes_sense:
        return Action(END)
    return as_a_move(
        fight, me, approach(fight, me, foe, reach_of(own, procedure), move_left(fight, me))
    )
