"""What users stored in format 2 opens whole. Its files in `tests/data` are never made again."""

import json
import shutil

import pytest

import affray
from affray.bot.store import BotStore
from affray.fight import view_of
from affray.referee.storage.database import Store
from tests.staging import DATA
from tests.web.servers import Server

FOLDER = DATA / "format-2"
FIGHTS = sorted(file.stem for file in FOLDER.glob("*.txt"))
pytestmark = pytest.mark.filterwarnings("ignore::affray.errors.Summary")


@pytest.fixture
def store(database):
    shutil.copy(FOLDER / "fights.db", database)
    with Store() as opened:
        yield opened


def opened(store, name):
    return view_of(affray.Fight, store.open(name)[1], name)


@pytest.mark.parametrize("name", FIGHTS)
def test_fight_opens_whole_from_the_database_and_its_export_and_goes_on(store, name):
    saved, exported = opened(store, name), affray.Fight.load(FOLDER / f"{name}.json")
    assert affray.verify(FOLDER / f"{name}.json").ok
    for fight in (saved, exported):
        logs = f"{fight.log()}\n\n{fight.seen_by().log()}\n"
        assert logs == (FOLDER / f"{name}.txt").read_text("utf-8")
    assert saved.do("auto") == exported.do("auto") != []


def test_question_still_waits_for_its_answer(store):
    assert opened(store, "srd5-reaction").choices[-1] == "take"


def test_post_that_came_early_is_played_in_its_turn(store):
    told = opened(store, "posted").do("Vex: blast; end")
    assert any("Kaito Arashi uses Thunder Lance" in line.text for line in told)


@pytest.mark.parametrize("file", sorted((FOLDER / "files").iterdir()), ids=lambda file: file.name)
def test_encounter_or_game_loads_and_plays(file):
    fight = affray.Fight(file, seed=1)
    assert fight.do("auto")


def test_bot_keeps_its_fight_its_seat_and_its_rolls(store):
    bot = BotStore(store)
    assert (bot.binding(10).master, [claim.user for claim in bot.claims(10)]) == (20, [21])
    assert bot.rolls(21) == {"Sword": "1d20+5"}


def test_server_keeps_its_links_its_library_its_jobs_and_a_move_that_waits_for_dice(tmp_path):
    shutil.copy(FOLDER / "fights.db", tmp_path / "served.db")
    kept, server = json.loads((FOLDER / "server.json").read_text("utf-8")), Server(tmp_path)
    try:
        get, player = server.host.get, server.client(kept["player"])
        assert get("/encounter?name=Kept&with_text=true").json()["text"].startswith("# My notes")
        assert get("/saved?kind=dice").json()["saved"] == {"Stats": {"text": "4d6kh3"}}
        assert get("/saved?kind=characters").json()["saved"]["Rook"]["table"]["name"] == "Rook"
        assert get(f"/jobs/{kept['job']}").json()["state"] == "done"
        roll = player.get(kept["table"]).json()["roll"]
        player.post(f"{kept['table']}/roll", json={"id": roll["id"], "faces": [7]})
        lines = player.get(kept["table"]).json()["lines"]
        assert any("damage 33 + 7 (d10)" in line["text"] for line in lines)
    finally:
        server.stop()
