"""The fights that the server has open, kept up with what other programs do to them."""

import asyncio
from contextlib import suppress
from functools import partial

from affray.errors import AffrayError
from affray.referee.storage.record import Record
from affray.web.group_commit import GroupCommit
from affray.web.real_dice import RealDice
from affray.web.store import ServerStore
from affray.web.stored_fight import StoredFight
from affray.web.tables import Table

_POLL_EVERY = 0.5  # seconds between checks for what a terminal has done to the same fights
_MOST_IDLE = 200  # open fights that nobody watches


class OpenTables:
    """The open fights by id. Of those that nobody watches, only the latest used are kept."""

    def __init__(self, store: ServerStore) -> None:
        self._store, self._tables, self._is_closing = store, dict[int, Table](), False
        self._commits = GroupCommit(store.database)
        self._links_version: object = None

    async def open(self, fight: int) -> Table:
        """Return a fight's table, reading it from the database if it is not open."""
        if fight not in self._tables:
            opened = await asyncio.to_thread(self._read, fight)
            idle = [number for number, table in self._tables.items() if not table.watchers]
            for number in idle[:-_MOST_IDLE]:
                del self._tables[number]
            self._tables.setdefault(fight, opened)
        table = self._tables[fight] = self._tables.pop(fight)  # the latest used comes last
        return table

    def _read(self, fight: int) -> Table:
        self._store.name_of(fight)  # raises NotFoundError, which is a 404
        record = self._store.database.open_by_id(fight)
        dice = RealDice(self._store.real_dice(fight), partial(self._store.save_real_dice, fight))
        stored = StoredFight(fight, record.log, self._store, self._commits)
        return Table(Record(record.setup, stored, record.origin), dice)

    def close(self, fight: int) -> None:
        """Forget a fight that has been deleted, and end its streams."""
        if table := self._tables.pop(fight, None):
            table.wake_watchers()

    def is_open(self, fight: int, table: Table) -> bool:
        """Whether this is still the fight's table. One that was dropped hears of no more moves."""
        return self._tables.get(fight) is table and not self._is_closing

    def close_all(self) -> None:
        """End every stream, as the server stops."""
        self._is_closing = True
        for table in self._tables.values():
            table.wake_watchers()

    async def follow_other_programs(self) -> None:
        """Poll the database for ever, and pass on to watchers what other programs have done."""
        while True:
            await asyncio.sleep(_POLL_EVERY)
            with suppress(AffrayError):  # the next request will say what is wrong
                if await asyncio.to_thread(self._store.has_changed):
                    await asyncio.gather(*map(self._catch_up, await self._behind()))

    async def _behind(self) -> list[int]:
        """The watched fights whose logs have changed; or all of them, if any link has."""
        watched = [number for number, table in self._tables.items() if table.watchers]
        with suppress(AffrayError):
            lengths = await asyncio.to_thread(self._store.log_lengths)
            was = self._links_version
            self._links_version = await asyncio.to_thread(self._store.links_version)
            if was == self._links_version:
                known = {number: len(table.record.log) for number, table in self._tables.items()}
                return [number for number in watched if known.get(number) != lengths.get(number, 0)]
        return watched

    async def _catch_up(self, fight: int) -> None:
        try:
            await (await self.open(fight)).run(lambda: None)
        except AffrayError:  # the fight has been deleted
            self.close(fight)
