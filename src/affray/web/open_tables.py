"""The fights that the server has open, kept up with what other programs do to them."""

import asyncio
from contextlib import suppress
from functools import partial

from affray.errors import AffrayError
from affray.web.real_dice import RealDice
from affray.web.store import ServerStore
from affray.web.tables import Table

_POLL_EVERY = 0.5  # seconds between checks for what a terminal has done to the same fights
_MOST_OPEN = 200


class OpenTables:
    """The open fights by id. Past a limit, those that nobody watches are dropped."""

    def __init__(self, store: ServerStore) -> None:
        self._store, self._tables, self._is_closing = store, dict[int, Table](), False

    async def open(self, fight: int) -> Table:
        """Return a fight's table, reading it from the database if it is not open."""
        if fight not in self._tables:
            opened = await asyncio.to_thread(self._read, fight)
            idle = [number for number, table in self._tables.items() if not table.watchers]
            for number in idle[: max(0, len(self._tables) - _MOST_OPEN)]:
                del self._tables[number]
            self._tables.setdefault(fight, opened)
        return self._tables[fight]

    def _read(self, fight: int) -> Table:
        self._store.name_of(fight)  # raises NotFoundError, which is a 404
        record = self._store.database.open_by_id(fight)
        dice = RealDice(self._store.real_dice(fight), partial(self._store.save_real_dice, fight))
        return Table(record, partial(self._store.links, fight), dice)

    def close(self, fight: int) -> None:
        """Forget a fight that has been deleted, and end its streams."""
        if table := self._tables.pop(fight, None):
            table.wake_watchers()

    def is_open(self, fight: int) -> bool:
        return fight in self._tables and not self._is_closing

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
                    watched = [number for number, table in self._tables.items() if table.watchers]
                    await asyncio.gather(*map(self._catch_up, watched))

    async def _catch_up(self, fight: int) -> None:
        try:
            await (await self.open(fight)).run(lambda: None)
        except AffrayError:  # the fight has been deleted
            self.close(fight)
