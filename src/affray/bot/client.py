"""The bot's connection: it answers interactions in time, and keeps each channel up to date."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from typing import Any, TypeVar

import discord
from discord import app_commands
from discord.ext import tasks

from affray.bot.choices import press_of
from affray.bot.messages import Message, asked_of, news_of, refusal_of, said
from affray.bot.presses import pressed
from affray.bot.store import BotStore
from affray.bot.table import Table
from affray.errors import AffrayError
from affray.referee.storage.database import Store
from affray.referee.storage.record import Record
from affray.reports.maps import BattleMap, picture_of

T = TypeVar("T")

_POLL_EVERY = 2  # seconds between looks at what a browser or a terminal has done
_LONGEST_WAIT = 150  # polls, between tries at a channel that cannot be written to
_MOST_OPEN = 200
_THREADS = 32
_log = logging.getLogger("affray.bot")


def _new_painter() -> ProcessPoolExecutor:
    """Drawing holds the GIL for so long that an interaction could miss its first answer."""
    return ProcessPoolExecutor(1, get_context("spawn"))


class Bot(discord.Client):
    """It asks only to know its servers' channels, which is no privileged intent."""

    def __init__(self, database: Store) -> None:
        intents, mentions = discord.Intents(guilds=True), discord.AllowedMentions.none()
        super().__init__(intents=intents, allowed_mentions=mentions)
        self.store = BotStore(database)
        in_servers = app_commands.AppCommandContext(guild=True)
        # Installed by a user, its commands would be offered in servers where it cannot post.
        by_servers = app_commands.AppInstallationType(guild=True)
        self.tree = app_commands.CommandTree(
            self, allowed_contexts=in_servers, allowed_installs=by_servers
        )
        self._records: dict[int, Record] = {}  # by fight, the last used last
        self._locks = defaultdict[int, asyncio.Lock](asyncio.Lock)  # by channel
        self._failures: dict[int, int] = {}  # polls since a channel was last written to
        self._sent: dict[int, list[Message]] = {}  # by channel, of news that went only in part
        # The loop's own few threads look up Discord's address, so they must never all be busy.
        self._threads = ThreadPoolExecutor(_THREADS)
        self._painter = _new_painter()

    async def setup_hook(self) -> None:
        await self.tree.sync()
        self._follow_other_programs.start()

    async def close(self) -> None:
        self._follow_other_programs.cancel()
        self._painter.shutdown(wait=False, cancel_futures=True)
        await super().close()
        self._threads.shutdown(wait=False)

    async def in_thread(self, task: Callable[..., T], *arguments: object) -> T:
        """Run something that blocks, while the bot goes on hearing interactions."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, task, *arguments)

    async def at_table(self, channel: int, task: Callable[[Table], T]) -> T:
        """Run a task on a channel's fight, in a thread, and one at a time for that channel."""
        return await self.in_turn(channel, lambda: task(self._table(channel)))

    async def in_turn(self, channel: int, task: Callable[[], T]) -> T:
        async with self._locks[channel]:
            return await self.in_thread(task)

    def _table(self, channel: int) -> Table:
        if (binding := self.store.binding(channel)) is None:
            raise AffrayError("there is no fight in this channel", "Start one with /start.")
        record = self._records.pop(binding.fight, None)
        record = record or self.store.database.open_by_id(binding.fight)
        self._records[binding.fight] = record
        for old in list(self._records)[:-_MOST_OPEN]:
            self._records.pop(old, None)
        return Table(self.store, binding, record)

    async def answer(
        self,
        interaction: discord.Interaction,
        work: Callable[[], Awaitable[Sequence[Message]]],
        *,
        is_public: bool = False,
    ) -> None:
        """Acknowledge at once, do the work, reply with what it gives, and then tell the channel.

        Only the user sees the reply, unless it `is_public` and no refusal.
        """
        is_a_press = interaction.type == discord.InteractionType.component
        await interaction.response.defer(ephemeral=True, thinking=not is_a_press)
        try:
            replies = await work()
        except AffrayError as error:
            if error.place == str(self.store.database.path):
                error.place = ""  # a user is not told where the database is
            replies, is_public = refusal_of(error), False
        except Exception:  # with no reply, Discord would show the bot as thinking for 15 minutes
            _log.exception("A command failed")
            replies, is_public = said("That failed. The bot's log says why."), False
        channel = interaction.channel_id or 0
        try:
            if is_public:
                await self._send_all(self.get_partial_messageable(channel).send, replies)
            await self._reply(interaction, () if is_public else replies)
        except Exception as error:  # as when its token's 15 minutes are over
            _log.warning("A reply could not be sent: %r", error)
            await self._reply_after_a_failure(interaction)
        await self.announce(channel)

    async def _reply(self, interaction: discord.Interaction, replies: Sequence[Message]) -> None:
        async def send(**arguments: Any) -> None:
            await interaction.followup.send(ephemeral=True, **arguments)

        await self._send_all(send, replies)
        if not replies and interaction.type != discord.InteractionType.component:
            await interaction.delete_original_response()

    async def _reply_after_a_failure(self, interaction: discord.Interaction) -> None:
        """Say that a reply was lost, but never what it was, as it may have been a secret."""
        text = f"<@{interaction.user.id}> A reply to you could not be sent. Any move was kept."
        with suppress(discord.HTTPException):  # it may be only the channel that is closed to it
            await interaction.followup.send(text, ephemeral=True)
            return
        with suppress(discord.HTTPException):
            await self.get_partial_messageable(interaction.channel_id or 0).send(text)

    async def _send_all(
        self, send: Callable[..., Awaitable[Any]], messages: Sequence[Message]
    ) -> None:
        for message in messages:
            picture = await self._picture_of(message.map) if message.map else None
            await send(**message.arguments(picture))

    async def _picture_of(self, drawn: BattleMap) -> bytes:
        try:
            drawing = self._painter.submit(picture_of, drawn)
        except BrokenExecutor:  # a pool that has lost its process takes no more work
            self._painter = _new_painter()
            drawing = self._painter.submit(picture_of, drawn)
        return await self.in_thread(drawing.result)

    async def announce(self, channel: int) -> None:
        """Post what is new in a channel's fight. What cannot be sent now is sent later."""

        def gather() -> tuple[list[Message], int, str]:
            table = self._table(channel)
            entries = len(table.record.log)
            return news_of(table), entries, asked_of(table)

        async with self._locks[channel]:
            try:
                news, entries, asked = await self.in_thread(gather)
                await self._send_the_rest(channel, news)
                await self.in_thread(self.store.note_told, channel, entries, asked)
                self._failures.pop(channel, None)
                del self._sent[channel]
            except Exception as error:  # to let one out would end the polling of every channel
                self._failures.setdefault(channel, 0)
                if not isinstance(error, AffrayError):
                    _log.warning("Channel %d could not be written to: %r", channel, error)

    async def _send_the_rest(self, channel: int, news: Sequence[Message]) -> None:
        """Send the news, but not the start of it that an earlier try has sent."""
        sent = self._sent.setdefault(channel, [])
        for index, message in enumerate(news):
            if sent[index : index + 1] != [message]:
                await self._send_all(self.get_partial_messageable(channel).send, [message])
                sent[index:] = [message]

    @tasks.loop(seconds=_POLL_EVERY)
    async def _follow_other_programs(self) -> None:
        with suppress(AffrayError):  # the next interaction will say what is wrong
            for channel in await self.in_thread(self.store.channels_behind):
                polls = self._failures.get(channel, 0)
                if channel in self._failures:
                    self._failures[channel] += 1
                if polls & (polls - 1) == 0 or polls % _LONGEST_WAIT == 0:  # ever less often
                    await self.announce(channel)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        data: Any = interaction.data or {}
        if press := press_of(data.get("custom_id", "")):
            token = next(iter(data.get("values", ())), press.subject)
            channel, user = interaction.channel_id or 0, interaction.user.id
            await self.answer(
                interaction,
                lambda: self.at_table(channel, lambda it: pressed(it, user, press, token)),
            )
