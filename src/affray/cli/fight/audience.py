"""Whose view of a fight a command prints, by --seat and --players."""

from dataclasses import asdict
from typing import Any, NamedTuple

from affray.cli.output import as_json
from affray.fight import Fight, View, view_of
from affray.referee.storage.log import LogEntry
from affray.referee.storage.record import SPECTATOR, Record
from affray.referee.views.viewer import Viewer
from affray.reports.board import board_text, changes_text
from affray.reports.markup import Format
from affray.reports.posts import join_parts, post_parts


class Audience(NamedTuple):
    """One seat's player, or all the players. With neither, it is the game master."""

    seat: str | None = None
    players: bool = False

    @property
    def _reader(self) -> str | None:
        return self.seat or (SPECTATOR if self.players else None)

    def view(self, fight: Fight) -> View:
        """Return the fight as this audience may see it."""
        return fight if self._reader is None else fight.seen_by(self._reader)

    def viewer(self, record: Record) -> Viewer:
        """Return the referee's filter on a record, for this audience."""
        return Viewer(record, self._reader)

    def print_outcome(
        self,
        name: str,
        record: Record,
        entries: list[LogEntry],
        format: Format,
        json: bool,
        more: dict[str, Any] | None = None,
    ) -> None:
        """Print what some new entries did, and how the fight then stands. JSON has `more` too."""
        viewer, first = self.viewer(record), entries[0].number
        board = viewer.board()
        if json:
            events = [asdict(line) for line in viewer.lines(entries)]
            history = [asdict(logged) for logged in viewer.history(first)]
            made = {"events": events, "entries": history}
            print(as_json({"name": name, **(more or {}), **asdict(board), **made}))
        elif format == "text":
            print(*filter(None, [changes_text(viewer, entries), board_text(board)]), sep="\n\n")
        else:  # what is marked up gets pasted, so it is the players' version
            post = view_of(View, record, name, self.seat or SPECTATOR).post(since=first)
            print(join_parts(post_parts(post, format)))
