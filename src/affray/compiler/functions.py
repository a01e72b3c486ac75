"""Compiling functions one by one, to be linked and optimised just once, as a whole kernel.

Left to itself, Numba optimises each function along with all that it calls, and generates machine
code for it. Rules are many small functions, so that would take minutes.
"""

import inspect
import operator
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from types import FunctionType
from typing import Any, get_type_hints

from numba import types
from numba.core import cgutils, compiler, compiler_machinery, ir, lowering, typed_passes
from numba.core.callconv import RETCODE_NONE, RETCODE_OK
from numba.core.errors import TypingError
from numba.core.imputils import lower_constant
from numba.core.registry import cpu_target
from numba.core.typing.templates import signature
from numba.extending import models, register_model, typeof_impl

from affray.compiler.cells import halt_if, type_of
from affray.compiler.errors import CannotCompileError
from affray.compiler.layout import shape_of
from affray.compiler.linking import Part
from affray.compiler.source import as_constant, translate


class Callee:
    """A plain function, as compiled code refers to it."""

    def __init__(self, function: FunctionType) -> None:
        self.function = function
        self.__name__ = function.__name__


class CalleeType(types.Callable):
    """A function; or a method, in which case the value is its receiver."""

    def __init__(self, function: FunctionType, receiver: Any = None) -> None:
        self.function, self.receiver = function, receiver
        super().__init__(function.__qualname__)

    @property
    def key(self) -> Any:
        return self.function, self.receiver

    def bind(self, given: Sequence[Any], keywords: dict[str, Any], default: Any) -> list[Any]:
        """Every argument in order, with `default` turning each missing one's value into one."""
        parameters = inspect.signature(self.function)
        bound = parameters.bind(*given, **keywords).arguments
        return [
            bound[name] if name in bound else default(as_constant(parameter.default))
            for name, parameter in parameters.parameters.items()
        ]

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        given = [self.receiver, *arguments] if self.receiver else arguments
        kinds = self.bind(given, keywords, context.resolve_value_type)
        compiled = compiled_for(self.function, tuple(map(types.unliteral, kinds)))
        return signature(compiled.result, *compiled.arguments)

    def get_call_signatures(self) -> Any:
        return (), True

    def get_impl_key(self, call: Any) -> Any:
        return self


typeof_impl.register(Callee)(lambda callee, context: CalleeType(callee.function))
lower_constant(CalleeType)(lambda context, builder, kind, callee: context.get_dummy_value())


@register_model(CalleeType)
def _callee_model(manager: Any, kind: CalleeType) -> Any:
    return manager.lookup(kind.receiver) if kind.receiver else models.OpaqueModel(manager, kind)


@dataclass
class Compiled:
    symbol: str
    arguments: tuple[Any, ...]
    result: Any
    done: bool = False
    recursive: bool = False

    def call(self, context: Any, builder: Any, values: Sequence[Any]) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(self.result, self.arguments)
        function = cgutils.get_or_insert_function(builder.module, kind, self.symbol)
        # Numba's own calls clear a slot for the result and another for an error, each time.
        with builder.goto_entry_block():
            result = builder.alloca(kind.args[0].pointee)
        error = builder.function.args[1]
        given = context.get_arg_packer(self.arguments).as_arguments(builder, values)
        code = builder.call(function, [result, error, *given])
        failed = (builder.icmp_signed("!=", code, fine) for fine in (RETCODE_OK, RETCODE_NONE))
        with cgutils.if_unlikely(builder, builder.and_(*failed)):
            builder.ret(code)
        return context.get_returned_value(builder, self.result, builder.load(result))


@dataclass
class Program:
    """The functions of one kernel, as they are found."""

    functions: dict[tuple[FunctionType, tuple[Any, ...]], Compiled] = field(default_factory=dict)
    parts: list[Part] = field(default_factory=list)


current_program: ContextVar[Program] = ContextVar("current_program")


@cache
def _translated(function: FunctionType) -> FunctionType:
    return translate(function, Callee)


