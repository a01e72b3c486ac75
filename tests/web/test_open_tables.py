"""Many fights in one server: their commits, which of them stay open, and their list."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import affray
from affray.errors import StaleFightError
from affray.fight import record_of
from affray.referee import gate
from affray.referee.storage.database import Receipt, Store
from affray.web.fight_list import FightList
from affray.web.group_commit import GroupCommit
from affray.web.open_tables import OpenTables
from affray.web.store import Link, ServerStore

FIGHTS = (1, 2, 3, 4)


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "db") as database:
        for id in FIGHTS:
            database.save(str(id), record_of(affray.Fight("micle", seed=1)))
        yield ServerStore(database)


def test_moves_that_come_together_share_a_commit_and_a_stale_one_fails_alone(store):
    entries = gate.do(record_of(affray.Fight("micle", seed=1)), "gm note Hello")
    gate.do(store.database.open("3")[1], "gm note First")
    commits, statements, moves = GroupCommit(store.database), [], []
    with ThreadPoolExecutor(4) as pool, store.database.writing() as connection:
        for id in FIGHTS:  # the first waits for this transaction, and the rest for the first
            moves.append(pool.submit(commits.append, id, entries, Receipt("key", "move")))
            while not commits._is_writing or len(commits._waiting) < id - 1:
                time.sleep(0.001)
        assert not any(move.done() for move in moves)
        connection.set_trace_callback(statements.append)
    assert [type(move.exception()) is StaleFightError for move in moves] == [0, 0, 1, 0]
    assert statements.count("COMMIT") == 3  # this test's own, the first move's, and the others'
    with Store(store.database.path) as other:
        assert other.read("SELECT fight FROM receipts ORDER BY fight") == [(1,), (2,), (4,)]
        assert [other.open(name)[1].last.command[8:] for name in "234"] == [
            "Hello",
            "First",
            "Hello",
        ]


def test_a_commit_gives_way_to_a_read_but_not_for_ever(store, monkeypatch):
    entries = gate.do(record_of(affray.Fight("micle", seed=1)), "gm note Hello")
    commits = GroupCommit(store.database)
    with ThreadPoolExecutor(2) as pool, commits.reading():
        commits.append(1, entries, None)
        monkeypatch.setattr("affray.web.group_commit._MOST_DELAY", 20)
        moves = [pool.submit(commits.append, id, entries, None) for id in (2, 3)]
        while len(commits._waiting) < 2 and not any(move.done() for move in moves):
            time.sleep(0.001)
        assert store.log_lengths() == {1: 2, 2: 1, 3: 1, 4: 1}
    assert store.log_lengths() == {1: 2, 2: 2, 3: 2, 4: 1}


def test_only_tables_that_nobody_watches_count_toward_the_limit(store, monkeypatch):
    monkeypatch.setattr("affray.web.open_tables._MOST_IDLE", 1)

    async def still_open():
        tables = OpenTables(store)
        opened = {1: await tables.open(1)}
        opened[1].watchers.add("someone")
        opened |= {id: await tables.open(id) for id in (2, 3)}
        await tables.open(2)
        opened[4] = await tables.open(4)
        kept = [id for id in FIGHTS if tables.is_open(id, opened[id])]
        await tables.open(3)
        return kept, tables.is_open(3, opened[3])

    assert asyncio.run(still_open()) == ([1, 2, 4], False)


def test_a_key_acts_once_even_if_another_server_took_it(store):
    link = Link(1, "gm", 1, "", None, "")

    async def send_each_key_to_both():
        both = [await OpenTables(store).open(1) for _ in "ab"]
        for key in "abc":
            for table in both:
                await table.run(partial(table.do, link, "gm note Hello", None, None, key))

    asyncio.run(send_each_key_to_both())
    assert store.log_lengths()[1] == 4


def test_list_of_fights_opens_only_those_that_have_moved_on(store, monkeypatch):
    fights, opened, summary_of = FightList(store), [], FightList._summary_of
    assert [each["over"] for each in fights.now()] == [False] * 4
    gate.do(store.database.open("2")[1], "gm stop")
    store.database.rename("4", "four")
    monkeypatch.setattr(FightList, "_summary_of", lambda *a: opened.append(a) or summary_of(*a))
    listed = [(each["name"], each["over"]) for each in fights.now()]
    assert listed == [("four", False), ("3", False), ("2", True), ("1", False)]
    assert len(opened) == 1
