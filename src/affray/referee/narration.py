"""Events as lines of text, with all that it takes to keep one from the players later."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import combinations
from typing import TypeVar

from affray.dice.recorded import TYPED, RecordedDice, Rolled, RollRecord, secret_from
from affray.dice.typed import TypedFace
from affray.encounter.encounter import Encounter, opening_of, system_of
from affray.engine.events import Event
from affray.engine.fighter import Fighter
from affray.engine.flow import begin
from affray.engine.state import AnyFight

T = TypeVar("T")

OWN_ROLL = -1  # the label of a roll that the game master calls for, and no rule does


@dataclass(frozen=True)
class Roll:
    label: str
    roller: str
    faces: list[int]
    result: int
    typed: bool = False


@dataclass(frozen=True)
class Line:
    """An event, as it was told."""

    kind: str
    text: str
    rolls: list[Roll]
    heading: bool = False
    hidden: bool = False  # from the players
    by_hand: bool = False  # whether it is the game master's doing


@dataclass(frozen=True)
class Told:
    """A line as it is kept. A fighter may be hidden long after it was told."""

    line: Line
    round: int
    turn: int  # counted from the start of the fight
    about: list[int]  # the fighters whom it gives away
    veiled: dict[str, str]  # its text without some fighters' numbers, by their ids: "0", "0 2"
    draws: list[int]  # those of the secret that it shows
    hidden_then: tuple[int, ...] = ()  # the fighters who were hidden as it was told,
    veiled_then: tuple[int, ...] = ()  # and those whose numbers were

    def text_without(self, veiled: Collection[int]) -> str:
        apt = [ids for ids in self.veiled if all(int(each) in veiled for each in ids.split())]
        return self.veiled[max(apt, key=len)] if apt else self.line.text


def watched(encounter: Encounter, secret: bytes, typed: tuple[TypedFace, ...] = ()) -> AnyFight:
    """An opening whose dice and events are recorded."""
    labels = (*system_of(encounter).rolls, "called")
    fight = opening_of(encounter, RecordedDice(secret, labels, typed))
    fight.log = []
    return fight


def begin_watched(
    encounter: Encounter, seed: int | None, typed: tuple[TypedFace, ...] = ()
) -> AnyFight:
    fight = watched(encounter, secret_from(seed), typed)
    begin(fight)
    return fight


def dice_of(fight: AnyFight) -> RecordedDice:
    assert isinstance(fight.dice, RecordedDice)
    return fight.dice


def tell(fight: AnyFight) -> list[tuple[Event, Line, list[RollRecord]]]:
    """The events since the last telling. Each roll goes with the first that shows it."""
    untold = {id(record.result): record for record in dice_of(fight).hand_over()}
    events, fight.log, told = fight.log or [], [], []
    for event in events:
        shown = [untold.pop(id(roll)) for roll in held_by(event, Rolled) if id(roll) in untold]
        rolls = [_roll(fight, record) for record in shown]
        hidden = event.hidden or any(record.hidden for record in shown)
        line = Line(event.kind, event.sentence(), rolls, event.heads_a_turn, hidden)
        told.append((event, line, shown))
    return told


def _roll(fight: AnyFight, record: RollRecord) -> Roll:
    roller, typed = fight.fighters[record.roller], any(f.draw == TYPED for f in record.faces)
    return Roll(record.label, roller.name, list(record.result.faces), int(record.result), typed)


def held_by(value: object, kind: type[T]) -> Iterator[T]:
    if isinstance(value, kind):
        yield value
    elif isinstance(value, Event):
        yield from held_by([getattr(value, field.name) for field in fields(value)], kind)
    elif isinstance(value, tuple | list):
        for part in value:
            yield from held_by(part, kind)


def given_away(fight: AnyFight, event: Event, text: str) -> list[int]:
    """The fighters whom an event holds, or whom its text names."""
    ids = {me.name: me.id for me in fight.fighters}
    named = {ids[name] for name in naming(tuple(ids)).findall(text)}
    return sorted(named | {me.id for me in held_by(event, Fighter)})


@lru_cache(maxsize=64)
def naming(names: tuple[str, ...]) -> re.Pattern[str]:
    """Finds whole names, and `Rat King` rather than `Rat`."""
    longest_first = map(re.escape, sorted(names, key=len, reverse=True))
    return re.compile(rf"(?<!\w)(?:{'|'.join(longest_first)})(?!\w)")


def unnamed(fight: AnyFight, text: str, hidden: Collection[int]) -> str:
    names = tuple(me.name for me in fight.fighters)
    secret = {me.name for me in fight.fighters if me.id in hidden}
    return naming(names).sub(lambda name: "someone" if name[0] in secret else name[0], text)


def veiled_texts(event: Event) -> dict[str, str]:
    owners = sorted(event.gives_away())
    some = [ids for count in range(len(owners)) for ids in combinations(owners, count + 1)]
    return {" ".join(map(str, ids)): event.withholding(ids).sentence() for ids in some}
