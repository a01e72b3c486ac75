"""Lists, tuples and ranges: their lengths and items, with every index checked."""

from functools import partial, reduce

from affray.compiler import runtime
from affray.compiler.builder import Builder
from affray.compiler.layout import CELL, ITEMS, LENGTH, ROOM, ListLayout, is_value
from affray.compiler.memory import CellPointer, blank, known, load, store
from affray.compiler.module import LENGTH_RANGE, UNLIKELY
from affray.compiler.types import (
    FLOATS,
    INT,
    LISTS,
    RANGE,
    WHOLE,
    ListContents,
    LocalList,
    StoredList,
    Tuple,
    is_list,
    join,
)
from affray.compiler.values import Value, compound, constant, scalar

_ARENA = ("arena",)  # all local lists share a region, as their cells are reused
_FIRST_ROOM = 8
_ITEM = "an item of this list"


def new_list(b: Builder, *items: Value) -> Value:
    """Make a list in the arena. Those from one expression (`b.node`) share a type of item."""
    contents = b.module.contents.setdefault((b.key, b.node), ListContents())
    for item in items:
        contents.admit(item.type)
    kind = contents.item() if items else None
    size = len(kind.natives) if kind else 0
    made = scalar(LocalList(contents), runtime.allocate(b, ListLayout.size + size * len(items)))
    first = CellPointer(str(made), _ARENA).plus(b, ListLayout.size)
    _header(b, made, ITEMS).write(b, f"ptr {first.pointer}")
    for cell in (LENGTH, ROOM):
        _header(b, made, cell).write(b, f"i64 {len(items)}")
    for index, item in enumerate(items):
        put(b, made, constant(index), item)
    return made


def as_tuple(items: Value) -> Value:
    """Treat a list as a tuple. It must be new, so that nothing else can change it."""
    assert isinstance(items.type, LocalList)
    return Value(LocalList(items.type.contents, frozen=True), items.operands)


def new_range(b: Builder, *bounds: Value) -> Value:
    """`range(...)`, held as its start, step and length."""
    if len(bounds) == 1:
        bounds = (constant(0), *bounds)
    start, stop, step = (whole_number(b, each) for each in (*bounds, constant(1))[:3])
    if step.literal == 1 and start.literal is not None and stop.literal is not None:
        return Value(RANGE, (str(start), "1", str(max(0, stop.literal - start.literal))))
    if step.literal == 1 and start.literal == 0 and str(stop) in b.stored_lengths:
        return Value(RANGE, ("0", "1", str(stop)))
    b.halt_if(b.let(f"icmp eq i64 {step}, 0"))
    # Unsigned, the gap between any two ends fits.
    is_rising = b.let(f"icmp sgt i64 {step}, 0")
    low, high = b.select(is_rising, start, stop), b.select(is_rising, stop, start)
    stride = b.external("i64", "llvm.abs.i64", f"i64 {step}", "i1 0")
    last = b.let(f"sub i64 {b.let(f'sub i64 {high}, {low}')}, 1")
    count = b.let(f"add i64 {b.let(f'udiv i64 {last}, {stride}')}, 1")
    count = b.let(f"select i1 {b.let(f'icmp slt i64 {low}, {high}')}, i64 {count}, i64 0")
    return Value(RANGE, (str(start), str(step), count))


def is_in_range(b: Builder, number: Value, numbers: Value) -> str:
    """The flag for a whole number being in a range, found without a loop."""
    start, step, count = numbers.operands
    first, is_rising = scalar(INT, start), b.let(f"icmp sgt i64 {step}, 0")
    low, high = b.select(is_rising, first, number), b.select(is_rising, number, first)
    gap = b.let(f"sub i64 {high}, {low}")
    stride = b.external("i64", "llvm.abs.i64", f"i64 {step}", "i1 0")
    tests = (
        f"icmp sle i64 {low}, {high}",
        f"icmp eq i64 {b.let(f'urem i64 {gap}, {stride}')}, 0",
        f"icmp ult i64 {b.let(f'udiv i64 {gap}, {stride}')}, {count}",
    )
    return reduce(lambda one, other: b.let(f"and i1 {one}, {other}"), map(b.let, tests))


def whole_number(b: Builder, value: Value) -> Value:
    """Check a value for use as an index, a count or a bound. A float halts."""

    def checked(number: Value) -> Value:
        if number.type in FLOATS:  # Python raises too
            b.halt()
        if number.type not in WHOLE:
            b.refuse(f"a whole number is needed here, not {number.type}", "Give one.", number)
        return b.widen(number, INT)

    return b.split(checked, value)


