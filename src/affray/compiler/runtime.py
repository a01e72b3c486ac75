"""What compiled code needs while it runs: memory for its lists, and a way to call on Python.

A kernel gives up the GIL. It takes it back for a moment now and then, which lets Ctrl-C stop even
a loop that never ends.
"""

import ctypes
import math
import operator
import struct
from collections.abc import Callable, Sequence
from typing import Any

from affray.compiler.builder import Builder
from affray.compiler.errors import CannotCompileError, Halt
from affray.compiler.layout import CELL
from affray.compiler.module import UNLIKELY, Module
from affray.compiler.types import FLOAT, FLOATS, INT, NUMBERS
from affray.compiler.values import Value, scalar

MOST_LIST_CELLS = 2**27  # a gigabyte, for all the lists that rules have in use at one time
MOST_DEPTH = 1000  # of recursion, as in Python
_FIRST_LIST_CELLS = 2**12
_PASSES_BETWEEN_CHECKS = 2**21  # loop passes, which take hundredths of a second
_PASSES_PER_COUNT = 64  # a loop reports its passes in batches of this size
_USUAL_DEPTH = 8  # shallower calls are not counted as passes
_MOST_OPERANDS = 7

# Python works these out in its own way, so only it can give the same last digit.
IN_PYTHON: tuple[Callable[..., float], ...] = (
    operator.truediv,
    round,
    math.gamma,
    math.hypot,
    math.ldexp,
    math.lgamma,
    math.nextafter,
    math.remainder,
    math.ulp,
)
_CARRY_ON, _OUT_OF_MEMORY = -1, -2  # a request is one of these, or an index in IN_PYTHON

PYTHON_FUNCTIONS = (
    "PyEval_RestoreThread",
    "PyEval_SaveThread",
    "PyMem_RawRealloc",
    "PyObject_CallNoArgs",
    "Py_DecRef",
)


class RunContext(ctypes.Structure):
    """One call of a kernel. Each compiled function gets a pointer to it, as `%run`."""

    _fields_ = (
        ("passes_left", ctypes.c_int64),
        ("arena", ctypes.c_void_p),  # where lists are made, as on a stack
        ("arena_used", ctypes.c_int64),
        ("arena_size", ctypes.c_int64),
        ("thread", ctypes.c_void_p),
        ("handler", ctypes.py_object),
        ("request", ctypes.c_int64),
        ("format", ctypes.c_char * CELL),  # of `operands`, for `struct`
        ("operands", ctypes.c_int64 * _MOST_OPERANDS),
        ("answer", ctypes.c_double),
    )


def run_kernel(
    entry: Callable[..., Any], arguments: Sequence[int], check: Callable[[], None]
) -> None:
    """Call a kernel's entry, or raise Halt. `check` is called now and then, and may raise too."""
    run, arenas = RunContext(), []

    def grow_arena(cells: int) -> None:
        """Start a larger arena. Lists in an earlier one stay where they are."""
        arenas.append((ctypes.c_int64 * cells)())
        run.arena, run.arena_size = ctypes.addressof(arenas[-1]), cells

    def handle() -> None:
        check()
        run.passes_left = _PASSES_BETWEEN_CHECKS
        if run.request == _OUT_OF_MEMORY or run.arena_used > MOST_LIST_CELLS:
            raise MemoryError
        if run.arena_used > run.arena_size:
            grow_arena(min(2 * run.arena_used, MOST_LIST_CELLS))
        if run.request != _CARRY_ON:
            try:
                run.answer = IN_PYTHON[run.request](*struct.unpack_from(run.format, run.operands))
            except (ArithmeticError, TypeError, ValueError) as error:
                raise Halt from error

    grow_arena(_FIRST_LIST_CELLS)
    run.passes_left, run.handler = _PASSES_BETWEEN_CHECKS, handle
    try:
        if entry(ctypes.byref(run), *arguments):
            raise Halt
    finally:
        arenas.clear()  # `run` and `handle` form a cycle, which would keep the memory for long


def entry_text(module: Module, name: str, result: str, natives: Sequence[str]) -> str:
    """The LLVM of `@entry`, which Python calls; of `@ask`, which calls Python; and of `@count`."""
    module.declare("ptr", "PyEval_SaveThread", [])
    module.declare("void", "PyEval_RestoreThread", ["ptr"])
    module.declare("ptr", "PyObject_CallNoArgs", ["ptr"])
    module.declare("void", "Py_DecRef", ["ptr"])
    parameters = "".join(f", {native} %a{index}" for index, native in enumerate(natives))
    return f"""
define i32 @entry(ptr %run{parameters}) nounwind {{
  %thread = call ptr @PyEval_SaveThread()
  %thread.field = getelementptr i8, ptr %run, i64 {RunContext.thread.offset}
  store ptr %thread, ptr %thread.field
  %result = call {result} @{name}(ptr %run, i64 0{parameters})
  call void @PyEval_RestoreThread(ptr %thread)
  %halted = extractvalue {result} %result, 0
  %status = zext i1 %halted to i32
  ret i32 %status
}}

define internal preserve_mostcc i1 @count(ptr %run, i64 %passes) cold noinline nounwind {{
  %left.field = getelementptr i8, ptr %run, i64 {RunContext.passes_left.offset}
  %before = load i64, ptr %left.field
  %left = sub i64 %before, %passes
  store i64 %left, ptr %left.field
  %is_due = icmp sle i64 %left, 0
  br i1 %is_due, label %due, label %early
due:
  %raised = call i1 @ask(ptr %run, i64 {_CARRY_ON})
  ret i1 %raised
early:
  ret i1 0
}}

define internal i1 @ask(ptr %run, i64 %request) cold noinline nounwind {{
  %request.field = getelementptr i8, ptr %run, i64 {RunContext.request.offset}
  store i64 %request, ptr %request.field
  %thread.field = getelementptr i8, ptr %run, i64 {RunContext.thread.offset}
  %thread = load ptr, ptr %thread.field
  %handler.field = getelementptr i8, ptr %run, i64 {RunContext.handler.offset}
  %handler = load ptr, ptr %handler.field
  call void @PyEval_RestoreThread(ptr %thread)
  %answer = call ptr @PyObject_CallNoArgs(ptr %handler)
  call void @Py_DecRef(ptr %answer)
  call ptr @PyEval_SaveThread()
  %raised = icmp eq ptr %answer, null
  ret i1 %raised
}}"""


