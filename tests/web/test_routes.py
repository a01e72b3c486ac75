import base64
import json
import signal
import socket
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

import affray
from tests.processes import command_line
from tests.staging import micle_tables
from tests.web.servers import Server

# Lurker is hidden, and so are B's numbers.
SECRETS = ("Lurker", "4321", "4,321", "Gloom", "the moat")
AMBUSH = micle_tables(
    {}, {"perks": [{"name": "Big", "bonus": {"health": 4201}}]}, {"name": "Lurker"}
)
HIDING = "gm hide Lurker; gm hide B health; gm autoplay Lurker on"


def outcome(client, started):
    id = started.raise_for_status().json()["id"]
    while (status := client.get(f"/jobs/{id}").json())["state"] in ("waiting", "running"):
        pass
    return status


def events_in(stream):
    return (json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: "))


def test_every_route_admits_only_its_own_kinds_of_seat_and_leaks_no_secret(server):
    path = server.begin("walked", AMBUSH, HIDING, "gm secretly note the moat is deep")
    for post in ("A: blast B", "B: dodge; end", "gm secretly effect Lurker Gloom", "undo", "redo"):
        server.host.post(f"{path}/moves", json={"command": post}).raise_for_status()
    other = server.begin("another", "micle")
    revoked = server.invite(path, "gm")
    server.host.delete(f"{path}/links/{server.host.get(f'{path}/links').json()['links'][0]['id']}")
    tokens = {
        "nobody": "",
        "guess": "x" * 43,
        "revoked": revoked,
        "elsewhere": server.invite(other, "gm"),
        "spectator": server.invite(path, "spectator"),
        "player": server.invite(path, "player", "A"),
        "gm": server.invite(path, "gm"),
        "host": server.token,
    }
    seated, masters = {"spectator", "player", "gm", "host"}, {"gm", "host"}
    anyone = {*seated, "elsewhere"}
    reading = ("", "/stream", "/post", "/export", "/commands", "/map", "/area", "/aim")
    allowed = {
        "get /me": anyone,
        "get /jobs/{id}": anyone,
        "delete /jobs/{id}": anyone,
        "post /fights/{fight}/moves": seated - {"spectator"},
        **{f"get /fights/{{fight}}{end}": seated for end in reading},
        "post /fights/{fight}/jobs": seated,
        "post /fights/{fight}/posts": seated - {"spectator"},
        "put /fights/{fight}/real-dice": seated - {"spectator"},
        "post /fights/{fight}/roll": seated,
        "delete /fights/{fight}/roll": seated,
        "post /fights/{fight}/next-fight": masters,
        "get /fights/{fight}/links": masters,
        "post /fights/{fight}/links": masters,
        "delete /fights/{fight}/links/{id}": masters,
    }  # fmt: skip
    bodies = {"moves": {"command": "blast Lurk"}, "jobs": {"kind": "hint"}, "links": {"role": "gm"}}
    bodies |= {"real-dice": {"on": False}, "posts": {"text": "Attack: blast Lurk", "dry_run": True}}
    routes = server.client("").get("/openapi.json").json()["paths"]
    calls = [
        (method, route.removeprefix("/api/v1")) for route in routes for method in routes[route]
    ]
    assert len(calls) > 25
    calls.sort(key=lambda call: call == ("delete", "/fights/{fight}"))
    for method, route in calls:
        for seat, token in tokens.items():
            address = route.replace("/fights/{fight}", path).replace("{id}", "9999")
            body = bodies.get(route.rpartition("/")[2], {}) if method[0] == "p" else None
            query = {"part": "all", "name": "x", "full": True, "verb": 0}
            with server.client(token).stream(method, address, json=body, params=query) as answer:
                is_stream = "event-stream" in answer.headers.get("content-type", "")
                text = json.dumps(next(events_in(answer))) if is_stream else answer.read().decode()
            is_refused = answer.status_code in (401, 403, 429)
            assert is_refused == (seat not in allowed.get(f"{method} {route}", {"host"})), (
                route,
                seat,
            )
            assert answer.status_code < 500
            if seat not in masters:
                assert not [secret for secret in SECRETS if secret in text], (route, seat)
            elif route == "/fights/{fight}" and method == "get":
                assert all(secret in text for secret in ("Lurker", "4321", "Gloom", "the moat"))
    time.sleep(4)  # so that this address may send bad tokens again


def test_players_stream_and_errors_tell_nothing_of_what_is_hidden(server):
    path = server.begin("streamed", AMBUSH, HIDING)
    player = server.client(server.invite(path, "player", "A"))
    with player.stream("get", f"{path}/stream") as stream:
        events = events_in(stream)
        first = next(events)
        for post in (
            "gm secretly note the moat",
            "gm secretly effect Lurker Gloom",
            "gm note Hello",
        ):
            server.host.post(f"{path}/moves", json={"command": post})
        second = next(events)
    assert (second["keep"], len(second["lines"])) == (len(first["lines"]), 1)
    assert "Hello" in second["lines"][0]["text"]
    commands = (
        "blast Lurker",
        "blast Nobody",
        "Lurker: end",
        "B: end",
        "gm stop",
        "undo",
        "9",
        "use",
    )
    refusals = {c: player.post(f"{path}/moves", json={"command": c}) for c in commands}
    assert {answer.status_code for answer in refusals.values()} == {422}
    assert (
        refusals["blast Lurker"].text.replace("Lurker", "Nobody") == refusals["blast Nobody"].text
    )
    received = [
        first,
        second,
        *(answer.text for c, answer in refusals.items() if "Lurker" not in c),
    ]
    assert not [secret for secret in SECRETS if secret in json.dumps(received)]
    for kind in ("chances", "hint", "course"):
        assert player.post(f"{path}/jobs", json={"kind": kind}).status_code == 422


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "203.0.113.7"},
        {"Origin": "https://evil.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_and_names_are_refused(server, headers):
    assert server.host.get("/me", headers=headers).status_code in (400, 403)


def test_it_listens_on_loopback_and_keeps_tokens_out_of_everything(tmp_path):
    own = Server(tmp_path, "--url", "https://table.example")
    assert own.url.startswith("http://127.0.0.1:")
    token = own.invite(own.begin("kept", "micle"), "spectator")
    proxied = {"Host": "table.example", "Origin": "https://table.example"}
    answer = own.client(token).get("/me", headers=proxied)
    assert (answer.status_code, answer.headers["referrer-policy"]) == (200, "no-referrer")
    assert own.client("").get("/me", params={"token": token}).status_code == 401
    first, logged = own.token, own.stop(signal.SIGKILL)
    assert len(token) >= 43
    assert not [each for each in (token, first) if each in logged + str(own.database.read_bytes())]
    again = Server(tmp_path, "--revoke")
    assert [again.client(each).get("/me").status_code for each in (first, token)] == [401, 200]
    statuses = [again.client("guess").get("/me").status_code for _ in range(40)]
    assert (statuses[0], 429 in statuses) == (401, True)
    assert set(flood(again)) == {200, 429}
    again.stop()


def flood(server):
    """Send many requests down one connection, faster than a client can, and return the statuses."""
    request = (
        f"GET /api/v1/me HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}\r\n"
    )
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(
            (f"{request}\r\n" * 500 + f"{request}Connection: close\r\n\r\n").encode()
        )
        answers = b"".join(iter(lambda: connection.recv(65536), b""))
    return [int(each[:3]) for each in answers.split(b"HTTP/1.1 ")[1:]]


def test_double_click_and_retry_act_once_and_a_stale_page_is_told(server):
    path = server.begin("once", "micle")
    before = server.host.get(path).json()
    move = {"command": "gm damage Rook 5", "version": before["version"]}
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda _: server.host.post(f"{path}/moves", json=move), range(8))
        assert sorted(answer.status_code for answer in answers) == [200] + [409] * 7
    retried = {"command": "gm damage Rook 7", "key": "k"}
    assert [server.host.post(f"{path}/moves", json=retried).status_code for _ in "ab"] == [200, 200]
    assert (
        server.host.get(path).json()["fighters"][0]["health"]
        == before["fighters"][0]["health"] - 12
    )


