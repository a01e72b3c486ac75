"""An evening at the table: after a win, and on into the next fight."""

import json
import tomllib

import pytest

import affray
from tests.processes import command_line
from tests.series import fixed_evening
from tests.staging import ADAPTATION, CELESTIAL, MICLE, SYSTEMS, Stage, tables


def won(series):
    table = Stage(series)
    while table.chooser:
        table.do()
    return table


def test_health_pools_uses_lasting_effects_and_the_fallen_carry_over():
    table = won(fixed_evening())
    ada = table.status("Ada")
    assert ada.effects == ["cursed", "marked", "dazed"]
    assert ada.pools["heat"][0] == 3
    table.next()
    now = table.status("Ada")
    assert (now.health, now.id, now.effects) == (ada.health, ada.id, ["cursed", "marked"])
    assert now.pools == {"mana": (0, 6), "heat": (0, 5)}
    assert ada.health < 40
    assert table["Ada"].stats[table.state.stats.index("might")] == 4
    assert "no use of potion" in table.refusal("potion")
    assert "shout Imp" in table.choices
    assert not table.status("Bo").standing
    assert table.status("Witch").health == 12


def test_a_rest_renews_uses_and_is_not_given_twice():
    table = won(fixed_evening({"rest": "short"}))
    health = table["Ada"].health
    assert "Ada takes a short rest" in table.told("gm rest short")
    assert not any("rest" in line.text for line in table.next())
    assert table["Ada"].health == health + 3
    assert "potion" in table.choices
    table.do("undo 2")
    table.next()
    assert table["Ada"].health == health + 3


def test_after_a_win_the_party_can_be_healed_and_can_cast_from_any_distance():
    series = fixed_evening()
    series["fighters"][1]["position"] = 30
    table = won(series)
    table.do("gm heal Bo 1; gm set Ada mana 2")
    assert "Bo heals 1 of 2" in table.told("Ada: mend Bo")
    assert (table.pool("Ada", "mana"), table.winner, table.chooser) == (1, "party", None)
    for command in ("Ada: strike Witch", "Ada: end", "Ada: auto", "mend", "Witch: mend", "gm skip"):
        assert table.refusal(command) == "the fight is over"
    with pytest.raises(affray.IllegalCommandError, match="not your choice"):
        table.do("Ada: mend", seat="Bo")
    table.do("Ada: mend Ada", seat="Ada")
    assert "needs 1 mana" in table.refusal("Ada: mend")
    table.do("gm damage side party 99")
    assert table.winner == "party"
    assert "nobody of the party" in table.refusal("gm next-fight")


def test_a_casting_after_the_end_takes_its_time_and_fires():
    salve = {"castings": [{"name": "Salve", "heal": 1, "pulses": 2, "on": "self"}]}
    table = Stage(tables("adaptation", ADAPTATION, salve, {}))
    table.do("gm damage A 3; gm stop red")
    table.do("A: cast Salve")
    assert table["A"].max_health - table["A"].health == 1


def test_only_a_lasting_effect_can_start_after_the_end():
    table = Stage(tables("micle", MICLE, {}, {}))
    table.do("gm stop red")
    assert "effects with it" in table.refusal("gm effect A Lame with speed -5")
    table.do("gm effect A Lame with speed -5, lasting; gm set A max health 300")
    table.next({"fighters": [{"name": "C", "side": "green"} | MICLE]})
    assert table.status("A").notes == ["Lame (speed -5, lasting)"]
    assert table["A"].max_health == 300
    table.do("gm stop red; gm rest long")
    assert table.effects("A") == []


