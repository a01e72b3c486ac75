"""Reading and writing the cells of the values that were packed for a kernel."""

import ctypes
from typing import Any, NamedTuple, NoReturn

from affray.compiler.assumptions import Region
from affray.compiler.builder import Builder
from affray.compiler.layout import (
    ListLayout,
    OptionalLayout,
    RecordLayout,
    Scalar,
    Shape,
    SystemLayout,
    TupleLayout,
)
from affray.compiler.module import INVARIANT
from affray.compiler.types import (
    BITS,
    BOOL,
    FLOAT,
    FLOATS,
    INT,
    NEGATIVE_POWER,
    NONE,
    WHOLE,
    StoredRecord,
    Tuple,
    Type,
    type_of,
)
from affray.compiler.values import Value, compound, scalar


class CellPointer(NamedTuple):
    """A pointer to a cell in compiled code, with what LLVM may assume about the cell."""

    pointer: str
    region: Region  # cells of different regions never overlap
    frozen: bool = False

    def plus(
        self, b: Builder, cells: object, name: object = None, frozen: bool = False
    ) -> "CellPointer":
        """The cell that is so many further on. With a name, it is in a region of its own."""
        pointer = self.pointer
        if cells != 0:
            pointer = b.let(f"getelementptr inbounds i64, ptr {pointer}, i64 {cells}")
        region = self.region if name is None else (*self.region, name)
        return CellPointer(pointer, region, self.frozen or frozen)

    def read(self, b: Builder, native: str = "i64", *metadata: str) -> str:
        if (fixed := b.module.assumed.fixed.get(self.region)) is not None:
            return "null" if native == "ptr" else str(fixed)
        marks = [b.module.region(self.region), *metadata, *[INVARIANT] * self.frozen]
        return b.let(f"load {native}, ptr {self.pointer}, align 8, {', '.join(marks)}")

    def write(self, b: Builder, typed: str) -> None:
        """Store an operand, which is given after its LLVM type."""
        b.effects += 1
        fixed, trial = b.module.assumed.fixed, b.module.assumed.trial
        if self.region in fixed:
            b.halt_if(_differs(b, typed, fixed[self.region]))
            return
        if trial and self.region in trial.starting:
            with b.label() as onward:
                b.jump_if(_differs(b, typed, trial.starting[self.region]), onward, when=False)
                b.emit(f"store i64 1, ptr {pointer_to(trial.changed[self.region])}")
        b.emit(f"store {typed}, ptr {self.pointer}, align 8, {b.module.region(self.region)}")


def _differs(b: Builder, typed: str, cell: int) -> str:
    return b.let(f"icmp ne {typed}, {'null' if typed.startswith('ptr') else cell}")


def pointer_to(cells: Any) -> str:
    """The operand for something of Python's own. Code that has one cannot be cached."""
    return f"inttoptr (i64 {ctypes.addressof(cells)} to ptr)"


def field_of(b: Builder, record: Value, name: str) -> CellPointer:
    """A pointer to one field of a packed record."""
    assert isinstance(record.type, StoredRecord)
    shape = record.type.shape
    return CellPointer(str(record), (shape,), shape.frozen).plus(b, shape.fields[name].offset, name)


def load(b: Builder, place: CellPointer, shape: Shape) -> Value:
    """Read a value of this shape. A list, or a record that can change, is read as a pointer."""
    kind = type_of(shape)
    match shape:
        case Scalar.BOOL | Scalar.TEXT:
            cell = place.read(b)
            return scalar(kind, cell if cell.isdigit() else b.let(f"trunc nuw i64 {cell} to i1"))
        case Scalar() | RecordLayout(frozen=True):
            return scalar(kind, place.read(b, *kind.natives))
        case TupleLayout():
            fields = shape.fields.values()
            members = [load(b, place.plus(b, f.offset, f.name), f.shape) for f in fields]
            return compound(Tuple, members, shape.kind)
        case OptionalLayout():
            pointer = place.read(b, "ptr")
            is_there = b.let(f"icmp ne ptr {pointer}, null")
            return Value(kind, (b.let(f"zext i1 {is_there} to i64"), pointer))
        case SystemLayout():
            return Value(kind)
        case RecordLayout() | ListLayout():
            return scalar(kind, place.pointer)


def known(shape: Shape, value: Any) -> Value:
    """What `load` would give for a whole number, or a NamedTuple of them, that is known already."""
    if isinstance(shape, TupleLayout):
        members = [known(it.shape, getattr(value, name)) for name, it in shape.fields.items()]
        return compound(Tuple, members, shape.kind)
    return scalar(type_of(shape), int(value))


def store(b: Builder, place: CellPointer, shape: Shape, value: Value, what: str) -> None:
    """Write a value, or refuse it if it does not suit the shape. `what` names the place."""

    def store_one(value: Value) -> None:
        if not isinstance(shape, TupleLayout):
            place.write(b, _as_cell(b, shape, value, what))
            return
        if not (isinstance(value.type, Tuple) and value.type.kind is shape.kind):
            _refuse(b, what, type_of(shape), value)
        for field, member in zip(shape.fields.values(), value.members, strict=True):
            inner = place.plus(b, field.offset, field.name)
            store(b, inner, field.shape, member, f"`{field.name}`")

    b.split(store_one, value)


def blank(b: Builder, place: CellPointer, shape: Shape) -> None:
    """Zero the cells of a value of this shape."""
    if isinstance(shape, TupleLayout):
        for field in shape.fields.values():
            blank(b, place.plus(b, field.offset, field.name), field.shape)
    else:
        place.write(b, "i64 0")


def _as_cell(b: Builder, shape: Shape, value: Value, what: str) -> str:
    """The typed operand that stores a value in one cell of this shape."""
    if isinstance(shape, OptionalLayout) and value.type is NONE:
        return "ptr null"
    wanted = type_of(shape.record if isinstance(shape, OptionalLayout) else shape)
    if value.type == wanted or (wanted is FLOAT and value.type in FLOATS):
        is_flag = wanted.natives == ("i1",)
        return f"i64 {b.let(f'zext i1 {value} to i64')}" if is_flag else value.typed[0]
    if value.type in WHOLE:
        number = b.widen(value, INT)
        if wanted is INT or (wanted is BOOL and value.literal in (0, 1)):
            return f"i64 {number}"
        if wanted is BITS:
            b.halt_if(b.let(f"icmp slt i64 {number}, 0"))
            return f"i64 {number}"
        if wanted is FLOAT:
            return f"double {b.let(f'sitofp i64 {number} to double')}"
    if value.type is NEGATIVE_POWER and wanted is INT:
        b.halt()
    _refuse(b, what, wanted, value)


def _refuse(b: Builder, what: str, wanted: Type, value: Value) -> NoReturn:
    reason = f"{what} holds {wanted}, and is given {value.type}"
    b.refuse(reason, field_rewording(wanted, value.type is FLOAT), value)


def field_rewording(wanted: Type, is_float: bool) -> str:
    """Advice for a value that does not suit its field."""
    if wanted is BOOL:
        return "Wrap the value in bool(...)."
    if wanted is INT and is_float:
        return "Divide with //, or wrap the value in int(...) or round(...)."
    return "Change the value, or the type that the field declares."
