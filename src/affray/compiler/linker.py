"""Joining translated functions into the text of one module, with the small ones inlined.

LLVM could inline them, but a halt would then still pass from one to the next as a flag to test.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from affray.compiler import runtime
from affray.compiler.assumptions import Assumptions
from affray.compiler.builder import LOCAL
from affray.compiler.functions import CallSite, Function
from affray.compiler.module import UNLIKELY, Module
from affray.compiler.values import absent

# Lines that the copies of one function may add. More is hardly faster, and much slower to compile.
_GROWTH_BUDGET = 1500
_FITTED_GROWTH_BUDGET = 10_000  # as most of its lines are then dropped
# The processor predicts a few comparisons better than one jump through a table.
_ATTRIBUTES = 'noinline nounwind "no-jump-tables"="true"'


def link(entry: Function, module: Module) -> str:
    """The LLVM text of a whole kernel, in which `@entry` calls `entry`."""
    functions = list(_callees_first(entry, set()))
    inlined, bodies = _to_inline(functions, _growth_budget(module.assumed)), dict[Function, str]()
    for function in functions:
        lines = []
        for number, line in enumerate(function.lines):
            if isinstance(line, str):
                lines.append(line)
            elif line.callee in inlined:
                lines += _inlined_lines(line, bodies[line.callee], f"{LOCAL}{number}.")
            else:
                lines += _call_lines(line, f"%{LOCAL}call{number}")
        bodies[function] = "\n".join(lines)
    texts = [_definition_text(f, bodies[f]) for f in functions if f is entry or f not in inlined]
    _, *natives = entry.given.type.natives
    texts.append(runtime.entry_text(module, entry.name, _return_type(entry), natives))
    return "\n".join([*texts, str(module)])


def _growth_budget(assumed: Assumptions) -> int:
    if assumed.trial:  # it is run only briefly
        return 0
    return _FITTED_GROWTH_BUDGET if assumed.fixed else _GROWTH_BUDGET


def _callees(function: Function) -> list[Function]:
    return [line.callee for line in function.lines if isinstance(line, CallSite)]


def _callees_first(function: Function, seen: set[Function]) -> Iterator[Function]:
    if function not in seen:
        seen.add(function)
        for callee in _callees(function):
            yield from _callees_first(callee, seen)
        yield function


def _to_inline(functions: Sequence[Function], budget: int) -> dict[Function, int]:
    """The functions to inline, each with its size once its own callees are inlined."""
    sites = Counter(callee for function in functions for callee in _callees(function))
    sizes: dict[Function, int] = {}
    called: set[Function] = set()
    for function in functions:
        size = len(function.lines) + sum(sizes.get(callee, 0) for callee in _callees(function))
        called.update(_callees(function))
        # Callees come first, so one that has been called already closes a circle of calls.
        is_apart = function.is_out_of_line or function in called
        if not is_apart and size * (sites[function] - 1) <= budget:
            sizes[function] = size
    return sizes


def _return_type(function: Function) -> str:
    """The LLVM type that a function returns: whether it halted, and then its result."""
    return f"{{{', '.join(['i1', *function.final_value.type.natives])}}}"


def _definition_text(function: Function, body: str) -> str:
    returned, parameters = _return_type(function), ", ".join(["ptr %run", *function.given.typed])
    lines = [f"define internal {returned} @{function.name}({parameters}) {_ATTRIBUTES} {{", body]
    outcome = "zeroinitializer"
    for index, typed in enumerate(function.final_value.typed, 1):
        lines.append(f"%result{index} = insertvalue {returned} {outcome}, {typed}, {index}")
        outcome = f"%result{index}"
    halted = ", ".join(["i1 1", *absent(function.final_value.type).typed])
    lines += [f"ret {returned} {outcome}", "halt:", f"ret {returned} {{{halted}}}", "}"]
    return "\n".join(lines)


def _call_lines(call: CallSite, outcome: str) -> Iterator[str]:
    returned, given = _return_type(call.callee), ", ".join(["ptr %run", *call.given.typed])
    # A cold call leaves the registers to the paths that do not make it.
    hint = " cold" if call.callee.is_out_of_line else ""
    yield f"{outcome} = call {returned} @{call.callee.name}({given}){hint}"
    for index, operand in enumerate([f"{outcome}.halted", *call.result.operands]):
        yield f"{operand} = extractvalue {returned} {outcome}, {index}"
    yield f"br i1 {outcome}.halted, label %halt, label %{call.onward}, {UNLIKELY}"


def _inlined_lines(call: CallSite, body: str, prefix: str) -> Iterator[str]:
    """The lines of an inlined call. `prefix` keeps the callee's names apart from the caller's."""
    callee = call.callee
    for parameter, typed in zip(callee.given.operands, call.given.typed, strict=True):
        yield _alias(parameter.replace(LOCAL, prefix), typed)
    yield f"br label %{prefix}start"
    yield body.replace(LOCAL, prefix)
    for operand, typed in zip(call.result.operands, callee.final_value.typed, strict=True):
        yield _alias(operand, typed.replace(LOCAL, prefix))
    yield f"br label %{call.onward}"


def _alias(operand: str, typed: str) -> str:
    return f"{operand} = bitcast {typed} to {typed.partition(' ')[0]}"
