"""A fight as one seat's page shows it. It is made from the referee's views, and nothing else.

Records become JSON data by `vars`, as `asdict` copies every value and is many times slower. So
views share their parts, and nobody may change one.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from affray.engine.flow import chooser
from affray.referee.live_fight import LiveFight
from affray.referee.screen import Screen
from affray.referee.storage.record import Record
from affray.referee.views.viewer import Board, Viewer
from affray.web.bodies import Json
from affray.web.seat_lines import SeatLines


@dataclass(frozen=True)
class SeatView:
    """What one seat sees of a fight at one moment: the board, and every line of the log."""

    board: Json  # with `version`, which changes just when what the seat sees does
    lines: list[Json]

    def since(self, earlier: "SeatView | None") -> Json:
        """Return the board and the new lines. `keep` is how many earlier lines still hold."""
        old = earlier.lines if earlier else []
        kept = min(len(old), len(self.lines))
        if old[:kept] != self.lines[:kept]:
            kept = next(index for index in range(kept) if old[index] != self.lines[index])
        return self.board | {"keep": kept, "lines": self.lines[kept:]}


class SeatViews:
    """The latest views of one fight. Seats from whom the same is hidden share the work."""

    def __init__(self, record: Record) -> None:
        self._record, self._lines = record, defaultdict[str | None, SeatLines](SeatLines)
        self._length = 0  # of the log that the rest were made from
        self._views: dict[str | None, tuple[tuple[frozenset[int], Json], SeatView]] = {}
        self._boards: dict[Hashable, Json] = {}
        self._choices: dict[Screen, Json] = {}

    def of(self, seat: str | None, played: frozenset[int], dice: Json) -> SeatView:
        """Return a seat's view.

        `played` are the fighters who have a player, and `dice` is what it sees of any real dice.
        """
        if self._length != (length := len(self._record.log)):
            self._length, self._views, self._boards, self._choices = length, {}, {}, {}
        if seat not in self._views or self._views[seat][0] != (played, dice):
            viewer, lines = Viewer(self._record, seat), self._lines[seat]
            lines.catch_up(viewer)
            board = self._board(viewer, seat, played, dice)
            view = SeatView(board | {"version": lines.version_with(board)}, lines.lines)
            self._views[seat] = (played, dice), view
        return self._views[seat][1]

    def _board(self, viewer: Viewer, seat: str | None, played: frozenset[int], dice: Json) -> Json:
        live, own, screen = self._record.live_fight(), self._record.own(seat), viewer.screen()
        fight = live.fight
        is_theirs = not fight.over and (own is None or chooser(fight).id in own)
        is_a_players = not fight.over and chooser(fight).id in played
        if (outlook := viewer.outlook()) not in self._boards:
            self._boards[outlook] = _board_json(viewer.board(with_choices=False))
        if is_theirs and screen not in self._choices:
            self._choices[screen] = _choices_json(viewer, live)
        board = self._boards[outlook]
        return {
            **board,
            **dice,
            **(self._choices[screen] if is_theirs else {"menu": []}),
            "sides": _sides_in_sight(live.encounter.sides, board["fighters"]),
            "rests": fight.system.rests if viewer.is_game_master else (),
            "screened": _screened(live) if viewer.is_game_master else {},
            "your_choice": is_theirs,
            "waiting_for": board["waiting_for"] if is_theirs or is_a_players else None,
            "is_a_defence": is_theirs and chooser(fight).id != fight.turn,
            "is_a_players": is_a_players and viewer.is_game_master,
            "yours": [fight.fighters[id].name for id in sorted(own or ())],
            "has_hints": not screen,
        }


def _board_json(board: Board) -> Json:
    return vars(board) | {
        "fighters": list(map(vars, board.fighters)),
        "timeline": None if board.timeline is None else list(map(vars, board.timeline)),
        "map": board.map and vars(board.map),
    }


def _choices_json(viewer: Viewer, live: LiveFight) -> Json:
    """What only a seat that may choose is told. It depends on nothing but the seat's screen."""
    options, menu = viewer.options(live), viewer.menu()
    items = menu.items() if menu else []
    return {
        "choices": [option.command for option in options],
        "options": list(map(vars, options)),
        "question": viewer.question(live),
        "menu": [vars(item) | {"settings": list(map(vars, item.settings))} for item in items],
    }


def _sides_in_sight(sides: Sequence[str], fighters: list[Json]) -> list[str]:
    seen = {fighter["side"] for fighter in fighters}
    return [side for side in sides if side in seen]


def _screened(live: LiveFight) -> dict[str, list[str]]:
    """The names of the fighters to whom each of the game master's switches applies."""
    screen, fighters = live.screen, live.fight.fighters
    switches = {"hidden": screen.hidden, "veiled": screen.veiled, "masked": screen.masked}
    switches |= {"bloodied": screen.bloodied, "autoplayed": live.autoplayed}
    return {switch: [fighters[id].name for id in ids] for switch, ids in switches.items()}
