"""How much the plan matters, as `odds` tells it."""

import json

import pytest

import affray
from affray.analysis.simulate import sampling
from tests.cli.test_app import json_of
from tests.processes import command_line
from tests.sparring import ambush


@pytest.fixture(autouse=True)
def _less_work(monkeypatch):
    """Enough for a plan's odds to within about a point."""
    monkeypatch.setitem(sampling._BUDGETS, "compiled", 100_000_000)


def test_a_plan_that_moves_the_result_is_told_in_a_sentence():
    odds = affray.odds(ambush(), seed=1)
    plan = odds.plans[0]
    assert (plan.side, plan.tactics) == ("heroes", {"Ada": ["go for Mage"], "Bo": ["go for Mage"]})
    assert plan.wins["heroes"] > odds.wins["heroes"] + 0.2
    wins = f"{plan.wins['heroes']:.0%}"
    assert plan.text == f"If the heroes go for Mage first, the heroes win {wins}."
    assert plan.text in str(odds)


def test_a_plan_that_changes_nothing_is_not_told():
    odds = affray.odds(ambush(), seed=1)
    moves = [abs(plan.wins["heroes"] - odds.wins["heroes"]) for plan in odds.plans]
    assert min(moves) > 0.05
    assert not any("Squire" in plan.text for plan in odds.plans)


@pytest.mark.parametrize("source", ["celestial:team", "celestial:evening"])
def test_a_plans_tactics_give_its_odds(source):
    for plan in affray.odds(source, seed=1).plans[:2] or pytest.fail("no plan"):
        changes = {f"{name}.tactics": lines for name, lines in plan.tactics.items()}
        again = affray.odds(affray.load(source, changes), fights=8000, seed=2)
        assert again.wins == pytest.approx(plan.wins, abs=0.025)


def test_no_plan_is_tried_in_a_duel_or_for_a_set_number_of_fights():
    assert affray.odds("celestial", seed=1).plans == []
    assert affray.odds(ambush(), fights=1000).plans == []
    assert affray.odds(ambush(), exact=True).plans == []


def test_the_plans_are_the_same_on_any_number_of_cores():
    one, three = (affray.odds("celestial:team", seed=5, jobs=jobs).plans for jobs in (1, 3))
    assert one == three != []


def test_the_terminal_tells_the_plans(tmp_path):
    (file := tmp_path / "ambush.json").write_text(json.dumps(ambush()))
    plans = json_of("odds", file, "--seed", "1")["plans"]
    assert [*plans[0]] == ["side", "text", "tactics", "wins"]
    assert plans[0]["text"] in command_line("odds", file, "--seed", "1").stdout
