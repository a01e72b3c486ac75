"""A watched fight: its recorded dice, and its events and fighters as plain values."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

from affray.dice.recorded import RecordedDice, Rolled, TypedFace, secret_from
from affray.encounter.encounter import Encounter, opening_of, system_of
from affray.engine.events import Event
from affray.engine.flow import begin
from affray.engine.state import AnyFight


@dataclass(frozen=True)
class Roll:
    label: str
    roller: str
    faces: list[int]
    result: int


@dataclass(frozen=True)
class Line:
    """An event, as it was told."""

    kind: str
    text: str
    rolls: list[Roll]
    heading: bool = False


@dataclass(frozen=True)
class Status:
    """A fighter at one moment."""

    name: str
    side: str
    health: int
    max_health: int
    standing: bool
    position: int
    pools: dict[str, tuple[int, int]]  # what is left, of how much
    effects: list[str]


def begin_watched(
    encounter: Encounter, seed: int | None, typed: tuple[TypedFace, ...] = ()
) -> AnyFight:
    fight = opening_of(
        encounter, RecordedDice(secret_from(seed), system_of(encounter).rolls, typed)
    )
    fight.log = []
    begin(fight)
    return fight


def dice_of(fight: AnyFight) -> RecordedDice:
    assert isinstance(fight.dice, RecordedDice)
    return fight.dice


def tell(fight: AnyFight, reveal: bool = False) -> list[Line]:
    """The events since the last telling. Each roll goes with the first that shows it."""
    dice, lines = dice_of(fight), []
    untold = {id(record.result): record for record in dice.rolls}
    for event in fight.log or ():
        if event.hidden and not reveal:
            continue
        shown = [untold.pop(id(roll)) for roll in rolls_in(event) if id(roll) in untold]
        rolls = [
            Roll(
                each.label,
                fight.fighters[each.roller].name,
                list(each.result.faces),
                int(each.result),
            )
            for each in shown
        ]
        lines.append(
            Line(
                event.kind, "(Hidden) " * event.hidden + event.sentence(), rolls, event.heads_a_turn
            )
        )
    fight.log, dice.rolls = [], []
    return lines


def rolls_in(value: object) -> Iterator[Rolled]:
    if isinstance(value, Rolled):
        yield value
    elif isinstance(value, Event):
        yield from rolls_in(tuple(getattr(value, field.name) for field in fields(value)))
    elif isinstance(value, tuple):
        for part in value:
            yield from rolls_in(part)


def statuses(encounter: Encounter, fight: AnyFight) -> list[Status]:
    return [
        Status(
            name=me.name,
            side=encounter.sides[me.side],
            health=int(me.health),
            max_health=me.max_health,
            standing=me.standing,
            position=me.position,
            pools={pool.name: (pool.left, pool.size) for pool in me.pools if pool.size},
            effects=[t.effect.name for t in fight.effects if t.bearer == me.id and me.standing],
        )
        for me in fight.fighters
    ]


def winner_of(encounter: Encounter, fight: AnyFight) -> str | None:
    return encounter.sides[fight.result] if fight.result >= 0 else None
