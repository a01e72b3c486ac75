"""Undoing, redoing, repeating, rerolling and amending posts. Each only adds to the log.

The public functions return the transaction to write, which may be a copy of the one they are given.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import takewhile

from affray.dice.recorded import LOT, TYPED, Face
from affray.engine.flow import chooser
from affray.errors import AffrayError, IllegalCommandError, InvalidCommandError
from affray.referee.early_posts import replace_first
from affray.referee.live_fight import LiveFight
from affray.referee.narration import Line, SavedLine
from affray.referee.spare_answers import without_spare_answers
from affray.referee.steps import split_post
from affray.referee.storage import log as kinds
from affray.referee.storage.log import (
    NO_ENTRY,
    Log,
    LogEntry,
    Marks,
    MemoryLog,
    standing,
    with_autoplay,
)
from affray.referee.storage.record import Record
from affray.referee.transaction import Transaction, Typed
from affray.words import plural


def undo_or_redo(record: Record, transaction: Transaction, word: str, count: int) -> Transaction:
    """Undo or redo, as `word` says, `count` commands. Raises if there are not so many."""
    log = MemoryLog(transaction.entries, record.log, transaction.first - 1)
    for done in range(count):
        if not (_undo if word == kinds.UNDO else _redo)(transaction, log):
            cause = f"only {plural(done, 'command')} can be {word}ne"
            raise IllegalCommandError(cause if done else f"there is nothing to {word}")
    return transaction


def _undo(transaction: Transaction, log: Log) -> bool:
    marks = transaction.marks
    if marks.undo == NO_ENTRY:
        return False
    before = log.entry(marks.undo - 1).marks
    transaction.marks = marks._replace(head=before.head, undo=before.undo, redo=len(log) + 1)
    transaction.add(kinds.UNDO, about=marks.undo)
    return True


def _can_redo(log: Log, marks: Marks) -> bool:
    return marks.redo != NO_ENTRY and log.entry(marks.redo).marks.head == marks.head


def _redo(transaction: Transaction, log: Log) -> bool:
    marks = transaction.marks
    if not _can_redo(log, marks):
        return False
    before = log.entry(marks.redo - 1).marks
    transaction.marks = marks._replace(head=before.head, undo=before.undo, redo=before.redo)
    transaction.add(kinds.REDO, about=before.undo)
    return True


def post_or_repeat(
    record: Record,
    transaction: Transaction,
    post: str,
    typed: Typed,
    own: Collection[int] | None,
    kept: Sequence[Face] = (),
) -> Transaction:
    """Take a post. One that repeats what was undone gets the same faces, even typed or rerolled."""
    log, steps = record.log, _steps(transaction, post)
    if typed is None and not kept and (undone := _just_undone(log, transaction.marks)):
        again, marks = transaction.copy(), transaction.marks
        # Whatever was undone before that one can be repeated next.
        again.marks = marks._replace(redo=log.entry(marks.redo - 1).marks.redo)
        with suppress(AffrayError):
            entry = again.post(kinds.POST, steps, kept=_faces_of(log, undone), own=own)
            if _steps_without_ends(entry) == _steps_without_ends(undone):
                return again
    transaction.post(kinds.POST, steps, typed, kept, own)
    return transaction


def _steps_without_ends(post: LogEntry) -> list[str]:
    """A post's steps without any `end`, which does not make it another command."""
    return [step for step in post.steps if not step.lower().endswith(": end")] or post.steps


def reroll(record: Record, transaction: Transaction, post: str, typed: Typed) -> Transaction:
    """Take the last command again on fresh dice; or take `post` on fresh dice, if one is given."""
    marks = transaction.marks
    old = None if post else _last_rolled(record.log, marks)
    steps = old.steps if old else _steps(transaction, post)
    start = old.follows if old and old.number == marks.undo else marks.head
    transaction.go_back(record.live_fight(start), start)
    transaction.post(kinds.REROLL, steps, typed, about=old.number if old else NO_ENTRY)
    return transaction


def _last_rolled(log: Log, marks: Marks) -> LogEntry:
    """The post to reroll: the one that was just undone, or else the last that is not undone."""
    last = _just_undone(log, marks) if _can_redo(log, marks) else None
    if last is None and marks.undo != NO_ENTRY:
        last = log.entry(marks.undo)
    if last is None or last.kind == kinds.AMEND or not _faces_of(log, last):
        raise IllegalCommandError("the last command has no dice to reroll")
    return last


