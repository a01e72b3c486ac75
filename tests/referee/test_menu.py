"""The menu of actions that a screen lays out. It must agree with what the referee accepts."""

import pytest

import affray
from affray.engine.actions import NOBODY, Action
from affray.fight import record_of
from affray.referee.views.viewer import Viewer
from tests.maps import staged
from tests.staging import celestial, micle

EXAMPLES = [
    *(f"{game}:{kind}" for game in ("micle", "celestial", "realms") for kind in ("team", "map")),
    *("micle:forms", "adaptation:map", "custom:map", "custom:percentile", "srd5:dragon"),
]


def menu_of(fight, seat=None):
    return Viewer(record_of(fight), seat).menu()


def aimed(fight, label, seat=None, **settings):
    menu = menu_of(fight, seat)
    item = next(each for each in menu.items() if each.label == label)
    return menu.aimed(Action(target=NOBODY, **item.action | settings))


@pytest.mark.parametrize("example", EXAMPLES)
def test_what_the_menu_offers_is_legal_and_what_it_dims_is_not(example):
    fight = affray.Fight(example, seed=2)
    for _ in range(8):
        menu = menu_of(fight)
        items = menu.items()
        assert len({item.label for item in items}) == len(items)
        for item in items:
            aiming = menu.aimed(Action(target=NOBODY, **item.action))
            legal = [it.command for it in aiming.targets if not it.why_not][:1]
            legal += [it.command for it in aiming.cells[-1:] if item.is_a_move]
            for command in [*legal, *filter(None, [aiming.command])]:
                fight.copy().do(command)
                assert not item.why_not
            for target in [each for each in aiming.targets if each.why_not][:1]:
                with pytest.raises(affray.IllegalCommandError):
                    fight.copy().do(target.command)
        lit = tuple(item.label.lower() for item in items if not item.why_not)
        for verb in {each.verb.replace("-", " ") for each in fight.options}:
            assert any(label.startswith(verb) for label in lit)
        for _ in range(2):
            fight.chooser and fight.do()
        if not fight.chooser:
            break


def test_reach_on_a_map_stops_at_its_range_and_at_walls():
    fight = staged("..... .#... .....", {"at": "A2", "reach": 10}, "E1")
    legal = []
    for cell in sorted({f"{x}{y}" for x in "ABCDE" for y in "123"} - {"A2", "B2"}):
        (moved := fight.copy()).do(f"gm place B {cell}")
        legal += [cell] * ("hit B" in moved.choices)
    assert sorted(aimed(fight, "Hit").reach) == legal == ["A1", "A3", "B1", "B3"]


def test_reach_on_the_line_is_a_length_or_any_distance():
    bow = {"weapon": {"name": "bow", "damage": 4, "range": 35}}
    assert aimed(celestial(bow, {"position": 90}), "Attack").length == 35
    assert aimed(micle(), "Blast").length is None


def test_each_waiting_attack_is_named():
    fight = micle({}, {"side": "red", "power": 9}, {})
    fight.do("A: melee C; end; B: blast C; end")
    assert fight.to_dict()["question"] == "C must answer A's melee (damage 20, speed 30)."
    labels = {item.label: item.command for item in menu_of(fight).items()}
    assert (labels["Dodge"], labels["Dodge: B's blast (damage 9, speed 9)"]) == ("dodge", "dodge 2")


def test_a_parry_is_asked_for_by_name():
    fight = affray.Fight("realms", seed=1)
    while not fight.to_dict()["question"]:
        fight.do()
    assert f"{fight.chooser} must answer {fight.fighters[0].name}'s attack, which has hit." in str(
        fight
    )


def test_a_hidden_fighter_is_no_target_and_no_attacker():
    fight = micle({}, {}, {"name": "Lurker"})
    fight.do("gm hide Lurker")
    assert [each.name for each in aimed(fight, "Blast", "A").targets] == ["B"]
    fight.do("A: end; B: end; Lurker: blast A; end")
    assert fight.seen_by("A").to_dict()["question"] == "A must answer someone unseen."


def test_an_action_that_is_not_on_offer_is_refused():
    for settings in ({"item": 7}, {"verb": 99}, {"way": 4000}, {"spend": 3}):
        with pytest.raises(affray.IllegalCommandError, match="no such action"):
            aimed(micle(), "Blast", **settings)
