"""The compiled twin of `engine.copies.StateTable`: it numbers states, and brings them back.

A state is kept as how it differs from the opening, in only those cells that have ever differed. So
what never changes in an encounter costs nothing, whatever the system's state could hold.
"""

from dataclasses import dataclass, field
from typing import Any

from affray.compiler import lists
from affray.compiler.builder import Builder
from affray.compiler.layout import CELL
from affray.compiler.packing import Packed
from affray.compiler.python_builtins import resize
from affray.compiler.types import BOOL, INT, Primitive
from affray.compiler.values import Intrinsic, Value, scalar
from affray.compiler_hints import out_of_line
from affray.engine.copies import GrowingList

_FIRST_SLOTS = 1024
_BLOCK = 8  # cells that are compared at once
_VECTOR = f"<{_BLOCK} x i64>"
_BLOCK_TYPE = Primitive("a block of cells", (_VECTOR,))
_NUMBER = 2**32 - 1  # masks a slot's state number; the slot's high half is from the hash
_MIXER = 0x9E3779B97F4A7C15

address_of = Intrinsic(lists.address_of)


def _pointer(b: Builder, address: Value, index: Value, native: str = "i64") -> str:
    start = b.let(f"inttoptr i64 {address} to ptr")
    return b.let(f"getelementptr inbounds {native}, ptr {start}, i64 {index}")


@Intrinsic
def _peek(b: Builder, address: Value, index: Value) -> Value:
    return scalar(INT, b.let(f"load i64, ptr {_pointer(b, address, index)}"))


@Intrinsic
def _poke(b: Builder, address: Value, index: Value, cell: Value) -> None:
    b.emit(f"store i64 {cell}, ptr {_pointer(b, address, index)}")


@Intrinsic
def _any_differ(b: Builder, one: Value, other: Value, masks: Value, blocks: Value) -> Value:
    """Whether any cells differ in their masked bits, comparing a block at a time."""
    differences = object()  # a key in `b.variables`

    def compare_block(index: Value) -> None:
        b.jump_if(b.let(f"icmp eq i64 {index}, {blocks}"), done)
        ours, theirs, mask = (
            b.let(f"load {_VECTOR}, ptr {_pointer(b, each, index, _VECTOR)}, align {CELL}")
            for each in (one, other, masks)
        )
        changed = b.let(f"and {_VECTOR} {b.let(f'xor {_VECTOR} {ours}, {theirs}')}, {mask}")
        found = b.let(f"or {_VECTOR} {b.variables[differences]}, {changed}")
        b.variables[differences] = scalar(_BLOCK_TYPE, found)

    with b.label() as done:
        b.variables[differences] = scalar(_BLOCK_TYPE, "zeroinitializer")
        b.loop(compare_block, compare_block)
    bits = b.let(f"bitcast {_VECTOR} {b.variables.pop(differences)} to i{64 * _BLOCK}")
    return scalar(BOOL, b.let(f"icmp ne i{64 * _BLOCK} {bits}, 0"))


@Intrinsic
def _mix(b: Builder, digest: Value, value: Value) -> Value:
    """One step of a hash, which wraps where the rules' arithmetic would stop."""
    product = b.let(f"mul i64 {b.let(f'xor i64 {digest}, {value}')}, {_MIXER}")
    return scalar(INT, b.let(f"xor i64 {product}, {b.let(f'lshr i64 {product}, 32')}"))


