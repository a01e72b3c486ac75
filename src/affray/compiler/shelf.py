"""The compiled twin of `engine.copying.Shelf`: it numbers states, and brings them back.

A state is kept as how it differs from the opening, in only those cells that have ever differed. So
what never changes in an encounter costs nothing, whatever the system's state could hold.
"""

from dataclasses import dataclass, field
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from affray.compiler.cells import POINTER, WORD
from affray.compiler.lists import address_of, resize
from affray.compiler.packing import Packed
from affray.dice.sources import Bits
from affray.engine.copying import Growing

_FIRST_SLOTS = 1024
_POSITIVE = 2**62 - 1
_MIXER = 0x9E3779B97F4A7C15


def _cell(builder: Any, address: Any, index: Any) -> Any:
    return builder.gep(builder.inttoptr(address, POINTER), [index], inbounds=True)


@intrinsic
def _peek(typing_context: Any, address: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        return builder.load(_cell(builder, *arguments))

    return types.int64(types.int64, types.int64), emit


@intrinsic
def _poke(typing_context: Any, address: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _cell(builder, *arguments[:2]))
        return context.get_dummy_value()

    return types.none(types.int64, types.int64, types.int64), emit


@intrinsic
def _any_differ(typing_context: Any, one: Any, other: Any, masks: Any, size: Any) -> Any:
    """Written as one plain loop, so that it is vectorised."""

    def emit(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        found = cgutils.alloca_once_value(builder, WORD(0))
        with cgutils.for_range(builder, arguments[3]) as loop:
            a, b, mask = (builder.load(_cell(builder, each, loop.index)) for each in arguments[:3])
            builder.store(
                builder.or_(builder.load(found), builder.and_(builder.xor(a, b), mask)), found
            )
        return builder.icmp_unsigned("!=", builder.load(found), WORD(0))

    return types.boolean(*[types.int64] * 4), emit


@dataclass(slots=True)
class CellShelf:
    address: int  # of the one working copy of the state
    opening: list[int]
    unchanged: list[int]  # all ones for a cell that counts and has never differed
    count: int = 0
    examined: bool = True
    mixed: Bits = 0  # a field, as a local number would be checked for overflow
    columns: Growing[int] = field(default_factory=list)  # the cells that have differed
    cells: Growing[int] = field(default_factory=list)
    ends: Growing[int] = field(default_factory=list)  # of each state among `cells`
    hashes: Growing[int] = field(default_factory=list)
    slots: Growing[int] = field(default_factory=list)  # a hash table of state numbers, from 1

    @classmethod
    def of(cls, state: Packed) -> "CellShelf":
        cells, counted = state.changing_cells()
        return cls(state.address, cells, [-1 if counts else 0 for counts in counted])

    def size(self) -> int:
        """In cells."""
        return len(self.cells) + 2 * self.count + len(self.slots)

    def take(self, number: int, state: Any) -> Any:
        """Overwrite the working copy with a kept state."""
        if not self.examined:  # a state that was not kept may have changed a new cell
            self._add_columns()
        self.examined = False
        start = self.ends[number - 1] if number else 0
        length, kept = self.ends[number] - start, address_of(self.cells) + 8 * start
        address, opening, columns = self.address, address_of(self.opening), address_of(self.columns)
        for index in range(len(self.columns)):
            column = _peek(columns, index)
            change = _peek(kept, index) if index < length else 0
            _poke(address, column, _peek(opening, column) ^ change)
        return state

    def keep(self, state: Any) -> int:
        """The number of the working copy's state, which is the next one if it is new."""
        self._add_columns()
        address, opening = self.address, address_of(self.opening)
        if 2 * self.count >= len(self.slots):
            self._grow_table()

        start, width, length = len(self.cells), len(self.columns), 0
        resize(self.cells, start + width)
        fresh, columns = address_of(self.cells) + 8 * start, address_of(self.columns)
        for index in range(width):
            column = _peek(columns, index)
            change = _peek(address, column) ^ _peek(opening, column)
            _poke(fresh, index, change)
            length = index + 1 if change else length  # so that later columns do not alter it
        digest = self._hash(fresh, length)

        slot = digest & (len(self.slots) - 1)
        while self.slots[slot]:
            number = self.slots[slot] - 1
            if self.hashes[number] == digest and self._is(number, fresh, length):
                resize(self.cells, start)
                return number
            slot = (slot + 1) & (len(self.slots) - 1)
        resize(self.cells, start + length)
        self.ends.append(start + length)
        self.hashes.append(digest)
        self.count += 1
        self.slots[slot] = self.count
        return self.count - 1

    def number_of(self, state: Any) -> int:
        """As `keep`, for a working copy that then goes on changing."""
        number = self.keep(state)
        self.examined = False
        return number

    def _hash(self, cells: int, length: int) -> int:
        self.mixed = length
        for index in range(length):
            self.mixed = self.mixed ^ _peek(cells, index)
            self.mixed = self.mixed * _MIXER
            self.mixed = self.mixed ^ (self.mixed >> 29)
        return (self.mixed >> 8) & _POSITIVE

    def _is(self, number: int, cells: int, length: int) -> bool:
        start = self.ends[number - 1] if number else 0
        if self.ends[number] - start != length:
            return False
        kept, differences = address_of(self.cells) + 8 * start, 0
        for index in range(length):
            differences |= _peek(kept, index) ^ _peek(cells, index)
        return differences == 0

    def _add_columns(self) -> None:
        self.examined, opening = True, address_of(self.opening)
        if not _any_differ(self.address, opening, address_of(self.unchanged), len(self.opening)):
            return
        for cell in range(len(self.opening)):
            if self.unchanged[cell] and _peek(self.address, cell) != self.opening[cell]:
                self.unchanged[cell] = 0
                self.columns.append(cell)

    def _grow_table(self) -> None:
        size = max(_FIRST_SLOTS, 2 * len(self.slots))
        resize(self.slots, size)
        for slot in range(size):
            self.slots[slot] = 0
        for number, digest in enumerate(self.hashes):
            slot = digest & (size - 1)
            while self.slots[slot]:
                slot = (slot + 1) & (size - 1)
            self.slots[slot] = number + 1
