"""From an encounter back to plain tables, which load as the same encounter."""

import json
from collections.abc import Collection
from statistics import mode
from typing import Any

from affray.encounter.document import Document
from affray.encounter.encounter import (
    Encounter,
    fighter_tables_of,
    fights_of,
    is_series,
    stage_of,
    system_of,
)
from affray.encounter.extends import with_game
from affray.encounter.maps import table_of
from affray.encounter.registry import written_rules
from affray.encounter.sheets import non_sheet_keys
from affray.encounter.tactics import tidied, without_number
from affray.engine.actions import NOBODY, WITHOUT_ORDERS, Focus, ParsedCommand, cell_of
from affray.engine.command_text import format_command
from affray.engine.fighter import Fighter
from affray.engine.space.cells import cell_name
from affray.engine.space.grid import Grid
from affray.engine.state import AnyFight
from affray.engine.system import System

Tables = dict[str, Any]
OF_ONE_FIGHT = ("first_side", "line_start", "line_end")  # settings that no later fight inherits


def tables_of(
    encounter: Encounter, fight: AnyFight | None = None, gone: Collection[int] = ()
) -> Tables:
    """The encounter as tables, with every setting spelt out in case a default later changes.

    Names are those that the fighters have in `fight`. Tactics name nobody whose id is in `gone`.
    """
    if is_series(encounter):
        return _tables_of_series(encounter)
    fight, stage = fight or encounter._opening, stage_of(encounter)
    fighters = []
    for me, (_, table) in zip(fight.fighters, fighter_tables_of(encounter), strict=True):
        fighters.append(table | {"name": me.name})
        if isinstance(fight.ground, Grid) and "at" in non_sheet_keys(fight.system):
            fighters[-1]["at"] = cell_name(me.position)
        if me.tactics.lines and stage and me.id in stage.party:
            fighters[-1]["tactics"] = _party_tactics(encounter, fight, me, table["tactics"])
        elif me.tactics.lines:
            lines = sorted(me.tactics.lines, key=lambda line: line.bit or WITHOUT_ORDERS)
            texts = (_tactic_text(fight, me, line, gone) for line in lines)
            fighters[-1]["tactics"] = [text for text in texts if text]
    rules = fight.rules.model_dump(mode="json", by_alias=True)
    game = {"game": json.loads(fight.system.game)} if fight.system.game else {}
    ground = {"map": table_of(fight.ground.terrain)} if isinstance(fight.ground, Grid) else {}
    tables = {"system": fight.system.name, **game, "rules": rules, **ground, "fighters": fighters}
    copy: Tables = json.loads(json.dumps(tables, default=str))
    return copy


def _tables_of_series(series: Encounter) -> Tables:
    """A stage has only those settings that differ from what most have."""
    fights = [tables_of(fight) for fight in fights_of(series)]
    shared = {
        name: json.loads(mode(json.dumps(fight["rules"][name]) for fight in fights))
        for name in fights[0]["rules"]
        if name not in OF_ONE_FIGHT
    }
    stages: list[Tables] = []
    party: list[Tables] = []
    for encounter, fight in zip(fights_of(series), fights, strict=True):
        stage = stage_of(encounter)
        assert stage
        members = fight["fighters"][: len(stage.party)]
        party = party or members
        rules = {k: v for k, v in fight["rules"].items() if k not in shared or v != shared[k]}
        own = {"name": stage.name, "rules": rules, "fighters": fight["fighters"][len(members) :]}
        if "map" not in fight:
            own["position"] = [table.pop("position", 0) for table in members]
        elif "at" in non_sheet_keys(system_of(series)):
            own["at"] = [table.pop("at") for table in members]
        stages += [{"rest": rest} for rest in stage.rests]
        stages.append(own | {key: fight[key] for key in fight.keys() & {"map"}})
    game = {key: fights[0][key] for key in ("system", "game") if key in fights[0]}
    return game | {"rules": shared, "fighters": party, "stages": stages}


def _party_tactics(
    encounter: Encounter, fight: AnyFight, me: Fighter, written: list[str]
) -> list[str]:
    """A party's tactics as they were written, for all its fights; but with any new names."""
    names = encounter.fighters
    renamed = {
        line.text: _tactic_text(fight, me, line, ())
        for line in me.tactics.lines
        if any(fight.fighters[id].name != names[id] for id in _named_in(line))
    }
    return [renamed.get(tidied(text), text) for text in written]


def _named_in(line: ParsedCommand | Focus) -> tuple[int, ...]:
    if isinstance(line, Focus):
        return line.among
    return () if line.action.target == NOBODY else (line.action.target,)


def unplaced(tables: Tables, system: System) -> Tables:
    """The tables without the fighters' cells, for when they are to stand somewhere else."""
    for table in tables["fighters"] if "at" in non_sheet_keys(system) else ():
        table.pop("at", None)
    return tables


def _tactic_text(
    fight: AnyFight, me: Fighter, line: ParsedCommand | Focus, gone: Collection[int]
) -> str:
    """A tactic with its names in full, as a shortened one could come to mean two fighters.

    It is "" if it says to go for someone who is gone.
    """
    conditions = line.text[line.text.lower().rfind(" if ") :] if line.conditions else ""
    if isinstance(line, ParsedCommand):
        is_gone = line.action.target in gone and not cell_of(line.action.way)
        action = line.action._replace(target=NOBODY) if is_gone else line.action
        return format_command(fight, me, action, line.pick) + conditions
    if not line.among:
        return line.text
    names = [fight.fighters[id].name for id in line.among if id not in gone]
    whom = mode(map(without_number, names)) if len(line.among) > 1 and names else "".join(names)
    return whom and f"go for {whom}{conditions}"


def as_toml_file(tables: Tables) -> str:
    """The text of a TOML file that holds these tables."""
    import tomlkit

    if "game" in tables and (name := tables.get("system")) in written_rules():
        own = with_game(Document(name, {"game": name}), None).tables["game"]
        tables = {key: value for key, value in tables.items() if key != "game" or value != own}
    return tomlkit.dumps(_without_nulls({key: value for key, value in tables.items() if value}))


def _without_nulls(value: Any) -> Any:
    """A copy without None values. TOML has no null, and a key that is left out means the same."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value
