"""A combat engine for homebrew tabletop and forum role-playing games.

The names here are public, and so are those of `affray.engine`. All else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from affray.api import (
        check,
        describe,
        list_systems,
        new,
        odds,
        odds_by_turn,
        roll,
        roll_odds,
        run,
        sweep,
        verify,
    )
    from affray.encounter.encounter import Encounter
    from affray.encounter.loading import load
    from affray.errors import (
        AffrayError,
        AmbiguousCommandError,
        IllegalCommandError,
        InvalidCommandError,
        MissingFaceError,
        StaleFightError,
    )
    from affray.fight import Fight, View
    from affray.report.course import OddsByTurn
    from affray.report.dice import DiceOdds, DiceRoll
    from affray.report.odds import Odds
    from affray.report.posts import Post
    from affray.report.story import Story
    from affray.report.sweep import Sweep
    from affray.report.verified import Verification

__all__ = [
    "AffrayError",
    "AmbiguousCommandError",
    "DiceOdds",
    "DiceRoll",
    "Encounter",
    "Fight",
    "IllegalCommandError",
    "InvalidCommandError",
    "MissingFaceError",
    "Odds",
    "OddsByTurn",
    "Post",
    "StaleFightError",
    "Story",
    "Sweep",
    "Verification",
    "View",
    "check",
    "describe",
    "list_systems",
    "load",
    "new",
    "odds",
    "odds_by_turn",
    "roll",
    "roll_odds",
    "run",
    "sweep",
    "verify",
]


def __getattr__(name: str) -> object:
    """Import on first use, so that `affray --help` loads none of it."""
    if name in __all__:
        for home in ("errors", "fight", "api"):
            if found := getattr(import_module(f"affray.{home}"), name, None):
                return found
    raise AttributeError(f"module 'affray' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
