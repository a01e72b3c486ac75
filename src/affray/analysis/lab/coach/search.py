"""The coach's search: add the line that gains most, again and again, then drop the idle ones.

Ideas race on the same dice, with more fights for fewer of them. The answer is measured on others.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot
from statistics import mean
from typing import NamedTuple

from affray.analysis.lab.axes import Values, with_values
from affray.analysis.lab.coach.ideas import Idea, ideas_for
from affray.analysis.lab.measurer import POINT, LazyEncounters, Measurer
from affray.analysis.options import plays_best
from affray.analysis.results import Measured
from affray.encounter.encounter import Encounter, fights_of, opening_of, system_of
from affray.encounter.groups import groups_in
from affray.errors import AffrayError

Plan = dict[str, list[str]]  # by group

MOST_LINES = 5  # for each fighter
_HEATS = ((150, 10), (700, 3), (3000, 1))  # fights, and how many ideas go on from them
_MOST_STEPS, _HURRIED_STEPS = 8, 2
_KEPT_IDEAS = 40  # after the first step, by how well they did in it
_LEAST_GAIN = 0.008
_HEALTH_WORTH = 0.05  # of a win, for all of a side's health: it leads the way where nobody wins
_SETTLED = 0.998


@dataclass(frozen=True)
class LineWorth:
    """What a side would lose without one line of its plan."""

    fighter: str  # or a group
    line: str
    worth: float  # in chance of winning
    error: float  # as if on different dice, which overstates it


@dataclass(frozen=True)
class Coached:
    """A plan for one side, and how it fares on dice that had no part in finding it."""

    side: str
    tactics: Plan
    lines: list[LineWorth]
    dropped: Plan  # the lines that the side had, and that earned nothing
    without: Measured
    with_it: Measured

    @property
    def gain(self) -> float:
        return self.with_it.wins[self.side] - self.without.wins[self.side]


class _Score(NamedTuple):
    wins: float
    lead: float  # in the share of its health that a side has left

    @property
    def total(self) -> float:
        return self.wins + _HEALTH_WORTH * self.lead


def as_values(plan: Plan) -> Values:
    """A plan as the paths and values that `--set` takes."""
    return {f"{name}.tactics": lines for name, lines in plan.items()}


class Coach:
    """Searches the tactics of one side, against the others' as they are."""

    def __init__(self, measurer: Measurer, encounter: Encounter, side: str) -> None:
        if any(plays_best(opening_of(each)) for each in fights_of(encounter)):
            cause = "the coach plays thousands of fights, and best play is too slow for that"
            raise AffrayError(cause, 'Give other tactics than "best".')
        self._measurer, self._encounter, self._side = measurer, encounter, side
        self._own = {it.name: it.tactics for it in groups_in(encounter) if it.side == side}
        self._limit: Values = {}
        self._scale = 1 if system_of(encounter).slowness == 1 else 2

    def run(self, *, is_hurried: bool = False) -> Coached:
        """Find the plan. In a hurry, it tries only the plainest ideas, and adds fewer lines."""
        within = self._measurer.method.within or POINT
        (usual,) = self._measurer.measure([self._encounter], "The fight", 2 * POINT)
        longest = 10 + round(4 * max([usual.rounds, *(stage.rounds for stage in usual.stages)]))
        if longest < min(opening_of(it).rules.max_rounds for it in fights_of(self._encounter)):
            self._limit = {"rules.max_rounds": longest}  # or each idle plan would play to the end
        plan = self._pruned(self._own) if any(self._own.values()) else self._own
        for ideas in ideas_for(self._encounter, self._side)[: 1 if is_hurried else None]:
            plan = self._grown(plan, ideas, _HURRIED_STEPS if is_hurried else _MOST_STEPS)
        plan = self._pruned(plan)
        spots = [(name, line) for name, lines in plan.items() for line in lines]
        whole = [self._encounter, with_values(self._encounter, as_values(plan))]
        before, after = self._measurer.measure(whole, "The plan", within, fresh=True)
        less = [with_values(self._encounter, as_values(_without(plan, *spot))) for spot in spots]
        measured = self._measurer.measure(less, "Each line", 1.5 * within, fresh=True)
        side = self._side
        lines = [
            LineWorth(*spot, after.wins[side] - odds.wins[side], hypot(after.error, odds.error))
            for spot, odds in zip(spots, measured, strict=True)
        ]
        dropped = {
            name: [it for it in own if it not in plan[name]] for name, own in self._own.items()
        }
        return Coached(side, plan, lines, {k: v for k, v in dropped.items() if v}, before, after)

    def _grown(self, plan: Plan, ideas: list[Idea], steps: int) -> Plan:
        if not ideas:
            return plan
        (score,) = self._scores([plan], _HEATS[-1][0])
        for step in range(steps):
            if score.wins >= _SETTLED:
                break
            racing = [idea for idea in ideas if _fits(plan, idea)]
            for heat, (fights, places) in enumerate(_HEATS):
                now, *scores = self._scores([plan, *(_with(plan, it) for it in racing)], fights)
                ranked = sorted(zip(racing, scores, strict=True), key=lambda it: -it[1].total)
                if step == heat == 0:
                    ideas = [idea for idea, _ in ranked[:_KEPT_IDEAS]]
                # Ideas with one score play alike, so the first stands for them all.
                unlike = {each: idea for idea, each in reversed(ranked) if each != now}
                leaders = sorted(unlike, key=lambda each: -each.total)[:places]
                racing = [unlike[each] for each in leaders]
            if not racing or leaders[0].total < score.total + _LEAST_GAIN:
                break
            plan, score = _with(plan, racing[0]), leaders[0]
        return plan

    def _pruned(self, plan: Plan) -> Plan:
        """The plan without each line that earns nothing, and cut to the most lines allowed."""
        fights = _HEATS[-1][0]
        (score,) = self._scores([plan], fights)
        for name, line in [(name, line) for name, lines in plan.items() for line in lines[::-1]]:
            (less,) = self._scores([_without(plan, name, line)], fights)
            if less.wins > score.wins - _LEAST_GAIN / 2:
                plan, score = _without(plan, name, line), less
        for name in self._own:
            while len(plan[name]) > MOST_LINES:
                shorter = [_without(plan, name, line) for line in plan[name]]
                scored = zip(shorter, self._scores(shorter, fights), strict=True)
                plan = max(scored, key=lambda each: each[1].total)[0]
        return plan

    def _scores(self, plans: Sequence[Plan], fights: int) -> list[_Score]:
        variants = LazyEncounters(self._variant, plans)
        measured = self._measurer.sample(variants, "Trying tactics", fights // self._scale)
        return [_score_of(odds, self._side) for odds in measured]

    def _variant(self, plan: Plan) -> Encounter:
        return with_values(self._encounter, as_values(plan) | self._limit)


def _fits(plan: Plan, idea: Idea) -> bool:
    return all(idea.line not in plan[it] and len(plan[it]) < MOST_LINES for it in idea.groups)


def _with(plan: Plan, idea: Idea) -> Plan:
    return plan | {name: [idea.line, *plan[name]] for name in idea.groups}


def _without(plan: Plan, name: str, line: str) -> Plan:
    return plan | {name: [each for each in plan[name] if each != line]}


def _score_of(odds: Measured | None, side: str) -> _Score:
    if odds is None:
        return _Score(-1, 0)
    left: dict[bool, list[float]] = {True: [], False: []}
    for me in odds.fighters:
        left[me.side == side].append(me.health / me.max_health)
    return _Score(odds.wins[side], mean(left[True] or [0]) - mean(left[False] or [0]))
