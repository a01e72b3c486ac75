from dataclasses import replace
from functools import cache

import pytest

import affray
from affray import conformance
from affray.conformance import CHECKS, ConformanceError, random_samples
from affray.encounter.registry import examples_of, find_system
from affray.engine import Action
from affray.engine.schema.settings import Settings
from tests.staging import SYSTEMS


@cache
def samples_of(name):
    return random_samples(find_system(name), at_least=10)


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("name", SYSTEMS)
def test_system_conforms(name, check):
    check(samples_of(name))


@pytest.mark.parametrize("name", SYSTEMS)
def test_samples_try_every_switch_and_three_sides(name):
    samples, defaults = samples_of(name), dict(find_system(name).settings())
    switches = {key for key, value in defaults.items() if isinstance(value, bool)}
    assert switches <= {key for sample in samples for key in sample.tables["rules"]}
    assert {len(sample.load().sides) for sample in samples} == {2, 3}


@pytest.mark.parametrize("name", SYSTEMS)
def test_bundled_examples_are_real_contests(name):
    examples = examples_of(find_system(name))
    assert {name, f"{name}:team"} < set(examples)
    for example in examples:
        odds = affray.odds(example, fights=20_000, seed=1)
        most = 0.8 if odds.stages else 0.6 if example == name else 0.7  # a party should last
        assert max(odds.wins.values()) < most, example
        assert odds.draw < 0.01, example


@pytest.mark.parametrize("name", SYSTEMS)
def test_every_setting_and_key_is_explained_and_marked(name):
    system = find_system(name)
    assert set(Settings.model_fields) < set(system.settings.model_fields)
    assert all(info.description for info in system.sheet.model_fields.values())
    assert all(i.description and i.json_schema_extra for i in system.settings.model_fields.values())


MICLE = find_system("micle")


def _overdraws(fight, me, action):
    MICLE.apply(fight, me, action)
    me.pools[0].left -= 1000


def _rolls_unseen(fight, me, action):
    fight.roll(97, 0, me)
    MICLE.apply(fight, me, action)


def _judges_with_a_cost(fight, me, action):
    me.position = fight.line_start if me.position != fight.line_start else fight.line_end
    me.health = max(1, me.health - 1)
    return MICLE.refusal(fight, me, action)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({"apply": _overdraws}, r"has -\d+ stamina"),
        ({"apply": _rolls_unseen}, "no sentence shows"),
        ({"tactic": lambda fight, me: Action(0)}, "default tactic chose 'dodge'"),
        ({"refusal": _judges_with_a_cost}, "changed the fight"),
        ({"offer": lambda fight, me: []}, "nothing is legal"),
    ],
)
def test_random_play_finds_a_planted_fault(fault, complaint):
    samples = [replace(each, system=replace(MICLE, **fault)) for each in samples_of("micle")]
    with pytest.raises(ConformanceError, match=complaint):
        conformance.random_play_keeps_the_rules(samples)


def _favours_the_first(fight, me):
    MICLE_JOIN(fight, me)
    me.health -= me.id * me.health // 2


MICLE_JOIN = MICLE.join


def test_twins_check_finds_a_seat_that_is_favoured():
    biased = replace(MICLE, join=_favours_the_first)
    with pytest.raises(ConformanceError, match="twins win"):
        conformance.twins_come_out_even([replace(s, system=biased) for s in samples_of("micle")])
