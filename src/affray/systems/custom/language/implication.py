"""Proving that one condition holds whenever another does, as `roll >= 5` does if `roll > 8`."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from affray.dice.formula.nodes import ABOVE, BELOW, EQUAL, Node, Op


class _Bounds(NamedTuple):
    """That a sum of unknowns is from `low` to `high`."""

    unknowns: Hashable
    low: float
    high: float

    def is_within(self, other: "_Bounds") -> bool:
        return self.unknowns == other.unknowns and other.low <= self.low <= self.high <= other.high


def implies(nodes: Sequence[Node], one: int, other: int) -> bool:
    """Whether `other` is sure to hold if `one` does. False if that is not plain from their form.

    Neither may roll dice.
    """
    known = [bounds for at in _parts_of(nodes, one) for bounds in _bounds_of(nodes, at)]
    return all(
        any(each.is_within(wanted) for each in known for wanted in _bounds_of(nodes, at))
        for at in _parts_of(nodes, other)
    )


def _parts_of(nodes: Sequence[Node], at: int) -> list[int]:
    """The conditions that an `and` joins."""
    if nodes[at].op != Op.AND:
        return [at]
    return [part for operand in nodes[at].parts for part in _parts_of(nodes, operand)]


def _bounds_of(nodes: Sequence[Node], at: int) -> Iterator[_Bounds]:
    """What a condition says, written each way round. Nothing, if it has no unknown."""
    node = nodes[at]
    is_a_range = node.op == Op.COMPARE and node.number != BELOW | ABOVE
    if not is_a_range or any(nodes[each].is_fraction for each in node.parts):
        if node.op != Op.NUMBER:
            yield _Bounds(_form_of(nodes, at), 1, 1)
        return
    counts = Counter[Hashable]()
    gap = -_add(nodes, node.first, 1, counts) - _add(nodes, node.first + 1, -1, counts)
    is_strict = not node.number & EQUAL
    low = -inf if node.number & BELOW else gap + is_strict
    high = inf if node.number & ABOVE else gap - is_strict
    if unknowns := frozenset((form, count) for form, count in counts.items() if count):
        yield _Bounds(unknowns, low, high)
        yield _Bounds(frozenset((form, -count) for form, count in unknowns), -high, -low)


def _add(nodes: Sequence[Node], at: int, sign: int, counts: Counter[Hashable]) -> int:
    """Count the unknowns of a sum, and return what its plain numbers come to."""
    node = nodes[at]
    if node.op == Op.NUMBER:
        return sign * node.number
    if node.op == Op.SUM:
        return sum(_add(nodes, each, sign * nodes[each].sign, counts) for each in node.parts)
    counts[_form_of(nodes, at)] += sign
    return 0


def _form_of(nodes: Sequence[Node], at: int) -> Hashable:
    """A value that is equal for two formulas that are written alike."""
    node = nodes[at]
    operands = tuple((nodes[each].sign, _form_of(nodes, each)) for each in node.parts)
    return node.op, node.number, node.whose, operands
