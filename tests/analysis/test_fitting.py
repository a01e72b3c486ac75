"""A kernel that is fitted to one encounter plays the same fights as the general one."""

import pytest

import affray
from affray.analysis.simulate import sampling
from affray.analysis.simulate.simulator import Simulator
from affray.encounter.encounter import opening_of
from tests.staging import DATA


def before_and_after(source, trial, fights):
    """Both tallies, and whether the fitted kernel played to the end."""
    simulator = Simulator(opening_of(affray.load(source)), 1)
    before = simulator.play(fights)
    simulator.fit(trial)
    after = simulator.play(fights)
    return before, after, simulator._per_thread.runner._kernel.general is not None


@pytest.mark.parametrize("source", ["celestial:team", "custom:d20"])
def test_it_plays_the_same_fights(source):
    before, after, is_fitted = before_and_after(source, range(2000), range(2000))
    assert (after, is_fitted) == (before, True)


def test_the_general_kernel_takes_over_if_the_trial_missed_something():
    before, after, is_fitted = before_and_after("micle", range(0), range(500))
    assert (after, is_fitted) == (before, False)


def test_a_long_run_is_fitted_midway_on_any_number_of_threads(monkeypatch):
    def odds():
        found = affray.odds(DATA / "micle-benchmark.toml", fights=200_000, seed=1, jobs=3)
        return found.wins, found.fighters

    trials, fit = [], Simulator.fit
    monkeypatch.setattr(Simulator, "fit", lambda it, trial: trials.append(fit(it, trial)))
    usual = odds()
    assert trials == []
    monkeypatch.setattr(sampling, "_repays_fitting", lambda _, share_done: 0.2 < share_done < 1)
    assert (odds(), len(trials)) == (usual, 1)
