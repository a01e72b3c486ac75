"""What an audit finds, and what its checks share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from affray.analysis.lab.axes import Values, with_values
from affray.analysis.lab.measurer import POINT, Gap, Measurer
from affray.analysis.results import Measured
from affray.encounter.encounter import Encounter
from affray.encounter.groups import FighterGroup, groups_in

WORTH_SAYING = 2 * POINT  # the least gap, beyond its interval, that makes a finding
MOST_GROUPS = 6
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
