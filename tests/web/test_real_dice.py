"""A move that is held while its rollers give their faces."""

import pytest

import affray
from tests.staging import adaptation_tables
from tests.systems.custom.games import custom

POOLS = adaptation_tables({"abilities": {"brawl": 3, "athletics": 1}})


def seats(server, path, *names):
    clients = [server.client(server.invite(path, "player", name)) for name in names]
    for client in clients:
        client.put(f"{path}/real-dice", json={"on": True}).raise_for_status()
    return clients


def move(client, path, command, **more):
    return client.post(f"{path}/moves", json={"command": command, "ask_for_dice": True} | more)


def answer(client, path, faces):
    return client.post(f"{path}/roll", json={"id": roll(client, path)["id"], "faces": faces})


def roll(client, path):
    return client.get(path).json()["roll"]


def test_a_held_move_outlives_a_restart_cannot_be_dodged_and_replays(server):
    path = server.begin("held", POOLS)
    a, b = seats(server, path, "A", "B")
    watcher = server.client(server.invite(path, "spectator"))
    for _ in range(2):
        assert move(a, path, "use Jab B", key="k").json()["roll"]["dice"] == ["d10"] * 3
    assert (roll(b, path), roll(watcher, path)) == (None, None)
    assert "no face 11" in answer(a, path, [9, 11, 9]).json()["error"]["cause"]
    assert "3 faces, and not 2" in answer(a, path, [9, 9]).json()["error"]["cause"]
    answer(a, path, [9, 9, 9]).raise_for_status()
    server.stop()
    server.start()
    assert (roll(a, path)["is_yours"], roll(b, path)["is_yours"]) == (False, True)
    refusals = answer(a, path, [1]), a.delete(f"{path}/roll"), move(a, path, "wait")
    assert [each.status_code for each in refusals] == [403, 422, 422]
    answer(b, path, [2]).raise_for_status()
    while asked := roll(server.host, path):
        server.host.post(f"{path}/roll", json={"id": asked["id"], "faces": None})
    assert a.get(path).json()["chooser"] == "B"
    assert move(a, path, "use Jab B", key="k").json()["lines"] == []
    found = affray.verify(server.host.get(f"{path}/export").json())
    assert (found.ok, found.checked, found.faces > 0) == (True, "replay", True)
    assert found.departures[0].text.count("=") == 4


def test_a_move_can_be_taken_back_before_any_die_and_lapses_when_the_turn_does(server):
    path = server.begin("lapsed", POOLS)
    (a,) = seats(server, path, "A")
    move(a, path, "use Jab B")
    a.delete(f"{path}/roll").raise_for_status()
    assert roll(a, path) is None
    asked = move(a, path, "use Jab B").json()["roll"]
    move(server.host, path, "gm skip")
    assert a.post(f"{path}/roll", json={"id": asked["id"], "faces": None}).status_code == 409


def test_a_hidden_attackers_victim_is_not_asked_to_roll(server):
    path = server.begin("unseen", POOLS, "gm hide A")
    (b,) = seats(server, path, "B")
    assert move(server.host, path, "use Jab B").json()["roll"] is None
    assert roll(b, path) is None


def test_a_roll_names_its_action_unless_that_could_give_a_secret_away(server):
    path = server.begin("named", POOLS)
    (a,) = seats(server, path, "A")
    jab = {"actor": "A", "label": "Use Jab", "target": "B"}
    for ruling, action in (("note Go", jab), ("secretly effect B Gloom", None), ("hide A", None)):
        move(server.host, path, f"gm {ruling}").raise_for_status()
        assert move(a, path, "use Jab B").json()["roll"]["action"] == action
        a.delete(f"{path}/roll").raise_for_status()
        if "Gloom" in ruling:
            move(server.host, path, "undo").raise_for_status()


@pytest.mark.parametrize(
    ("dice", "given", "needed"),
    [
        ("4d6kh3", [], ("d6",) * 4),
        ("3d6!", [], ("d6",) * 3),
        ("3d6!", [6, 1, 6], ("d6",) * 2),
        ("2d6rr<=4", [], ("d6",) * 2),
        ("4dF", [1], ("dF",) * 3),
    ],
)
def test_a_roll_asks_for_all_the_dice_that_it_is_sure_to_need(dice, given, needed):
    with pytest.raises(affray.MissingFaceError) as caught:
        custom(f"actions.hit.damage = '{dice}'").do("hit", dice=given)
    assert caught.value._dice == needed
