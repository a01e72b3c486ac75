"""Starting and ending a game's effects, and the parts of them that are worked out in the fight."""

from affray.compiler_hints import out_of_line
from affray.engine import (
    NOBODY,
    Clock,
    Timed,
    add_effect,
    count_effects,
    end_effect,
    heal,
    hurt,
    renew_effect,
)
from affray.engine.effects import rederive
from affray.systems.custom.language.book import NONE, Modifier
from affray.systems.custom.language.declaration import Until
from affray.systems.custom.runtime.evaluator import Reader, amount_of, holds, reading
from affray.systems.custom.runtime.events import Unaffected
from affray.systems.custom.runtime.formula_events import Ticked, Totalled, Worked
from affray.systems.custom.runtime.frames import schedule
from affray.systems.custom.runtime.moments import announce
from affray.systems.custom.runtime.rolls import load_values, unload_values
from affray.systems.custom.runtime.state import Fight, Fighter, Frame


def _reader_for(fight: Fight, timed: Timed) -> Reader:
    """The reader of an effect's formulas, for which `me` is its bearer and `other` its source."""
    bearer = fight.fighters[timed.bearer]
    return reading(fight, bearer, bearer).with_other(timed.source)


def _worked(reader: Reader, formula: int) -> int:
    result = amount_of(reader, formula)
    reader.fight.note(Worked(reader.me, Totalled(reader, formula), result))
    return result


@out_of_line
def apply_effect(reader: Reader, bearer: Fighter, which: int, given: int, implied_by: int) -> None:
    """Start an effect, of which `me` is the source.

    `given` are the options that hold formulas for its values and turns, and `implied_by` is an
    effect of its bearer's with which it will end. Either may be NONE.
    """
    fight, book = reader.fight, reader.fight.rules.book
    rule, effect = book.effect_rules[which], book.effects[which]
    timed = Timed(effect, bearer.id, reader.me.id, Clock.NEVER, bearer.id)
    if rule.immune != NONE and holds(_reader_for(fight, timed), rule.immune):
        fight.note(Unaffected(bearer, effect.name))
        return
    if implied_by != NONE or rule.ends_with != NONE:
        holder = reader.me if implied_by == NONE else bearer
        parent = book.effects[rule.ends_with if implied_by == NONE else implied_by]
        if not (holder.takes_part and count_effects(fight, holder, parent.tag)):
            return
        timed = timed._replace(ends_with=parent, holder=holder.id)
    timed = _with_values(reader, timed, which, given)
    if given != NONE and book.options[given][-1] != NONE:
        turns = max(0, _worked(reader, book.options[given][-1]))
        timed = timed._replace(clock=Clock.TURNS, watched=bearer.id, left=turns)
    elif implied_by == NONE:
        timed = _with_length(fight, timed, which)
    if rule.stacks:
        add_effect(fight, timed)
    else:
        renew_effect(fight, timed)


def _with_values(reader: Reader, timed: Timed, which: int, given: int) -> Timed:
    book = reader.fight.rules.book
    for index, default in enumerate(book.effect_rules[which].values):
        if given != NONE and book.options[given][index] != NONE:
            value = _worked(reader, book.options[given][index])
        else:
            value = _worked(_reader_for(reader.fight, timed), default)
        if index == 0:
            timed = timed._replace(rating=value)
        else:
            timed = (
                timed._replace(second_rating=value)
                if index == 1
                else timed._replace(third_rating=value)
            )
    return timed


def _with_length(fight: Fight, timed: Timed, which: int) -> Timed:
    rule = fight.rules.book.effect_rules[which]
    match rule.until:
        case Until.TURN_START:
            return timed._replace(clock=Clock.NEXT_TURN, watched=timed.bearer)
        case Until.SOURCE_TURN_START:
            return timed._replace(clock=Clock.NEXT_TURN, watched=timed.source)
        case Until.SOURCE_TURN_END:
            return timed._replace(clock=Clock.TURNS, watched=timed.source, left=1)
        case Until.ROUND_END:
            return timed._replace(clock=Clock.ROUNDS, watched=NOBODY, left=1)
    if rule.turns == NONE and timed.effect.endless:
        return timed
    turns = timed.effect.length
    if rule.turns != NONE:
        load_values(fight, timed)
        turns = max(0, _worked(_reader_for(fight, timed), rule.turns))
        unload_values(fight)
    return timed._replace(clock=Clock.TURNS, watched=timed.bearer, left=turns)


