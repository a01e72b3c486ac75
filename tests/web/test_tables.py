import asyncio

import affray
from affray.fight import record_of
from affray.referee.storage.database import Store
from affray.web.open_tables import OpenTables
from affray.web.store import Link, ServerStore


def test_what_a_seat_cannot_see_does_not_put_its_heartbeat_off(monkeypatch, tmp_path):
    monkeypatch.setattr("affray.web.tables._HEARTBEAT", 0.5)
    database = Store(tmp_path / "db")
    database.save("busy", record_of(affray.Fight("micle", seed=1)))

    async def always():
        return True

    async def beats_while_the_table_is_busy():
        table = await OpenTables(ServerStore(database)).open(1)
        stream = table.watch(Link(1, "spectator", 1, "", None, ""), always)
        await anext(stream)
        beat = asyncio.ensure_future(anext(stream))
        for _ in range(200):
            table.wake_watchers()
            if (await asyncio.wait([beat], timeout=0.02))[0]:
                return beat.result() is None
        return False

    with database:
        assert asyncio.run(beats_while_the_table_is_busy())


def test_link_follows_a_latecomer_who_is_renamed(server):
    path = server.begin("latecomer", "micle", "gm add Pip like Rook")
    with server.client(server.invite(path, "player", "Pip")) as player:
        for post in ("gm rename Pip to Wren", "gm add Pip like Sable"):
            server.host.post(f"{path}/moves", json={"command": post}).raise_for_status()
            assert player.get(path).json()["yours"] == ["Wren"]


def test_player_waits_for_the_game_master_whenever_one_of_theirs_chooses(server):
    path = server.begin("waiting", "micle")
    with server.client(server.invite(path, "player", "Rook")) as rook:
        assert (rook.get(path).json()["chooser"], rook.get(path).json()["waiting_for"]) == (
            "Sable",
            None,
        )
        server.invite(path, "player", "Sable")
        assert rook.get(path).json()["waiting_for"] == "Sable"
        post = "gm hide Sable"
        server.host.post(f"{path}/moves", json={"command": post}).raise_for_status()
        assert rook.get(path).json()["waiting_for"] is None


def test_partial_post_is_finished_with_the_same_key_and_version(server):
    seat = next(name for name in affray.load("custom:d20").fighters if name != "Maren")
    path = server.begin("partial", "custom:d20", "gm hide Maren health")
    if server.host.get(path).json()["chooser"] != seat:
        server.host.post(f"{path}/moves", json={"command": f"gm next {seat}"}).raise_for_status()
    with server.client(server.invite(path, "player", seat)) as player:
        move = {
            "command": "attack Maren",
            "key": "k",
            "version": player.get(path).json()["version"],
        }
        assert "needs" in player.post(f"{path}/moves", json=move | {"dice": [19]}).json()
        assert "stands" in player.post(f"{path}/moves", json=move | {"dice": [18]}).text
        assert "lines" in player.post(f"{path}/moves", json=move | {"dice": [19, 1]}).json()