def amend(
    record: Record, transaction: Transaction, number: int, post: str, typed: Typed
) -> Transaction:
    """Put `post` in the place of entry `number`, and replay the later posts on their own faces."""
    log = record.log
    (old, *later), before = posts_since(log, number), transaction.live
    transaction.go_back(record.live_fight(old.follows), old.follows)
    if old.kind == kinds.EARLY:  # or the post that it replaces would still be waiting
        replace_first(transaction.live, chooser(transaction.live.fight).id, ())
    steps, posts = _steps(transaction, post), [e for e in later if e.kind not in kinds.UNPROMPTED]
    transaction.post(kinds.AMEND, steps, typed, _faces_of(log, old), about=number)
    transaction = _replay(record, transaction, posts)
    has_halted = transaction.entries[-1].kind == kinds.HALT
    if has_halted and (hiding := _hiding_again(before, transaction.live)):
        transaction.post(kinds.REPLAY, hiding)
    return transaction


def posts_since(log: Log, number: int) -> list[LogEntry]:
    """An entry and those after it, without the undone ones. Raises unless it can be amended."""
    since = list(takewhile(lambda entry: entry.number >= number, standing(log)))[::-1]
    if not since or since[0].number != number or since[0].kind == kinds.BEGIN:
        cause = f"entry {number} is not a post that stands"
        raise IllegalCommandError(cause, "The log gives each entry's number.")
    return since


def _hiding_again(before: LiveFight, now: LiveFight) -> list[str]:
    """The steps that hide again whoever was hidden, for a replay that halts before a `gm hide`."""
    was, screen = before.screen, now.screen
    lost = [(id, "hide", "") for id in was.hidden if id not in screen.hidden]
    lost += [(id, "hide", " health") for id in was.veiled if id not in screen.veiled]
    masked = (id for id in was.masked if id not in screen.masked)
    lost += [(id, "mask", " bloodied" * (id in was.bloodied)) for id in masked]
    names = {me.id: me.name for me in now.fight.fighters if me.id not in now.removed}
    return [f"gm {word} {names[id]}{what}" for id, word, what in lost if id in names]


def _replay(record: Record, transaction: Transaction, posts: Sequence[LogEntry]) -> Transaction:
    """Take each post again on its own faces, and halt at the first that is no longer legal."""
    for old in posts:
        try:
            transaction = _replay_post(record, transaction, old)
        except AffrayError as error:
            why = Line(kinds.HALT, f"It is no longer legal: {error.cause}.", [], hidden=True)
            lines = [SavedLine(why, 0, 0, [], {}, [])]
            transaction.add(kinds.HALT, about=old.number, steps=old.steps, told=lines)
            break
    return transaction


def _replay_post(record: Record, transaction: Transaction, old: LogEntry) -> Transaction:
    """A copy of the transaction, with one more post taken again. Its spare answers lapse."""
    trial, kept = transaction.copy(), _faces_of(record.log, old)
    try:
        new = trial.post(kinds.REPLAY, old.steps, kept=kept, about=old.number)
    except IllegalCommandError:
        trial, then = transaction.copy(), record.live_fight(old.follows)
        steps, lapses = without_spare_answers(old.steps, kept, then, trial.live)
        new = trial.post(kinds.REPLAY, steps, kept=kept, about=old.number, remarks=lapses)
    _require_typed_faces(old, new)
    return trial


def _require_typed_faces(old: LogEntry, new: LogEntry) -> None:
    """Raise if a post whose faces were typed now needs another die: its player must roll that."""
    if any(face.draw == TYPED for face in old.faces):
        for face in new.faces:
            if face not in old.faces and face.label != LOT:
                raise AffrayError(f"its {face.label} roll now needs a {face.die}")


def _steps(transaction: Transaction, post: str) -> list[str]:
    if steps := split_post(transaction.live.fight, post):
        return steps
    raise InvalidCommandError("there is no command", "Give a choice, or its number.")


def _just_undone(log: Log, marks: Marks) -> LogEntry | None:
    """The post that was last undone, if it went on from the state that the fight is in now."""
    if marks.redo == NO_ENTRY:
        return None
    undone = log.entry(log.entry(marks.redo).about)
    return undone if log.entry(undone.follows).state == log.entry(marks.head).state else None


def _faces_of(log: Log, post: LogEntry) -> list[Face]:
    return [face for entry in with_autoplay(log, post) for face in entry.faces]
