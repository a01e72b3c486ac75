"""Lists and tuples in compiled code. They act as Python's do, and every index is checked."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import intrinsic, lower_builtin, models, register_model

from affray.compiler.cells import POINTER, WORD, Cell, CursorType, ItemsType, halt_if, type_of
from affray.compiler.errors import Halt
from affray.compiler.layout import ITEMS, LENGTH, ROOM, is_value


class _List:
    def __init__(self, context: Any, builder: Any, kind: ItemsType, head: Any) -> None:
        self.context, self.builder, self.kind = context, builder, kind
        self.head = Cell(context, builder, head, kind.name, kind.shape.frozen)
        self.first = self.head.plus(ITEMS, "items", frozen=not kind.shape.growing)
        self.length = self.head.plus(LENGTH, "length", frozen=not kind.shape.can_grow)

    def item(self, index: Any) -> Cell:
        builder, shape = self.builder, self.kind.shape
        first = self.first.read(POINTER)
        offset = builder.mul(index, WORD(shape.item.size), flags=["nsw"])
        pointer = builder.gep(first, [offset], inbounds=True)
        return Cell(self.context, builder, pointer, f"{self.kind.name}[]", shape.frozen)

    def checked_item(self, index: Any) -> Cell:
        builder, length = self.builder, self.length.read_count()
        place = cgutils.alloca_once_value(builder, index)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            from_the_end = builder.add(index, length)
            halt_if(self.context, builder, builder.icmp_unsigned(">=", from_the_end, length))
            builder.store(from_the_end, place)
        return self.item(builder.load(place))


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        return signature(types.int64, *arguments) if isinstance(arguments[0], ItemsType) else None


@lower_builtin(len, ItemsType)
def _length(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    return _List(context, builder, call.args[0], arguments[0]).length.read_count()


@lower_builtin(bool, ItemsType)
def _has_any(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    return builder.icmp_signed("!=", _length(context, builder, call, arguments), WORD(0))


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        items, index = arguments
        if isinstance(items, ItemsType) and isinstance(index, types.Integer | types.Boolean):
            return signature(type_of(items.shape.item), items, types.int64)
        return None


@lower_builtin(operator.getitem, ItemsType, types.Integer)
def _get_item(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    items = _List(context, builder, call.args[0], arguments[0])
    return items.checked_item(arguments[1]).load(items.kind.shape.item)


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        items, index, value = arguments
        if isinstance(items, ItemsType) and isinstance(index, types.Integer):
            if not items.shape.frozen and is_value(items.shape.item):
                return signature(types.none, items, types.int64, value)
        return None


@lower_builtin(operator.setitem, ItemsType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    items = _List(context, builder, call.args[0], arguments[0])
    items.checked_item(arguments[1]).store(items.kind.shape.item, arguments[2], call.args[2])
    return context.get_dummy_value()


@register_model(CursorType)
class _CursorModel(models.StructModel):
    def __init__(self, manager: Any, kind: CursorType) -> None:
        members = [("items", kind.items), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, members)


@lower_builtin("getiter", ItemsType)
def _iterate(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    cursor = context.make_helper(builder, call.return_type)
    cursor.items, cursor.index = arguments[0], cgutils.alloca_once_value(builder, WORD(0))
    return cursor._getvalue()


@lower_builtin("iternext", CursorType)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, call: Any, arguments: Any, result: Any) -> None:
    cursor = context.make_helper(builder, call.args[0], arguments[0])
    items = _List(context, builder, call.args[0].items, cursor.items)
    index = builder.load(cursor.index)
    more = builder.icmp_signed("<", index, items.length.read_count())
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(items.item(index).load(items.kind.shape.item))
        builder.store(builder.add(index, WORD(1), flags=["nsw"]), cursor.index)


@intrinsic
def resize(typing_context: Any, items: Any, length: Any) -> Any:
    """Set the length. What is dropped from a state is blanked, so that equal states look alike."""

    def emit(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        head, wanted = _List(context, builder, items, arguments[0]), arguments[1]
        room = head.head.plus(ROOM, "room")
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", wanted, room.read())):
            if items.shape.growing:
                _reallocate(head, room, builder.add(wanted, builder.lshr(wanted, WORD(1))))
            else:  # mark it, so that it can be given more room
                room.write(builder.not_(room.read()))
                context.call_conv.return_user_exc(builder, Halt, ())
        if not items.shape.growing:
            with cgutils.for_range(builder, head.length.read_count(), start=wanted) as loop:
                head.item(loop.index).blank(items.shape.item)
        head.length.write(wanted)
        return context.get_dummy_value()

    return types.none(items, types.int64), emit


def _reallocate(items: _List, room: Cell, wanted: Any) -> None:
    """With Python's raw allocator, which needs no GIL. `Packed` frees it."""
    builder, kind = items.builder, ir.FunctionType(POINTER, [POINTER, WORD])
    reallocate = cgutils.get_or_insert_function(builder.module, kind, "PyMem_RawRealloc")
    size = builder.mul(wanted, WORD(8 * items.kind.shape.item.size))
    moved = builder.call(reallocate, [items.first.read(POINTER), size])
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, moved)):
        items.context.call_conv.return_user_exc(builder, MemoryError, ())
    items.first.write(moved)
    room.write(wanted)


@intrinsic
def address_of(typing_context: Any, items: Any) -> Any:
    def emit(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        first = _List(context, builder, items, arguments[0]).first.read(POINTER)
        return builder.ptrtoint(first, WORD)

    return types.int64(items), emit


class ListMethods:
    """Compiled like any rule, with a native list as `self`."""

    def append(self: Any, item: Any) -> None:
        last = len(self)
        resize(self, last + 1)
        self[last] = item

    def insert(self: Any, index: int, item: Any) -> None:
        place = len(self)
        index = max(0, index + place) if index < 0 else index
        resize(self, place + 1)
        while place > index:
            self[place] = self[place - 1]
            place -= 1
        self[place] = item

    def pop(self: Any, index: int = -1) -> Any:
        item, last = self[index], len(self) - 1
        place = index if index >= 0 else index + last + 1
        while place < last:
            self[place] = self[place + 1]
            place += 1
        resize(self, last)
        return item

    def clear(self: Any) -> None:
        resize(self, 0)
