"""What a fight costs: who drops, who dies, and how pools end. Reading it runs on either engine."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple

from affray.analysis.results import Measured
from affray.engine.fighter import Fighter, Pool
from affray.engine.state import AnyFight
from affray.engine.wear import carries_pool


class Cost(IntEnum):
    DROPS = 0
    DIES = 1
    SIDE_DROPS = 2
    SIDE_DIES = 3
    SPENDS = 4  # what a pool lacks, so points that were paid and then regained do not count


class Gauge(NamedTuple):
    """One number to average over the ends of fights."""

    cost: int
    whose: int  # a fighter's id, or a side
    pool: int = 0


@dataclass(slots=True)
class Gauges:
    """All that is read at the ends of one fight."""

    each: list[Gauge] = field(default_factory=list)
    uncounted: list[int] = field(default_factory=list)  # ids whose fall is not held to their side


def gauges_for(fight: AnyFight) -> Gauges:
    """Those that can tell anything. Where nobody can be down, to fall is to drop and to die."""
    gauges = fall_gauges(fight) if fight.system.has_downs else []
    for me in fight.fighters:
        kept = (i for i, pool in enumerate(me.pools) if pool.size and carries_pool(fight, i))
        gauges += [Gauge(Cost.SPENDS, me.id, index) for index in kept]
    return Gauges(gauges)


def fall_gauges(fight: AnyFight) -> list[Gauge]:
    """Whether each fighter drops and dies, and whether anyone of each side does."""
    sides = sorted({me.side for me in fight.fighters})
    own = [Gauge(cost, me.id) for me in fight.fighters for cost in (Cost.DROPS, Cost.DIES)]
    return own + [Gauge(cost, side) for side in sides for cost in (Cost.SIDE_DROPS, Cost.SIDE_DIES)]


def read_gauge(fight: AnyFight, gauges: Gauges, index: int) -> int:
    gauge = gauges.each[index]
    if gauge.cost == Cost.SPENDS:
        pool: Pool = fight.fighters[gauge.whose].pools[gauge.pool]
        return pool.size - pool.left
    if gauge.cost <= Cost.DIES:
        return int(has_paid(fight.fighters[gauge.whose], gauge.cost == Cost.DIES))
    for me in fight.fighters:
        is_hit = me.side == gauge.whose and has_paid(me, gauge.cost == Cost.SIDE_DIES)
        if is_hit and me.id not in gauges.uncounted:
            return 1
    return 0


def has_paid(me: Fighter, with_life: bool) -> bool:
    """Whether a fighter is out; or unless `with_life`, has ever fallen."""
    return me.has_fallen and not me.is_down if with_life else me.has_fallen or me.has_risen


def with_toll(
    odds: Measured, opening: AnyFight, gauges: Gauges, changes: Sequence[float]
) -> Measured:
    """The odds, with what follows from the mean change of each gauge."""
    means = {
        gauge: max(0.0, change + (gauge.cost != Cost.SPENDS) * read_gauge(opening, gauges, index))
        for index, (gauge, change) in enumerate(zip(gauges.each, changes, strict=True))
    }
    fighters = [
        replace(
            own,
            drops=means.get(Gauge(Cost.DROPS, me.id), own.falls),
            dies=means.get(Gauge(Cost.DIES, me.id), own.falls),
            spent={
                pool.name: means[gauge]
                for index, pool in enumerate(me.pools)
                if (gauge := Gauge(Cost.SPENDS, me.id, index)) in means
            },
        )
        for me, own in zip(opening.fighters, odds.fighters, strict=True)
    ]
    sides = list(enumerate(odds.casualties.items()))
    drops, deaths = (
        {side: means.get(Gauge(cost, index), chance) for index, (side, chance) in sides}
        for cost in (Cost.SIDE_DROPS, Cost.SIDE_DIES)
    )
    return replace(odds, fighters=fighters, drops=drops, deaths=deaths)
