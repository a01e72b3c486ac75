"""A combat engine for homebrew tabletop and forum role-playing games.

The names here are public, and so are those of `affray.engine`. All else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from affray.api import (
        add_system,
        check,
        describe,
        list_systems,
        new,
        odds,
        odds_by_turn,
        roll,
        roll_check,
        roll_odds,
        run,
        solve,
        verify,
    )
    from affray.encounter.encounter import Encounter
    from affray.encounter.loader import load
    from affray.errors import (
        AffrayError,
        AmbiguousCommandError,
        IllegalCommandError,
        InvalidCommandError,
        MissingFaceError,
        Notice,
        StaleFightError,
        Stopped,
    )
    from affray.fight import Fight, View
    from affray.lab import audit, builds, coach, matchups, report, sweep, tune, weigh
    from affray.referee.narration import Line
    from affray.referee.statuses import Status
    from affray.referee.views.options import Option
    from affray.reports.best import BestPlay, Hint
    from affray.reports.check_roll import CheckRoll
    from affray.reports.dice import DiceOdds, DiceRoll
    from affray.reports.lab.audit import Audit
    from affray.reports.lab.coaching import Coaching
    from affray.reports.lab.matchup_sweep import MatchupSweep
    from affray.reports.lab.matchups import Builds, Matchups
    from affray.reports.lab.page import Report
    from affray.reports.lab.range_tuning import RangeTuning
    from affray.reports.lab.sweep import Sweep
    from affray.reports.lab.tuning import Tuning
    from affray.reports.lab.weights import Weights
    from affray.reports.odds import Odds
    from affray.reports.odds_by_turn import OddsByTurn
    from affray.reports.posted import Posted
    from affray.reports.posts import Post
    from affray.reports.story import Story
    from affray.reports.verification import Verification

__all__ = [
    # Encounters and games
    "load", "check", "new", "Encounter", "list_systems", "describe", "add_system",
    # Each function, followed by its result
    "roll", "DiceRoll", "roll_odds", "DiceOdds", "run", "Story", "odds", "Odds",
    "solve", "BestPlay", "odds_by_turn", "OddsByTurn", "verify", "Verification",
    "sweep", "Sweep", "weigh", "Weights", "tune", "Tuning", "RangeTuning",
    "matchups", "Matchups", "MatchupSweep", "builds", "Builds", "coach", "Coaching",
    "audit", "Audit", "report", "Report", "roll_check", "CheckRoll",
    # A refereed fight
    "Fight", "View", "Hint", "Post", "Posted", "Line", "Option", "Status",
    # Errors and warnings
    "AffrayError", "InvalidCommandError", "AmbiguousCommandError", "IllegalCommandError",
    "MissingFaceError", "StaleFightError", "Stopped", "Notice",
]  # fmt: skip


def _import_on_use(name: str) -> object:
    """Import on first use, so that `affray --help` loads none of it."""
    if name in __all__:
        for home in ("errors", "encounter.loader", "fight", "api", "lab"):
            if found := getattr(import_module(f"affray.{home}"), name, None):
                return found
    raise AttributeError(f"module 'affray' has no attribute '{name}'")


if not TYPE_CHECKING:  # a type checker that saw it would let any misspelt name pass
    __getattr__ = _import_on_use


def __dir__() -> list[str]:
    return __all__
