"""What the set-up page needs: a system's keys as fields."""

import tomlkit

from affray.analysis.trials import warnings_about
from affray.encounter.document import document_from
from affray.encounter.games import system_in
from affray.encounter.loader import build, doubts_about
from affray.encounter.maps import MapKeys
from affray.encounter.sheets import non_sheet_keys
from affray.encounter.tables import as_toml_file
from affray.engine.schema.key_types import classes_in, key_types_of
from affray.engine.schema.keys import Keys, Keyword
from affray.engine.system import System
from affray.errors import AffrayError
from affray.reports.keys import ROSTER_NAMES, KeyInfo, key_infos, setting_infos
from affray.web.bodies import Json
from affray.web.errors import error_json


def check_encounter(tables: Json) -> Json:
    """Return an encounter's form, if its system is known, and its first mistake if any."""
    found: Json = {"form": None, "error": None, "sides": [], "fighters": [], "warnings": []}
    try:
        document = document_from(tables, "the encounter")
        found["form"] = form_of(system_in(document))
        encounter = build(document)
        warnings = [*doubts_about(encounter), *warnings_about(encounter)]
        return found | {
            "sides": encounter.sides,
            "fighters": encounter.fighters,
            "warnings": warnings,
        }
    except AffrayError as error:
        return found | {"error": error_json(error) | {"path": error.origin}}


def form_of(system: System) -> Json:
    """Describe the fields of a system's sheet and settings, for a page to draw."""
    kinds = {"count": "number", "wounds": "number", "spent": "pairs", "tactics": "tactics"}
    kinds |= {"at": "text", "cells": "number"}
    roster_fields = [
        {"name": name, "kind": kinds[name], "help": help, "default": "", "required": False}
        for name, help in non_sheet_keys(system).items()
        if system.pools or name != "spent"
    ]
    map_kinds = {"rows": "drawing", "size": "drawing"}
    map_fields = _fields(MapKeys, key_infos(MapKeys))
    return {
        "map": [each | {"kind": map_kinds.get(each["name"], each["kind"])} for each in map_fields],
        "title": system.title,
        "rests": system.rests,
        "has_monsters": system.bestiary is not None,
        "author": system.author,
        "sheet": _fields(system.sheet, key_infos(system.sheet)) + roster_fields,
        "settings": _fields(system.settings, setting_infos(system)),
        "commands": [{"usage": each.usage, "help": each.help} for each in system.commands],
    }


def _fields(kind: type[Keys], keys: list[KeyInfo]) -> list[Json]:
    declared, fields = dict(zip(kind.key_names(), kind.model_fields.values(), strict=True)), []
    for key in keys:
        holds = key_types_of(kind)[key.name]
        classes = list(classes_in(declared[key.name].annotation))
        words = next((each.words() for each in classes if issubclass(each, Keyword)), ())
        help = key.help.partition(ROSTER_NAMES)[0]
        field: Json = {"name": key.name, "help": help, "required": key.required}
        field |= {"default": key.default, "mark": key.mark and key.mark.value}
        if holds.table:
            inner = _fields(holds.table, key_infos(holds.table))
            field |= {"kind": "tables" if holds.is_list else "table", "fields": inner}
        elif holds.is_list or holds.is_free_table:
            is_deep = "{" in key.default[1:]
            field["kind"] = "json" if is_deep else "list" if holds.is_list else "pairs"
        elif words or bool in classes or key.default in ("true", "false"):
            field |= {"kind": "choice", "options": words or [True, False]}
        else:
            field["kind"] = "number" if int in classes or key.default.isdecimal() else "text"
        fields.append(field)
    return fields


def as_toml_text(tables: Json) -> str:
    """Return an encounter's tables as the text of a file."""
    try:
        return as_toml_file(tables)
    except (tomlkit.exceptions.TOMLKitError, TypeError) as error:
        raise AffrayError(f"TOML cannot hold this: {error}", "Mend that value.") from None
