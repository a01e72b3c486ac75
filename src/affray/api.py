"""The verbs that `import affray` offers. The command line calls the same ones."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from affray.analysis.odds import Method, simulate
from affray.analysis.progress import Progress
from affray.analysis.simulator import Engine, all_cores
from affray.analysis.sweep import Varying, sweep_over
from affray.dice.recorded import read_faces
from affray.encounter.encounter import Encounter
from affray.encounter.loading import Changes, Source, load, open_document
from affray.encounter.overrides import read_overrides
from affray.encounter.registry import find_system, system_names
from affray.engine.keys import read_number
from affray.errors import AffrayError
from affray.referee.story import play_out
from affray.report.odds import Odds
from affray.report.reference import reference_text
from affray.report.starter import starter
from affray.report.story import Story
from affray.report.sweep import Sweep
from affray.words import quoted, suggest

_MOST_FIGHTS = 10**12
_MOST_JOBS = 1024
_ENGINES = ("compiled", "interpreted")


def odds(
    encounter: Encounter | Source,
    *,
    fights: int | None = None,
    engine: Engine = "compiled",
    jobs: int | None = None,
    seed: int | None = None,
) -> Odds:
    """Who wins, and how. Without `fights` it plays a million, or fewer if they are long."""
    return measure(encounter, method_of(fights, engine, jobs, seed), Progress())


def measure(encounter: Encounter | Source, method: Method, progress: Progress) -> Odds:
    return Odds(**vars(simulate(_loaded(encounter), method, progress)))


def sweep(
    source: Source,
    vary: Varying,
    *,
    set: Changes = (),
    fights: int | None = None,
    engine: Engine = "compiled",
    jobs: int | None = None,
    seed: int | None = None,
) -> Sweep:
    """The odds for each value of some paths, as `{"Kai.speed": range(20, 40)}` or as `--vary`."""
    return measure_each(source, vary, set, method_of(fights, engine, jobs, seed), Progress())


def measure_each(
    source: Source, vary: Varying, changes: Changes, method: Method, progress: Progress
) -> Sweep:
    return Sweep(sweep_over(open_document(source), read_overrides(changes), vary, method, progress))


def method_of(fights: int | None, engine: Engine, jobs: int | None, seed: int | None) -> Method:
    if engine not in _ENGINES:
        raise AffrayError(f"there is no engine {quoted(engine)}", suggest(str(engine), _ENGINES))
    jobs = _option("jobs", jobs, 1, _MOST_JOBS) or all_cores()
    return Method(_option("fights", fights, 1, _MOST_FIGHTS), engine, jobs, _seed(seed))


def run(
    encounter: Encounter | Source,
    *,
    seed: int | None = None,
    dice: str | Iterable[int | str] = (),
    rounds: int | None = None,
    reveal: bool = False,
) -> Story:
    """Play one fight by its tactics.

    `dice` are the first faces, in the order that they are rolled. `reveal` shows hidden rolls.
    """
    rounds = _option("rounds", rounds, 1, _MOST_FIGHTS)
    return Story(
        **vars(play_out(_loaded(encounter), _seed(seed), read_faces(dice), rounds, reveal))
    )


def check(source: Source) -> list[str]:
    """What is wrong with an encounter: its first error, or nothing. `load` raises it instead."""
    try:
        load(source)
    except AffrayError as error:
        return [str(error)]
    return []


def list_systems() -> list[str]:
    return system_names()


def describe(system: str) -> str:
    """A system's rules, sheet keys, commands and settings."""
    return reference_text(find_system(system))


def new(system: str, path: str | os.PathLike[str]) -> Path:
    """Write a commented encounter that runs as it is. It never replaces a file."""
    text, file = starter(find_system(system)), Path(path)
    try:
        with file.open("x", encoding="utf-8") as stream:
            stream.write(text)
    except FileExistsError:
        raise AffrayError("it already exists", "Give another name.", place=str(file)) from None
    except OSError as error:
        cause = f"cannot write it: {error.strerror}"
        raise AffrayError(cause, "Check the folder.", place=str(file)) from None
    return file


def _loaded(encounter: Encounter | Source) -> Encounter:
    return encounter if isinstance(encounter, Encounter) else load(encounter)


def _option(name: str, value: int | None, low: int, high: int) -> int | None:
    try:
        return None if value is None else read_number(value, low, high)
    except AffrayError as error:
        error.place = name
        raise


def _seed(given: int | None) -> int:
    """A short one if none is given, so that it is easy to type again."""
    seed = _option("seed", given, -(2**63), 2**64 - 1)
    return secrets.randbelow(1_000_000) if seed is None else seed
