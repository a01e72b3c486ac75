"""Compiling every game's kernels in the background, so that no first answer waits for one."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from affray.analysis.best.searcher import Searcher
from affray.analysis.best.solver import best_play_runner
from affray.analysis.exact.solver import exact_runner
from affray.analysis.progress import Progress
from affray.analysis.runner import Engine
from affray.analysis.simulate.simulator import Simulator
from affray.encounter.encounter import fights_of, opening_of
from affray.encounter.loader import load
from affray.encounter.registry import examples_of, find_system, system_names
from affray.engine.state import AnyFight
from affray.web.worker import become_a_worker

_Compiler = Callable[[AnyFight, Engine, Progress], object]
# Each of these compiles one kind of kernel. They are in the order in which the pages need them.
_COMPILERS: tuple[_Compiler, ...] = (
    lambda opening, engine, progress: Simulator(opening, 0, engine, progress),
    exact_runner,
    best_play_runner,
    Searcher,
)


def warm_kernels(rules: list[Path]) -> None:
    """Compile every kernel, in a process of its own. A broken game is left for a job to report."""
    become_a_worker(rules)
    openings = []
    for opening in _openings():  # the first kernel does not wait until every example is read
        openings.append(opening)
        _try_to_compile(_COMPILERS[0], opening)
    for compile_for in _COMPILERS[1:]:
        for opening in openings:
            _try_to_compile(compile_for, opening)


def _openings() -> Iterator[AnyFight]:
    """One example for each game, kind of turn order and kind of ground, as those share kernels."""
    seen = set()
    for system in system_names():
        with suppress(Exception):
            for encounter in map(load, examples_of(find_system(system))):
                opening = opening_of(fights_of(encounter)[0])
                if (kind := (system, type(opening.order), type(opening.ground))) not in seen:
                    seen.add(kind)
                    yield opening


def _try_to_compile(compile_for: _Compiler, opening: AnyFight) -> None:
    with suppress(Exception):
        compile_for(opening, "compiled", Progress())
