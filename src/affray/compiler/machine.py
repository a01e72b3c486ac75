"""LLVM's part: optimising a module into machine code for this processor, and loading that."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any, cast

import llvmlite
import llvmlite.binding as llvm

from affray.compiler.errors import CannotCompileError
from affray.compiler.runtime import PYTHON_FUNCTIONS

_OPTIMISATION = 2


@cache
def _start() -> None:
    try:
        llvm.check_jit_execution()
    except OSError:
        fix = "Allow Python executable memory, which SELinux or the like forbids."
        raise CannotCompileError("this system will not run new machine code", fix) from None
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    for name in PYTHON_FUNCTIONS:
        address = ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value
        llvm.add_symbol(name, address)


def processor() -> tuple[str, str]:
    """This processor's name and features."""
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # on some platforms LLVM knows them only by the name
        features = ""
    return llvm.get_host_cpu_name(), features


def description() -> str:
    """All that machine code depends on, beside its source."""
    return repr((llvmlite.__version__, llvm.get_process_triple(), processor()))


def _machine(level: int = _OPTIMISATION) -> Any:
    _start()
    name, features = processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(cpu=name, features=features, opt=level, jit=True)


def machine_code(text: str, is_optimised: bool = True) -> bytes:
    """Compile LLVM text, and return it as an object file."""
    level = _OPTIMISATION if is_optimised else 0
    machine = _machine(level)
    with llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        options = llvm.create_pipeline_tuning_options(speed_level=level)
        # Loops are over a few fighters or effects. Unrolled or vectorised they are slower.
        options.loop_unrolling = options.loop_interleaving = options.loop_vectorization = False
        passes = llvm.create_pass_builder(machine, options)
        passes.getModulePassManager().run(module, passes)
        return bytes(machine.emit_object(module))


def load(code: bytes, arguments: int) -> Callable[..., int]:
    """Load an object file and return `@entry`, which takes a `RunContext` and so many integers."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    # It is called with the GIL, which it gives up by itself, so that it can raise as Python does.
    signature = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p, *[ctypes.c_int64] * arguments)
    entry: Any = signature(engine.get_function_address("entry"))
    entry.engine = engine  # which holds the machine code, and frees it when it goes
    return cast(Callable[..., int], entry)
