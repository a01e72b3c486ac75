"""What the bot says. Users' text is escaped in it, and only a named user can be pinged by it."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import discord

from affray.bot import limits
from affray.bot.choices import PRIVATE_CHOICE, Controls, action_buttons
from affray.bot.table import Due, Table
from affray.errors import AffrayError
from affray.referee.narration import Line
from affray.referee.storage.record import SPECTATOR
from affray.referee.views.viewer import Board, Viewer
from affray.reports.fight_rows import row_of, status_rows
from affray.reports.maps import BattleMap, battle_map
from affray.reports.markup import TextRow, render, split
from affray.reports.posts import secret_lines, whose_turn

_PICTURE = "map.png"
_MOST_PARTS = 8  # messages of narration at once, as tactics may play hundreds of turns


@dataclass(frozen=True)
class Message:
    """One message to send."""

    text: str
    pinged: int | None = None
    title: str = ""  # of its embed
    status: str = ""  # the embed's text
    map: BattleMap | None = None
    controls: Controls | None = None

    def arguments(self, picture: bytes | None) -> dict[str, Any]:
        """What discord.py's `send` takes for it. `picture` is its map as a PNG."""
        users = [discord.Object(self.pinged)] if self.pinged else False
        mentions = discord.AllowedMentions(everyone=False, roles=False, users=users)
        given: dict[str, Any] = {"content": self.text, "allowed_mentions": mentions}
        if self.status:
            given["embed"] = discord.Embed(title=self.title, description=self.status)
        if picture:
            given["file"] = discord.File(io.BytesIO(picture), _PICTURE)
            given["embed"].set_image(url=f"attachment://{_PICTURE}")
        return given | ({"view": self.controls.view()} if self.controls else {})


def said(*lines: str) -> list[Message]:
    """Plain lines as messages."""
    return _parts([TextRow("plain", line) for line in lines])


def refusal_of(error: AffrayError) -> list[Message]:
    cause = f"{error.place}: {error.cause}" if error.place else error.cause
    return said(f"{cause[0].upper()}{cause[1:]}.", *error.fix.splitlines())


def narrated(lines: Sequence[Line]) -> list[Message]:
    return _parts([*map(row_of, lines)])


def _parts(rows: Sequence[TextRow]) -> list[Message]:
    parts = split(rows, "markdown", limits.MESSAGE) if rows else []
    if len(parts) > _MOST_PARTS:
        parts[1 : 2 - _MOST_PARTS] = ["*Much is left out here. The fight's log has it all.*"]
    return [Message(part) for part in parts]


def board_message(board: Board, text: str = "", with_hash: bool = False) -> Message:
    """A board's status and its map. A status that is too long ends in how many are left out."""
    rows = status_rows(board.fighters)
    secrets = [TextRow("plain", it) for it in secret_lines(board) if with_hash or board.secret]
    first, *rest = split([*secrets, *rows], "markdown", limits.EMBED_TEXT - 100)
    left_out = sum(part.count("\n") + 1 for part in rest)
    title = ", ".join(filter(None, (board.stage, f"Round {board.round}")))
    drawn = battle_map(board.map, board.fighters) if board.map else None
    status = first + f"\n*And {left_out} more.*" * bool(rest)
    return Message(text, None, render([TextRow("plain", title)], "markdown")[:256], status, drawn)


def choosing_message(table: Table, user: int) -> Message:
    """The choices of whoever is due, for one user who may make them."""
    viewer = table.viewer_for(user)
    board, menu = viewer.board(), viewer.menu()
    controls = action_buttons(table, menu) if menu else None
    return replace(said(board.question or f"{board.chooser}'s turn.")[0], controls=controls)


def asked_of(table: Table) -> str:
    """A text that changes just when the channel needs new buttons, or another ping."""
    due = table.due()
    return f"{due.user} {table.moment() * due.is_open}" if due else "over"


def news_of(table: Table) -> list[Message]:
    """What everyone may know of the entries that the channel has yet to hear of, and who is due.

    It is nothing if only hidden things have happened.
    """
    viewer, told = Viewer(table.record, SPECTATOR), table.binding.told
    rows = [row_of(it, logged.undone) for logged in viewer.history(told + 1) for it in logged.lines]
    board = viewer.board()
    is_revealed = board.secret and told < len(table.record.log)
    if not (rows or is_revealed) and asked_of(table) == table.binding.asked:
        return []
    status = board_message(board, with_hash=told == 0)
    return [*_parts(rows), _with_a_call(status, table, viewer, table.due())]


def _with_a_call(status: Message, table: Table, viewer: Viewer, due: Due | None) -> Message:
    """The status, with a ping and buttons for whoever must choose."""
    board, menu = viewer.board(), viewer.menu()
    if due is None:
        return replace(status, text=said(whose_turn(board))[0].text)
    call, controls = "It is your choice.", PRIVATE_CHOICE
    if due.is_open and menu:
        call, controls = board.question or f"{board.chooser}'s turn.", action_buttons(table, menu)
    text = f"<@{due.user}> {said(limits.clipped(call, limits.MESSAGE // 4))[0].text}"
    return replace(status, text=text, pinged=due.user, controls=controls)
