"""Team fights made at random from the sheets of the examples, with their numbers varied."""

import random
import tomllib
from collections.abc import Iterator
from importlib.resources import files

import affray
from baseline import seated, team

_EXAMPLES = {
    "adaptation": ("duel", "fog", "storm"),
    "celestial": ("arms", "duel", "evening", "talents"),
    "micle": ("duel", "forms", "titans"),
    "realms": ("classes", "duel"),
}
_VARIED = {"strength", "speed", "power", "agility", "sense", "health", "attributes", "abilities"}
_LEFT_OUT = {"side", "count", "tactics", "position", "checks"}
_HAS_A_LINE = ("celestial", "micle")


def close_fights(game: str, seed: int) -> Iterator[dict]:
    """Fights of two to four a side, in which the first release gives each side 25% or more."""
    lots, sheets = random.Random(f"{game} {seed}"), _sheets(game)
    while True:
        fighters = []
        for side, front, back in (("red", 0, -20), ("blue", 30, 50)):
            for number in range(lots.randint(2, 4)):
                sheet = _varied(lots.choice(sheets), lots)
                sheet |= {"name": f"{sheet['name']} {side[0]}{number}", "side": side}
                if game in _HAS_A_LINE:
                    sheet["position"] = lots.choice((front, front, back))
                fighters.append(sheet)
        tables = {"system": game, "fighters": fighters}
        try:
            odds = affray.odds(seated(tables, "red", "blue"), fights=200, seed=0, jobs=1)
        except affray.AffrayError:  # a varied number is past what the game allows
            continue
        if min(odds.wins.values()) >= 0.25:
            yield tables


def _sheets(game: str) -> list[dict]:
    folder = files(f"affray.systems.{game}") / "examples"
    examples = [tomllib.loads((folder / f"{name}.toml").read_text()) for name in _EXAMPLES[game]]
    return [sheet for tables in (team(game), *examples) for sheet in tables["fighters"]]


def _varied(sheet: dict, lots: random.Random) -> dict:
    def vary(value):
        if isinstance(value, dict):
            return {key: vary(each) for key, each in value.items()}
        return round(value * lots.uniform(0.75, 1.25))

    kept = {key: value for key, value in sheet.items() if key not in _LEFT_OUT}
    return {key: vary(value) if key in _VARIED else value for key, value in kept.items()}
