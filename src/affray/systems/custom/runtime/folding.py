"""Working out beforehand whatever part of a formula cannot change in one fight."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from affray.dice.formula.evaluator import fraction_of
from affray.dice.formula.nodes import Node, Op
from affray.engine import AffrayError
from affray.systems.custom.language.book import NONE, Book
from affray.systems.custom.language.leaves import Leaf

_CONDITIONS = Op.COMPARE, Op.AND, Op.OR, Op.NOT
_LARGEST = 10**9


@dataclass
class Folder:
    """Rewrites formulas in place, so that each keeps its index and rolls the same dice in order."""

    book: Book
    fixed_value: Callable[[Node, int | None], int | None]  # of a leaf, given its first operand's
    nodes: list[Node] = field(default_factory=list)
    _done: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.nodes = list(self.book.nodes)

    def constant(self, formula: int) -> int | None:
        """Fold a formula, and return its value if that is always the same."""
        if formula == NONE:
            return None
        if formula not in self._done:
            self._done.add(formula)
            self._fold(formula)
        return self._number(formula)

    def _number(self, at: int) -> int | None:
        return self.nodes[at].number if self.nodes[at].op == Op.NUMBER else None

    def _fold(self, at: int) -> bool:
        """Returns whether the node is now made of numbers alone, though it may be a fraction."""
        node = self.nodes[at]
        parts = node.parts
        if node.op == Op.IF and self._fold(node.first):
            taken = node.first + (1 if self.nodes[node.first].number else 2)
            is_fixed = self._fold(taken)
            self._put(at, self.nodes[taken])
            return is_fixed
        if node.op in (Op.AND, Op.OR):
            return self._fold_logic(at, parts)
        are_fixed = [self._fold(part) for part in parts if node.op != Op.IF or part > node.first]
        if node.op >= Op.STAT:
            return self._fold_leaf(at)
        if node.op != Op.IF and all(are_fixed):
            return self._work_out(at)
        if node.op == Op.SUM:
            self._keep(at, [part for part in parts if self._number(part) != 0] or [node.first])
        elif node.op == Op.PRODUCT:
            is_zero = any(self._number(part) == 0 and self.nodes[part].sign > 0 for part in parts)
            if is_zero and not self.book.has_dice[at]:
                return self._set(at, 0)
            self._keep(at, [it for it in parts if it == node.first or self._number(it) != 1])
        elif node.op == Op.QUOTIENT and self._number(node.first + 1) == 1:
            self._put(at, self.nodes[node.first])
        return False

    def _fold_logic(self, at: int, parts: range) -> bool:
        is_or, kept = self.nodes[at].op == Op.OR, list[int]()
        for part in parts:
            if not self._fold(part):
                kept.append(part)
            elif bool(self.nodes[part].number) == is_or:  # it settles the matter
                if not self.book.has_dice[at]:
                    return self._set(at, is_or)
                kept.append(part)
                break
        if not kept:
            return self._set(at, not is_or)
        self._keep(at, kept)
        return False

    def _fold_leaf(self, at: int) -> bool:
        node = self.nodes[at]
        operand = self._number(node.first) if node.operands else None
        value = self.fixed_value(
            node, self.constant(node.first) if node.op == Leaf.LIVE else operand
        )
        return value is not None and self._set(at, value)

    def _keep(self, at: int, parts: list[int]) -> None:
        """Leave a node only these operands. If one is all that it needs, it becomes that one."""
        node, kept = self.nodes[at], [self.nodes[part] for part in parts]
        self.nodes[node.first : node.first + len(kept)] = kept
        self.nodes[at] = node._replace(operands=len(kept))
        is_enough = kept[0].op in _CONDITIONS if node.op in _CONDITIONS else kept[0].sign > 0
        if len(kept) == 1 and is_enough:
            self._put(at, kept[0])

    def _work_out(self, at: int) -> bool:
        try:
            top, bottom = fraction_of(_Numbers(self.nodes), at)
            return top % bottom != 0 or self._set(at, top // bottom)
        except AffrayError:  # the fight is to raise it, and only if it comes to this
            return False

    def _set(self, at: int, value: int) -> bool:
        self._put(at, Node(Op.NUMBER, int(value), 0, 0, 1, False))
        return True

    def _put(self, at: int, node: Node) -> None:
        self.nodes[at] = node._replace(sign=self.nodes[at].sign)


@dataclass
class _Numbers:
    """The `LeafReader` for formulas that have no leaves."""

    nodes: Any

    def leaf(self, at: int) -> int:
        raise self.error(at, "")

    def bounded(self, at: int, number: int) -> int:
        if abs(number) > _LARGEST:
            raise self.error(at, "")
        return number

    def error(self, at: int, what: str, fix: str = "") -> AffrayError:
        return AffrayError("it cannot be worked out beforehand")
