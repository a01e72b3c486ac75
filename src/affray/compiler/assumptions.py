"""What a kernel may take for granted. A general one takes nothing; see `fitting` for the others."""

import ctypes
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from affray.compiler.layout import Shape

Region = tuple[object, ...]  # the cells of one field of one class, or of one kind of list
INDICES_COUNTED = 2**15


class Trial:
    """What a trial run finds out. Its kernel writes straight into these cells."""

    def __init__(self, starting: Mapping[Region, int]) -> None:
        self.starting = starting  # the regions that start with one value in all their cells
        self.changed = {region: ctypes.c_int64() for region in starting}
        # By the place of a call, how often it gives each `Index`. The last counts all others too.
        self.counts = defaultdict[Hashable, Any](ctypes.c_int64 * INDICES_COUNTED)
        # By the place of a condition, how often it is false and how often true.
        self.truths = defaultdict[Hashable, Any](ctypes.c_int64 * 2)


@dataclass(frozen=True)
class Assumptions:
    """The facts that a kernel is written for."""

    fixed: Mapping[Region, int] = field(default_factory=dict)  # it halts rather than change one
    tables: Mapping[Shape, Sequence[Any]] = field(default_factory=dict)  # each the only of its kind
    usual_indices: Mapping[Hashable, Sequence[int]] = field(default_factory=dict)  # as `counts`
    truths: Mapping[Hashable, Sequence[int]] = field(default_factory=dict)  # as in the trial
    trial: Trial | None = None