def fill_in_effect(fight: Fight, timed: Timed) -> Timed:
    """Give one of the game's effects its usual values and length, where a game master gave none."""
    which = _number_of(fight, timed)
    if which == NONE:
        return timed
    usual = _with_values(_reader_for(fight, timed), timed, which, NONE)
    timed = usual._replace(rating=timed.rating or usual.rating)
    return _with_length(fight, timed, which) if timed.clock == Clock.NEVER else timed


def _number_of(fight: Fight, timed: Timed) -> int:
    """Which of the game's effects this is, or NONE for one that a game master made up."""
    for which, effect in enumerate(fight.rules.book.effects):
        if effect.tag == timed.effect.tag:
            return which
    return NONE


@out_of_line
def remove_effect(fight: Fight, who: Fighter, which: int) -> None:
    """End each effect of one name that a fighter bears."""
    tag = fight.rules.book.effects[which].tag
    for index in range(len(fight.effects) - 1, -1, -1):
        if fight.effects[index].bearer == who.id and fight.effects[index].effect.tag == tag:
            end_effect(fight, index)


@out_of_line
def effect_began(fight: Fight, timed: Timed) -> None:
    """Work in an effect's bonus, and set off what it implies and then its triggers."""
    book, which = fight.rules.book, _number_of(fight, timed)
    if which != NONE:
        if book.effect_rules[which].implies:
            schedule(
                fight, Frame(book.sequences.imply, timed.source, timed.bearer, timed.bearer, which)
            )
        _note_change(fight, timed, which, book.effect_rules[which].start_moment)


@out_of_line
def effect_ended(fight: Fight, timed: Timed) -> None:
    """Take an effect's bonus off, and set off its triggers."""
    which = _number_of(fight, timed)
    if which != NONE:
        _note_change(fight, timed, which, fight.rules.book.effect_rules[which].end_moment)


def _note_change(fight: Fight, timed: Timed, which: int, moment: int) -> None:
    bearer = fight.fighters[timed.bearer]
    if fight.rules.book.effect_rules[which].has_worked_bonus:
        rederive(fight, bearer)
    announce(fight, moment, bearer, fight.fighters[timed.source])


def imply(reader: Reader) -> None:
    """Take an IMPLY step."""
    for which in reader.fight.rules.book.effect_rules[reader.item].implies:
        apply_effect(reader, reader.target, which, NONE, reader.item)


def release(fight: Fight, me: Fighter) -> None:
    """End the effects on others that lasted only as long as one of this fighter's, who is out."""
    for index in range(len(fight.effects) - 1, -1, -1):
        if fight.effects[index].holder == me.id and fight.effects[index].bearer != me.id:
            end_effect(fight, index)


@out_of_line
def add_bonuses(fight: Fight, me: Fighter) -> None:
    """Add to a fighter's stats the bonuses that follow from their effects' values."""
    for bonus in fight.rules.book.bonuses:
        for timed in fight.effects:
            if _is_part_of(bonus, timed, me):
                load_values(fight, timed)
                me.stats[bonus.which] += amount_of(_reader_for(fight, timed), bonus.formula)
                unload_values(fight)


def tick(fight: Fight, me: Fighter) -> None:
    """Take a TICK step. As with a fixed tick, its damage meets no `damage.taken` and no trigger."""
    for ticking in fight.rules.book.ticks:
        for timed in fight.effects:
            if (
                _is_part_of(ticking, timed, me)
                and timed.ticking
                and me.takes_part
                and not fight.over
            ):
                load_values(fight, timed)
                reader = _reader_for(fight, timed)
                amount = amount_of(reader, ticking.formula)
                cause = Ticked(reader, ticking.formula)
                unload_values(fight)
                if amount > 0:
                    heal(fight, me, amount, cause, fight.fighters[timed.source])
                else:
                    hurt(fight, me, -amount, fight.fighters[timed.source], cause)


def _is_part_of(modifier: Modifier, timed: Timed, me: Fighter) -> bool:
    return timed.bearer == me.id and timed.effect.tag == modifier.tag
