"""Whom a fighter goes for: by a line of tactics, or by the default tactic in a team."""

import pytest

import affray
from tests.maps import cells, floor, staged
from tests.staging import (
    Stage,
    adaptation_tables,
    celestial,
    celestial_tables,
    error_from,
    micle,
    micle_tables,
    realms_tables,
)
from tests.systems.custom.games import custom, tables

HITTERS = "stats.might = 3\nactions.hit.damage = 'might'"

# For each game: an encounter, a frail enemy who does little, and a hardier one who does a lot.
GAMES = {
    "micle": (micle_tables, {"strength": 5, "power": 5, "stamina": 18}, {"strength": 60}),
    "celestial": (celestial_tables, {"strength": 5, "health": 36}, {"strength": 60}),
    "adaptation": (
        adaptation_tables,
        {"abilities": {"brawl": 0, "athletics": 1}},
        {
            "attributes": {"dexterity": 4, "stamina": 1},
            "abilities": {"brawl": 5, "athletics": 1},
            "moves": [{"name": "Maul", "roll": "brawl", "against": "athletics", "damage": 6}],
        },
    ),
    "realms": (realms_tables, {"health": 480}, {"weapon": {"name": "maul", "damage": "9d10"}}),
    "custom": (lambda *sheets: tables(HITTERS, *sheets), {"might": 1, "health": 18}, {"might": 9}),
}


def first_target(fight):
    """Whom A first aims a command at, when affray plays."""
    names = {me.name for me in fight.fighters} - {"A"}
    for _ in range(40):
        for line in fight.do(None):
            if line.actor == "A" and line.target in names:
                return line.target
    raise AssertionError("A attacked nobody")


def against_two(game, *lines):
    make, frail, fierce = GAMES[game]
    return Stage(make({"tactics": list(lines)}, frail, fierce))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("whom", "target"), [("B", "B"), ("C", "C"), ("weakest", "B"), ("most dangerous", "C")]
)
def test_a_line_says_whom_the_default_tactic_goes_for(game, whom, target):
    assert first_target(against_two(game, f"go for {whom}")) == target


@pytest.mark.parametrize("game", GAMES)
def test_the_default_target_is_the_greatest_threat_except_in_a_custom_game(game):
    assert first_target(against_two(game)) == ("B" if game == "custom" else "C")


def test_a_command_that_names_nobody_follows_the_line_and_one_that_names_someone_does_not():
    assert first_target(against_two("custom", "go for C", "hit")) == "C"
    assert first_target(against_two("custom", "go for C", "hit weakest")) == "B"
    assert first_target(against_two("custom", "hit most dangerous")) == "C"


def test_the_first_line_that_finds_an_enemy_counts():
    fight = custom(HITTERS, {"tactics": ["go for D", "go for C"]}, {"health": 5}, {}, {})
    fight.do("gm damage D 20")
    assert first_target(fight) == "C"


WORTHS = """
actions.hit = { damage = 3, worth = 4 }
actions.bomb = { damage = 2, worth = 3, worth_once = -1, area = { shape = "burst", size = 5 } }
actions.mend = { heal = 5, target = "ally", worth = "5 * (target.health < 10)" }
actions.nova = { damage = 9, worth = 9, worth_once = -6 }
"""


