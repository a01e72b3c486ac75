"""Dice for a fight that people watch: keyed by a secret or typed in, and each face kept."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from affray.dice.missing_faces import dice_still_needed
from affray.dice.named_dice import NamedDice
from affray.dice.sheet_dice import Dice
from affray.dice.sources import DiceSource, Scoring
from affray.dice.throw_shape import ThrowShape, notation_of
from affray.dice.typed_faces import TypedFace, checked_face, faces_on
from affray.errors import AffrayError, MissingFaceError
from affray.words import plural

TYPED = 0  # the `draw` of a face that was typed in
LOT = "lot"  # the label of a draw that nobody rolls


def secret_from(seed: int | None) -> bytes:
    """The secret that keys a fight's dice. With no seed it is fresh, so nobody can foresee them."""
    return secrets.token_bytes(32) if seed is None else hashlib.sha256(b"%d" % seed).digest()


def drawn_face(secret: bytes, draw: int, die: str) -> int:
    """What a die shows as the secret's draw of this number."""
    faces = faces_on(die)
    return faces[_keyed_draw(secret, b"face %d" % draw, len(faces))]


def _keyed_draw(secret: bytes, message: bytes, count: int) -> int:
    return int.from_bytes(hmac.digest(secret, message, "sha256")) % count


class Face(NamedTuple):
    """One die as it fell."""

    label: str
    roller: int
    die: str
    face: int
    draw: int  # its number among the secret's draws, or TYPED


class Nudge(NamedTuple):
    """A game master's change to someone's next roll of one label."""

    label: str
    roller: int
    amount: int
    forces: bool  # whether the amount is what the dice show, or is added to them
    hidden: bool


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
    """One finished roll, with who made it, what for, and how each die fell."""

    label: str
    roller: int
    result: Rolled
    faces: tuple[Face, ...]
    hidden: bool


def faces_of(roll: int) -> tuple[int, ...]:
    """The faces behind a roll's result. Only sentences may ask: compiled rules have no faces."""
    return roll.faces if isinstance(roll, Rolled) else ()


def _twice(advantage: int) -> str:
    return f" twice, the {'better' if advantage > 0 else 'worse'}" if advantage else ""


