"""A refereed fight, for a game or a bot to drive. It lives in memory, and prints nothing."""

import copy
import os
from dataclasses import asdict
from typing import Any, Self, TypeVar

from affray.dice.typed_faces import Faces, read_faces
from affray.encounter.encounter import Encounter
from affray.encounter.loader import Source, as_encounter
from affray.engine.schema.keys import read_effort, read_seed
from affray.errors import AffrayError, InvalidCommandError
from affray.referee import gate
from affray.referee.exports import Exported, export, export_text, playable, read_export
from affray.referee.gm.series import next_fight_command
from affray.referee.narration import Line
from affray.referee.posted.playing import play_posted
from affray.referee.statuses import Status, winner_of
from affray.referee.steps import AUTO_ONCE
from affray.referee.storage.record import SPECTATOR, Record
from affray.referee.views.chances import Chance
from affray.referee.views.maps import Coverage, Destination, ground_of
from affray.referee.views.options import Booking, Option, timeline_of
from affray.referee.views.viewer import Viewer
from affray.reports.best import Hint
from affray.reports.board import board_text
from affray.reports.files import write_file
from affray.reports.maps import BattleMap, battle_map
from affray.reports.posted import Posted, posted_of
from affray.reports.posts import Post, log_of, post_of
from affray.words import fold

V = TypeVar("V", bound="View")


