"""The bot, against simcord: a Discord that is simulated in this process, with no network."""

import asyncio
import functools
import json
import logging
import threading

import discord
import pytest
import simcord
import tomlkit

import affray
from affray.bot import limits
from affray.bot.commands import make_bot
from affray.bot.messages import Message
from affray.cli.commands.discord import discord as run_the_bot
from affray.referee.storage.database import Store
from affray.web.store import ServerStore
from tests.maps import floor, on_map
from tests.processes import command_line
from tests.staging import DATA, micle_tables

RULES = """
actions.hit = { damage = 9 }
triggers.avenge = { on = "damage", of = "ally", ask = true, damage = 0 }
"""


class Room:
    """A channel with a game master, two players and a stranger."""

    def __init__(self, env, name="tavern"):
        self.env, self.guild = env, env.create_guild(name)
        self.channel = self.guild.create_text_channel(name)
        people = (self.guild.add_member(env.create_user(f"{name} {n}")) for n in range(4))
        self.master, self.ann, self.bob, self.stranger = people

    async def slash(self, who, name, **options):
        """Give a command, and return all that only its user is told."""
        return replies(await who.slash(self.channel, name, **options))

    async def start(self, tables, **options):
        file = "fight.toml", tomlkit.dumps(tables).encode()
        assert "saved as" in await self.slash(self.master, "start", file=file, **options)

    @property
    def last(self):
        return self.public()[-1]

    def public(self):
        return [it for it in self.channel.history(viewer=self.stranger) if not it.flags.ephemeral]

    def all_said(self):
        """Everything that anyone in the channel can read, down to the ids of the buttons."""
        parts = [(it.content, it.embeds, it.components) for it in self.public()]
        return json.dumps(parts, default=lambda each: each.to_dict(), ensure_ascii=False)


def replies(result):
    assert result.acknowledged
    found = [
        each
        for each in (result.response, *result.followups)
        if each and (each.content or each.embeds)
    ]
    found = [each for each in found if each.ephemeral]
    return "\n".join(f"{it.content} {[e.description for e in it.embeds]}" for it in found)


def labels(message):
    return [each.label for row in message.components for each in row.children]


def in_discord(test):
    """Run a test that takes a Room, and the database's path."""

    @functools.wraps(test, assigned=("__name__", "__doc__"))
    def run(database, monkeypatch):
        async def with_a_bot():
            with Store(database) as store:
                bot, approved = make_bot(store), discord.Intents.none()
                async with simcord.run(bot, approved_intents=approved, settle_timeout=120) as env:
                    room = Room(env)
                    room.store, room.monkeypatch = store, monkeypatch
                    await test(room)

        asyncio.run(with_a_bot())

    del run.__wrapped__
    return run


