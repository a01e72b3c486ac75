import json

import pytest

import affray
from affray.analysis.lab.targets import read_targets
from affray.encounter.editor import edited_text
from affray.encounter.loader import open_document
from affray.encounter.tables import tables_of
from affray.intervals import margin_of_chance
from tests.processes import command_line
from tests.staging import DATA
from tests.systems.custom.games import tables

DUEL = DATA / "micle-benchmark.toml"
DAMAGE = "Kai.Beam.damage=15..40"


def test_benchmark_duel_is_nearest_to_even_at_24():
    done = command_line("tune", DUEL, "--vary", DAMAGE, "--target", "red=50%", "--json")
    result = json.loads(done.stdout)
    assert (result["values"], result["verdict"]) == ({"Kai.Beam.damage": 24}, "between")
    assert result["wins"]["red"] == pytest.approx(0.456122, abs=1e-6)
    assert [other["values"] for other in result["others"]] == [{"Kai.Beam.damage": 25}]


def test_nearest_values_are_compared_exactly_where_that_is_cheap():
    (other,) = affray.tune(DUEL, DAMAGE, "red=50%").to_dict()["others"]
    exact = affray.odds(affray.load(DUEL, other["values"]), exact=True)
    assert other["wins"] == pytest.approx(exact.wins, abs=1e-12)


def test_wide_range_is_bisected():
    tuning = affray.tune(DUEL, "Kai.Beam.damage=0..100000", {"blue": 0.42}, seed=1)
    assert (tuning.values, tuning.verdict) == ({"Kai.Beam.damage": 25}, "reached")
    assert tuning.to_dict()["tried"] < 60


def test_each_crossing_is_found_where_more_is_not_always_better():
    peaked = {"Kai.Beam.damage": "30 - abs(strength - 20)"}
    tuning = affray.tune(DUEL, "Kai.strength=0..60", "red=57%", set=peaked, seed=1)
    others = [other["values"] for other in tuning.to_dict()["others"]]
    assert sorted(each["Kai.strength"] for each in [tuning.values, *others]) == [15, 25]


def test_target_out_of_reach_says_so_and_gives_the_nearest():
    tuning = affray.tune(DUEL, "Kai.Beam.damage=15..22", "red=90%", seed=1)
    assert (tuning.values, tuning.verdict) == ({"Kai.Beam.damage": 22}, "out of reach")
    assert "cannot be reached" in str(tuning)


def test_among_equals_the_least_change_is_taken():
    assert affray.tune(DUEL, "Kai.stamina=0..39", "red=16%", seed=1).values["Kai.stamina"] > 25


def test_level_stretch_before_a_step_is_between_and_keeps_the_value_that_there_is():
    tuning = affray.tune(DUEL, "red.stamina=20..39", "red=45%", seed=1)
    assert (tuning.values, tuning.verdict) == ({"red.stamina": 30}, "between")
    tuning = affray.tune(DUEL, "red.stamina=20..45", "red=71%", set=["Kai.stamina=33"], seed=1)
    assert (tuning.values, tuning.verdict) == ({"red.stamina": 33}, "between")
    assert [other["values"]["red.stamina"] for other in tuning.to_dict()["others"]] == [39, 40]


def test_coarse_steps_that_miss_the_target_do_not_reach_it():
    assert affray.tune(DUEL, "Kai.Beam.damage=10..40:10", "red=50%").verdict == "out of reach"


def test_answer_is_confirmed_on_other_dice():
    result = affray.tune(DUEL, DAMAGE, "red=50%", fights=20_000, seed=1).to_dict()
    assert (result["values"], result["seed"]) == ({"Kai.Beam.damage": 24}, 2)


def test_risk_to_a_side_can_be_the_target():
    tuning = affray.tune("celestial:team", "Bandit.health=1..30", "wardens.falls=25..35%", seed=1)
    odds = affray.odds(affray.load("celestial:team", tuning.values), fights=20_000, seed=9)
    (target,) = tuning.to_dict()["targets"]
    risk = odds.casualties["wardens"]
    error = margin_of_chance(round(risk * odds.fights), odds.fights)
    assert risk == pytest.approx(target["found"], abs=target["error"] + error)
    assert tuning.verdict == "reached"


