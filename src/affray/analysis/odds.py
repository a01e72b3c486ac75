"""Who wins, and how, from many simulated fights."""

import time
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from affray.analysis.playing import Tally
from affray.analysis.progress import Progress
from affray.analysis.simulator import Engine, Simulator
from affray.analysis.stalemate import Watch, is_stalemate, why_stuck
from affray.encounter.encounter import Encounter
from affray.engine.flow import act, advance, begin
from affray.engine.state import AnyFight
from affray.engine.tactics import choose
from affray.words import listing, plural

USUAL_FIGHTS = 1_000_000
_Z = 1.959964  # for 95%

# Work worth a few seconds. It is counted, not timed, so that a seed gives one answer everywhere.
_BUDGETS: dict[Engine, int] = {"compiled": 500_000_000, "interpreted": 500_000}
_BATCHES_A_BUDGET = 100
_MOST_SHARES = 100  # so that each point of a large sweep still has some 10,000 fights
_MOST_REPLAYED = 20_000  # actions times fighters, to find out why a fight was drawn


class Method(NamedTuple):
    fights: int | None  # None for as many as the budget allows
    engine: Engine
    jobs: int
    seed: int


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
    error: float  # half of the widest 95% interval
    intervals: dict[str, tuple[float, float]]  # by side
    fights: int
    seconds: float  # without start-up and compiling
    seed: int
    rounds: float  # on average
    lengths: dict[int, float]  # the chance to end in each round; 1000 stands for any later too
    fighters: list[FighterOdds]
    notes: list[str]


def interval(count: int, fights: int) -> tuple[float, float]:
    """Wilson's 95% interval, which has width even when every fight went one way."""
    share, spread = count / fights, _Z * _Z / fights
    centre = (share + spread / 2) / (1 + spread)
    half = sqrt(spread * share * (1 - share) + spread * spread / 4) / (1 + spread)
    return centre - half if count else 0.0, centre + half if count < fights else 1.0


def simulate(encounter: Encounter, method: Method, progress: Progress, share: int = 1) -> Measured:
    """`share` is among how many such calls the usual effort is divided."""
    fights, engine, jobs, seed = method
    simulator = Simulator(encounter, seed, engine, progress)
    budget, began = _BUDGETS[simulator.engine] // min(share, _MOST_SHARES), time.perf_counter()

    tally = simulator.blank()
    pilot = min(fights or USUAL_FIGHTS, 1000)
    while tally.fights < pilot and _work(tally) < budget // _BATCHES_A_BUDGET:
        tally.add(simulator.play(range(tally.fights, min(pilot, 2 * tally.fights + 1))))
    affordable = max(tally.fights, _two_figures(budget * tally.fights // _work(tally)))
    total = fights or min(USUAL_FIGHTS // min(share, _MOST_SHARES), affordable)

    harmless = tally.draws == tally.fights and not any(tally.taken)
    hopeless = harmless and is_stalemate(simulator.opening.state)
    if hopeless and (fights is None or fights > affordable):
        total = tally.fights
    batch = max(1, min(affordable // _BATCHES_A_BUDGET, total // (4 * jobs)))
    for more in simulator.play_in_batches(range(tally.fights, total), batch, jobs):
        tally.add(more)
        progress.played(tally.fights, total)
    seconds = time.perf_counter() - began

    notes = []
    if hopeless:
        notes = ["Nobody can be hurt, whatever the dice.", *why_stuck(simulator.opening.state)]
    elif tally.draws * 100 >= tally.fights:
        notes = _why_drawn(simulator, tally.a_draw)
    notes += _idle_orders(simulator.opening.state, tally)
    return _measured(encounter, simulator, tally, seconds, seed, notes)


def _work(tally: Tally) -> int:
    """An action costs more in a crowd, where there are more targets to look over."""
    return max(1, tally.actions, tally.rounds) * (8 + len(tally.falls))


def _two_figures(number: int) -> int:
    return int(str(number)[:2].ljust(len(str(number)), "0"))


def _idle_orders(fight: AnyFight, tally: Tally) -> list[str]:
    """Entries that were passed over every time: the user may think that these odds include them."""
    idle: dict[str, list[str]] = {}
    for me, taken in zip(fight.fighters, tally.orders_taken, strict=True):
        for order in me.tactics.orders:
            if 0 < order.bit < taken and not order.bit & taken:
                idle.setdefault(order.text, []).append(me.name)
    return [f"`{text}` was never legal for {listing(names, 'or')}." for text, names in idle.items()]


def _why_drawn(simulator: Simulator, number: int) -> list[str]:
    fight, watch = simulator.opening.restore(), Watch()
    fight.dice.turn_to(number)  # type: ignore[attr-defined]
    begin(fight)
    limit = f"A fight is a draw after {plural(fight.rules.max_rounds, 'round')} (rules.max_rounds)."
    for _ in range(_MOST_REPLAYED // len(fight.fighters)):
        if not advance(fight):
            break
        if watch.sees_stalemate(fight):
            when = f"In one drawn fight, nobody could be hurt from round {fight.round} on."
            return [when, *why_stuck(fight)]
        act(fight, choose(fight))
    if not any(fighter.standing for fighter in fight.fighters):
        return ["In one drawn fight, the last fighters fell together."]
    return [limit, *why_stuck(fight)] if watch.quiet_rounds >= 10 else [limit]


def _measured(
    encounter: Encounter,
    simulator: Simulator,
    tally: Tally,
    seconds: float,
    seed: int,
    notes: list[str],
) -> Measured:
    fights, wins = tally.fights, dict(zip(encounter.sides, tally.wins, strict=True))
    intervals = {side: interval(count, fights) for side, count in wins.items()}
    return Measured(
        method="simulated",
        engine=simulator.engine,
        wins={side: count / fights for side, count in wins.items()},
        draw=tally.draws / fights,
        error=max(high - low for low, high in intervals.values()) / 2,
        intervals=intervals,
        fights=fights,
        seconds=seconds,
        seed=seed,
        rounds=tally.rounds / fights,
        lengths={length: count / fights for length, count in enumerate(tally.lengths) if count},
        fighters=[
            FighterOdds(
                name=me.name,
                side=encounter.sides[me.side],
                dealt=tally.dealt[me.id] / fights,
                taken=tally.taken[me.id] / fights,
                falls=tally.falls[me.id] / fights,
                health=tally.health[me.id] / fights,
                max_health=me.max_health,
            )
            for me in simulator.opening.state.fighters
        ],
        notes=notes,
    )
