"""Commands as players write them."""

import pytest

import affray
from affray.engine.command_text import format_command, parse_command
from tests.staging import Stage, micle
from tests.systems.srd5.tables import encounter, hero

TECHNIQUES = [
    {"name": "Beam", "damage": 30, "speed": 30},
    {"name": "Iron Guard", "block": 5},
    {"name": "Mend", "effect": {"on": "ally", "turns": 1, "tick": 5}},
]


@pytest.fixture(scope="module")
def fight():
    foes = ({"name": name} for name in ("Captain Vex", "Rat King", "King", "Ona", "Imp 2"))
    return micle({"techniques": TECHNIQUES}, {"name": "Mei", "side": "red"}, *foes)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("use Mend me", "use Mend self"),
        ("use Mend on myself", "use Mend self"),
        ("use Mend Mei", "use Mend Mei"),
        ("use Beam on Ona", "use Beam Ona"),
        ("use Beam on", "use Beam Ona"),
        ("blast at the weakest", "blast weakest"),
        ("blast Vex", "blast Captain Vex"),
        ("blast King", "blast King"),
        ("blast the King", "blast King"),
        ("block with Guard", "block Iron Guard"),
        ("dodge and block with Iron Guard", "dodge block Iron Guard"),
    ],
)
def test_small_words_and_last_words_are_understood(fight, written, meant):
    order = parse_command(fight.state, fight["A"], written)
    assert format_command(fight.state, fight["A"], order.action, order.pick) == meant


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("blast 2", "no fighter called '2'"),
        ("blast the", "not complete"),
        ("blast the Zed", "no fighter called 'Zed'"),
        ("Beam Ona", "Did you mean 'use Beam Ona'?"),
        ("use Iron Guard", "Did you mean 'block Iron Guard'?"),
        ("move 20 toward Ona", "Write: move toward|away [FIGHTER] [DISTANCE]"),
        ("dodge (rolled 6)", "--dice"),
    ],
)
def test_refusal_shows_the_way(fight, written, message):
    with pytest.raises(affray.InvalidCommandError) as caught:
        parse_command(fight.state, fight["A"], written)
    assert message in str(caught.value)


def test_last_words_name_a_speaker_or_the_game_masters_target(fight):
    twin = fight.copy()
    twin.do("gm damage Vex 5; gm next Vex; Vex: blast A")
    assert twin.fighters[0].notes == ["must answer Captain Vex's blast (damage 20, speed 20)"]
    assert twin.fighters[2].health == twin.fighters[2].max_health - 5


@pytest.fixture(scope="module")
def on_a_map():
    goblins = {"name": "Goblin", "like": "Goblin", "count": 3, "at": "F2"}
    return Stage(encounter(hero("wizard", 3, at="A1"), goblins) | {"map": {"size": [6, 4]}})


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("move to A0", "the map has no cell 'A0'\nColumns count from A, and rows from 1."),
        ("move toward ZZ9", "the map has no cell 'ZZ9'"),
        ("shatter at B1000", "the map has no cell 'B1000'"),
        ("move to B2 please", "'move' has no use for 'please'"),
        ("attack Gobln", "Did you mean 'Goblin 1', 'Goblin 2' or 'Goblin 3'?"),
        ("attack Gobln 2 with Dagger", "called 'Gobln 2'\nDid you mean 'Goblin 2'?"),
        ("attack Goblin 1 with Banana", "A has no attacks called 'Banana'"),
    ],
)
def test_refusal_names_the_part_that_is_wrong(on_a_map, written, message):
    with pytest.raises(affray.InvalidCommandError) as caught:
        parse_command(on_a_map.state, on_a_map["A"], written)
    assert message in str(caught.value)


def test_cell_is_refused_for_want_of_a_map(fight):
    with pytest.raises(affray.InvalidCommandError, match="no map, so no cell 'B2'"):
        parse_command(fight.state, fight["A"], "move to B2")


@pytest.mark.parametrize(
    ("written", "fix"), [("xyzzy", "B can dodge or take."), ("dogde", "Did you mean 'dodge'?")]
)
def test_unknown_word_is_answered_with_what_is_legal(written, fix):
    fight = micle()
    fight.do("blast; end")
    with pytest.raises(affray.InvalidCommandError) as caught:
        fight.do(written)
    assert caught.value.fix == fix