@dataclass(slots=True)
class CellStateTable:
    """A hash table of the states of one packed fight. Its methods only run compiled.

    A column is a cell that has ever differed from the opening. The `state` that methods take is
    always the working copy at `address`.
    """

    address: int  # of the one working copy of the state
    opening: list[int]  # the cells of the opening state
    unchanged: list[int]  # all ones for each cell of the state that has never differed
    count: int = 0  # of states
    examined: bool = True  # whether `columns` covers every change to the working copy
    taken: int = -1  # the number of the last state that was taken
    taken_cells: GrowingList[int] = field(default_factory=list)  # that state's cells, by column
    kept: int = -1  # the number of the last state that was kept
    kept_cells: GrowingList[int] = field(default_factory=list)  # that state's cells, by column
    columns: GrowingList[int] = field(default_factory=list)  # the cells that have differed
    cells: GrowingList[int] = field(default_factory=list)  # each state's columns, xor the opening
    ends: GrowingList[int] = field(default_factory=list)  # where each state ends in `cells`
    hashes: GrowingList[int] = field(default_factory=list)
    slots: GrowingList[int] = field(default_factory=list)  # a hash table of state numbers, from 1

    @classmethod
    def of(cls, state: Packed) -> "CellStateTable":
        """An empty table, whose working copy is this packed fight. This runs in Python."""
        cells, counted = state.changing_cells()
        padding = [0] * (-len(cells) % _BLOCK)  # the last block reads into the pristine copy
        return cls(state.address, cells + padding, [-int(each) for each in counted] + padding)

    def size(self) -> int:
        """The table's memory, in cells."""
        return len(self.cells) + 2 * self.count + len(self.slots)

    def load(self, number: int, state: Any) -> Any:
        """Overwrite the working copy with a kept state, which is often the same as last time."""
        if not self.examined:  # a state that was not kept may have changed a new cell
            self._add_columns()
        self.examined = False
        if number != self.taken:
            self._fetch(number)
        address, columns = self.address, address_of(self.columns)
        cells = address_of(self.taken_cells)
        for index in range(len(self.columns)):
            _poke(address, _peek(columns, index), _peek(cells, index))
        return state

    def store(self, state: Any) -> int:
        """The number of the working copy's state, which is the next one if it is new."""
        self._add_columns()
        address, columns = self.address, address_of(self.columns)
        cells, differences = address_of(self.kept_cells), 0
        for index in range(len(self.columns)):
            cell = _peek(address, _peek(columns, index))
            differences |= cell ^ _peek(cells, index)
            _poke(cells, index, cell)
        if differences or self.kept < 0:  # neighbouring faces of a die often lead to one state
            self.kept = self._look_up()
        return self.kept

    def store_midway(self, state: Any) -> int:
        """As `store`, for a working copy that then goes on changing."""
        number = self.store(state)
        self.examined = False
        return number

    def keep_only_the_first(self) -> None:
        """Forget every state but number 0."""
        resize(self.cells, self.ends[0])
        resize(self.ends, 1)
        resize(self.hashes, 1)
        resize(self.slots, 0)
        self.count, self.taken, self.kept = 1, -1, -1

    def _fetch(self, number: int) -> None:
        """Decode a state into `taken_cells`."""
        start = self.ends[number - 1] if number else 0
        length = self.ends[number] - start
        for index, column in enumerate(self.columns):
            change = self.cells[start + index] if index < length else 0
            self.taken_cells[index] = self.opening[column] ^ change
        self.taken = number

    @out_of_line
    def _look_up(self) -> int:
        """The number of the state in `kept_cells`, which is added if it is new."""
        if 2 * self.count >= len(self.slots):
            self._grow_table()
        start, length, digest = len(self.cells), 0, 0
        resize(self.cells, start + len(self.columns))
        fresh, kept = address_of(self.cells) + CELL * start, address_of(self.kept_cells)
        opening, columns = address_of(self.opening), address_of(self.columns)
        for index in range(len(self.columns)):
            change = _peek(kept, index) ^ _peek(opening, _peek(columns, index))
            _poke(fresh, index, change)
            if change:  # zeros are left out, so adding a column alters no length or hash
                length, digest = index + 1, _mix(digest ^ index, _mix(change, 0))

        slot, mark = digest & (len(self.slots) - 1), digest & ~_NUMBER
        while self.slots[slot]:
            number = (self.slots[slot] & _NUMBER) - 1
            if self.slots[slot] & ~_NUMBER == mark and self._matches(number, fresh, length):
                resize(self.cells, start)
                return number
            slot = (slot + 1) & (len(self.slots) - 1)
        resize(self.cells, start + length)
        self.ends.append(start + length)
        self.hashes.append(digest)
        self.count += 1
        self.slots[slot] = mark | self.count
        return self.count - 1

    def _matches(self, number: int, cells: int, length: int) -> bool:
        """Whether a kept state is the one that is encoded at the address `cells`."""
        start = self.ends[number - 1] if number else 0
        if self.ends[number] - start != length:
            return False
        kept, differences = address_of(self.cells) + CELL * start, 0
        for index in range(length):
            differences |= _peek(kept, index) ^ _peek(cells, index)
        return differences == 0

    def _add_columns(self) -> None:
        """Make a column of each cell that differs from the opening for the first time."""
        self.examined, opening = True, address_of(self.opening)
        blocks = len(self.opening) // _BLOCK
        if _any_differ(self.address, opening, address_of(self.unchanged), blocks):
            self._find_new_columns()

    @out_of_line
    def _find_new_columns(self) -> None:
        for cell in range(len(self.opening)):
            if self.unchanged[cell] and _peek(self.address, cell) != self.opening[cell]:
                self.unchanged[cell] = 0
                self.columns.append(cell)
                self.taken_cells.append(self.opening[cell])
                self.kept_cells.append(self.opening[cell])

    def _grow_table(self) -> None:
        size = max(_FIRST_SLOTS, 2 * len(self.slots))
        resize(self.slots, size)
        for slot in range(size):
            self.slots[slot] = 0
        for number, digest in enumerate(self.hashes):
            slot = digest & (size - 1)
            while self.slots[slot]:
                slot = (slot + 1) & (size - 1)
            self.slots[slot] = digest & ~_NUMBER | number + 1
