"""Rolls on which a better result does its roller harm, with every other die the same."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from affray.analysis.lab.audit.findings import Flaw, Inquiry
from affray.dice.recorded import LOT, TYPED, Face, RecordedDice, secret_from
from affray.dice.typed import faces_on
from affray.encounter.encounter import opening_of, system_of
from affray.engine.actions import Action
from affray.engine.copying import clone
from affray.engine.flow import act, advance, begin
from affray.engine.state import AnyFight
from affray.engine.tactics import choose

_EFFORT = 20_000  # actions times fighters: a few seconds
_MOST_FIGHTS, _MOST_CHOICES, _MOST_FACES = 40, 150, 20
_APART = 10**9


@dataclass(slots=True)
class _AsIfTyped(RecordedDice):
    """Its faces use up none of the draws that lots take, so `run --dice` repeats its fight."""

    def face(self, sides: int) -> int:
        lots, self.drawn = self.drawn, _APART + len(self.faces)
        face, self.drawn = RecordedDice.face(self, sides), lots
        return face


class _Fall(NamedTuple):
    """One way for an action to go."""

    roll: int
    standing: int  # on the roller's side, less those on the others
    health: int  # likewise
    fight: AnyFight


def better_rolls(inquiry: Inquiry) -> Iterator[Flaw]:
    """In fights by their tactics, each roll is made again with each face of one of its dice."""
    encounter, worst = inquiry.encounter, dict[str, Flaw]()
    left = _EFFORT // len(encounter.fighters)
    for seed in range(_MOST_FIGHTS):
        dice = _AsIfTyped(secret_from(seed), system_of(encounter).rolls)
        fight = opening_of(encounter, dice)
        begin(fight)
        for _ in range(_MOST_CHOICES):
            if left <= 0 or not advance(fight):
                break
            dice.rolls = []
            action, before, first = choose(fight), clone(fight), len(dice.faces)
            act(fight, action)
            left -= 1
            for index, roll in enumerate(dice.rolls):
                falls = _with_each_face(before, action, dice, first, index)
                left -= len(falls)
                found = _worst_step(falls, roll.label, roll.roller, seed)
                if found and (roll.label not in worst or found.size > worst[roll.label].size):
                    worst[roll.label] = found
    yield from worst.values()


def _with_each_face(
    before: AnyFight, action: Action, dice: RecordedDice, first: int, index: int
) -> list[_Fall]:
    roll, falls = dice.rolls[index], []
    if not roll.faces:
        return []
    varied, side = roll.faces[0], before.fighters[roll.roller].side
    faces = faces_on(varied.die)
    for face in faces[:: -(-len(faces) // _MOST_FACES)]:
        fight, kept = clone(before), list[Face]()
        for each in (each for each in dice.faces[first:] if each.label != LOT):
            kept.append(each._replace(face=face if each is varied else each.face, draw=TYPED))
        assert isinstance(fight.dice, RecordedDice)
        fight.dice.kept, fight.log = kept, []
        act(fight, action)
        signs = [(me, 1 if me.side == side else -1) for me in fight.fighters]
        standing, health = (
            sum(s * getattr(me, n) for me, s in signs) for n in ("standing", "health")
        )
        falls.append(_Fall(int(fight.dice.rolls[index].result), standing, health, fight))
    return falls


def _worst_step(falls: list[_Fall], label: str, roller: int, seed: int) -> Flaw | None:
    if not falls:
        return None
    fight = falls[0].fight
    better = -1 if label in fight.system.low_rolls else 1
    pairs = [
        (poor, good)
        for poor in falls
        for good in falls
        if (good.roll - poor.roll) * better > 0
        and good.standing <= poor.standing
        and good.health < poor.health
    ]
    if not pairs:
        return None
    poor, good = max(pairs, key=lambda p: (p[0].health - p[1].health, -abs(p[0].roll - p[1].roll)))
    loss, example = poor.health - good.health, [_told(fall.fight) for fall in (poor, good)]
    text = (
        f"A better {label} roll can be worse: {fight.fighters[roller].name}'s side comes off "
        f"{loss} health worse with {good.roll} than with {poor.roll}."
    )
    assert isinstance(good.fight.dice, RecordedDice)
    faces = ",".join(str(each.face) for each in good.fight.dice.faces if each.label != LOT)
    arguments = ["run", "--seed", str(seed), "--dice", faces, "--rounds", str(fight.round)]
    return Flaw("better-roll-worse-result", text, loss, 0, "health", example, arguments)


def _told(fight: AnyFight) -> str:
    return " ".join(event.sentence() for event in fight.log or ())
