"""Whom an action falls on, lists on a sheet, summons, rests, and the tactic that goes by worth."""

import pytest

import affray
from tests.staging import error_from
from tests.systems.custom.games import RED, custom, healths, tables


def at(*positions):
    return [{"position": position} for position in positions]


@pytest.mark.parametrize(
    ("shape", "caught"), [("cone", "CD"), ("line", "CD"), ("burst", "ACDE")]
)  # fmt: skip
def test_areas_on_the_line(shape, caught):
    rules = f"actions.blast = {{ area = {{ shape = '{shape}', size = 10 }}, damage = 1 }}"
    fight = custom(rules, *at(0, -3, 8, 10, 18, 19))
    fight.do("blast C")
    assert "".join(me.name for me in fight.fighters if me.health < 20) == caught


def test_player_picks_up_to_so_many_and_none_twice():
    fight = custom("actions.darts = { target = 'enemies', up_to = 3, damage = 1 }", *[{}] * 5)
    fight.do("darts D")
    assert fight.choices == ["pick B", "pick C", "pick E", "pass"]
    assert fight.refusal("pick D") == "D is a target already"
    fight.do("pick B; pass")
    assert (healths(fight), fight.chooser) == ([20, 19, 20, 19, 20], "B")


def test_random_targets_are_even_and_none_comes_twice():
    rules = "actions.hit = { target = 'enemies', up_to = 2, order = 'random', damage = 20 }"
    odds = affray.odds(tables(rules, {}, *[{"tactics": ["end"]}] * 3, max_rounds=1), exact=True)
    assert [me.falls for me in odds.fighters] == pytest.approx([0, 2 / 3, 2 / 3, 2 / 3])


def test_blow_goes_on_to_a_neighbour_of_its_target():
    rules = """
        actions.cleave.damage = 5
        [actions.cleave.then]
        target = "enemy"
        if = "target != other and gap(target, other) <= 5"
        order = "target.health"
        damage = 2
    """
    fight = custom(rules, {}, *at(10, 15), {"position": 16, "health": 3})
    fight.do("cleave B")
    assert healths(fight) == [20, 15, 18, 3]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("count(allies)", 1),
        ("count(enemies where each.health < 15)", 2),
        ("count(everyone)", 5),
        ("any(enemies where each.health > 50)", 0),
        ("sum(enemies where gap(each, target) <= 1, each.health) / 10", 3),
        ("most(enemies, each.health) - least(enemies, each.health)", 16),
        ("count(target.allies)", 2),
    ],
)
def test_selectors(formula, value):
    others = {}, {"health": 12}, {"health": 4, "position": 2}, RED
    fight = custom(f"actions.hit.damage = '{formula}'", {}, *others)
    fight.do("hit B")
    assert 20 - fight["B"].health == value


WEAPONS = """
lists.weapons = { harm = "1d4", reach = 0, edge = ["blunt", "sharp"] }
actions.hit = { for = "weapons", range = "item.reach", uses = 1, damage = "item.harm" }
actions.wait.target = "self"
turns.actions = 9
"""
ARMED = {"weapons": [{"name": "Long Bow", "harm": 2, "reach": 9}, {"name": "Axe", "harm": 7}]}


def test_action_is_there_for_each_item_with_its_own_uses():
    fight = custom(WEAPONS, ARMED, {}, {"position": 5})
    bow, axe = 'with "Long Bow"', "with Axe"
    assert [each.replace('"', "") for each in fight.choices[:3]] == [
        each.replace('"', "") for each in (f"hit B {bow}", f"hit C {bow}", f"hit B {axe}")
    ]
    fight.do("hit C; hit B")
    assert (healths(fight), fight.choices) == ([20, 13, 18], ["wait", "end"])


def test_mistake_in_an_item_is_named():
    error = error_from(tables(WEAPONS, {"weapons": [{"name": "Axe", "edge": "shrap"}]}))
    assert (error.place.endswith("A.Axe.edge"), error.fix) == (True, "Did you mean 'sharp'?")


