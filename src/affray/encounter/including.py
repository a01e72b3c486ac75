"""`include`: fighters from other files, such as the survivors of the last fight."""

from dataclasses import replace
from pathlib import Path

from affray.encounter.document import Document, read_document
from affray.encounter.roster import Entry
from affray.engine.keys import read_line, refuse_unknown
from affray.errors import AffrayError
from affray.words import fold, quoted

_MOST_FILES = 20


def with_included(document: Document, folder: Path) -> Document:
    """Their house rules hold too, where the including file says nothing else."""
    given = document.tables.get("include", [])
    with Entry(document, (), "", document.tables).checking("include"):
        names = [read_line(name) for name in (given if isinstance(given, list) else [given])]
        if len(names) > _MOST_FILES:
            raise AffrayError(f"that is past the limit of {_MOST_FILES} files", "Join some.")
        for name in names:
            if not (folder / name).is_file():
                raise AffrayError(
                    f"there is no file {quoted(name)}", "Give its path from this one."
                )
    included = tuple(read_document(folder / name, str(folder / name)) for name in names)
    tables = dict(document.tables)
    for other in reversed(included):
        _check(other, tables.setdefault("system", other.tables.get("system", "")))
        theirs, ours = other.tables.get("rules"), tables.get("rules", {})
        if isinstance(theirs, dict) and isinstance(ours, dict):
            tables["rules"] = theirs | ours
    return replace(document, tables=tables, included=included)


def _check(other: Document, system: object) -> None:
    top = Entry(other, (), "", other.tables)
    with top.checking("include"):
        if "include" in top.table:
            raise AffrayError("an included file includes no others", "List them all in one place.")
    with top.checking():
        refuse_unknown(top.table, ("system", "rules", "fighters"), "key")
    with top.checking("system"):
        if fold(str(top.table.get("system", system))) != fold(str(system)):
            raise AffrayError(f"these fighters are not for {system}", "Include another file.")
