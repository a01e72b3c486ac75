"""What the server keeps across a restart, and how it waits for the database."""

import asyncio
import signal
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

import affray
from affray.referee.storage.database import Store
from affray.web.open_tables import OpenTables
from affray.web.routes.table import stream
from affray.web.store import ServerStore
from tests.web.servers import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("storage"))
    yield server
    assert "Traceback" not in server.stop()


def test_key_acts_once_after_a_restart_and_is_refused_with_another_move(server):
    path = server.begin("keys", "micle")
    first, second = (server.invite(path, "gm") for _ in "ab")
    move = {"command": "gm damage Rook 7", "key": "k"}

    def status(token, **changes):
        return server.client(token).post(f"{path}/moves", json=move | changes).status_code

    def health():
        return server.host.get(path).json()["fighters"][0]["health"]

    full = health()
    assert status(first, command="gm damage Nobody 7") == 422  # which leaves the key free
    assert (status(first), status(server.token)) == (200, 200)
    server.stop(signal.SIGTERM)
    server.start()
    assert (status(first), status(server.token), health()) == (200, 200, full - 14)
    assert (status(first, command="gm damage Rook 1"), status(first, dice=[3])) == (422, 422)
    assert (status(second), health()) == (200, full - 21)


def test_export_is_json_that_imports_whether_or_not_it_is_compact(server):
    path = server.begin("export", "micle", "blast")
    for compact in (False, True):
        exported = server.host.get(f"{path}/export", params={"compact": compact}).json()
        assert (exported["name"], affray.Fight.load(exported).position) == ("export", 2)


def test_stream_that_waits_for_the_database_holds_up_no_other_request(server):
    fight = int(server.begin("held", "micle").rpartition("/")[2])

    async def first_event_once_let_go(store, other):
        token, tables = store.add_link("gm", fight), OpenTables(store)
        link, table = await store.link(token), await tables.open(fight)
        services = SimpleNamespace(store=store, tables=tables)
        answer = await stream(fight, table, link, services, SimpleNamespace(scope={"token": token}))
        await anext(answer.body_iterator)
        await table.run(lambda: table.do(link, "blast", None, None, None))
        store.has_changed()  # which forgets the links, so that the stream must look its own up
        other.execute("BEGIN EXCLUSIVE")
        # Only an event loop that is still running can let the database go.
        asyncio.get_running_loop().call_later(0.1, other.execute, "ROLLBACK")
        return await anext(answer.body_iterator)

    with (
        Store(server.database) as database,
        closing(sqlite3.connect(server.database, isolation_level=None)) as other,
    ):
        assert "blast" in asyncio.run(first_event_once_let_go(ServerStore(database), other))


def test_a_lab_job_is_shared_goes_on_while_anyone_wants_it_and_is_run_again_after_a_crash(server):
    encounter = server.host.get("/example", params={"name": "micle"}).json()["encounter"]
    long = {"kind": "sweep", "encounter": encounter, "vary": ["Rook.speed=1..2000"]}

    def start(body):
        return server.host.post("/jobs", json=body).json()["id"]

    def state(id):
        return server.host.get(f"/jobs/{id}").json()["state"]

    shared = start(long)
    assert start(long) == shared
    short = start(long | {"kind": "odds", "fights": 10, "instead_of": shared})
    assert (state(shared), state(short)) == ("running", "waiting")
    server.stop(signal.SIGKILL)
    server.start()
    assert state(shared) == "running"
    server.host.delete(f"/jobs/{shared}")
    while state(short) != "done":
        assert state(short) != "failed"
    listed = server.host.get("/jobs").json()["jobs"]
    assert [(each["id"], each["state"]) for each in listed] == [
        (short, "done"),
        (shared, "cancelled"),
    ]
