"""Rules of published games other than the fifth edition, with their right results."""

import json
from collections import defaultdict
from fractions import Fraction

import pytest

import affray
from tests.staging import Stage
from tests.systems.custom.games import RED, borne, custom, healths, tables


def from_template(template, *sheets, game=None, **rules):
    """A fight in the order listed, by a template's own rules."""
    own = {"extends": template, "turns": {"order": "listed", "every_round": False}}
    return tables("", *sheets, **rules) | {"game": own | (game or {})}


SWORD = {"weapons": [{"name": "Sword", "bonus": 7, "harm": "1d8+4"}]}


def test_three_strikes_by_degrees_of_success():
    fight, means = Stage(from_template("degrees", SWORD, {"health": 99})), []
    for _ in range(3):
        means.append(float(sum(loss * chance for loss, chance in fight.losses("strike B").items())))
        fight.play("strike B", 2)
    assert (means, fight.chooser) == (pytest.approx([6.8, 3.825, 1.7]), "B")


def test_frightened_lowers_checks_and_defences_and_fades_by_one_a_turn():
    fight = Stage(from_template("degrees", SWORD | {"presence": 5}, SWORD))
    fight.play("taunt", 20)
    assert "against difficulty 13" in fight.play("strike B; end", 2)
    assert "3 (d20) - 2 frightened + 7 bonus = 8" in fight.play("strike A; end", 3)
    assert "against difficulty 14" in fight.play("strike B; end", 2)
    assert "- 1 frightened" in fight.play("strike A; end", 3)
    assert "frightened" not in borne(fight, "B")


def test_foe_who_shrugged_off_one_taunter_is_open_to_another():
    fight = Stage(from_template("degrees", {"presence": 5}, RED | {"presence": 5}, {}))
    fight.play("taunt C", 5)
    assert "taunt C" not in fight.choices
    fight.play("A: end; B: taunt C", 15)
    assert "frightened" in borne(fight, "C")


@pytest.mark.parametrize(("needed", "chance"), [(4, 0.8125), (8, 0.24653)])
def test_better_of_two_exploding_dice(needed, chance):
    test = {"rolls": {"total": "trait(shooting)"}, "damage": f"total >= {needed}"}
    sheets = {"wild": True, "shooting": 8, "tactics": ["test"]}, {"tactics": ["end"]}
    encounter = from_template("wild", *sheets, game={"actions": {"test": test}}, max_rounds=1)
    assert affray.odds(encounter, exact=True).wins["red"] == pytest.approx(chance, abs=5e-6)


def test_no_two_share_a_card_and_a_joker_has_the_deck_shuffled():
    idlers = {"name": "Idler", "side": "blue", "count": 8}
    encounter = {"system": "custom", "game": "wild", "fighters": [idlers, {"name": "A"} | RED]}
    fight, dealt, shuffles = Stage(encounter, seed=1), [], 0
    fight.skip(9 * 30)
    for line in fight.events:
        if line.kind == "shuffled":
            assert {53, 54} & {*dealt[-9:]}
            dealt, shuffles = [], shuffles + 1
        elif line.kind == "worked":
            assert len(dealt) % 9 or not {53, 54} & {*dealt}
            assert line.amount not in dealt
            dealt.append(line.amount)
    assert shuffles > 5


def losses_to_a_volley(shots):
    """Each shot gets through 8 times in 27, for d3, on five models of 2 health."""
    chances = {0: Fraction(1)}
    for _ in range(shots):
        before, chances = chances, defaultdict(Fraction)
        for lost, chance in before.items():
            chances[lost] += chance * Fraction(19, 27)
            for harm in (1, 2, 3):
                chances[min(10, lost + min(harm, 2 - lost % 2))] += chance * Fraction(8, 81)
    return chances


def test_volley_wastes_what_a_model_cannot_take():
    def volley(shots):
        guns = [{"name": "Guns", "range": 9, "attacks": shots, "strength": 5}]
        shooter = {"size": 1, "aim": 3, "weapons": guns, "tactics": ["attack", "end"]}
        return from_template("squads", shooter, {"vitality": 2, "position": 5, "tactics": ["end"]})

    of_ten = losses_to_a_volley(10).items()
    assert float(sum(lost // 2 * chance for lost, chance in of_ten)) == pytest.approx(2.152115)
    odds = affray.odds(affray.load(volley(10), {"rules.max_rounds": 1}), exact=True)
    assert odds.fighters[1].taken == pytest.approx(sum(lost * chance for lost, chance in of_ten))
    assert Stage(volley(5)).losses("attack B") == pytest.approx(losses_to_a_volley(5), abs=1e-6)


def test_pool_against_a_number_that_has_a_name_counts_successes():
    fight = custom("stats.tn = 4\nactions.hit.damage = '3d6>=tn'")
    fight.play("hit", 1, 5, 6)
    assert fight["B"].health == 18


def test_formula_can_give_as_many_dice_as_a_number_can():
    fight = custom("stats = { health = 999, n = 40 }\nactions.hit.damage = '(40)d6 + (n)d6'")
    fight.play("hit", *[2] * 80)
    assert fight["B"].health == 999 - 160


GUARD = """
turns.actions = 2
stats.armour = 10
actions.hit = { rolls.swing = "1d20", outcomes = [{ if = "swing >= target.armour", damage = 3 }] }

[triggers.guard]
learned = true
on = "targeted"
of = "ally"
range = 5
ask = true
cooldown = 0
intercept = true
"""


def test_guard_takes_a_blow_for_a_neighbour_once_a_round():
    fight = custom(GUARD, {}, {}, {"knows": "guard", "armour": 18})
    fight.play("hit B")
    assert (fight.chooser, fight.choices) == ("C", ["guard", "pass"])
    assert "12 (d20) against armour 18" in fight.play("guard", 12)
    fight.play("hit B", 12)
    assert healths(fight) == [20, 17, 20]


def test_guard_is_not_asked_for_one_who_is_too_far():
    fight = custom(GUARD, {}, {}, {"knows": "guard", "position": 6})
    fight.play("hit B", 12)
    assert healths(fight) == [20, 17, 20]


SLIME = """
actions.hit.damage = "1d2 * 10"
triggers.split = { learned = true, when = "health <= max_health / 2", summon = "Blob" }
triggers.half = { learned = true, on = "start", set.health = "other.health" }
"""
SLIMES = {"health": 99}, {"knows": "split"}, {"name": "Blob", "reserve": True, "knows": "half"}


def test_slime_splits_and_undo_takes_the_new_one_away():
    fight = custom(SLIME, *SLIMES)
    assert [me.name for me in fight.fighters] == ["A", "B"]
    fight.play("hit", 1)
    assert (healths(fight), fight.skip(3)) == ([99, 10, 10], ["B", "Blob", "A"])
    again = affray.Fight.load(json.loads(json.dumps(fight.export())))
    assert again.fighters == fight.fighters
    fight.do("undo 4")
    assert healths(fight) == [99, 20]


def test_odds_count_the_slime_that_splits_off():
    odds = affray.odds(tables(SLIME, *SLIMES, max_rounds=2), exact=True)
    assert odds.wins["red"] == pytest.approx(0.5)  # without the blob, two blows would always do
