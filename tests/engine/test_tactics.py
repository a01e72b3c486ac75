import pytest

import affray
from tests.staging import Stage, celestial, error_from, micle, micle_tables, realms

MEND = {"name": "Mend", "effect": {"on": "ally", "turns": 1, "tick": 5}}
RAGE = {"name": "Rage", "effect": {"on": "self", "name": "Enraged"}}
FOES = [{"energy": 30, "position": 9}, {"energy": 10, "position": 5}, {"energy": 90, "position": 7},
        {"energy": 10, "position": 1}]  # fmt: skip


def told(fight):
    return " ".join(line.text for line in fight.do())


@pytest.mark.parametrize(
    ("order", "target"),
    [("blast", "C"), ("blast strongest", "D"), ("blast nearest", "E"), ("blast b", "B"),
     ("blast if target.energy > 20", "B"), ("blast weakest", "C")],
)  # fmt: skip
def test_target_is_picked_as_the_order_says_and_ties_go_to_the_first_listed(order, target):
    assert f"attacks {target} " in told(micle({"tactics": [order]}, *FOES))


def test_unnamed_target_is_the_weakest_that_it_is_legal_against():
    assert "attacks B " in told(micle({"tactics": ["melee"]}, {"energy": 90}, {"position": 1}))


def test_random_target_is_any_enemy():
    tables = micle_tables({"tactics": ["blast random"]}, *FOES)
    assert {told(Stage(tables, seed)).split()[2] for seed in range(40)} == set("BCDE")


def test_helpful_command_goes_to_the_most_hurt_of_ones_own_side():
    fight = micle(
        {"techniques": [MEND], "tactics": ["use Mend"]}, {}, {"side": "red", "energy": 900}
    )
    fight["A"].health, fight["B"].health, fight["C"].health = 100, 1, 200
    assert "C has Mend" in told(fight)


def test_first_legal_order_is_taken_and_with_none_the_default_tactic():
    assert "blast" in told(micle({"tactics": ["dodge", "melee", "blast", "end"]}, {"position": 1}))
    assert "melee" in told(micle({"tactics": ["dodge"], "strength": 50}))


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("energy > 19", True), ("energy > 20", False), ("energy >= 20", True), ("ENERGY=20", True),
        ("energy != 20", False), ("health < 50%", False), ("self.health <= 50 %", True),
        ("target.health < 100%", False), ("Enraged", False), ("not enraged", True),
        ("not health > 60", True), ("energy > 1 and stamina > 99", False), ("hp \u2264 60", True),
    ],
)  # fmt: skip
def test_condition(condition, holds):
    fight = micle({"techniques": [RAGE], "tactics": [f"blast if {condition}", "melee"]})
    fight["A"].health = 60
    assert ("blast" in told(fight)) == holds


def test_condition_sees_an_effect_start():
    fight = micle(
        {"techniques": [RAGE], "tactics": ["use Rage if not Enraged", "melee"]}, attacks=2
    )
    assert "Enraged" in told(fight)
    assert "melee" in told(fight)


def test_random_tactics_pick_evenly_among_the_choices():
    tables = micle_tables({"tactics": "Random"}, max_rounds=1)
    firsts = [told(Stage(tables, seed)) for seed in range(300)]
    assert all(70 < sum(word in each for each in firsts) < 130 for word in ("melee", "blast"))


def test_move_toward_does_not_leave_the_nearest_enemy_for_another():
    fight = celestial({}, {}, {"position": 10})
    assert fight.refusal("half-move toward") == "A is already next to B"
    fight.play("half-move toward C")
    assert fight["A"].position == 10


@pytest.mark.parametrize(("start", "other", "end"), [(0, 0, 15), (0, -9, -15), (0, 9, 15)])
def test_away_from_a_shared_position_is_toward_the_farther_end(start, other, end):
    fight = celestial({"position": start}, {"position": start}, {"position": other})
    fight.play("half-move away B")
    assert fight["A"].position == end


