"""A refereed fight as posts and logs, ready to paste."""

from collections.abc import Sequence
from dataclasses import dataclass

from affray.referee.storage import log as kinds
from affray.referee.views.viewer import Board, Excerpt, Logged
from affray.reports.fight_rows import row_of, status_rows
from affray.reports.maps import battle_map, map_rows
from affray.reports.markup import DISCORD, Format, TextRow, render, split
from affray.reports.result import CsvRow, csv_of
from affray.words import listing

_TITLES = {
    kinds.BEGIN: "The fight begins",
    kinds.UNDO: "Undo of entry {}",
    kinds.REDO: "Redo of entry {}",
    kinds.REROLL: "Reroll of entry {}",
    kinds.AMEND: "In place of entry {}",
    kinds.REPLAY: "Replay of entry {}",
    kinds.EARLY: "A post that had waited",
    kinds.HALT: "The replay stops at entry {}",
    kinds.PARTIAL: "A post is not yet done",
    kinds.REVEAL: "The secret is revealed",
}
_MOST_COMING = 5


@dataclass(frozen=True, repr=False)
class Post:
    """Part of a fight, ready to paste. Print it for plain text."""

    _rows: tuple[TextRow, ...]

    def render(self, format: Format = "text") -> str:
        """Return it as "text", "markdown", "bbcode", "proboards" or "html"."""
        return render(self._rows, format)

    def split(self, format: Format = "markdown", limit: int = DISCORD) -> list[str]:
        """Return it in parts of at most `limit` characters, cut at the ends of lines."""
        return split(self._rows, format, limit)

    def __str__(self) -> str:
        return self.render()


def post_parts(post: Post, format: Format, limit: int | None = None) -> list[str]:
    """Render a post in parts of at most `limit` characters, or whole if that is 0.

    Markdown is mostly for Discord, so it is cut to fit there unless a limit says otherwise.
    """
    if limit is None and format == "markdown":
        limit = DISCORD
    return post.split(format, limit) if limit else [post.render(format)]


def join_parts(parts: list[str]) -> str:
    """Join the parts of a post, with a line between them that shows where to cut."""
    text = parts[0]
    for number, part in enumerate(parts[1:], 2):
        text += f"\n\n✂ ---- part {number} of {len(parts)} ----\n\n{part}"
    return text


def post_of(excerpt: Excerpt, with_map: bool = False) -> Post:
    """Return an excerpt's narration, followed by the fighters' status and perhaps any map."""
    board = excerpt.board
    drawn = map_rows(battle_map(board.map, board.fighters), False) if with_map and board.map else []
    return Post((*map(row_of, excerpt.lines), *_status_block(board, excerpt.is_first), *drawn))


def log_of(history: Sequence[Logged], board: Board) -> Post:
    """Return every entry under its title, followed by the fighters' status."""
    rows = []
    for logged in history:
        if logged.number is None:
            rows += [row_of(line, logged.undone) for line in logged.lines]
        else:
            rows.append(TextRow("subheading", title_of(logged)))
            rows += [row_of(line)._replace(role="item") for line in logged.lines]
    return Post((*rows, *_status_block(board, with_hash=True)))


def title_of(logged: Logged) -> str:
    """Return a log entry's heading: its number, and what was posted or done."""
    what = _TITLES.get(logged.kind, "").format(logged.about).removesuffix(" of entry None")
    seat = f" (posted for {logged.seat})" if logged.seat else ""
    title = ": ".join(filter(None, (what, _as_posted(logged.steps))))
    return f"#{logged.number} {'(undone) ' * logged.undone}{title}{seat}"


def _as_posted(steps: Sequence[str]) -> str:
    """Join a post's steps, naming the speaker only where the speaker changes."""
    parts, speaker = [], ""
    for step in steps:
        name, colon, command = step.partition(": ")
        parts.append(command if colon and name == speaker else step)
        speaker = name if colon and not step.startswith("gm ") else speaker
    return "; ".join(parts)


def whose_turn(board: Board) -> str:
    """Return a sentence that says who chooses next, or how the fight ended."""
    if board.over:
        ending = f"Side {board.winner} has won." if board.winner else "The fight is a draw."
        return ending + f" Still to come: {board.next_stage}." * bool(board.next_stage)
    then = f" Then: {listing(board.coming[:_MOST_COMING])}." if board.coming else ""
    if board.chooser and not board.waiting_for:
        then = f" Then: {listing([board.chooser, *board.coming][:_MOST_COMING])}."
    out = " The secret is out, so the dice to come can be foreseen." * bool(board.secret)
    return f"Next: {board.waiting_for or 'the game master'}.{then}{out}"


def secret_lines(board: Board) -> list[str]:
    """Return lines that give the dice's seed; or else their hash, and any revealed secret."""
    if board.seed is not None:
        return [f"The dice come from seed {board.seed}, so anyone can foresee them."]
    secret = [f"The secret: {board.secret}"] if board.secret else []
    return [f"The hash of the dice's secret: {board.hash}", *secret]


def _status_block(board: Board, with_hash: bool) -> list[TextRow]:
    texts = [whose_turn(board), *(secret_lines(board) if with_hash or board.secret else ())]
    heading = TextRow("heading", f"Status, round {board.round}")
    return [heading, *status_rows(board.fighters), *(TextRow("item", text) for text in texts)]


def log_csv(history: Sequence[Logged]) -> str:
    """Return a fight's log as CSV, with a row for each narrated line."""
    heading = ["entry", "undone", "hidden", "kind", "text", "rollers", "faces", "typed"]
    rows: list[CsvRow] = [heading]
    for logged in history:
        for line in logged.lines:
            rollers = ", ".join(roll.roller for roll in line.rolls)
            faces = " ".join(str(face) for roll in line.rolls for face in roll.faces)
            dice = rollers, faces, any(roll.typed for roll in line.rolls)
            rows.append([logged.number, logged.undone, line.hidden, line.kind, line.text, *dice])
    return csv_of(rows)
