"""Calling a function that takes an `Index`, of which a fitted kernel has a copy for each value."""

import ast
from collections.abc import Callable

from affray.compiler.assumptions import INDICES_COUNTED
from affray.compiler.builder import Builder
from affray.compiler.counting import count, place_of
from affray.compiler.source import Definition
from affray.compiler.values import Value


def call_by_index(
    b: Builder, caller: Definition, index: Value, call_copy: Callable[[int | None], Value]
) -> Value:
    """Call the copy for an index; or if there is none, the general function, which is copy None."""
    assumed = b.module.assumed
    if assumed.tables and index.literal is not None:
        return call_copy(index.literal)
    if caller.index or not isinstance(b.node, ast.expr):  # the choice was made further out
        return call_copy(None)
    place = place_of(caller, b.node)
    if assumed.trial:
        counted = b.external("i64", "llvm.umin.i64", *index.typed, f"i64 {INDICES_COUNTED - 1}")
        count(b, assumed.trial.counts[place], counted)
    with b.label() as end:
        for usual in assumed.usual_indices.get(place, ()):
            with b.label() as other:
                b.jump_if(b.let(f"icmp ne i64 {index}, {usual}"), other)
                b.jump(end, call_copy(usual))
        b.jump(end, call_copy(None))
    return end.value
