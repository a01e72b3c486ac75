"""The entries that one command adds to a log. Nothing is written until all of them are made."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from affray.analysis.progress import current_progress
from affray.dice.recorded import Face
from affray.dice.typed_faces import TypedFace
from affray.encounter.version import version_of
from affray.engine.events import Event
from affray.engine.flow import chooser
from affray.errors import AffrayError, MissingFaceError
from affray.referee import early_posts
from affray.referee.live_fight import LiveFight
from affray.referee.narration import dice_of
from affray.referee.posted_steps import PostedStep, answers_first, faces_by_step, is_an_answer
from affray.referee.stages import begin_stage
from affray.referee.steps import AUTO, PostRunner
from affray.referee.storage.log import AUTOPLAY, BEGIN, EARLY, NO_ENTRY, LogEntry, Marks
from affray.referee.storage.saved_state import save_state

Typed = tuple[TypedFace, ...] | None  # faces that a person rolled; None draws from the secret

_MOST_AUTOPLAYED = 500  # turns after one post, so that a stalemate comes back to a person


class AutoplayPaused(Event):
    """Tactics have played as many turns in a row as they may."""

    hidden = True

    def sentence(self) -> str:
        return f"Tactics pause after {_MOST_AUTOPLAYED} turns in a row. To go on, give `auto`."


@dataclass
class Transaction:
    """The entries of one command as they are being made. One undo takes them all back."""

    live: LiveFight
    marks: Marks
    first: int  # the number of its first entry
    entries: list[LogEntry] = field(default_factory=list)

    def copy(self) -> "Transaction":
        return replace(self, live=self.live.copy(), entries=list(self.entries))

    def go_back(self, live: LiveFight, number: int) -> None:
        """Go on from an earlier entry, without using again any draw that has been seen since."""
        self.live, self.marks = live.copy(), self.marks._replace(head=number, redo=NO_ENTRY)
        dice_of(self.live.fight).drawn = self.marks.drawn

    def post(
        self,
        kind: str,
        steps: Sequence[str],
        typed: Typed = None,
        kept: Sequence[Face] = (),
        own: Collection[int] | None = None,
        about: int = NO_ENTRY,
        remarks: Sequence[Event] = (),
    ) -> LogEntry:
        """Take the steps and return their entry. Then play any turns that are left to tactics.

        `kept` are earlier faces to use again, and `own` the fighters of the seat that posts.
        `remarks` are narrated first.
        """
        self.live = self.live.copy()
        dice = dice_of(self.live.fight)
        dice.kept = list(kept)
        self._narrate(remarks)
        unseen = () if own is None else self.live.screen.for_player(own).hidden
        with dice.exactly(typed, unseen), self._naming_the_roller():
            if kind == BEGIN:
                self._begin()
            taken = PostRunner(self.live, own).take(steps)
        faces = None if typed is None else list(dice_of(self.live.fight).as_typed)
        entry = self._add_with_state(kind, taken, dice=faces, about=about)
        self._autoplay()
        dice_of(self.live.fight).kept = []
        return entry

    def add(self, kind: str, **parts: Any) -> LogEntry:
        """Add an entry with the current marks. `parts` are its other fields."""
        time = datetime.now(UTC).isoformat(timespec="seconds")
        number, version = self.first + len(self.entries), version_of(self.live.fight.system)
        self.entries.append(LogEntry(number, kind, self.marks, time, version, **parts))
        return self.entries[-1]

    @contextmanager
    def _naming_the_roller(self) -> Iterator[None]:
        """Say whose roll a missing face is for. A seat is never asked for a hidden fighter's."""
        try:
            yield
        except MissingFaceError as missing:
            me = self.live.fight.fighters[dice_of(self.live.fight).roller]
            roll = missing.roll.replace("the", f"{me.name}'s", 1)
            named = MissingFaceError(missing.die, roll)
            named._dice, named._roller = missing._dice or (missing.die,), me.id
            named._action = missing._action
            raise named from None

    def _autoplay(self) -> None:
        """Add an entry for each waiting post that is due, and for each turn that tactics play."""
        for turns in range(1, _MOST_AUTOPLAYED + 1):
            while steps := self._due_post():
                self._play_early_post(steps)
            if not self._is_left_to_tactics():
                return
            current_progress().measured("Turns played by tactics", turns, _MOST_AUTOPLAYED)
            self.live = self.live.copy()
            taken = PostRunner(self.live, None).take([AUTO])
            if turns == _MOST_AUTOPLAYED and self._is_left_to_tactics():
                self._narrate([AutoplayPaused()])
            self._add_with_state(AUTOPLAY, taken)

    def _due_post(self) -> list[PostedStep]:
        """The chooser's oldest waiting post; but out of their turn, only if it has an answer."""
        live = self.live
        if live.fight.over or not live.early:
            return []
        me = chooser(live.fight)
        steps = next(iter(early_posts.waiting_for(live, me.id)), [])
        with suppress(AffrayError):  # playing it will say what is wrong
            steps = answers_first(live.fight, me.id, steps)
            if steps and live.fight.turn != me.id and not is_an_answer(live.fight, me.id, steps[0]):
                return []
        return steps

    def _play_early_post(self, steps: list[PostedStep]) -> None:
        """Take as much of a waiting post as can be taken now. One that is illegal is dropped."""
        before, self.live = self.live, self.live.copy()
        me, dice = chooser(self.live.fight), dice_of(self.live.fight)
        runner, turn = PostRunner(self.live, [me.id]), early_posts.own_turn(self.live, me.id)
        unseen = self.live.screen.for_player([me.id]).hidden
        try:
            while steps and not early_posts.is_interrupted(self.live, me.id, turn):
                step, *steps = steps
                with dice.exactly(faces_by_step([step]), unseen), self._naming_the_roller():
                    runner.take([f"{me.name}: {step.command}"])
        except AffrayError as error:
            self.live, steps, runner.taken = before.copy(), [], []
            self._narrate([early_posts.PostLapsed(chooser(self.live.fight), error.cause)])
        early_posts.replace_first(self.live, me.id, steps)
        self._add_with_state(EARLY, runner.taken)

    def _is_left_to_tactics(self) -> bool:
        return not self.live.fight.over and chooser(self.live.fight).id in self.live.autoplayed

    def _narrate(self, events: Sequence[Event]) -> None:
        for event in events:
            self.live.fight.note(event)
            self.live.narrate()

    def _begin(self) -> None:
        begin_stage(self.live.encounter, self.live.fight)
        self.live.advance_to_choice()
        if self.live.fight.over:
            self.live.narrate_ending()

    def _add_with_state(self, kind: str, steps: list[str], **parts: Any) -> LogEntry:
        """Add an entry that holds the live fight's state, and make it the head."""
        live, dice, follows = self.live, dice_of(self.live.fight), self.marks.head
        self.marks = self.marks._replace(
            head=self.first + len(self.entries),
            undo=self.first if self.first > 1 else NO_ENTRY,
            drawn=max(self.marks.drawn, dice.drawn),
        )
        lines, state = live.lines, save_state(live)
        return self.add(
            kind, follows=follows, steps=steps, faces=dice.faces, told=lines, state=state, **parts
        )
