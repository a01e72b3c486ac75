"""`check` and `odds` warn of what would spoil a fight, and say what draws come to."""

import json
import re

import pytest
import tomlkit

import affray
from affray.analysis.trials import warnings_about
from affray.encounter.registry import examples_of, find_system
from affray.reports.odds import verdict_on
from tests.processes import command_line
from tests.staging import SYSTEMS, adaptation_tables, celestial_tables, micle_tables, realms_tables


def checked(tables, tmp_path):
    """The warnings of `affray check`, which do not make it fail."""
    (file := tmp_path / "fight.toml").write_text(tomlkit.dumps(tables))
    said, data = command_line("check", file), command_line("check", file, "--json")
    warnings = json.loads(data.stdout)["warnings"]
    assert (said.returncode, "is fine" in said.stdout) == (0, not warnings)
    assert all(warning in said.stderr for warning in warnings)
    return "\n".join(warnings)


@pytest.mark.parametrize(
    ("tables", "warning"),
    [
        (micle_tables({}, {"position": 20}), "A and B can never reach .* `melee`.*Give `movement`"),
        (
            adaptation_tables({"moves": [{"name": "Claw", "roll": 5, "against": 1, "damage": 1,
                                          "range": 0}]}, {"position": 10}),
            "A can never reach .* `use Claw`.* nearer than 10. Give `movement`",
        ),
    ],
)  # fmt: skip
def test_fighter_who_can_never_reach_is_named_with_the_key(tables, warning, tmp_path):
    assert re.search(warning, checked(tables, tmp_path))
    assert re.search(warning, affray.odds(tables, fights=10, engine="interpreted").notes[0])
    assert affray.check(tables) == []


def test_fighter_whom_the_enemy_comes_to_is_not(tmp_path):
    tables = micle_tables({}, {"position": 20, "movement": 10, "tactics": ["melee", "move toward"]})
    assert checked(tables, tmp_path) == ""


def test_fighter_who_never_hurts_anyone_is_named(tmp_path):
    tables = micle_tables({"strength": 1, "power": 1}, {"stamina": 100})
    assert re.match("A never hurt anyone[^\n]*$", checked(tables, tmp_path))


def test_weapon_with_no_training_is_pointed_out(tmp_path):
    sword = {"name": "longsword", "damage": "1d8"}
    tables = celestial_tables({"weapon": sword, "trainings": {"axe": 3}}, {})
    assert "A: there is no training in the weapon, 'longsword'" in checked(tables, tmp_path)


@pytest.mark.parametrize("side", ["blue.", "blu", "bule", "Blues", "b lue"])
def test_sides_that_look_alike_are_pointed_out_at_each_use(side, tmp_path):
    tables = micle_tables({}, {}, {"side": side})
    assert f"'blue' and '{side}' look alike" in checked(tables, tmp_path)
    with pytest.warns(affray.Notice, match="look alike"):
        assert len(affray.load(tables).sides) == 3


@pytest.mark.parametrize("sides", [("team 1", "team 2"), ("red", "blue"), ("north", "south")])
def test_sides_that_differ_are_not(sides):
    assert affray.load(micle_tables(*({"side": side} for side in sides))).sides == sides


@pytest.mark.parametrize("system", [*SYSTEMS, "custom"])
def test_no_example_has_a_warning(system):
    for example in examples_of(find_system(system)).values():
        assert warnings_about(affray.load(example)) == [], example


def test_length_is_that_of_the_fights_that_end_with_the_draws_apart():
    tables = micle_tables({"energy": 5, "power": 30}, {"position": 20, "energy": 5, "power": 30})
    odds = affray.odds(tables, fights=2000, seed=1)
    ended = {length: share for length, share in odds.lengths.items() if length < 1000}
    mean = sum(length * share for length, share in ended.items()) / sum(ended.values())
    assert 0.05 < odds.draw == odds.unfinished < 0.95
    assert (odds.rounds > 50, odds.rounds_if_ended) == (True, pytest.approx(mean))
    assert f"A fight that ends lasts {mean:.1f} rounds on average" in str(odds)


def test_many_draws_come_first():
    odds = affray.odds("micle", fights=100, seed=1)
    odds = type(odds)(**vars(odds) | {"wins": {"red": 0.24, "blue": 0.38}, "draw": 0.37})
    assert verdict_on(odds).startswith("37.0% of fights are draws; side blue wins 38.0%")


@pytest.mark.parametrize(
    "encounter",
    [
        micle_tables({"techniques": [{"name": "Nova", "damage": 9, "speed": 9, "drain": 500}]}),
        celestial_tables({"chi": 5, "channels": [{"name": "Nova", "heal": "2d6", "drain": 50}]}),
        realms_tables({"mana": 2, "spells": [{"name": "Nova", "damage": "1d6", "mana": 50}]}),
    ],
    ids=["micle", "celestial", "realms"],
)
def test_ability_that_a_full_pool_cannot_pay_for_is_named(encounter):
    (warning,) = warnings_about(affray.load(encounter))
    assert warning.startswith("A: a full pool cannot pay for `")
    assert "Nova" in warning
