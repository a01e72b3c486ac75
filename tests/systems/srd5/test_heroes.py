"""The classes and their spells."""

import pytest

import affray
from affray.encounter.loader import system_called
from affray.systems.srd5.importer.traits import SPELLS
from tests.systems.srd5.tables import RED, encounter, hero, srd5, with_attack

CLASSES = "barbarian", "cleric", "fighter", "paladin", "rogue", "wizard"


def stat(fight, name):
    return fight["A"].stats[fight.state.stats.index(name)]


def slots(fight):
    return [fight.pool("A", f"level_{level}_slots") for level in range(1, 6)]


@pytest.mark.parametrize(
    ("kind", "level", "health", "armor_class", "spell_slots"),
    [
        ("fighter", 1, 12, 18, [0, 0, 0, 0, 0]),
        ("barbarian", 5, 50, 14, [0, 0, 0, 0, 0]),
        ("rogue", 4, 31, 16, [0, 0, 0, 0, 0]),
        ("cleric", 3, 24, 18, [4, 2, 0, 0, 0]),
        ("cleric", 10, 73, 18, [4, 3, 3, 3, 2]),
        ("paladin", 1, 12, 18, [0, 0, 0, 0, 0]),
        ("paladin", 9, 76, 18, [4, 3, 2, 0, 0]),
        ("wizard", 7, 44, 15, [3, 3, 3, 1, 0]),  # one has gone on mage armor
    ],
)
def test_a_class_and_a_level_make_a_sheet(kind, level, health, armor_class, spell_slots):
    fight = srd5(hero(kind, level), {})
    assert (fight["A"].health, stat(fight, "armor_class")) == (health, armor_class)
    assert slots(fight) == spell_slots


def test_what_a_sheet_gives_flows_into_what_it_leaves_out():
    axe = {"name": "Greataxe", "to_hit": 9}
    fight = srd5(hero("fighter", 1, strength=20, constitution=8, attacks=[axe]), {})
    assert (fight["A"].health, stat(fight, "strength_save")) == (9, 7)
    fight.play("attack", 3, 1)
    assert fight["B"].health == 14


def test_every_class_beats_more_goblins_at_a_higher_level():
    for kind in CLASSES:
        low, high = (
            affray.odds(
                encounter(hero(kind, level), {"like": "Goblin", "count": 4}), fights=200, seed=1
            )
            for level in (1, 10)
        )
        assert low.wins["red"] < 0.5 < 0.9 < high.wins["red"], kind
        assert low.draw == high.draw == 0


def test_sneak_attack_comes_once_in_each_turn_of_anyones():
    fight = srd5(hero("rogue", 3, attacks_per_action=2), {"health": 60}, RED, line_end=50)
    fight.play("attack", 15, 6, 6, 1)
    fight.play("attack; end", 15, 1)
    assert fight["B"].health == 60 - 16 - 4
    fight.do("move away A")
    fight.play("opportunity-attack", 15, 6, 6, 1)
    assert fight["B"].health == 60 - 16 - 4 - 16


def test_rage_adds_damage_and_halves_weapons():
    fight = srd5(hero("barbarian", 1), {})
    fight.play("rage; attack; end", 15, 5)
    fight.play("attack", 15, 9)
    assert (fight["B"].health, fight["A"].health) == (10, 10)


def test_a_smite_is_chosen_after_the_hit_and_doubled_by_a_critical():
    fight = srd5(hero("paladin", 2), {"health": 50})
    fight.play("attack", 20)
    fight.play("divine-smite", 1, 2, 3, 4, 5, 6)
    assert (fight["B"].health, slots(fight)[0]) == (50 - 10 - 11 - 5, 1)


def test_action_surge_gives_a_whole_attack_action_again():
    fight = srd5(hero("fighter", 5), {})
    fight.play("attack; attack; action-surge; attack; attack", 2, 2, 2, 2)
    assert "costs 1" in fight.refusal("attack")


def blessed_party():
    fight = srd5(hero("cleric", 3, health=50), RED, RED, RED, with_attack(damage="22"))
    fight.do("bless A; pick B; pick C")
    return fight


def test_bless_adds_to_the_attacks_and_saves_of_only_its_three():
    fight = blessed_party()
    fight.do("end")
    assert "blessed" in fight.play("attack; end", 2, 1)
    fight.do("end")
    assert "blessed" not in fight.play("attack; end", 2)
    assert "blessed" in fight.play("attack A", 19, 15, 1)


