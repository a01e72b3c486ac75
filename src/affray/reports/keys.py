"""A system's sheet keys and settings, described for the reference, starter files and forms."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from affray.dice.formula import Formula
from affray.engine.schema.key_types import classes_in
from affray.engine.schema.keys import Keys, Keyword
from affray.engine.schema.other_names import other_names_of
from affray.engine.schema.settings import Mark, Settings
from affray.engine.system import System

ROSTER_NAMES = " In a roster, also: "


class KeyInfo(NamedTuple):
    """What a user needs to know about one key of a sheet, or one setting."""

    name: str
    default: str  # as TOML; "" if it has none
    required: bool
    help: str
    table: type[Keys] | None  # what it holds, if that is a table or a list of them
    mark: Mark | None  # where a setting's rule comes from; None for a sheet's key


def key_infos(kind: type[Keys], defaults: Mapping[str, Any] | None = None) -> list[KeyInfo]:
    """Describe each key of a table. `defaults` take the place of the declared ones."""
    keys, other_names = [], list(other_names_of(kind))
    for name, info in zip(kind.key_names(), kind.model_fields.values(), strict=True):
        default = None if info.is_required() else (defaults or {}).get(name, info.default)
        classes, extra = list(classes_in(info.annotation)), info.json_schema_extra
        help = info.description or ""
        for each in classes:
            if issubclass(each, Keyword):
                help += f" One of: {', '.join(each.words())}."
            elif each is Formula:
                help += " A number or a formula."
        if others := [each for each, path in other_names if path[0] == name]:
            help += f"{ROSTER_NAMES}{', '.join(others)}."
        keys.append(
            KeyInfo(
                name=name,
                default="" if default is None else _inline_toml(default),
                required=info.is_required(),
                help=help,
                table=next((each for each in classes if issubclass(each, Keys)), None),
                mark=Mark(extra["mark"]) if isinstance(extra, dict) and "mark" in extra else None,
            )
        )
    return keys


def setting_infos(system: System) -> list[KeyInfo]:
    """Describe a system's settings, with tables spelt out and those of every system last."""
    tables = system.settings().model_dump(mode="json")
    defaults = {name: value for name, value in tables.items() if isinstance(value, dict)}
    common = Settings.key_names()
    return sorted(key_infos(system.settings, defaults), key=lambda key: key.name in common)


def _inline_toml(value: object) -> str:
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{name} = {_inline_toml(item)}" for name, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline_toml, value))}]"
    return json.dumps(value)
