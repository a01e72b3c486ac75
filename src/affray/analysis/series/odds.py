"""Choosing how to measure a series, and what to tell its reader."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from affray.analysis.method import Method
from affray.analysis.notes import idle_orders, notes_on
from affray.analysis.progress import Progress
from affray.analysis.results import Measured
from affray.analysis.series.exact import solve_series
from affray.analysis.series.legs import Leg, LegResult, legs_of, series_odds
from affray.analysis.series.simulator import SeriesSimulator
from affray.analysis.simulate.sampling import Elsewhere, Plan, follow_plan
from affray.analysis.simulate.simulator import Kernels
from affray.encounter.encounter import Encounter


def measure_series(
    series: Encounter,
    method: Method,
    progress: Progress,
    work: int,
    plan: Plan,
    kernels: Kernels | None = None,
    elsewhere: Elsewhere | None = None,
) -> Measured:
    """The odds: exact if no fight takes more than `work`, and otherwise simulated by the plan.

    With `kernels` to share, it is one of many, and has no notes.
    """
    legs = legs_of(series, method, progress)
    results = solve_series(legs, work) if work else None
    if results is None:
        simulator = SeriesSimulator(legs, method.engine, {} if kernels is None else kernels)
        results = simulator.results(*follow_plan(legs[0].problem, simulator, plan, elsewhere))
    odds = series_odds(series, legs, results)
    return replace(odds, notes=_notes(legs, results)) if kernels is None else odds


def _notes(legs: Sequence[Leg], results: Sequence[LegResult]) -> list[str]:
    """Each fight's notes. The party's tactics are idle only if they are so in every fight."""
    notes = []
    for leg, result in zip(legs, results, strict=False):
        taken = [0 if id in leg.passage.party else it for id, it in enumerate(result.orders_taken)]
        notes += [f"{leg.stage.name}: {note}" for note in notes_on(leg.problem, result.odds, taken)]
    taken = [0] * len(legs[0].problem.opening.fighters)
    for member, id in enumerate(legs[0].passage.party):
        in_each = zip(legs, results, strict=False)
        taken[id] = reduce(or_, (it.orders_taken[leg.passage.party[member]] for leg, it in in_each))
    return notes + idle_orders(legs[0].problem.opening, taken)
