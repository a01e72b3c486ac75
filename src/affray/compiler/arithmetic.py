"""Arithmetic that gives Python's answer, or halts where a machine word cannot hold it."""

import operator
from collections.abc import Callable

from affray.compiler import lists, python_builtins, runtime
from affray.compiler.builder import Builder
from affray.compiler.layout import EXACT_IN_FLOAT
from affray.compiler.module import UNLIKELY
from affray.compiler.types import (
    BITS,
    BOOL,
    FLOAT,
    FLOATS,
    INT,
    NEGATIVE_POWER,
    NUMBERS,
    RANGE,
    TEXT,
    UNMASKED,
    WHOLE,
    Tuple,
    Type,
    is_list,
    is_sequence,
)
from affray.compiler.values import Value, compound, constant, scalar

_SUMS = {"+": "add", "-": "sub", "*": "mul"}
_BITWISE = {"&": "and", "|": "or", "^": "xor"}
_IN_ADVANCE = {"+": operator.add, "-": operator.sub, "*": operator.mul}
ZERO = constant(0)


def binary(b: Builder, sign: str, left: Value, right: Value) -> Value:
    """Apply an operator to two values. `sign` is as it is written, such as `//`."""

    def apply(left: Value, right: Value) -> Value:
        kinds = {left.type, right.type}
        if kinds <= set(WHOLE):
            result = _of_whole_numbers(b, sign, left, right)
        elif kinds <= set(NUMBERS):
            result = _of_floats(b, sign, left, right)
        elif kinds <= {BITS, UNMASKED, *WHOLE}:
            result = _of_bits(b, sign, left, right)
        else:
            result = _of_sequences(b, sign, left, right)
        if result is None:
            reason = f"`{sign}` cannot be compiled for {left.type} and {right.type}"
            rewording = "Use an f-string." if TEXT in kinds else "Use it on plain numbers."
            b.refuse(reason, rewording, left, right)
        return result

    return b.split(apply, left, right)


def unary(b: Builder, sign: str, operand: Value) -> Value:
    """Apply `+`, `-` or `~` to a value."""

    def apply(number: Value) -> Value:
        if number.literal not in (None, -(2**63)) and sign == "-":
            return constant(-int(str(number)))
        if number.type in FLOATS and sign != "~":
            return scalar(number.type, b.let(f"fneg double {number}")) if sign == "-" else number
        if number.type not in NUMBERS:
            b.refuse(f"`{sign}` cannot be compiled for {number.type}", "Use a number.", number)
        if sign == "~":
            return binary(b, "^", constant(-1), number)
        return binary(b, sign, ZERO, number)

    return b.split(apply, operand)


def as_float(b: Builder, value: Value) -> Value:
    def convert(number: Value) -> Value:
        if number.type in FLOATS:
            return Value(FLOAT, number.operands)
        if number.type not in WHOLE:
            b.refuse(f"a number is needed here, not {number.type}", "Give one.", number)
        return scalar(FLOAT, b.let(f"sitofp i64 {b.widen(number, INT)} to double"))

    return b.split(convert, value)


def as_whole(b: Builder, value: Value, rounding: str = "trunc") -> Value:
    """Round a number to a whole one, or halt if it is too large. `rounding` is LLVM's name."""

    def convert(number: Value) -> Value:
        if number.type in WHOLE:
            return b.widen(number, INT)
        rounded = b.external("double", f"llvm.{rounding}.f64", *as_float(b, number).typed)
        b.halt_if(b.let(f"fcmp ult double {rounded}, {constant(-(2.0**63))}"))
        b.halt_if(b.let(f"fcmp uge double {rounded}, {constant(2.0**63)}"))
        return scalar(INT, b.let(f"fptosi double {rounded} to i64"))

    return b.split(convert, value)


