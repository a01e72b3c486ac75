"""The bot's slash commands, and their completions."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from affray import api
from affray import limits as our_limits
from affray.bot import limits, starting
from affray.bot.client import Bot
from affray.bot.messages import Message, board_message, choosing_message, said
from affray.bot.presses import after_a_move
from affray.bot.table import Table
from affray.dice.typed_faces import read_faces
from affray.engine.schema.keys import read_name
from affray.errors import AffrayError
from affray.fight import Fight, view_of
from affray.referee.gate import LOG_COMMANDS
from affray.referee.gm.commands import GM_COMMANDS
from affray.referee.storage.database import Store
from affray.reports.layout import percent
from affray.reports.odds import verdict_on
from affray.words import fold, listing

Interaction = discord.Interaction[Bot]
Choices = list[app_commands.Choice[str]]

_ODDS_FIGHTS, _EFFORT = 4_000, 30


async def _at_table(
    interaction: Interaction,
    task: Callable[[Table, int], Sequence[Message]],
    is_public: bool = False,
) -> None:
    """Answer a command with what a task gives, for this channel's fight and this user."""
    bot, channel, user = interaction.client, interaction.channel_id or 0, interaction.user.id
    await bot.answer(
        interaction, lambda: bot.at_table(channel, lambda it: task(it, user)), is_public=is_public
    )


def _matching(texts: Iterable[str], typed: str) -> Choices:
    """The texts that hold every typed word. One that is too long for Discord can only be typed."""
    fitting = (it for it in texts if limits.clipped(it, limits.CHOICE_TEXT) == it)
    found = [it for it in fitting if all(fold(word) in fold(it) for word in typed.split())]
    return [app_commands.Choice(name=it, value=it) for it in found[: limits.CHOICES]]


async def _in_time(texts: Awaitable[Iterable[str]], typed: str) -> Choices:
    """Completions cannot be put off, so any that are slow to find are not given."""
    with suppress(AffrayError, TimeoutError):
        found = await asyncio.wait_for(asyncio.shield(texts), limits.FIRST_ANSWER - 1)
        return _matching(found, typed)
    return []


async def _offer(
    interaction: Interaction, typed: str, texts: Callable[[Table, int], Iterable[str]]
) -> Choices:
    """Completions from a channel's fight."""
    bot, channel, user = interaction.client, interaction.channel_id or 0, interaction.user.id
    return await _in_time(bot.at_table(channel, lambda it: list(texts(it, user))), typed)


async def _encounters(interaction: Interaction, typed: str) -> Choices:
    bot = interaction.client
    return await _in_time(bot.in_thread(starting.encounter_names, bot.store), typed)


def _expect_to_be_heard(interaction: Interaction) -> None:
    """Commands work even in a channel where the bot may not post, and a fight would be unseen."""
    may = interaction.app_permissions
    needed = {"View Channel": may.view_channel}
    if isinstance(interaction.channel, discord.Thread):
        needed["Send Messages in Threads"] = may.send_messages_in_threads
    else:
        needed["Send Messages"] = may.send_messages
    needed |= {"Embed Links": may.embed_links, "Attach Files": may.attach_files}
    if missing := [name for name, is_given in needed.items() if not is_given]:
        raise AffrayError("the bot cannot post a fight here", f"Allow it {listing(missing)}.")


@app_commands.command(description="Start a fight in this channel. You are its game master.")
@app_commands.describe(
    encounter="An example, or an encounter that was saved in the browser.",
    file="An encounter's file, or a roster or posted sheets with sides.",
    first="Your commands before anyone sees it, such as: gm hide Lurker; gm autoplay raiders",
)
@app_commands.autocomplete(encounter=_encounters)
async def start(
    interaction: Interaction,
    encounter: str = "",
    file: discord.Attachment | None = None,
    first: str = "",
) -> None:
    bot, channel, user = interaction.client, interaction.channel_id or 0, interaction.user.id
    title = "Discord " + re.sub(r"[^\w -]", "", getattr(interaction.channel, "name", ""))[:50]

    def begin(data: bytes) -> list[Message]:
        found, notices = (
            starting.attached_encounter(file.filename, data)
            if file
            else (starting.named_encounter(bot.store, encounter), [])
        )
        name = starting.start(bot.store, channel, user, found, title, first)
        return said(*notices, f"It is saved as '{name}'. Players take a fighter with /claim.")

    async def work() -> list[Message]:
        if bool(encounter) == bool(file):
            raise AffrayError("that needs either an encounter or a file", "Give one.")
        _expect_to_be_heard(interaction)
        if file and file.size > our_limits.FILE_BYTES:
            raise AffrayError(f"the file is past the limit of {our_limits.FILE_BYTES // 10**6} MB")
        data = await file.read() if file else b""
        return await bot.in_turn(channel, lambda: begin(data))

    await bot.answer(interaction, work)


async def _fighters(interaction: Interaction, typed: str) -> Choices:
    return await _offer(interaction, typed, Table.claimable)


@app_commands.command(description="Take a fighter to play; or as the game master, give one.")
@app_commands.describe(fighter="Whom to play.", player="Who is to play them, if not you.")
@app_commands.autocomplete(fighter=_fighters)
async def claim(interaction: Interaction, fighter: str, player: discord.User | None = None) -> None:
    def take(table: Table, user: int) -> list[Message]:
        whose = player.id if player else user
        (told,) = said(f"plays {table.claim(user, fighter, whose)}.")
        return [replace(told, text=f"<@{whose}> {told.text}")]

    await _at_table(interaction, take, is_public=True)


