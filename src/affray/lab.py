"""The balance lab's public functions. The terminal and the server call the same ones."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypedDict, TypeVar, Unpack, overload

from affray.analysis.lab.audit import audit as look_for_flaws
from affray.analysis.lab.audit.findings import AuditContext
from affray.analysis.lab.axes import Varying, read_axes, with_values
from affray.analysis.lab.builds import BuildSearch, read_spending
from affray.analysis.lab.coach.search import Coach, as_values
from affray.analysis.lab.matchup_sweep import roster_variants, sweep_matchups
from affray.analysis.lab.matchups import Roster, as_roster, round_robin
from affray.analysis.lab.measurer import LazyEncounters, Measurer
from affray.analysis.lab.range_tuning import (
    Step,
    TunedStep,
    at_each_step,
    read_steps,
    tune_each_step,
)
from affray.analysis.lab.sweep import sweep as sweep_over
from affray.analysis.lab.targets import Targets, read_targets
from affray.analysis.lab.tune import Tuner
from affray.analysis.lab.weigh import evening_range, groups_to_weigh
from affray.analysis.lab.weigh import weigh as weigh_each
from affray.analysis.method import method_of, seed_from
from affray.analysis.progress import current_progress
from affray.analysis.runner import Engine
from affray.encounter.encounter import Encounter, require_one_fight, system_of
from affray.encounter.groups import groups_in
from affray.encounter.loader import Changes, Source, load, open_document, with_overrides
from affray.encounter.overrides import read_overrides
from affray.engine.schema.keys import read_effort, read_option
from affray.errors import AffrayError, Stopped, index_of
from affray.reports.files import write_file
from affray.reports.lab.audit import Audit, audit_of
from affray.reports.lab.coaching import Coaching, coaching_of
from affray.reports.lab.matchup_sweep import MatchupPoint, MatchupSweep
from affray.reports.lab.matchups import Builds, Matchups
from affray.reports.lab.page import Report
from affray.reports.lab.range_tuning import RangeTuning
from affray.reports.lab.sweep import Sweep
from affray.reports.lab.tuning import Tuning
from affray.reports.lab.weights import Weights
from affray.reports.odds import Odds

T = TypeVar("T")
R = TypeVar("R")

_NARROWEST, _WIDEST = 0.01, 25  # the margins that `within` takes, in points
_MOST_REPORTED = 12  # the most fighters whose matchups a report shows
_EVEN_ENOUGH = 0.02
_SEARCHED_FIGHTS = 200


class How(TypedDict, total=False):
    """The options that every function of the lab takes, beside its own arguments."""

    set: Changes
    exact: bool  # insist on exact odds, within so many GB of `memory` for each core
    memory: float
    within: float | None  # simulate to so many points either way
    fights: int | None  # or simulate just so many, for each variant
    engine: Engine
    jobs: int | None
    seed: int | None
    scheduler: str | None  # the address of a dask.distributed cluster
    effort: int | None  # playouts a choice, for tactics that are "best"


def sweep(encounter: Encounter | Source, vary: Varying, **how: Unpack[How]) -> Sweep:
    """The odds for each value of some paths, as `{"Kai.speed": range(20, 40)}` or as `--vary`."""
    encounter = _loaded(encounter, how)
    axes = read_axes(encounter, vary)
    with _measurer(how) as measurer:
        return _gathered(sweep_over(measurer, encounter, axes), Sweep)


def weigh(
    encounter: Encounter | Source,
    of: str | None = None,
    *,
    span: int | None = None,
    **how: Unpack[How],
) -> Weights:
    """What a point of each number is worth to a fighter, or to each of a side.

    It is the mean over `span` points either way: by default, a sixth of the number.
    """
    encounter = _loaded(encounter, how)
    groups, span = groups_to_weigh(encounter, of), read_option("span", span, 1, 10**6)
    with _measurer(how) as measurer:
        return _gathered(weigh_each(measurer, encounter, groups, span), Weights)


@overload
def tune(
    encounter: Encounter | Source,
    vary: Varying,
    target: Targets,
    *,
    across: None = None,
    write: bool = False,
    **how: Unpack[How],
) -> Tuning: ...
@overload
def tune(
    encounter: Encounter | Source,
    vary: Varying,
    target: Targets,
    *,
    across: Varying,
    each: bool = False,
    write: bool = False,
    **how: Unpack[How],
) -> RangeTuning: ...
def tune(
    encounter: Encounter | Source,
    vary: Varying,
    target: Targets,
    *,
    across: Varying | None = None,
    each: bool = False,
    write: bool = False,
    **how: Unpack[How],
) -> Tuning | RangeTuning:
    """Values that reach targets, such as `{"red": 0.5, "rounds": 6}` or as `--target`.

    With `across`, such as `{"party.level": range(1, 11)}`, they must reach them at every step.
    `each` then finds values for each step by itself.
    `write` puts the values into the encounter's file, unless the targets are out of reach.
    """
    if each and across is None:
        raise AffrayError("a value for each step needs a range", "Give one to tune across.")
    if each and write:
        raise AffrayError("a file cannot hold a value for each step", "Leave out --write.")
    file = _own_file(encounter) if write else None
    encounter = _loaded(encounter, how)
    axes, targets = read_axes(encounter, vary), read_targets(encounter, target)
    steps = None if across is None else read_steps(encounter, across, axes)
    if file:  # so that no work is lost to a value that has no place in the file
        _edited(file, {path: values[0] for path, values in axes.items()})
    with _measurer(how) as measurer:
        tuning: Tuning | RangeTuning
        if steps is None:
            tuning = _tuning(Tuner(measurer, [encounter], axes, targets))
        else:
            search = Tuner(measurer, [step.encounter for step in steps], axes, targets)
            tuning = _range_tuning(search, steps, each)
    if file and tuning.verdict != "out of reach":
        write_file(file, _edited(file, tuning.values), replace=True)
    return tuning


def _tuning(search: Tuner) -> Tuning:
    with _stopping(lambda: (found := search.so_far()) and Tuning(found, search.targets, False)):
        return Tuning(search.run(), search.targets)


def _range_tuning(search: Tuner, steps: list[Step], each: bool) -> RangeTuning:
    def result(found: list[TunedStep], whole: bool) -> RangeTuning:
        return RangeTuning(found, search.targets, each, whole)

    if each:
        return _gathered(tune_each_step(search, steps), result)
    by_step = partial(at_each_step, steps, search.targets)
    with _stopping(lambda: (found := search.so_far()) and result(by_step(found), False)):
        return result(by_step(search.run()), True)


@overload
def matchups(
    roster: Encounter | Source,
    *,
    vary: None = None,
    distance: int | None = None,
    system: str | None = None,
    **how: Unpack[How],
) -> Matchups: ...
@overload
def matchups(
    roster: Encounter | Source,
    *,
    vary: Varying,
    distance: int | None = None,
    system: str | None = None,
    **how: Unpack[How],
) -> MatchupSweep: ...
def matchups(
    roster: Encounter | Source,
    *,
    vary: Varying | None = None,
    distance: int | None = None,
    system: str | None = None,
    **how: Unpack[How],
) -> Matchups | MatchupSweep:
    """Each of a file's fighters against each other, whatever their sides, `distance` apart.

    With `vary`, as in `sweep`, they all meet again under each value.
    `system` says whose a spreadsheet's fighters are: a system, or a custom game's file.
    """
    fighters = _roster(roster, distance, system, how)
    if vary is None:
        with _measurer(how) as measurer:
            return _gathered(round_robin(measurer, fighters), Matchups)
    variants = roster_variants(fighters, read_axes(fighters.whole, vary))
    with _measurer(how) as measurer:
        played = sweep_matchups(measurer, variants)
        points = (MatchupPoint(values, Matchups(pairings)) for values, pairings in played)
        return _gathered(points, MatchupSweep)


def builds(
    roster: Encounter | Source,
    budget: int,
    spend: Iterable[str] | Mapping[str, range],
    *,
    of: str | None = None,
    distance: int | None = None,
    system: str | None = None,
    **how: Unpack[How],
) -> Builds:
    """The strongest ways for a fighter, by default the first, to share a budget among stats."""
    fighters = _roster(roster, distance, system, how)
    budget = read_option("budget", budget, 1, 10**6) or 1
    with _measurer(how) as measurer:
        search = BuildSearch(measurer, fighters, of, read_spending(spend, budget), budget)
        name = search.template["name"]
        with _stopping(lambda: (found := search.so_far()) and Builds(name, budget, found, False)):
            return Builds(name, budget, search.run())


def coach(
    encounter: Encounter | Source, side: str, *, write: bool = False, **how: Unpack[How]
) -> Coaching:
    """A short list of tactics for each fighter of a side, against the others' as they are.

    `write` puts the lists into the encounter's file.
    """
    file = _own_file(encounter) if write else None
    encounter = _loaded(encounter, how)
    side = encounter.sides[index_of(side, encounter.sides, "side")]
    own = {group.name: group.tactics for group in groups_in(encounter) if group.side == side}
    if file:  # so that no work is lost to a list that has no place in the file
        _edited(file, as_values(own))
    with _measurer(how) as measurer, _stopping(lambda: None):
        found = coaching_of(Coach(measurer, encounter, side).run(), measurer.method.seed)
    changed = {name: lines for name, lines in found.tactics.items() if lines != own[name]}
    if file and changed:
        write_file(file, _edited(file, as_values(changed)), replace=True)
    return found


def audit(encounter: Encounter | Source, **how: Unpack[How]) -> Audit:
    """Flaws that show when the rules are run, each with its size and an example."""
    encounter = _loaded(encounter, how)
    require_one_fight(encounter)
    with _measurer(how) as measurer:
        return _audit(AuditContext(measurer, encounter))


def _audit(context: AuditContext) -> Audit:
    return _gathered(look_for_flaws(context), lambda found, whole: audit_of(found, context, whole))


def report(encounter: Encounter | Source, **how: Unpack[How]) -> Report:
    """The odds, the stats' worth, a way to even the fight, its flaws and its matchups."""
    encounter = _loaded(encounter, how)
    require_one_fight(encounter)
    how = how | {"set": (), "seed": seed_from(how.get("seed"))}
    system = system_of(encounter)
    rules = f"the {system.name} rules of {system.author}"
    with _measurer(how) as measurer:
        (odds,) = measurer.measure([encounter], "The fight", measurer.usual_margin(4), solving=True)
        page = Report(encounter.name, rules, Odds(**vars(odds)))
        with _stopping(lambda: replace(page, complete=False)):
            weights = weigh(encounter, **how)
            page = replace(page, weights=weights)
            page = replace(page, tuning=_evened(encounter, page.odds, weights, how))
            context = AuditContext(measurer, encounter, odds)
            page = replace(page, audit=_audit(context))
            page = replace(page, odds=replace(page.odds, plans=context.plans))
            page = replace(
                page, coached=[coaching_of(it, measurer.method.seed) for it in context.coached]
            )
            if context.is_a_quick_team_fight:
                page = replace(page, best=_by_best_play(measurer, encounter))
            if 2 < len(groups_in(encounter)) <= _MOST_REPORTED:
                page = replace(page, matchups=matchups(encounter, **how))
    return page


