"""Every system keeps the rules on random maps."""

from functools import cache

import pytest

from affray.conformance import CHECKS, random_samples
from affray.conformance.samples import on_a_random_map
from affray.conformance.simulation_checks import twins_come_out_even
from affray.encounter.loader import system_called
from affray.engine import Initiative
from tests.staging import SYSTEMS
from tests.systems.custom.random_games import random_game


@cache
def samples_of(name):
    if name == "custom":  # of one kind of turn order, as each kind is compiled apart
        games = [random_game(seed) for seed in range(8)]
        samples = [it for it in games if type(it.load()._opening.order) is Initiative]
        samples += random_samples(system_called("custom:degrees"), at_least=2)
    else:
        samples = random_samples(system_called(name), at_least=10)[-3:]
    return [on_a_random_map(each) for each in samples]


# Twins would have to share a cell.
@pytest.mark.parametrize("check", [each for each in CHECKS if each is not twins_come_out_even])
@pytest.mark.parametrize("system", [*SYSTEMS, "custom"])
def test_system_conforms_on_random_maps(system, check):
    check(samples_of(system))
