"""Reading a series, and changing it by paths."""

import pytest

import affray
from affray.encounter.editor import edited_text
from affray.encounter.encounter import fights_of, opening_of, stage_of
from affray.encounter.tables import tables_of
from tests.series import fight, fixed_evening, two_duels
from tests.staging import error_from

SHEET = "strength = 20\nspeed = 30\npower = 20\nstamina = 20\nenergy = 20\n"
KAI = f'[[fighters]]\nname = "Kai"\nside = "heroes"\n{SHEET}'
RAT = f'name = "Rat"\nside = "rats"\n{SHEET}'


def healths(series, *changes):
    fights = fights_of(affray.load(series, changes))
    return [{me.name: me.health for me in opening_of(each).fighters} for each in fights]


def test_the_party_comes_first_and_a_name_in_several_stages_has_its_stages_before_it():
    series = affray.load(fixed_evening({"rest": "Short"}))
    assert series.fighters == ("Ada", "Bo", "Gate.Witch", "Keep.Witch", "Imp")
    assert series.sides == ("party", "foes")
    stages = [stage_of(each) for each in fights_of(series)]
    assert [(it.rests, it.fights_left) for it in stages] == [((), 1), (("short",), 0)]


@pytest.mark.parametrize(
    ("change", "gate", "keep"),
    [
        ("Witch.health=9", {"Witch": 9}, {"Witch": 9}),
        ("keep.witch.health=9", {}, {"Witch": 9}),
        ("stages.1.Witch.health=9", {"Witch": 9}, {}),
        ("stages.Keep.foes.health=9", {}, {"Witch": 9, "Imp": 9}),
        ("Imp.health=9", {}, {"Imp": 9}),
        ("party.health=9", {"Ada": 9, "Bo": 9}, {"Ada": 9, "Bo": 9}),
    ],
)
def test_a_path_reaches_every_stage_unless_it_starts_with_one(change, gate, keep):
    before = healths(fixed_evening())
    assert healths(fixed_evening(), change) == [before[0] | gate, before[1] | keep]


def test_a_path_sets_a_count_one_of_a_count_a_rest_and_a_stages_rules():
    changes = "Keep.Imp.count=2", "Imp 2.health=1", "stages.2.rest=long", "Gate.rules.max_rounds=7"
    gate, keep = fights_of(affray.load(fixed_evening({"rest": "short"}), changes))
    assert [me.health for me in opening_of(keep).fighters[3:]] == [3, 1]
    assert stage_of(keep).rests == ("long",)
    assert [opening_of(each).rules.max_rounds for each in (gate, keep)] == [7, 1000]


def test_a_stage_may_have_its_fighters_name():
    series = two_duels()
    series["stages"][1]["name"] = "Ogre"
    assert (
        healths(series, "Ogre.health=9") == healths(series, "Ogre.Ogre.health=9") != healths(series)
    )


def test_the_partys_own_wounds_are_only_for_the_first_fight():
    assert [each["Ada"] for each in healths(two_duels(wounds=2))] == [5, 7]


@pytest.mark.parametrize(
    ("series", "change", "words"),
    [
        (two_duels(), "Keep.Ada.health=1", "the party is the same in every stage"),
        (two_duels(), "Keep.Rat.health=1", "no fighter or side called 'Rat'"),
        (two_duels(), "Oger.health=1", "Did you mean 'Ogre'"),
        (two_duels(), "Keep.Ogre.health=x", "--set Keep.Ogre.health"),
        (two_duels(), "Keep.position=[1, 2]", "2 places, for a party of 1"),
        (two_duels({"rest": "shrot"}), None, "Did you mean 'short'"),
        (two_duels({"rest": "short", "fighters": []}), None, "either a rest or a fight"),
        (two_duels({"name": "Lull"}), None, "neither fighters nor a rest"),
        (two_duels({"fihgters": []}), None, "Did you mean 'fighters'"),
        (two_duels({"include": "a.toml"}), None, "only a file can name another"),
        (two_duels(fight("gate", {"name": "Bat"})), None, "two stages are called 'gate'"),
        (two_duels(fight("Pit", {"name": "Ada"})), None, "two fighters are called 'Ada'"),
        (two_duels(*[{"rest": "short"}] * 49), None, "past the limit of 50"),
        (two_duels(tactics=["swing Troll"]), None, "Troll"),
        (two_duels(tactics=["swing if dizzy"]), None, "'dizzy' is not health"),
        (two_duels() | {"stages": [{"rest": "short"}]}, None, "no stage is a fight"),
        (two_duels() | {"stages": {"rest": "short"}}, None, "[[stages]]"),
        (fixed_evening(), "Bo.side=foes", "all on one side"),
    ],
)
def test_a_mistake_is_named(series, change, words):
    assert words in str(error_from(series, *filter(None, [change])))


