"""How much the odds depend on the plan: each side in turn goes for one enemy, or one kind."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from affray.analysis.method import Method
from affray.analysis.options import plays_best
from affray.analysis.problem import Problem
from affray.analysis.progress import Progress
from affray.analysis.results import Measured, SimplePlan
from affray.analysis.series.odds import measure_series
from affray.analysis.simulate.sampling import simulate, within_a_share
from affray.analysis.simulate.simulator import Kernels, Simulator
from affray.analysis.workers import LocalWorkers, Workers, skipping_a_bad_task
from affray.encounter.encounter import Encounter, fights_of, is_series, opening_of, with_openings
from affray.encounter.groups import groups_in
from affray.encounter.tactics import read_tactic, without_number
from affray.engine.actions import Focus
from affray.engine.state import AnyFight
from affray.errors import AffrayError
from affray.words import fold, side_does

_WORTH_TELLING = 0.05
_MOST_NAMED = 4  # enemies, for each side
_MOST_TOLD = 3  # plans, for each side
_MOST_SIDES = 4
_SHARE = 0.2  # of the usual budget of work, for all the plans together
_FIGHTS = 10_000  # for each plan, which gives a point either way


class Target(NamedTuple):
    """Whom a side may go for."""

    whom: str  # as in a line of tactics
    words: str  # as in a sentence

    @property
    def line(self) -> str:
        return f"go for {self.whom}"


def has_a_choice_of_plans(encounter: Encounter) -> bool:
    """Whether it has a fight of more than two, and nobody in it searches for their own moves."""
    fights = [opening_of(each) for each in fights_of(encounter)]
    is_a_team = any(sum(me.standing for me in fight.fighters) > 2 for fight in fights)
    return is_a_team and not any(map(plays_best, fights))


def targets_of(encounter: Encounter, side: str) -> list[Target]:
    """The enemies and the kinds of enemy that a side could single out."""
    named: dict[str, Target] = {}
    has_several = False
    for fight, number in _fights_with(encounter, side):
        enemies = [me for me in fight.fighters if me.standing and me.side != number]
        enemies.sort(key=lambda me: me.health / me.threat_rating.deals)
        names = [without_number(me.name) for me in enemies]
        has_several |= len(names) > 1
        for name in names if len(set(names)) > 1 else ():
            named.setdefault(name, Target(name, f"any {name}" if names.count(name) > 1 else name))
    kinds = [Target(kind, f"the {kind}") for kind in ("weakest", "nearest") if has_several]
    return [*named.values()][:_MOST_NAMED] + kinds


def simple_plans(
    encounter: Encounter,
    odds: Measured,
    method: Method,
    progress: Progress,
    kernels: Kernels,
    cluster: Workers | None = None,
) -> list[SimplePlan]:
    """The plans that move the result by over five points, with the largest move first."""
    tries = [
        (s, target) for s in encounter.sides[:_MOST_SIDES] for target in targets_of(encounter, s)
    ]
    if tries and not (cluster or kernels or is_series(encounter)):  # to show any compiling
        Simulator(opening_of(encounter), method.seed, method.engine, progress, kernels)
    workers = cluster or LocalWorkers(method.jobs, Progress(), kernels)
    task = partial(_TryPlan, encounter, method._replace(jobs=1), _SHARE / max(1, len(tries)))
    found: dict[str, list[tuple[float, SimplePlan]]] = {side: [] for side in encounter.sides}
    try:
        coming = [workers.submit(task(*each)) for each in tries]
        for done, ((side, target), result) in enumerate(zip(tries, coming, strict=True), 1):
            with skipping_a_bad_task():  # a plan that runs past a limit is no plan
                other = result()
                move = max(abs(other.wins[each] - odds.wins[each]) for each in odds.wins)
                is_new = all(other.wins != plan.wins for _, plan in found[side])
                if is_new and move > max(_WORTH_TELLING, other.error + odds.error):
                    found[side].append((move, _plan(encounter, side, target, odds, other)))
            progress.measured("Other plans", done, len(tries))
    finally:
        if not cluster:
            workers.close()
    told = [each for plans in found.values() for each in sorted(plans, key=_by_move)[:_MOST_TOLD]]
    return [plan for _, plan in sorted(told, key=_by_move)]


def _by_move(found: tuple[float, SimplePlan]) -> float:
    return -found[0]


def _fights_with(encounter: Encounter, side: str) -> Iterator[tuple[AnyFight, int]]:
    """The opening of each fight, with the side's number in it if it takes part."""
    for each in fights_of(encounter):
        if side in each.sides:
            yield opening_of(each), each.sides.index(side)


class _TryPlan(NamedTuple):
    """The task of finding the odds when one side goes for one target."""

    encounter: Encounter
    method: Method
    share: float  # of the usual budget of work
    side: str
    target: Target

    def run(self, progress: Progress, kernels: Kernels) -> Measured:
        encounter, method, share, side, target = self
        openings = [_going_for(each, side, target) for each in fights_of(encounter)]
        changed = with_openings(encounter, openings)
        plan = partial(within_a_share, share=share, most=_FIGHTS)
        if is_series(changed):
            return measure_series(changed, method, progress, 0, plan, kernels)
        problem = Problem(changed, method, progress)
        simulator = Simulator(problem.opening, method.seed, method.engine, progress, kernels)
        return simulate(problem, simulator, plan)[0]


def _going_for(encounter: Encounter, side: str, target: Target) -> AnyFight:
    """The opening with that line first in the side's tactics. It may be of a fight under way."""
    fight = opening_of(encounter)
    for me in fight.fighters:
        if encounter.sides[me.side] == side and not me.tactics.random:
            with suppress(AffrayError):  # that enemy is in another fight of the series
                if isinstance(focus := read_tactic(fight, me, target.line, None), Focus):
                    me.tactics = replace(me.tactics, focuses=(focus, *me.tactics.focuses))
    return fight


def _plan(
    encounter: Encounter, side: str, target: Target, odds: Measured, other: Measured
) -> SimplePlan:
    tactics = {
        group.name: [target.line, *group.tactics]
        for group in groups_in(encounter)
        if group.side == side and fold(str(group.table.get("tactics"))) != "random"
    }
    moved = max(odds.wins, key=lambda each: abs(other.wins[each] - odds.wins[each]))
    told = moved if len(odds.wins) > 2 else encounter.sides[0]
    text = (
        f"If {side_does(side, 'go', 'goes')} for {target.words} first, "
        f"{side_does(told, 'win', 'wins')} {other.wins[told]:.0%}."
    )
    return SimplePlan(side, text, tactics, other.wins)
