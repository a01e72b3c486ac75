"""Calling a function that takes an `Index`, of which a fitted kernel has a copy for each value."""

import ast
from collections.abc import Callable, Sequence

from affray.compiler.assumptions import INDICES_COUNTED
from affray.compiler.builder import Builder
from affray.compiler.counting import count, place_of
from affray.compiler.source import Definition
from affray.compiler.values import Value

_CallCopy = Callable[[int | None], Value]


def call_by_index(
    b: Builder, caller: Definition, callee: Definition, index: Value, call_copy: _CallCopy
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
    usuals = assumed.usual_indices.get(place, ())
    if hasattr(callee.function, "chained"):
        return _call_in_a_chain(b, index, usuals, call_copy)
    with b.label() as end:
        for usual in usuals:
            with b.label() as other:
                b.jump_if(b.let(f"icmp ne i64 {index}, {usual}"), other)
                b.jump(end, call_copy(usual))
        b.jump(end, call_copy(None))
    return end.value


def _call_in_a_chain(
    b: Builder, index: Value, usuals: Sequence[int], call_copy: _CallCopy
) -> Value:
    """Offer each copy, in order, the index that the one before has left."""
    with b.label() as onward:
        for usual in usuals:
            b.jump_if(b.let(f"icmp eq i64 {index}, {usual}"), onward, value=index)
        b.jump(onward, call_copy(None))
    for usual in usuals:
        index = onward.value
        with b.label() as onward:
            b.jump_if(b.let(f"icmp ne i64 {index}, {usual}"), onward, value=index)
            b.jump(onward, call_copy(usual))
    return onward.value
