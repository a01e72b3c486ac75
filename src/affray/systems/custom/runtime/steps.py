"""Taking steps: the one loop that carries out whatever is under way, until someone must choose."""

from affray.compiler_hints import Index, chained, out_of_line
from affray.dice.formula.evaluator import is_true, result_of
from affray.engine import NOBODY, AffrayError, make_room, summon
from affray.systems.custom.language.book import (
    MOST_FRAMES,
    MOST_REPEATS,
    NONE,
    THE_END,
    Slot,
    Step,
    StepKind,
)
from affray.systems.custom.language.declaration import Whom
from affray.systems.custom.runtime import damage, effects, upkeep
from affray.systems.custom.runtime.changes import change
from affray.systems.custom.runtime.evaluator import Reader, amount_of, frame_for, holds, reader_of
from affray.systems.custom.runtime.events import (
    Closed,
    Intercepted,
    NobodyCame,
    Reached,
    Reacted,
    Stopped,
    Triggered,
)
from affray.systems.custom.runtime.formula_events import (
    Changed,
    Gave,
    OutcomeChosen,
    Said,
    Totalled,
    Worked,
)
from affray.systems.custom.runtime.frames import (
    cancel,
    drop_everything,
    finish_frame,
    keep_value,
    schedule,
    silence_others,
    start,
)
from affray.systems.custom.runtime.legality import item_name, next_in_reserve, pay_for
from affray.systems.custom.runtime.moments import announce_as_a_step, cannot_fire
from affray.systems.custom.runtime.movement import go_on_walking
from affray.systems.custom.runtime.questions import has_an_option
from affray.systems.custom.runtime.state import UNSTARTED, Fight
from affray.systems.custom.runtime.targets import (
    can_be_hit,
    can_pick_more,
    is_allowed,
    schedule_targets,
)
from affray.words import listing

_WAITS, _LEAVES = -1, -2  # in place of the next step: for a choice, or for another frame
_MOST_FRAMES_IN_A_ROW = 200_000


def go_on(fight: Fight) -> bool:
    """Carry out whatever is under way. True if it stops to wait for a choice."""
    return len(fight.frames) > 0 and _run(fight)


@out_of_line
def _run(fight: Fight) -> bool:
    for _ in range(_MOST_FRAMES_IN_A_ROW):
        if not _run_top_frame(fight):
            return True
        if fight.over or not fight.frames:
            if fight.ground.is_a_map and _may_have_stopped_short(fight):
                make_room(fight, fight.fighters[fight.turn])
            drop_everything(fight)
            return False
    raise _too_much(fight)


def _may_have_stopped_short(fight: Fight) -> bool:
    """Whether a move may have ended part of the way, in an ally's cell."""
    book = fight.rules.book
    may_have_moved = fight.walked > 0 or not book.splits_moves
    return may_have_moved and fight.turn != NOBODY and book.sequences.walk != NONE


def _too_much(fight: Fight) -> AffrayError:
    book = fight.rules.book
    own = [frame.at for frame in fight.frames if THE_END < frame.at < book.sequences.first]
    place = book.place_of((own or [fight.frames[-1].at])[-1])
    cause = f"{place} goes on past the limit of {_MOST_FRAMES_IN_A_ROW:,} parts of one action"
    return AffrayError(
        cause, "Look for repeats inside repeats, or triggers that answer each other."
    )


def _run_top_frame(fight: Fight) -> bool:
    """Take steps until the frame ends or sets something off. False if it waits for a choice."""
    frames = fight.frames
    if frames[-1].mark == UNSTARTED:
        frames[-1] = frames[-1]._replace(mark=len(fight.trail))
    reader, at = reader_of(fight, frames[-1]), frames[-1].at
    while at >= THE_END:
        at = _take_step(reader, at)
    return at != _WAITS


