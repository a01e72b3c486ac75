"""Modifying and forcing rolls, and calling checks."""

import re
from typing import Any

from affray.dice.notation import Dice
from affray.dice.recorded import Nudge
from affray.dice.sheet_dice import read_dice
from affray.encounter.validating import validate
from affray.engine.checks import Check
from affray.engine.events import Event
from affray.engine.fighter import Fighter
from affray.engine.keys import Vocabulary, read_name, read_number
from affray.engine.state import AnyFight
from affray.errors import InvalidCommandError
from affray.referee.hand.ruling import Ruling
from affray.referee.narration import dice_of
from affray.words import fold, quoted, suggest

_A_DIE = re.compile(r"(?i)(?<![a-z_])d(?:[0-9%(]|f\b)")


class Checked(Event):
    who: Fighter
    what: str
    roll: int
    against: int | None

    def sentence(self) -> str:
        text = f"{self.who.name} rolls {self.what}: {self.roll}"
        if self.against is None:
            return f"{text}."
        outcome = "Success" if self.roll >= self.against else "Failure"
        return f"{text} against {self.against}. {outcome}."


def modify(ruling: Ruling) -> None:
    _nudge(ruling, forces=False)


def force(ruling: Ruling) -> None:
    _nudge(ruling, forces=True)


def _nudge(ruling: Ruling, forces: bool) -> None:
    """A later word on the same roll takes the place of a force, and adds to a modifier."""
    me, fight = ruling.fighter(standing=True), ruling.fight
    label, number = ruling.rest(r"(.+?)(?: +rolls?)?(?: +(?:to|by))? +(\S+)").groups()
    if fold(label) not in fight.system.rolls:
        fix = suggest(label, fight.system.rolls)
        raise InvalidCommandError(f"there is no roll called {quoted(label)}", fix)
    label, amount = fold(label), read_number(number)
    dice_of(fight).nudges.append(Nudge(label, me.id, amount, forces, ruling.secretly))
    roll = f"{me.name}'s next {label} roll"
    said = f"forces {roll} to {amount}" if forces else f"gives {roll} {amount:+}"
    ruling.say(me, f"The game master {said}.")


def check(ruling: Ruling) -> None:
    me, fight, keys = ruling.fighter(standing=True), ruling.fight, ruling.table()
    words = ruling.rest(r"(.+?)(?: +(?:against|vs\.?) +(.+?))?(?: +for +(.+))?")
    score, against, name = words[1], words[2], read_name(words[3] or "a check")
    own = _games_own(fight, me, score, against, {"name": name} | keys)
    if own and fight.system.roll_check:
        fight.system.roll_check(fight, me, own.model_copy(update={"hidden": ruling.secretly}))
        ruling.secretly = False  # what a success reveals is told all the same
        return
    if keys:
        raise InvalidCommandError("a plain roll takes no keys", "Leave out the curly brackets.")
    roll = ruling.roll(_dice(fight, me, score), me)
    rival = ruling.roll(_dice(fight, me, against), me) if against else None
    fight.note(Checked(me, f"{name}, {score}", roll, rival))


def _games_own(
    fight: AnyFight, me: Fighter, score: str, against: str | None, keys: dict[str, Any]
) -> Check | None:
    kind = fight.system.check
    for _, listed in me.sheet.find_all(Check):
        if fold(listed.name) == fold(score) and not against:
            return listed
    if kind is None or _A_DIE.search(score):
        return None
    given = {
        key: text for key, text in zip(kind.called_with, (score, against), strict=True) if text
    }
    words = Vocabulary(fight.stats, fight.system.rolls, fight.system.pools, fight.rules)
    return validate(kind, given | keys, words)


def _dice(fight: AnyFight, me: Fighter, text: str) -> Dice:
    def value(word: re.Match[str]) -> str:
        name = fold(word[0])
        return f"({me.stats[fight.stats.index(name)]})" if name in fight.stats else word[0]

    return read_dice(re.sub(r"\b[^\W\d]\w*", value, text))
