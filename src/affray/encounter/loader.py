"""From a file, an example's name or a dict to an Encounter, or to an error with its place."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice
from pathlib import Path
from typing import Any

from affray.encounter.builder import build_fight, draft_of
from affray.encounter.document import Document, document_from, read_document
from affray.encounter.document_table import DocumentTable, top_of
from affray.encounter.encounter import (
    Encounter,
    Stage,
    fighter_tables_of,
    fights_of,
    opening_of,
    source_of,
    system_of,
)
from affray.encounter.extends import with_game
from affray.encounter.fighter_tables import listed_in
from affray.encounter.games import system_in
from affray.encounter.includes import with_named_files
from affray.encounter.overrides import Override, read_overrides
from affray.encounter.registry import find_example, find_system, system_names
from affray.encounter.rosters import is_roster
from affray.encounter.rosters.rows import Spreadsheet
from affray.encounter.rosters.selection import with_rows
from affray.encounter.series import build_series
from affray.encounter.stats import lacking_stats
from affray.encounter.text import path_of
from affray.engine.schema.keys import refuse_unknown
from affray.engine.system import System
from affray.errors import AffrayError, Mistakes, notify
from affray.words import listing, look_alike, quoted, suggest

# What `load` takes: a path, an example's name or tables; and overrides, as a dict or as text.
Source = str | os.PathLike[str] | Mapping[str, Any]
Changes = Mapping[str, object] | Iterable[str]

_TOP_KEYS = ("system", "game", "include", "roster", "rules", "map", "fighters", "stages")
_GAME_KEYS = ("actions", "extends")  # a file of rules alone has one or the other


def load(source: Source, set: Changes = ()) -> Encounter:
    """Read an encounter from a file, a dict, or the name of a bundled example.

    `set` changes values on the way, as `{"Kai.speed": 35}` or `["Kai.speed=35"]`.
    """
    encounter = build(open_document(source), read_overrides(set))
    for text in doubts_about(encounter):
        notify(text)
    return encounter


def load_characters(source: Encounter | Source, set: Changes = ()) -> Encounter:
    """Like `load`, for characters who are not to fight, of whom there may be just one."""
    if isinstance(source, Encounter):
        return fights_of(with_overrides(source, read_overrides(set)) if set else source)[0]
    characters = build(open_document(source), read_overrides(set), to_fight=False)
    for text in _doubts_about_stats(characters):
        notify(text)
    return characters


def doubts_about(encounter: Encounter) -> list[str]:
    """A warning for each thing in an encounter that is allowed, but may not be meant."""
    unplaced = (text for fight in fights_of(encounter) for text in _unused_positions(fight))
    return [*_alike_sides(encounter), *_doubts_about_stats(encounter), *dict.fromkeys(unplaced)]


def _unused_positions(encounter: Encounter) -> list[str]:
    tables = [table for _, table in fighter_tables_of(encounter)]
    on_the_line = [str(it["name"]) for it in tables if it.get("position") and "at" not in it]
    if not (on_the_line and opening_of(encounter).ground.is_a_map):
        return []
    placed = f"{listing(on_the_line)} will be placed by side"
    return [f"{encounter.name}: on a map, `position` has no effect, so {placed}. Give `at`."]


def _doubts_about_stats(encounter: Encounter) -> list[str]:
    """A warning about any stats that count 0 for everyone, as that may be a slip."""
    if not (lacking := lacking_stats(encounter)):
        return []
    names, table = listing(map(quoted, lacking), "or"), system_of(encounter).free_stats[-1]
    return [
        f"{encounter.name}: no sheet has {names}, so {'each' if lacking[1:] else 'it'} counts 0. "
        f"If that is meant, say so under a fighter's {table}: {lacking[0]} = 0."
    ]


def _alike_sides(encounter: Encounter) -> list[str]:
    """A warning for each pair of sides whose names may be one name, mistyped."""
    pairs = (pair for pair in combinations(encounter.sides, 2) if look_alike(*pair))
    return [
        f"{encounter.name}: the sides {quoted(one)} and {quoted(other)} look alike, but they fight "
        "each other. If they are one side, spell them the same."
        for one, other in islice(pairs, 5)
    ]


def as_encounter(encounter: Encounter | Source) -> Encounter:
    """The encounter itself, or the one that a source loads as."""
    return encounter if isinstance(encounter, Encounter) else load(encounter)


def open_document(source: Source, system: str | None = None) -> Document:
    """Read a source, and the files that it names, without checking it as an encounter.

    `system` is only for a roster: a system's name, or an encounter or a game whose rules to use.
    """
    if isinstance(source, Mapping):
        return document_from(source, "the encounter")
    path = path_of(source, "tomllib.loads")
    if not os.path.isfile(path) and isinstance(source, str):
        path = find_example(source) or path
    if not os.path.exists(path):
        has_folder = path.name and os.path.isdir(path.parent)
        nearby = [str(file) for file in path.parent.glob("*.toml")] if has_folder else []
        fix = suggest(str(source), [*system_names(), *nearby])
        raise AffrayError("there is no such file or system", fix, place=str(source))
    if is_roster(path):
        sheet = Spreadsheet.read(path)
        rules = rules_in(system or sheet.system().name)
        tables = {k: v for k, v in rules.tables.items() if k in ("system", "game", "rules")}
        rows = sheet.rows(system_in(rules))
        return with_rows(replace(rules, name=str(source), tables=tables), rows)
    if system is not None:
        raise AffrayError("only a roster needs to be told its system", "Leave that out.")
    return with_named_files(read_document(path, str(source)), path.parent)


def rules_in(name: str) -> Document:
    """A document with the rules that `name` stands for: a system, an encounter or a game's file."""
    if not os.path.isfile(name):
        if ":" in name:
            return open_document(name)
        return Document(name, {"system": find_system(name).name})
    document = read_document(Path(name), name)
    if not is_game_file(name):
        return with_game(document, Path(name).parent)
    maker = next(each for each in system_names() if find_system(each).needs_a_game)
    return with_game(Document(name, {"system": maker, "game": Path(name).name}), Path(name).parent)


