"""The odds of a series: whether the party comes through, where it fails, and what it has left."""

from collections.abc import Iterator, Sequence

from affray.analysis.results import Measured, MemberOdds, StageOdds
from affray.reports.layout import Table, bar, percent
from affray.reports.result import CsvRow
from affray.words import listing, plural

_BAR_WIDTH = 20

_MOST_POOL_COLUMNS = 3


def party_side(odds: Measured) -> str:
    return odds.fighters[0].side


def fails_at(stage: StageOdds, side: str) -> float:
    """The chance that the series ends at this fight, with a loss or a draw."""
    return stage.reached * (1 - stage.wins[side])


def series_verdict(odds: Measured) -> str:
    side = party_side(odds)
    worst = max(odds.stages, key=lambda stage: fails_at(stage, side))
    fights = (
        "its one fight" if len(odds.stages) == 1 else f"all {plural(len(odds.stages), 'fight')}"
    )
    verdict = f"Side {side} comes through {fights} {percent(odds.wins[side])} of the time."
    if len(odds.stages) == 1 or fails_at(worst, side) < 1e-9:
        return verdict
    return f"{verdict} It fails most often at {worst.name}."


def stage_table(odds: Measured) -> list[Table]:
    side = party_side(odds)
    rows: list[tuple[str, ...]] = [("Fight", "", "reached", "won, if so", "fails here", "rounds")]
    for stage in odds.stages:
        figures = (percent(stage.wins[side]), percent(fails_at(stage, side)), f"{stage.rounds:.1f}")
        shown = figures if stage.reached else ("",) * len(figures)
        rows.append((stage.name, bar(stage.reached, _BAR_WIDTH), percent(stage.reached), *shown))
    return [Table(rows, "<<>>>>", indent="")]


def moments_of(stages: Sequence[StageOdds]) -> Iterator[tuple[str, list[MemberOdds]]]:
    """The party after each fight that it has won and after each rest, with a label."""
    for stage in stages:
        if stage.rests and stage.before:
            rests = listing(kind.replace("_", " ") for kind in stage.rests)
            yield f"{rests} rest before {stage.name}", stage.before
        if stage.after:
            yield f"after {stage.name}", stage.after


def supplies_table(odds: Measured) -> list[Table]:
    """What the party has left, on average. A pool that nobody spends is left out."""
    moments = list(moments_of(odds.stages))
    everyone = [member for _, members in moments for member in members]
    pools = spent_pools(everyone)
    has_columns = len(pools) <= _MOST_POOL_COLUMNS
    headings = [pool.replace("_", " ") for pool in pools] if has_columns else ["not full"]
    rows: list[tuple[str, ...]] = [("What is left", "", "standing", "health", *headings)]
    for label, members in moments:
        for index, me in enumerate(members):
            left = {pool: f"{n:.1f} of {size}" for pool, (n, size) in me.pools.items()}
            named = ", ".join(f"{left[it]} {it.replace('_', ' ')}" for it in spent_pools([me]))
            cells = [left.get(pool, "") for pool in pools] if has_columns else [named]
            health = f"{me.health:.1f} of {me.max_health}"
            rows.append(("" if index else label, me.name, percent(me.standing), health, *cells))
    alignment = "<<>>" + (">" * len(pools) if has_columns else "<")
    return [Table(rows, alignment, indent="")] if moments else []


def toll_table(odds: Measured) -> list[Table]:
    """How often anyone of the party, and each of them, drops or is lost."""
    side, party = party_side(odds), {me.name for me in odds.stages[0].before}
    rows = [("Over the whole series", "drops", "ends dead or out")]
    if len(party) > 1:
        rows.append(("anyone of the party", percent(odds.drops[side]), percent(odds.deaths[side])))
    for me in odds.fighters:
        if me.name in party and me.drops is not None and me.dies is not None:
            rows.append((me.name, percent(me.drops), percent(me.dies)))
    return [Table(rows, "<>>", indent="")]


def spent_pools(members: Sequence[MemberOdds]) -> list[str]:
    pools = (pool for me in members for pool in me.pools.items())
    return list(dict.fromkeys(name for name, (left, size) in pools if left < size - 0.05))


def share_left(members: Sequence[MemberOdds], pool: str) -> float:
    """How much of a pool, or of "health", the whole party has."""
    amounts = [
        ({"health": (me.health, me.max_health)} | me.pools).get(pool, (0, 0)) for me in members
    ]
    return sum(left for left, _ in amounts) / max(1, sum(size for _, size in amounts))


def series_rows(odds: Measured) -> Iterator[CsvRow]:
    """A row for each member of the party, after each fight."""
    side = party_side(odds)
    pools = list(dict.fromkeys(name for it in odds.stages for me in it.after for name in me.pools))
    yield ["stage", "reached", "wins", "draw", "rounds", "fighter", "standing", "health", *pools]
    for stage in odds.stages:
        start = stage.name, stage.reached, stage.wins[side], stage.draw, stage.rounds
        yield from [start] * (not stage.after)
        for me in stage.after:
            left = (me.pools[pool][0] if pool in me.pools else "" for pool in pools)
            yield [*start, me.name, me.standing, me.health, *left]
