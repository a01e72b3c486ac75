"""The odds of a fight, in the one form that every way of measuring gives."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class FighterOdds:
    """How one fighter fares."""

    name: str
    side: str
    dealt: float  # health taken from others, on average
    taken: float  # health lost, on average
    falls: float  # the chance to be down or out at the end
    health: float  # left at the end, on average, with the fallen at 0
    max_health: int
    drops: float | None = None  # the chance to fall at any time
    dies: float | None = None  # the chance to be out at the end
    spent: dict[str, float] = field(default_factory=dict)  # by pool, how much lower it ends


@dataclass(frozen=True)
class MemberOdds:
    """What one member of a party has left, on average."""

    name: str
    standing: float  # the chance
    health: float  # with the fallen at 0
    max_health: int
    pools: dict[str, tuple[float, int]]  # of those that carry over: what is left, of how much


@dataclass(frozen=True)
class StageOdds:
    """One fight of a series. All but `reached` is for a party that reaches it."""

    name: str
    reached: float
    wins: dict[str, float]
    draw: float
    rounds: float
    rests: list[str]  # that come just before it
    before: list[MemberOdds]  # the party as it begins, once it has rested
    after: list[MemberOdds]  # as it ends, if the party has won


@dataclass(frozen=True)
class SimplePlan:
    """One side's choice of whom to go for, and the odds that it leads to."""

    side: str
    text: str
    tactics: dict[str, list[str]]  # by fighter or group
    wins: dict[str, float]


@dataclass(frozen=True)
class Measured:
    """Who wins and how, and how that was found. Its fields are the JSON keys of `odds`."""

    method: str  # "exact" or "simulated"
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
    unfinished: float = 0  # the part of `draw` that is fights still open at the limit on rounds
    rounds_if_ended: float | None = None  # on average over the other fights; None if there are none
    stages: list[StageOdds] = field(default_factory=list)  # for a series
    drops: dict[str, float] = field(default_factory=dict)  # by side, that any of it ever falls
    deaths: dict[str, float] = field(default_factory=dict)  # by side, that any of it is out
    plans: list[SimplePlan] = field(default_factory=list)  # those that move the result most


def is_harmless(odds: Measured) -> bool:
    """Whether every fight is a draw in which nobody is hurt."""
    return odds.draw == 1 and not any(me.taken for me in odds.fighters)
