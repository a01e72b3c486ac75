"""An event as data, for programs that draw a fight, and which of that data gives whom away."""

import re
from collections.abc import Collection, Iterator
from enum import Enum
from typing import Any

from affray.engine.events import Event, Withheld
from affray.engine.fighter import Fighter

AMOUNT = "amount"


def fields_of(event: Event) -> dict[str, Any]:
    """An event's amount and the rest of its data, as JSON data."""
    facts = event.facts()
    given = {**facts.data, AMOUNT: facts.amount}
    return {name: _plain(value) for name, value in given.items() if not name.startswith("_")}


def _plain(value: object) -> Any:
    if isinstance(value, Withheld) or value is None or value == "":
        return None
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, bool | str):
        return value
    if isinstance(value, int):
        return int(value)
    if isinstance(value, Event):
        return value.sentence()
    if isinstance(value, Fighter):
        return value.name
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return {name: _plain(part) for name, part in zip(value._fields, value, strict=True)}
    if isinstance(value, tuple | list):
        return [_plain(part) for part in value]
    return name if isinstance(name := getattr(value, "name", None), str) else None


def private_fields(event: Event) -> dict[str, list[int]]:
    """Each field that gives somebody's numbers away, with the marks of those whose they are."""
    if not (marks := event.revealed_fighters()):
        return {}
    shown, private = fields_of(event), dict[str, list[int]]()
    for mark in sorted(marks):
        for name, value in fields_of(event.withholding([mark])).items():
            if value != shown[name]:
                private.setdefault(name, []).append(mark)
    return private


def without_secrets(
    fields: dict[str, Any], private: dict[str, list[int]], marks: Collection[int], text: str
) -> dict[str, Any]:
    """The fields, with None for each that these marks hide.

    A game may put a number in an event that its sentence never shows, and so never marks. So a
    number goes too unless the text, as the reader sees it, has it.
    """
    said = {int(number) for number in re.findall(r"[0-9]+", text)}

    def is_open(name: str) -> bool:
        is_marked = not set(private.get(name, ())).isdisjoint(marks)
        is_known = name in private or said.issuperset(map(abs, _numbers_in(fields[name])))
        return is_known and not is_marked

    return {name: value if is_open(name) else None for name, value in fields.items()}


def _numbers_in(value: object) -> Iterator[int]:
    if type(value) is int:
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _numbers_in(part)
