"""A fight that the server has open: one command at a time, streamed to all who watch."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar, cast

from affray.dice.typed_faces import TypedFace
from affray.errors import AffrayError, IllegalCommandError, StaleFightError
from affray.referee import gate
from affray.referee.names import called_in_full
from affray.referee.posted.playing import play_posted
from affray.referee.storage.database import Receipt
from affray.referee.storage.record import SPECTATOR, Record
from affray.referee.views.errors import without_hidden_names
from affray.referee.views.viewer import Viewer
from affray.reports.posted import Posted, posted_of
from affray.web.bodies import Json
from affray.web.errors import ForbiddenError
from affray.web.real_dice import GAME_MASTER, HeldMove, RealDice
from affray.web.seat_views import SeatView, SeatViews
from affray.web.store import Link
from affray.web.stored_fight import StoredFight

T = TypeVar("T")

MOST_STREAMS = 100  # for one link
_HEARTBEAT = 15  # seconds, so that a proxy keeps a quiet stream open


def _receipt_for(link: Link, key: str, *move: object) -> Receipt:
    """Each link has keys of its own. The host's share theirs, as each start makes a new one."""
    sender = link.role if link.role == "host" else link.id
    return Receipt(f"{sender} {key!a}", hashlib.sha256(ascii(move).encode()).hexdigest())


@dataclass(eq=False)
class _Watcher:
    """One open stream, and the latest view that there is to send on it."""

    link: Link
    wake_up: asyncio.Event
    view: SeatView


