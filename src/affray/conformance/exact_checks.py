"""The check of exact odds against simulated ones."""

from collections.abc import Sequence
from math import sqrt

from affray.analysis.exact.rewards import DRAWS, FALLS, TAKEN, WINS, SolverSummary
from affray.analysis.exact.solver import Budget, TooBigError, solve
from affray.analysis.simulate.simulator import Simulator
from affray.analysis.simulate.tally import Tally
from affray.conformance.failure import MustCompile, noting_sample, require
from affray.conformance.samples import Sample
from affray.encounter.encounter import opening_of
from affray.engine.state import AnyFight
from affray.errors import AffrayError

_FIGHTS = 10_000
_MOST_ROUNDS = 4
_BUDGET = Budget(memory=300_000_000, work=1_000_000)


def exact_and_simulated_odds_agree(samples: Sequence[Sample]) -> None:
    """On small versions of the samples, simulation comes within chance of the exact odds."""
    solved = 0
    for sample in samples:
        with noting_sample(sample):
            try:
                opening = _made_small(sample)
                survey = solve(opening, "compiled", _BUDGET, MustCompile()).summary
                simulator = Simulator(opening, sample.seed, "compiled", MustCompile())
                tally = simulator.play(range(_FIGHTS))
            except (TooBigError, AffrayError):  # random tactics can run into a limit
                continue
            solved += 1
            _compare_all(opening, survey, tally)
    require(solved >= len(samples) // 4, f"only {solved} small encounters could be solved")


def _compare_all(opening: AnyFight, survey: SolverSummary, tally: Tally) -> None:
    _compare("a draw", survey.rewards[DRAWS], tally.draws)
    for side, wins in enumerate(tally.wins):
        _compare("a win", survey.rewards[WINS + side], wins)
    for length in range(_MOST_ROUNDS + 1):
        _compare(f"an end in round {length}", survey.lengths[length], tally.lengths[length])
    for me in opening.fighters:
        own = survey.rewards_of(me.id)
        _compare(f"{me.name}'s fall", own[FALLS], tally.falls[me.id])
        _compare(f"{me.name}'s damage", own[TAKEN], tally.taken[me.id], me.max_health)


def _made_small(sample: Sample) -> AnyFight:
    """A sample cut down to two or three wounded fighters, close together, for a few rounds."""
    fighters = sample.tables["fighters"][: 2 + (sample.seed % 3 == 0)]
    encounter = sample.load(
        fighters=[me | {"position": me["position"] // 4} for me in fighters],
        rules=sample.tables["rules"] | {"max_rounds": 1 + sample.seed % _MOST_ROUNDS},
    )
    fight = opening_of(encounter)
    for me in fight.fighters:
        me.health = 1 + me.max_health // 5
    return fight


def _compare(what: str, exact: float, total: int, most: int = 1) -> None:
    """Require a simulated total to be within five deviations of its exact mean.

    A number between 0 and `most` has a variance of no more than its mean times `most`.
    """
    allowed = 5 * sqrt(max(0, exact) * most / _FIGHTS) + 5 * most / _FIGHTS
    simulated = total / _FIGHTS
    require(
        abs(simulated - exact) <= allowed, f"{what} is {exact} exactly, but {simulated} simulated"
    )
