"""Dice for a fight that people watch: keyed by a secret or typed in, and each face kept."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from affray.dice.notation import Dice
from affray.dice.reading import read_expression
from affray.dice.rolling import Roller
from affray.dice.sources import DiceSource, Scoring
from affray.errors import AffrayError
from affray.words import plain, plural, quoted


class TypedFace(NamedTuple):
    face: int
    die: str | None = None  # when it was named, as in `d12=7`


def read_faces(faces: str | Iterable[int | str]) -> tuple[TypedFace, ...]:
    """Faces as they are typed: `4,4,5,6`, `4 4 5 6` or `d10=4, d12=7`."""
    text = faces if isinstance(faces, str) else ",".join(map(str, faces))
    typed: list[TypedFace] = []
    for word in re.findall(r"[^\s,;]+", re.sub(r"\s*=\s*", "=", plain(text).lower())):
        match = re.fullmatch(r"(?:1?d([0-9]{1,7}|%|f)=)?([+-]?[0-9]{1,7}|[+-])", word)
        if not match:
            raise AffrayError(
                f"{quoted(word)} is not a face",
                "List whole numbers, like 4,4,5,6, or name the dice, like d10=4,d12=7.",
                place=f"typed die {len(typed) + 1}",
            )
        die = {None: None, "%": "d100", "f": "dF"}.get(match[1], f"d{match[1]}")
        typed.append(TypedFace(int({"+": "1", "-": "-1"}.get(match[2], match[2])), die))
    return tuple(typed)


def secret_from(seed: int | None) -> bytes:
    """With no seed it is fresh, and nobody can foresee the dice."""
    return secrets.token_bytes(32) if seed is None else hashlib.sha256(b"%d" % seed).digest()


class Rolled(int):
    """A roll's result. To rules it is a number; in a sentence it shows its faces: `9 (d12)`."""

    working: str
    faces: tuple[int, ...]

    def __new__(cls, result: int, working: str = "", faces: tuple[int, ...] = ()) -> Self:
        rolled = super().__new__(cls, result)
        rolled.working, rolled.faces = working, faces
        return rolled

    def __str__(self) -> str:
        return f"{int(self)} ({self.working})" if self.working else str(int(self))


class RollRecord(NamedTuple):
    label: str
    roller: int
    result: Rolled


def faces_of(roll: int) -> tuple[int, ...]:
    """For sentences only: a rule that looked at single faces could not be compiled."""
    return roll.faces if isinstance(roll, Rolled) else ()


def _twice(advantage: int) -> str:
    return f" twice, the {'better' if advantage > 0 else 'worse'}" if advantage else ""


@dataclass(slots=True)
class RecordedDice(DiceSource):
    """Typed faces first, then faces from the secret. Past faces do not give away the next."""

    secret: bytes
    labels: tuple[str, ...]
    typed: tuple[TypedFace, ...] = ()
    typed_used: int = 0
    rolls: list[RollRecord] = field(default_factory=list)
    _only_typed: bool = False
    _drawn: int = 0
    _whims: int = 0
    _label: str = ""
    _roller: int = 0
    _notation: str = ""
    _faces: tuple[int, ...] = ()

    @contextmanager
    def exactly(self, typed: tuple[TypedFace, ...] | None) -> Iterator[None]:
        """Take just these faces, no more and no fewer. With None, roll as usual."""
        self.typed, self.typed_used, self._only_typed = typed or (), 0, typed is not None
        yield
        if self.typed_used < len(self.typed):
            cause = f"that rolls {plural(self.typed_used, 'face')}, not {len(self.typed)}"
            raise AffrayError(cause, "Leave out the faces that are not needed.")
        self._only_typed = False

    def face(self, sides: int) -> int:
        return self._face_among(range(1, sides + 1), f"d{sides}")

    def fudge(self) -> int:
        return self._face_among(range(-1, 2), "dF")

    def by_notation(self, dice: Dice) -> int:
        return Roller(self).roll(read_expression(dice.notation))[0]

    def lot(self, count: int) -> int:
        self._drawn += 1
        return self._keyed(b"face %d" % self._drawn, count)

    def whim(self, count: int) -> int:
        self._whims += 1
        return self._keyed(b"whim %d" % self._whims, count)

    def die(self, sides: int, advantage: int = 0) -> int:
        self._notation = f"d{sides}{_twice(advantage)}" if sides > 0 else "no die"
        return DiceSource.die(self, sides, advantage)

    def total(self, dice: Dice, advantage: int = 0) -> int:
        self._notation = f"{dice}{_twice(advantage)}" if dice.handfuls or dice.table else ""
        return DiceSource.total(self, dice, advantage)

    def successes(self, count: int, scoring: Scoring) -> int:
        sides, at_least, top, _ = scoring
        self._notation = f"{count}d{sides} for {at_least}{'+' if at_least < sides else ''}"
        if top != 1:
            self._notation += f", {sides}s count {top}"
        if count == 0:
            self._notation = "no dice"
        return DiceSource.successes(self, count, scoring)

    def announce(self, label: int, roller: int) -> None:
        self._label, self._roller, self._faces = self.labels[label], roller, ()

    def result(self, drawn: int, bonus: int) -> int:
        working = self._notation
        speaks_for_itself = not bonus and re.fullmatch(r"d\d+", working)
        if self._faces and not speaks_for_itself:
            working += ": " + ", ".join(map(str, self._faces))
        if bonus:
            working = f"{working or drawn}, {bonus:+} from effects"
        rolled = Rolled(drawn + bonus, working, self._faces)
        self.rolls.append(RollRecord(self._label, self._roller, rolled))
        return rolled

    def _keyed(self, message: bytes, count: int) -> int:
        return int.from_bytes(hmac.digest(self.secret, message, "sha256")) % count

    def _face_among(self, faces: range, die: str) -> int:
        if self.typed_used < len(self.typed):
            face = self._take_typed(faces, die)
        elif self._only_typed:
            raise AffrayError(f"the {self._label} roll still needs a {die}", "Add its face.")
        else:
            face = faces[self.lot(len(faces))]
        self._faces += (face,)
        return face

    def _take_typed(self, faces: range, die: str) -> int:
        face, named = self.typed[self.typed_used]
        self.typed_used += 1
        if face == 0 and die in ("d10", "d100"):  # as these dice print their top face
            face = faces[-1]
        place = f"typed die {self.typed_used}"
        fix = "Give the faces in the order that they are rolled."
        if named not in (None, die):
            raise AffrayError(
                f"the {self._label} roll needs a {die}, not a {named}", fix, place=place
            )
        if face not in faces:
            cause = f"the {self._label} roll is a {die}, which has no face {face}"
            raise AffrayError(cause, fix, place=place)
        return face