def test_22_damage_and_a_save_of_10_break_concentration():
    fight = blessed_party()
    fight.skip_to("E")
    assert "= 10 against dc 11" in fight.play("attack A", 19, 7, 1)
    assert [fight.effects(name) for name in "ABC"] == [[], [], []]


def test_another_spell_that_needs_concentration_ends_the_first():
    fight = blessed_party()
    assert "spell_this_turn" in fight.refusal("shield-of-faith D")
    fight.do("end")
    fight.skip_to("A")
    fight.do("shield-of-faith D")
    assert [fight.effects(name) for name in "BCD"] == [[], [], ["shield of faith"]]


def test_sleep_takes_the_weakest_first():
    foes = [{"health": health, "position": 50} for health in (7, 1, 2)]
    fight = srd5(hero("wizard", 1), *foes)
    fight.play("sleep B", 1, 1, 1, 2, 2)
    assert ["asleep" in fight.effects(name) for name in "BCD"] == [False, True, True]


def test_shield_turns_a_hit_into_a_miss_until_its_casters_turn():
    fight = srd5({}, hero("wizard", 1, knows=["shield"]))
    fight.play("attack", 9)
    assert "miss" in fight.play("shield")
    assert fight.effects("B") == ["shielded"]
    fight.do("end")
    assert fight.effects("B") == []


def test_a_fireball_is_rolled_once_for_all():
    foe = {"health": 40, "position": 50}
    fight = srd5(hero("wizard", 5), foe, foe, foe | {"resistances": ["fire"]})
    fight.play("fireball B", 4, 4, 4, 4, 4, 3, 3, 3, 2, 19, 19)
    assert [40 - fight[name].health for name in "BCD"] == [29, 14, 7]


def test_a_higher_slot_makes_a_stronger_spell():
    fight = srd5(hero("wizard", 3), {})
    fight.play("magic-missile B with level 2", 1, 1, 1, 1)
    assert (fight["B"].health, slots(fight)[:2]) == (12, [3, 1])


def test_a_save_at_the_end_of_a_turn_ends_all_that_came_with_hold_person():
    fight = srd5(hero("cleric", 3), {})
    fight.play("hold-person B", 2)
    assert fight.effects("B") == ["held", "paralyzed", "incapacitated"]
    fight.play("end", 19)
    assert fight.effects("A") == fight.effects("B") == []


def test_the_importer_knows_just_the_spells_that_the_rules_have():
    procedures = system_called("srd5").sheet.GAME.keys.procedures.items()
    spells = {name.replace("_", " ") for name, keys in procedures if "spell" in keys.tags}
    assert spells == {*SPELLS}


def test_a_healer_raises_the_downed_and_a_wizard_spends_no_slot_on_a_rat():
    fight = srd5({}, hero("cleric", 3), hero("rogue", 1, wounds=9))
    fight.play("attack C; end", 19, 5)
    assert "healing word on C" in fight.told()
    assert "fire bolt" in srd5(hero("wizard", 5), {"like": "Giant Rat", "position": 30}).told()


def test_a_fireball_is_placed_on_the_crowd_and_clear_of_friends():
    wizard = hero("wizard", 5, at="A1", sculpt_spells=False)
    tables = encounter(wizard, RED | {"at": "K5"}, {"like": "Orc", "count": 4, "at": "M5"})
    told = "".join(line.text for line in affray.Fight(tables | {"map": {"size": [20, 9]}}).do())
    assert ("fireball" in told, told.count("It falls on C"), "falls on B" in told) == (
        True,
        4,
        False,
    )


def test_a_roster_may_leave_to_the_class_whatever_it_likes(tmp_path):
    (tmp_path / "party.csv").write_text("Name,Side,Class,AC,HP\nAda,a,Fighter,19,\nBo,b,rogue,,15")
    (tmp_path / "fight.toml").write_text('system = "srd5"\nroster = "party.csv"')
    assert [me.max_health for me in affray.Fight(tmp_path / "fight.toml").fighters] == [12, 15]


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("cast bless on B", "Did you mean 'bless on B'?"),
        ("cast cure wounds B", "Did you mean 'cure wounds B'?"),
        ("bless B, Rat 1, A", "Write 'bless B'. Any other target"),
        ("guiding bolt Rat 1 and Rat 2", "Write 'guiding bolt Rat 1'. Any other target"),
    ],
)
def test_a_usual_way_to_word_a_spell_is_shown_the_command(command, advice):
    fight = srd5(hero("cleric", 3), RED, {"name": "Rat", "count": 2})
    with pytest.raises(affray.AffrayError) as caught:
        fight.do(command)
    assert caught.value.fix.startswith(advice)
