"""The door from a cached kernel module into the compiler."""

from collections.abc import Sequence
from types import FunctionType
from typing import Any

from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from affray.compiler import members  # noqa: F401 (teaches Numba the attributes of our types)
from affray.compiler.cells import POINTER, type_of
from affray.compiler.functions import Program, compiled_for, current_program
from affray.compiler.layout import Record, Shape
from affray.compiler.linking import link


def entry_to(function: FunctionType, shapes: Sequence[Shape]) -> Any:
    """Calls the function from a tuple of integers, in which records are addresses."""
    program = Program()
    cpu_target.typing_context.refresh()
    cpu_target.target_context.refresh()
    token = current_program.set(program)
    try:
        with global_compiler_lock:
            compiled = compiled_for(function, tuple(map(type_of, shapes)))
    finally:
        current_program.reset(token)

    @intrinsic
    def entry(typing_context: Any, words: Any) -> Any:
        def emit(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
            link(program.parts, context.active_code_library)
            values = [builder.extract_value(arguments[0], index) for index in range(len(shapes))]
            values = [
                builder.inttoptr(value, POINTER) if isinstance(shape, Record) else value
                for shape, value in zip(shapes, values, strict=True)
            ]
            compiled.call(context, builder, values)
            return context.get_dummy_value()

        return types.none(words), emit

    return entry
