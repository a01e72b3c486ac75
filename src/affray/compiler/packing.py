"""Copying a Python value into the cells that compiled code works on, and reading results back."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from affray.compiler.layout import ITEMS, LENGTH, ROOM, Items, Maybe, Record, Row, Scalar, Shape

CELL = 8
_FIRST_ROOM = 4
_WORD = 1 << 64

# How many items to leave room for in the lists of each field. It grows when one fills up.
Rooms = dict[tuple[type, str], int]


class _Region(IntEnum):
    CHANGING = 0
    PRISTINE = 1  # a copy of the first, which a checkpoint restores
    FROZEN = 2
    SPARE = 3  # the room of lists that start empty, which needs no restoring


class _Place(NamedTuple):
    region: _Region
    offset: int

    def plus(self, cells: int) -> "_Place":
        return _Place(self.region, self.offset + cells)


class Packed:
    """One value in native memory. The cell before `address` holds the size of what can change."""

    def __init__(self, shape: Record, value: object, rooms: Rooms) -> None:
        self._shape, self._rooms = shape, rooms
        self._regions: list[list[int | _Place]] = [[] for _ in _Region]
        self._shared: dict[tuple[int, Record], _Place] = {}
        self._lists: list[tuple[_Place, tuple[type, str]]] = []
        self._put_fields(shape, value, self._reserve(_Region.CHANGING, shape.cells))

        changing = self._regions[_Region.PRISTINE] = self._regions[_Region.CHANGING]
        cells = [len(changing), *(cell for region in self._regions for cell in region)]
        self._cells = np.empty(len(cells), np.int64)
        self.address = self._cells.ctypes.data + CELL
        self._starts = [sum(map(len, self._regions[:region])) for region in _Region]
        self._cells[:] = [
            self.address + CELL * (self._starts[cell.region] + cell.offset)
            if isinstance(cell, _Place)
            else cell
            for cell in cells
        ]

    def make_room(self) -> bool:
        """Give more room, in later packings, to a list that compiled code marked as full."""
        for place, field in self._lists:
            room = int(self._cells[1 + self._starts[place.region] + place.offset + ROOM])
            if room < 0:
                self._rooms[field] = max(_FIRST_ROOM, 2 * ~room)
                return True
        return False

    def unpack(self) -> Any:
        """The value as it is now. It may hold only numbers, and lists and dataclasses of them."""
        return self._get(self._shape, 1)

    def _get(self, shape: Shape, at: int) -> Any:
        if isinstance(shape, Record):
            fields = shape.fields.values()
            return shape.kind(**{f.name: self._get(f.shape, at + f.offset) for f in fields})
        if isinstance(shape, Items):
            first = 1 + (int(self._cells[at + ITEMS]) - self.address) // CELL
            length = int(self._cells[at + LENGTH])
            if shape.item is Scalar.INT:
                return self._cells[first : first + length].tolist()
            return [self._get(shape.item, first + i * shape.item.size) for i in range(length)]
        return int(self._cells[at])

    def _reserve(self, region: _Region, size: int) -> _Place:
        cells = self._regions[region]
        cells += [0] * size
        return _Place(region, len(cells) - size)

    def _set(self, place: _Place, cell: int | _Place) -> None:
        self._regions[place.region][place.offset] = cell

    def _put_fields(self, shape: Record | Row, value: object, place: _Place) -> None:
        for name, field in shape.fields.items():
            self._put(
                field.shape, getattr(value, name), place.plus(field.offset), (shape.kind, name)
            )

    def _put(self, shape: Shape, value: Any, place: _Place, field: tuple[type, str]) -> None:
        match shape:
            case Scalar.TEXT:
                self._set(place, bool(value))
            case Scalar.BITS:
                self._set(place, value - _WORD if value >= _WORD // 2 else value)
            case Scalar():
                self._set(place, int(value))
            case Maybe() if value is not None:
                self._put(shape.record, value, place, field)
            case Record(frozen=True):
                if (id(value), shape) not in self._shared:
                    self._shared[id(value), shape] = self._reserve(_Region.FROZEN, shape.cells)
                    self._put_fields(shape, value, self._shared[id(value), shape])
                self._set(place, self._shared[id(value), shape])
            case Record() | Row():
                self._put_fields(shape, value, place)
            case Items():
                self._put_items(shape, value, place, field)

    def _put_items(
        self, shape: Items, items: Sequence[Any], place: _Place, field: tuple[type, str]
    ) -> None:
        room = len(items)
        if shape.can_grow:
            room = max(room or _FIRST_ROOM, self._rooms.get(field, 0))
            self._lists.append((place, field))
        region = _Region.FROZEN if shape.frozen else _Region.CHANGING if items else _Region.SPARE
        first = self._reserve(region, room * shape.item.size)
        self._set(place.plus(ITEMS), first)
        self._set(place.plus(LENGTH), len(items))
        self._set(place.plus(ROOM), room)
        for index, item in enumerate(items):
            self._put(shape.item, item, first.plus(index * shape.item.size), field)
