"""Joining and leaving a fight, and the start and end of turns and rounds."""

from affray.engine import Event, set_max_health
from affray.systems.custom.language.book import NONE, StepKind
from affray.systems.custom.language.declaration import Moment, Refill
from affray.systems.custom.runtime.effects import add_bonuses
from affray.systems.custom.runtime.evaluator import actions_left, own_amount, reading
from affray.systems.custom.runtime.events import HasActions, Unready
from affray.systems.custom.runtime.frames import cancel, schedule_sequence
from affray.systems.custom.runtime.legality import count_down_cooldowns, item_name
from affray.systems.custom.runtime.moments import announce
from affray.systems.custom.runtime.pools import share, start_pools
from affray.systems.custom.runtime.state import RESERVE, Fight, Fighter, Settings, Sheet
from affray.systems.custom.runtime.steps import go_on
from affray.systems.custom.runtime.tactic import settle
from affray.systems.custom.runtime.upkeep import seat


def enlist(sheet: Sheet, rules: Settings) -> Fighter:
    """Make the fighter for a sheet. Derived stats start at 0, for `derive` to add to."""
    given, game = sheet.record.numbers, sheet.GAME
    base = given + (0,) * (len(game.schema.stats) - len(given))
    return Fighter(sheet=sheet, base=base, in_reserve=game.has_reserves and sheet.given(RESERVE))


def derive(fight: Fight, me: Fighter) -> None:
    """Work out a fighter's derived stats, the sizes of their pools and their maximum health."""
    book = fight.rules.book
    if book.bonuses:
        add_bonuses(fight, me)
    for derived in book.derived:
        me.stats[derived.stat] += own_amount(fight, me, derived.formula)
    for index, pool in enumerate(book.pools):
        me.pools[index].resize(me.stats[pool.stat])
    set_max_health(fight, me, me.stats[book.health])


def join(fight: Fight, me: Fighter) -> None:
    """Fill a fighter's pools, fire their start triggers, and then seat them in the order."""
    book, is_idle = fight.rules.book, not fight.frames
    start_pools(fight, me)
    if book.sequences.join == NONE:
        seat(fight, me, 0)
        return
    schedule_sequence(fight, book.sequences.join, me.id, me.id)
    if is_idle and fight.round == 0:  # nobody can be asked until all are seated
        settle(fight, me)
    elif is_idle:
        go_on(fight)


def fell(fight: Fight, me: Fighter) -> None:
    announce(fight, Moment.FALL, me, me)


def rose(fight: Fight, me: Fighter) -> None:
    announce(fight, Moment.RISE, me, me)


def leave(fight: Fight, me: Fighter) -> None:
    me.in_turn = False
    schedule_sequence(fight, fight.rules.book.sequences.release, me.id, me.id)


def begin_round(fight: Fight) -> None:
    schedule_sequence(fight, fight.rules.book.sequences.round_start, 0, 0)


def begin_turn(fight: Fight, me: Fighter) -> None:
    """Count down cooldowns, refill pools and fire triggers, unless the turn was only put off."""
    book = fight.rules.book
    fight.spent, fight.has_moved, fight.walked, fight.delay = 0, False, 0, 0
    if me.in_turn:
        return
    me.in_turn = True
    if me.usage:
        count_down_cooldowns(fight, me)
    _refill(fight, me, Refill.TURN)
    if book.refilled[Refill.EVERY_TURN]:
        for other in fight.fighters:
            _refill(fight, other, Refill.EVERY_TURN)
    schedule_sequence(fight, book.sequences.turn_start, me.id, me.id)
    go_on(fight)


def end_turn(fight: Fight, me: Fighter) -> None:
    """Set off the triggers of a turn's end, and on a timeline, book the fighter's next turn."""
    book = fight.rules.book
    me.in_turn, fight.spent, fight.has_moved, fight.walked = False, 0, False, 0
    if book.sequences.turn_end != NONE:
        schedule_sequence(fight, book.sequences.turn_end, me.id, me.id)
    elif book.timeline != NONE:
        seat(fight, me, fight.delay)


def end_round(fight: Fight) -> None:
    """Refill pools, and set off what follows the end of a round."""
    for me in fight.fighters:
        _refill(fight, me, Refill.ROUND)
    schedule_sequence(fight, fight.rules.book.sequences.round_end, 0, 0)


def _refill(fight: Fight, me: Fighter, when: Refill) -> None:
    for index in fight.rules.book.refilled[when]:
        me.pools[index].refill()
        share(fight, me, index)


def break_off(fight: Fight) -> None:
    """Drop the actions, moves and questions that are under way. The fight's upkeep goes on."""
    sequences, steps = fight.rules.book.sequences, fight.rules.book.steps
    for index, frame in enumerate(fight.frames):
        if frame.at < sequences.first or steps[frame.at].kind in (StepKind.OFFER, StepKind.WALK):
            cancel(fight, index)


def remarks(fight: Fight, me: Fighter) -> list[Event]:
    """The notes for a fighter's status: cooldowns, and the actions left if a turn has several."""
    said: list[Event] = []
    for usage in (each for each in me.usage if each.cooling):
        procedure = fight.rules.book.procedures[usage.procedure]
        name = item_name(reading(fight, me, me, usage.item), procedure) or procedure.name
        said.append(Unready(me, name, usage.cooling))
    if fight.turn == me.id and actions_left(fight, me) + fight.spent != 1:
        said.append(HasActions(me, actions_left(fight, me)))
    return said