def test_player_acts_only_for_their_own_is_asked_to_defend_and_keeps_a_renamed_seat(server):
    path = server.begin("parry", "custom:percentile", "gm set Hakon position 0")
    oda, hakon = (server.client(server.invite(path, "player", name)) for name in ("Oda", "Hakon"))
    assert hakon.post(f"{path}/moves", json={"command": "attack"}).status_code == 422
    needs = oda.post(f"{path}/moves", json={"command": "attack", "dice": []}).json()["needs"]
    assert needs == {"die": "d100", "roll": "Oda's strike roll"}
    assert not oda.post(f"{path}/moves", json={"command": "attack", "dice": [30]}).json()[
        "your_choice"
    ]
    server.host.post(f"{path}/moves", json={"command": "gm rename Hakon to Bjorn"})
    seen = hakon.get(path).json()
    assert (seen["is_a_defence"], seen["yours"], seen["choices"]) == (
        True,
        ["Bjorn"],
        ["parry", "take"],
    )


def test_stream_follows_the_terminal_and_ends_when_its_link_is_revoked(server):
    path = server.begin("shared", "micle")
    with server.client(server.invite(path, "spectator")).stream("get", f"{path}/stream") as stream:
        events = events_in(stream)
        next(events)
        command_line("fight", "do", "shared", "gm note From afar", "--db", server.database)
        assert "From afar" in next(events)["lines"][0]["text"]
        (link,) = server.host.get(f"{path}/links").json()["links"]
        server.host.delete(f"{path}/links/{link['id']}")
        assert list(events) == []


