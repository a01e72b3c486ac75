"""Numba types for laid-out values, and the machine code that reads and writes their cells."""

import operator
from functools import cache
from itertools import count
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model, typeof_impl

from affray.compiler.errors import Halt
from affray.compiler.layout import Items, Maybe, Record, Row, Rules, Scalar, Shape

WORD = ir.IntType(64)
POINTER = WORD.as_pointer()
FLAG = ir.IntType(1)
_serial = count()


def halt_if(context: Any, builder: Any, condition: Any) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, Halt, ())


class Shaped(types.Type):
    def __init__(self, shape: Any, name: str) -> None:
        self.shape = shape
        super().__init__(f"{name}#{next(_serial)}")


class RecordType(Shaped):
    """A pointer to a record's first cell."""


class RulesType(Shaped):
    """Holds nothing: which system it is, is all in the type."""


class ItemsType(Shaped, types.IterableType):
    """A pointer to the head of a list or tuple."""

    @property
    def iterator_type(self) -> "CursorType":
        return CursorType(self)


class CursorType(types.SimpleIteratorType):
    def __init__(self, items: ItemsType) -> None:
        self.items = items
        super().__init__(f"iter({items})", type_of(items.shape.item))


class Text:
    """What a string becomes in compiled code."""

    def __init__(self, filled: bool) -> None:
        self.filled = filled


class TextType(types.Type):
    pass


TEXT = TextType("str")
typeof_impl.register(Text)(lambda value, context: TEXT)
lower_constant(TextType)(lambda context, builder, kind, text: FLAG(text.filled))
lower_builtin(bool, TextType)(lambda context, builder, call, arguments: arguments[0])
lower_builtin(bool, RecordType)(lambda context, builder, call, arguments: FLAG(1))


@infer_global(bool)
class _Truth(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        ours = isinstance(arguments[0], TextType | RecordType | ItemsType)
        return types.boolean(*arguments) if ours else None


def _model(lowered: Any) -> type:
    class Model(models.PrimitiveModel):
        def __init__(self, manager: Any, kind: Any) -> None:
            super().__init__(manager, kind, lowered)

    return Model


for _kind in (RecordType, RulesType, ItemsType):
    register_model(_kind)(_model(POINTER))
register_model(TextType)(_model(FLAG))


@lower_builtin(operator.is_, RecordType, RecordType)
def _same_record(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.icmp_unsigned("==", *arguments)


_SCALARS = {
    Scalar.INT: types.int64,
    Scalar.BOOL: types.boolean,
    Scalar.BITS: types.uint64,
    Scalar.FLOAT: types.float64,
    Scalar.TEXT: TEXT,
}


@cache
def type_of(shape: Shape) -> Any:
    match shape:
        case Scalar():
            return _SCALARS[shape]
        case Record():
            return RecordType(shape, shape.kind.__name__)
        case Row():
            members = [type_of(field.shape) for field in shape.fields.values()]
            return types.BaseTuple.from_types(members, shape.kind)
        case Items():
            return ItemsType(shape, "tuple" if shape.frozen else "list")
        case Maybe():
            return types.Optional(type_of(shape.record))
        case Rules():
            return RulesType(shape, "System")


class Cell:
    """One place in memory. Cells with different `owner`s never overlap, which LLVM is told."""

    def __init__(self, context: Any, builder: Any, pointer: Any, owner: str, frozen: bool) -> None:
        self.context, self.builder, self.pointer = context, builder, pointer
        self.owner, self.frozen = owner, frozen

    def plus(self, offset: int, name: str, frozen: bool = False) -> "Cell":
        pointer = self.builder.gep(self.pointer, [WORD(offset)], inbounds=True)
        owner = f"{self.owner}.{name}"
        return Cell(self.context, self.builder, pointer, owner, self.frozen or frozen)

    def read(self, kind: Any = WORD) -> Any:
        value = self._tagged(
            self.builder.load(self.builder.bitcast(self.pointer, kind.as_pointer()))
        )
        if self.frozen:
            value.set_metadata("invariant.load", self.builder.module.add_metadata([]))
        return value

    def read_count(self) -> Any:
        """A length, which LLVM is told is far from overflowing."""
        value = self.read()
        value.set_metadata("range", self.builder.module.add_metadata([WORD(0), WORD(1 << 48)]))
        return value

    def write(self, value: Any) -> None:
        pointer = self.builder.bitcast(self.pointer, value.type.as_pointer())
        self._tagged(self.builder.store(value, pointer))

    def load(self, shape: Shape) -> Any:
        context, builder = self.context, self.builder
        match shape:
            case Scalar.BOOL | Scalar.TEXT:
                return builder.trunc(self.read(), FLAG)
            case Scalar.FLOAT:
                return self.read(ir.DoubleType())
            case Scalar():
                return self.read()
            case Record(frozen=True):
                return self.read(POINTER)
            case Row():
                members = [self.plus(f.offset, f.name).load(f.shape) for f in shape.fields.values()]
                return context.make_tuple(builder, type_of(shape), members)
            case Maybe():
                maybe = context.make_helper(builder, type_of(shape))
                maybe.data = self.read(POINTER)
                maybe.valid = cgutils.is_not_null(builder, maybe.data)
                return maybe._getvalue()
        return self.pointer

    def store(self, shape: Shape, value: Any, kind: Any) -> None:
        context, builder = self.context, self.builder
        if isinstance(shape, Row):
            for index, field in enumerate(shape.fields.values()):
                member = builder.extract_value(value, index)
                self.plus(field.offset, field.name).store(field.shape, member, kind[index])
            return
        value = context.cast(builder, value, kind, type_of(shape))
        if isinstance(shape, Maybe):
            maybe = context.make_helper(builder, type_of(shape), value)
            value = builder.select(
                cgutils.as_bool_bit(builder, maybe.valid), maybe.data, POINTER(None)
            )
        self.write(builder.zext(value, WORD) if value.type == FLAG else value)

    def blank(self, shape: Shape) -> None:
        if isinstance(shape, Row):
            for field in shape.fields.values():
                self.plus(field.offset, field.name).blank(field.shape)
        else:
            self.write(WORD(0))

    def _tagged(self, instruction: Any) -> Any:
        metadata = self.builder.module.add_metadata
        kind = metadata([self.owner, metadata(["cells"]), WORD(0)])
        instruction.set_metadata("tbaa", metadata([kind, kind, WORD(0)]))
        return instruction


@cache
def constructor_of(shape: Row) -> Any:
    """Builds a NamedTuple from a plain one, with each member of the type that it declares."""
    row = type_of(shape)

    @intrinsic
    def construct(typing_context: Any, given: Any) -> Any:
        def emit(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
            members = zip(cgutils.unpack_tuple(builder, arguments[0]), given, row, strict=True)
            return context.make_tuple(builder, row, [context.cast(builder, *m) for m in members])

        return row(given), emit

    return construct


@intrinsic(prefer_literal=True)
def replaced(typing_context: Any, row: Any, name: Any, value: Any) -> Any:
    """`row._replace(name=value)`."""
    if not isinstance(row, types.BaseNamedTuple) or not isinstance(name, types.StringLiteral):
        return None
    index = row.fields.index(name.literal_value)

    def emit(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        member = context.cast(builder, arguments[2], value, row[index])
        return builder.insert_value(arguments[0], member, index)

    return row(row, name, value), emit
