import pytest
import tomlkit

import affray
from tests.cli.test_app import json_of
from tests.sparring import ambush


def test_the_coach_finds_the_decisive_line_and_says_what_it_is_worth():
    plan = affray.coach(ambush(), "heroes", seed=1)
    assert plan.tactics["Ada"] == plan.tactics["Bo"] == ["go for Mage"]
    assert plan.wins["heroes"] > plan.before["heroes"] + 0.2
    for line in plan.lines:
        others = {f"{it.fighter}.tactics": [it.line] for it in plan.lines if it is not line}
        without = affray.odds(affray.load(ambush(), others), exact=True).wins["heroes"]
        assert line.worth == pytest.approx(plan.wins["heroes"] - without, abs=0.025)


def test_a_line_that_earns_nothing_is_dropped_and_named():
    plan = affray.coach(ambush(tactics=["wave if health < 50%"]), "heroes", seed=1)
    assert plan.dropped == {"Ada": ["wave if health < 50%"]}
    assert plan.tactics["Ada"] == ["go for Mage"]
    assert "wave if health < 50%" in str(plan)


@pytest.mark.parametrize(
    ("source", "side"), [("celestial:evening", "bandits"), ("micle:map", "heroes")]
)
def test_a_plan_for_a_series_or_a_map_holds_on_other_dice(source, side):
    plan = affray.coach(source, side, seed=1)
    changes = {f"{name}.tactics": lines for name, lines in plan.tactics.items()}
    again = affray.odds(affray.load(source, changes), fights=8000, seed=2)
    assert again.wins[side] == pytest.approx(plan.wins[side], abs=0.025)
    assert plan.wins[side] > plan.before[side] + 0.05
    assert max(map(len, plan.tactics.values())) <= 5


def test_the_plan_is_the_same_on_any_number_of_cores():
    one, three = (affray.coach(ambush(), "foes", seed=3, jobs=jobs) for jobs in (1, 3))
    assert one == three


def test_write_puts_the_plan_in_the_file_and_keeps_its_comments(tmp_path):
    file = tmp_path / "ambush.toml"
    file.write_text("# Friday's fight\n" + tomlkit.dumps(ambush()))
    plan = json_of("coach", file, "--side", "heroes", "--write", "--seed", "1")
    assert file.read_text().startswith("# Friday's fight\n")
    assert affray.odds(file, exact=True).wins == pytest.approx(plan["wins"], abs=0.02)
    assert plan["wins"]["heroes"] > plan["before"]["heroes"] + 0.2


def test_the_coach_refuses_an_unknown_side_and_best_play():
    with pytest.raises(affray.AffrayError, match="heroes"):
        affray.coach(ambush(), "heros")
    with pytest.raises(affray.AffrayError, match="best play is too slow"):
        affray.coach(ambush(tactics="best"), "foes")


def test_the_audit_says_when_a_fight_turns_on_one_decision():
    findings = {each.kind: each for each in affray.audit(ambush(), seed=1).findings}
    assert "whom side heroes goes for" in findings["one-decision"].text
    assert "go for Mage" in findings["better-plan"].command


def test_the_report_shows_plans_coached_tactics_and_best_play():
    report = affray.report(ambush(), seed=1)
    assert report.odds.plans[0].text in str(report)
    assert [plan.side for plan in report.coached] == ["heroes", "foes"]
    assert report.best["heroes"].wins["heroes"] > report.odds.wins["heroes"] + 0.15
