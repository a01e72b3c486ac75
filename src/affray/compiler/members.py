"""`fighter.health`, `fight.roll(...)`, `fight.system.apply(...)`: attributes in compiled code."""

import inspect
from types import FunctionType
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, lower_getattr_generic, lower_setattr_generic

from affray.compiler.cells import WORD, Cell, ItemsType, RecordType, RulesType, Shaped, type_of
from affray.compiler.functions import CalleeType, compiled_for
from affray.compiler.layout import is_value
from affray.compiler.lists import ListMethods
from affray.compiler.packing import CELL
from affray.engine.copying import Checkpoint
from affray.engine.state import FightState


@intrinsic
def _rewind(typing_context: Any, root: Any) -> Any:
    """Copy a packed value's pristine cells over those that have changed."""

    def emit(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        start = arguments[0]
        pristine, size = (builder.load(builder.gep(start, [WORD(back)])) for back in (-2, -1))
        cgutils.raw_memcpy(builder, start, builder.gep(start, [pristine]), size, CELL, align=CELL)
        return context.get_dummy_value()

    return types.none(root), emit


def _restore(self: Any) -> Any:
    _rewind(self)
    return self.state


def _note(self: Any, event: Any) -> None:
    """Nobody listens to a compiled fight."""


_NATIVE: dict[object, Any] = {Checkpoint.restore: _restore, FightState.note: _note}


def _member(kind: Shaped, name: str) -> Any:
    """The function or property behind a name that is not a field."""
    if isinstance(kind, RulesType):
        return getattr(kind.shape.system, name, None)
    if isinstance(kind, ItemsType):
        return getattr(ListMethods, name, None) if kind.shape.can_grow else None
    member = inspect.getattr_static(kind.shape.kind, name, None)
    return _NATIVE.get(member, member) if isinstance(member, FunctionType) else member


def _field(kind: Shaped, name: str) -> Any:
    return kind.shape.fields.get(name) if isinstance(kind, RecordType) else None


@infer_getattr
class _Attributes(AttributeTemplate):
    key = Shaped

    def generic_resolve(self, kind: Shaped, name: str) -> Any:
        if field := _field(kind, name):
            return type_of(field.shape)
        member: Any = _member(kind, name)
        if isinstance(member, property):
            getter: Any = member.fget
            return compiled_for(getter, (kind,)).result
        if isinstance(member, FunctionType):
            return CalleeType(member, None if isinstance(kind, RulesType) else kind)
        return None


def _cell(context: Any, builder: Any, kind: Shaped, pointer: Any, name: str) -> Cell:
    record = Cell(context, builder, pointer, kind.name, kind.shape.frozen)
    return record.plus(_field(kind, name).offset, name)


@lower_getattr_generic(Shaped)
def _get(context: Any, builder: Any, kind: Shaped, value: Any, name: str) -> Any:
    if field := _field(kind, name):
        return _cell(context, builder, kind, value, name).load(field.shape)
    member: Any = _member(kind, name)
    if isinstance(member, property):
        getter: Any = member.fget
        return compiled_for(getter, (kind,)).call(context, builder, [value])
    return context.get_dummy_value() if isinstance(kind, RulesType) else value


@lower_setattr_generic(RecordType)
def _set(context: Any, builder: Any, call: Any, arguments: Any, name: str) -> None:
    kind, field = call.args[0], _field(call.args[0], name)
    if not field or kind.shape.frozen or not is_value(field.shape):
        raise TypeError(f"`{name}` cannot be assigned in compiled rules")
    _cell(context, builder, kind, arguments[0], name).store(field.shape, arguments[1], call.args[1])
