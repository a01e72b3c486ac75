"""A combat engine for homebrew tabletop and forum role-playing games.

The names here are public, and so are those of `affray.engine`. All else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from affray.api import check, describe, list_systems, new, odds, roll, roll_odds, run, sweep
    from affray.encounter.encounter import Encounter
    from affray.encounter.loading import load
    from affray.errors import (
        AffrayError,
        AmbiguousCommandError,
        IllegalCommandError,
        InvalidCommandError,
    )
    from affray.referee.fight import Fight
    from affray.report.dice import DiceOdds, DiceRoll
    from affray.report.odds import Odds
    from affray.report.story import Story
    from affray.report.sweep import Sweep

__all__ = [
    "AffrayError",
    "AmbiguousCommandError",
    "DiceOdds",
    "DiceRoll",
    "Encounter",
    "Fight",
    "IllegalCommandError",
    "InvalidCommandError",
    "Odds",
    "Story",
    "Sweep",
    "check",
    "describe",
    "list_systems",
    "load",
    "new",
    "odds",
    "roll",
    "roll_odds",
    "run",
    "sweep",
]


def __getattr__(name: str) -> object:
    """Import on first use, so that `affray --help` loads none of it."""
    if name in __all__:
        for home in ("errors", "api", "referee.fight"):
            if found := getattr(import_module(f"affray.{home}"), name, None):
                return found
    raise AttributeError(f"module 'affray' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
