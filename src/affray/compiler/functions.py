"""Translating one function, for one set of argument types."""

import ast
from dataclasses import dataclass, field

from affray.compiler import runtime
from affray.compiler.builder import Builder, DeadEnd, Program
from affray.compiler.calls import require_lasting
from affray.compiler.scope import Scope
from affray.compiler.source import Definition
from affray.compiler.statements import Statements
from affray.compiler.syntax import unsupported
from affray.compiler.types import LocalList, Tuple, Type, join
from affray.compiler.values import ABSENT, Value, compound, constant


@dataclass(eq=False)
class Function:
    """It returns a flag that says whether it halted, and then its result's operands."""

    name: str
    definition: Definition
    parameters: dict[str, Type]  # for a closure, what it captured too
    result: Type | None = None  # None if it never returns
    is_recursive: bool = False
    has_effects: bool = True
    callees: list["Function"] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    @property
    def is_out_of_line(self) -> bool:
        return not self.definition.is_inner and hasattr(self.definition.function, "out_of_line")

    @property
    def natives(self) -> tuple[str, ...]:
        return Tuple(tuple(self.parameters.values())).natives

    @property
    def returned(self) -> str:
        """The LLVM type."""
        return f"{{{', '.join(['i1', *(self.result.natives if self.result else ())])}}}"

    @property
    def shares_lists(self) -> bool:
        """Whether its caller can see the lists that it makes, or makes longer."""
        return any(
            kind.holds(LocalList) for kind in (*self.parameters.values(), self.result) if kind
        )

    def call_from(self, b: Builder, arguments: list[Value]) -> Value:
        widened = compound(Tuple, map(b.widen, arguments, self.parameters.values()))
        given = ", ".join(["ptr %run", *widened.typed])
        # As a cold call, it leaves the registers to the way past it.
        hint = " cold" if self.is_out_of_line else ""
        outcome = b.let(f"call {self.returned} @{self.name}({given}){hint}")
        b.callees.append(self)
        b.effects += self.has_effects
        b.makes_lists |= self.shares_lists
        if self.result is None:
            b.halt()
        halted, *operands = (
            b.let(f"extractvalue {self.returned} {outcome}, {index}")
            for index in range(1 + len(self.result.natives))
        )
        b.halt_if(halted)
        return Value(self.result, tuple(operands))

    def translate(self, program: Program) -> None:
        """Write `lines`, and widen `result` to hold what it returns."""
        b = Builder(program, (self.definition, *self.parameters.values()))
        names = self.definition.variables | self.parameters.keys()
        scope = Scope(b, self.definition, {name: name for name in names})
        given = Value(Tuple(tuple(self.parameters.values())), self._operands())
        for name, value in zip(self.parameters, given.members, strict=True):
            scope.write(name, value)
        depth = runtime.read(b, "depth")
        arena_used = runtime.read(b, "arena_used")
        if self.is_recursive:
            runtime.go_deeper(b, depth)
        try:
            result = self._body(scope)
        except DeadEnd:
            pass
        else:
            self.result = join(self.result or result.type, result.type)
            if self.is_recursive:
                runtime.write(b, "depth", f"i64 {depth}")
            if b.makes_lists and not self.shares_lists:
                runtime.write(b, "arena_used", f"i64 {arena_used}")
            self._return(b, b.widen(result, self.result))
        self.has_effects, self.callees = b.effects > 0, b.callees
        self.lines = [line for block in b.blocks for line in (f"{block.name}:", *block.lines)]

    def text(self, attributes: str) -> str:
        pairs = zip(self.natives, self._operands(), strict=True)
        parameters = ", ".join(["ptr %run", *(f"{native} {operand}" for native, operand in pairs)])
        absent = [f"{native} {ABSENT}" for native in (self.result.natives if self.result else ())]
        return "\n".join(
            [
                f"define internal {self.returned} @{self.name}({parameters}) {attributes} {{",
                *self.lines,
                "halt:",
                f"ret {self.returned} {{{', '.join(['i1 1', *absent])}}}",
                "}",
            ]
        )

    def _operands(self) -> tuple[str, ...]:
        return tuple(f"%a{index}" for index in range(len(self.natives)))

    def _body(self, scope: Scope) -> Value:
        node = self.definition.node
        with scope.b.label() as returned:
            statements = Statements(scope, returned)
            for part in ast.walk(node):  # these change the function even where they are never run
                if isinstance(part, ast.Yield | ast.YieldFrom | ast.Global | ast.Nonlocal):
                    with statements.at(part):
                        raise unsupported(part)
            if isinstance(node, ast.Lambda):
                scope.b.jump(returned, require_lasting(statements.value(node.body)))
            assert isinstance(node, ast.FunctionDef)
            statements.run(node.body)
            scope.b.jump(returned, constant(None))
        return returned.value

    def _return(self, b: Builder, result: Value) -> None:
        outcome = "zeroinitializer"
        for index, typed in enumerate(result.typed, 1):
            outcome = b.let(f"insertvalue {self.returned} {outcome}, {typed}, {index}")
        b.do(f"ret {self.returned} {outcome}")
