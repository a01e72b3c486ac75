"""Counting what happens in a trial run, and telling LLVM which way each condition usually goes."""

import ast
from collections.abc import Hashable
from typing import Any

from affray.compiler.builder import Builder
from affray.compiler.memory import pointer_to
from affray.compiler.source import Definition

_HEAVIEST = 2**20  # a weight; LLVM holds them in 32 bits


def place_of(definition: Definition, node: ast.expr) -> Hashable:
    """What an expression goes by, in both the trial's kernel and the fitted one."""
    return definition.function, node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def count(b: Builder, counts: Any, index: str) -> None:
    """Add 1 to one of a trial's counts."""
    cell = b.let(f"getelementptr i64, ptr {pointer_to(counts)}, i64 {index}")
    so_far = b.let(f"load i64, ptr {cell}")
    b.emit(f"store i64 {b.let(f'add i64 {so_far}, 1')}, ptr {cell}")


def likelihood(b: Builder, place: Hashable, flag: str) -> str:
    """The hint for a branch on a condition, if a trial has seen it. In a trial, this counts it."""
    assumed = b.module.assumed
    if assumed.trial:
        count(b, assumed.trial.truths[place], b.let(f"zext i1 {flag} to i64"))
    false, true = assumed.truths.get(place, (0, 0))
    if not false + true:
        return ""
    share = _HEAVIEST * true // (false + true)
    return f'!prof !{{!"branch_weights", i32 {share + 1}, i32 {_HEAVIEST - share + 1}}}'
