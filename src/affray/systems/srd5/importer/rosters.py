"""Finding the monsters in a file's text."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from affray import limits
from affray.engine import AffrayError
from affray.errors import notify
from affray.systems.srd5.importer.pasted import block_of_lines, blocks_in
from affray.systems.srd5.importer.records import block_of_record, records_in
from affray.systems.srd5.importer.sheet import sheet_of
from affray.systems.srd5.importer.stat_block import StatBlock
from affray.systems.srd5.importer.traits import Sheet


def monsters_in(text: str) -> list[tuple[str, Callable[[], Sheet]]]:
    """Each monster's name, with a function that reads the rest. A bad one then spoils no other."""
    found: list[tuple[str, Callable[[Any], StatBlock], Any]]
    try:
        records = records_in(json.loads(text))
        found = [(str(each.get("name", "")), block_of_record, each) for each in records]
    except (ValueError, RecursionError):
        found = [(name, block_of_lines, lines) for name, lines in blocks_in(text)]
    if len(found) > limits.ROSTER_ROWS:
        cause = f"{len(found):,} monsters is past the limit of {limits.ROSTER_ROWS:,}"
        raise AffrayError(cause, "Split the file.")
    return [(name, partial(_sheet, name, read, given)) for name, read, given in found]


def _sheet(name: str, read: Callable[[Any], StatBlock], given: Any) -> Sheet:
    sheet = sheet_of(read(given), instead := list[str]())
    for sentence in instead if read is block_of_lines else ():  # text is the user's own to reword
        notify(f"{name}: {sentence}")
    return sheet
