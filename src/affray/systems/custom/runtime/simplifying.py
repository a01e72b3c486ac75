"""A game's book cut down to one fight, for playing it many times with no narration or game master.

A large game has many rules that nobody in a given fight can invoke, and they then cost nothing.
"""

from collections.abc import Sequence
from dataclasses import replace

from affray.engine import Effect
from affray.systems.custom.language.book import (
    NONE,
    Book,
    Listeners,
    Modifier,
    Procedure,
    Step,
    StepKind,
    Targeting,
)
from affray.systems.custom.runtime.reachable import Reachable
from affray.systems.custom.runtime.state import Fight

_RAISING = StepKind.RAISE, StepKind.RAISE_OF_DAMAGE, StepKind.RAISE_FOR_ALL
_TARGETING = StepKind.IF_ALLOWED, StepKind.FOR_TARGETS, StepKind.PICK
_SKIPPABLE = "round_start", "turn_start", "turn_end", "round_end"  # of the sequences


def simplify(fight: Fight, may_come: Sequence[Effect]) -> None:
    """Give a fight rules that play it just as its own do, with the same dice, but sooner."""
    if not fight.frames:  # or steps may be under way that nothing else would lead to
        book = _cut_down(Reachable(fight, [*may_come, *(it.effect for it in fight.effects)]))
        fight.rules = fight.rules.model_copy()
        vars(fight.rules)["book"] = book


def _cut_down(live: Reachable) -> Book:
    book = live.book
    tags = {book.effects[which].tag for which in live.effects}

    def of_live_effects(modifiers: tuple[Modifier, ...]) -> tuple[Modifier, ...]:
        return tuple(each for each in modifiers if each.tag in tags)

    listeners = tuple(_listeners(live, each) for each in book.listeners)
    steps = [_step(live, at, listeners) for at in range(len(book.steps))]
    steps = [_short_cut(steps, step) for step in steps]
    idle = {name: NONE for name in _SKIPPABLE if _is_empty(steps, getattr(book.sequences, name))}
    book = replace(
        book,
        steps=tuple(steps),
        targetings=_targetings(live),
        listeners=listeners,
        sequences=replace(book.sequences, **idle),
        procedures=tuple(_procedure(live, which) for which in range(len(book.procedures))),
        parts=tuple(
            tuple(
                it for it in parts if not (live.is_false(it.condition) or live.is_false(it.amount))
            )
            for parts in book.parts
        ),
        bonuses=of_live_effects(book.bonuses),
        boosts=of_live_effects(book.boosts),
        move_forbidden_by=tuple(live.effects.intersection(book.move_forbidden_by)),
        keeping_away=tuple(live.effects.intersection(book.keeping_away)),
        limits_targets=any(book.effect_rules[which].can_target != NONE for which in live.effects),
    )
    for formula in (book.budget, book.move_distance, book.move_cost, book.taken, book.down):
        live.folder.constant(formula)
    return replace(book, nodes=tuple(live.folder.nodes))


def _targetings(live: Reachable) -> tuple[Targeting, ...]:
    """Those that no step can come to are all one, which is quicker to hand to compiled code."""
    steps, unused = [live.book.steps[at] for at in live.steps], Targeting()
    used = {step.which for step in steps if step.kind in _TARGETING}
    used |= {step.more for step in steps if step.kind == StepKind.REPEAT}
    return tuple(it if which in used else unused for which, it in enumerate(live.book.targetings))


def _listeners(live: Reachable, listeners: Listeners) -> Listeners:
    everyone = tuple(which for which in listeners.everyone if which in live.procedures)
    triggers = [live.book.procedures[which] for which in everyone]
    is_heard_by_others = any(each.hears_allies or each.hears_enemies for each in triggers)
    return replace(
        listeners, everyone=everyone, is_heard=bool(everyone), is_heard_by_others=is_heard_by_others
    )


def _procedure(live: Reachable, which: int) -> Procedure:
    procedure = live.book.procedures[which]
    if which not in live.procedures:
        return replace(procedure, is_idle=True)
    targeting = procedure.targeting
    for formula in (
        *(targeting.reach, targeting.size, targeting.worth, procedure.worth_once),
        *(procedure.best_range, procedure.cost, procedure.uses, procedure.use_if),
    ):
        live.folder.constant(formula)
    live.folder.constant(procedure.own_use_if)
    return replace(
        procedure,
        prices=tuple(price for price in procedure.prices if not live.is_false(price.formula)),
        forbidden_by=tuple(live.effects.intersection(procedure.forbidden_by)),
    )


def _step(live: Reachable, at: int, listeners: tuple[Listeners, ...]) -> Step:
    """The step, or a jump past it if it can do nothing."""
    book, step = live.book, live.book.steps[at]
    if step.kind in _RAISING and not listeners[step.which].is_heard:
        return Step(StepKind.JUMP, end=at + 1)
    if at not in live.steps:
        return step
    live.folder.constant(step.formula)
    match step.kind:
        case StepKind.NAME if step.which not in live.slots:
            return Step(StepKind.JUMP, end=at + 1)
        case StepKind.REMOVE if step.which not in live.effects:
            return Step(StepKind.JUMP, end=at + 1)
        case StepKind.SAY | StepKind.CLOSE:
            return Step(StepKind.JUMP, end=at + 1)
        case StepKind.OUTCOME if len(following := live.next_steps(at)) == 1:
            return Step(StepKind.JUMP, end=following[0])
        case StepKind.IF_ANSWERABLE if live.procedures.isdisjoint(book.options[step.which]):
            return Step(StepKind.JUMP, end=step.end)
        case StepKind.IF_ALLOWED if _only_needs_standing(live, book.targetings[step.which]):
            return Step(StepKind.IF_STANDING, on_self=True)
        case StepKind.CALL if not live.next_steps(at + 1):
            return Step(StepKind.JUMP, end=step.end)
    return step


def _only_needs_standing(live: Reachable, targeting: Targeting) -> bool:
    always_holds = targeting.condition == NONE or bool(live.folder.constant(targeting.condition))
    return always_holds and targeting.needs_standing and targeting.whom == targeting.reach == NONE


def _short_cut(steps: list[Step], step: Step) -> Step:
    """The step; or for a jump, the last of the jumps that it leads to, or the finish after them."""
    while step.kind == StepKind.JUMP and steps[step.end].kind in (StepKind.JUMP, StepKind.FINISH):
        step = steps[step.end]
    return step


def _is_empty(steps: list[Step], at: int) -> bool:
    return at == NONE or steps[at].kind == StepKind.FINISH