class View:
    """A fight as one seat sees it. It follows the fight as that goes on."""

    _record: Record
    _seat_name: str | None = None  # as it was given
    _fighter: int | None = None  # its id, so that the seat follows a fighter who is renamed
    _name = "fight"

    @property
    def _seat(self) -> str | None:
        if self._fighter is None or self._seat_name is None:
            return self._seat_name
        return self._record.name_now(self._fighter, self._seat_name) or self._seat_name

    @property
    def _viewer(self) -> Viewer:
        return Viewer(self._record, self._seat)

    @property
    def chooser(self) -> str | None:
        """The name of whoever must choose now; None once the fight is over."""
        return next(iter(self._viewer.order(self._record.live_fight())), None)

    @property
    def choices(self) -> list[str]:
        """The legal commands. Where one takes an amount, others than those listed may be legal."""
        return self._viewer.choices(self._record.live_fight())

    @property
    def options(self) -> list[Option]:
        """The same commands as data, each with its `verb`, `item`, `target`, `label` and `cost`."""
        return self._viewer.options(self._record.live_fight())

    @property
    def timeline(self) -> list[Booking] | None:
        """The turns and castings to come, each with its `step`; None in a game with no timeline."""
        return timeline_of(self._record.live_fight().fight, self._viewer.screen())

    @property
    def winner(self) -> str | None:
        """The winning side; None while the fight is open, and for a draw."""
        live = self._record.live_fight()
        return winner_of(live.encounter, live.fight)

    @property
    def fighters(self) -> list[Status]:
        """The status of each fighter whom the seat can see."""
        return self._viewer.fighters(self._record.live_fight())

    @property
    def events(self) -> list[Line]:
        """All that has happened, and has not been undone."""
        return self._viewer.events()

    @property
    def hash(self) -> str:
        """The hash of the dice's secret. Publish it at the start, to check the dice at the end."""
        return self._record.setup.hash

    def chances(self) -> dict[str, Chance]:
        """For attacks and defences, by command: the chance that each `hurts`, and its `damage`."""
        return self._viewer.chances()

    def hint(self, *, effort: int | None = None) -> Hint:
        """Each choice with its chance of winning: exact in a small fight, and else searched for."""
        return Hint(**vars(self._viewer.advice(read_effort(effort))))

    def post(
        self,
        *,
        turn: int | None = None,
        round: int | None = None,
        since: int | None = None,
        map: bool = False,
    ) -> Post:
        """The text of the last command, or of a `turn` or `round`, or of all `since` an entry.

        For a turn or a round, -1 is the latest. With `map`, it ends with the fight's map, if any.
        """
        viewer, asked = self._viewer, [each for each in (turn, round, since) if each is not None]
        if len(asked) > 1:
            cause = "a post is one turn, one round, or all since one entry"
            raise AffrayError(cause, "Ask for one.")
        if turn is not None:
            return post_of(viewer.turn(turn), map)
        if round is not None:
            return post_of(viewer.round(round), map)
        return post_of(viewer.latest() if since is None else viewer.since(since), map)

    def map(self) -> BattleMap:
        """The map with the fighters whom the seat can see. Raises if the fight is on the line."""
        return battle_map(ground_of(self._record.live_fight().fight), self.fighters)

    def reachable(self) -> list[Destination]:
        """Each `cell` of the map that the chooser can move to, with its `length` and `command`."""
        return self._viewer.reachable()

    def area(self, command: str | Option) -> Coverage:
        """The `cells` and the `fighters` that a command such as `fireball at C3` would cover."""
        return self._viewer.area(_command_in(command))

    def log(self) -> Post:
        """The text of every entry, the undone ones too."""
        return log_of(self._viewer.history(), self._viewer.board())

    def to_dict(self) -> dict[str, Any]:
        """How the fight stands, as JSON data."""
        return asdict(self._viewer.board())

    def export(self) -> dict[str, Any]:
        """The fight as JSON data. The game master's holds everything, even the dice to come."""
        return export(self._name, self._record, self._seat)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Export the fight to a file. One that is there is replaced only by a whole new one."""
        write_file(path, export_text(self._name, self._record, self._seat), replace=True)

    def __str__(self) -> str:
        return board_text(self._viewer.board())


class Fight(View):
    """A refereed fight, as the game master sees and runs it."""

    def __init__(
        self, encounter: Encounter | Source, *, seed: int | None = None, dice: Faces | None = None
    ) -> None:
        """Begin a fight. Without a seed, its dice cannot be foreseen.

        `dice` are the faces of any rolls that it makes as it begins.
        """
        self._record = gate.new_record(as_encounter(encounter), read_seed(seed))
        gate.begin(self._record, typed=None if dice is None else read_faces(dice))

    @classmethod
    def load(cls, exported: Exported) -> Self:
        """Open a fight from `export()`, or from a file written by `save` or `fight export`."""
        whole = read_export(exported)
        return view_of(cls, playable(whole), whole.name)

    @property
    def position(self) -> int:
        """The number of the log's last entry."""
        return len(self._record.log)

    def do(
        self,
        command: str | Option | None = None,
        *,
        dice: Faces | None = None,
        seat: str | None = None,
        expect: int | None = None,
        dry_run: bool = False,
    ) -> list[Line]:
        """Apply a post, an option or else the chooser's tactics. Return what `seat` sees happen.

        `dice` are all the faces that it rolls, in order. `seat` is the fighter or side for whom
        a player posts, and `expect` the `position` that they saw. What raises has changed nothing.
        """
        post, seat = AUTO_ONCE if command is None else _command_in(command), _seat_in(seat)
        record = gate.draft(self._record, seat) if dry_run else self._record
        typed = None if dice is None else read_faces(dice)
        entries = gate.do(record, post, typed, seat, expect)
        return Viewer(record, seat).lines(entries)

    def do_posted(
        self, text: str, *, seat: str | None = None, amend: int | None = None, dry_run: bool = False
    ) -> Posted:
        """Read a turn as it was posted, with its markup and prose, or a whole thread; and play it.

        A post that comes early waits for its turn. `amend` is the entry that it replaces.
        """
        text, seat = _text(text, "a post", "Give it as one string."), _seat_in(seat)
        reading = play_posted(self._record, text, seat, amending=amend, dry_run=dry_run)
        return posted_of(
            reading, [] if dry_run else Viewer(self._record, seat).lines(reading.entries)
        )

    def next(
        self, encounter: Encounter | Source | None = None, *, dice: Faces | None = None
    ) -> list[Line]:
        """Once the fight is over, take its party on to the series's next stage, or to `encounter`.

        The log goes on, and `undo` comes back. It returns what happens as that fight begins.
        """
        return self.do(next_fight_command(self._record.origin, encounter), dice=dice)

    def seen_by(self, seat: str = SPECTATOR) -> View:
        """A view without what is hidden from the players, or from a fighter's or side's player."""
        self._record.own(_seat_in(seat))
        return view_of(View, self._record, self._name, seat)

    def survivors(self, side: str | None = None, *, fallen: bool = False) -> str:
        """The standing fighters, with their wounds, as a file for an encounter to `include`.

        With `fallen`, it has the fallen of their sides too, on 1 health.
        """
        from affray.referee.views.survivors import survivors_file

        return survivors_file(self._record.live_fight(), side, fallen)

    def copy(self) -> Self:
        """A fight that goes on apart from this one, with the same dice to come."""
        twin = copy.copy(self)
        twin._record = self._record.copy()
        return twin


def _text(given: object, what: str, fix: str) -> str:
    if isinstance(given, str):
        return given
    raise InvalidCommandError(f"{what} is text, not a value of type {type(given).__name__}", fix)


def _command_in(given: object) -> str:
    """A number is refused, as a list in Python counts from 0 and the prompt's from 1."""
    if isinstance(given, Option):
        return given.command
    return _text(given, "a command", "Give one of `choices`, or one of `options`.")


def _seat_in(given: object) -> str | None:
    return None if given is None else _text(given, "a seat", "Give a fighter's or a side's name.")


def view_of(kind: type[V], record: Record, name: str, seat: str | None = None) -> V:
    """A View or a Fight over a record that already exists, as `seat` sees it."""
    view = kind.__new__(kind)
    view._record, view._name, view._seat_name = record, name, seat
    if seat:
        named = (me.id for me in record.live_fight().fight.fighters if fold(me.name) == fold(seat))
        view._fighter = next(named, None)
    return view


def record_of(view: View) -> Record:
    """The record behind a View or a Fight, which is no part of their public surface."""
    return view._record


def name_of(view: View) -> str:
    """The name under which a View's or a Fight's record was saved or exported."""
    return view._name
