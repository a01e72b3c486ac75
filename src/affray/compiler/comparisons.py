"""Truth, and comparing values. Each function returns the operand of an LLVM flag."""

from functools import partial
from operator import eq, ge, gt, le, lt

from affray.compiler import lists, python_builtins
from affray.compiler.arithmetic import as_float
from affray.compiler.builder import Builder, Label
from affray.compiler.types import (
    BITS,
    BOOL,
    FLOATS,
    INT,
    LISTS,
    NONE,
    NUMBERS,
    RANGE,
    TEXT,
    UNMASKED,
    WHOLE,
    Known,
    StoredRecord,
    Tuple,
    is_list,
    is_sequence,
    overrides,
)
from affray.compiler.values import Value, constant, scalar

_OF_INTEGERS = {"==": "eq", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}
_OF_FLOATS = {"==": "oeq", "<": "olt", "<=": "ole", ">": "ogt", ">=": "oge"}
_IN_ADVANCE = {"==": eq, "<": lt, "<=": le, ">": gt, ">=": ge}
_MIRRORED = {"==": "==", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OPPOSITES = {"!=": "==", "is not": "is", "not in": "in"}
_HIGHEST_FLOAT = 2.0**63 - 1024  # the highest that fits in a 64-bit integer


def truth(b: Builder, value: Value) -> str:
    """The flag for `bool(value)`."""
    return str(b.split(lambda value: scalar(BOOL, _truth(b, value)), value))


def compare(b: Builder, sign: str, left: Value, right: Value) -> str:
    """The flag for a comparison. `sign` is the operator as it is written, such as `not in`."""
    if sign in _OPPOSITES:
        return b.negated(compare(b, _OPPOSITES[sign], left, right))
    test = {"is": _is, "in": _is_in}.get(sign) or partial(_ordered, sign=sign)
    return str(b.split(lambda left, right: scalar(BOOL, test(b, left, right)), left, right))


def same_item(b: Builder, one: Value, other: Value) -> str:
    """The flag for equality as lists test it, where an object always equals itself."""

    def test(one: Value, other: Value) -> Value:
        if one.type in FLOATS and other.type in FLOATS:  # two NaNs may or may not be one object
            flags = [b.let(f"fcmp uno double {each}, 0.0") for each in (one, other)]
            b.halt_if(b.let(f"and i1 {flags[0]}, {flags[1]}"))
        return scalar(BOOL, compare(b, "==", one, other))

    return str(b.split(test, one, other))


def _truth(b: Builder, value: Value) -> str:
    kind = value.type
    if kind in (BOOL, TEXT):
        return str(value)
    if value.literal is not None:
        return str(int(value.literal != 0))
    if kind in (INT, BITS):
        return b.let(f"icmp ne i64 {value}, 0")
    if kind in FLOATS:
        return b.let(f"fcmp une double {value}, 0.0")
    if is_sequence(kind):
        return _truth(b, lists.length(b, value))
    if kind is NONE:
        return "0"
    if kind is UNMASKED or overrides(kind, "__bool__", "__len__"):
        b.refuse(f"compiled rules cannot tell whether {kind} is true", "Test one of its fields.")
    return "1"


def _is(b: Builder, left: Value, right: Value) -> str:
    one, other = left.type, right.type
    if isinstance(one, Known) or isinstance(other, Known) or NONE in (one, other):
        return str(int(one == other))
    if one is other is BOOL:
        return b.let(f"icmp eq i1 {left}, {right}")
    if is_list(one) or is_list(other):
        is_possible = is_list(one) and is_list(other)
        return b.let(f"icmp eq ptr {left}, {right}") if is_possible else "0"
    if isinstance(one, StoredRecord) and isinstance(other, StoredRecord):
        if one == other:
            return b.let(f"icmp eq ptr {left}, {right}")
        classes = one.shape.kind, other.shape.kind
        if not (issubclass(*classes) or issubclass(*classes[::-1])):
            return "0"
    elif isinstance(one, StoredRecord) or isinstance(other, StoredRecord):
        return "0"
    b.refuse(f"`is` cannot be compiled for {one} and {other}", "Use `==`.")


def _is_in(b: Builder, item: Value, items: Value) -> str:
    if isinstance(items.type, Tuple):
        with b.label() as end:
            for member in items.members:
                b.jump_if(same_item(b, member, item), end, value=constant(True))
            b.jump(end, constant(False))
        return str(end.value)
    if items.type is RANGE and item.type in WHOLE:
        return lists.is_in_range(b, b.widen(item, INT), items)
    return str(b.call(python_builtins.contains, items, item))


def _ordered(b: Builder, left: Value, right: Value, sign: str) -> str:
    """`==`, `<`, `<=`, `>` or `>=`, for values that each have a single type."""
    one, other = left.type, right.type
    if one in NUMBERS and other in NUMBERS:
        return _of_numbers(b, sign, left, right)
    if isinstance(one, Tuple) and isinstance(other, Tuple):
        return _of_tuples(b, sign, left.members, right.members)
    sequences = (Tuple, *LISTS)
    if isinstance(one, sequences) and isinstance(other, sequences):
        if is_list(one) == is_list(other):
            return _of_lists(b, sign, left, right)
    if NONE not in (one, other):
        _refuse_unless_plain(b, sign, left, right)
    if sign != "==":  # Python raises too
        b.halt()
    if one is other is TEXT:
        return b.let(f"icmp eq i1 {left}, {right}")
    return _is(b, left, right) if isinstance(one, StoredRecord | Known) else str(int(one == other))


def _refuse_unless_plain(b: Builder, sign: str, left: Value, right: Value) -> None:
    """Refuse unless Python compares these by identity, or cannot compare them at all."""
    if left.type is right.type is TEXT and not (sign == "==" and "0" in (str(left), str(right))):
        b.refuse(
            "compiled rules know only whether a string is empty",
            "Compare numbers, or the members of an IntEnum or a Keyword.",
        )
    special = ("__eq__",) if sign == "==" else ("__lt__", "__le__", "__gt__", "__ge__")
    for kind in (left.type, right.type):
        is_object = isinstance(kind, (StoredRecord, Known, Tuple, *LISTS))
        if not (is_object or kind in (*NUMBERS, TEXT)) or overrides(kind, *special):
            b.refuse(
                f"`{sign}` cannot be compiled for {left.type} and {right.type}",
                "Compare a number from each, such as its id. A dataclass may just need eq=False.",
            )


def _of_numbers(b: Builder, sign: str, left: Value, right: Value) -> str:
    if left.literal is not None and right.literal is not None:
        return str(int(_IN_ADVANCE[sign](left.literal, right.literal)))
    if left.type in WHOLE and right.type in WHOLE:
        return b.let(f"icmp {_OF_INTEGERS[sign]} i64 {b.widen(left, INT)}, {b.widen(right, INT)}")
    if right.type in WHOLE:
        return _of_numbers(b, _MIRRORED[sign], right, left)
    rounded = as_float(b, left)
    if left.type in FLOATS or (left.literal is not None and float(left.literal) == left.literal):
        return b.let(f"fcmp {_OF_FLOATS[sign]} double {rounded}, {right}")
    # Python compares a whole number exactly, so where its nearest float ties, use integers.
    near = b.external("double", "llvm.minnum.f64", *rounded.typed, *constant(_HIGHEST_FLOAT).typed)
    is_tie = b.let(f"fcmp oeq double {near}, {right}")
    exactly = _of_numbers(b, sign, left, scalar(INT, b.let(f"fptosi double {near} to i64")))
    roughly = b.let(f"fcmp {_OF_FLOATS[sign]} double {near}, {right}")
    return b.let(f"select i1 {is_tie}, i1 {exactly}, i1 {roughly}")


def _end_if_different(b: Builder, sign: str, one: Value, other: Value, end: Label) -> None:
    """Jump to `end` with the result for two sequences, if this pair of their items decides it."""
    with b.label() as onward:
        b.jump_if(same_item(b, one, other), onward)
        b.jump(end, scalar(BOOL, "0" if sign == "==" else compare(b, sign, one, other)))


def _of_tuples(b: Builder, sign: str, left: list[Value], right: list[Value]) -> str:
    """Compare tuples. The first members that differ decide, and otherwise the lengths do."""
    if sign == "==" and len(left) != len(right):
        return "0"
    with b.label() as end:
        for one, other in zip(left, right, strict=False):
            _end_if_different(b, sign, one, other, end)
        b.jump(end, scalar(BOOL, compare(b, sign, constant(len(left)), constant(len(right)))))
    return str(end.value)


def _of_lists(b: Builder, sign: str, left: Value, right: Value) -> str:
    lengths = lists.length(b, left), lists.length(b, right)

    def compare_items(index: Value) -> None:
        for length in lengths:
            b.jump_if(b.let(f"icmp eq i64 {index}, {length}"), tied)
        one, other = lists.item_at(b, left, index), lists.item_at(b, right, index)
        _end_if_different(b, sign, one, other, end)

    with b.label() as end:
        with b.label() as tied:
            if sign == "==":
                b.jump_if(compare(b, "!=", *lengths), tied)
            b.loop(compare_items, compare_items)
        b.jump(end, scalar(BOOL, compare(b, sign, *lengths)))
    return str(end.value)
