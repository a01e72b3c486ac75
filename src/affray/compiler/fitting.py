"""Finding what one encounter never varies, so that a kernel can be fitted to it.

A fitted kernel takes those values for constants, and LLVM then drops the rules that go unused. It
halts rather than change one, so it is right even if the trial run missed something.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from affray.compiler.assumptions import INDICES_COUNTED, Assumptions, Region, Trial
from affray.compiler.layout import (
    LENGTH,
    ListLayout,
    OptionalLayout,
    RecordLayout,
    Scalar,
    Shape,
    TupleLayout,
    record_of,
    shapes_within,
)

_WHOLE = (Scalar.INT, Scalar.BOOL)
_RAREST = 0.001  # of all calls with an `Index`; a rarer one does not repay a copy


class Survey:
    """What some records hold at the start."""

    def __init__(self, records: Sequence[object]) -> None:
        self._cells = defaultdict[Region, set[int | None]](set)  # None if it is no whole number
        self._tables = defaultdict[Shape, list[Sequence[Any]]](list)
        self._seen: set[tuple[int, Shape]] = set()
        for record in records:
            self._visit(record_of(record), record, ())

    def trial(self) -> Trial:
        """A trial of the regions that start with one whole number in all their cells."""
        only = {region: next(iter(it)) for region, it in self._cells.items() if len(it) == 1}
        return Trial({region: cell for region, cell in only.items() if cell is not None})

    def assumptions_after(self, trial: Trial) -> Assumptions:
        fixed = {it: cell for it, cell in trial.starting.items() if not trial.changed[it].value}
        tables = {shape: found[0] for shape, found in self._tables.items() if len(found) == 1}
        fewest = _RAREST * sum(map(sum, trial.counts.values()))
        usual = {
            place: [index for index in range(INDICES_COUNTED - 1) if counts[index] > fewest]
            for place, counts in trial.counts.items()
        }
        return Assumptions(fixed, tables, usual, dict(trial.truths))

    def _visit(self, shape: Shape, value: Any, region: Region) -> None:
        """Note each cell of a value, under its region as `CellPointer` names that."""
        match shape:
            case Scalar.BOOL | Scalar.TEXT:
                self._cells[region].add(int(bool(value)))
            case Scalar():
                self._cells[region].add(int(value) if shape is Scalar.INT else None)
            case OptionalLayout():
                self._cells[region].add(0 if value is None else None)
                if value is not None:
                    self._visit(shape.record, value, region)
            case RecordLayout() if (id(value), shape) not in self._seen:
                self._seen.add((id(value), shape))
                self._visit_fields(shape, value, (shape,))
            case TupleLayout():
                self._visit_fields(shape, value, region)
            case ListLayout(growing=False):
                self._cells[shape, LENGTH].add(len(value))
                if shape.frozen and _is_only_numbers(shape.item):
                    self._tables[shape].append(value)
                for item in value:
                    self._visit(shape.item, item, (shape, "items"))

    def _visit_fields(self, shape: RecordLayout | TupleLayout, value: Any, region: Region) -> None:
        for name, field in shape.fields.items():
            self._visit(field.shape, getattr(value, name), (*region, name))


def _is_only_numbers(shape: Shape) -> bool:
    return all(it in _WHOLE or isinstance(it, TupleLayout) for it in shapes_within(shape))
