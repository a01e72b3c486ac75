"""Offering, judging and applying choices: an action, a move, ending the turn, or an answer."""

from affray.compiler_hints import out_of_line
from affray.engine import NOBODY, Action, Aim, Area, Way, cannot_move, cell_of
from affray.engine.space.ground import NO_AREA
from affray.systems.custom.language.book import NONE, Slot, StepKind
from affray.systems.custom.language.declaration import Whom
from affray.systems.custom.runtime.evaluator import (
    Reader,
    actions_left,
    amount_or,
    frame_for,
    own_amount,
    reader_of,
    reading,
)
from affray.systems.custom.runtime.events import Used
from affray.systems.custom.runtime.frames import keep_value, schedule_sequence, start
from affray.systems.custom.runtime.legality import cannot_do, item_name, items_for, pay_for
from affray.systems.custom.runtime.movement import (
    cannot_spend,
    move_refusal,
    nears_too_much,
    start_move,
)
from affray.systems.custom.runtime.questions import (
    answer_reader,
    asked,
    cannot_take,
    decline,
    question,
    take_option,
)
from affray.systems.custom.runtime.state import Fight, Fighter
from affray.systems.custom.runtime.steps import go_on
from affray.systems.custom.runtime.targets import (
    area_of,
    cannot_aim,
    cannot_pick,
    catches_nobody,
    pick,
)

# The verbs of actions. Procedure n has the verb FIRST_PROCEDURE + n.
END, MOVE, TAKE, PASS, PICK, FIRST_PROCEDURE = range(6)


def chooser(fight: Fight) -> int:
    """Who chooses next: whoever has been asked, or else the one whose turn it is."""
    return asked(fight) if fight.frames else fight.turn


def offer(fight: Fight, me: Fighter) -> list[Action]:
    """The choices to consider, legal or not: a question's answers, or else a turn's."""
    book = fight.rules.book
    actions: list[Action] = []
    if not fight.frames:
        for which in range(len(book.actions)):
            if me.sheet.has[which]:
                _offer_with_each_item(fight, me, which, actions)
        if book.move_distance != NONE:
            actions.append(Action(MOVE, way=Way.TOWARD))
            actions.append(Action(MOVE, way=Way.AWAY))
    elif question(fight).kind <= StepKind.OFFER:
        for which in book.options[question(fight).which]:
            _offer_with_each_item(fight, me, which, actions)
    elif question(fight).kind == StepKind.PICK:
        actions.append(Action(PICK))
    actions.append(Action(verb_for_no(fight)))
    return actions


def _offer_with_each_item(fight: Fight, me: Fighter, which: int, actions: list[Action]) -> None:
    for item in items_for(me, fight.rules.book.procedures[which]):
        actions.append(Action(FIRST_PROCEDURE + which, item))


def verb_for_no(fight: Fight) -> int:
    """The verb by which the chooser does nothing more."""
    if not fight.frames or question(fight).kind == StepKind.PAUSE:
        return END
    return TAKE if question(fight).kind == StepKind.AWAIT else PASS


def aim(me: Fighter, action: Action) -> Aim:
    """What kind of target a choice takes."""
    if action.verb >= FIRST_PROCEDURE:
        return me.sheet.aims[action.verb - FIRST_PROCEDURE]
    return Aim.LANDMARK if action.verb == MOVE else Aim.ANYONE if action.verb == PICK else Aim.NONE


def refusal(fight: Fight, me: Fighter, action: Action) -> str:
    """Why a choice is illegal whoever its target is, or "" if it is not."""
    book, which = fight.rules.book, action.verb - FIRST_PROCEDURE
    if fight.frames or not 0 <= which < len(book.actions) or book.procedures[which].items != NONE:
        return _rarer_refusal(fight, me, _with_an_item(fight, me, action))
    return _action_refusal(reading(fight, me, me), which)


@out_of_line
def _rarer_refusal(fight: Fight, me: Fighter, action: Action) -> str:
    which = action.verb - FIRST_PROCEDURE
    if fight.frames:
        return _answer_refusal(fight, me, action)
    if action.verb == END:
        return ""
    if action.verb == MOVE:
        return move_refusal(fight, me, action.amount)
    if not 0 <= which < len(fight.rules.book.actions):
        return "there is nobody to pick" if action.verb == PICK else "there is nothing to react to"
    return _action_refusal(reading(fight, me, me, action.item), which)


def _action_refusal(reader: Reader, which: int) -> str:
    procedure = reader.fight.rules.book.procedures[which]
    reason = cannot_do(reader, which) or cannot_spend(
        reader.fight, reader.me, amount_or(reader, procedure.cost, 0), procedure.name
    )
    if reason or procedure.aim != Aim.NONE:
        return reason
    if procedure.targeting.whom == Whom.SELF:
        return cannot_aim(reader, procedure.targeting, procedure.name)
    return catches_nobody(reader, procedure.targeting, procedure.name)


def _answer_refusal(fight: Fight, me: Fighter, action: Action) -> str:
    step, which = question(fight), action.verb - FIRST_PROCEDURE
    if step.kind == StepKind.PICK:
        is_optional = not fight.rules.book.targetings[step.which].is_single
        is_legal = action.verb == PICK or (action.verb == PASS and is_optional)
        return "" if is_legal else f"{me.name} must first pick a target"
    if action.verb == verb_for_no(fight):
        return ""
    if step.kind != StepKind.PAUSE and which in fight.rules.book.options[step.which]:
        return cannot_take(fight, step, which, action.item)
    return f"{me.name} must first react, or {'take it' if step.kind == StepKind.AWAIT else 'pass'}"


