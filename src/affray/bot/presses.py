"""What a press of a button, or a pick from a menu, does."""

from collections.abc import Sequence

from affray.bot import choices
from affray.bot.choices import Press
from affray.bot.messages import Message, choosing_message, narrated
from affray.bot.table import Table
from affray.referee.narration import Line


def pressed(table: Table, user: int, press: Press, token: str) -> list[Message]:
    """Act on a button or a menu, and return what to say to its user alone."""
    table.expect_choice_of(user, None if press.kind == choices.CHOOSE else press.moment)
    menu = table.viewer_for(user).menu()
    if press.kind == choices.CHOOSE or menu is None:
        return [choosing_message(table, user)]
    if press.kind == choices.LIST:
        return [Message("Which?", controls=choices.command_list(table, menu, press))]
    return after_a_move(table, user, table.do(user, choices.command_for(table, menu, token)))


def after_a_move(table: Table, user: int, lines: Sequence[Line]) -> list[Message]:
    """What only its maker is told of a move: what is hidden of it, and any secret next choice."""
    due = table.due()
    is_theirs = due is not None and due.user == user and not due.is_open
    secrets = narrated([line for line in lines if line.hidden])
    return [*secrets, *([choosing_message(table, user)] if is_theirs else [])]
