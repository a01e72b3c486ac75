"""Working a formula out. Fractions are exact, and only the result is rounded down.

All of this is compiled, once for each kind of `LeafReader`. `at` is always the index of a node.
"""

from math import gcd
from typing import NamedTuple, Protocol

from affray import limits
from affray.compiler_hints import Index, out_of_line
from affray.dice.formula.nodes import ABOVE, BELOW, EQUAL, Node, Op
from affray.errors import AffrayError

LARGEST_ON_THE_WAY = 10**15  # to a result; well short of what compiled code holds
TOO_LARGE = f"comes to more than the limit of {limits.NUMBER:,}"
DIVISOR_FIX = "Keep the divisor from 0, as in max(1, ...)."


class LeafReader(Protocol):
    """What a dialect gives the evaluator. To be compiled, it must be a NamedTuple."""

    @property
    def nodes(self) -> tuple[Node, ...]: ...

    def leaf(self, at: int) -> int:
        """The value of a node whose op is `Op.STAT` or above."""

    def bounded(self, at: int, number: int) -> int:
        """A number on the way to a result. Raise if it is too large for the dialect."""

    def error(self, at: int, what: str, fix: str = "") -> AffrayError:
        """An error that names the node's formula, and then says `what` it does wrong."""


class Ratio(NamedTuple):
    """An exact fraction, as compiled code cannot hold Python's own."""

    top: int
    bottom: int  # always above 0


def result_of(reader: LeafReader, at: Index) -> int:
    """The value of a whole formula, as a plain `int` within the limit for a number."""
    is_a_sum = reader.nodes[at].op == Op.SUM  # as most are, so it is spared two calls
    return as_result(reader, at, _sum(reader, at) if is_a_sum else value_of(reader, at))


def as_result(reader: LeafReader, at: int, value: int) -> int:
    """A formula's value as a plain `int`. Raises if it is past the limit for a number."""
    if not -limits.NUMBER <= value <= limits.NUMBER:
        raise reader.error(at, TOO_LARGE)
    return int(value)


def is_true(reader: LeafReader, at: Index) -> bool:
    """Whether a formula's value is other than 0."""
    is_a_comparison = reader.nodes[at].op == Op.COMPARE  # as most are, so it is spared two calls
    return _compare(reader, at) if is_a_comparison else value_of(reader, at) != 0


def value_of(reader: LeafReader, at: Index) -> int:
    """The value of any node that is not a fraction."""
    node = reader.nodes[at]
    if node.op >= Op.STAT:
        return reader.leaf(at)
    return node.number if node.op == Op.NUMBER else _operate(reader, at)


def _operand(reader: LeafReader, at: Index) -> int:
    """Like `value_of`, which compiled code must call, but with no call for a plain number."""
    node = reader.nodes[at]
    return node.number if node.op == Op.NUMBER else value_of(reader, at)


def _sum(reader: LeafReader, at: Index) -> int:
    nodes, total = reader.nodes, 0
    for part in range(nodes[at].first, nodes[at].first + nodes[at].operands):
        total += nodes[part].sign * _operand(reader, part)
    return total


def _compare(reader: LeafReader, at: Index) -> bool:
    node = reader.nodes[at]
    lead = value_of(reader, node.first) - _operand(reader, node.first + 1)
    return node.number & (ABOVE if lead > 0 else BELOW if lead < 0 else EQUAL) != 0


@out_of_line
def _operate(reader: LeafReader, at: Index) -> int:
    node = reader.nodes[at]
    if node.op == Op.SUM:
        return _sum(reader, at)
    if node.op == Op.COMPARE:
        return 1 if _compare(reader, at) else 0
    if node.op >= Op.FLOOR:
        return rounded(node.op, fraction_of(reader, node.first))
    result = value_of(reader, node.first)
    if node.op == Op.IF:
        return value_of(reader, node.first + 1) if result else value_of(reader, node.first + 2)
    for part in range(node.first + 1, node.first + node.operands):
        if (node.op == Op.AND and not result) or (node.op == Op.OR and result):
            break
        other = _operand(reader, part)
        match node.op:
            case Op.PRODUCT:
                result = reader.bounded(at, result * other)
            case Op.QUOTIENT:
                result = result // _divisor(reader, at, other)
            case Op.REMAINDER:
                result = result % _divisor(reader, at, other)
            case Op.MIN:
                result = min(result, other)
            case Op.MAX:
                result = max(result, other)
            case _:
                result = other
    if node.op in (Op.AND, Op.OR, Op.NOT):
        return 1 if (result == 0) == (node.op == Op.NOT) else 0
    return abs(result) if node.op == Op.ABS else result


@out_of_line
def fraction_of(reader: LeafReader, at: Index) -> Ratio:
    """The exact value of any node."""
    nodes = reader.nodes
    node = nodes[at]
    if not node.is_fraction:
        return Ratio(value_of(reader, at), 1)
    if node.op == Op.IF:
        if value_of(reader, node.first):
            return fraction_of(reader, node.first + 1)
        return fraction_of(reader, node.first + 2)
    top, bottom = fraction_of(reader, node.first)
    top = abs(top) if node.op == Op.ABS else top * nodes[node.first].sign
    for part in range(node.first + 1, node.first + node.operands):
        is_whole, sign = not nodes[part].is_fraction, nodes[part].sign
        other = Ratio(_operand(reader, part), 1) if is_whole else fraction_of(reader, part)
        if node.op == Op.SUM:
            top, bottom = top * other.bottom + sign * other.top * bottom, bottom * other.bottom
        elif node.op == Op.PRODUCT and sign < 0:
            top, bottom = top * other.bottom, bottom * _divisor(reader, at, other.top)
        elif node.op == Op.PRODUCT:
            top, bottom = top * other.top, bottom * other.bottom
        elif (other.top * bottom < top * other.bottom) == (node.op == Op.MIN):
            top, bottom = other
        if not (0 < bottom <= limits.NUMBER and abs(top) <= limits.NUMBER):  # reducing is slow
            common = gcd(reader.bounded(at, top), reader.bounded(at, bottom))
            common *= 1 if bottom > 0 else -1
            top, bottom = top // common, bottom // common
    return Ratio(top, bottom)


def rounded(op: int, fraction: Ratio) -> int:
    """The whole number that FLOOR, CEIL, ROUND or SIGN makes of a fraction."""
    top, bottom = fraction
    match op:
        case Op.FLOOR:
            return top // bottom
        case Op.CEIL:
            return -(-top // bottom)
        case Op.ROUND:  # halves go away from zero
            size = (2 * abs(top) + bottom) // (2 * bottom)
            return size if top > 0 else -size
    return max(-1, min(1, top))


def _divisor(reader: LeafReader, at: int, number: int) -> int:
    if number == 0:
        raise reader.error(at, "divides by zero", DIVISOR_FIX)
    return number