class Table:
    """One open fight, with its streams. Its record is read or changed only inside `run`."""

    def __init__(self, record: Record, dice: RealDice) -> None:
        """The record's log must be a StoredFight."""
        self.record, self._stored, self._dice = record, cast(StoredFight, record.log), dice
        self.watchers: set[_Watcher] = set()
        self._lock = asyncio.Lock()
        self._views = SeatViews(self.record)
        self._seats: tuple[int, dict[Link, str | None]] = 0, {}  # at one length of the log

    async def run(self, task: Callable[[], T]) -> T:
        """Run a task in a thread, one at a time for this fight, and then update every watcher."""

        def in_a_thread() -> T:
            self._catch_up()
            try:
                return task()
            finally:
                for watcher in watchers:
                    watcher.view = self.view_for(watcher.link)

        async def under_lock() -> T:
            async with self._lock:
                watchers.extend(self.watchers)
                try:
                    return await asyncio.to_thread(in_a_thread)
                finally:
                    self.wake_watchers()

        watchers: list[_Watcher] = []
        return await asyncio.shield(under_lock())  # the thread goes on even if the asker has gone

    def wake_watchers(self) -> None:
        """Make every stream check whether it has something to send, or must end."""
        for watcher in self.watchers:
            watcher.wake_up.set()

    def seat_of(self, link: Link) -> str | None:
        """Return a link's seat: None for a game master, or SPECTATOR if its fighter has gone."""
        if self._seats[0] != len(self._stored):
            self._seats = len(self._stored), {}
        seats = self._seats[1]
        if link not in seats:
            seats[link] = self._find_seat(link)
        return seats[link]

    def _find_seat(self, link: Link) -> str | None:
        if link.is_game_master:
            return None
        if link.fighter is not None and (name := self.record.name_now(link.fighter, link.seat)):
            return name
        if link.seat and called_in_full(self.record.live_fight().fight, link.seat):
            return link.seat
        return (link.seat and self.record.name_now(None, link.seat)) or SPECTATOR

    def view_for(self, link: Link) -> SeatView:
        """Return the fight as a link's seat sees it."""
        seat = self.seat_of(link)
        ids = [GAME_MASTER] if seat is None else [it.id for it in self._links_of(seat)]
        dice = {
            "real_dice": not self._dice.links.isdisjoint(ids),
            "roll": self._dice.as_seen_by(self.record.own(seat), seat),
        }
        return self._views.of(seat, self._fighters_of(self._stored.players), dice)

    def _links_of(self, seat: str | None) -> list[Link]:
        return [link for link in self._stored.players if self.seat_of(link) == seat]

    def _catch_up(self) -> None:
        self._stored.catch_up()
        self._drop_any_stale_move()

    def _drop_any_stale_move(self) -> None:
        if self._dice.held and self._dice.held.moment != self.record.live_fight().moment:
            self._dice.hold(None)

    def _fighters_of(self, players: Sequence[Link]) -> frozenset[int]:
        seats = {self.seat_of(link) for link in players}
        return frozenset(id for seat in seats for id in self.record.own(seat) or ())

    def do(
        self,
        link: Link,
        command: str,
        faces: tuple[TypedFace, ...] | None,
        version: str | None,
        key: str | None,
        asks_for_dice: bool = False,
    ) -> Json:
        """Do a command for a link, and return what changed in its view.

        It is refused if the seat no longer sees `version`. Sent again with its `key`, it is
        skipped. If it `asks_for_dice`, it is held while anyone who rolls real ones does so.
        """
        before, seat = self.view_for(link), self.seat_of(link)
        receipt = (
            None
            if key is None
            else _receipt_for(link, key, command, [each.face for each in faces or ()])
        )
        held = self._dice.held
        if receipt and (self._has_done(receipt) or (held and held.receipt == [*receipt])):
            return before.since(before)
        self._expect_free(link, version)
        is_held = asks_for_dice and faces is None and not held and gate.rolls_afresh(command)
        if is_held and self._dice.links:
            self._go_on(
                HeldMove(command, seat, receipt and [*receipt], self.record.live_fight().moment)
            )
        else:
            self._make(command, faces, seat, receipt)
        return self.view_for(link).since(before)

    def do_posted(
        self, link: Link, text: str, version: str | None, amending: int | None, dry_run: bool
    ) -> Posted:
        """Play a turn as it was posted, or a thread, for a link."""
        seat = self.seat_of(link)
        self._expect_free(link, version)
        with without_hidden_names(self.record, seat):
            reading = play_posted(self.record, text, seat, amending=amending, dry_run=dry_run)
        self._drop_any_stale_move()
        return posted_of(
            reading, [] if dry_run else Viewer(self.record, seat).lines(reading.entries)
        )

    def _expect_free(self, link: Link, version: str | None) -> None:
        """Raise if a link has missed something, or if a player's move waits for more dice."""
        held = self._dice.held
        if version not in (None, self.view_for(link).board["version"]):
            raise StaleFightError("the fight has moved on", "Nothing was changed. Look again.")
        if not link.is_game_master and held and held.seat is not None and held.faces:
            raise IllegalCommandError("a move is waiting for its dice", "Finish that one first.")

    def switch_real_dice(self, link: Link, is_on: bool) -> None:
        """Say whether a link's seat rolls real dice from now on."""
        seat = self.seat_of(link)
        for id in [GAME_MASTER] if seat is None else [it.id for it in self._links_of(seat)]:
            self._dice.switch(id, is_on)

    def answer_roll(self, link: Link, id: str, faces: Sequence[int] | None) -> None:
        """Give the faces that the held move waits for, and go on with it."""
        roll = self.view_for(link).board["roll"]
        if not roll:
            raise StaleFightError("that roll is no longer wanted", "Nothing was changed.")
        if not (roll["is_yours"] or link.is_game_master):
            raise ForbiddenError
        move = self._dice.answered(id, faces)
        try:
            self._go_on(move)
        except IllegalCommandError:  # a ruling has come between
            self._dice.hold(None)
            raise

    def cancel_roll(self, link: Link) -> None:
        """Drop the held move. Its sender may only until a die has been rolled for it."""
        roll = self.view_for(link).board["roll"]
        if roll and not roll["can_cancel"]:
            raise IllegalCommandError("dice have been rolled for it", "Ask the game master.")
        if roll:
            self._dice.hold(None)

    def _go_on(self, move: HeldMove) -> None:
        """Make a move if it has all its faces, and otherwise hold it for its next roll."""
        rolling = [link for link in self._stored.players if link.id in self._dice.links]
        played, by_hand = self._fighters_of(self._stored.players), self._fighters_of(rolling)
        with without_hidden_names(self.record, move.seat):
            move = self._dice.with_next_roll(self.record, move, played, by_hand)
        if not move.dice:
            receipt = Receipt(*move.receipt) if move.receipt else None
            self._make(move.command, move.typed, move.seat, receipt)
        self._dice.hold(move if move.dice else None)

    def _make(
        self,
        command: str,
        faces: tuple[TypedFace, ...] | None,
        seat: str | None,
        receipt: Receipt | None,
    ) -> None:
        self._stored.receipt = receipt
        try:
            with without_hidden_names(self.record, seat):
                gate.do(self.record, command, faces, seat)
        finally:
            self._stored.receipt = None
        self._drop_any_stale_move()

    def _has_done(self, receipt: Receipt) -> bool:
        """Whether this move was made before. Raises if its key was used for another."""
        earlier = self._stored.move_with(receipt.key)
        if earlier not in (None, receipt.move):
            cause = "that key was used for another move"
            raise AffrayError(cause, "Nothing was changed. Give each move a key of its own.")
        return earlier is not None

    async def watch(
        self, link: Link, may_go_on: Callable[[], Awaitable[bool]]
    ) -> AsyncIterator[Json | None]:
        """Yield each change in what a link's seat sees, or None as a heartbeat."""
        watcher, sent = _Watcher(link, asyncio.Event(), SeatView({}, [])), None
        self.watchers.add(watcher)
        now = asyncio.get_running_loop().time
        due = now() + _HEARTBEAT  # only sending resets this, or its timing would show a hidden move
        try:
            await self.run(lambda: None)
            while True:
                watcher.wake_up.clear()
                view = watcher.view
                if not await may_go_on():
                    return
                if sent is None or view.board["version"] != sent.board["version"]:
                    yield view.since(sent)
                    sent, due = view, now() + _HEARTBEAT
                try:
                    async with asyncio.timeout_at(due):
                        await watcher.wake_up.wait()
                except TimeoutError:
                    yield None
                    due = now() + _HEARTBEAT
        finally:
            self.watchers.discard(watcher)
