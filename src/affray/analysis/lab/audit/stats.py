"""Flaws in what a sheet's numbers do: nothing, harm, or all at once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise

from affray.analysis.lab.audit.findings import (
    WORTH_SAYING,
    AuditContext,
    Flaw,
    about_chance,
    chance,
    points,
)
from affray.analysis.lab.axes import is_allowed, nearest_allowed
from affray.analysis.lab.measurer import Gap
from affray.analysis.lab.sheet_numbers import SheetNumber, numbers_of
from affray.analysis.results import Measured

_SCANNED = 7
_STANDS_OUT = 3  # times the steps on either side


def stat_findings(context: AuditContext) -> Iterator[Flaw]:
    """Find stats that do nothing, that do harm, or whose worth comes all at once."""
    (usual,) = context.roughly([{}], "Stats")
    for group in context.groups:
        for number in (each for each in numbers_of(context.encounter, group) if each.is_stat):
            scan = _Scan(context, number, {number.value: usual})
            if dead := scan.deadness():
                yield dead
            else:
                scan.look_over()
                yield from filter(None, (scan.harm(), scan.breakpoint()))


@dataclass
class _Scan:
    """The odds at several values of one stat."""

    context: AuditContext
    number: SheetNumber
    rough: dict[int, Measured]  # by the stat's value

    def deadness(self) -> Flaw | None:
        """A finding, if every fight goes just as before from half the stat's value to twice it."""
        number, usual = self.number, self.rough[self.number.value]
        low, high = self._allowed(number.value // 2), self._allowed(max(number.value * 2, 5))
        self._try([low, high])
        if low == high or any(odds.fighters != usual.fighters for odds in self.rough.values()):
            return None
        text = f"{number.path} changes nothing from {low} to {high}, with these tactics."
        same = "the odds are the same"
        if usual.fights:
            same = f"each of {usual.fights:,} fights went just the same"
        example = [f"At {low} and at {high}, {same}."]
        return about_chance("dead-stat", text, Gap(0, 0), example, self._sweep(low, high))

    def look_over(self) -> None:
        """Measure coarsely near the stat's value, and then closer wherever there is a leap."""
        value, reach = self.number.value, max(3, abs(self.number.value) // 3)
        low, high = self._allowed(value - reach), self._allowed(value + reach)
        self._try(low + round(step * (high - low) / (_SCANNED - 1)) for step in range(_SCANNED))
        for start, end in pairwise(each for each in sorted(self.rough) if low <= each <= high):
            while end - start > 1 and abs(self._gap(end, start).size) >= WORTH_SAYING:
                middle = (start + end) // 2
                self._try([middle])
                if middle not in self.rough:
                    break
                halves = (start, middle), (middle, end)
                start, end = max(halves, key=lambda half: abs(self._gap(half[1], half[0]).size))

    def harm(self) -> Flaw | None:
        """A finding, if raising the stat lowers the chance of winning."""
        pairs = list(combinations(sorted(self.rough), 2))
        drops = [pair for pair in pairs if self._gap(*pair).size >= WORTH_SAYING]
        if not drops:
            return None
        low, high = max(
            drops, key=lambda pair: (round(self._gap(*pair).size, 2), pair[0] - pair[1])
        )
        (less, more), side = self._closely(low, high), self.number.owner.side
        gap = Gap.between(less, more, side)
        if gap.at_least < WORTH_SAYING:
            return None
        text = f"Raising {self.number.path} from {low} to {high} costs {points(gap)}."
        example = [f"At {low}, {chance(less, side)}.", f"At {high}, {chance(more, side)}."]
        return about_chance("more-is-worse", text, gap, example, self._sweep(low, high))

    def breakpoint(self) -> Flaw | None:
        """A finding for the leap nearest to the sheet's value; of two as near, the lower."""
        steps = [at for at in self.rough if at - 1 in self.rough]
        leaps = [at for at in steps if self._gap(at, at - 1).size >= WORTH_SAYING]
        side = self.number.owner.side
        for at in sorted(leaps, key=lambda at: abs(at - 0.25 - self.number.value)):
            around = range(at - 2, at + 2)
            self._try(around)
            if not all(each in self.rough for each in around):
                continue
            if not _stands_out([self.rough[each] for each in around], side, strictly=False):
                continue
            close = self._closely(*around)
            if _stands_out(close, side, strictly=True):
                path, gap = self.number.path, Gap.between(close[2], close[1], side)
                text = f"{path} jumps in worth at {at}: that point is worth {points(gap)}."
                example = [
                    f"At {n}, {chance(o, side)}." for n, o in zip(around, close, strict=True)
                ]
                return about_chance("breakpoint", text, gap, example, self._sweep(*around))
        return None

    def _allowed(self, value: int) -> int:
        return nearest_allowed(self.context.encounter, self.number.path, self.number.value, value)

    def _try(self, values: Iterable[int]) -> None:
        encounter, path = self.context.encounter, self.number.path
        untried = sorted(set(values) - set(self.rough))
        new = [value for value in untried if is_allowed(encounter, {path: value})]
        measured = self.context.roughly([{path: value} for value in new], path)
        self.rough.update(zip(new, measured, strict=True))

    def _closely(self, *values: int) -> list[Measured]:
        return self.context.closely([{self.number.path: each} for each in values], self.number.path)

    def _gap(self, one: int, other: int) -> Gap:
        return Gap.between(self.rough[one], self.rough[other], self.number.owner.side)

    def _sweep(self, *values: int) -> list[str]:
        return ["sweep", "--vary", f"{self.number.path}={','.join(map(str, values))}"]


def _stands_out(four: list[Measured], side: str, strictly: bool) -> bool:
    """Whether the middle step of four measurements is far bigger than those beside it."""
    before, leap, after = (Gap.between(more, less, side) for less, more in pairwise(four))
    beside = max(abs(before.size), abs(after.size))
    if strictly:
        return leap.at_least >= max(WORTH_SAYING, _STANDS_OUT * beside)
    return leap.size + leap.error >= _STANDS_OUT * beside
