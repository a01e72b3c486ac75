"""What the database's users do in one transaction, and how its threads share a connection."""

import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

import affray
from affray.bot import starting
from affray.bot.store import BotStore
from affray.fight import record_of
from affray.referee.storage.database import Store
from affray.web import worker


@pytest.fixture
def bot():
    with Store() as store:
        yield BotStore(store)


@pytest.mark.parametrize(
    "change",
    [
        lambda bot: bot.server.add_link("host"),
        lambda bot: bot.save_roll(1, "axe", "d8"),
        lambda bot: starting.start(bot, 1, 1, affray.load("micle"), "duel", ""),
    ],
)
def test_change_reads_what_it_depends_on_inside_its_one_transaction(bot, monkeypatch, change):
    monkeypatch.setattr("affray.web.store._MOST_HOST_LINKS", 2)
    for _ in range(2):
        bot.server.add_link("host")
    asked = []
    bot.database._connection.set_trace_callback(asked.append)
    change(bot)
    before = asked[: asked.index("BEGIN IMMEDIATE")]
    assert not re.findall("FROM (links|discord_rolls|fights)", " ".join(before))
    assert (asked.count("COMMIT"), asked[-1]) == (1, "COMMIT")


def test_inner_transaction_is_taken_back_with_the_outer(bot):
    def fail_later():
        with bot.database.writing():
            bot.save_roll(1, "axe", "d8")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_later()
    assert bot.rolls(1) == {}


def test_thread_does_not_wait_for_its_turn_for_ever(bot, monkeypatch):
    monkeypatch.setattr("affray.referee.storage.database._BUSY_TIMEOUT", 0.01)
    with ThreadPoolExecutor(1) as pool, bot.database.writing():
        assert "holding the database" in str(pool.submit(bot.database.names).exception(60))


def test_links_are_oldest_first_in_whatever_order_sqlite_finds_them(bot):
    for _ in range(2):
        bot.server.add_link("host")
    bot.database.read("PRAGMA reverse_unordered_selects = ON")
    assert [link.id for link in bot.server.links(None)] == [1, 2]


def test_queued_job_keeps_to_its_fight_when_another_takes_the_name(bot, database, monkeypatch):
    store = bot.database
    id = store.save("duel", record_of(affray.Fight("micle")))
    store.rename("duel", "old")
    store.save("duel", record_of(affray.Fight("celestial")))
    monkeypatch.setitem(worker._FIGHT_JOBS, "system", lambda view: record_of(view).origin.system)
    assert worker._run_job(database, "system", {"fight": id, "seat": None})["result"] == "micle"


def test_text_that_sqlite_cannot_take_is_refused(bot):
    with pytest.raises(affray.AffrayError, match="broken character"):
        bot.server.saved.save_encounter("cave", {}, "\ud83d", False, None)
    assert bot.server.saved.encounters() == []


def test_disk_that_fails_after_the_commit_is_not_said_to_have_changed_nothing(bot):
    error = sqlite3.OperationalError()
    error.sqlite_errorname = "SQLITE_IOERR_DIR_FSYNC"
    with pytest.raises(affray.AffrayError, match="may have been saved"), bot.database.writing():
        raise error
