"""Writing one function's LLVM: instructions, branches, loops and variables.

A variable is the value that was last assigned to it. Where paths meet, it gets a type that holds
the value from each of them.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import count
from typing import Any, NamedTuple, NoReturn, Protocol, Self

from affray.compiler.errors import CannotCompileError
from affray.compiler.module import UNLIKELY, Module
from affray.compiler.types import BOOL, INT, NONE, UNBOUND, Either, Tuple, Type, index_among, join
from affray.compiler.values import ABSENT, NO_VALUE, Value, absent, compound, scalar

LOCAL = "$"  # starts the name of each of a function's own operands and blocks
_MOST_LOOP_PASSES = 30
_UNASSIGNED = Value(UNBOUND)


class DeadEnd(Exception):  # noqa: N818
    """The path that was being written has jumped or halted, so nothing can follow on it."""


@dataclass(eq=False)
class BasicBlock:
    """A named run of LLVM instructions that ends in a branch."""

    name: str
    lines: list[Any] = field(default_factory=list)


class PendingJump(NamedTuple):
    """A path that has jumped to a label. Its block is finished when the label is reached."""

    label: Label
    block: BasicBlock
    variables: dict[Hashable, Value]


class CallWriter(Protocol):
    """What a builder needs from the translator, which imports this module."""

    module: Module

    def call(self, b: Builder, callee: Any, /, *given: Value, **named: Value) -> Value: ...


class Label:
    """The end of a `with` block. The paths that jump to it, or run into it, go on from there."""

    value: Value  # what the jumps brought; set when the `with` block ends

    def __init__(self, builder: Builder) -> None:
        self._builder = builder

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, *error: object) -> bool:
        if kind not in (None, DeadEnd):
            return False
        self._builder.arrive_at(self, is_running_in=kind is None)
        self.value = self._builder.variables.pop(self)
        return True


class Builder:
    """Writes the blocks of one function, and tracks its variables. It is `b` everywhere.

    An operand is LLVM's text for a number or a pointer, and a flag is an operand of one bit.
    """

    def __init__(self, program: CallWriter, key: Hashable, depth: str) -> None:
        self.module, self.call = program.module, partial(program.call, self)
        self.key = key  # tells this function from the others, and from itself with other types
        self.node: Hashable = None  # the expression whose operation is being written
        self.variables: dict[Hashable, Value] = {}
        self.depth = depth  # how many recursive calls are under way
        self.is_a_copy = False  # whether the function is written for one `Index`
        self.makes_lists = False
        self.stored_lengths: set[str] = set()  # the operands that are lengths of the fight's lists
        self.effects = 0  # counts stores, and calls of functions that store
        self.block = BasicBlock(f"{LOCAL}start")
        self.blocks = [self.block]
        self._numbers = count()
        self._jumps: list[PendingJump] = []
        self._carried: dict[Hashable, dict[Hashable, Type]] = {}  # what each loop changes

    # Instructions

    def emit(self, instruction: str) -> None:
        """Write an instruction that has no result."""
        self.block.lines.append(instruction)

    def let(self, instruction: str) -> str:
        """Write an instruction, and return the operand that stands for its result."""
        operand = self.new_operand()
        self.emit(f"{operand} = {instruction}")
        return operand

    def new_operand(self) -> str:
        return f"%{LOCAL}v{next(self._numbers)}"

    def new_value(self, kind: Type) -> Value:
        """A value of that type, with operands that are yet to be assigned."""
        return Value(kind, tuple(self.new_operand() for _ in kind.natives))

    def external(self, result: str, name: str, *typed: str, attributes: str = "") -> str:
        """Call a function of LLVM's, the C library's or Python's."""
        self.module.declare(result, name, [each.partition(" ")[0] for each in typed])
        return self.let(f"call {result} @{name}({', '.join(typed)}) {attributes}")

    def negated(self, flag: str) -> str:
        """The opposite of a flag."""
        return {"0": "1", "1": "0"}.get(flag) or self.let(f"xor i1 {flag}, 1")

    def select(self, flag: str, yes: Value, no: Value) -> Value:
        """`yes` or `no` by the flag, without a branch. Both have already been evaluated."""
        kind = join(yes.type, no.type)
        pairs = zip(self.widen(yes, kind).operands, self.widen(no, kind).operands, strict=True)
        operands = []
        for native, (one, other) in zip(kind.natives, pairs, strict=True):
            if one == other or ABSENT in (one, other):
                operands.append(other if one == ABSENT else one)
            else:
                operands.append(self.let(f"select i1 {flag}, {native} {one}, {native} {other}"))
        return Value(kind, tuple(operands))

    def widen(self, value: Value, kind: Type) -> Value:
        """Convert a value to a type that its own has been joined into."""
        if value.type == kind:
            return value
        if isinstance(value.type, Either):
            result, *others = (self.widen(member, kind) for member in value.members)
            for index, other in enumerate(others, 1):
                result = self.select(self._is_member(value, index), other, result)
            return result
        if isinstance(kind, Either):
            place = index_among(kind, value.type)
            members = [absent(each) for each in kind.members]
            members[place] = self.widen(value, kind.members[place])
            return Value(kind, (str(place), *compound(Tuple, members).operands))
        if isinstance(kind, Tuple):
            return compound(Tuple, map(self.widen, value.members, kind.members), kind.kind)
        if value.type is BOOL and value.literal is None:
            return scalar(INT, self.let(f"zext i1 {value} to i64"))
        return Value(kind, value.operands)

    # Branches

    def label(self) -> Label:
        """A place to jump to: the end of the `with` block that this opens."""
        return Label(self)

    def jump(self, label: Label, value: Value = NO_VALUE) -> NoReturn:
        """End this path with a jump. `value` becomes the label's."""
        self._jumps.append(PendingJump(label, self.block, self.variables | {label: value}))
        raise DeadEnd

    def jump_if(
        self, flag: str, label: Label, when: bool = True, hint: str = "", value: Value = NO_VALUE
    ) -> None:
        """Jump if the flag equals `when`. `hint` is metadata on how likely it is to be true."""
        if flag in ("0", "1"):
            if (flag == "1") == when:
                self.jump(label, value)
            return
        yes, no = self.new_block(), self.new_block()
        self.emit(f"br i1 {flag}, label %{yes.name}, label %{no.name}{hint and ', '}{hint}")
        taken, self.block = (yes, no) if when else (no, yes)
        self._jumps.append(PendingJump(label, taken, self.variables | {label: value}))

    def halt(self) -> NoReturn:
        """End this path by stopping the kernel, as Python would by raising."""
        self.emit("br label %halt")
        raise DeadEnd

    def halt_if(self, flag: str) -> None:
        if flag == "1":
            self.halt()
        if flag != "0":
            onward = self.new_block()
            self.emit(f"br i1 {flag}, label %halt, label %{onward.name}, {UNLIKELY}")
            self.block = onward

    def refuse(self, reason: str, rewording: str, *values: Value) -> NoReturn:
        """Refuse an operation on these values. If one is None it halts instead.

        Rules test for None first, so that path is seldom taken.
        """
        if any(value.type is NONE for value in values):
            self.halt()
        raise CannotCompileError(reason, rewording)

    def choose(
        self, flag: str, yes: Callable[[], Value], no: Callable[[], Value], hint: str = ""
    ) -> Value:
        """`yes()` or `no()` by the flag, with a branch, so that only one is evaluated."""
        with self.label() as end:
            with self.label() as otherwise:
                self.jump_if(flag, otherwise, when=False, hint=hint)
                self.jump(end, yes())
            self.jump(end, no())
        return end.value

    def split(self, operation: Callable[..., Value | None], *values: Value) -> Value:
        """Apply an operation to values, with a branch for each type that one of them may have."""
        for place, value in enumerate(values):
            if isinstance(value.type, Either):
                with self.label() as end:
                    for index, member in enumerate(value.members):
                        with self.label() as other:
                            if index < len(value.members) - 1:
                                self.jump_if(self._is_member(value, index), other, when=False)
                            narrowed = (*values[:place], member, *values[place + 1 :])
                            self.jump(end, self.split(operation, *narrowed))
                return end.value
        return operation(*values) or NO_VALUE

    def arrive_at(self, label: Label, is_running_in: bool) -> None:
        """Go on from all the paths that reach a label. `is_running_in` adds the current one."""
        arrivals = [jump for jump in self._jumps if jump.label is label]
        self._jumps = [jump for jump in self._jumps if jump.label is not label]
        if is_running_in:
            arrivals.append(PendingJump(label, self.block, self.variables | {label: NO_VALUE}))
        if not arrivals:
            raise DeadEnd
        _, self.block, self.variables = arrivals[0]
        if len(arrivals) > 1:
            self._merge(arrivals)

    def _merge(self, arrivals: Sequence[PendingJump]) -> None:
        """Join paths in a new block, with a phi for each variable in which they differ."""
        meeting, variables = self.new_block(), {}
        for name in {name: None for jump in arrivals for name in jump.variables}:
            values = [jump.variables.get(name, _UNASSIGNED) for jump in arrivals]
            if all(value == values[0] for value in values):
                variables[name] = values[0]
                continue
            kind = reduce(join, (value.type for value in values))
            for index, jump in enumerate(arrivals):
                self.block = jump.block
                values[index] = self.widen(values[index], kind)
            self.block = meeting
            columns = zip(kind.natives, *(value.operands for value in values), strict=True)
            sources = [jump.block for jump in arrivals]
            operands = (
                column[0] if len(set(column)) == 1 else self.let(_phi(native, column, sources))
                for native, *column in columns
            )
            variables[name] = Value(kind, tuple(operands))
        for jump in arrivals:
            jump.block.lines.append(f"br label %{meeting.name}")
        self.block, self.variables = meeting, variables

    def _is_member(self, either: Value, index: int) -> str:
        if str(either).isdigit():
            return str(int(str(either) == str(index)))
        return self.let(f"icmp eq i64 {either}, {index}")

    def new_block(self) -> BasicBlock:
        self.blocks.append(BasicBlock(f"{LOCAL}b{next(self._numbers)}"))
        return self.blocks[-1]

    # Loops

    def loop(self, key: Hashable, body: Callable[[Value], None]) -> NoReturn:
        """Repeat `body`, which gets the count of passes so far, until it jumps out.

        Which variables it changes, and to what types, shows only once it is written. So it is
        written again until those stay the same. `key` identifies the loop.
        """
        carried = self._carried.setdefault(key, {})
        for _ in range(_MOST_LOOP_PASSES):
            roll_back = self.checkpoint()
            if self._try_loop(carried, body):
                raise DeadEnd
            roll_back()
        raise CannotCompileError(
            "a variable gets a new type on each pass of this loop, as a growing tuple does",
            "Use a list.",
        )

    def _try_loop(self, carried: dict[Hashable, Type], body: Callable[[Value], None]) -> bool:
        """Write the loop once. False if that added to the variables or types in `carried`."""

        def carry(name: Hashable) -> None:
            kind = self.variables.get(name, _UNASSIGNED).type
            carried[name] = join(carried.get(name, kind), kind)

        def carried_operands() -> list[str]:
            now = (self.widen(self.variables.get(n, _UNASSIGNED), t) for n, t in carried.items())
            return list(compound(Tuple, now).operands)

        for name in carried:
            carry(name)
        edges = {self.block: ["0", *carried_operands()]}
        head, first = self.new_block(), self.new_block()
        self.emit(f"br label %{head.name}")
        passes = self.new_value(INT)
        phis = {name: self.new_value(kind) for name, kind in carried.items()}
        before = self.variables | phis
        self.block, self.variables = first, dict(before)

        with suppress(DeadEnd):
            body(passes)
            assumed = dict(carried)
            for name, value in self.variables.items():
                if value != before.get(name, _UNASSIGNED):
                    carried.setdefault(name, before.get(name, _UNASSIGNED).type)
                    carry(name)
            if carried != assumed:
                return False
            edges[self.block] = [self.let(f"add nuw nsw i64 {passes}, 1"), *carried_operands()]
            self.emit(f"br label %{head.name}")

        inside = compound(Tuple, [passes, *phis.values()])
        columns = zip(inside.operands, inside.type.natives, *edges.values(), strict=True)
        head.lines = [f"{phi} = {_phi(native, rest, [*edges])}" for phi, native, *rest in columns]
        head.lines.append(f"br label %{first.name}")
        return True

    def checkpoint(self) -> Callable[[], None]:
        """Return a function that takes back all that is written from here on."""
        block, variables, jumps = self.block, dict(self.variables), list(self._jumps)
        lines, blocks = len(block.lines), len(self.blocks)

        def roll_back() -> None:
            del block.lines[lines:], self.blocks[blocks:]
            self.block, self.variables, self._jumps = block, variables, jumps

        return roll_back


def _phi(native: str, operands: Sequence[str], sources: Sequence[BasicBlock]) -> str:
    pairs = zip(operands, sources, strict=True)
    return f"phi {native} {', '.join(f'[{operand}, %{block.name}]' for operand, block in pairs)}"