def _by_best_play(measurer: Measurer, encounter: Encounter) -> dict[str, Odds]:
    """The odds when each side in turn searches for its moves."""
    seated = [with_values(encounter, {f"{side}.tactics": "best"}) for side in encounter.sides]
    measured = measurer.sample(LazyEncounters(lambda it: it, seated), "Best play", _SEARCHED_FIGHTS)
    found = zip(encounter.sides, measured, strict=True)
    return {side: Odds(**vars(odds)) for side, odds in found if odds}


def _evened(encounter: Encounter, odds: Odds, weights: Weights, how: How) -> Tuning | None:
    """Tune one number of an uneven fight of two sides. None unless it gets clearly more even."""
    if len(encounter.sides) != 2:
        return None
    first, second = encounter.sides
    lead = abs(odds.wins[first] - odds.wins[second])
    if lead <= 2 * (_EVEN_ENOUGH + odds.error):
        return None
    vary = evening_range(encounter, weights.stats)
    if not vary:
        return None
    tuning = tune(encounter, vary, {first: (1 - odds.draw) / 2}, **how)
    return tuning if abs(tuning.wins[first] - tuning.wins[second]) < lead - _EVEN_ENOUGH else None


def _loaded(source: Encounter | Source, how: How) -> Encounter:
    changes = how.get("set", ())
    if not isinstance(source, Encounter):
        return load(source, changes)
    return with_overrides(source, read_overrides(changes)) if changes else source


