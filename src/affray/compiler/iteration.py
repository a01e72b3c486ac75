"""Looping over sequences, and over `enumerate`, `zip` and `reversed`.

Each of them gives its item from the count of passes alone, so a loop has no other state.
"""

from collections.abc import Callable, Hashable

from affray.compiler import lists, runtime
from affray.compiler.arithmetic import ZERO, binary
from affray.compiler.builder import Builder, Label
from affray.compiler.types import INT, RANGE, LocalList, OneTimeIterator, Tuple, is_sequence
from affray.compiler.values import Value, compound, constant, scalar

_FALSE = constant(False)
_MOST_UNROLLED = 32  # passes, in a copy of a function, whose loops are over other indices


def each_item(b: Builder, key: Hashable, items: Value, body: Callable[[Value], None]) -> None:
    """Write a loop that runs `body` on each item. `key` identifies the loop."""

    def one_pass(passes: Value) -> None:
        item = _next_item(b, items, passes, end)
        if _may_be_long(b, items):
            runtime.count_pass(b, passes)
        body(item)

    if b.is_a_copy and (numbers := _known_range(items)) is not None:
        for number in numbers:
            body(constant(number))
        return
    with b.label() as end:
        b.loop(key, one_pass)


def new_enumerate(b: Builder, iterable: Value, start: Value = ZERO) -> Value:
    return compound(OneTimeIterator, [iterable, lists.whole_number(b, start)], enumerate)


def new_zip(b: Builder, *iterables: Value, strict: Value = _FALSE) -> Value:
    """`zip(...)`. A strict one is marked by a second member."""
    if strict.literal is None:
        b.refuse("`strict` must be known when compiling", "Write True or False.")
    members = [compound(Tuple, iterables), *[constant(None)] * bool(strict.literal)]
    return compound(OneTimeIterator, members, zip)


def new_reversed(b: Builder, items: Value, /) -> Value:
    return compound(OneTimeIterator, [items, lists.length(b, items)], reversed)


def _known_range(items: Value) -> range | None:
    """The numbers of a short range that is known when compiling."""
    if items.type is not RANGE:
        return None
    start, step, count = (scalar(INT, operand).literal for operand in items.operands)
    if start is None or step != 1 or count is None or count >= _MOST_UNROLLED:
        return None
    return range(start, start + count)


def _may_be_long(b: Builder, items: Value) -> bool:
    """Whether a loop over these must check for Ctrl-C. The fight's own lists are short."""
    if items.type is RANGE:
        return items.operands[2] not in b.stored_lengths
    if hasattr(items.type, "members"):
        return any(_may_be_long(b, member) for member in items.members)
    return isinstance(items.type, LocalList)


def _next_item(b: Builder, items: Value, passes: Value, end: Label) -> Value:
    """The item for this pass of the loop. If there is none, it jumps to `end`."""

    def next_of(items: Value) -> Value:
        if is_sequence(items.type):
            return _item_or_end(b, items, passes, end)
        if not isinstance(items.type, OneTimeIterator):
            reason = f"compiled rules cannot loop over {items.type}"
            b.refuse(reason, "Use a list, a tuple or a range.", items)
        source, *details = items.members
        if items.type.maker is enumerate:
            item = _next_item(b, source, passes, end)
            number = passes if details[0].literal == 0 else binary(b, "+", details[0], passes)
            return compound(Tuple, [number, item])
        if items.type.maker is reversed:
            index = scalar(INT, b.let(f"sub i64 {b.let(f'sub i64 {details[0]}, 1')}, {passes}"))
            return b.split(lambda source: _item_or_end(b, source, index, end), source)
        if items.type.maker is zip:
            return _next_zipped(b, source.members, passes, end, is_strict=bool(details))
        b.refuse("a generator cannot be compiled here", "Put it in square brackets.")

    return b.split(next_of, items)


def _item_or_end(b: Builder, items: Value, index: Value, end: Label) -> Value:
    count = items.operands[2] if items.type is RANGE else lists.length(b, items)
    b.jump_if("1" if str(count) == "0" else b.let(f"icmp uge i64 {index}, {count}"), end)
    return lists.item_at(b, items, index)


def _next_zipped(
    b: Builder, sources: list[Value], passes: Value, end: Label, is_strict: bool
) -> Value:
    if not sources:
        b.jump(end)
    if not is_strict:
        return compound(Tuple, [_next_item(b, source, passes, end) for source in sources])
    with b.label() as found:
        with b.label() as first_has_ended:
            first = _next_item(b, sources[0], passes, first_has_ended)
            with b.label() as too_short:
                others = [_next_item(b, source, passes, too_short) for source in sources[1:]]
                b.jump(found, compound(Tuple, [first, *others]))
            b.halt()
        for source in sources[1:]:
            with b.label() as has_ended:
                _next_item(b, source, passes, has_ended)
                b.halt()
        b.jump(end)
    return found.value
