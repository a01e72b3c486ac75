"""The entries that one command adds to a log. Nothing is written until all of them are made."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from affray.dice.recorded import TYPED, Face
from affray.dice.typed import TypedFace
from affray.encounter.versions import version_of
from affray.engine.flow import begin, chooser
from affray.errors import MissingFaceError
from affray.referee.bout import Bout
from affray.referee.log import AUTOPLAY, BEGIN, NONE, Entry, Marks
from affray.referee.narration import dice_of
from affray.referee.steps import AUTO, Post

Typed = tuple[TypedFace, ...] | None  # None leaves the dice to the secret

_MOST_AUTOPLAYED = 500  # turns after one post, so that a stalemate comes back to a person


@dataclass
class Deed:
    """What one undo takes back."""

    bout: Bout
    marks: Marks
    first: int  # the number of its first entry
    entries: list[Entry] = field(default_factory=list)

    def copy(self) -> "Deed":
        return replace(self, bout=self.bout.copy(), entries=list(self.entries))

    def go_back(self, bout: Bout, number: int) -> None:
        """Go on from an earlier entry, with none of the draws that anyone has seen since."""
        self.bout, self.marks = bout.copy(), self.marks._replace(head=number, redo=NONE)
        dice_of(self.bout.fight).drawn = self.marks.drawn

    def post(
        self,
        kind: str,
        steps: Sequence[str],
        typed: Typed = None,
        kept: Sequence[Face] = (),
        own: Collection[int] | None = None,
        about: int = NONE,
    ) -> Entry:
        """Take the steps, and then any turns that are left to tactics."""
        self.bout = self.bout.copy()
        dice = dice_of(self.bout.fight)
        dice.kept = list(kept)
        with dice.exactly(typed), self._naming_the_roller(own):
            if kind == BEGIN:
                self._begin()
            taken = Post(self.bout, own).take(steps)
        faces = None if typed is None else [f.face for f in dice.faces if f.draw == TYPED]
        entry = self._keep(kind, taken, dice=faces, about=about)
        for _ in range(_MOST_AUTOPLAYED):
            if self.bout.fight.over or chooser(self.bout.fight).id not in self.bout.autoplayed:
                break
            self.bout = self.bout.copy()
            self._keep(AUTOPLAY, Post(self.bout, None).take([AUTO]))
        dice_of(self.bout.fight).kept = []
        return entry

    def add(self, kind: str, **parts: Any) -> Entry:
        """An entry with the marks as they now are."""
        time = datetime.now(UTC).isoformat(timespec="seconds")
        number, version = self.first + len(self.entries), version_of(self.bout.fight.system)
        self.entries.append(Entry(number, kind, self.marks, time, version, **parts))
        return self.entries[-1]

    @contextmanager
    def _naming_the_roller(self, own: Collection[int] | None) -> Iterator[None]:
        try:
            yield
        except MissingFaceError as missing:
            me = self.bout.fight.fighters[dice_of(self.bout.fight).roller]
            if own is not None and me.id in self.bout.screen.but_for(own).hidden:
                raise
            roll = missing.roll.replace("the", f"{me.name}'s", 1)
            raise MissingFaceError(missing.die, roll) from None

    def _begin(self) -> None:
        begin(self.bout.fight)
        self.bout.run_on()
        if self.bout.fight.over:
            self.bout.tell_ending()

    def _keep(self, kind: str, steps: list[str], **parts: Any) -> Entry:
        bout, dice, follows = self.bout, dice_of(self.bout.fight), self.marks.head
        self.marks = self.marks._replace(
            head=self.first + len(self.entries),
            undo=self.first if self.first > 1 else NONE,
            drawn=max(self.marks.drawn, dice.drawn),
        )
        told, state = bout.told, bout.state()
        return self.add(
            kind, follows=follows, steps=steps, faces=dice.faces, told=told, state=state, **parts
        )
