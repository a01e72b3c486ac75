"""Going back on the log: undo and redo, repeating, rerolling and amending. All only add to it."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import takewhile

from affray.dice.recorded import LOT, TYPED, Face
from affray.errors import AffrayError, IllegalCommandError, InvalidCommandError
from affray.referee import log as kinds
from affray.referee.bout import Bout
from affray.referee.deeds import Deed, Typed
from affray.referee.log import NONE, Entry, Log, Marks, MemoryLog, standing, with_autoplay
from affray.referee.narration import Line, Told
from affray.referee.record import Record
from affray.referee.steps import split_post
from affray.words import plural


def undo_or_redo(record: Record, deed: Deed, word: str, count: int) -> Deed:
    log = MemoryLog(deed.entries, record.log, deed.first - 1)
    for done in range(count):
        if not (_undo if word == kinds.UNDO else _redo)(deed, log):
            cause = f"only {plural(done, 'command')} can be {word}ne"
            raise IllegalCommandError(cause if done else f"there is nothing to {word}")
    return deed


def _undo(deed: Deed, log: Log) -> bool:
    marks = deed.marks
    if marks.undo == NONE:
        return False
    before = log.entry(marks.undo - 1).marks
    deed.marks = marks._replace(head=before.head, undo=before.undo, redo=len(log) + 1)
    deed.add(kinds.UNDO, about=marks.undo)
    return True


def _can_redo(log: Log, marks: Marks) -> bool:
    return marks.redo != NONE and log.entry(marks.redo).marks.head == marks.head


def _redo(deed: Deed, log: Log) -> bool:
    marks = deed.marks
    if not _can_redo(log, marks):
        return False
    before = log.entry(marks.redo - 1).marks
    deed.marks = marks._replace(head=before.head, undo=before.undo, redo=before.redo)
    deed.add(kinds.REDO, about=before.undo)
    return True


def post_or_repeat(
    record: Record, deed: Deed, post: str, typed: Typed, own: Collection[int] | None
) -> Deed:
    """To repeat what was undone gives the same faces, even if they were typed or rerolled."""
    log, steps = record.log, _steps(deed, post)
    if typed is None and (undone := _just_undone(log, deed.marks)):
        again = deed.copy()  # and so does a repeat of whatever was undone before that
        again.marks = deed.marks._replace(redo=log.entry(deed.marks.redo - 1).marks.redo)
        with suppress(AffrayError):
            entry = again.post(kinds.POST, steps, kept=_faces_of(log, undone), own=own)
            if _but_for_ends(entry) == _but_for_ends(undone):
                return again
    deed.post(kinds.POST, steps, typed, own=own)
    return deed


def _but_for_ends(post: Entry) -> list[str]:
    return [step for step in post.steps if not step.lower().endswith(": end")] or post.steps


def reroll(record: Record, deed: Deed, post: str, typed: Typed) -> Deed:
    marks = deed.marks
    old = None if post else _last_rolled(record.log, marks)
    steps = old.steps if old else _steps(deed, post)
    start = old.follows if old and old.number == marks.undo else marks.head
    deed.go_back(record.bout(start), start)
    deed.post(kinds.REROLL, steps, typed, about=old.number if old else NONE)
    return deed


def _last_rolled(log: Log, marks: Marks) -> Entry:
    """The post that was just undone, or else the last that stands."""
    last = _just_undone(log, marks) if _can_redo(log, marks) else None
    if last is None and marks.undo != NONE:
        last = log.entry(marks.undo)
    if last is None or last.kind == kinds.AMEND or not _faces_of(log, last):
        raise IllegalCommandError("the last command has no dice to reroll")
    return last


def amend(record: Record, deed: Deed, number: int, post: str, typed: Typed) -> Deed:
    log = record.log
    since = list(takewhile(lambda entry: entry.number >= number, standing(log)))[::-1]
    if not since or since[0].number != number or since[0].kind == kinds.BEGIN:
        cause = f"entry {number} is not a post that stands"
        raise IllegalCommandError(cause, "The log gives each entry's number.")
    (old, *later), before = since, deed.bout
    deed.go_back(record.bout(old.follows), old.follows)
    deed.post(kinds.AMEND, _steps(deed, post), typed, _faces_of(log, old), about=number)
    deed = _replay(log, deed, [entry for entry in later if entry.kind != kinds.AUTOPLAY])
    if deed.entries[-1].kind == kinds.HALT and (hiding := _hiding_again(before, deed.bout)):
        deed.post(kinds.REPLAY, hiding)
    return deed


def _hiding_again(before: Bout, now: Bout) -> list[str]:
    """A replay that stops short of a `gm hide` must not give the secret away."""
    lost = [(id, "") for id in before.screen.hidden if id not in now.screen.hidden]
    lost += [(id, " health") for id in before.screen.veiled if id not in now.screen.veiled]
    fighters = [me for me in now.fight.fighters if me.id not in now.removed]
    return [f"gm hide {me.name}{what}" for id, what in lost for me in fighters if me.id == id]


def _replay(log: Log, deed: Deed, posts: Sequence[Entry]) -> Deed:
    for old in posts:
        trial = deed.copy()
        try:
            new = trial.post(kinds.REPLAY, old.steps, kept=_faces_of(log, old), about=old.number)
            _expect_own_dice(old, new)
        except AffrayError as error:
            why = Line(kinds.HALT, f"It is no longer legal: {error.cause}.", [], hidden=True)
            told = [Told(why, 0, 0, [], {}, [])]
            deed.add(kinds.HALT, about=old.number, steps=old.steps, told=told)
            break
        deed = trial
    return deed


def _expect_own_dice(old: Entry, new: Entry) -> None:
    """Whoever rolled by hand must also roll any other die that is now needed."""
    if any(face.draw == TYPED for face in old.faces):
        for face in new.faces:
            if face not in old.faces and face.label != LOT:
                raise AffrayError(f"its {face.label} roll now needs a {face.die}")


def _steps(deed: Deed, post: str) -> list[str]:
    if steps := split_post(deed.bout.fight, post):
        return steps
    raise InvalidCommandError("there is no command", "Give a choice, or its number.")


def _just_undone(log: Log, marks: Marks) -> Entry | None:
    """A post that was undone, if it went on from where the fight is now."""
    if marks.redo == NONE:
        return None
    undone = log.entry(log.entry(marks.redo).about)
    return undone if log.entry(undone.follows).state == log.entry(marks.head).state else None


def _faces_of(log: Log, post: Entry) -> list[Face]:
    return [face for entry in with_autoplay(log, post) for face in entry.faces]
