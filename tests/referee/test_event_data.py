"""What each kind of event says as data."""

import re

import pytest

import affray
from tests import surface
from tests.staging import Stage, adaptation, celestial, micle, realms
from tests.systems.srd5.tables import encounter, hero, srd5

DOCUMENTED = surface.documented_events()
ALLY, ON_A_MAP = {"side": "red"}, {"map": {"size": [6, 4]}}


def only(kind, lines):
    (line,) = (each for each in lines if each.kind == kind)
    return line


@pytest.fixture(scope="module")
def events():
    examples = "micle:team", "celestial:evening", "adaptation", "realms", "custom:wild"
    lines = [line for example in examples for line in affray.run(example, seed=1).events]
    fight = Stage(encounter(hero("fighter", 1), {}, hero("rogue", 1, side="red")) | ON_A_MAP)
    fight.do("move to B3; gm damage A 12; gm heal A 1; gm set A max health 30")
    return lines + fight.events


@pytest.mark.parametrize("kind", DOCUMENTED)
def test_event_has_what_the_manual_says(events, kind):
    (described, keys), lines = DOCUMENTED[kind], [line for line in events if line.kind == kind]
    assert lines
    for name, words in described.items():
        has = {getattr(line, name) is not None for line in lines}
        assert has == ({True, False} if words.endswith("if anyone") else {bool(words)}), name
    assert all(line.data[key] is not None for line in lines for key in keys)


def test_manuals_example_says_who_takes_the_damage(capsys):
    section = surface.EVENTS_PAGE.read_text("utf-8").partition("## Events and choices as data")[2]
    names = {}
    exec(re.search(r"(?s)```python\n(.*?)```", section)[1], names)
    printed = re.findall(r"(?m)^(.*) takes", capsys.readouterr().out)
    told = [line.text for line in names["fight"].events if line.kind == "hurt"]
    assert told
    assert printed == [text.partition(" takes")[0] for text in told]


@pytest.mark.parametrize(
    ("stage", "healer", "command"),
    [
        (micle, {"techniques": [{"name": "Mend", "heal": 5}]}, "use Mend C"),
        (celestial, {"chi": 20, "channels": [{"name": "Mend", "heal": "d6"}]}, "channel Mend C"),
        (adaptation, {"castings": [{"name": "Mend", "heal": 1, "on": "ally"}]}, "cast Mend C"),
        (realms, {"spells": [{"name": "Mend", "heal": "d6"}]}, "cast Mend C"),
        (srd5, hero("cleric", 1), "cure-wounds C"),
    ],
)
def test_healing_names_the_healer(stage, healer, command):
    fight = stage(healer, {}, ALLY)
    fight.do(f"gm damage C 2; gm next A; A: {command}")
    while not (healed := [line for line in fight.events if line.kind == "healed"]):
        fight.do("gm skip")
    assert (healed[0].actor, healed[0].target) == ("A", "C")


def test_hidden_healer_is_not_named():
    fight = srd5(hero("cleric", 1), {}, ALLY)
    fight.do("gm hide A; gm damage C 2; cure-wounds C")
    assert "A" not in [line.actor for line in fight.seen_by("B").events]


def test_outcome_has_its_roll_even_after_a_reaction():
    fight = srd5({}, hero("wizard", 1))
    fight.do("attack B", dice=[11])
    outcome = only("outcome", fight.do("shield"))
    assert (outcome.amount, outcome.data) == (16, {"name": "a miss", "roll": "attack"})
    fight.do("gm hide A health")
    seen = only("outcome", fight.seen_by("B").events)
    assert "16" not in seen.text
    assert seen.amount is None


def test_action_has_a_target_only_if_it_names_one():
    fight = Stage(encounter(hero("wizard", 3, at="A1"), {"at": "F2"}) | ON_A_MAP)
    at_a_cell, at_nobody, at_b = (
        only("used", fight.copy().do(command))
        for command in ("shatter at F2", "dodge", "fire-bolt")
    )
    assert (at_a_cell.target, at_a_cell.data["at"]) == (None, "F2")
    assert (at_nobody.target, at_nobody.data["item"]) == (None, None)
    assert at_b.target == "B"


def test_spent_hit_die_is_a_gain_below_zero_and_a_rest_tells_of_no_unused_pool():
    lines = srd5(hero("rogue", 1), {}).do("gm damage A 8; gm stop red; gm rest short")
    spent = only("gained", lines)
    assert (spent.amount, spent.data["pool"]) == (-1, "hit_dice")
    assert not any("size is 0" in line.text for line in lines)
