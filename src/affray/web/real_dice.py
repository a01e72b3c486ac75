"""Real dice at a shared table. A move waits while each roller in turn is asked for their faces."""

import secrets
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass, field, replace

from affray.dice.typed_faces import TypedFace, checked_face
from affray.errors import AffrayError, MissingFaceError, StaleFightError
from affray.referee import gate
from affray.referee.gm.commands import SECRETLY
from affray.referee.storage.record import Record
from affray.web.bodies import Json
from affray.web.seat_lines import title_json
from affray.words import plural

GAME_MASTER = 0  # in place of a link's id, for all the links that rule the fight


@dataclass(frozen=True)
class HeldMove:
    """A move that is not yet made, with its faces so far and the roll that it waits for."""

    command: str
    seat: str | None
    receipt: list[str] | None
    moment: list[int]  # the choice at which it was sent
    faces: list[int | None] = field(default_factory=list)  # None for one that affray rolls
    id: str = ""  # of the roll
    roll: str = ""  # such as "Ada's attack roll"
    dice: list[str] = field(default_factory=list)
    roller: int | None = None  # the fighter whose player must roll; None for the game master
    action: Json | None = None  # what it is rolled for, as a card of the log is titled

    @property
    def typed(self) -> tuple[TypedFace, ...] | None:
        """Its faces as the referee takes them. None if affray rolls them all."""
        is_typed = any(face is not None for face in self.faces)
        return tuple(map(TypedFace, self.faces)) if is_typed else None


class RealDice:
    """Which of a fight's links roll real dice, and the move that waits for some. Both are saved."""

    def __init__(self, state: Json, save: Callable[[Json], None]) -> None:
        self.links: set[int] = set(state.get("links", ()))
        self.held = HeldMove(**state["held"]) if state.get("held") else None
        self._save = save

    def switch(self, link: int, is_on: bool) -> None:
        self._keep(self.links - {link} | ({link} if is_on else set()), self.held)

    def hold(self, move: HeldMove | None) -> None:
        if move != self.held:
            self._keep(self.links, move)

    def _keep(self, links: set[int], held: HeldMove | None) -> None:
        self._save({"links": sorted(links), "held": held and asdict(held)})
        self.links, self.held = links, held

    def with_next_roll(
        self, record: Record, move: HeldMove, played: Collection[int], by_hand: Collection[int]
    ) -> HeldMove:
        """Try a move out, and return it with the roll that it must wait for, if there is one.

        `played` are the fighters who have a player, and `by_hand` those whose player rolls dice.
        """
        live, faces = record.live_fight(), list(move.faces)
        actor = move.moment[-1]
        is_secret = move.seat is None and (
            SECRETLY in move.command.lower().split() or actor in live.screen.hidden
        )
        while True:
            try:
                gate.do(record.as_of_now(), move.command, tuple(map(TypedFace, faces)), move.seat)
            except MissingFaceError as missing:
                roller, dice = missing._roller, list(missing._dice)
                asked = replace(move, faces=faces, id=secrets.token_hex(6), roll=missing.roll)
                asked = replace(asked, action=title_json(missing._action))
                if roller in by_hand and not is_secret:
                    return replace(asked, dice=dice, roller=roller)
                stands_in = move.seat is None and (is_secret or roller == actor)
                if GAME_MASTER in self.links and (stands_in or roller not in played):
                    return replace(asked, dice=dice, roller=None)
                faces += [None] * len(dice)
            else:
                return replace(move, faces=faces, dice=[])

    def answered(self, id: str, faces: Sequence[int] | None) -> HeldMove:
        """The held move with the faces of its awaited roll. None leaves them to affray."""
        move = self.held
        if move is None or move.id != id:
            raise StaleFightError("that roll is no longer wanted", "Nothing was changed.")
        if faces is None:
            return replace(move, faces=[*move.faces, *[None] * len(move.dice)])
        if len(faces) != len(move.dice):
            cause = f"{move.roll} has {plural(len(move.dice), 'face')}, and not {len(faces)}"
            raise AffrayError(cause, "Give one for each die.")
        pairs = enumerate(zip(faces, move.dice, strict=True), 1)
        read = [checked_face(TypedFace(it), die, move.roll, f"die {n}") for n, (it, die) in pairs]
        return replace(move, faces=[*move.faces, *read])

    def as_seen_by(self, own: Collection[int] | None, seat: str | None) -> Json | None:
        """The roll that is awaited, for the game master, its roller and the move's sender alone."""
        move = self.held
        if move is None:
            return None
        is_theirs = move.roller is None if own is None else move.roller in own
        if not (is_theirs or own is None or seat == move.seat):
            return None
        is_open = is_theirs or own is None or move.roller is not None
        return {
            "id": move.id,
            "roll": move.roll if is_open else "the game master's roll",
            "action": move.action if is_open else None,
            "dice": move.dice if is_theirs or own is None else [],
            "is_yours": is_theirs,
            "can_cancel": own is None or (seat == move.seat and not move.faces),
        }
