"""A hash of all that goes into a kernel, so that an edited rule never gets a stale one.

It follows what the code can reach: functions, constants, enums, methods and layouts.
"""

import hashlib
import sys
from collections.abc import Iterator, Sequence
from dataclasses import fields
from enum import Enum
from functools import cache
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType

from affray.compiler.layout import Items, Record, Row, Rules, Shape, shapes_within


def fingerprint(function: FunctionType, shapes: Sequence[Shape]) -> str:
    parts = [sys.version, _compiler_digest(), *_Reach().of(function, shapes)]
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:32]


@cache
def _compiler_digest() -> str:
    sources = map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(b"".join(sources)).hexdigest()


class _Reach:
    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self._names: set[str] = set()
        self._unreached: dict[tuple[type, str], object] = {}  # the members of reached classes

    def of(self, function: FunctionType, shapes: Sequence[Shape]) -> Iterator[object]:
        yield from self._value(function, ())
        for shape in (within for each in shapes for within in shapes_within(each)):
            yield from self._shape(shape)
        # Any method may be called whose name some reached code mentions.
        while keys := [key for key in self._unreached if key[1] in self._names]:
            for kind, name in keys:
                yield kind.__qualname__, name
                yield from self._value(self._unreached.pop((kind, name)), ())

    def _shape(self, shape: Shape) -> Iterator[object]:
        yield type(shape).__name__
        match shape:
            case Record() | Row():
                yield [*shape.fields, isinstance(shape, Record) and shape.frozen]
                yield from self._value(shape.kind, ())
            case Items():
                yield shape.frozen, shape.growing
            case Rules():
                for field in fields(shape.system):
                    member = getattr(shape.system, field.name)
                    if field.name != "enlist" and isinstance(member, FunctionType):
                        yield from self._value(member, ())
            case Enum():
                yield shape.name

    def _value(self, value: object, mentioned: Sequence[str]) -> Iterator[object]:
        if isinstance(value, ModuleType):
            yield value.__name__
            for name in mentioned:
                if name in vars(value):
                    yield from self._value(vars(value)[name], [n for n in mentioned if n != name])
        elif isinstance(value, FunctionType | type):
            is_new = value not in self._numbers
            yield self._numbers.setdefault(value, len(self._numbers))
            if is_new:
                yield from self._class(value) if isinstance(value, type) else self._function(value)
        elif isinstance(value, tuple | frozenset):
            yield len(value)
            yield from self._value(type(value), ())
            for item in value if isinstance(value, tuple) else sorted(value, key=repr):
                yield from self._value(item, mentioned)
        elif isinstance(value, BuiltinFunctionType):
            yield value.__module__, value.__qualname__
        elif isinstance(value, Enum):
            yield from self._value(value.value, ())
        else:
            yield repr(value) if isinstance(value, int | float | str | None) else type(value)

    def _class(self, kind: type) -> Iterator[object]:
        members = _members(kind)
        self._unreached.update(((kind, name), member) for name, member in members.items())
        yield [base.__qualname__ for base in kind.__mro__]
        yield getattr(kind, "_fields", ()), getattr(kind, "_field_defaults", ())
        operators = (name for name, member in members.items() if callable(member))
        yield [name for name in operators if name.startswith("__")]  # which the compiler refuses
        if issubclass(kind, Enum):
            yield list(kind.__members__.items())

    def _function(self, function: FunctionType) -> Iterator[object]:
        yield function.__qualname__, hasattr(function, "out_of_line")
        if is_library(function):
            return
        names: list[str] = []
        for code in codes_of(function.__code__):
            yield code.co_code, code.co_names, code.co_varnames
            constants = tuple(each for each in code.co_consts if not isinstance(each, CodeType))
            yield from self._value(constants, ())
            names += code.co_names
        self._names.update(names)
        outside = [function.__globals__[name] for name in names if name in function.__globals__]
        outside += [cell.cell_contents for cell in function.__closure__ or ()]
        outside += [function.__defaults__, *(function.__kwdefaults__ or {}).items()]
        yield from self._value(tuple(outside), names)


def is_library(value: FunctionType | type) -> bool:
    """Whether it is Python's or pydantic's, whose source is neither hashed nor compiled."""
    package = (value.__module__ or "").partition(".")[0]
    return package == "pydantic" or package in sys.stdlib_module_names


def codes_of(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_of(constant)


def _members(kind: type) -> dict[str, object]:
    """A class's methods, properties and constants, less those that its libraries gave it."""
    members: dict[str, object] = {}
    for base in reversed(kind.__mro__):
        if not is_library(base):
            members.update(vars(base))
    return {
        name: member.fget if isinstance(member, property) else getattr(member, "__func__", member)
        for name, member in members.items()
    }
