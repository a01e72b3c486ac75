"""What a point of each number on a sheet is worth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from affray.analysis.lab.bench import POINT, Bench, Gap
from affray.analysis.lab.knobs import Kind, kinds_in, knobs_of, nearest_allowed
from affray.analysis.lab.ranges import with_values
from affray.encounter.encounter import Encounter
from affray.errors import AffrayError
from affray.words import fold, quoted, suggest

_MOST_KINDS = 4  # unless they are asked for
_SPAN = 6  # a sixth of the value either way: 25 to 35 holds one of a game's steps of 10


@dataclass(frozen=True)
class Worth:
    fighter: str
    side: str
    stat: str
    value: int
    low: int  # the span that it is averaged over
    high: int
    worth: float  # the side's win chance, for each point more
    error: float


def weighed_kinds(encounter: Encounter, whose: str | None) -> list[Kind]:
    """A fighter or a side; by default everyone, or in a crowd the first of each side."""
    kinds = kinds_in(encounter)
    if whose is None:
        firsts = {kind.side: kind for kind in reversed(kinds)}
        return kinds if len(kinds) <= _MOST_KINDS else [k for k in kinds if firsts[k.side] is k]
    named = [kind for kind in kinds if fold(kind.name) == fold(whose)]
    if found := named or [kind for kind in kinds if fold(kind.side) == fold(whose)]:
        return found
    fix = suggest(whose, [*(kind.name for kind in kinds), *encounter.sides])
    raise AffrayError(f"there is no fighter or side called {quoted(whose)}", fix, place="--of")


def weigh(
    bench: Bench, encounter: Encounter, kinds: list[Kind], span: int | None = None
) -> Iterator[Worth]:
    spans = []
    for knob in (knob for kind in kinds for knob in knobs_of(encounter, kind)):
        reach = span or max(1, round(abs(knob.value) / _SPAN))
        low, high = (nearest_allowed(encounter, knob, knob.value + s * reach) for s in (-1, 1))
        if low < high:
            spans.append((knob, low, high))
    ends = [with_values(encounter, {knob.path: end}) for knob, *both in spans for end in both]
    measured = bench.measure(ends, "Stats", bench.method.within or POINT / 2, solving=True)
    for knob, low, high in spans:
        less, more = next(measured), next(measured)
        gap, owner = Gap.between(more, less, knob.owner.side), knob.owner
        error = 0.0 if more.fighters == less.fighters else gap.error  # the very same fights
        each = gap.size / (high - low), error / (high - low)
        yield Worth(owner.name, owner.side, knob.key, knob.value, low, high, *each)


def evening_range(encounter: Encounter, worths: Sequence[Worth]) -> dict[str, range]:
    """What to vary for an even fight: the number that moves it most, for its size."""
    knobs = {k.path: k for kind in kinds_in(encounter) for k in knobs_of(encounter, kind)}
    moving = [each for each in worths if each.worth > each.error]
    if not moving:
        return {}
    best = max(moving, key=lambda each: each.worth * (each.high - each.low))
    knob = knobs[f"{best.fighter}.{best.stat}"]
    low, high = (nearest_allowed(encounter, knob, n) for n in (knob.value // 2, 2 * knob.value + 2))
    return {knob.path: range(min(low, high), max(low, high) + 1)}