def target_refusal(fight: Fight, me: Fighter, action: Action, target: Fighter) -> str:
    """Why a choice cannot have this target, or "" if it can."""
    book, which = fight.rules.book, action.verb - FIRST_PROCEDURE
    if which < 0 or book.procedures[which].items != NONE or (fight.ground.is_a_map and action.way):
        return _rarer_target_refusal(
            fight, me, _with_an_item(fight, me, action._replace(target=target.id))
        )
    procedure = book.procedures[which]
    return cannot_aim(reading(fight, me, target), procedure.targeting, procedure.name)


@out_of_line
def _rarer_target_refusal(fight: Fight, me: Fighter, action: Action) -> str:
    book, target = fight.rules.book, fight.fighters[action.target]
    if action.verb == MOVE:
        return cannot_move(fight, me, action.way, target) or nears_too_much(fight, me, action)
    if action.verb == PICK:
        if not fight.frames or question(fight).kind != StepKind.PICK:
            return "there is nobody to pick"
        targeting = book.targetings[question(fight).which]
        return cannot_pick(reader_of(fight, fight.frames[-1]), targeting, target)
    procedure = book.procedures[action.verb - FIRST_PROCEDURE]
    reader = reading(fight, me, target, action.item).aimed_at(cell_of(action.way))
    return cannot_aim(reader, procedure.targeting, procedure.name)


def area(fight: Fight, me: Fighter, action: Action) -> Area:
    """What an action covers, if it has an area."""
    which = action.verb - FIRST_PROCEDURE
    if which < 0 or fight.rules.book.procedures[which].targeting.shape == NONE:
        return NO_AREA
    reader = reading(fight, me, me, _with_an_item(fight, me, action).item)
    return area_of(reader, fight.rules.book.procedures[which].targeting)


@out_of_line
def _with_an_item(fight: Fight, me: Fighter, action: Action) -> Action:
    """The action, with an item if it needs one and names none: the first that is legal, if any."""
    if action.item or action.verb < FIRST_PROCEDURE:
        return action
    best, best_rank = action, 0
    for item in items_for(me, fight.rules.book.procedures[action.verb - FIRST_PROCEDURE]):
        tried, rank = action._replace(item=item), 1
        if item and not _rarer_refusal(fight, me, tried):
            rank = 2 if action.target != NOBODY and _rarer_target_refusal(fight, me, tried) else 3
        if rank > best_rank:
            best, best_rank = tried, rank
    return best


def cost(fight: Fight, me: Fighter, action: Action) -> dict[str, int]:
    """The actions, and the amounts from pools, that a legal choice takes."""
    book, which = fight.rules.book, action.verb - FIRST_PROCEDURE
    if which < 0:
        return (
            {"actions": max(0, own_amount(fight, me, book.move_cost))}
            if action.verb == MOVE
            else {}
        )
    reader, procedure = reading(fight, me, me, action.item), book.procedures[which]
    if fight.frames:
        reader = answer_reader(fight, question(fight), which, action.item)
    prices = {me.pools[pool].name: amount_or(reader, price, 0) for pool, price in procedure.prices}
    prices = {"actions": amount_or(reader, procedure.cost, 0)} | prices
    return {name: max(0, price) for name, price in prices.items()}


def apply(fight: Fight, me: Fighter, action: Action) -> None:
    """Carry out a legal choice, as far as the next question. A turn with nothing left ends."""
    if fight.frames:
        _answer(fight, me, action)
    elif action.verb == END:
        fight.end_turn()
        return
    else:
        schedule_sequence(fight, fight.rules.book.sequences.check, me.id, me.id)
        if action.verb == MOVE:
            start_move(fight, me, action)
        else:
            _start_action(fight, me, action)
    if not (go_on(fight) or fight.over or fight.turn == NOBODY):
        if _is_turn_spent(fight, fight.fighters[fight.turn]):
            fight.end_turn()


def _is_turn_spent(fight: Fight, me: Fighter) -> bool:
    book = fight.rules.book
    if book.has_free_actions or actions_left(fight, me) > 0:
        return False
    return book.move_distance == NONE or bool(move_refusal(fight, me, 0))


def _start_action(fight: Fight, me: Fighter, action: Action) -> None:
    which = action.verb - FIRST_PROCEDURE
    procedure = fight.rules.book.procedures[which]
    target = me if action.target == NOBODY else fight.fighters[action.target]
    item = 0 if procedure.items == NONE else _with_an_item(fight, me, action).item
    reader = reading(fight, me, target, item)
    fight.note(Used(me, target, procedure.name, item_name(reader, procedure), action))
    fight.delay += amount_or(reader, procedure.delay, 0)
    fight.spent += max(0, amount_or(reader, procedure.cost, 0))
    pay_for(reader, which)
    start(fight, frame_for(reader, procedure.start))
    keep_value(fight, Slot.DOING, which + 1)
    if fight.ground.is_a_map:
        keep_value(fight, Slot.AIM, cell_of(action.way))


@out_of_line
def _answer(fight: Fight, me: Fighter, action: Action) -> None:
    if action.verb >= FIRST_PROCEDURE:
        take_option(fight, action.verb - FIRST_PROCEDURE, _with_an_item(fight, me, action).item)
    elif action.verb == PICK:
        pick(fight, action.target)
    else:
        fight.choices_made -= action.verb == END  # going on after a pause is nobody's choice
        decline(fight)
