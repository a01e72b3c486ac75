"""Changing sheets or settings in the middle of a fight, with all the checks that a file gets."""

from collections.abc import Collection
from typing import Any

from affray.encounter.encounter import opening_of
from affray.encounter.stats import lacking_stats
from affray.encounter.tables import Tables, tables_of, unplaced
from affray.engine.commands import Item
from affray.engine.effects import rederive
from affray.engine.fighter import Fighter
from affray.engine.space.moving import make_room
from affray.engine.state import AnyFight
from affray.errors import IllegalCommandError, InvalidCommandError
from affray.referee.gm.ruling import StatLacking
from affray.referee.live_fight import LiveFight, rebuild_encounter
from affray.referee.storage.snapshots import Snapshot, restore, snapshot
from affray.words import fold, look_alike, quoted

# The rules adjust health and pools to a new maximum, and nobody goes back to where they started.
_KEPT_BY_A_FIGHTER = ("health", "max_health", "pools", "position")


def apply_tables(live: LiveFight, tables: Tables) -> None:
    """Carry the fight over to new sheets and settings. Any new fighters have yet to join."""
    old, dice = live.encounter, live.fight.dice
    new = rebuild_encounter(old, tables)
    fight = opening_of(new, dice)
    for before, after in zip(live.fight.fighters, fight.fighters, strict=False):
        _refuse_lost_items(fight, before, after)
    restore(fight, _carried(snapshot(live.fight), snapshot(opening_of(old, dice)), snapshot(fight)))
    fight.log = live.fight.log
    for stat in sorted({*lacking_stats(new)} - {*lacking_stats(old)}):
        fight.note(StatLacking(stat, hidden=True))

    was, now = (unplaced(tables_of(each), fight.system) for each in (old, new))
    rules = {name: value for name, value in now["rules"].items() if value != was["rules"][name]}
    sheets = {
        str(id): table
        for id, table in enumerate(now["fighters"])
        if [table] != was["fighters"][id : id + 1]
    }
    live.encounter, live.fight = new, fight
    live.rules, live.sheets = live.rules | rules, live.sheets | sheets
    live.rows = now["map"]["rows"] if now.get("map") != was.get("map") else live.rows
    for me in reversed(fight.fighters):  # so that it is a latecomer who gives way
        make_room(fight, me)
        rederive(fight, me)
    if not fight.over:
        fight.conclude(fight.system.winner(fight))


def refuse_misspelt_side(live: LiveFight, side: str, how: str) -> None:
    """Raise if a side is new, but looks like one that there is. `how` leads up to its name."""
    sides = live.encounter.sides
    for known in () if fold(side) in map(fold, sides) else sides:
        if look_alike(side, known):
            fix = f"Did you mean {quoted(known)}? For a new side, {how} {side}"
            raise InvalidCommandError(f"there is no side called {quoted(side)}", fix)


def _carried(now: Snapshot, old_opening: Snapshot, new_opening: Snapshot) -> Snapshot:
    """The snapshot `now`, with what the new sheets and settings change."""
    alike = zip(now["fighters"], old_opening["fighters"], new_opening["fighters"], strict=False)
    fighters = [_merged(*each, kept=_KEPT_BY_A_FIGHTER) for each in alike]
    return {**_merged(now, old_opening, new_opening, kept=["fighters"]), "fighters": fighters}


def _merged(now: Any, old_opening: Any, new_opening: Any, kept: Collection[str] = ()) -> Any:
    """`now`, but with the new opening's value wherever the two openings differ.

    The keys in `kept` stay as they are at the top only, as a stat may have the same name.
    """
    if not isinstance(now, dict):
        return now if old_opening == new_opening else new_opening
    merged = dict(now)
    for name in now.keys() & new_opening.keys() - {*kept}:
        merged[name] = _merged(now[name], old_opening[name], new_opening[name])
    return merged


def _refuse_lost_items(fight: AnyFight, before: Fighter, after: Fighter) -> None:
    """Raise if a sheet loses an item, such as a spell, that the fight may hold by its index."""
    parts = (part for command in fight.system.commands for part in command.parts)
    for part in (each for each in parts if isinstance(each, Item)):
        for name, index in part.names(before).items():
            if index not in part.names(after).values():
                raise IllegalCommandError(
                    f"{before.name} cannot lose {name} in the middle of a fight",
                    "Change its numbers instead.",
                )
