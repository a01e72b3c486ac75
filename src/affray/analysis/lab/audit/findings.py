"""What an audit finds, and what its checks share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from affray.analysis.lab.axes import Values, with_values
from affray.analysis.lab.coach.search import Coach, Coached
from affray.analysis.lab.measurer import POINT, Gap, Measurer
from affray.analysis.plans import has_a_choice_of_plans, simple_plans
from affray.analysis.results import Measured, SimplePlan, is_harmless
from affray.analysis.trials import warnings_about
from affray.encounter.encounter import Encounter, system_of
from affray.encounter.groups import FighterGroup, groups_in

WORTH_SAYING = 2 * POINT  # the least gap, beyond its interval, that makes a finding
MOST_GROUPS = 6
_MOST_COACHED = 12  # fighters
_LONGEST_COACHED = 30  # rounds
ROUGH, FINE = 2 * POINT, POINT / 2


@dataclass(frozen=True)
class Flaw:
    """One finding, with its size and an example."""

    kind: str
    text: str
    size: float
    error: float
    unit: str  # "points" of chance, or "health"
    example: list[str]
    arguments: list[str]  # of the command that reproduces it, less the encounter


@dataclass
class AuditContext:
    """What every check works with: the encounter, and ways to measure variants of it."""

    measurer: Measurer
    encounter: Encounter
    known: Measured | None = None  # the encounter's odds, if the caller has measured them

    @cached_property
    def odds(self) -> Measured:
        """The odds of the encounter as it is."""
        if self.known and self.known.method == "exact":
            return self.known
        return self.closely([{}], "The fight", solving=True)[0]

    @cached_property
    def warnings(self) -> list[str]:
        """What `check` warns of. A rule that never comes into play moves no odds to be found by."""
        return warnings_about(self.encounter)

    @cached_property
    def plans(self) -> list[SimplePlan]:
        """The simple plans that move the result, as `odds` finds them."""
        if not has_a_choice_of_plans(self.encounter) or is_harmless(self.odds):
            return []
        method, progress = self.measurer.method, self.measurer.progress
        return simple_plans(self.encounter, self.odds, method, progress, {}, self.measurer.cluster)

    @cached_property
    def coached(self) -> list[Coached]:
        """A quickly found plan for each of two sides, where the fight is fast enough to play."""
        if not self.is_a_quick_team_fight:
            return []
        coaches = (Coach(self.measurer, self.encounter, side) for side in self.encounter.sides)
        return [coach.run(is_hurried=True) for coach in coaches]

    @property
    def is_a_quick_team_fight(self) -> bool:
        """Whether it is two teams, of which many thousands of fights take about a second."""
        encounter = self.encounter
        is_small = len(encounter.sides) == 2 and len(encounter.fighters) <= _MOST_COACHED
        is_quick = system_of(encounter).slowness == 1 and self.odds.engine == "compiled"
        is_open = self.odds.rounds <= _LONGEST_COACHED
        return is_small and is_quick and is_open and has_a_choice_of_plans(encounter)

    @cached_property
    def groups(self) -> list[FighterGroup]:
        """The groups to look at: all of them, or in a crowd the first few of each side."""
        groups = groups_in(self.encounter)
        place = [sum(k.side == group.side for k in groups[:i]) for i, group in enumerate(groups)]
        chosen = sorted(range(len(groups)), key=place.__getitem__)[:MOST_GROUPS]
        return [groups[index] for index in sorted(chosen)]

    @property
    def left_out(self) -> list[str]:
        """The names of the groups that are not looked at."""
        return [group.name for group in groups_in(self.encounter) if group not in self.groups]

    def roughly(self, changes: Sequence[Values], doing: str) -> list[Measured]:
        """Measure variants quickly, to find those that deserve a closer look."""
        return list(self.measurer.measure(self._variants(changes), doing, ROUGH))

    def closely(
        self, changes: Sequence[Values], doing: str, *, solving: bool = False
    ) -> list[Measured]:
        """Measure variants on fresh dice, so that a fluke among rough looks is not found twice."""
        within = self.measurer.method.within or FINE
        variants = self._variants(changes)
        return list(self.measurer.measure(variants, doing, within, solving=solving, fresh=True))

    def _variants(self, changes: Sequence[Values]) -> list[Encounter]:
        return [with_values(self.encounter, values) for values in changes]


def about_chance(kind: str, text: str, gap: Gap, example: list[str], arguments: list[str]) -> Flaw:
    """A flaw whose size is a gap in the chance of winning."""
    return Flaw(kind, text, 100 * gap.size, 100 * gap.error, "points", example, arguments)


def points(gap: Gap) -> str:
    """A gap's size in words."""
    return f"{100 * gap.size:.{0 if gap.size >= 0.095 else 1}f} points"


def chance(odds: Measured, side: str) -> str:
    """A side's chance of winning in words."""
    return f"side {side} wins {odds.wins[side]:.1%}"
