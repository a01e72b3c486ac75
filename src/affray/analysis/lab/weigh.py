"""What a point of each number on a sheet is worth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from affray.analysis.lab.axes import nearest_allowed, with_values
from affray.analysis.lab.measurer import POINT, Gap, Measurer
from affray.analysis.lab.sheet_numbers import numbers_of
from affray.encounter.encounter import Encounter
from affray.encounter.groups import FighterGroup, groups_in
from affray.errors import AffrayError
from affray.words import fold, quoted, suggest

_MOST_GROUPS = 4  # unless they are asked for
_SPAN = 6  # a sixth of the value either way: 25 to 35 holds one of a game's steps of 10


@dataclass(frozen=True)
class StatWorth:
    """What a point of one number on one sheet is worth."""

    fighter: str
    side: str
    stat: str
    value: int
    low: int  # the span that it is averaged over
    high: int
    worth: float  # the side's win chance, for each point more
    error: float


def groups_to_weigh(encounter: Encounter, whose: str | None) -> list[FighterGroup]:
    """The named fighter or side; by default everyone, or in a crowd the first of each side."""
    groups = groups_in(encounter)
    if whose is None:
        firsts = {group.side: group for group in reversed(groups)}
        return groups if len(groups) <= _MOST_GROUPS else [k for k in groups if firsts[k.side] is k]
    named = [group for group in groups if fold(group.name) == fold(whose)]
    if not named and fold(whose) in (names := list(map(fold, encounter.fighters))):
        id = names.index(fold(whose))
        group = next(group for group in groups if id in group.ids)
        return [replace(group, name=encounter.fighters[id], ids=(id,))]
    if found := named or [group for group in groups if fold(group.side) == fold(whose)]:
        return found
    fix = suggest(whose, [*(group.name for group in groups), *encounter.sides])
    raise AffrayError(f"there is no fighter or side called {quoted(whose)}", fix, place="--of")


def weigh(
    measurer: Measurer, encounter: Encounter, groups: list[FighterGroup], span: int | None = None
) -> Iterator[StatWorth]:
    """Measure each of the groups' numbers a little lower and a little higher."""
    spans = []
    for number in (number for group in groups for number in numbers_of(encounter, group)):
        reach = span or max(1, round(abs(number.value) / _SPAN))
        low, high = (
            nearest_allowed(encounter, number.path, number.value, number.value + s * reach)
            for s in (-1, 1)
        )
        if low < high:
            spans.append((number, low, high))
    ends = [with_values(encounter, {number.path: end}) for number, *both in spans for end in both]
    measured = measurer.measure(ends, "Stats", measurer.method.within or POINT / 2, solving=True)
    for number, low, high in spans:
        less, more = next(measured), next(measured)
        gap, owner = Gap.between(more, less, number.owner.side), number.owner
        error = 0.0 if more.fighters == less.fighters else gap.error  # the very same fights
        each = gap.size / (high - low), error / (high - low)
        yield StatWorth(owner.name, owner.side, number.key, number.value, low, high, *each)


def evening_range(encounter: Encounter, worths: Sequence[StatWorth]) -> dict[str, range]:
    """What to vary for an even fight: the number that moves it most, for its size."""
    numbers = {k.path: k for group in groups_in(encounter) for k in numbers_of(encounter, group)}
    moving = [each for each in worths if each.worth > each.error]
    if not moving:
        return {}
    best = max(moving, key=lambda each: each.worth * (each.high - each.low))
    number = numbers[f"{best.fighter}.{best.stat}"]
    ends = number.value // 2, 2 * number.value + 2
    low, high = (nearest_allowed(encounter, number.path, number.value, end) for end in ends)
    return {number.path: range(min(low, high), max(low, high) + 1)}
