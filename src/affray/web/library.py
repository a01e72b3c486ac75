"""The fighters that the set-up page offers to add to an encounter."""

from collections.abc import Iterator
from functools import cache

from affray.encounter.document import document_from, read_document
from affray.encounter.games import system_in
from affray.encounter.registry import examples_of, find_system
from affray.engine.system import System
from affray.web.bodies import Json

_OF_ONE_FIGHT = "side", "count", "at", "position", "tactics", "wounds", "spent"
_MOST_FIGURES = 4


def fighters_for(tables: Json, saved: Json) -> list[Json]:
    """Return each one's `name`, `source`, some figures `about` them, and the `table` to add."""
    system = system_in(document_from(tables, "the encounter"))
    own = {name: it["table"] for name, it in saved.items() if it.get("system") == system.name}
    entries = [_entry("saved", table, table) | {"saved_as": name} for name, table in own.items()]
    for table in system.bestiary.stock().values() if system.bestiary else ():
        entries.append(_entry("built in", table, {"name": table["name"]}))
    if "game" not in tables:  # or else the examples are of other rules
        names = {entry["name"] for entry in entries}
        entries += [each for each in _from_examples(system.name) if each["name"] not in names]
    return entries


@cache
def _from_examples(system: str) -> list[Json]:
    found: dict[str, Json] = {}
    for example, table in _examples_fighters(find_system(system)):
        sheet = {key: value for key, value in table.items() if key not in _OF_ONE_FIGHT}
        found.setdefault(table["name"], _entry(example, sheet, sheet))
    return list(found.values())


def _examples_fighters(system: System) -> Iterator[tuple[str, Json]]:
    for name, file in examples_of(system).items():
        tables = read_document(file, name).tables
        for part in (tables, *tables.get("stages", ())):
            yield from ((name, table) for table in part.get("fighters", ()))


def _entry(source: str, sheet: Json, table: Json) -> Json:
    numbers = [(key, value) for key, value in sheet.items() if type(value) is int]
    about = ", ".join(f"{key.replace('_', ' ')} {n}" for key, n in numbers[:_MOST_FIGURES])
    return {"name": sheet.get("name", ""), "source": source, "about": about, "table": table}