@chained
def _take_step(reader: Reader, at: Index) -> int:
    """Take a step of the top frame, and return the next; or else `_WAITS` or `_LEAVES`."""
    fight: Fight = reader.fight
    frames, step = fight.frames, fight.rules.book.steps[at]
    if step.kind == StepKind.NAME:
        result = result_of(reader, step.formula)  # unlike `amount_of`, it is inlined
        roller = reader.me if step.on_self else reader.target
        fight.note(Worked(roller, Totalled(reader, step.formula), result))
        keep_value(fight, step.which, result)
        return at + 1
    if step.kind == StepKind.OUTCOME:
        if step.formula != NONE and not is_true(reader, step.formula):
            return at + 1
        fight.note(OutcomeChosen(reader, at))
        return step.end
    if step.kind == StepKind.FINISH:
        finish_frame(fight)
        return _LEAVES
    if step.kind == StepKind.JUMP:
        return step.end
    if step.kind == StepKind.CALL:  # its frame is next, so it starts here and now
        frames[-1] = frames[-1]._replace(at=step.end)
        start(fight, frame_for(reader, at + 1))
        return at + 1
    if step.kind == StepKind.PAUSE and not fight.dice.has_branched():
        return at + 1
    if step.kind == StepKind.IF_STANDING:
        is_able = reader.me.standing and (step.on_self or reader.target.standing)
        return at + 1 if is_able else THE_END
    top, is_a_change = len(frames) - 1, step.kind <= StepKind.PUT_OUT
    following = _change(reader, at, step) if is_a_change else _take_rarer_step(reader, at)
    if following == _WAITS or len(frames) > top + 1 or fight.over:
        frames[top] = frames[top]._replace(at=at if following == _WAITS else following)
        return _WAITS if following == _WAITS else _LEAVES
    return following


def _change(reader: Reader, at: int, step: Step) -> int:
    who = reader.me if step.on_self else reader.target
    if who.takes_part and step.kind == StepKind.DAMAGE:
        damage.deal_damage(reader, who, step)
    elif who.takes_part:
        change(reader, who, step)
    return at + 1


@out_of_line
def _take_rarer_step(reader: Reader, at: int) -> int:
    """Take a step from SAY on, and return the next."""
    step = reader.fight.rules.book.steps[at]
    if step.kind >= StepKind.LAND:
        return _take_built_in_step(reader, at, step)
    if step.kind >= StepKind.AWAIT:
        return _wait_if_needed(reader, at, step)
    if step.kind >= StepKind.CALL:
        return _start_frames(reader, at, step)
    if step.kind >= StepKind.BEGIN:
        return _test(reader, at, step)
    _act(reader, at, step)
    return at + 1


def _act(reader: Reader, at: int, step: Step) -> None:
    fight, me = reader.fight, reader.me
    match step.kind:
        case StepKind.SAY:
            fight.note(Said(reader, at))
        case StepKind.CHANGE:
            result = amount_of(reader, step.formula)
            if step.on_self:
                fight.note(Changed(me, Totalled(reader, step.formula), result))
            else:
                fight.note(Gave(me, Totalled(reader, step.formula), result))
            fight.values[step.which] = result
        case StepKind.SUMMON:
            _summon(reader, step.which)
        case StepKind.SHUFFLE:
            upkeep.shuffle_deck(fight, step.which)
        case StepKind.RAISE if step.on_self:
            announce_as_a_step(fight, step.which, me, reader.target)
        case StepKind.RAISE:
            announce_as_a_step(fight, step.which, reader.target, me)
        case StepKind.STOP:
            fight.note(Stopped(me, fight))
            cancel(fight, silence_others(fight, step.which))
        case StepKind.INTERCEPT:
            answered = silence_others(fight, step.which)
            frame = fight.frames[answered]
            taker = me if step.on_self else fight.fighters[frame.me]
            fight.note(Intercepted(taker, fight.fighters[frame.target]))
            fight.frames[answered] = frame._replace(target=taker.id)
        case StepKind.CLOSE:
            fight.note(Closed(fight))


def _summon(reader: Reader, tag: int) -> None:
    fight, me, height = reader.fight, reader.me, len(reader.fight.frames)
    newcomer = next_in_reserve(fight, me, tag)
    if newcomer == NOBODY:
        fight.note(NobodyCame(me))
        return
    summon(fight, fight.fighters[newcomer], me.position)
    if len(fight.frames) > height:  # their start triggers have the summoner for `other`
        fight.frames[height] = fight.frames[height]._replace(target=me.id)


def _test(reader: Reader, at: int, step: Step) -> int:
    fight, me, target = reader.fight, reader.me, reader.target
    if step.kind == StepKind.BEGIN:
        return at + 1 if _begin(reader, step.which) else THE_END
    if step.kind == StepKind.IF_ANSWERABLE:
        can_react = me.standing and me.can_fight(target) and has_an_option(fight, step, target)
        return at + 1 if can_react else step.end
    targeting = fight.rules.book.targetings[step.which]
    if (targeting.needs_standing and not me.standing) or not is_allowed(reader, targeting):
        return THE_END
    if targeting.whom == NONE and not holds(reader, targeting.condition):
        return THE_END
    if targeting.whom != NONE and targeting.whom != Whom.SELF:
        fight.note(Reached(target, len(fight.frames)))
    return at + 1


