"""A fight's choices as buttons and menus. Each one's id says all, so it outlives a restart."""

from typing import NamedTuple

import discord

from affray.bot import limits
from affray.bot.limits import clipped
from affray.bot.table import Table
from affray.errors import StaleFightError
from affray.referee.steps import AUTO
from affray.referee.views.menu import Menu, MenuItem

_PREFIX = "affray"
DO, LIST, PICK, CHOOSE = "do", "list", "pick", "choose"  # what a press asks for
_ALL = "all"  # in place of one action's token
_MOST_ACTIONS = limits.BUTTONS - 2


class Press(NamedTuple):
    """What a component's id says. Commands and actions are in it only as tokens."""

    kind: str
    moment: str = ""
    subject: str = ""
    page: str = "0"

    def __str__(self) -> str:
        return ":".join((_PREFIX, *self))


def press_of(id: str) -> Press | None:
    """None for a component that is not one of ours."""
    prefix, *parts = id.split(":")
    is_ours = prefix == _PREFIX and len(parts) == len(Press._fields) and parts[-1].isdecimal()
    return Press(*parts) if is_ours else None


class Button(NamedTuple):
    label: str
    press: Press
    is_main: bool = False


class Controls(NamedTuple):
    """The components of one message: buttons, and perhaps a menu with its labels by value."""

    buttons: list[Button]
    menu: tuple[Press, dict[str, str]] | None = None

    def view(self) -> discord.ui.View:
        """They have no callbacks, as the bot hears every press by its id."""
        view = discord.ui.View(timeout=None)
        if self.menu:
            press, labels = self.menu
            options = [
                discord.SelectOption(label=clipped(label, limits.CHOICE_TEXT), value=value)
                for value, label in labels.items()
            ]
            view.add_item(discord.ui.Select(custom_id=str(press), options=options))
        for label, press, is_main in self.buttons:
            style = discord.ButtonStyle.primary if is_main else discord.ButtonStyle.secondary
            text = clipped(label, limits.BUTTON_TEXT)
            view.add_item(discord.ui.Button(label=text, custom_id=str(press), style=style))
        view.stop()  # so that discord.py does not keep it
        return view


PRIVATE_CHOICE = Controls([Button("Choose", Press(CHOOSE), True)])


def action_buttons(table: Table, menu: Menu) -> Controls:
    """A button for each legal action. One with several commands leads to a list of them."""
    moment, buttons = table.moment(), []
    for item in menu.items():
        if len(commands := menu.commands(item)) == 1:
            label = item.label if item.command else commands[0][0].upper() + commands[0][1:]
            buttons.append(Button(label, Press(DO, moment, table.token_of(commands[0])), True))
        elif commands:
            press = Press(LIST, moment, _token_of(table, item))
            buttons.append(Button(f"{item.label}\u2026", press, True))
    more = [Button("More\u2026", Press(LIST, moment, _ALL))] * (len(buttons) > _MOST_ACTIONS)
    auto = Button("Play for me", Press(DO, moment, table.token_of(AUTO)))
    return Controls([*buttons[:_MOST_ACTIONS], *more, auto])


def command_list(table: Table, menu: Menu, press: Press) -> Controls:
    """One page of the commands of an action, or of all."""
    item = next((it for it in menu.items() if _token_of(table, it) == press.subject), None)
    start, commands = int(press.page) * limits.CHOICES, menu.commands(item)
    page = commands[start : start + limits.CHOICES]
    if not page:
        raise _stale()
    onward = Button("More\u2026", press._replace(page=str(int(press.page) + 1)))
    labels = {table.token_of(command): command for command in page}
    has_more = len(commands) > start + limits.CHOICES
    return Controls([onward] * has_more, (press._replace(kind=PICK), labels))


def command_for(table: Table, menu: Menu, token: str) -> str:
    """The legal command that a token stands for."""
    for command in (AUTO, *menu.commands()):
        if table.token_of(command) == token:
            return command
    raise _stale()


def _token_of(table: Table, item: MenuItem) -> str:
    return table.token_of(f"action {item.label}")


def _stale() -> StaleFightError:
    return StaleFightError("that is no longer possible", "Use /show for the choices now.")
