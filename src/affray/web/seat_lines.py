"""A fight's log as one seat's page shows it, kept up as the log grows."""

import hashlib
from collections.abc import Hashable

from affray.referee.narration import ActionTitle, Line
from affray.referee.storage import log as kinds
from affray.referee.storage.log import Log, LogEntry, every_entry, is_superseded, standing
from affray.referee.views.viewer import Viewer
from affray.reports.posts import title_of
from affray.web.bodies import Json
from affray.web.json_text import json_line


class SeatLines:
    """One seat's `lines`. An entry's are written once, until what is hidden changes."""

    def __init__(self) -> None:
        self.lines: list[Json] = []
        self._digest = hashlib.sha256()
        self._length = 0  # of the log, when it was last read
        self._hidden: Hashable = None  # the screen and the names that `_written` were made under
        self._written: dict[tuple[int, bool], tuple[list[Json], bytes]] = {}

    def catch_up(self, viewer: Viewer) -> None:
        """Read the new entries; or the whole log again, if they change any earlier line."""
        log, live = viewer.record.log, viewer.record.live_fight()
        hidden = live.screen, tuple(me.name for me in live.fight.fighters)
        if hidden != self._hidden:
            self._hidden, self._written, self._length = hidden, {}, 0
        if self._length and _only_goes_on(log, self._length):
            lines, digest = self.lines.copy(), self._digest.copy()
            shown = [(entry, False) for entry in every_entry(log, self._length + 1)]
        else:
            lines, digest = [], hashlib.sha256()
            active = {entry.number for entry in standing(log)}
            entries = (entry for entry in every_entry(log) if not is_superseded(log, entry))
            shown = [(it, it.state is not None and it.number not in active) for it in entries]
        for entry, is_undone in shown:
            key = entry.number, is_undone
            if key not in self._written:
                entry_lines = _entry_lines(viewer, entry, is_undone)
                self._written[key] = entry_lines, _as_bytes(entry_lines)
            entry_lines, as_bytes = self._written[key]
            lines += entry_lines
            if entry.kind != kinds.PARTIAL:  # so that its post can be finished on the same version
                digest.update(as_bytes)
        self.lines, self._digest, self._length = lines, digest, len(log)

    def version_with(self, board: Json) -> str:
        """A digest of these lines and a board, which changes just when either does."""
        digest = self._digest.copy()
        digest.update(json_line(board).encode())
        return digest.hexdigest()[:16]


def title_json(title: ActionTitle | None) -> Json | None:
    """Who does what to whom, without their ids, from which a player could count the hidden."""
    if title is None:
        return None
    return {"actor": title.actor, "label": title.label, "target": title.target}


def _only_goes_on(log: Log, length: int) -> bool:
    """Whether the entries after the first `length` undo, redo and supersede nothing."""
    last = log.entry(length)
    head = last.marks.head
    for entry in every_entry(log, length + 1):
        if entry.state is None or (entry.follows, entry.marks.head) != (head, entry.number):
            return False
        head = entry.number
    return last.kind != kinds.PARTIAL


def _as_bytes(lines: list[Json]) -> bytes:
    """Lines for the digest, with no trace of where entries end, which a player may not know."""
    return f"{json_line(lines)[1:-1]},".encode() if lines else b""


def _entry_lines(viewer: Viewer, entry: LogEntry, undone: bool) -> list[Json]:
    """An entry's lines. Each that starts a card of the log has a `card`, with any title."""
    logged = viewer.logged(entry, undone)
    titles = {saved.line.text: saved.opens for saved in viewer.saved_lines(entry) if saved.opens}
    lines = []
    for index, line in enumerate(logged.lines):
        card = title_json(titles.get(line.text))
        lines.append(_line_json(line) | {"undone": undone, "card": card or (None if index else {})})
    if viewer.is_game_master and entry.kind != kinds.AUTOPLAY:
        can_amend = bool(entry.state) and entry.kind != kinds.BEGIN and not undone
        post = {"number": entry.number, "post": "; ".join(entry.steps) if can_amend else None}
        lines.insert(0, {"kind": "entry", "text": title_of(logged), "undone": undone} | post)
    return lines


def _line_json(line: Line) -> Json:
    return vars(line) | {"rolls": list(map(vars, line.rolls))}