def call_c_math(b: Builder, name: str, *numbers: Value) -> Value:
    """Call the C library function that Python's `math` calls, and halt where Python raises."""
    floats = [as_float(b, number) for number in numbers]
    # As a builtin, LLVM might swap it for another that differs in the last digit.
    attributes = "nobuiltin memory(none)"
    result = b.external("double", name, *(f"double {x}" for x in floats), attributes=attributes)
    return b.call(python_builtins.checked_result, scalar(FLOAT, result), floats[0], floats[-1])


def either_is_large(b: Builder, one: Value, other: Value, limit: int) -> str:
    """The flag for either number being outside range(-limit, limit). `limit` is a power of 2."""
    offsets = [b.let(f"add i64 {each}, {limit}") for each in (one, other)]
    return b.let(f"icmp uge i64 {b.let(f'or i64 {offsets[0]}, {offsets[1]}')}, {2 * limit}")


def _of_whole_numbers(b: Builder, sign: str, left: Value, right: Value) -> Value | None:
    if sign in _BITWISE and left.type is right.type is BOOL:
        return scalar(BOOL, b.let(f"{_BITWISE[sign]} i1 {left}, {right}"))
    left, right = b.widen(left, INT), b.widen(right, INT)
    if sign in _IN_ADVANCE and left.literal is not None and right.literal is not None:
        result = _IN_ADVANCE[sign](left.literal, right.literal)
        return constant(result) if -(2**63) <= result < 2**63 else b.halt()
    if sign in _SUMS:
        name = f"llvm.s{_SUMS[sign]}.with.overflow.i64"
        both = b.external("{i64, i1}", name, *left.typed, *right.typed)
        b.halt_if(b.let(f"extractvalue {{i64, i1}} {both}, 1"))
        return scalar(INT, b.let(f"extractvalue {{i64, i1}} {both}, 0"))
    if sign in _BITWISE:
        return scalar(INT, b.let(f"{_BITWISE[sign]} i64 {left}, {right}"))
    if sign in ("//", "%"):
        return _floor_divided(b, sign, left, right)
    if sign in ("<<", ">>"):
        return _shifted(b, sign, left, right)
    if sign == "/":
        return _divided(b, left, right)
    return _power(b, left, right) if sign == "**" else None


def _floor_divided(b: Builder, sign: str, left: Value, right: Value) -> Value:
    """`//` or `%` of whole numbers. The machine rounds toward zero, and Python rounds down."""

    def usually() -> Value:
        rest = b.let(f"srem i64 {left}, {right}")
        signs_differ = b.let(f"icmp slt i64 {b.let(f'xor i64 {rest}, {right}')}, 0")
        is_too_high = b.let(f"and i1 {signs_differ}, {b.let(f'icmp ne i64 {rest}, 0')}")
        plain = rest if sign == "%" else b.let(f"sdiv i64 {left}, {right}")
        step = right if sign == "%" else -1
        correction = b.let(f"select i1 {is_too_high}, i64 {step}, i64 0")
        return scalar(INT, b.let(f"add nsw i64 {plain}, {correction}"))

    def by_minus_one() -> Value:
        """The machine would trap on dividing the lowest number by -1."""
        return ZERO if sign == "%" else unary(b, "-", left)

    if (right.literal or 0) > 0:
        return usually()
    b.halt_if(b.let(f"icmp eq i64 {right}, 0"))
    return b.choose(b.let(f"icmp eq i64 {right}, -1"), by_minus_one, usually, UNLIKELY)


def _shifted(b: Builder, sign: str, left: Value, right: Value) -> Value:
    b.halt_if(b.let(f"icmp slt i64 {right}, 0"))
    places = b.external("i64", "llvm.umin.i64", f"i64 {right}", "i64 63")
    if sign == ">>":
        return scalar(INT, b.let(f"ashr i64 {left}, {places}"))
    result = b.let(f"shl i64 {left}, {places}")
    b.halt_if(b.let(f"icmp ne i64 {b.let(f'ashr i64 {result}, {places}')}, {left}"))
    is_too_far = b.let(f"icmp ne i64 {places}, {right}")
    b.halt_if(b.let(f"and i1 {is_too_far}, {b.let(f'icmp ne i64 {left}, 0')}"))
    return scalar(INT, result)


