"""Saving a live fight in an entry of the log, and restoring it from one."""

from dataclasses import dataclass, field
from typing import Any

from affray.dice.recorded import Nudge
from affray.encounter.encounter import Encounter, system_of
from affray.encounter.tables import tables_of, unplaced
from affray.referee.live_fight import LiveFight, as_it_began, rebuild_encounter
from affray.referee.narration import dice_of, recorded_opening
from affray.referee.posted_steps import EarlyPost
from affray.referee.screen import Screen
from affray.referee.series_state import SeriesState
from affray.referee.storage.snapshots import restore, snapshot

_SHARED_FIELDS = (
    "rules",
    "sheets",
    "rows",
    "screen",
    "removed",
    "autoplayed",
    "turns",
    "series",
    "early",
)


@dataclass(frozen=True)
class SavedState:
    """A LiveFight as an entry keeps it. The fields from `rules` to `turns` are explained there."""

    fight: dict[str, Any]  # a snapshot of the rules' state
    rules: dict[str, Any]
    sheets: dict[str, Any]
    screen: Screen
    removed: tuple[int, ...]
    autoplayed: tuple[int, ...]
    turns: int
    drawn: int  # how many faces have been drawn from the secret
    whims: int  # how many lots random tactics have drawn, from a stream of their own
    nudges: list[Nudge]  # each `gm modify` and `gm force` that still waits for its roll
    rows: list[str] = field(default_factory=list)  # as in a LiveFight
    series: SeriesState = field(default_factory=SeriesState)  # likewise
    early: tuple[EarlyPost, ...] = ()  # likewise


def save_state(live: LiveFight) -> SavedState:
    dice, kept = dice_of(live.fight), {name: getattr(live, name) for name in _SHARED_FIELDS}
    kept |= {"drawn": dice.drawn, "whims": dice.tactic_lots, "nudges": list(dice.nudges)}
    return SavedState(snapshot(live.fight), **kept)


def restore_state(
    state: SavedState, origin: Encounter, secret: bytes, other: LiveFight | None
) -> LiveFight:
    """The live fight that a state was saved from. `origin` is the log's first encounter.

    `other` is any other moment of the same fight. Its encounter is used again if it is the same.
    """
    edits = state.rules, state.sheets, state.rows
    is_same_fight = other and other.series.is_same_fight(state.series)
    if other and is_same_fight and (other.rules, other.sheets, other.rows) == edits:
        encounter = other.encounter
    else:
        encounter = _edited_encounter(as_it_began(origin, state.series), state)
    fight = recorded_opening(encounter, secret)
    restore(fight, state.fight)
    dice = dice_of(fight)
    dice.drawn, dice.tactic_lots, dice.nudges = state.drawn, state.whims, list(state.nudges)
    kept = {name: getattr(state, name) for name in _SHARED_FIELDS}
    return LiveFight(encounter, fight, origin, **kept)


def _edited_encounter(origin: Encounter, state: SavedState) -> Encounter:
    """`origin` with the game master's changes to settings, sheets and the map."""
    if not (state.rules or state.sheets or state.rows):
        return origin
    tables = unplaced(tables_of(origin), system_of(origin))
    sheets = {str(id): table for id, table in enumerate(tables["fighters"])} | state.sheets
    fighters = [sheets[str(id)] for id in range(len(sheets))]
    if state.rows:
        tables["map"]["rows"] = state.rows
    return rebuild_encounter(
        origin, tables | {"rules": tables["rules"] | state.rules, "fighters": fighters}
    )
