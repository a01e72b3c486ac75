"""The default tactics and the team examples of the first release, as a baseline to beat.

The tactics are as they were at commit 0937c34, apart from the names of what they import. Each game
is added again as NAME-baseline, with a setting that says which sides play by them.
"""

import tomllib
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from pydantic import create_model

import affray
from affray.engine import HOUSE_RULE, setting

GAMES = ("adaptation", "celestial", "micle", "realms")


def team(game: str) -> dict:
    """The tables of a game's team example, as it was."""
    return tomllib.loads(Path(__file__).with_name(f"{game}.toml").read_text("utf-8"))


def seated(tables: dict, *old: str, changes: dict | None = None) -> affray.Encounter:
    """The encounter, with the `old` sides playing by the first release's default tactic."""
    sides = list(dict.fromkeys(fighter["side"] for fighter in tables["fighters"]))
    bits = sum(1 << sides.index(side) for side in old)
    own = {"system": f"{tables['system']}-baseline"}
    return affray.load(tables | own, {"rules.old_sides": bits} | (changes or {}))


def _add(game: str) -> None:
    system = import_module(f"affray.systems.{game}").SYSTEM
    old, new = import_module(f"baseline.{game}").tactic, system.tactic

    def tactic(fight, me):
        return old(fight, me) if fight.rules.old_sides >> me.side & 1 else new(fight, me)

    old_sides = int, setting(0, HOUSE_RULE, "A bit for each side that plays as it used to.")
    settings = create_model("Settings", __base__=system.settings, old_sides=old_sides)
    affray.add_system(replace(system, name=f"{game}-baseline", settings=settings, tactic=tactic))


for each in GAMES:
    _add(each)