def length(b: Builder, items: Value) -> Value:
    def length_of(items: Value) -> Value:
        if isinstance(items.type, Tuple):
            return constant(len(items.type.members))
        if items.type is RANGE:
            b.halt_if(b.let(f"icmp slt i64 {items.operands[2]}, 0"))
            return scalar(INT, items.operands[2])
        if not isinstance(items.type, LISTS):
            reason = f"compiled rules cannot count or index {items.type}"
            b.refuse(reason, "Use a list, a tuple or a range.", items)
        count = _header(b, items, LENGTH).read(b, "i64", LENGTH_RANGE)
        if isinstance(items.type, StoredList):
            b.stored_lengths.add(count)
        return scalar(INT, count)

    return b.split(length_of, items)


def checked_index(b: Builder, items: Value, index: Value) -> Value:
    """An index counted from 0. A negative one counts from the end; one out of range halts."""
    index, count = whole_number(b, index), length(b, items)
    if index.literal is not None and count.literal is not None:
        if not -count.literal <= index.literal < count.literal:
            b.halt()
        return constant(index.literal % count.literal)

    def from_the_end() -> Value:
        place = b.let(f"add i64 {index}, {count}")
        b.halt_if(b.let(f"icmp uge i64 {place}, {count}"))
        return scalar(INT, place)

    if index.literal is None:
        is_outside = b.let(f"icmp uge i64 {index}, {count}")
        return b.choose(is_outside, from_the_end, lambda: index, UNLIKELY)
    if index.literal < 0:
        return from_the_end()
    b.halt_if(b.let(f"icmp uge i64 {index}, {count}"))
    return index


def get_item(b: Builder, items: Value, index: Value) -> Value:
    return b.split(lambda items: item_at(b, items, checked_index(b, items, index)), items)


def set_item(b: Builder, items: Value, index: Value, item: Value) -> None:
    def set_in(items: Value) -> None:
        require_changeable(b, items)
        put(b, items, checked_index(b, items, index), item)

    b.split(set_in, items)


def require_changeable(b: Builder, items: Value) -> None:
    """Refuse to change a tuple, or one of the fight's lists of dataclasses or of lists."""
    if not is_list(items.type):
        b.refuse(f"{items.type} cannot be changed", "Make it a list.", items)
    if isinstance(items.type, StoredList) and not is_value(items.type.shape.item):
        b.refuse(
            "the fight's lists of dataclasses, or of lists, keep their items",
            "Change the items' fields, work on a copy from list(...), or store NamedTuples.",
        )


def item_at(b: Builder, items: Value, index: Value) -> Value:
    """Read an item without checking the index, which must be in range."""
    match items.type:
        case Tuple():
            return _member_at(b, items.members, index)
        case StoredList(shape=shape):
            table = b.module.assumed.tables.get(shape, ())
            if index.literal is not None and 0 <= index.literal < len(table):
                return known(shape.item, table[index.literal])
            return load(b, _place_of(b, items, index, shape.item.size), shape.item)
        case LocalList(contents=contents):
            kind = contents.item() or b.halt()
            first = _place_of(b, items, index, len(kind.natives))
            cells = enumerate(kind.natives)
            return Value(kind, tuple(first.plus(b, cell).read(b, native) for cell, native in cells))
    start, step, _ = items.operands
    flags = "nsw " if step in ("1", "-1") else ""  # a longer step may wrap, and wrap back
    return scalar(INT, b.let(f"add {flags}i64 {start}, {b.let(f'mul i64 {index}, {step}')}"))


def put(b: Builder, items: Value, index: Value, item: Value) -> None:
    """Write an item without checking the index, which must be in range."""
    if isinstance(items.type, StoredList):
        shape = items.type.shape.item
        store(b, _place_of(b, items, index, shape.size), shape, item, _ITEM)
        return
    assert isinstance(items.type, LocalList)
    items.type.contents.admit(item.type)
    item = b.widen(item, items.type.contents.item() or item.type)
    first = _place_of(b, items, index, len(item.operands))
    for cell, typed in enumerate(item.typed):
        first.plus(b, cell).write(b, typed)


def append(b: Builder, items: Value, item: Value) -> None:
    if isinstance(items.type, LocalList):
        items.type.contents.admit(item.type)
    last = length(b, items)
    _make_room(b, items, b.let(f"add nuw nsw i64 {last}, 1"))
    put(b, items, last, item)


def resize(b: Builder, items: Value, count: Value) -> None:
    """Set the length. Any new items must be written before they are read."""
    if isinstance(items.type, StoredList) and not items.type.shape.growing:
        _blank_from(b, items, count)
    _make_room(b, items, str(count))


def address_of(b: Builder, items: Value) -> Value:
    """The address of a list's first item, as a whole number."""
    first = _header(b, items, ITEMS).read(b, "ptr")
    return scalar(INT, b.let(f"ptrtoint ptr {first} to i64"))


