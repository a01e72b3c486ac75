"""The one way in for every command: it checks the seat and the log's position, then writes."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from affray import limits
from affray.dice.recorded import secret_from
from affray.dice.typed_faces import TypedFace
from affray.encounter.encounter import Encounter, fights_of
from affray.encounter.tables import tables_of
from affray.errors import AffrayError, IllegalCommandError, InvalidCommandError, StaleFightError
from affray.referee import partial_posts, undo
from affray.referee.live_fight import LiveFight
from affray.referee.narration import recorded_opening
from affray.referee.replay import first_difference
from affray.referee.steps import split_post
from affray.referee.storage import log as kinds
from affray.referee.storage.log import NO_ENTRY, LogEntry, Marks, MemoryLog, Setup
from affray.referee.storage.record import Record
from affray.referee.storage.serialization import BAD_DATA_ERRORS
from affray.referee.transaction import Transaction, Typed
from affray.referee.views.viewer import Viewer

# The help for the commands that act on the log. The game master's others are in `gm.commands`.
LOG_COMMANDS = {
    "undo [N]": "Take back the last command, or so many.",
    "redo [N]": "Bring back what was undone.",
    "reroll [POST]": "Do the last command again, or this one, on fresh dice.",
    "amend ENTRY POST": "Correct an entry, and replay the later ones on their own faces.",
    "reveal": "Publish the secret behind the dice, once the fight is over.",
}
_LOG_WORDS = "|".join(kinds.LOG_COMMAND_KINDS)
_LOG_COMMAND = re.compile(rf"(?is)(?:gm:? +)?({_LOG_WORDS})(?![^\s;])\s*(.*)")


def new_record(encounter: Encounter, seed: int | None) -> Record:
    """A record with a new secret and an empty log, ready for `begin`."""
    setup = Setup(encounter.name, tables_of(encounter), secret_from(seed).hex(), seed)
    return Record(setup, MemoryLog(), encounter)


def begin(record: Record, post: str = "", typed: Typed = None) -> list[LogEntry]:
    """Start the fight, and return its first entries.

    `post` is what the game master does before anyone has chosen.
    """
    encounter = fights_of(record.origin)[0]
    fight, post = recorded_opening(encounter, record.secret), _cleaned(post)
    transaction = Transaction(LiveFight(encounter, fight, record.origin), Marks(NO_ENTRY), 1)
    transaction.post(kinds.BEGIN, split_post(fight, post), typed)
    return _write(record, transaction, post, None)


def do(
    record: Record,
    command: str,
    typed: Typed = None,
    seat: str | None = None,
    expect: int | None = None,
) -> list[LogEntry]:
    """Run a command, and return the entries that it added. One that raises has changed nothing.

    `expect` is the number of the last entry that its sender saw. For the one case in which a
    refusal is logged, see `partial_posts`.
    """
    command, seat = _cleaned(command), seat and _cleaned(seat)
    expect_up_to_date(record, seat, expect)
    transaction, own = _transaction_on(record), record.own(seat)
    with _blaming_damaged_entries(record):
        if match := _LOG_COMMAND.fullmatch(command):
            if seat is not None:
                raise IllegalCommandError("only the game master may do that")
            transaction = _run_log_command(record, transaction, match[1].lower(), match[2], typed)
        elif own is not None and transaction.live.screen.for_player(own):
            transaction = _post_before_a_screen(record, command, typed, seat)
        else:
            transaction = undo.post_or_repeat(record, transaction, command, typed, own)
    return _write(record, transaction, command, seat)


def expect_up_to_date(record: Record, seat: str | None, expect: int | None) -> None:
    """Raise if a seat that has seen up to this entry has missed anything since."""
    if expect is not None and not Viewer(record, seat).is_up_to_date(expect):
        cause = f"the fight is at entry {record.last.number}, not {expect}"
        cause = cause if seat is None else "the fight has moved on"
        raise StaleFightError(cause, "Nothing was changed. Look at it again.")


def draft(record: Record, seat: str | None) -> Record:
    """A record for a dry run. Raises if anything is hidden from the seat, as it could show."""
    if Viewer(record, seat).screen():
        raise AffrayError("there are no dry runs for this seat", "Ask the game master.")
    return record.draft()


def _transaction_on(record: Record) -> Transaction:
    last = record.last
    return Transaction(record.live_fight(last.number), last.marks, last.number + 1)


def _post_before_a_screen(
    record: Record, command: str, typed: Typed, seat: str | None
) -> Transaction:
    """Take the post of a player from whom anything is hidden. Its faces stand even if it fails."""
    transaction, own = _transaction_on(record), record.own(seat) or ()
    if partial := partial_posts.open_partial(record, own):
        partial_posts.expect_to_continue(partial, command, typed)
    kept = partial.faces if partial and typed is None else ()
    try:
        return undo.post_or_repeat(record, transaction, command, typed, own, kept)
    except AffrayError:
        if typed is not None and partial_posts.has_gone_further(transaction, partial):
            _write_partial(record, transaction, command, seat)
        raise


def _write_partial(
    record: Record, tried: Transaction, command: str, seat: str | None
) -> list[LogEntry]:
    partial = partial_posts.with_partial(_transaction_on(record), tried, command)
    return _write(record, partial, command, seat)


def rerun(record: Record, entry: LogEntry) -> list[LogEntry]:
    """Give `record` the command of another log's entry, with the same seat and typed faces."""
    typed = None if entry.dice is None else tuple(map(TypedFace, entry.dice))
    if entry.number == 1:
        return begin(record, entry.command, typed)
    if entry.kind == kinds.PARTIAL:
        tried = _transaction_on(record)
        with suppress(AffrayError):
            undo.post_or_repeat(record, tried, entry.command, typed, record.own(entry.seat))
        return _write_partial(record, tried, entry.command, entry.seat)
    return do(record, entry.command, typed, entry.seat)


