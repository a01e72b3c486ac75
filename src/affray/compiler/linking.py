"""Joining separately compiled functions into one module, and deciding which to inline.

Inlining everything is no faster and triples the wait; LLVM's own choice is a third slower.
"""

import re
from collections import Counter
from collections.abc import Sequence
from graphlib import TopologicalSorter
from typing import Any

import llvmlite.binding as llvm
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target

_CALL = r'call i32 @"([^"]+)"'
_GROWTH_BUDGET = 20_000  # lines of LLVM that the copies of one function may add

_LEAVE_LOOPS_BE = (
    '!999998 = distinct !{!999998, !999999}\n!999999 = !{!"llvm.loop.disable_nonforced"}'
)


class Part(JITCodeLibrary):
    """Takes one function's code from Numba, and keeps it as text, unoptimised."""

    def __init__(self, symbol: str, out_of_line: bool) -> None:
        super().__init__(cpu_target.target_context.codegen(), symbol)
        self.out_of_line = out_of_line
        self.text = ""
        self.needs: list[Any] = []  # the parts of Numba's own library that it calls

    def add_ir_module(self, module: Any) -> None:
        # The pointers marked noalias are only for results, and the marks slow inlining down.
        self.text = cgutils.normalize_ir_text(str(module)).replace(" noalias ", " ")

    def add_linking_library(self, library: Any) -> None:
        self.needs.append(library)

    def rename(self, numbas_name: str) -> None:
        """Give the function the name that its callers, itself perhaps among them, know it by."""
        symbol = f'@"{self.name}"'
        lines = self.text.splitlines()
        kept = (line for line in lines if not (line.startswith("declare") and symbol in line))
        self.text = "\n".join(kept).replace(f'@"{numbas_name}"', symbol)


def link(parts: Sequence[Part], library: Any) -> None:
    """Add the parts to a library. Callees come before their callers, and the last is the entry."""
    whole = llvm.parse_assembly(str(library.create_ir_module("rules")))
    apart = {part.name for part in parts if part.out_of_line}
    for part in parts:
        whole.link_in(llvm.parse_assembly(_tuned(part.text, apart)))
        for needed in part.needs:
            library.add_linking_library(needed)
    inlined = _to_inline(parts)
    for part in parts[:-1]:
        function = whole.get_function(part.name)
        function.linkage = "internal"
        function.add_function_attribute("alwaysinline" if part.name in inlined else "noinline")
    library.add_llvm_module(whole)


def _tuned(text: str, apart: set[str]) -> str:
    """A function's code, with what LLVM cannot guess about rules."""
    # Loops are over a few fighters or effects. Unrolled or vectorised they are slower, and their
    # constants crowd the registers of all the code around them.
    text = re.sub(r"(?m)^  br .*", r"\g<0>, !llvm.loop !999998", text) + _LEAVE_LOOPS_BE
    # A few comparisons are foreseen better than one jump through a table.
    text = re.sub(r"(?m)^define .*", r'\g<0> "no-jump-tables"="true"', text, count=1)
    # The way past a call that is kept out of line gets the registers, and no jump.
    return re.sub(
        f"{_CALL}.*", lambda call: f"{call[0]} cold" if call[1] in apart else call[0], text
    )


def _to_inline(parts: Sequence[Part]) -> dict[str, int]:
    """The functions to inline, each with its size once its own callees are."""
    calls = {part.name: re.findall(_CALL, part.text) for part in parts}
    sites = Counter(callee for callees in calls.values() for callee in callees)
    apart, sizes = {part.name for part in parts if part.out_of_line}, dict[str, int]()
    for part in parts:  # one function of each circle of calls is enough to keep apart
        if part.name in _reached_from(part.name, calls, apart):
            apart.add(part.name)
    inner = {name: set(callees) - apart for name, callees in calls.items()}
    lines = {part.name: part.text.count("\n  ") for part in parts}
    for name in TopologicalSorter(inner).static_order():
        size = lines.get(name, 0) + sum(sizes.get(callee, 0) for callee in calls.get(name, ()))
        if name not in apart and size * (sites[name] - 1) <= _GROWTH_BUDGET:
            sizes[name] = size
    return sizes


def _reached_from(start: str, calls: dict[str, list[str]], apart: set[str]) -> set[str]:
    reached, waiting = set[str](), [start]
    while waiting:
        new = set(calls.get(waiting.pop(), ())) - apart - reached
        reached |= new
        waiting += new
    return reached
