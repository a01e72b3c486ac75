"""Playing numbered fights on either engine. Fight i of seed s is the same on both."""

import os
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Literal

from affray.analysis.playing import Tally, play_fights
from affray.analysis.progress import Progress
from affray.compiler.errors import CannotCompileError, Halt
from affray.dice.sources import FastDice
from affray.encounter.encounter import Encounter, opening_of, system_of
from affray.engine.copying import Checkpoint
from affray.engine.system import System
from affray.errors import AffrayError

if TYPE_CHECKING:
    from affray.compiler.kernel import Kernel

Engine = Literal["compiled", "interpreted"]
Kernels = dict[System, "Kernel | None"]


def all_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def compile_or_explain(
    progress: Progress, purpose: str, function: object, *examples: object
) -> "Kernel | None":
    from affray.compiler.kernel import Kernel

    try:
        return Kernel(function, *examples, wait=lambda: progress.compiling(purpose))
    except CannotCompileError as error:
        progress.notice(f"The rules run slowly, as they cannot be compiled: {error}")
        return None


class Simulator:
    patience = 1  # times the usual work, when no number of fights is asked for

    def __init__(
        self,
        encounter: Encounter,
        seed: int,
        engine: Engine = "compiled",
        progress: Progress | None = None,
        kernels: Kernels | None = None,
    ) -> None:
        """`kernels` saves checking the rules' code again for each of many encounters."""
        self.opening = Checkpoint(opening_of(encounter, FastDice.seeded(seed)))
        system = system_of(encounter)
        kernels = {} if kernels is None else kernels
        if engine == "compiled" and system not in kernels:
            purpose, examples = f"the {system.name} rules", (self.opening, self.blank(), 0, 0)
            kernels[system] = compile_or_explain(
                progress or Progress(), purpose, play_fights, *examples
            )
        self._kernel = kernels[system] if engine == "compiled" else None
        self._size = len(encounter.sides), len(encounter.fighters)
        self._per_thread = threading.local()
        self.engine: Engine = "compiled" if self._kernel else "interpreted"
        self.is_threaded = bool(self._kernel)  # Python runs only one thread at a time
        self.is_stopping = False

    def blank(self) -> Tally:
        return Tally.blank(self.opening.state)

    def play(self, fights: range) -> Tally:
        if self._kernel:
            return self._natively(self._kernel, fights)
        tally = self.blank()
        play_fights(self.opening, tally, fights.start, len(fights))
        return tally

    def play_in_batches(self, fights: range, batch: int, jobs: int) -> Iterator[Tally]:
        """Few batches are ever under way, so memory stays flat and Ctrl-C is prompt."""
        batches = (fights[start : start + batch] for start in range(0, len(fights), batch))
        if jobs == 1 or not self.is_threaded:
            yield from map(self.play, batches)
            return
        under_way: deque[Future[Tally]] = deque()
        pool = ThreadPoolExecutor(jobs)
        try:
            for each in batches:
                under_way.append(pool.submit(self.play, each))
                if len(under_way) > 2 * jobs:
                    yield under_way.popleft().result()
            yield from (future.result() for future in under_way)
        finally:
            self.is_stopping = True
            pool.shutdown(cancel_futures=True)
            self.is_stopping = False

    def _natively(self, kernel: "Kernel", fights: range) -> Tally:
        while True:
            if not hasattr(self._per_thread, "opening"):
                self._per_thread.opening = kernel.pack(self.opening)
            opening, packed = self._per_thread.opening, kernel.blank(self._size, self.blank)
            try:
                kernel(opening, packed, fights.start, len(fights))
            except Halt:
                del self._per_thread.opening
                if opening.make_room():
                    continue
                # Python meets the same trouble in that fight, and can say what it is.
                play_fights(self.opening, self.blank(), fights[packed.unpack().fights], 1)
                raise AffrayError(
                    "a number in this fight grows too large for compiled code",
                    "Use smaller numbers, or --engine interpreted.",
                ) from None
            tally: Tally = packed.unpack()
            return tally