def is_game_file(name: str) -> bool:
    """Whether `name` is a file of a game's rules alone, with no system or fighters."""
    if not os.path.isfile(name) or is_roster(Path(name)):
        return False
    keys = read_document(Path(name), name).tables.keys()
    return not keys.isdisjoint(_GAME_KEYS) and keys.isdisjoint(("system", "fighters"))


def system_called(name: str) -> System:
    """The system of this name; or that of an encounter, a template or a game's file."""
    is_a_file = os.path.isfile(name) or ":" in name
    is_a_stand_in = not is_a_file and find_system(name).needs_a_game
    return find_system(name) if is_a_stand_in else system_in(rules_in(name))


def build(
    document: Document,
    overrides: Sequence[Override] = (),
    system: System | None = None,
    stage: Stage | None = None,
    *,
    to_fight: bool = True,
) -> Encounter:
    """Check a document, with overrides, into an encounter. `system` replaces the one it names.

    `stage` is for one fight of a series, whose tables have been taken out of it.
    Characters who are not `to_fight` need no side and no enemy, and their tactics are not read.
    """
    top = top_of(document)
    if top.table.keys() & _GAME_KEYS and "system" not in top.table:
        fix = f'Name it in an encounter, with game = "{Path(document.name).name}".'
        raise AffrayError("these are a game's rules, with no fighters", fix, place=document.name)
    with Mistakes() as mistakes:
        _check_top_keys(top, mistakes)
        system = system or system_in(document)
        if "stages" in top.table and to_fight:
            encounter = build_series(document, overrides, system, mistakes)
        else:
            draft = draft_of(top, listed_in(top), overrides, system, mistakes)
            encounter = build_fight(draft, system, mistakes, stage, to_fight)
    return replace(encounter, _overrides=(*overrides,))


def with_overrides(encounter: Encounter, overrides: Iterable[Override]) -> Encounter:
    """The encounter built again, with these overrides after its own."""
    document, earlier = source_of(encounter)
    return build(document, [*earlier, *overrides], system_of(encounter))


def _check_top_keys(top: DocumentTable, mistakes: Mistakes) -> None:
    with mistakes.gathering(), top.checking():
        refuse_unknown(top.table, _TOP_KEYS, "key")
    if not {"system", "fighters"} <= top.table.keys():  # the unknown key may be the missing one
        mistakes.raise_any()
    with top.checking("roster"):
        if "roster" in top.table:
            raise AffrayError("only a file can name a roster", "List those fighters here.")
    if top.table.get("include") and not top.document.included:
        with top.checking("include"):
            raise AffrayError("only a file can include another", "List those fighters here.")
