"""What is asked of the odds, and what they answer."""

from dataclasses import dataclass
from typing import NamedTuple

from affray.analysis.runner import Engine

USUAL_MEMORY = 2 * 10**9


class Method(NamedTuple):
    fights: int | None  # None for as many as the budget allows
    engine: Engine
    jobs: int
    seed: int
    exact: bool = False  # whether nothing else will do
    memory: int = USUAL_MEMORY  # bytes, for an exact answer
    within: float | None = None  # half the 95% interval to simulate to, in the lab
    scheduler: str | None = None  # the address of a cluster, for the lab
    effort: int | None = None  # playouts a choice, in place of the encounter's


@dataclass(frozen=True)
class FighterOdds:
    name: str
    side: str
    dealt: float  # health taken from others, on average
    taken: float
    falls: float  # the chance
    health: float  # left at the end, on average, with the fallen at 0
    max_health: int


@dataclass(frozen=True)
class Measured:
    method: str
    engine: str
    wins: dict[str, float]
    draw: float
    casualties: dict[str, float]  # by side, the chance that any of it falls
    error: float  # half of the widest 95% interval
    intervals: dict[str, tuple[float, float]]  # by side
    fights: int  # 0 when exact
    seconds: float  # without start-up and compiling
    seed: int | None
    rounds: float  # on average
    lengths: dict[int, float]  # the chance to end in each round; 1000 stands for any later too
    fighters: list[FighterOdds]
    notes: list[str]


def is_harmless(odds: Measured) -> bool:
    """Whether every fight is a draw in which nobody is hurt."""
    return odds.draw == 1 and not any(me.taken for me in odds.fighters)