@pytest.mark.parametrize("on_a_map", [False, True])
@pytest.mark.parametrize(
    ("wounds", "gap", "told"),
    [(15, 20, "mend"), (0, 20, "hit on C"), (0, 5, "bomb")],
    ids=["aid", "what an action spends", "an area"],
)
def test_a_line_changes_the_enemy_and_not_the_action_that_is_worth_most(
    on_a_map, wounds, gap, told
):
    places = [{"position": at} for at in (0, 20, 20 + gap)]
    if on_a_map:
        places = [{"at": "ABCDEFGHI"[it["position"] // 5] + "1"} for it in places]
    places[0] |= {"wounds": wounds, "tactics": ["go for C"]}
    fight = Stage(tables(WORTHS, *places) | ({"map": {"size": [9, 1]}} if on_a_map else {}))
    assert f"A uses {told}" in fight.told()


def test_a_micle_fighter_keeps_to_the_one_named_who_should_survive_the_attacks_that_wait():
    ally = {"side": "red", "strength": 1, "tactics": ["go for C"]}
    fight = micle({}, ally, {"strength": 5, "power": 5}, {"strength": 90})
    fight.do("blast C")
    fight.skip_to("B")
    assert next(line.target for line in fight.do(None) if line.actor == "B" and line.target) == "C"


def test_a_groups_name_means_its_weakest():
    hounds = {"name": "Hound", "count": 2}
    fight = custom(HITTERS, {"tactics": ["go for Hound"]}, {"health": 5}, hounds)
    fight.do("gm damage Hound 2 1")
    assert first_target(fight) == "Hound 2"


def test_a_fighter_walks_past_a_nearer_enemy_to_the_one_named():
    fight = staged(floor(12, 3), {"at": "D1", "tactics": ["go for C"]}, "A1", "I1")
    assert first_target(fight) == "C"
    assert cells(fight)[0][0] == "H"


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("enemies = 2", True),
        ("enemies > 2", False),
        ("allies = 1", True),
        ("allies = 0", False),
        ("distance = 5", True),
        ("distance > 5", False),
        ("target.distance = 15", True),
        ("enemies within 10 = 1", True),
        ("enemies within 15 = 1", False),
        ("target.allies within 10 = 1", True),
        ("target.allies within 5 = 1", False),
    ],
)
def test_conditions_on_distance_and_numbers(condition, holds):
    archer = {"at": "A1", "reach": 60, "tactics": [f"hit C if {condition}", "hit B"]}
    fight = staged(floor(6, 3), archer, "B1", "D1", {"at": "A3", "side": "red"})
    assert first_target(fight) == ("C" if holds else "B")


def test_a_line_outlasts_a_reopening(tmp_path):
    make, frail, fierce = GAMES["micle"]
    affray.Fight(make({"tactics": ["go for B"]}, frail, fierce), seed=0).save(
        tmp_path / "kept.json"
    )
    assert first_target(affray.Fight.load(tmp_path / "kept.json")) == "B"


def test_going_for_a_stranger_is_refused():
    error = error_from(micle_tables({"tactics": ["go for Zed"]}))
    assert "Zed" in str(error)


def test_a_celestial_healer_walks_over_to_an_ally_who_is_about_to_fall():
    def health_after(wounds):
        healer = {"chi": 20, "channels": [{"name": "Mend", "heal": "2d6", "drain": 5}]}
        ally = {"side": "red", "position": 10, "wounds": wounds}
        fight = celestial(healer | {"trainings": {"axe": 3, "healing": 3}}, {"position": 10}, ally)
        fight.do("auto")
        return fight.status("C").health

    assert health_after(37) > 3
    assert health_after(5) == 35


def test_celestial_fighters_let_the_enemy_come_while_only_their_side_can_shoot():
    def first_step(ally, *lines):
        guard = {"position": 0, "tactics": list(lines)}
        sheets = guard, {"position": 60}, ally | {"side": "red", "position": 0}
        return celestial(*sheets).told()

    bow = {"weapon": {"name": "bow", "damage": 4, "range": 100}}
    assert "stance" in first_step(bow)
    assert "stance" not in first_step({})
    assert "stance" not in first_step(bow, "go for B")
    assert "stance" in first_step(bow, "go for B if health < 50%")


def test_a_costly_micle_technique_is_kept_from_an_enemy_whom_less_would_fell():
    def first_step(damage):
        nova = {"name": "Nova", "damage": 200, "speed": 90, "drain": 15}
        fight = micle({"techniques": [nova]}, {}, {})
        fight.do(f"gm damage B {damage}; gm damage C {damage}")
        return fight.told()

    assert "Nova" in first_step(1)
    assert "Nova" not in first_step(micle().status("B").health - 1)