async def _commands(interaction: Interaction, typed: str) -> Choices:
    def legal(table: Table, user: int) -> list[str]:
        table.expect_choice_of(user)
        return table.viewer_for(user).choices(table.record.live_fight())

    return await _offer(interaction, typed, legal)


@app_commands.command(description="Give a command, or several with ; between.")
@app_commands.describe(command="Such as: dodge; blast Vex", dice="Faces that you rolled: 4, 7")
@app_commands.autocomplete(command=_commands)
async def act(interaction: Interaction, command: str, dice: str = "") -> None:
    def move(table: Table, user: int) -> list[Message]:
        return after_a_move(table, user, table.do(user, command, read_faces(dice) or None))

    await _at_table(interaction, move)


@app_commands.context_menu(name="Play this post")
async def play_post(interaction: Interaction, message: discord.Message) -> None:
    def play(table: Table, user: int) -> list[Message]:
        if message.author.id != user:
            table.expect_master(user)
        return said(*str(table.do_posted(message.author.id, message.content)).splitlines())

    await _at_table(interaction, play)


def _rule(table: Table, user: int, command: str) -> list[Message]:
    table.expect_master(user)
    return after_a_move(table, user, table.do(user, command))


@app_commands.command(description="Take back the last command. For the game master.")
async def undo(interaction: Interaction) -> None:
    await _at_table(interaction, lambda table, user: _rule(table, user, "undo"))


async def _rulings(interaction: Interaction, typed: str) -> Choices:
    def rulings(table: Table, user: int) -> list[str]:
        table.expect_master(user)
        names = [me.name for me in table.viewer_for(user).board().fighters]
        words = [it.word for it in GM_COMMANDS] + [usage.split()[0] for usage in LOG_COMMANDS]
        aimed = (it.word for it in GM_COMMANDS if it.takes.startswith("FIGHTER"))
        return [*words, *(f"{word} {name}" for word in aimed for name in names)]

    return await _offer(interaction, typed, rulings)


@app_commands.command(description="Make a ruling. For the game master.")
@app_commands.describe(command="Such as: damage Hound 5, hide Lurker, or secretly note a trap")
@app_commands.autocomplete(command=_rulings)
async def gm(interaction: Interaction, command: str) -> None:
    whole = command if command.lower().startswith("gm ") else f"gm {command}"
    await _at_table(interaction, lambda table, user: _rule(table, user, whole))


@app_commands.command(description="See the fight as only you may, with your choices.")
async def show(interaction: Interaction) -> None:
    def look(table: Table, user: int) -> list[Message]:
        shown = [board_message(table.viewer_for(user).board(), with_hash=True)]
        with suppress(AffrayError):
            table.expect_choice_of(user)
            shown.append(choosing_message(table, user))
        return shown

    await _at_table(interaction, look)


@app_commands.command(description="See who wins from here, if tactics play on.")
async def odds(interaction: Interaction) -> None:
    bot, channel, user = interaction.client, interaction.channel_id or 0, interaction.user.id

    def as_it_stands(table: Table) -> Fight:
        if table.viewer_for(user).screen():
            raise AffrayError("there are no odds for this seat", "Ask the game master.")
        return view_of(Fight, table.record.copy(), "fight")

    async def work() -> list[Message]:
        fight = await bot.at_table(channel, as_it_stands)  # so that the table need not wait
        found = await bot.in_thread(
            lambda: api.odds(fight, fights=_ODDS_FIGHTS, effort=_EFFORT, jobs=1)
        )
        chances = ", ".join(f"{side} {percent(share)}" for side, share in found.wins.items())
        return said(verdict_on(found), f"{chances}, to within {100 * found.error:.1f} points.")

    await bot.answer(interaction, work)


async def _named_rolls(interaction: Interaction, typed: str) -> Choices:
    bot = interaction.client
    return await _in_time(bot.in_thread(bot.store.rolls, interaction.user.id), typed)


@app_commands.command(description="Roll dice, or one of your named rolls.")
@app_commands.describe(
    dice="Such as 2d6 + 3, or a name that you have saved.",
    save_as="A name to keep these dice under.",
    secretly="Show it only to you.",
)
@app_commands.autocomplete(dice=_named_rolls)
async def roll(
    interaction: Interaction, dice: str, save_as: str = "", secretly: bool = False
) -> None:
    store, user = interaction.client.store, interaction.user.id

    def throw() -> list[Message]:
        named = {fold(name): text for name, text in store.rolls(user).items()}
        rolled = api.roll(named.get(fold(dice), dice))
        if save_as:
            store.save_roll(user, read_name(save_as), named.get(fold(dice), dice))
        name = f" ({dice})" * (fold(dice) in named)
        return said(f"{interaction.user.display_name} rolls{name}:", *str(rolled).splitlines())

    await interaction.client.answer(
        interaction, lambda: interaction.client.in_thread(throw), is_public=not secretly
    )


@app_commands.command(description="Free this channel of its fight, which stays saved.")
async def close(interaction: Interaction) -> None:
    def leave(table: Table, user: int) -> list[Message]:
        may, is_a_thread = interaction.permissions, isinstance(interaction.channel, discord.Thread)
        if not (may.manage_channels or (is_a_thread and may.manage_threads)):
            table.expect_master(user)
        table.store.unbind(table.binding.channel)
        return said("The fight in this channel is closed.")

    await _at_table(interaction, leave, is_public=True)


def make_bot(database: Store) -> Bot:
    """The bot, with all its commands."""
    bot = Bot(database)
    commands: list[Any] = [start, claim, act, undo, gm, show, odds, roll, close, play_post]
    for command in commands:
        bot.tree.add_command(command)
    return bot
