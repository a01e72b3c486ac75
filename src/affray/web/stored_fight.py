"""What a table keeps of its fight in memory, as each read of the database may wait for a commit."""

from collections.abc import Sequence

from affray.referee.storage.database import Receipt
from affray.referee.storage.log import PARTIAL, Log, LogEntry
from affray.web.group_commit import GroupCommit
from affray.web.store import Link, ServerStore


class StoredFight:
    """A saved fight's Log, players and receipts. Others' changes show only after `catch_up`."""

    def __init__(self, id: int, log: Log, store: ServerStore, commits: GroupCommit) -> None:
        self._id, self._log, self._store, self._commits = id, log, store, commits
        self._length, self._links_version = len(log), object()
        self._added: dict[int, LogEntry] = {}  # which need not be read back
        self._receipts: dict[str, str] | None = None  # each move by its key, once they are read
        self.players: list[Link] = []
        self.receipt: Receipt | None = None  # of the move being made, to save with its entries

    def __len__(self) -> int:
        return self._length

    def entry(self, number: int) -> LogEntry:
        return self._added.get(number) or self._log.entry(number)

    def append(self, entries: Sequence[LogEntry]) -> None:
        receipt = None if entries[0].kind == PARTIAL else self.receipt
        self._commits.append(self._id, entries, receipt)
        self._added |= {entry.number: entry for entry in entries}
        self._length = entries[-1].number
        if receipt and self._receipts is not None:
            self._receipts[receipt.key] = receipt.move

    def move_with(self, key: str) -> str | None:
        """Return the `move` of the receipt that was saved with a key, if any was."""
        if self._receipts is None:
            self._receipts = self._store.receipts(self._id)
        return self._receipts.get(key)

    def catch_up(self) -> None:
        """Read what has changed, in one query if nothing has. Raises if the fight is deleted."""
        with self._commits.reading():
            length, links_version = self._store.versions_for(self._id)
        if length != self._length:  # a receipt is only ever saved with entries
            self._length, self._receipts = len(self._log), None
        if links_version != self._links_version:
            self.players = [link for link in self._store.links(self._id) if link.role == "player"]
            self._links_version = links_version
