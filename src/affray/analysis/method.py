"""How a fight is to be measured: the caller's options, checked."""

import secrets
from typing import NamedTuple

from affray.analysis.runner import Engine
from affray.analysis.threads import all_cores
from affray.engine.schema.keys import read_option, read_seed
from affray.errors import AffrayError
from affray.words import quoted, suggest

_MOST_FIGHTS = 10**12
_MOST_JOBS = 1024
_MOST_GIGABYTES = 10_000
_ENGINES = ("compiled", "interpreted")


class Method(NamedTuple):
    """How the caller wants a fight to be measured."""

    fights: int | None  # how many to simulate; None leaves that, and whether to, to the budget
    engine: Engine
    jobs: int  # threads
    seed: int
    exact: bool = False  # whether only an exact answer will do
    memory: int = 2 * 10**9  # bytes that an exact answer may take
    within: float | None = None  # the margin that the lab simulates to
    scheduler: str | None = None  # the address of a cluster to work on
    effort: int | None = None  # playouts for each choice of best play, in place of the encounter's


def method_of(
    fights: int | None,
    engine: Engine,
    jobs: int | None,
    seed: int | None,
    exact: bool = False,
    memory: float = 2,
) -> Method:
    """Check the options and fill in their defaults. `memory` is in gigabytes."""
    if engine not in _ENGINES:
        raise AffrayError(f"there is no engine {quoted(engine)}", suggest(str(engine), _ENGINES))
    if exact and fights is not None:
        raise AffrayError("exact odds play no fights", "Give either --exact or --fights.")
    if not 0 < memory <= _MOST_GIGABYTES:
        raise AffrayError(f"{memory} GB is no budget", "Give a number such as 4.", place="memory")
    jobs = read_option("jobs", jobs, 1, _MOST_JOBS) or all_cores()
    fights = read_option("fights", fights, 1, _MOST_FIGHTS)
    return Method(fights, engine, jobs, seed_from(seed), exact, round(memory * 1e9))


def seed_from(given: int | None) -> int:
    """The given seed, checked; or a random one that is short enough to type again."""
    seed = read_seed(given)
    return secrets.randbelow(1_000_000) if seed is None else seed
