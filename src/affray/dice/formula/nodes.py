"""A formula as a flat tuple of nodes, which is the form that compiled rules can read."""

from enum import IntEnum, auto
from typing import NamedTuple

BELOW, EQUAL, ABOVE = 1, 2, 4  # the bits of a comparison's `number`, which say when it holds


class Op(IntEnum):
    """What a node does. A dialect numbers its own kinds of leaf from `STAT + 1`."""

    NUMBER = 0
    SUM = auto()
    COMPARE = auto()
    PRODUCT = auto()
    QUOTIENT = auto()  # of two whole numbers, rounded down
    REMAINDER = auto()
    MIN = auto()
    MAX = auto()
    ABS = auto()
    IF = auto()
    AND = auto()
    OR = auto()
    NOT = auto()
    FLOOR = auto()  # FLOOR to SIGN each make a whole number of a fraction
    CEIL = auto()
    ROUND = auto()
    SIGN = auto()
    STAT = auto()  # the first of the leaves, whose values come from a `LeafReader`


class Node(NamedTuple):
    """One operation of a formula. Its operands are the `operands` nodes from index `first` on."""

    op: int  # an `Op`, or one of a dialect's leaves
    number: int  # a NUMBER's value, or the index of what a leaf reads
    first: int
    operands: int
    sign: int  # -1 if the sum above subtracts it, or the product above divides by it
    is_fraction: bool  # whether its value may fall between whole numbers
    whose: int = 0  # whom a leaf reads, in a dialect that has several fighters

    @property
    def parts(self) -> range:
        """The indices of its operands."""
        return range(self.first, self.first + self.operands)