def test_upload_cannot_name_a_file_on_the_server(server, tmp_path):
    file = affray.new("micle", tmp_path / "private.toml")
    for key, system in (("include", "micle"), ("roster", "micle"), ("game", "custom")):
        text = f"system = '{system}'\n{key} = '{file}'"
        sent = {"name": str(file), "content": base64.b64encode(text.encode()).decode()}
        encounter = server.host.post("/uploads", json=sent).json()["tables"]
        answers = [
            server.host.post("/check", json={"encounter": encounter}).json(),
            server.host.post("/fights", json={"name": "x", "encounter": encounter}).json(),
            outcome(
                server.host,
                server.host.post("/jobs", json={"kind": "matchups", "encounter": encounter}),
            ),
        ]
        assert all("only a file can" in answer["error"]["cause"] for answer in answers)
    assert server.host.get("/example", params={"name": str(file)}).status_code == 404
    added = {"command": f"gm add Rook from {file}"}
    assert (
        server.host.post(f"{server.begin('adding', 'celestial')}/moves", json=added).status_code
        == 422
    )
    assert server.host.get(f"{server.url}/static/..%2Fapp.py").status_code == 404


def test_bodies_have_limits(server):
    path = server.begin("big", "micle")
    player = server.client(server.invite(path, "player", "red"))
    assert player.post(f"{path}/moves", json={"command": "x" * 200_001}).status_code == 413
    assert server.host.post("/check", content=(b"x" * 10**6 for _ in range(6))).status_code == 413
    assert server.host.post("/check", content=b"{").json()["error"]["cause"]


def test_roster_becomes_an_encounter_that_is_saved_and_written_as_toml(server):
    rows = "Name;Side;Strength;Speed;Power;Stamina;Energy;Player\n"
    rows += "A;red;9;9;9;9;9;Sam\nB;blue;8;8;8;8;x"
    sent = {"name": "party.csv", "content": base64.b64encode(rows.encode()).decode()}
    read = server.host.post("/uploads", json=sent).json()
    assert "'Player'" in read["notices"][0]
    body = {"encounter": read["tables"]}
    assert server.host.post("/check", json=body).json()["error"]["path"] == [
        "fighters",
        1,
        "energy",
    ]
    saves = [server.host.put("/encounter", params={"name": "a/b"}, json=body) for _ in "ab"]
    assert [each.status_code for each in saves] == [204, 422]
    assert server.host.get("/encounter", params={"name": "A/B"}).json() == body
    assert tomllib.loads(server.host.post("/toml", json=body).json()["text"]) == read["tables"]


