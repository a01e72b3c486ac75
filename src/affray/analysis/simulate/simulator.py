"""Playing numbered fights on either engine. Fight i of seed s is the same on both."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from affray.analysis.imagined import imagined, simplified
from affray.analysis.progress import Progress
from affray.analysis.runner import Engine, Routine, Runner
from affray.analysis.simulate.tally import Tally, play_fights
from affray.analysis.threads import Threads, in_order
from affray.compiler.errors import CannotCompileError
from affray.dice.sources import FastDice
from affray.engine.copies import Checkpoint
from affray.engine.state import AnyFight

if TYPE_CHECKING:
    from affray.compiler.kernel import Kernel

Kernels = dict[object, "Kernel | None"]  # by whatever each was compiled for


def _play_the_halted_fight(halted: Runner, in_python: Runner) -> None:
    first, _ = halted.latest
    in_python.call(first + halted.read("tally", "fights"), 1)


SIMULATION = Routine(
    play_fights,
    purpose="",
    retrace=_play_the_halted_fight,
    cause="a number in this fight grows too large for compiled code, or does not suit its field",
    fix="Use smaller numbers, or --engine interpreted.",
    first_room=64,
)


class Simulator:
    """Plays the numbered fights of one opening and one seed, from any number of threads."""

    budget_factor = 1  # times the usual work, when no number of fights is asked for
    routine = SIMULATION
    searches = False
    can_be_fitted = False

    def __init__(
        self,
        opening: AnyFight,
        seed: int,
        engine: Engine = "compiled",
        progress: Progress | None = None,
        kernels: Kernels | None = None,
    ) -> None:
        """Pass the same `kernels` for many encounters, to save checking their rules' code each
        time.
        """
        self.opening = Checkpoint(simplified(imagined(opening, FastDice.seeded(seed))))
        system, kernels = opening.system, {} if kernels is None else kernels
        self.slowness = system.slowness
        key = system, type(opening.ground), engine, self.routine
        if key not in kernels:
            records = self._new_records()
            kernels[key] = self.routine.compile(system, records, engine, progress or Progress())
        self._kernel = kernels[key]
        self._per_thread = threading.local()
        self.engine: Engine = "compiled" if self._kernel else "interpreted"
        self.is_threaded = bool(self._kernel)  # Python runs only one thread at a time
        self.can_be_fitted = self.is_threaded and not self.searches

    def blank(self) -> Tally:
        """An empty tally."""
        return Tally.blank(self.opening.state)

    def fit(self, trial: range) -> None:
        """Go on with a kernel that is fitted to this opening, as it plays in the trial's fights."""

        def try_out(kernel: "Kernel") -> None:
            Runner(self.routine, kernel, self._new_records).call(*self._arguments(trial))

        assert self._kernel
        with suppress(CannotCompileError):  # as for a formula that is nested too deep to copy
            self._kernel = self._kernel.fitted(self._new_records(), try_out)
            self._per_thread = threading.local()

    def play(self, fights: range) -> Tally:
        own = self._per_thread
        if not hasattr(own, "runner"):
            own.runner = Runner(self.routine, self._kernel, self._new_records)
        runner: Runner = own.runner
        runner.reset("tally")
        runner.call(*self._arguments(fights), lasting=False)
        tally: Tally = runner.read("tally")
        return tally

    def play_in_batches(self, fights: range, batch: int, jobs: int) -> Iterator[Tally]:
        """A tally for each batch, in order. Few are under way at once, so memory stays flat."""
        batches = (fights[start : start + batch] for start in range(0, len(fights), batch))
        if jobs == 1 or not self.is_threaded:
            yield from map(self.play, batches)
            return
        threads = Threads(jobs)
        try:
            yield from in_order((threads.submit(self.play, each).result for each in batches), jobs)
        finally:
            threads.stop()

    def _arguments(self, fights: range) -> tuple[int, ...]:
        return fights.start, len(fights)

    def _new_records(self) -> tuple[object, ...]:
        return self.opening, self.blank()