@in_discord
async def test_a_fight_with_a_reaction_a_hidden_enemy_an_undo_and_a_restart(room):
    allies = {"name": "Ada", "at": "A1"}, {"name": "Bo", "at": "A2", "side": "red"}
    foes = {"name": "Ogre", "at": "B1", "health": 9}, {"name": "Lurker", "at": "B2", "health": 9}
    await room.start(on_map(floor(4, 3), *allies, *foes, rules=RULES), first="gm hide Lurker")
    assert room.last.attachments[0].filename == "map.png"
    assert (await room.last.attachments[0].read()).startswith(b"\x89PNG")
    offered = await room.ann.autocomplete(room.channel, "claim", "fighter", "")
    assert [each["value"] for each in offered] == ["Ada", "Bo"]
    await room.slash(room.bob, "claim", fighter="bo")
    await room.slash(room.ann, "claim", fighter="Ada")
    assert "not free" in await room.slash(room.stranger, "claim", fighter="Ogre")
    assert "no fighter called" in await room.slash(room.stranger, "claim", fighter="Lurker")
    turn = room.last
    assert (turn.content, labels(turn)) == (
        f"{room.ann.mention} Ada's turn.",
        ["Hit Ogre", "End", "Play for me"],
    )
    assert [user.id for user in turn.mentions] == [room.ann.id]

    assert "You have no fighter" in replies(await room.stranger.click(turn, label="End"))
    assert "not your choice" in replies(await room.bob.click(turn, label="End"))
    await room.ann.click(turn, label="End")
    assert "has moved on" in replies(await room.ann.click(turn, label="End"))
    assert room.last.content == f"{room.bob.mention} Bo's turn."
    assert "game master" in await room.slash(room.bob, "undo")
    await room.slash(room.master, "undo")
    assert room.last.content == f"{room.ann.mention} Ada's turn."
    await room.slash(room.ann, "act", command="end")

    before_the_restart = room.last
    await room.env.restart_bot(make_bot(room.store))
    await room.bob.click(before_the_restart, label="Hit Ogre")
    assert (room.last.content, labels(room.last)) == (
        f"{room.master.mention} It is your choice.",
        ["Choose"],
    )
    assert "not your choice" in replies(await room.ann.click(room.last, label="Choose"))
    private = (await room.master.click(room.last, label="Choose")).followups[0]
    assert (private.ephemeral, private.content.endswith("Lurker may react.")) == (True, True)
    private = (await room.master.click(private, label="Pass")).followups[-1]
    assert (private.ephemeral, private.content) == (True, "Lurker's turn.")
    targets = (await room.master.click(private, label="Hit\u2026")).followups[0]
    hit_ada = targets.message.components[0].children[0].options[0]
    assert "Lurker uses hit on Ada" in replies(await room.master.select(targets, [hit_ada.value]))
    assert room.last.content.startswith(f"{room.bob.mention} Bo must answer someone unseen")
    await room.bob.click(room.last, label="Avenge")
    assert "Lurker" in await room.slash(room.master, "show")
    assert "Lurker" not in await room.slash(room.ann, "show")
    assert "no odds" in await room.slash(room.ann, "odds")
    assert "Lurker" not in room.all_said()

    await room.slash(room.master, "gm", command="unhide Lurker")
    assert "red" in await room.slash(room.ann, "odds")
    await room.ann.click(room.last, label="Hit Lurker")
    assert (room.last.content, room.last.mentions) == ("Side red has won.", [])


@in_discord
async def test_two_presses_at_once_act_once(room):
    await room.start(micle_tables())
    await room.slash(room.ann, "claim", fighter="A")
    sent, release = room.last, threading.Event()
    bot = room.env.bot
    held = asyncio.ensure_future(bot.in_turn(room.channel.id, release.wait))
    threading.Timer(0.3, release.set).start()
    for _ in range(2):
        await room.ann.click(sent, label="Blast B")
    await held
    assert room.all_said().count("A attacks B") == 1


@in_discord
async def test_an_interaction_is_acknowledged_before_any_work_is_done(room):
    await room.start(micle_tables())
    order, defer, load = [], discord.InteractionResponse.defer, room.env.bot._table

    async def deferring(response, **options):
        await defer(response, **options)
        order.append("acknowledged")

    def loading(channel):
        order.append("work")
        return load(channel)

    room.monkeypatch.setattr(discord.InteractionResponse, "defer", deferring)
    room.monkeypatch.setattr(room.env.bot, "_table", loading)
    for interact in (
        lambda: room.master.click(room.last, label="Choose"),
        lambda: room.master.slash(room.channel, "odds"),
    ):
        order.clear()
        await interact()
        assert order[:2] == ["acknowledged", "work"]


@in_discord
async def test_a_move_in_the_terminal_shows_here_and_one_from_here_shows_there(room):
    await room.slash(room.master, "start", encounter="micle")
    done = command_line("fight", "do", "Discord tavern 1", "Sable: blast; end")
    assert done.returncode == 0, done.stderr
    await room.env.advance_time(2)
    assert "Sable attacks Rook" in room.all_said()
    await room.slash(room.master, "act", command="dodge", dice="12")
    assert "30 + 12 (d12)" in command_line("fight", "post", "Discord tavern 1").stdout
    told = len(room.public())
    await room.slash(room.master, "gm", command="secretly note a trap")
    await room.env.advance_time(2)
    assert len(room.public()) == told