def _roster(
    source: Encounter | Source, distance: int | None, system: str | None, how: How
) -> Roster:
    if isinstance(source, Encounter):
        whole = _loaded(source, how)
    else:
        whole = as_roster(open_document(source, system), read_overrides(how.get("set", ())))
    return Roster.of(whole, read_option("distance", distance, 0, 10**6))


def _measurer(how: How) -> Measurer:
    """Check the options, and start the workers."""
    if unknown := how.keys() - How.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{min(unknown)}'")
    fights, within, exact = how.get("fights"), how.get("within"), how.get("exact", False)
    if within is not None and (exact or fights is not None):
        raise AffrayError(
            "that is two ways to measure", "Give one of --within, --fights and --exact."
        )
    if within is not None and not _NARROWEST <= within <= _WIDEST:
        fix = f"Give from {_NARROWEST} to {_WIDEST} points."
        raise AffrayError(f"{within} is out of range", fix, place="within")
    engine, memory = how.get("engine", "compiled"), how.get("memory", 2)
    method = method_of(fights, engine, how.get("jobs"), how.get("seed"), exact, memory)
    method = method._replace(within=within and within / 100, scheduler=how.get("scheduler"))
    method = method._replace(effort=read_effort(how.get("effort")))
    return Measurer(method, current_progress())


def _gathered(items: Iterable[T], make: Callable[[list[T], bool], R]) -> R:
    """Make a result of all the items; or on Ctrl-C raise `Stopped`, with one of those so far."""
    done: list[T] = []
    with _stopping(lambda: done and make(done, False)):
        done.extend(items)  # which keeps what it got before an interrupt
    return make(done, True)


@contextmanager
def _stopping(so_far: Callable[[], Any]) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise Stopped(so_far() or None) from None


def _own_file(source: Encounter | Source) -> Path:
    if isinstance(source, Encounter | Mapping) or not os.path.isfile(source):
        raise AffrayError("only a file can be written to", "Make your own with `affray new`.")
    return Path(source)


def _edited(file: Path, values: Mapping[str, object]) -> str:
    from affray.encounter.editor import edited_text

    return edited_text(file, values)