def test_a_lasting_bonus_by_formula_keeps_what_it_came_to():
    form = {"on": "self", "lasting": True, "bonus": {"speed": "x2"}}
    table = Stage(
        tables(
            "micle", MICLE | {"techniques": [{"name": "Surge", "drain": 1, "effect": form}]}, {}, {}
        )
    )
    speed = table.state.stats.index("speed")
    before = table["A"].stats[speed]
    table.do("gm effect A Surge; gm stop red")
    table.next({"fighters": [{"name": "C", "side": "green"} | MICLE]})
    assert table["A"].stats[speed] == 2 * before


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_house_rule_for_rests(system):
    table = Stage(f"{system}:team")
    me, other = table.fighters[:2]
    table.do(f"gm set {me.name} health 1; gm set {other.name} health 0")
    table.do(f"gm stop {me.side}; gm rest short")
    assert (table[me.name].health, table[other.name].standing) == (1 + me.max_health // 2, False)
    table.do("gm rest long")
    assert [each.health for each in table.fighters[:2]] == [me.max_health, other.max_health]


def test_only_a_long_rest_mends_celestial_armour():
    table = Stage(tables("celestial", CELESTIAL | {"armor": 2}, {}, {}))
    table.do("gm set A durability 1; gm set A strength 1; gm stop red; gm rest short")
    assert (table.pool("A", "durability"), table.pool("A", "strength")) == (1, 14)
    table.do("gm rest long")
    assert table.pool("A", "durability") == 20


def test_realms_fortitude_is_gained_once_and_carries_over():
    table = Stage("realms")
    me, foe = table.fighters
    table.do(f"gm set {me.name} health 1; gm stop {me.side}")
    table.do(f"gm heal {me.name} 0; gm damage {foe.name} 999")
    table.next("realms")
    assert table[me.name].fortitude == 1
    assert table[foe.name].standing


def test_one_log_is_undone_amended_exported_and_verified_throughout():
    table = won(fixed_evening())
    before = table.fighters
    table.next()
    table.do("gm rename Ada to Ida; gm add Imp; gm damage Ida 1")
    after, copy = table.fighters, affray.Fight.load(json.loads(json.dumps(table.export())))
    assert copy.fighters == after
    assert affray.verify(table.export()).ok
    copy.do("undo 2")
    assert copy.fighters == before
    assert copy.to_dict()["next_stage"] == "Keep"
    copy.do("redo 2")
    assert copy.fighters == after
    assert "Gate" in str(copy.log())
    assert "Keep" in str(copy.log())
    copy.do(f"amend {table.position - 1} gm heal Ada 2")
    assert copy.to_dict()["stage"] == "Gate"


def test_latecomers_go_on_with_the_party_and_a_stages_allies_do_not():
    series = fixed_evening()
    series["stages"][0]["fighters"].append({"name": "Guide", "side": "party"})
    table = Stage(series)
    table.do("gm add Cy like Ada; gm remove Bo; gm set rules max_rounds 77; gm stop party")
    table.next()
    assert [me.name for me in table.fighters] == ["Ada", "Cy", "Witch", "Imp"]
    assert table.state.rules.max_rounds == 77


def test_who_is_hidden_in_one_fight_does_not_show_in_or_hide_another():
    table = Stage(fixed_evening())
    table.do("gm secretly add Spy like Witch; gm damage Spy 1; gm damage Witch 1; gm stop party")
    seen, old_foe = [line.text for line in table.seen_by().events], table.seen_by("Spy")
    table.do("gm next-fight; gm hide Witch; gm damage Witch 2; gm damage Imp 1")
    now = [line.text for line in table.seen_by().events]
    assert now[: len(seen)] == seen
    assert "Witch takes 1" in str(seen)
    assert "Spy" not in str(now)
    assert "Witch" not in str(now[len(seen) :])
    assert "Imp takes 1" in str(now)
    assert "Witch takes 2" not in json.dumps(table.seen_by().export())
    with pytest.raises(affray.AffrayError, match="no fighter or side called 'Spy'"):
        old_foe.fighters  # noqa: B018
    imp = table.seen_by("Imp")  # who has the id that the Spy had
    table.do("undo")
    with pytest.raises(affray.AffrayError, match="no fighter or side called 'Imp'"):
        imp.fighters  # noqa: B018
    assert table.seen_by().to_dict()["next_stage"] is None
    assert "Witch takes 2" not in str(table.seen_by().log())


@pytest.mark.parametrize(
    ("post", "words"),
    [
        ("gm next-fight", "not over"),
        ("gm stop party; gm next-fight", "must start its post"),
    ],
)
def test_going_on_too_soon_is_refused(post, words):
    with pytest.raises(affray.AffrayError, match=words):
        Stage(fixed_evening()).do(post)


def test_the_terminal_goes_on_to_an_encounter_that_lists_the_party_again(tmp_path):
    first = tables("micle", MICLE, {"count": 2}, {})
    second = tables("micle", MICLE, {"count": 2, "at": ["A1", "B2"]}, {"name": "C"})
    for name, each in (("one", first), ("ford", second | {"map": {"size": [4, 4]}})):
        (tmp_path / f"{name}.json").write_text(json.dumps(each))

    def run(*words):
        return command_line("fight", *words, cwd=tmp_path)

    run("new", "day", "one.json")
    run("do", "day", "gm damage A 1 7; gm damage A 2 999; gm stop red")
    assert "there is no next fight" in run("next", "day").stderr
    assert "another game" in run("next", "day", "realms").stderr
    left = run("survivors", "day", "--side", "red")
    assert "Left out, as they have fallen: A 2" in left.stderr
    assert "# Left out" in left.stdout
    kept = tomllib.loads(run("survivors", "day", "--side", "red", "--fallen").stdout)["fighters"]
    assert [me["name"] for me in kept] == ["A 1", "A 2"]
    assert kept[0]["wounds"] == 7
    board = json.loads(run("next", "day", "ford.json", "--hide", "C", "--json").stdout)
    first, second, foe = board["fighters"]
    assert (board["stage"], first["at"], first["max_health"] - first["health"]) == ("ford", "A1", 7)
    assert not second["standing"]
    assert "hidden" in foe["notes"]


@pytest.mark.parametrize(("played", "expected"), [("blue", True), ("B", False)])
def test_tactics_play_the_next_enemies_if_they_played_all_the_last(played, expected):
    table = Stage(tables("micle", MICLE, {}, {}, {"side": "blue"}, turn_order="listed"))
    table.do(f"gm autoplay {played}; gm stop red")
    table.next({"fighters": [MICLE | {"name": "Wolf", "side": "pack"}]})
    assert ("autoplay" in table.status("Wolf").notes) == expected