def test_line_has_ends():
    fight = celestial({}, {"position": 5}, line_start=-20)
    fight.play("full-move away")
    assert (fight["A"].position, fight.state.line_end) == (-20, 65)
    assert "end of the line" in fight.refusal("half-move away")


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ("use Mnd", "Did you mean 'Mend'"),
        ("blst", "Did you mean 'blast'"),
        ("blast Zed", "no fighter called 'Zed'"),
        ("use", "not complete"),
        ("end now", "no use for 'now'"),
        ("dodge 0", "number from 1"),
        ("melee self", "can never be legal"),
        ("use Mend B", "B is not an ally"),
        ("blast if B.health < 5", "only oneself or the target"),
        ("move left", "toward or away"),
        ("use Rage B", "takes no target"),
        ("blast if enrgy > 1", "Did you mean 'energy'"),
        ("blast if energy > 1 or health < 5", "list the command twice"),
        ("end if target.health < 5", "no target to test"),
    ],
)
def test_order_that_makes_no_sense_is_refused_at_load(order, message):
    assert message in str(
        error_from(micle_tables({"techniques": [MEND, RAGE], "tactics": [order]}))
    )


def test_exact_name_beats_a_prefix_and_two_prefixes_ask_which():
    fight = micle({}, {"name": "Annabel"}, {"name": "Ann"})
    assert "attacks Ann " in fight.copy().play("  BLAST   ann ")
    assert "attacks Annabel " in fight.copy().play("bla anna")
    with pytest.raises(affray.AmbiguousCommandError, match="'blast Annabel' or 'blast Ann'"):
        fight.do("blast An")


def test_names_may_hold_spaces_numbers_and_the_words_of_commands():
    fight = celestial(
        {}, {"name": "Rat", "count": 2, "position": 40}, {"name": "7", "position": -40}
    )
    for command, position in [("half-move toward Rat 2 3", 3), ("half-move toward 7", -12)]:
        fight.play(command)
        assert fight["A"].position == position
    odd = micle({"tactics": ["blast What if if energy > 1"]}, {"name": "What if"})
    assert "attacks What if" in told(odd)


def test_endless_turn_meets_the_limit():
    sheet = {"tactics": ["use Nod"], "talents": [{"name": "Nod", "cost": 0}]}
    fight = celestial(sheet)
    for _ in range(1000):
        fight.do()
    with pytest.raises(affray.AffrayError, match="limit of 1,000 choices"):
        fight.do()


def test_micle_default_does_not_attack_someone_whom_waiting_attacks_should_fell():
    fight = micle({"power": 60}, {"wounds": 110}, {}, {"side": "red"})
    fight.do("blast B")
    fight.do("gm next D")
    assert " C " in fight.told()


def test_micle_default_keeps_scarce_energy_for_its_best_attack():
    beam = {"name": "Beam", "damage": 90, "speed": 40, "drain": 10}
    guard = {"name": "Guard", "block": 30, "drain": 5}

    def answer(energy):
        fight = micle({"power": 40}, {"energy": energy, "techniques": [beam, guard]})
        fight.do("blast B")
        return fight.told()

    assert "Guard" in answer(60)
    assert "Guard" not in answer(20)


def test_adaptation_default_casts_when_too_hurt_to_roll():
    fight = affray.Fight(affray.load("adaptation:gambit", {"red.wounds": 6, "blue.wounds": 6}))
    fight.do("gm set Mire brawl 0; gm next Mire")
    assert "Acid Rain" in fight.do()[0].text


@pytest.mark.parametrize(("each", "choice"), [(8, "attack"), (12, "Hail")])
def test_realms_default_counts_harm_to_all_but_its_target_at_half(each, choice):
    hail = {"name": "Hail", "damage": each, "area": True}
    boss = {"level": 0, "weapon": {"name": "axe", "damage": 20}, "spells": [hail]}
    fight = realms(boss, *[{"level": 0}] * 3, damage_model="underling", slots=1)
    assert choice in fight.told("auto once")