def test_a_mistake_in_a_stage_has_its_line_and_one_in_the_party_is_listed_once(tmp_path):
    file = tmp_path / "day.toml"
    stage = f"[[stages]]\n[[stages.fighters]]\n{RAT}"
    text = f'system = "micle"\n{KAI}position = "x"\n{stage}{stage}cells = 0\n'
    file.write_text(text)
    first, second = affray.check(file)
    assert "line 10, Kai.position" in first
    assert "line 29, Rat.cells" in second


def test_a_stage_can_be_a_fight_of_its_own_which_lists_the_party_too(tmp_path):
    (tmp_path / "party.toml").write_text(f'system = "micle"\n{KAI}')
    (tmp_path / "ford.toml").write_text(
        'system = "micle"\n[rules]\nmax_rounds = 9\n[map]\nsize = [5, 5]\n'
        + f'{KAI}at = "C3"\n[[fighters]]\n{RAT}'
    )
    (tmp_path / "beasts.csv").write_text("name,strength,speed,power,stamina,energy\nBat,1,2,3,4,5")
    (tmp_path / "day.toml").write_text(
        'include = "party.toml"\nroster = "beasts.csv"\n'
        + '[[stages]]\ninclude = "ford.toml"\n'
        + '[[stages]]\nposition = 15\nfighters = [{ name = "Bat", side = "bats", count = 2 }]\n'
    )
    series = affray.load(tmp_path / "day.toml")
    ford, cave = map(tables_of, fights_of(series))
    assert series.fighters == ("Kai", "Rat", "Bat 1", "Bat 2")
    assert (ford["fighters"][0]["at"], ford["rules"]["max_rounds"]) == ("C3", 9)
    assert (cave["fighters"][0]["position"], cave["rules"]["max_rounds"]) == (15, 1000)
    assert tables_of(affray.load(tables_of(series))) == tables_of(series)


def test_tuned_values_are_written_into_their_stage(tmp_path):
    file, stage = tmp_path / "day.toml", f"[[stages]]\n[[stages.fighters]]  # a rat\n{RAT}"
    file.write_text(f'system = "micle"\n{KAI}{stage}{stage}')
    text = edited_text(file, {"Fight 2.Rat.speed": 7, "Kai.power": 8, "Rat.energy": 9})
    rat = RAT.replace("energy = 20", "energy = 9")
    stages = (
        f"[[stages]]\n[[stages.fighters]]  # a rat\n{it}" for it in (rat, rat.replace("30", "7"))
    )
    assert text == f'system = "micle"\n{KAI.replace("power = 20", "power = 8")}{"".join(stages)}'


def test_everyone_is_the_party_and_all_whom_it_meets():
    stages = affray.odds(affray.load(two_duels(), ["everyone.health=2"]))
    assert [me.max_health for me in stages.fighters] == [2, 2, 2]
    with pytest.raises(affray.AffrayError, match="the party is the same in every stage"):
        affray.load(two_duels(), ["Keep.everyone.health=2"])


@pytest.mark.parametrize("at", ['"B1"', '["A1", "B1"]'])
def test_a_bad_cell_for_the_party_is_blamed_on_the_stage(at, tmp_path):
    (file := tmp_path / "night.toml").write_text(
        'system = "srd5"\n'
        'fighters = [{ name = "Guard", side = "a", count = 2 }]\n'
        "[[stages]]\n"
        'fighters = [{ name = "Wolf", side = "b" }]\n'
        f"at = {at}\n"
        'map.rows = ".#..."\n'
    )
    with pytest.raises(affray.AffrayError, match="B1 is a wall") as caught:
        affray.load(file)
    assert caught.value.place.endswith("line 5, Fight 1.at")