@in_discord
async def test_a_fight_is_its_own_channels_and_its_own_game_masters(room):
    ServerStore(room.store).saved.save_encounter("Friday", micle_tables(), "", False, None)
    offered = await room.master.autocomplete(room.channel, "start", "encounter", "")
    assert (offered[0]["value"], len(offered)) == ("Friday", limits.CHOICES)
    await room.slash(room.master, "start", encounter="friday")
    other = Room(room.env, "elsewhere")
    await room.env.settle()
    assert "no fight in this channel" in await other.slash(other.master, "show")
    assert await other.master.autocomplete(other.channel, "claim", "fighter", "") == []
    for name, options in [
        ("gm", {"command": "stop"}),
        ("close", {}),
        ("start", {"encounter": "micle"}),
    ]:
        assert "game master" in await room.slash(room.ann, name, **options)
    await room.slash(room.ann, "claim", fighter="A")
    assert "only the game master" in (await room.slash(room.ann, "act", command="gm stop")).lower()
    assert await room.ann.autocomplete(room.channel, "gm", "command", "") == []
    await room.slash(room.master, "close")
    assert "no encounter" in await room.slash(
        room.ann, "start", encounter=str(DATA / "micle-benchmark.toml")
    )
    naming = "f.toml", f"system = 'micle'\ninclude = '{DATA / 'micle-benchmark.toml'}'".encode()
    assert "also needs" in await room.slash(room.ann, "start", file=naming)


@in_discord
async def test_posted_sheets_start_a_fight_and_a_message_is_played_as_a_post(room):
    file = "sheets.txt", (DATA / "posted-sheets.txt").read_bytes()
    assert "Race" in await room.slash(room.master, "start", file=file)
    await room.slash(room.master, "claim", fighter="Vex", player=room.ann)
    post = await room.ann.send(room.channel, "Vex sneers.\n**Attack:** blast Kaito")
    assert "game master" in replies(
        await room.bob.context_menu(room.channel, "Play this post", post)
    )
    assert "blast Kaito Arashi; end" in replies(
        await room.ann.context_menu(room.channel, "Play this post", post)
    )
    assert "Vex attacks Kaito Arashi" in room.all_said()


@in_discord
async def test_everything_fits_discords_limits_and_no_name_pings(room):
    crowd = {"name": f"@everyone <@{room.bob.id}> " + "\N{DRAGON}*" * 22, "count": 60}
    techniques = [{"name": f"{'Long ' * 14}{n}", "damage": 1, "speed": 1} for n in range(30)]
    await room.start(
        micle_tables({"techniques": techniques}, crowd, {"side": "blue"}),
        first="gm note " + "Hark! " * 900,
    )
    await room.slash(room.ann, "claim", fighter="A")
    assert len(labels(room.last)) == limits.BUTTONS
    assert (
        len(await room.ann.autocomplete(room.channel, "act", "command", "long")) == limits.CHOICES
    )
    pages = [(await room.ann.click(room.last, label="Melee\u2026")).followups[0]]
    for _ in range(2):
        pages.append((await room.ann.click(pages[-1], label="More\u2026")).followups[0])
    menus = [page.message.components[0].children[0] for page in pages]
    assert [len(menu.options) for menu in menus] == [25, 25, 11]
    await room.ann.select(pages[-1], [menus[-1].options[-2].value])
    assert "60 with melee" in room.all_said()
    assert "more.*" in room.last.embeds[0].description
    for message in room.public():
        assert len(message.content) <= 2000
        assert all(len(it) <= 6000 and len(it.description) <= 4096 for it in message.embeds)
        assert all(len(it.custom_id) <= 100 for row in message.components for it in row.children)
        assert not message.mention_everyone
        assert room.bob.id not in [user.id for user in message.mentions]


@in_discord
async def test_a_failed_send_loses_no_move(room):
    await room.start(micle_tables())
    room.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=2)
    await room.slash(room.master, "act", command="blast")
    assert "A attacks B" not in room.all_said()
    for _ in range(3):
        await room.env.advance_time(2)
    assert room.all_said().count("A attacks B") == 1


@in_discord
async def test_news_that_fails_midway_is_not_told_twice_and_polling_goes_on(room):
    await room.start(micle_tables())
    arguments, failures = Message.arguments, [RuntimeError(), RuntimeError()]

    def failing_at_the_status(message, picture):
        if message.status and failures:
            raise failures.pop()
        return arguments(message, picture)

    room.monkeypatch.setattr(Message, "arguments", failing_at_the_status)
    await room.slash(room.master, "act", command="blast")
    for _ in range(3):
        await room.env.advance_time(2)
    assert (room.all_said().count("A attacks B"), bool(room.last.embeds)) == (1, True)