def test_lab_gives_the_commands_numbers_and_a_cancelled_job_leaves_it_ready(server):
    duel = micle_tables()

    def start(kind, **more):
        return server.host.post("/jobs", json={"kind": kind, "encounter": duel, "seed": 1} | more)

    swept = outcome(server.host, start("sweep", vary=["A.speed=29..31"], fights=500))["result"]
    points = affray.sweep(duel, ["A.speed=29..31"], fights=500, seed=1).points
    assert [each["wins"] for each in swept["data"]["points"]] == [p.odds.wins for p in points]
    endless = start("odds", fights=10**12)
    job = f"/jobs/{endless.json()['id']}"
    while not server.host.get(job).json().get("share"):
        pass
    path = server.begin("meanwhile", duel, "auto")
    assert (
        "dodge"
        in outcome(server.host, server.host.post(f"{path}/jobs", json={"kind": "chances"}))[
            "result"
        ]["data"]
    )
    assert server.client(server.invite(path, "gm")).delete(job).status_code == 404
    server.host.delete(job)
    assert outcome(server.host, endless)["state"] == "cancelled"
    for kind, more in (
        ("weigh", {}),
        ("matchups", {}),
        ("tune", {"vary": ["A.speed=25..35"], "target": ["red=50%"]}),
    ):
        assert outcome(server.host, start(kind, fights=100, **more))["result"]["chart"]
    ranked = outcome(server.host, start("matchups", fights=9, vary=["A.speed=25,35"]))
    assert len(ranked["result"]["data"]["points"]) == 2
    assert (
        "Did you mean 'speed'?"
        in outcome(server.host, start("sweep", vary=["A.sped=1..2"]))["error"]["fix"]
    )


def test_port_that_is_taken_is_refused(server):
    done = command_line("serve", "--no-open", "--port", server.port)
    assert (done.returncode, "Give another --port" in done.stderr) == (2, True)


def test_server_compiles_kernels_before_anyone_asks(tmp_path, monkeypatch):
    monkeypatch.setenv("AFFRAY_CACHE", str(tmp_path / "cache"))
    own, deadline = Server(tmp_path, compiles_in_advance=True), time.monotonic() + 200
    try:
        while not any(tmp_path.rglob("*.kernel")):
            assert time.monotonic() < deadline
            time.sleep(0.2)
    finally:
        assert "Traceback" not in own.stop()


def test_upload_says_when_it_had_to_guess_the_encoding(server):
    rows = "Name,Side,Strength,Speed,Power,Stamina,Energy\nZoë,red,9,9,9,9,9"
    sent = {"name": "party.csv", "content": base64.b64encode(rows.encode("cp1252")).decode()}
    read = server.host.post("/uploads", json=sent).json()
    assert read["tables"]["fighters"][0]["name"] == "Zoë"
    assert "If a name looks wrong" in read["notices"][0]


def test_map_gives_each_seat_its_tokens_and_only_the_chooser_their_cells(server):
    path = server.begin("crypt", "custom:map", "gm hide Raider 1; gm next Ilse")
    ilse, fenn = (server.client(server.invite(path, "player", name)) for name in ("Ilse", "Fenn"))
    own, other = (player.get(f"{path}/map").json() for player in (ilse, fenn))
    assert own["rows"] == other["rows"] == ilse.get(path).json()["map"]["rows"]
    assert "Raider 1" not in [token["name"] for token in own["tokens"]]
    step = {"cell": "A4", "length": 5, "command": "move to A4", "path": ["B4", "A4"]}
    assert step in own["reachable"]
    assert other["reachable"] == []
    asked = {"command": "flame-fan at E4"}
    assert "Tamsin" in ilse.get(f"{path}/area", params=asked).json()["fighters"]
    assert fenn.get(f"{path}/area", params=asked).status_code == 422
    assert "```" in ilse.get(f"{path}/post", params={"map": True}).json()["text"]
