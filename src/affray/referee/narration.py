"""Events as lines of text, with all that is needed to hide one from the players later."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, fields
from functools import lru_cache
from itertools import product
from typing import Any, TypeVar

from affray.dice.recorded import TYPED, RecordedDice, Rolled, RollRecord, secret_from
from affray.dice.typed_faces import TypedFace
from affray.encounter.encounter import Encounter, opening_of, system_of
from affray.engine.actions import NOBODY
from affray.engine.events import Event, health_mark
from affray.engine.fighter import Fighter
from affray.engine.flow import begin
from affray.engine.state import AnyFight
from affray.referee.event_data import AMOUNT, fields_of

T = TypeVar("T")

GM_ROLL = -1  # the label of a roll that the game master calls for, and no rule does


@dataclass(frozen=True)
class Roll:
    """A roll that a line shows. `typed` is whether a person gave any of its faces."""

    label: str
    roller: str
    faces: list[int]
    result: int
    typed: bool = False


@dataclass(frozen=True)
class Line:
    """An event as a sentence, with the rolls that it shows."""

    kind: str
    text: str
    rolls: list[Roll]
    heading: bool = False  # whether it heads a turn
    hidden: bool = False  # from the players
    by_hand: bool = False  # whether it comes of a game master's command
    actor: str | None = None  # these three are None where there is none, or it is hidden
    target: str | None = None
    amount: int | None = None
    data: dict[str, Any] = field(default_factory=dict)  # the event's other fields


@dataclass(frozen=True)
class ActionTitle:
    """Who did what to whom, to head the lines of one action."""

    actor: str
    label: str
    target: str | None
    ids: list[int]  # of those whom it names


@dataclass(frozen=True)
class SavedLine:
    """A line as the log keeps it, with what is needed to filter it if a fighter is hidden later."""

    line: Line
    round: int
    turn: int  # counted from the start of the fight
    about: list[int]  # the fighters whom it gives away
    veiled: dict[str, str]  # its text without some fighters' numbers, by their marks: "0", "0 2"
    draws: list[int]  # the numbers of the secret's draws that it shows
    hidden_then: tuple[int, ...] = ()  # the fighters who were hidden when it happened
    veiled_then: tuple[int, ...] = ()  # the fighters whose numbers were hidden then
    shows_everyone: bool = False  # as its event does
    masked_then: tuple[int, ...] = ()  # the fighters whose health was hidden then
    parties: tuple[int, ...] = ()  # the ids of its actor and target; none in a line of format 1
    private: dict[str, list[int]] = field(default_factory=dict)  # as `private_fields` gives them
    opens: ActionTitle | None = None  # the action whose first line it is

    def text_without(self, marks: Collection[int]) -> str:
        """The line's text with what these marks stand for withheld."""
        return _fitting_text(self.veiled, marks, self.line.text)


def _fitting_text(texts: dict[str, str], marks: Collection[int], plain: str) -> str:
    fitting = [key for key in texts if all(int(each) in marks for each in key.split())]
    return texts[max(fitting, key=lambda key: key.count(" "))] if fitting else plain


def recorded_opening(
    encounter: Encounter, secret: bytes, typed: tuple[TypedFace, ...] = ()
) -> AnyFight:
    """An encounter's opening state, set to record its dice and events."""
    labels = (*system_of(encounter).rolls, "called")
    fight = opening_of(encounter, RecordedDice(secret, labels, typed))
    fight.log = []
    return fight


def begin_watched(
    encounter: Encounter, seed: int | None, typed: tuple[TypedFace, ...] = ()
) -> AnyFight:
    """Begin a fight that records its dice and events."""
    fight = recorded_opening(encounter, secret_from(seed), typed)
    begin(fight)
    return fight


def dice_of(fight: AnyFight) -> RecordedDice:
    """The dice of a fight that records them."""
    assert isinstance(fight.dice, RecordedDice)
    return fight.dice


def tell(fight: AnyFight, verbose: bool = False) -> list[tuple[Event, Line, list[RollRecord]]]:
    """Take a fight's new events, each with its line and the rolls that it is the first to show.

    Details are left out, unless it is `verbose`.
    """
    unshown = {id(record.result): record for record in dice_of(fight).take_rolls()}
    events, fight.log, narrated = fight.log or [], [], []
    for event in (each for each in events if verbose or not each.is_detail):
        shown = [unshown.pop(id(roll)) for roll in _find_all(event, Rolled) if id(roll) in unshown]
        rolls = [_roll(fight, record) for record in shown]
        hidden = event.hidden or any(record.hidden for record in shown)
        actor, target = (
            None if id == NOBODY else fight.fighters[id].name for id in event.facts()[:2]
        )
        data = fields_of(event)
        facts = {"actor": actor, "target": target, "amount": data.pop(AMOUNT), "data": data}
        line = Line(event.kind, event.sentence(), rolls, event.heads_a_turn, hidden, **facts)
        narrated.append((event, line, shown))
    return narrated


def _roll(fight: AnyFight, record: RollRecord) -> Roll:
    roller, typed = fight.fighters[record.roller], any(f.draw == TYPED for f in record.faces)
    return Roll(record.label, roller.name, list(record.result.faces), int(record.result), typed)


def _find_all(value: object, kind: type[T]) -> Iterator[T]:
    """Every value of one kind in an event's fields, however deep."""
    if isinstance(value, kind):
        yield value
    elif isinstance(value, Event):
        yield from _find_all([getattr(value, each.name) for each in fields(value)], kind)
    elif isinstance(value, tuple | list):
        for part in value:
            yield from _find_all(part, kind)


def fighters_shown(fight: AnyFight, event: Event, text: str) -> list[int]:
    """The ids of the fighters whom an event holds, or whom its text names."""
    ids = {me.name: me.id for me in fight.fighters}
    named = {ids[name] for name in name_pattern(tuple(ids)).findall(text)}
    return sorted(named | {me.id for me in _find_all(event, Fighter)})


@lru_cache(maxsize=64)
def name_pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    """A pattern that finds these names as whole words, and `Rat King` rather than `Rat`."""
    longest_first = map(re.escape, sorted(names, key=len, reverse=True))
    return re.compile(rf"(?<!\w)(?:{'|'.join(longest_first)})(?!\w)")


def unnamed(fight: AnyFight, text: str, hidden: Collection[int]) -> str:
    """The text with "someone" in place of each hidden fighter's name."""
    names = tuple(me.name for me in fight.fighters)
    secret = {me.name for me in fight.fighters if me.id in hidden}
    return name_pattern(names).sub(lambda name: "someone" if name[0] in secret else name[0], text)


def veiled_texts(event: Event) -> dict[str, str]:
    """An event's sentence for each way of hiding numbers that changes it, by that way's marks."""
    owners, plain, texts = event.revealed_fighters(), event.sentence(), dict[str, str]()
    ways = (
        [(), *((mark,) for mark in (id, health_mark(id)) if mark in owners)]
        for id in sorted(owners)
        if id >= 0
    )
    for marks in sorted((sum(way, ()) for way in product(*ways)), key=len)[1:]:
        text = event.withholding(marks).sentence()
        if text != _fitting_text(texts, marks, plain):
            texts[" ".join(map(str, marks))] = text
    return texts
