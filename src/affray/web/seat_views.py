"""A fight as one seat's page shows it. It is made from the referee's views, and nothing else."""

import hashlib
import json
from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass, field, replace

from affray.engine.flow import chooser
from affray.referee.live_fight import LiveFight
from affray.referee.storage import log as kinds
from affray.referee.storage.log import LogEntry, every_entry, is_superseded, standing
from affray.referee.storage.record import Record
from affray.referee.views.viewer import Board, Viewer
from affray.reports.posts import title_of
from affray.web.bodies import Json


@dataclass(frozen=True)
class SeatView:
    """What one seat sees of a fight at one moment: the board, and every line of the log."""

    board: Json  # with `version`, which changes just when what the seat sees does
    lines: list[Json]

    def since(self, earlier: "SeatView | None") -> Json:
        """Return the board and the new lines. `keep` is how many earlier lines still hold."""
        kept = 0
        for old, new in zip(earlier.lines if earlier else (), self.lines, strict=False):
            if old is not new and old != new:
                break
            kept += 1
        return self.board | {"keep": kept, "lines": self.lines[kept:]}


@dataclass
class SeatViewCache:
    """One seat's latest view. An entry's lines are written once, until what is hidden changes."""

    seat: str | None
    made_for: tuple[object, ...] = ()  # the log's length, and the arguments of `current`
    view: SeatView = SeatView({}, [])
    _hidden: Hashable = None  # the screen and the names that `_lines` were written under
    _lines: dict[tuple[int, bool], tuple[list[Json], bytes]] = field(default_factory=dict)

    def current(self, record: Record, played: frozenset[int], dice: Json) -> SeatView:
        """Return the seat's view of the record.

        `played` are the fighters who have a player, and `dice` is what it sees of any real dice.
        """
        if self.made_for == (len(record.log), played, dice):
            return self.view
        viewer, live, own = Viewer(record, self.seat), record.live_fight(), record.own(self.seat)
        hidden = live.screen, tuple(me.name for me in live.fight.fighters)
        if hidden != self._hidden:
            self._hidden, self._lines = hidden, {}
        standing_numbers = {entry.number for entry in standing(record.log)}
        lines, digest = [], hashlib.sha256()
        for entry in every_entry(record.log):
            if is_superseded(record.log, entry):
                continue
            is_undone = entry.state is not None and entry.number not in standing_numbers
            key = entry.number, is_undone
            if key not in self._lines:
                entry_lines = _entry_lines(viewer, entry, is_undone)
                self._lines[key] = entry_lines, "".join(map(json.dumps, entry_lines)).encode()
            entry_lines, as_bytes = self._lines[key]
            lines += entry_lines
            if entry.kind != kinds.PARTIAL:  # so that its post can be finished on the same version
                digest.update(as_bytes)

        board = viewer.board()
        is_theirs = not board.over and (own is None or chooser(live.fight).id in own)
        is_a_players = not board.over and chooser(live.fight).id in played
        board = board if is_theirs else replace(board, choices=[], options=[], question=None)
        menu = viewer.menu() if is_theirs else None
        board_json = asdict(board) | dice
        board_json |= {
            "menu": [asdict(item) for item in menu.items()] if menu else [],
            "sides": _sides_in_sight(live.encounter.sides, board),
            "rests": live.fight.system.rests if viewer.is_game_master else (),
            "screened": _screened(live) if viewer.is_game_master else {},
            "your_choice": is_theirs,
            "waiting_for": board.waiting_for if is_theirs or is_a_players else None,
            "is_a_defence": is_theirs and chooser(live.fight).id != live.fight.turn,
            "is_a_players": is_a_players and viewer.is_game_master,
            "yours": [live.fight.fighters[id].name for id in sorted(own or ())],
            "has_hints": not viewer.screen(),
        }
        digest.update(json.dumps(board_json).encode())
        self.view = SeatView(board_json | {"version": digest.hexdigest()[:16]}, lines)
        self.made_for = len(record.log), played, dice
        return self.view


def _sides_in_sight(sides: Sequence[str], board: Board) -> list[str]:
    seen = {fighter.side for fighter in board.fighters}
    return [side for side in sides if side in seen]


def _screened(live: LiveFight) -> dict[str, list[str]]:
    """The names of the fighters to whom each of the game master's switches applies."""
    screen, fighters = live.screen, live.fight.fighters
    switches = {"hidden": screen.hidden, "veiled": screen.veiled, "masked": screen.masked}
    switches |= {"bloodied": screen.bloodied, "autoplayed": live.autoplayed}
    return {switch: [fighters[id].name for id in ids] for switch, ids in switches.items()}


def _entry_lines(viewer: Viewer, entry: LogEntry, undone: bool) -> list[Json]:
    """An entry's lines. Each that starts a card of the log has a `card`, with any title."""
    logged = viewer.logged(entry, undone)
    titles = {saved.line.text: saved.opens for saved in viewer.saved_lines(entry) if saved.opens}
    lines = []
    for index, line in enumerate(logged.lines):
        title = titles.get(line.text)
        card = title and {"actor": title.actor, "label": title.label, "target": title.target}
        lines.append(asdict(line) | {"undone": undone, "card": card or (None if index else {})})
    if viewer.is_game_master and entry.kind != kinds.AUTOPLAY:
        can_amend = bool(entry.state) and entry.kind != kinds.BEGIN and not undone
        post = {"number": entry.number, "post": "; ".join(entry.steps) if can_amend else None}
        lines.insert(0, {"kind": "entry", "text": title_of(logged), "undone": undone} | post)
    return lines
