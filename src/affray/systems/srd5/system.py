"""Making a System of the fifth edition's rules, or of a table's changes to them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from affray.engine import System
from affray.engine.system import Bestiary, SystemFactory
from affray.systems.custom import SYSTEM as SIMPLEST
from affray.systems.custom.doubts import doubts_about_rules
from affray.systems.custom.language.declaration import GameKeys
from affray.systems.custom.system import make_system
from affray.systems.srd5.rating import rating
from affray.systems.srd5.reference import AUTHOR, RULES, TITLE

_HERE = Path(__file__).parent


def _make(game: GameKeys) -> System:
    return _as_srd5(make_system(game))


def _stock() -> dict[str, dict[str, Any]]:
    from affray.systems.srd5.stock import monsters

    return monsters()


def _read(text: str) -> list[Any]:
    from affray.systems.srd5.importer.rosters import monsters_in

    return monsters_in(text)


def _as_srd5(system: System) -> System:
    return replace(
        system,
        name="srd5",
        rules=RULES,
        examples=_HERE / "examples",
        factory=_FACTORY,
        bestiary=Bestiary(_stock, ("class", "attacks"), _read),
        rating=rating,
    )


_FACTORY = SystemFactory(GameKeys, _make, doubts_about_rules, _HERE / "rules" / "heroes.toml")

# It only stands in until an encounter is read, as checking all of the rules takes a while.
SYSTEM = replace(_as_srd5(SIMPLEST), title=TITLE, author=AUTHOR)