@pytest.mark.parametrize("seed", range(2))
def test_several_values_reach_several_targets(seed):
    vary = ["Kai.Beam.damage=15..60", "Mira.Lance.damage=15..60"]
    tuning = affray.tune(DUEL, vary, ["red=50%", "rounds=5"], seed=seed)
    odds = affray.odds(affray.load(DUEL, tuning.values))
    assert tuning.verdict == "reached"
    assert (odds.wins["red"], odds.rounds / 10) == pytest.approx((0.5, 0.5), abs=0.025)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("rde=50%", "Did you mean 'red'"),
        ("red=50", "from 0% to 100%"),
        ("50%", "a name and a number"),
        ("red=half", "a name and a number"),
        ("rounds=0", "1 round or more"),
        ("red=55..45%", "from low to high"),
        ("red=45..55", "from 0% to 100%"),
        ("red=45..", "a name and a number"),
    ],
)
def test_bad_target_is_refused(target, message):
    with pytest.raises(affray.AffrayError, match=message):
        affray.tune(DUEL, DAMAGE, target)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_write_changes_just_that_value(tmp_path, line_end):
    text = DUEL.read_text("utf-8").replace("damage = 26", "Damage  = 26").replace("\n", line_end)
    text = text.replace('side = "red"', 'side = "red"  # é, the hero')
    file = tmp_path / "duel.toml"
    file.write_bytes(text.encode())
    affray.tune(file, "Kai.Beam.damage=1..9", "red=50%", write=True, fights=100)
    assert file.read_bytes().decode() == text
    affray.tune(file, DAMAGE, "red=50%", write=True, set=["Kai.power=1"], fights=3000, seed=1)
    assert file.read_bytes().decode() == text.replace("Damage  = 26", "Damage  = 24")


@pytest.mark.parametrize(
    ("example", "path", "value"),
    [
        ("micle:team", "Hound.count", 5),
        ("micle:team", "raiders.speed", 21),
        ("micle", "rules.dodge_dice.1", 20),
        ("micle", "rules.turn_order", "listed"),
        ("realms", "Nyx.weapon.hit_bonus", 2),
        ("realms", "Nyx.abilities.int", 12),
    ],
)
@pytest.mark.parametrize("as_json", [False, True])
def test_any_path_can_be_written(tmp_path, example, path, value, as_json):
    document, file = open_document(example), tmp_path / "fight.toml"
    file.write_text(json.dumps(document.tables) if as_json else document.text, "utf-8")
    file.write_text(edited_text(file, {path: value}), "utf-8")
    assert tables_of(affray.load(file)) == tables_of(affray.load(example, {path: value}))
    assert as_json or file.read_text("utf-8").startswith("# ")


def test_what_has_no_place_in_a_file_is_refused_before_any_work(tmp_path):
    file = tmp_path / "team.toml"
    file.write_text(open_document("micle:team").text, "utf-8")
    with pytest.raises(affray.AffrayError, match="cannot be written"):
        affray.tune(file, "Hound 2.speed=1..9", "heroes=50%", write=True, fights=10**12)
    with pytest.raises(affray.AffrayError, match="only a file"):
        affray.tune("micle", "Rook.speed=1..9", "red=50%", write=True)


@pytest.mark.parametrize(
    ("target", "value"),
    [({"red": 1e-05}, 1e-05), ("red=1e-05", 1e-05), ("red=66.7%", 0.667), ("red=66,7 %", 0.667),
     ({"red": 66.7 / 100}, 0.667), ("red=1.", 1)],
)  # fmt: skip
def test_target_is_read_as_people_and_programs_write_numbers(target, value):
    (read,) = read_targets(affray.load("micle"), target)
    assert read.value == pytest.approx(value)


@pytest.mark.parametrize(
    ("target", "middle", "margin"),
    [("red=45..55%", 0.5, 0.05), ("red=0 % .. 10 %", 0.05, 0.05), ({"red": "0.5..0.7"}, 0.6, 0.1),
     ("red=49.5...50.5%", 0.5, 0.005), ("rounds=3..6", 4.5, 1.5)],
)  # fmt: skip
def test_target_that_is_a_range_aims_at_its_middle_and_sets_the_margin(target, middle, margin):
    (read,) = read_targets(affray.load("micle"), target)
    assert (read.value, read.tolerance) == pytest.approx((middle, margin))


def test_one_of_a_group_can_be_weighed_alone():
    encounter = affray.load("micle", ["Rook.count=2"])
    worths = affray.weigh(encounter, of="Rook 1", fights=200, seed=1).to_dict()
    assert ("Rook 1" in str(worths), "Rook 2" in str(worths)) == (True, False)


@pytest.mark.parametrize("across", [{}, {"across": "A.health=4,5"}])
@pytest.mark.parametrize(("path", "is_idle"), [("rules.luck", True), ("rules.harm", False)])
def test_value_that_changes_nothing_is_named_in_place_of_other_advice(across, path, is_idle):
    rules = "constants = { luck = 1, harm = 1 }\nactions.hit.damage = 'harm'"
    duel = tables(rules, {"health": 4}, {"health": 3})
    tuning = affray.tune(
        duel, f"{path}=1..3", "red=50%", exact=True, engine="interpreted", **across
    )
    said = " ".join(str(tuning).split())
    assert (f"Changing {path} does nothing" in said, "Try a" in said) == (is_idle, not is_idle)