@dataclass(slots=True)
class RecordedDice(NamedDice):
    """The source for a narrated fight, which keeps a record of every roll.

    It uses typed faces first, then `kept` ones, and then the secret's, of which none gives away the
    next.
    """

    secret: bytes
    labels: tuple[str, ...]
    typed: tuple[TypedFace, ...] = ()
    typed_used: int = 0
    as_typed: tuple[int | None, ...] = ()  # the faces that replay this post, with None for a draw
    kept: list[Face] = field(default_factory=list)  # to fall again, each on the next die like it
    nudges: list[Nudge] = field(default_factory=list)  # waiting for their rolls
    drawn: int = 0  # how many of the secret's draws are used
    tactic_lots: int = 0  # how often `tactic_lot` has been called
    rolls: list[RollRecord] = field(default_factory=list)
    faces: list[Face] = field(default_factory=list)
    roller: int = 0  # who made the latest roll
    _only_typed: bool = False
    _untyped_rollers: tuple[int, ...] = ()
    _step: tuple[int, int] | None = None  # the number of the step under way, and whose it is
    _applied: list[Nudge] = field(default_factory=list)  # rules may ask again after the roll
    _label: str = ""
    _notation: str = ""
    _first_face: int = 0

    @contextmanager
    def exactly(
        self, typed: tuple[TypedFace, ...] | None, except_for: Collection[int] = ()
    ) -> Iterator[None]:
        """Within this block, use just these faces, no more and no fewer. None rolls as usual.

        The rollers in `except_for` take none of them, and roll as usual. Faces that have a `step`
        go only to that step's rolls, and leave all other rolls to the secret.
        """
        self.typed, self.typed_used, self._only_typed = typed or (), 0, typed is not None
        self._untyped_rollers, self.as_typed, self._step = tuple(except_for), (), None
        yield
        if self.typed_used < len(self.typed) and not self.is_typed_by_step:
            cause = f"that rolls {plural(self.typed_used, 'face')}, not {len(self.typed)}"
            raise AffrayError(cause, "Leave out the faces that are not needed.")
        self._only_typed, self.typed = False, ()

    @property
    def is_typed_by_step(self) -> bool:
        return bool(self.typed) and self.typed[0].step is not None

    @contextmanager
    def for_step(self, number: int, roller: int, command: str) -> Iterator[None]:
        """Within this block, one fighter's rolls take the faces of one step, and no others."""
        if not self.is_typed_by_step:
            yield
            return
        # A step that lapsed has left its faces unused.
        first = self.typed_used = sum((each.step or 0) < number for each in self.typed)
        self._step, before = (number, roller), len(self.faces)
        yield
        self._step, given = None, sum(each.step == number for each in self.typed)
        used, has_drawn = (
            self.typed_used - first,
            any(it.draw != TYPED for it in self.faces[before:]),
        )
        # A player who posts damage cannot know that a defence, rolled here, will spare them it.
        if used < given and not (used and has_drawn):
            rolls = f"{plural(used, 'face')} of its fighter's, not {given}" if used else "no dice"
            raise AffrayError(f"`{command}` rolls {rolls}", "Put each face beside its own command.")

    def take_rolls(self) -> list[RollRecord]:
        """Return the rolls made since the last call, and forget them."""
        rolls, self.rolls, self._applied = self.rolls, [], []
        return rolls

    def lot(self, count: int) -> int:
        return self._untyped(LOT, 0, f"d{count}") - 1

    def tactic_lot(self, count: int) -> int:
        self.tactic_lots += 1
        # Saved fights replay these lots, so the label can never change.
        return _keyed_draw(self.secret, b"whim %d" % self.tactic_lots, count)

    def die(self, sides: int, advantage: int = 0) -> int:
        self._notation = f"d{sides}{_twice(advantage)}" if sides > 0 else "no die"
        forced = self._forced()
        return self._whole(DiceSource.die, sides, advantage) if forced is None else forced

    def total(self, dice: Dice, advantage: int = 0) -> int:
        self._notation = f"{dice}{_twice(advantage)}" if dice.handfuls or dice.table else ""
        forced = self._forced()
        return self._whole(DiceSource.total, dice, advantage) if forced is None else forced

    def successes(self, count: int, scoring: Scoring) -> int:
        sides, at_least, top, _ = scoring
        self._notation = f"{count}d{sides} for {at_least}{'+' if at_least < sides else ''}"
        if top != 1:
            self._notation += f", {sides}s count {top}"
        if count == 0:
            self._notation = "no dice"
        forced = self._forced()
        if forced is not None:
            return max(0, forced)
        return self._whole(DiceSource.successes, count, scoring)

    def throw(self, throw: ThrowShape) -> int:
        self._notation, forced = notation_of(throw), self._forced()
        return self._whole(DiceSource.throw, throw) if forced is None else forced

    def announce(self, label: int, roller: int) -> None:
        self._label, self.roller, self._first_face = self.labels[label], roller, len(self.faces)
        if self.nudges or self._applied:
            due = _matching(self.nudges, self._label, roller)
            stale = _matching(self._applied, self._label, roller)
            self._applied = [nudge for nudge in self._applied if nudge not in stale] + due
            self.nudges = [nudge for nudge in self.nudges if nudge not in due]

    def modifier(self, label: int, roller: int) -> int:
        nudges = _matching(self._applied, self.labels[label], roller)
        return sum(nudge.amount for nudge in nudges if not nudge.forces)

    def result(self, drawn: int, bonus: int) -> int:
        fallen = tuple(self.faces[self._first_face :])
        faces, working = tuple(each.face for each in fallen), self._notation
        speaks_for_itself = not bonus and re.fullmatch(r"d\d+", working)
        if faces and not speaks_for_itself:
            working += ": " + ", ".join(map(str, faces))
        if self._forced() is not None:
            working = f"{working}, forced to {drawn}".removeprefix(", ")
        nudges = _matching(self._applied, self._label, self.roller)
        if bonus:
            by_hand = sum(nudge.amount for nudge in nudges if not nudge.forces)
            added = {"from effects": bonus - by_hand, "by the game master": by_hand}
            terms = [f"{amount:+} {why}" for why, amount in added.items() if amount]
            working = ", ".join([working or str(drawn), *terms])
        rolled, hidden = Rolled(drawn + bonus, working, faces), any(n.hidden for n in nudges)
        self.rolls.append(RollRecord(self._label, self.roller, rolled, fallen, hidden))
        return rolled

    def _whole(self, roll: Callable[..., int], *arguments: object) -> int:
        """Make a roll. If its typed faces run out, the error lists the dice that it still needs."""
        first = len(self.faces)
        try:
            return roll(self, *arguments)
        except MissingFaceError as missing:
            fallen = [each.face for each in self.faces[first:]]
            missing._dice = dice_still_needed(lambda source: roll(source, *arguments), fallen)
            raise

    def _forced(self) -> int | None:
        forcing = [n.amount for n in _matching(self._applied, self._label, self.roller) if n.forces]
        return forcing[-1] if forcing else None

    def face_of(self, die: str) -> int:
        if self.roller in self._untyped_rollers:
            return self._untyped(self._label, self.roller, die)
        roll = f"the {self._label}".removesuffix(" roll") + " roll"
        if self.is_typed_by_step and not self._is_next_face_due():
            if self._step and any(each.draw == TYPED for each in self.faces[self._first_face :]):
                raise MissingFaceError(die, roll)  # as what was given may be the roll's total
            self.as_typed += (None,)
            return self._untyped(self._label, self.roller, die)
        if self.typed_used < len(self.typed):
            self.typed_used += 1
            typed = self.typed[self.typed_used - 1]
            if typed.face is None:
                self.as_typed += (None,)
                return self._untyped(self._label, self.roller, die)
            face = checked_face(typed, die, roll, f"typed die {self.typed_used}")
            self.faces.append(Face(self._label, self.roller, die, face, TYPED))
            self.as_typed += (face,)
            return face
        if self._only_typed:
            raise MissingFaceError(die, roll)
        return self._untyped(self._label, self.roller, die)

    def _is_next_face_due(self) -> bool:
        coming = self.typed[self.typed_used : self.typed_used + 1]
        return any((each.step, self.roller) == self._step for each in coming)

    def _untyped(self, label: str, roller: int, die: str) -> int:
        fallen = next((each for each in self.kept if each[:3] == (label, roller, die)), None)
        if fallen:
            self.kept.remove(fallen)
        else:
            draw = self.drawn + 1
            fallen = Face(label, roller, die, drawn_face(self.secret, draw, die), draw)
        self.drawn = max(self.drawn, fallen.draw)
        self.faces.append(fallen)
        return fallen.face


def _matching(nudges: list[Nudge], label: str, roller: int) -> list[Nudge]:
    return [nudge for nudge in nudges if nudge.label == label and nudge.roller == roller]
