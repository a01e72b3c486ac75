"""Holding a player to the faces that they typed, once a reply has depended on them.

"It still needs a d8" shows that the d20 was a hit. While anything is hidden, a player who could
then try another face would find the hidden number. So those faces are logged, and they stand.
"""

from collections.abc import Collection

from affray.dice.recorded import TYPED, Face
from affray.dice.typed_faces import checked_face
from affray.engine.flow import chooser
from affray.errors import IllegalCommandError
from affray.referee.narration import Line, SavedLine, dice_of
from affray.referee.storage.log import PARTIAL, POST, LogEntry
from affray.referee.storage.record import Record
from affray.referee.transaction import Transaction, Typed
from affray.words import fold


def open_partial(record: Record, own: Collection[int]) -> LogEntry | None:
    """The partial post that this seat must finish, if any. A secret ruling does not cancel it."""
    live, log = record.live_fight(), record.log
    if live.fight.over or chooser(live.fight).id not in own:
        return None
    for entry in map(log.entry, range(len(log), 0, -1)):
        if entry.kind == PARTIAL:
            is_same_choice = entry.told[0].about == [chooser(live.fight).id]
            return entry if is_same_choice else None
        if entry.kind != POST or any(live.screen.show(saved) for saved in entry.told):
            break
    return None


def expect_to_continue(partial: LogEntry, command: str, typed: Typed) -> None:
    """Raise unless this is the same post again, with no other face in place of one that stands."""
    is_same = fold(command) == fold(partial.command)
    for place, (given, face) in enumerate(zip(typed or (), partial.faces, strict=False), 1):
        roll = f"the {face.label} roll"
        is_same = is_same and checked_face(given, face.die, roll, f"typed die {place}") == face.face
    if not is_same:
        cause = f"`{partial.command}` stands{_so_far(partial.faces)}"
        raise IllegalCommandError(cause, "Give it again, with those faces and then the rest.")


def with_partial(before: Transaction, tried: Transaction, command: str) -> Transaction:
    """A copy of the transaction as it was `before`, with an entry for the faces that it used."""
    faces = [face for face in dice_of(tried.live.fight).faces if face.draw == TYPED]
    kept, live = before.copy(), before.live
    me = chooser(live.fight)
    line = Line(PARTIAL, f"{me.name}'s `{command}` stands{_so_far(faces)}.", [])
    told = [SavedLine(line, live.fight.round, live.turns, [me.id], {}, [])]
    kept.add(PARTIAL, dice=list(dice_of(tried.live.fight).as_typed), faces=faces, told=told)
    return kept


def has_gone_further(tried: Transaction, partial: LogEntry | None) -> bool:
    """Whether a refused post used any face that does not stand already."""
    faces = dice_of(tried.live.fight).faces
    return (
        sum(face.draw == TYPED for face in faces) > len(partial.faces) if partial else bool(faces)
    )


def _so_far(faces: list[Face]) -> str:
    shown = ", ".join(f"{face.face} ({face.die})" for face in faces)
    return f", with {shown} so far" if faces else ""