def count_pass(b: Builder, passes: Value) -> None:
    """Count a loop's pass toward the next check for Ctrl-C. A short loop pays only for a test."""
    with_this_one = b.let(f"add nuw nsw i64 {passes}, 1")
    rest = b.let(f"and i64 {with_this_one}, {_PASSES_PER_COUNT - 1}")
    with b.label() as onward:
        b.jump_if(b.let(f"icmp eq i64 {rest}, 0"), onward, False, UNLIKELY)
        _count(b, _PASSES_PER_COUNT)


def enter_recursion(b: Builder) -> None:
    """Start a recursive function: halt if it is too deep, and count it toward the next check."""
    b.depth = b.let(f"add nuw nsw i64 {b.depth}, 1")
    with b.label() as onward:
        b.jump_if(b.let(f"icmp ugt i64 {b.depth}, {_USUAL_DEPTH}"), onward, False, UNLIKELY)
        b.halt_if(b.let(f"icmp ugt i64 {b.depth}, {MOST_DEPTH}"))
        _count(b, 1)


def _count(b: Builder, passes: int) -> None:
    """Call `@count`. LLVM is told that it touches nothing of the rules', to keep loops fast."""
    call = f"call preserve_mostcc i1 @count(ptr %run, i64 {passes})"
    region = b.module.region("passes left")
    b.halt_if(b.let(f"{call} memory(argmem: readwrite, inaccessiblemem: readwrite), {region}"))


def allocate(b: Builder, cells: object) -> str:
    """A pointer to so many new cells of the arena.

    They are freed on return from the first function whose caller cannot see them.
    """
    b.makes_lists = True
    start = read(b, "arena_used")
    end = b.let(f"add i64 {start}, {cells}")
    write(b, "arena_used", f"i64 {end}")
    _ask_if(b, b.let(f"icmp ugt i64 {end}, {read(b, 'arena_size')}"), _CARRY_ON)
    return b.let(f"getelementptr inbounds i64, ptr {read(b, 'arena', 'ptr')}, i64 {start}")


def raise_memory_error_if(b: Builder, flag: str) -> None:
    _ask_if(b, flag, _OUT_OF_MEMORY)


def call_python(b: Builder, function: Callable[..., float], *numbers: Value) -> Value:
    """Have Python evaluate one of `IN_PYTHON`."""
    if len(numbers) > _MOST_OPERANDS:
        reason = f"`{function.__name__}` takes at most {_MOST_OPERANDS} numbers when compiled"
        raise CannotCompileError(reason, "Work it out in steps.")
    codes = b""
    for index, number in enumerate(numbers):
        if number.type not in NUMBERS:
            b.refuse(f"`{function.__name__}` cannot take {number.type}", "Give it numbers.", number)
        is_float = number.type in FLOATS
        codes += b"d" if is_float else b"q"
        write(b, "operands", (number if is_float else b.widen(number, INT)).typed[0], index)
    write(b, "format", f"i64 {struct.unpack('q', codes.ljust(CELL, bytes(1)))[0]}")
    _ask_if(b, "1", IN_PYTHON.index(function))
    return scalar(FLOAT, read(b, "answer", "double"))


def read(b: Builder, name: str, native: str = "i64") -> str:
    """Load a field of the `RunContext`."""
    return b.let(f"load {native}, ptr {_field(b, name)}, {b.module.region(RunContext)}")


def write(b: Builder, name: str, typed: str, index: int = 0) -> None:
    """Store a typed operand in a field of the `RunContext`."""
    b.emit(f"store {typed}, ptr {_field(b, name, index)}, {b.module.region(RunContext)}")


def _field(b: Builder, name: str, index: int = 0) -> str:
    offset = getattr(RunContext, name).offset + CELL * index
    return b.let(f"getelementptr inbounds i8, ptr %run, i64 {offset}")


def _ask_if(b: Builder, flag: str, request: int) -> None:
    """If the flag is set, hand a request to Python, and halt if that raises."""
    with b.label() as onward:
        b.jump_if(flag, onward, when=False, hint=UNLIKELY)
        b.halt_if(b.let(f"call i1 @ask(ptr %run, i64 {request}), {b.module.region(RunContext)}"))
