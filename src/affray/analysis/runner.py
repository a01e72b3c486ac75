"""Running one of the analysis's functions on either engine, so that callers need not care which.

For compiled code it packs the records, runs, makes room when a list fills up, runs again, and has
Python explain any other halt.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from affray.analysis.progress import Progress
from affray.analysis.threads import raise_if_stopped
from affray.compiler.errors import CannotCompileError, Halt
from affray.engine.copies import StateTable
from affray.engine.state import AnyFight, FightState
from affray.engine.system import System
from affray.errors import AffrayError

if TYPE_CHECKING:
    from affray.compiler.kernel import Kernel
    from affray.compiler.packing import Packed

Engine = Literal["compiled", "interpreted"]
NewRecords = Callable[[], Sequence[object]]  # makes a routine's records, as they are at the start


class Routine(NamedTuple):
    """A function for either engine. It takes records, which it changes, then integers."""

    function: Callable[..., None]
    purpose: str  # as in "Compiling the micle rules for exact odds"
    # Given a runner that has halted and a new one in Python, it leads the second to the same spot.
    retrace: Callable[["Runner", "Runner"], None]
    cause: str  # of the error for a halt at which Python raises nothing
    fix: str  # of that error
    first_room: int = 4  # for an empty list. More spares packing again, but makes a state larger

    def compile(
        self, system: System, records: Sequence[object], engine: Engine, progress: Progress
    ) -> "Kernel | None":
        """A kernel for all records like these. None if the rules are to be interpreted."""
        if engine == "interpreted":
            return None
        from affray.compiler.kernel import Kernel
        from affray.compiler.state_table import CellStateTable

        examples = [CellStateTable(0, [], []) if isinstance(r, StateTable) else r for r in records]
        examples += [0] * (self.function.__code__.co_argcount - len(examples))
        purpose = f"the {system.name} rules {self.purpose}".strip()
        try:
            return Kernel(
                self.function,
                *examples,
                wait=lambda: progress.compiling(purpose),
                first_room=self.first_room,
            )
        except CannotCompileError as error:
            progress.notice(f"The rules run slowly, as they cannot be compiled: {error}")
            return None

    def runner(
        self, new_records: NewRecords, system: System, engine: Engine, progress: Progress
    ) -> "Runner":
        """Compile, and make the one runner that is needed."""
        return Runner(self, self.compile(system, new_records(), engine, progress), new_records)


class Runner:
    """Runs a routine on one set of records, for one thread.

    Each record goes by the name of the routine's parameter that takes it.
    """

    def __init__(self, routine: Routine, kernel: "Kernel | None", new_records: NewRecords) -> None:
        self._routine, self._kernel, self._new_records = routine, kernel, new_records
        self._names = routine.function.__code__.co_varnames
        self.engine: Engine = "compiled" if kernel else "interpreted"
        self.calls: list[tuple[int, ...]] = []  # the lasting ones, to replay after making room
        self.latest: tuple[int, ...] = ()
        self._start()

    def call(self, *numbers: int, lasting: bool = True) -> None:
        """Run the routine. A call that is not `lasting` leaves nothing that a later one needs."""
        raise_if_stopped()
        self.latest = numbers
        if self._kernel:
            self._call_natively(self._kernel, numbers)
        else:
            self._routine.function(*self._records.values(), *numbers)
        if lasting:
            self.calls.append(numbers)

    def call_on(self, fight: AnyFight, *numbers: int) -> bool:
        """Run it with a later state as its `fight`. False if the packed fight cannot hold that."""
        if not self._kernel:
            self._routine.function(*(self._records | {"fight": fight}).values(), *numbers)
        elif self._records["fight"].overwrite(fight):
            self.call(*numbers, lasting=False)
        else:
            return False
        return True

    def read(self, record: str, *path: str) -> Any:
        """A record, or the part of it at a path of fields."""
        value = self._records[record]
        return value.unpack(*path) if self._kernel else reduce(getattr, path, value)

    def reset(self, record: str) -> None:
        """Make one record as it was at the start."""
        if self._kernel:
            self._records[record].reset()
        else:
            self._records[record] = self._new_records()[self._names.index(record)]

    def _start(self) -> None:
        self._records: dict[str, Any] = dict(zip(self._names, self._new_records(), strict=False))
        if self._kernel:
            self._records = _packed(self._kernel, self._records)

    def _call_natively(self, kernel: "Kernel", numbers: tuple[int, ...]) -> None:
        calls = [numbers]
        while True:
            try:
                for each in calls:
                    kernel(*self._records.values(), *each, check=raise_if_stopped)
                return
            except Halt:
                if not any(packed.make_room() for packed in self._records.values()):
                    if not kernel.general:
                        break
                    kernel = self._kernel = kernel.general
            self._start()
            calls = [*self.calls, numbers]
        self._routine.retrace(self, Runner(self._routine, None, self._new_records))
        raise AffrayError(self._routine.cause, self._routine.fix)


def _packed(kernel: "Kernel", records: dict[str, Any]) -> dict[str, "Packed"]:
    """Pack each record. A state table comes last, as it is laid out for the packed fight.

    One that is already packed is shared with another runner.
    """
    from affray.compiler.packing import Packed
    from affray.compiler.state_table import CellStateTable

    tables = [name for name, each in records.items() if isinstance(each, StateTable)]
    packed = {
        name: each if isinstance(each, Packed) else kernel.pack(each)
        for name, each in records.items()
        if name not in tables
    }
    for table in tables:
        fight = next(name for name, each in records.items() if isinstance(each, FightState))
        packed[table] = kernel.pack(CellStateTable.of(packed[fight]))
    return {name: packed[name] for name in records}
