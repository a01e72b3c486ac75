"""The system that a document names, and the game that it brings for it."""

import json
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from affray.encounter.document import Document
from affray.encounter.document_table import DocumentTable
from affray.encounter.extends import table_that_gives, with_game
from affray.encounter.registry import find_system, system_names
from affray.encounter.validation import validate
from affray.engine.schema.keys import Vocabulary
from affray.engine.schema.settings import Settings
from affray.engine.system import System, SystemFactory
from affray.errors import AffrayError
from affray.words import listing

_PACKAGE = Path(__file__).parents[1]
_NEEDS_A_GAME = 'Write its rules under [game], or name their file with game = "rules.toml".'


def system_in(document: Document) -> System:
    """The system that a document names; for a custom one, as made from the document's game."""
    top = DocumentTable(document, (), "", document.tables)
    with top.checking("system"):
        if "system" not in top.table:
            options = listing((f'system = "{name}"' for name in system_names()), "or")
            raise AffrayError("'system' is missing", f"Begin the file with {options}.")
        system = find_system(str(top.table["system"]))
        if system.needs_a_game and "game" not in top.table:
            raise AffrayError(f"a {system.name} encounter needs a game", _NEEDS_A_GAME)
    with top.checking("game"):
        if "game" in top.table and not system.factory:
            raise AffrayError(f"{system.name} has its own rules", "Change them under [rules].")
    if not system.factory:
        return system
    document = _with_whole_game(document, system)
    factory = find_system(str(document.tables["system"])).factory or system.factory
    try:
        return _make_system(factory, json.dumps(document.tables["game"], default=str))
    except AffrayError as error:
        for mistake in error.mistakes:
            table_that_gives(document, mistake.path).blame(mistake)
            if factory.rules and not document.game_files:
                mistake.fix += f' To change only some rules, add extends = "{system.name}".'
        raise


def system_for_game(name: str, game: str) -> System:
    """The system that has this `name` and `game`, as another process made it."""
    system = find_system(name)
    return _make_system(system.factory, game) if system.factory and game else system


def doubts_about_game(document: Document, system: System, rules: Settings) -> list[str]:
    """A warning, with its place, for each rule of a user's own game that may not be meant."""
    if not system.factory or "game" not in document.tables:
        return []
    document, warnings = _with_whole_game(document, system), []
    for doubt in system.factory.doubts(rules):
        table = table_that_gives(document, doubt.path)
        if not Path(table.document.name).is_relative_to(_PACKAGE):  # or the user cannot mend it
            warnings.append(f"{table.place(doubt.path)}: {doubt.cause}. {doubt.fix}")
    return list(dict.fromkeys(warnings))


def _with_whole_game(document: Document, system: System) -> Document:
    return with_game(replace(document, tables={"game": system.name} | document.tables), None)


@lru_cache(maxsize=32)
def _make_system(factory: SystemFactory, game: str) -> System:
    """The system for a game, which is given as JSON so that it can be the cache's key."""
    checked = validate(factory.keys, json.loads(game), Vocabulary((), ()))
    return replace(factory.make(checked), game=game)