WOLVES = "actions.call = { target = 'self', summon = 'Wolf' }\nactions.bite.damage = 1"
PACK = {"name": "Wolf", "side": "red", "reserve": True, "count": 2}


def test_summons_come_one_by_one_to_where_their_summoner_is():
    fight = custom(WOLVES, {"position": 3}, {}, PACK)
    fight.do("A: call; B: end; Wolf 1: call")
    assert [(me.name, me.position) for me in fight.fighters[2:]] == [("Wolf 1", 3), ("Wolf 2", 3)]
    assert "call" not in fight.choices


def test_reserve_does_not_keep_a_side_in_the_fight():
    fight = custom(WOLVES, {"health": 1}, {}, PACK)
    fight.do("A: end; B: bite")
    assert fight.winner == "blue"


def test_reserves_have_a_limit_and_need_a_summoner():
    assert "limit of 50" in error_from(tables(WOLVES, {}, {}, PACK | {"count": 51})).cause
    assert "everyone on side 'red'" in error_from(tables(WOLVES, {"reserve": True})).cause


def test_rest_is_the_games_own():
    rules = """
        pools.dice = 2
        rests.short = { outcomes = [{ if = "dice", heal = "1d8", gain.dice = -1 }] }
        rests.long = { set = { health = "max_health", dice = "max_dice" } }
    """
    fight = custom(rules, {"wounds": 12}, {"wounds": 12})
    fight.play("gm rest short for A", 5)
    assert (healths(fight), fight.pool("A", "dice")) == ([13, 8], 1)
    fight.do("gm rest long")
    assert (healths(fight), fight.pool("A", "dice")) == ([20, 20], 2)


WORTH = """
movement.distance = 10
stats.threat = 1
actions.sling = { range = 50, damage = 1, worth = 1.5 }
actions.sword = { range = 2, damage = 4, worth = "target.threat" }
"""


@pytest.mark.parametrize(
    ("threat", "position", "left", "stands_at"),
    [(1, 9, [19, 20], 0), (2, 9, [20, 16], 7), (3, 30, [19, 20], 10), (2, 30, [19, 20], 0)],
)
def test_default_tactic_takes_what_is_worth_most_and_moves_for_it(
    threat, position, left, stands_at
):
    fight = custom(WORTH, {}, {}, {"threat": threat, "position": position})
    while fight.chooser == "A":
        fight.do("auto")
    assert (healths(fight)[1:], fight["A"].position) == (left, stands_at)


@pytest.mark.parametrize(
    ("foes", "tactics", "hit"), [(19, [], 19), (20, [], 10), (20, ["go for Foe 20"], 20)]
)
def test_in_a_crowd_on_a_map_only_the_nearest_ten_and_the_one_to_go_for_are_weighed(
    foes, tactics, hit
):
    crowd = tables("stats.threat = 1\nactions.shoot = { damage = 1, worth = 'target.threat' }")
    crowd["map"] = {"size": [2, 30]}
    crowd["fighters"] = [
        {"name": "A", "at": "A1"} | RED | ({"tactics": tactics} if tactics else {})
    ]
    crowd["fighters"] += [
        {"name": f"Foe {n}", "side": "blue", "at": f"B{n + 1}", "threat": n}
        for n in range(1, foes + 1)
    ]
    fight = affray.Fight(crowd)
    fight.do("auto once")
    assert [me.name for me in fight.fighters if me.health < 20] == [f"Foe {hit}"]


def test_area_is_worth_the_sum_over_whom_it_catches():
    rules = """
        actions.punch = { damage = 1, worth = 3 }
        [actions.bomb]
        area = { shape = "burst", size = 1 }
        damage = 2
        worth = "if(target.friendly, -9, 2)"
    """
    fight = custom(rules, *at(0, 1, 1, 8, 9))
    fight.do("auto")
    assert healths(fight) == [20, 20, 20, 18, 18]