def rolls_afresh(command: str) -> bool:
    """Whether a command may roll new dice, as a post or a reroll does."""
    match = _LOG_COMMAND.fullmatch(_cleaned(command))
    return match is None or match[1].lower() == kinds.REROLL


def is_an_amendment(command: str) -> bool:
    match = _LOG_COMMAND.fullmatch(_cleaned(command))
    return match is not None and match[1].lower() == kinds.AMEND


@contextmanager
def _blaming_damaged_entries(record: Record) -> Iterator[None]:
    """Report an unexpected error as a damaged entry, if a replay finds one.

    Only a replay can tell a state that was edited in an export from a fault in the rules.
    """
    try:
        yield
    except AffrayError:
        raise
    except (*BAD_DATA_ERRORS, ArithmeticError, StopIteration):
        if not (found := first_difference(record, rerun)):
            raise
        cause = f"the fight cannot go on: entry {found.entry} is damaged, or other rules made it"
        raise AffrayError(cause, "Undo it, or go back to a copy of the fight.") from None


def _run_log_command(
    record: Record, transaction: Transaction, word: str, rest: str, typed: Typed
) -> Transaction:
    """Run one of `LOG_COMMANDS`. `rest` is what follows its word."""
    if word == kinds.REROLL:
        return undo.reroll(record, transaction, rest, typed)
    if word == kinds.AMEND:
        words = re.fullmatch(r"(?s)#?([0-9]{1,9}):?\s+(.+)", rest)
        if not words:
            raise InvalidCommandError("that needs an entry and a post", "Write: amend ENTRY POST")
        return undo.amend(record, transaction, int(words[1]), words[2], typed)
    if typed:
        raise AffrayError(f"`{word}` rolls no dice", "Leave out the faces.")
    if not re.fullmatch("" if word == kinds.REVEAL else r"([1-9][0-9]{0,5})?", rest):
        usage = next(usage for usage in LOG_COMMANDS if usage.startswith(word))
        raise InvalidCommandError(f"cannot read what follows `{word}`", f"It stands alone: {usage}")
    if word != kinds.REVEAL:
        return undo.undo_or_redo(record, transaction, word, int(rest or 1))
    if not transaction.live.fight.over:
        cause = "the secret would give away the dice to come"
        raise IllegalCommandError(cause, "End the fight first, with `gm stop` if need be.")
    transaction.marks = transaction.marks._replace(revealed=True)
    transaction.add(kinds.REVEAL)
    return transaction


def _write(
    record: Record, transaction: Transaction, command: str, seat: str | None
) -> list[LogEntry]:
    """Append a transaction's entries to the log. The first one carries the command and its seat."""
    first, *rest = transaction.entries
    entries = [replace(first, command=command, seat=seat), *rest]
    record.log.append(entries)
    if first.state:
        record.remember(transaction.marks.head, transaction.live)
    return entries


def _cleaned(command: str) -> str:
    """A command with its spaces tidied. Raises if it is too long or has a control character."""
    if len(command) > limits.POST_LENGTH:
        cause = f"the post is past the limit of {limits.POST_LENGTH:,} characters"
        raise InvalidCommandError(cause, "Make it two.")
    command = "\n".join(" ".join(line.split()) for line in command.splitlines()).strip()
    if any(unicodedata.category(mark) in ("Cc", "Cs") for mark in command.replace("\n", "")):
        raise InvalidCommandError("the post holds a control character", "Type it again.")
    return command
