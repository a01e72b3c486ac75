"""Writing new values into an encounter's file, with its comments and layout kept."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from affray.encounter.document import Document, document_from, is_json, parse, read_document
from affray.encounter.document_table import DocumentTable, top_of
from affray.encounter.encounter import system_of
from affray.encounter.fighter_tables import EVERYONE, apply_overrides, listed_fighters
from affray.encounter.includes import with_named_files
from affray.encounter.loader import build
from affray.encounter.overrides import Override
from affray.encounter.patching import patch
from affray.encounter.stages import is_owned, names_of_stages, owners_among, route
from affray.encounter.tables import tables_of
from affray.errors import AffrayError
from affray.words import fold


def edited_text(file: Path, values: Mapping[str, object]) -> str:
    """The file's text with these values, by path, and with its own kind of line ends."""
    text = text_with_values(read_document(file, str(file)), values, file.parent)
    return text.replace("\n", "\r\n") if b"\r\n" in file.read_bytes() else text


def text_with_values(own: Document, values: Mapping[str, object], folder: Path | None) -> str:
    """A document's text with these values, by path. It must load as the same overrides do.

    `folder` has the files that it names. Without one, it can name none.
    """

    def whole(document: Document) -> Document:
        return document if folder is None else with_named_files(document, folder)

    overrides = [Override(path, value, "--write") for path, value in values.items()]
    meant = build(whole(own), overrides)
    try:
        text = _edit(own, _whole_lists(own, overrides, tables_of(meant)["rules"]))
        again = document_from(parse(text), own.name)
        if tables_of(build(whole(again), system=system_of(meant))) == tables_of(meant):
            return text
    except (ValueError, TypeError):
        pass
    raise AffrayError(
        f"{', '.join(values)} cannot be written into this file by itself",
        "One of a `count`, or a fighter from another file, has no place here. Edit it by hand.",
        place=own.name,
    )


def _whole_lists(
    document: Document, overrides: Sequence[Override], settings: dict[str, Any]
) -> list[Override]:
    """Widen each override of one item of a default list to the whole list, which the file lacks."""
    whole = []
    for override in overrides:
        owner, _, rest = fold(override.path).partition(".")
        name = rest.partition(".")[0]
        is_item = owner == "rules" and isinstance(settings.get(name), list)
        if is_item and name not in document.tables.get("rules", {}):
            override = replace(override, path=f"rules.{name}", value=settings[name])
        whole.append(override)
    return whole


def _edit(document: Document, overrides: Sequence[Override]) -> str:
    after, as_json = _changed_tables(document, overrides), is_json(document.text)
    written = json.loads(document.text) if as_json else tomlkit.parse(document.text)
    patch(written, document.tables, after)
    if as_json:
        return json.dumps(written, indent=2, ensure_ascii=False) + "\n"
    return str(written.as_string())


def _changed_tables(document: Document, overrides: Sequence[Override]) -> dict[str, Any]:
    """The document's own tables with these changes, and with `count` left as it is written."""
    top = top_of(document)
    stages = [DocumentTable(document, (), "", table) for table in top.table.get("stages", ())]
    party, *owners = (owners_among(_own_fighters(each)) for each in (top, *stages))
    names = names_of_stages([stage.table for stage in stages])
    for override in overrides:
        routed = route(override, names, party, owners) if stages else {}
        is_shared = not routed or (
            override in routed.values() and is_owned(override.path, [*party, "rules", "map"])
        )
        parts = [(top, override)] if is_shared else [(stages[i], o) for i, o in routed.items()]
        if not is_shared and is_owned(override.path, [EVERYONE]):
            parts.append((top, override))
        for part, own in parts:
            _change(part, own)
    return top.table


def _own_fighters(part: DocumentTable) -> list[DocumentTable]:
    return listed_fighters(part) if "fighters" in part.table else []


def _change(part: DocumentTable, override: Override) -> None:
    """Apply an override to a whole document's tables, or to one stage's."""
    if "." not in override.path:
        part.override(override, override.path)
        return
    part.table.setdefault("rules", {})
    keys = [key for key in ("rules", "map") if key in part.table]
    others = [DocumentTable(part.document, (key,), key, part.table[key]) for key in keys]
    apply_overrides([override], _own_fighters(part), others)
