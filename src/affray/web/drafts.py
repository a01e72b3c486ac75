"""An encounter that is being edited, both as a file's text and as tables for a form."""

import re
from contextlib import suppress
from dataclasses import asdict

from affray.analysis.trials import warnings_about
from affray.encounter.document import Document, document_from, parse
from affray.encounter.editor import text_with_values
from affray.encounter.encounter import Encounter, fights_of, opening_of
from affray.encounter.games import system_in
from affray.encounter.loader import build, doubts_about
from affray.encounter.patching import rewritten
from affray.encounter.punctuation import straighten
from affray.engine.space.cells import cell_name
from affray.errors import AffrayError, gathered_notices
from affray.referee.views.maps import ground_of
from affray.web.bodies import Json
from affray.web.errors import error_json
from affray.web.forms import form_of

_NAME = "the encounter"


def text_with(text: str, tables: Json | None, changes: Json) -> str:
    """Return a draft's text, changed to hold these tables, and then these values by path."""
    text = text if tables is None else rewritten(text, tables)
    return text_with_values(_read(text), changes, None) if changes else text


def examine(text: str) -> Json:
    """Return all that the set-up page shows of a draft. `encounter` is None if it is unreadable."""
    found: Json = {"text": text, "encounter": None, "form": None, "mistakes": []}
    found |= {"sides": [], "warnings": [], "fights": []}
    try:
        with gathered_notices():
            document = _read(text)
            found["encounter"] = document.tables
            found["form"] = form_of(system_in(document))
            encounter = build(document)
            found["warnings"] = [*doubts_about(encounter), *warnings_about(encounter)]
    except AffrayError as error:
        return found | {"mistakes": list(map(_mistake_json, error.mistakes))}
    found["warnings"] = [each.removeprefix(f"{_NAME}: ") for each in found["warnings"]]
    return found | {"sides": encounter.sides, "fights": list(map(_layout, fights_of(encounter)))}


def _read(text: str) -> Document:
    with suppress(AffrayError):
        return document_from(parse(text), _NAME, text)
    return document_from(parse(straighten(text)), _NAME, straighten(text))


def _mistake_json(error: AffrayError) -> Json:
    """An error with its `line` in the text, and the `path` to its field in the form."""
    line = re.match(rf"(?:{_NAME}, )?line (\d+)", error.place)
    missing = re.match(r"'(\w+)' is missing", error.cause)
    path = [*error.origin, *([missing[1]] if missing else ())]
    return error_json(error) | {"line": line and int(line[1]), "path": path}


def _layout(encounter: Encounter) -> Json:
    """One fight's map, and each listed fighter's place and stats at its start."""
    fight = opening_of(encounter)
    is_a_map = fight.ground.is_a_map
    tokens = [
        {"name": me.name, "side": encounter.sides[me.side], "cells": me.cells}
        | {"at": cell_name(me.position) if is_a_map else None}
        | {"stats": dict(zip(fight.stats, me.stats, strict=True))}
        for me in fight.fighters
        if not me.in_reserve
    ]
    return {"map": asdict(ground_of(fight)) if is_a_map else None, "tokens": tokens}