def _divided(b: Builder, left: Value, right: Value) -> Value:
    """`/` of whole numbers. Python itself divides those that a float would round."""
    return b.choose(
        either_is_large(b, left, right, EXACT_IN_FLOAT),
        lambda: runtime.call_python(b, operator.truediv, left, right),
        lambda: binary(b, "/", as_float(b, left), right),
        UNLIKELY,
    )


def _power(b: Builder, base: Value, exponent: Value) -> Value:
    """`**` of whole numbers, which is a float if the exponent is negative."""

    def whole() -> Value:
        return b.call(python_builtins.power, base, exponent)

    def fraction(kind: Type) -> Callable[[], Value]:
        return lambda: Value(kind, call_c_math(b, "pow", base, exponent).operands)

    if exponent.literal is not None:
        return whole() if exponent.literal >= 0 else fraction(FLOAT)()
    return b.choose(b.let(f"icmp slt i64 {exponent}, 0"), fraction(NEGATIVE_POWER), whole, UNLIKELY)


def _of_floats(b: Builder, sign: str, left: Value, right: Value) -> Value | None:
    kind = FLOAT if sign == "/" or FLOAT in (left.type, right.type) else NEGATIVE_POWER
    if sign in ("&", "|", "^", "<<", ">>"):  # Python raises too
        b.halt()
    left, right = as_float(b, left), as_float(b, right)
    if sign in ("/", "//", "%"):
        b.halt_if(b.let(f"fcmp oeq double {right}, 0.0"))
    if word := (_SUMS | {"/": "div"}).get(sign):
        return scalar(kind, b.let(f"f{word} double {left}, {right}"))
    if sign in ("//", "%"):
        rest = scalar(FLOAT, b.let(f"frem double {left}, {right}"))
        quotient, remainder = b.call(python_builtins.float_divmod, left, right, rest).members
        return scalar(kind, quotient if sign == "//" else remainder)
    return scalar(kind, call_c_math(b, "pow", left, right)) if sign == "**" else None


def _of_bits(b: Builder, sign: str, left: Value, right: Value) -> Value | None:
    """An operator on the unsigned numbers of the dice's generator. See `types.BITS`."""
    left, right = (b.widen(each, INT) if each.type is BOOL else each for each in (left, right))
    if sign == ">>" and left.type is BITS and 0 < (right.literal or 0) < 64:
        return scalar(INT, b.let(f"lshr i64 {left}, {right}"))
    if sign in _SUMS:
        return scalar(UNMASKED, b.let(f"{_SUMS[sign]} i64 {left}, {right}"))
    if sign not in _BITWISE:
        return None
    kinds = {left.type, right.type}
    is_masked = BITS in kinds if sign == "&" else UNMASKED not in kinds
    for each in (left, right):
        if each.type is INT and is_masked and sign != "&":
            b.halt_if(b.let(f"icmp slt i64 {each}, 0"))
    return scalar(BITS if is_masked else UNMASKED, b.let(f"{_BITWISE[sign]} i64 {left}, {right}"))


def _of_sequences(b: Builder, sign: str, left: Value, right: Value) -> Value | None:
    if sign == "+" and left.type is right.type is TEXT:
        return scalar(TEXT, b.let(f"or i1 {left}, {right}"))
    if sign == "*" and left.type in WHOLE:
        left, right = right, left
    if not is_sequence(left.type) or RANGE in (left.type, right.type):
        return None
    if sign == "+" and isinstance(left.type, Tuple) and isinstance(right.type, Tuple):
        return compound(Tuple, left.members + right.members)
    if sign == "+" and is_sequence(right.type) and is_list(left.type) == is_list(right.type):
        items = b.call(python_builtins.concatenated, left, right)
    elif sign == "*" and right.type in WHOLE:
        items = b.call(python_builtins.repeated, left, right)
    else:
        return None
    return items if is_list(left.type) else lists.as_tuple(items)
