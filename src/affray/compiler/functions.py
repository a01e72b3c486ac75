"""Translating one function, for one set of argument types."""

import ast
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from affray.compiler import runtime
from affray.compiler.builder import LOCAL, BasicBlock, Builder, CallWriter, DeadEnd
from affray.compiler.calls import require_storable
from affray.compiler.scope import LocalScope
from affray.compiler.source import Definition
from affray.compiler.statements import StatementTranslator
from affray.compiler.syntax import unsupported
from affray.compiler.types import INT, NONE, LocalList, Tuple, Type, join
from affray.compiler.values import NO_VALUE, Value, absent, compound, constant, scalar


class CallSite(NamedTuple):
    """A call, as the last line of a block. Linking makes it a real call, or inlines it."""

    callee: "Function"
    given: Value
    result: Value
    onward: str  # the name of the block that follows the call


@dataclass(eq=False)
class Function:
    """A Python function's LLVM, for one set of argument types."""

    name: str
    definition: Definition
    parameters: dict[str, Type]  # a closure's include the variables that it captured
    index: int | None = None  # for a copy, the one value of its `Index`
    result: Type | None = None  # None if it never returns
    is_recursive: bool = False
    has_effects: bool = True
    lines: list[str | CallSite] = field(default_factory=list)
    final_value: Value = NO_VALUE  # what it returns, at the end of its lines

    @property
    def is_out_of_line(self) -> bool:
        is_marked = not self.definition.is_inner and hasattr(
            self.definition.function, "out_of_line"
        )
        return is_marked and self.index is None

    @property
    def given(self) -> Value:
        """The function's LLVM parameters: the depth of recursion, and then its arguments."""
        kind = Tuple((INT, *self.parameters.values()))
        return Value(kind, tuple(f"%{LOCAL}a{index}" for index in range(len(kind.natives))))

    @property
    def shares_lists(self) -> bool:
        """Whether its caller can see the lists that it makes, or makes longer."""
        return Tuple((*self.parameters.values(), self.result or NONE)).holds(LocalList)

    def call_from(self, b: Builder, arguments: list[Value]) -> Value:
        """Write a call of this function in `b`, and return its result."""
        widened = map(b.widen, arguments, self.parameters.values())
        given = compound(Tuple, [scalar(INT, b.depth), *widened])
        result = b.new_value(self.result or NONE)
        caller, b.block = b.block, b.new_block()
        caller.lines.append(CallSite(self, given, result, b.block.name))
        b.effects += self.has_effects
        b.makes_lists |= self.shares_lists
        return result if self.result else b.halt()

    def translate(self, program: CallWriter) -> None:
        """Write `lines`, and widen `result` to hold what it returns."""
        depth, *arguments = self.given.members
        b = Builder(program, (self.definition, self.index, *self.parameters.values()), str(depth))
        names = self.definition.variables | self.parameters.keys()
        scope = LocalScope(b, self.definition, {name: name for name in names})
        for name, value in zip(self.parameters, arguments, strict=True):
            scope.write(name, value)
        if self.definition.index and self.index is not None:
            b.is_a_copy = True
            scope.write(self.definition.index, constant(self.index))
        arena_used, self.final_value = runtime.read(b, "arena_used"), absent(self.result or NONE)
        if self.is_recursive:
            runtime.enter_recursion(b)
        with suppress(DeadEnd):
            result = self._body(scope)
            self.result = join(self.result or result.type, result.type)
            self.final_value = b.widen(result, self.result)
            if b.makes_lists and not self.shares_lists:
                runtime.write(b, "arena_used", f"i64 {arena_used}")
            b.emit(f"br label %{LOCAL}end")
        b.blocks.append(BasicBlock(f"{LOCAL}end"))
        self.has_effects = b.effects > 0
        self.lines = [line for block in b.blocks for line in (f"{block.name}:", *block.lines)]

    def _body(self, scope: LocalScope) -> Value:
        node = self.definition.node
        with scope.b.label() as returned:
            statements = StatementTranslator(scope, returned)
            for part in self.definition.yields_and_globals:
                with statements.at(part):
                    raise unsupported(part)
            if isinstance(node, ast.Lambda):
                scope.b.jump(returned, require_storable(statements.value(node.body)))
            assert isinstance(node, ast.FunctionDef)
            statements.run(node.body)
            scope.b.jump(returned)
        return returned.value
