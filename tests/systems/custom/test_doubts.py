"""Rules that load, but that `check` warns of."""

import json

import pytest

import affray
from affray.analysis.trials import warnings_about
from affray.encounter.encounter import opening_of
from affray.encounter.registry import templates
from affray.systems.custom.doubts import doubts_about_rules
from tests.staging import run_here
from tests.systems.custom.games import tables

HIT = "actions.hit = { damage = 3, reactions = ['duck'] }\n"
DUCK = HIT + "reactions.duck.damage = 1\n"


def doubts(rules):
    found = doubts_about_rules(opening_of(affray.load(tables(rules))).rules)
    return [f"{'.'.join(map(str, each.path))}: {each.cause}" for each in found]


@pytest.mark.parametrize(
    ("rules", "doubt"),
    [
        ("actions.mend.heal = 3", "actions.mend.heal: this heals an enemy"),
        ("actions.mend = { heal = 3, up_to = 2 }", "actions.mend.heal: this heals an enemy"),
        ("actions.mend.outcomes = [{ heal = 3 }]", "outcomes.0.heal: this heals an enemy"),
        ("routines.cure.heal = 3\nactions.mend.do = 'cure'", "cure.heal: this heals an enemy"),
        ("actions.mist = { heal = 3, area = { shape = 'burst', size = 5 } }", "enemies too"),
        (HIT + "reactions.duck.heal = 1", "reactions.duck.heal: this heals the attacker"),
        ("triggers.drain = { on = 'hit', heal = 1 }", "heals the other party"),
        ("pools.mana = 4\nactions.hit.cost.mana = -2", "hit.cost.mana: this is below 0"),
        ("actions.hit.cost = -1", "actions.hit.cost: this is below 0"),
        ("actions.hit.damage = '1 - 3'", "actions.hit.damage: this is below 0"),
        ("reactions.duck.stop = true", "reactions.duck: no action offers"),
        ("constants.luck = 1", "constants.luck: no rule uses"),
    ],
)
def test_likely_slip_is_named(rules, doubt):
    (found,) = doubts(rules)
    assert doubt in found


@pytest.mark.parametrize(
    "rules",
    [
        "actions.mend = { heal = 3, target = 'enemy' }",
        "actions.drain = { damage = 3, self.heal = 1, then = { target = 'ally', heal = 1 } }",
        "[actions.nova]\narea = { shape = 'burst', size = 5 }\n"
        "outcomes = [{ if = 'target.friendly', heal = 1 }, { damage = 1 }]",
        "triggers.mend = { on = 'turn start', heal = 1 }",
        "actions.hit.damage = '1d6 - 3'",
        "routines.blow = { takes = ['harm'], damage = 'harm - 2' }\n"
        "actions.tap.do.blow.harm = 1\nactions.hit.do.blow.harm = 5",
        "constants.sting = 1\neffects.stung.tick = '-Sting'",
        "constants.count = 1\nactions.hit.damage = '(count)d6'",
        DUCK,
    ],
)
def test_what_may_be_meant_is_let_be(rules):
    assert doubts(rules) == []


@pytest.mark.parametrize(
    ("first", "second", "is_hidden"),
    [
        ("roll >= 10", "roll >= 15", True),
        ("roll >= 15", "roll >= 10", False),
        ("roll > 9", "roll >= 10", True),
        ("roll > 10", "roll >= 10", False),
        ("roll >= target.health - 3", "roll >= target.health", True),
        ("roll >= target.health + 3", "roll >= target.health", False),
        ("roll >= target.health", "roll >= health", False),
        ("health <= roll", "roll - health > 4", True),
        ("roll < 5", "roll = 1 and health > 3", True),
        ("roll < 5 and health > 3", "roll = 1", False),
        ("roll != 5", "roll = 5", False),
        ("roll != 5", "roll != 5", True),
        ("roll >= health / 2", "roll >= health / 3", False),
    ],
)
def test_outcome_that_an_earlier_one_hides_is_named(first, second, is_hidden):
    rows = f"outcomes = [{{ if = '{first}' }}, {{ if = 'health = 1' }}, {{ if = '{second}' }}]"
    found = doubts(f"[actions.hit]\nrolls.roll = '1d20'\n{rows}")
    assert ["outcomes.2: this can never happen" in each for each in found] == [True] * is_hidden


@pytest.mark.parametrize("name", [*templates().values(), "srd5"])
def test_bundled_games_have_no_doubtful_rule(name):
    assert doubts_about_rules(opening_of(affray.load(name)).rules) == []


@pytest.mark.parametrize("ability", ["actions.nova", "reactions.duck"])
@pytest.mark.parametrize(("level", "is_named"), [(2, True), (3, False), (0, False)])
def test_cost_above_a_pool_is_named_unless_the_pool_is_empty(ability, level, is_named):
    rules = f"{DUCK}stats.level = 3\npools.mana = '2 * level'\n{ability}.cost.mana = 5"
    warnings = warnings_about(affray.load(tables(rules, {"level": level})))
    assert [each.startswith("A: a full pool cannot pay") for each in warnings] == [True] * is_named


def test_check_gives_the_line_in_an_encounter_or_in_a_file_of_rules(tmp_path, capsys):
    (tmp_path / "rules.toml").write_text("extends = 'd20'\nconstants.luck = 1\n")
    fighters = "fighters = [{ name = 'A', side = 'red' }, { name = 'B', side = 'blue' }]"
    (tmp_path / "duel.toml").write_text(f"system = 'custom'\ngame = 'rules.toml'\n{fighters}")
    for name in ("rules.toml", "duel.toml"):
        run_here("check", tmp_path / name, "--json")
        (warning,) = json.loads(capsys.readouterr().out)["warnings"]
        assert "rules.toml, line 2, constants.luck: no rule uses this constant." in warning