def _begin(reader: Reader, which: int) -> bool:
    """Pay for a reaction or a trigger. False if it is not allowed."""
    fight, me, procedure = reader.fight, reader.me, reader.fight.rules.book.procedures[which]
    if cannot_fire(reader, which):
        return False
    if len(fight.frames) > MOST_FRAMES and _depth(fight) > MOST_FRAMES:
        raise AffrayError(
            f"{fight.rules.book.place_of(procedure.start)} fires without end: it is set off inside "
            f"{MOST_FRAMES} other rules, from {_rules_under_way(fight)}",
            "Give one of them `cooldown = 0`, for once a round; or `uses`.",
        )
    if procedure.is_asked:
        fight.note(Reacted(me, procedure.name, item_name(reader, procedure)))
    else:
        fight.note(
            Triggered(
                me,
                procedure.name,
                item_name(reader, procedure),
                len(fight.frames),
                procedure.is_quiet,
            )
        )
    pay_for(reader, which)
    if procedure.has_tags and not procedure.is_reaction:
        keep_value(fight, Slot.DOING, which + 1)
    return True


def _rules_under_way(fight: Fight) -> str:
    book = fight.rules.book
    own = (frame.at for frame in fight.frames if THE_END < frame.at < book.sequences.first)
    return listing(dict.fromkeys(".".join(book.place_of(at).split(".")[:2]) for at in own))


def _depth(fight: Fight) -> int:
    """How many frames of the game's own rules are under way."""
    first = fight.rules.book.sequences.first
    return sum(1 for frame in fight.frames if frame.mark != UNSTARTED and frame.at < first)


def _start_frames(reader: Reader, at: int, step: Step) -> int:
    fight = reader.fight
    if step.kind == StepKind.REPEAT:
        return _repeat(reader, at, step)
    if step.kind == StepKind.FOR_ITEMS:
        for item in range(1, len(reader.me.sheet.lists[step.which])):
            schedule(fight, frame_for(reader, at + 1)._replace(item=item))
    else:
        schedule_targets(reader, at, step)
    return step.end


def _repeat(reader: Reader, at: int, step: Step) -> int:
    """Start the next repeat, if there is one, and go back to the pause before this step."""
    fight, left = reader.fight, reader.fight.values[step.which]
    if left > MOST_REPEATS:
        raise AffrayError(
            f"{fight.rules.book.place_of(at)} comes to {left:,}, for {reader.me.name}, which is "
            f"past the limit of {MOST_REPEATS:,}",
            "Use fewer.",
        )
    allowed = fight.rules.book.targetings[step.more]
    is_able = reader.me.standing or not allowed.needs_standing
    if left <= 0 or not (is_able and can_be_hit(reader.target, allowed)):
        return step.end
    fight.values[step.which] = left - 1
    schedule(fight, frame_for(reader, at + 1))
    return at - 1


def _wait_if_needed(reader: Reader, at: int, step: Step) -> int:
    """This is judged again whenever the fight goes on, as a game master may have changed things."""
    fight = reader.fight
    if step.kind == StepKind.PAUSE:
        return _WAITS
    if step.kind == StepKind.AWAIT:
        waits = reader.me.standing and reader.target.standing
    elif step.kind == StepKind.OFFER:
        waits = has_an_option(fight, step, reader.me)
    else:
        waits = can_pick_more(reader, fight.rules.book.targetings[step.which])
    return _WAITS if waits else THE_END


def _take_built_in_step(reader: Reader, at: int, step: Step) -> int:
    fight, me = reader.fight, reader.me
    match step.kind:
        case StepKind.LAND:
            return damage.land(reader, at)
        case StepKind.WALK:
            return go_on_walking(reader, at, step.which)
        case StepKind.CHECK:
            return at + 1 if upkeep.check_thresholds(fight) else at
        case StepKind.RAISE_OF_DAMAGE:
            damage.raise_of_damage(reader, step.which)
        case StepKind.RAISE_FOR_ALL:
            for subject in fight.fighters:
                if subject.takes_part:
                    announce_as_a_step(fight, step.which, subject, subject)
        case StepKind.TICK:
            effects.tick(fight, me)
        case StepKind.IMPLY:
            effects.imply(reader)
        case StepKind.RELEASE:
            effects.release(fight, me)
        case StepKind.SEAT if me.takes_part or not step.on_self:
            upkeep.seat(fight, me, fight.delay if step.on_self else 0)
        case StepKind.SEAT_ANEW:
            upkeep.seat_anew(fight)
        case StepKind.SHUFFLE_IF_DUE:
            upkeep.shuffle_if_due(fight)
    return at + 1
