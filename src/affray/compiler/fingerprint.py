"""A hash of all that goes into a kernel, so that an edited rule never gets a stale one.

It follows what the code can reach: functions, constants, enums, methods and layouts.
"""

import hashlib
import sys
from collections.abc import Iterator, Sequence
from dataclasses import fields
from enum import Enum
from functools import cache, lru_cache
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType

from affray.compiler import layout

_NEVER_COMPILED = "enlist", "rating"  # of a system's functions


def fingerprint(function: FunctionType, shapes: Sequence[layout.Shape]) -> str:
    """A hash that changes whenever the kernel for this function and these shapes could."""
    facts = [sys.version, _compiler_digest(), _Reachable(function, shapes).facts]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]


@cache
def _compiler_digest() -> str:
    sources = map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(b"".join(sources)).hexdigest()


class _Reachable:
    """Gathers `facts` about all that a function can reach, when it is given these shapes."""

    def __init__(self, function: FunctionType, shapes: Sequence[layout.Shape]) -> None:
        self.facts: list[object] = []
        self._numbers: dict[object, int] = {}
        self._names: set[str] = set()
        self._unreached: dict[tuple[type, str], object] = {}  # the members of reached classes
        self._value(function)
        for shape in (within for each in shapes for within in layout.shapes_within(each)):
            self._shape(shape)
        # Any method may be called whose name some reached code mentions.
        while keys := [key for key in self._unreached if key[1] in self._names]:
            for kind, name in keys:
                self._note(kind.__qualname__, name)
                self._value(self._unreached.pop((kind, name)))

    def _note(self, *facts: object) -> None:
        self.facts += facts

    def _shape(self, shape: layout.Shape) -> None:
        self._note(type(shape).__name__)
        match shape:
            case layout.RecordLayout() | layout.TupleLayout():
                self._note([*shape.fields], isinstance(shape, layout.RecordLayout) and shape.frozen)
                self._value(shape.kind)
            case layout.ListLayout():
                self._note(shape.frozen, shape.growing)
            case layout.SystemLayout():
                self._note(shape.system.carried)
                for field in fields(shape.system):
                    member = getattr(shape.system, field.name)
                    if field.name not in _NEVER_COMPILED and isinstance(member, FunctionType):
                        self._value(member)
            case Enum():
                self._note(shape.name)

    def _value(self, value: object, mentioned: Sequence[str] = ()) -> None:
        """Note a value and all that it leads to. In a module, only `mentioned` names count."""
        if isinstance(value, FunctionType | type):
            is_new = value not in self._numbers
            self._note(self._numbers.setdefault(value, len(self._numbers)))
            if is_new:
                self._class(value) if isinstance(value, type) else self._function(value)
        elif isinstance(value, ModuleType):
            self._note(value.__name__)
            for name in mentioned:
                if name in vars(value):
                    self._value(vars(value)[name], [n for n in mentioned if n != name])
        elif isinstance(value, tuple):
            self._note(len(value))
            for part in (type(value), *value):
                self._value(part, mentioned)
        elif isinstance(value, BuiltinFunctionType):
            self._note(value.__module__, value.__qualname__)
        elif isinstance(value, Enum):
            self._value((type(value), value.value))
        elif isinstance(value, MethodType):
            self._value((value.__self__, value.__func__))
        else:
            self._note(value if isinstance(value, int | float | str | None) else type(value))

    def _class(self, kind: type) -> None:
        members = _members(kind)
        self._unreached.update(((kind, name), member) for name, member in members.items())
        self._note([base.__qualname__ for base in kind.__mro__])
        self._note(getattr(kind, "_fields", ()), getattr(kind, "_field_defaults", ()))
        # The class's own operators count, as the compiler refuses to use them.
        self._note([name for name, each in members.items() if name[:2] == "__" and callable(each)])
        for name, each in kind.__members__.items() if issubclass(kind, Enum) else ():
            self._value((name, each, *(item for item in vars(each).items() if item[0][0] != "_")))

    def _function(self, function: FunctionType) -> None:
        self._note(function.__qualname__, hasattr(function, "out_of_line"))
        if is_library(function):
            return
        digest, names = _read_code(function.__code__)
        self._note(digest)
        self._names.update(names)
        outside = [function.__globals__[name] for name in names if name in function.__globals__]
        outside += [cell.cell_contents for cell in function.__closure__ or ()]
        outside += [function.__defaults__, *(function.__kwdefaults__ or {}).items()]
        self._value(tuple(outside), names)


@lru_cache(maxsize=4096)
def _read_code(function: CodeType) -> tuple[str, list[str]]:
    """A digest of a function's code, and the globals and attributes that it names."""
    facts: list[object] = []
    for code in codes_of(function):
        facts += [code.co_code, code.co_names, code.co_varnames]
        for each in code.co_consts:
            if not isinstance(each, CodeType):
                facts.append(sorted(map(repr, each)) if isinstance(each, frozenset) else each)
    names = [name for code in codes_of(function) for name in code.co_names]
    return hashlib.sha256(repr(facts).encode()).hexdigest(), names


def is_library(value: FunctionType | type) -> bool:
    """Whether a function or class is Python's or pydantic's, and so not hashed or compiled."""
    package = (value.__module__ or "").partition(".")[0]
    return package == "pydantic" or package in sys.stdlib_module_names


def codes_of(code: CodeType) -> Iterator[CodeType]:
    """A code object, and all those that are nested in it."""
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
