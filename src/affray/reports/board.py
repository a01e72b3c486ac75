"""The terminal's text for a fight as it stands, and for what a command has just changed."""

from collections.abc import Mapping, Sequence
from difflib import ndiff

from affray.referee.statuses import Status
from affray.referee.storage import log as kinds
from affray.referee.storage.log import LogEntry, MemoryLog, standing
from affray.referee.views.chances import Chance
from affray.referee.views.viewer import Board, Viewer
from affray.reports.fight_rows import details_of, health_of, is_spread_out, row_of
from affray.reports.layout import bar, percent, table
from affray.reports.maps import battle_map, map_rows
from affray.reports.markup import render
from affray.reports.posts import secret_lines, title_of, whose_turn
from affray.words import listing

_BAR_WIDTH = 12
_MOST_CHOICES = 40


def board_text(board: Board, chances: Mapping[str, Chance] | None = None) -> str:
    """Return the round, each fighter's status, whose choice it is, and the numbered choices."""
    entry = f", entry {board.position}" if board.position else ""
    round = f"{board.stage}, round" if board.stage else "Round"
    lines, spread = [f"{round} {board.round}{entry}"], is_spread_out(board.fighters)
    if board.map:
        lines.append(render(map_rows(battle_map(board.map, board.fighters), False), "text"))
    cells = [_fighter_row(board, fighter, spread) for fighter in board.fighters]
    for fighter, row in zip(board.fighters, table(cells, "<<<><", indent=""), strict=True):
        lines += [row, *(f"      {note}" for note in fighter.notes)]
    lines += [whose_turn(board), *filter(None, [board.question])]
    lines += _numbered_choices(board.choices, chances or {})
    return "\n".join(lines)


def _fighter_row(board: Board, fighter: Status, spread: bool) -> tuple[str, ...]:
    name = f"{'>' if fighter.name == board.waiting_for else ' '} {fighter.name}"
    if not fighter.standing:
        details = ", ".join(details_of(fighter, spread) if fighter.down else ())
        return name, fighter.side, "down" if fighter.down else "out", "", details
    health, most = fighter.health, fighter.max_health
    filled = bar(health / most, _BAR_WIDTH) if health and most else "?" * _BAR_WIDTH
    details = ", ".join(details_of(fighter, spread))
    return name, fighter.side, f"|{filled}|", health_of(fighter), details


def _numbered_choices(choices: Sequence[str], chances: Mapping[str, Chance]) -> list[str]:
    rows = [
        (str(number), choice, _chance_text(chances[choice]) if choice in chances else "")
        for number, choice in enumerate(choices[:_MOST_CHOICES], 1)
    ]
    rest = len(choices) - len(rows)
    lines = table(rows, "><<")
    return [*lines, f"  and {rest:,} more"] if rest else lines


def _chance_text(chance: Chance) -> str:
    if chance.hurts is None:
        return f"{chance.damage:.1f} more damage to {chance.whom}, on average"
    return f"{percent(chance.hurts, 0)} to hurt {chance.whom}, {chance.damage:.1f} on average"


def changes_text(viewer: Viewer, entries: Sequence[LogEntry]) -> str:
    """Return what one command did, from the log entries that it added."""
    first, history = entries[0], viewer.history(entries[0].number)
    if first.kind == kinds.REVEAL:
        return "\n".join(secret_lines(viewer.board()))
    if not viewer.is_game_master:
        return render([row_of(line) for logged in history for line in logged.lines], "text")
    if first.kind == kinds.AMEND:
        return "\n".join(_amendment_lines(viewer, entries))
    if first.kind in (kinds.UNDO, kinds.REDO):
        done = "Undone" if first.kind == kinds.UNDO else "Redone"
        return "\n".join(f"{done}: {_title(viewer, entry.about)}" for entry in entries)
    return render([row_of(line) for line in viewer.lines(entries)], "text")


def _title(viewer: Viewer, number: int) -> str:
    return title_of(viewer.logged(viewer.record.log.entry(number)))


def _amendment_lines(viewer: Viewer, entries: Sequence[LogEntry]) -> list[str]:
    """Return a diff of each post that an amendment replayed, and which posts no longer stand."""
    log, lines = viewer.record.log, []

    def texts(post: LogEntry) -> list[str]:
        return [row_of(line).text for line in viewer.lines(kinds.with_autoplay(log, post))]

    for entry in (each for each in entries if each.kind not in kinds.UNPROMPTED):
        lines.append(_title(viewer, entry.number))
        if not entry.about:
            continue
        if entry.kind != kinds.HALT:
            changes = ndiff(texts(log.entry(entry.about)), texts(entry))
            lines += [f"  {each}" for each in changes if each[0] in "+-"] or ["    No change."]
            continue
        before = standing(MemoryLog([], log, entries[0].number - 1))
        lost = [
            e.number for e in before if e.number >= entry.about and e.kind not in kinds.UNPROMPTED
        ]
        lines += [f"    {told.line.text}" for told in entry.told]
        lines.append(f"No longer standing: {listing(f'#{number}' for number in lost[::-1])}.")
    return [*lines, "`undo` takes all of this back."]
