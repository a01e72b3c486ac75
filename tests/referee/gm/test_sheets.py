"""Changing a sheet while a fight, or a series of them, goes on."""

import pytest

import affray
from tests.systems.srd5.tables import hero, srd5

GOBLIN = {"name": "Goblin", "side": "blue"}


@pytest.mark.parametrize("before", ["gm damage A 10", "gm damage A 10; gm stop red"])
def test_maximum_health_follows_a_new_level_and_wounds_stay(before):
    fight = srd5(hero("fighter", 3), {})
    fight.do(before)
    assert "A is now on 34 of 44 HP." in fight.told("gm set A level 5")
    if fight.chooser:
        fight.do("gm stop red")
    fight.next({"fighters": [GOBLIN]})
    assert (fight.status("A").health, fight.status("A").max_health) == (34, 44)


def test_health_that_the_sheet_gives_outlasts_a_new_level():
    fight = srd5(hero("fighter", 3, health=31), {})
    fight.do("gm set A level 5")
    assert fight.status("A").max_health == 31


def test_next_encounter_says_how_to_change_a_sheet_of_the_party():
    fight = srd5(hero("fighter", 3), {})
    fight.do("gm stop red")
    with pytest.warns(affray.Notice, match="this fight ignores `level`. At the table, `gm set`"):
        fight.next({"fighters": [{"name": "A", "side": "red", "level": 5}, GOBLIN]})