def _make_room(b: Builder, items: Value, count: str) -> None:
    """Set a list's length, and move its items if they need more room."""
    room = _header(b, items, ROOM)
    with b.label() as enough:
        b.jump_if(b.let(f"icmp ugt i64 {count}, {room.read(b)}"), enough, False, UNLIKELY)
        if isinstance(items.type, StoredList) and not items.type.shape.growing:
            # Mark it as full, so that the next packing gives it more room.
            room.write(b, f"i64 {b.let(f'xor i64 {room.read(b)}, -1')}")
            b.halt()
        spare = b.let(f"add i64 {b.let(f'lshr i64 {count}, 1')}, {_FIRST_ROOM}")
        wanted = b.let(f"add i64 {count}, {spare}")
        _header(b, items, ITEMS).write(b, f"ptr {_reallocated(b, items, wanted)}")
        room.write(b, f"i64 {wanted}")
    _header(b, items, LENGTH).write(b, f"i64 {count}")


def _reallocated(b: Builder, items: Value, room: str) -> str:
    """Move a list's items to a place with room for so many, and return the pointer to it."""
    old = _header(b, items, ITEMS).read(b, "ptr")
    if isinstance(items.type, StoredList):  # on the heap, until `Packed` frees it
        size = b.let(f"mul i64 {room}, {CELL * items.type.shape.item.size}")
        new = b.external("ptr", "PyMem_RawRealloc", f"ptr {old}", f"i64 {size}")
        runtime.raise_memory_error_if(b, b.let(f"icmp eq ptr {new}, null"))
        return new
    assert isinstance(items.type, LocalList)
    kind = items.type.contents.item()
    cells = len(kind.natives) if kind else 0
    new = runtime.allocate(b, b.let(f"mul i64 {room}, {cells}"))
    copy_cells(b, new, old, b.let(f"mul i64 {length(b, items)}, {cells}"))
    return new


def copy_cells(b: Builder, target: str, source: str, count: str) -> None:
    """Copy `count` cells between two pointers."""
    b.module.declare("void", "llvm.memcpy.p0.p0.i64", ["ptr", "ptr", "i64", "i1"])
    size = b.let(f"mul i64 {count}, {CELL}")
    ends = f"ptr align {CELL} {target}, ptr align {CELL} {source}"
    b.emit(f"call void @llvm.memcpy.p0.p0.i64({ends}, i64 {size}, i1 0)")


def _blank_from(b: Builder, items: Value, start: Value) -> None:
    """Zero the items that one of the fight's lists drops, so equal states have equal cells."""
    assert isinstance(items.type, StoredList)
    shape, end = items.type.shape.item, length(b, items)

    def blank_one(passes: Value) -> None:
        index = scalar(INT, b.let(f"add nsw i64 {start}, {passes}"))
        b.jump_if(b.let(f"icmp sge i64 {index}, {end}"), done)
        blank(b, _place_of(b, items, index, shape.size), shape)

    with b.label() as done:
        b.loop(blank_one, blank_one)


def _member_at(b: Builder, members: list[Value], index: Value) -> Value:
    """Index a tuple. If the index varies and the members are constants, it uses a table."""
    if not members:
        b.halt()
    if index.literal is not None:
        return members[index.literal]
    kind = reduce(join, (member.type for member in members))
    members = list(map(partial(b.widen, kind=kind), members))
    if any(operand.startswith("%") for operand in compound(Tuple, members).operands):
        result = members[0]
        for place, member in enumerate(members[1:], 1):
            result = b.select(b.let(f"icmp eq i64 {index}, {place}"), member, result)
        return result
    operands = []
    for native, *column in zip(kind.natives, *(each.operands for each in members), strict=True):
        table = b.module.table(native, column)
        pointer = b.let(f"getelementptr inbounds {native}, ptr {table}, i64 {index}")
        operands.append(b.let(f"load {native}, ptr {pointer}"))
    return Value(kind, tuple(operands))


def _header(b: Builder, items: Value, cell: int) -> CellPointer:
    """One cell of a list's header: ITEMS, LENGTH or ROOM."""
    if isinstance(items.type, LocalList):
        return CellPointer(str(items), _ARENA).plus(b, cell)
    assert isinstance(items.type, StoredList)
    shape = items.type.shape
    varies = {ITEMS: shape.growing, LENGTH: shape.can_grow, ROOM: True}[cell]
    return CellPointer(str(items), (shape,)).plus(b, cell, cell, frozen=not varies)


def _place_of(b: Builder, items: Value, index: Value, size: int) -> CellPointer:
    first = _header(b, items, ITEMS).read(b, "ptr")
    pointer = b.let(f"getelementptr inbounds [{size} x i64], ptr {first}, i64 {index}")
    if isinstance(items.type, StoredList):
        return CellPointer(pointer, (items.type.shape, "items"), items.type.frozen)
    return CellPointer(pointer, _ARENA)