@in_discord
async def test_a_command_that_fails_in_any_way_is_answered(room):
    room.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
    assert "could not be sent" in await room.slash(room.ann, "roll", dice="1d6")
    room.monkeypatch.setattr("affray.api.roll", lambda dice: 1 / 0)
    assert "That failed" in await room.slash(room.ann, "roll", dice="1d6")


@in_discord
async def test_a_fight_starts_only_where_the_bot_may_post_it(room):
    await room.env.settle()
    overwrites = {room.guild.default_role: discord.PermissionOverwrite(embed_links=False)}
    room.channel = room.guild.create_text_channel("cellar", overwrites=overwrites)
    await room.env.settle()
    assert "Allow it Embed Links." in await room.slash(room.master, "start", encounter="micle")
    tree = room.env.bot.tree
    assert all(each.to_dict(tree)["integration_types"] == [0] for each in tree.get_commands())


@in_discord
async def test_whoever_manages_threads_can_close_a_fight_in_one(room):
    role = room.guild.create_role("warden", permissions=discord.Permissions(manage_threads=True))
    warden = room.guild.add_member(room.env.create_user("warden"), roles=[role])
    await room.start(micle_tables())
    assert "game master" in await room.slash(warden, "close")
    channel = room.env.bot.get_channel(room.channel.id)
    await channel.create_thread(name="back room", type=discord.ChannelType.public_thread)
    (room.channel,) = room.channel.threads
    await room.start(micle_tables())
    await room.slash(warden, "close")
    assert "is closed" in room.last.content


@in_discord
async def test_work_leaves_the_loops_own_threads_free_and_a_slow_completion_is_dropped(room):
    release = threading.Event()
    room.monkeypatch.setattr(limits, "FIRST_ANSWER", 1)
    room.monkeypatch.setattr(room.env.bot.store, "rolls", lambda user: release.wait() and ["a"])
    threading.Timer(0.1, release.set).start()
    assert await room.ann.autocomplete(room.channel, "roll", "dice", "") == []
    thread = await room.env.bot.in_turn(0, threading.current_thread)
    assert not thread.name.startswith("asyncio")


@in_discord
async def test_a_reply_that_outlives_its_token_is_never_made_public(room):
    await room.start(micle_tables({}, {}, {"name": "Lurker"}), first="gm hide Lurker")
    room.env.inject_error("*", "/webhooks/*", status=401, code=50027, times=None)
    await room.master.slash(room.channel, "gm", command="damage Lurker 5; gm damage B 7")
    assert ("B takes 7" in room.all_said(), "could not be sent" in room.all_said()) == (True, True)
    assert "Lurker" not in room.all_said()


@in_discord
async def test_each_user_has_their_own_named_rolls(room):
    await room.slash(room.ann, "roll", dice="1d1 + 4", save_as="Sword")
    await room.slash(room.ann, "roll", dice="sword")
    assert room.last.content.endswith("= 5")
    assert await room.bob.autocomplete(room.channel, "roll", "dice", "") == []
    assert "sword" in await room.slash(room.bob, "roll", dice="sword")
    told = len(room.public())
    assert "= 5" in await room.slash(room.ann, "roll", dice="Sword", secretly=True)
    assert len(room.public()) == told


def test_the_token_is_never_logged_or_stored(database, monkeypatch, caplog, capsys):
    token = "not.a.real-token"

    async def refuse(self, given):
        assert given == token
        raise discord.LoginFailure("Improper token has been passed.")

    monkeypatch.setattr("discord.http.HTTPClient.static_login", refuse)
    monkeypatch.setattr(logging.root, "handlers", [*logging.root.handlers])
    monkeypatch.setenv("DISCORD_TOKEN", token)
    with (
        caplog.at_level(logging.DEBUG),
        pytest.raises(affray.AffrayError, match="refused the token") as caught,
    ):
        run_the_bot()
    assert token not in f"{caught.value}{caplog.text}{capsys.readouterr()}"
    assert token.encode() not in database.read_bytes()
    with pytest.raises(affray.AffrayError, match="DISCORD_TOKEN is not set"):
        run_the_bot()