def compiled_for(function: FunctionType, arguments: tuple[Any, ...]) -> Compiled:
    program = current_program.get()
    compiled = program.functions.get((function, arguments))
    if compiled is None:
        compiled = Compiled(f"{function.__name__}.{len(program.functions)}", arguments, None)
        program.functions[function, arguments] = compiled
        try:
            program.parts.append(_compile(function, compiled))
        except CannotCompileError:
            raise
        except Exception as error:  # Numba reports what it cannot take in many ways
            raise _explained(function, error) from error
    elif not compiled.done and not compiled.recursive:  # only its annotation can tell its result
        shape = shape_of(get_type_hints(function).get("return"))
        compiled.result, compiled.recursive = type_of(shape) if shape else types.none, True
    return compiled


def _compile(function: FunctionType, compiled: Compiled) -> Part:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = flags.boundscheck = True
    flags.error_model = "python"  # or 7 // 0 would be 0
    part = Part(compiled.symbol, out_of_line=hasattr(function, "out_of_line"))
    result = compiler.compile_extra(
        cpu_target.typing_context,
        cpu_target.target_context,
        _translated(function),
        compiled.arguments,
        return_type=None,
        flags=flags,
        locals={},
        library=part,
        pipeline_class=_Pipeline,
    )
    if compiled.recursive and result.signature.return_type != compiled.result:
        raise TypeError("a function that calls itself must return what its annotation says")
    compiled.result, compiled.done = result.signature.return_type, True
    part.rename(result.fndesc.llvm_func_name)
    return part


def _explained(function: FunctionType, error: Exception) -> CannotCompileError:
    code = function.__code__
    place: Any = getattr(error, "loc", None)
    known = place is not None and place.filename == code.co_filename
    lines = [line.strip() for line in str(error).splitlines() if line.strip()]
    reason = " ".join([line for line in lines if not line.startswith("Failed in")][:1])
    if "yield in a closure" in reason:
        reason = "a generator expression cannot be compiled; use a loop, or square brackets"
    return CannotCompileError(
        code.co_filename, place.line if known else code.co_firstlineno, reason
    )


_CHECKED = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_CHECKED |= {operator.iadd: "sadd", operator.isub: "ssub", operator.imul: "smul"}


class _Lower(lowering.Lower):
    def lower_call(self, result: Any, expression: Any) -> Any:
        callee = self.typeof(expression.func.name)
        if not isinstance(callee, CalleeType):
            return super().lower_call(result, expression)
        context, builder = self.context, self.builder
        given = [expression.func, *expression.args] if callee.receiver else expression.args
        call = self.fndesc.calltypes[expression]
        values = []
        for each, kind in zip(
            callee.bind(given, dict(expression.kws), lambda c: c), call.args, strict=True
        ):
            if each is expression.func:
                values.append(self.loadvar(each.name))
            elif isinstance(each, ir.Var):
                values.append(self._cast_var(each, kind))
            else:
                values.append(context.get_constant_generic(builder, kind, each))
        value = compiled_for(callee.function, call.args).call(context, builder, values)
        return context.cast(builder, value, call.return_type, result)

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        """Python's numbers never wrap, so where a machine word would, stop."""
        call = self.fndesc.calltypes[expression]
        if operation in _CHECKED and call.return_type == types.int64:
            operands = (
                self._cast_var(each, types.int64) for each in (expression.lhs, expression.rhs)
            )
            outcome = getattr(self.builder, f"{_CHECKED[operation]}_with_overflow")(*operands)
            halt_if(self.context, self.builder, self.builder.extract_value(outcome, 1))
            value = self.builder.extract_value(outcome, 0)
            return self.context.cast(self.builder, value, types.int64, result)
        if operation in (operator.pow, operator.ipow, operator.lshift, operator.ilshift):
            raise TypingError("** and << could overflow unseen; multiply instead", expression.loc)
        return super().lower_binop(result, expression, operation)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "affray_lowering"
    lowering_class = _Lower


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.passes = [
            (_Lowering if step is typed_passes.NativeLowering else step, description)
            for step, description in passes.passes
        ]
        passes.finalize()
        return [passes]
