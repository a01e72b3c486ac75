"""Translating a function, and all that it calls, into one module of LLVM."""

import re
import sys
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from types import FunctionType
from typing import Any

from affray.compiler.assumptions import Assumptions
from affray.compiler.builder import Builder
from affray.compiler.calls import bind, resolve, run_intrinsic
from affray.compiler.errors import CannotCompileError
from affray.compiler.functions import Function
from affray.compiler.indices import call_by_index
from affray.compiler.layout import Shape
from affray.compiler.linker import link
from affray.compiler.module import Module
from affray.compiler.source import Definition, definition_of
from affray.compiler.types import INT, Closure, OneTimeIterator, Type, join, type_of
from affray.compiler.values import Intrinsic, Value

_MOST_PASSES = 20  # over a recursive function or the whole program, for types to settle
_MOST_NESTED_CALLS = 100
_FRAMES_PER_CALL = 200  # of Python's stack, to translate one nested call


def translate(
    function: FunctionType, shapes: Sequence[Shape], assumed: Assumptions | None = None
) -> str:
    """The LLVM text of a kernel that calls the function with arguments of these shapes."""
    program, definition = Translator(assumed or Assumptions()), definition_of(function)
    parameters = dict(zip(definition.signature.parameters, map(type_of, shapes), strict=True))
    with _deep_recursion():
        entry = program.translate_entry(definition, parameters)
    return link(entry, program.module)


class Translator:
    """Translates the functions of one kernel, each when it is first called with new types."""

    def __init__(self, assumed: Assumptions) -> None:
        self.module = Module(assumed)
        self._definition_of = cache(definition_of)
        self._functions: dict[Hashable, Function] = {}
        self._finished: list[Function] = []  # those that need not be translated again
        self._under_way: list[Function] = []

    def translate_entry(self, definition: Definition, parameters: dict[str, Type]) -> Function:
        """Translate the entry until no list has turned out to hold more than was assumed."""
        for _ in range(_MOST_PASSES):
            self._finished.clear()
            entry = self._function(definition, parameters)
            stale = [each for each in self.module.contents.values() if not each.settle()]
            if not stale:
                return entry
        raise _unsettled(definition)

    def call(self, b: Builder, callee: Any, /, *given: Value, **named: Value) -> Value:
        """Write a call in `b`. `callee` is a Python function or class, or a closure's value."""
        arguments: dict[str, Value] = {}
        if isinstance(callee, Value) and isinstance(callee.type, Closure):
            definition = callee.type.definition
            arguments.update(zip(callee.type.captured, callee.members, strict=True))
        elif isinstance(function := resolve(callee), Intrinsic):
            name = getattr(callee, "__name__", "a method")
            return run_intrinsic(b, name, function.write, given, named)
        else:
            definition = self._definition_of(function)
        passed = bind(definition.name, definition.signature, given, named)
        if not definition.is_in_compiler:
            for value in passed.values():
                if value.type.holds(OneTimeIterator):
                    b.refuse(f"{value.type} cannot be passed on", "Wrap it in list(...).")
        arguments |= passed
        parameters = {name: value.type for name, value in arguments.items()}

        def call_copy(index: int | None) -> Value:
            function = self._function(definition, parameters, index)
            return function.call_from(b, list(arguments.values()))

        if definition.index and parameters[definition.index] is INT:
            caller = self._under_way[-1].definition
            return call_by_index(b, caller, definition, arguments[definition.index], call_copy)
        return call_copy(None)

    def _function(
        self, definition: Definition, parameters: dict[str, Type], index: int | None = None
    ) -> Function:
        for caller in self._under_way:
            is_the_same = caller.definition == definition and caller.index == index
            if is_the_same and _can_hold(caller.parameters, parameters):
                caller.is_recursive = True
                return caller
        key = (definition, index, *parameters.values())
        if key not in self._functions:
            name = f"{re.sub('[^A-Za-z_]', '', definition.name)}.{len(self._functions)}"
            self._functions[key] = Function(name, definition, parameters, index)
        function = self._functions[key]
        if function not in self._finished:
            self._translate(function)
        return function

    def _translate(self, function: Function) -> None:
        """Translate a function until its recursive calls assume the right type of result."""
        if len(self._under_way) > _MOST_NESTED_CALLS:
            raise _unsettled(function.definition)
        self._under_way.append(function)
        finished = len(self._finished)
        try:
            for _ in range(_MOST_PASSES):
                assumed = function.result, function.is_recursive
                function.has_effects = True
                function.translate(self)
                if not function.is_recursive or assumed == (function.result, True):
                    self._finished.append(function)
                    return
                del self._finished[finished:]  # they may rest on the wrong assumption
            raise _unsettled(function.definition)
        except CannotCompileError:
            del self._finished[finished:]
            raise
        finally:
            self._under_way.pop()


def _can_hold(parameters: dict[str, Type], others: dict[str, Type]) -> bool:
    return all(join(kind, others[name]) == kind for name, kind in parameters.items())


def _unsettled(definition: Definition) -> CannotCompileError:
    error = CannotCompileError(
        f"the types in `{definition.name}` keep growing, as when a tuple is put inside itself",
        "Use a list of numbers or of NamedTuples.",
    )
    error.add_place(definition.file, definition.node.lineno)
    return error


@contextmanager
def _deep_recursion() -> Iterator[None]:
    """Raise Python's recursion limit, as a callee is translated in the middle of its caller."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(usual + _MOST_NESTED_CALLS * _FRAMES_PER_CALL)
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)
