"""Drafts, the files that they are opened from, and what the lab's forms offer for them."""

import base64
import tomllib

import pytest

import affray
from affray.errors import AffrayError
from affray.web import drafts, uploads, variables
from affray.web.errors import error_json
from tests.staging import adaptation_tables, micle_tables

GAME = '# Mine\nname = "Tiny"\n\n[stats]\nhealth = 5\n\n[actions.hit]  # plain\ndamage = 1\n'
PARTY = 'system = "micle"\n[[fighters]]\nname = "Jo"\nside = "a"\n'
STATS = "strength = 9\nspeed = 9\npower = 9\nstamina = 9\nenergy = 9\n"


def opened(**files):
    named = {name.replace("_", "."): text.encode() for name, text in files.items()}
    return uploads.as_one_draft(named)["text"]


def test_a_games_rules_become_an_encounter_with_their_comments_even_with_a_typo():
    text = opened(rules_toml=GAME)
    assert "[game.actions.hit]  # plain" in text
    assert affray.load(tomllib.loads(text)).fighters == ("First", "Second")
    (mistake,) = drafts.examine(broken := opened(rules_toml=f"{GAME}cost = = 1\n"))["mistakes"]
    assert broken.splitlines()[mistake["line"] - 1] == "cost = = 1"


def test_a_series_takes_in_its_game_and_the_files_of_its_stages():
    night = """system = "custom"
        game = "rules/game.toml"
        fighters = [{ name = "Jo", side = "party" }]
        stages = [{ name = "Gate", include = "gate.toml" }]"""
    gate = 'fighters = [{ name = "Rat", side = "rats", count = 2 }]\nmap.size = [4, 4]'
    tables = tomllib.loads(opened(gate_toml=gate, night_toml=night, game_toml=GAME))
    assert affray.odds(tables, fights=10).stages[0].name == "Gate"
    assert tables["stages"][0]["map"] == {"size": [4, 4]}


@pytest.mark.parametrize("key", ["include", "roster", "game"])
def test_a_chosen_file_cannot_name_one_on_the_server(key, tmp_path):
    (secret := tmp_path / "secret.toml").write_text(PARTY + STATS)
    for name in (str(secret), "../" * 20 + str(secret)):
        with pytest.raises(AffrayError, match=r"also needs 'secret\.toml'"):
            opened(main_toml=f"{key} = '{name}'\ninclude2 = 1\n{PARTY}")


def test_files_that_do_not_belong_together_are_refused():
    with pytest.raises(AffrayError, match="no one file names all the others"):
        opened(one_toml=PARTY, two_toml=PARTY)


@pytest.mark.parametrize(
    "text",
    [
        "name\tstrength\tspeed\tpower\tstamina\tenergy\nJo\t9\t9\t9\t9\t9\n",
        "name;strength;speed;power;stamina;energy\nJo;9;9;9;9;9\n",
        f'[[fighters]]\nname = "Jo"\n{STATS}',
    ],
)
def test_pasted_text_is_read_whatever_its_form(text, server):
    body = {"name": "pasted", "content": base64.b64encode(text.encode()).decode()}
    read = server.host.post("/uploads", json=body | {"beside": {"system": "micle"}}).json()
    assert read["tables"]["fighters"] == [{"name": "Jo"} | tomllib.loads(STATS)]


def test_every_mistake_has_its_line_and_its_field():
    text = PARTY + STATS.replace("speed = 9", 'speed = "x"').replace("power = 9", "powr = 9")
    found = {each["line"]: each["path"] for each in drafts.examine(text)["mistakes"]}
    assert (found[6], found[7]) == (["fighters", 0, "speed"], ["fighters", 0, "powr"])


def test_a_forms_advice_has_no_flags_brackets_or_files():
    fix = "Did you mean 'speed'? Write --vary a=1..2. Start with [[fighters]]. Use { a = 1 }."
    assert error_json(AffrayError("no", fix))["advice"] == "Did you mean 'speed'?"


def test_a_suggested_range_stays_within_a_keys_limit():
    tables = adaptation_tables({"attributes": {"dexterity": 10, "stamina": 0}})
    for path in variables.variables_in(tables)["numbers"]:
        for end in variables.range_for(tables, path).values():
            affray.load(tables, {path: end})
    assert variables.range_for(micle_tables(), "A.speed") == {"low": 22, "high": 38}
