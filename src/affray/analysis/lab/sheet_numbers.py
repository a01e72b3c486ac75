"""The whole numbers that are written on the sheets, which the lab raises and lowers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from affray.encounter.encounter import Encounter, stat_names_of
from affray.encounter.groups import FighterGroup

_NOT_THE_FIGHTERS = ("position", "at", "cells", "wounds", "spent", "tactics", "name", "side")
_WHOLE_NUMBER = re.compile(r" *[+-]?[0-9]{1,7}(\.0)? *")


@dataclass(frozen=True)
class SheetNumber:
    """One number on a group's sheet."""

    owner: FighterGroup
    key: str  # as `--set` has it, such as `Beam.damage`
    value: int
    is_stat: bool  # more of a stat should never be worse, unlike more of a cost

    @property
    def path(self) -> str:
        return f"{self.owner.name}.{self.key}"


def numbers_of(encounter: Encounter, group: FighterGroup) -> list[SheetNumber]:
    """Every whole number that is written on a group's sheet."""
    written = {key: value for key, value in group.table.items() if key not in _NOT_THE_FIGHTERS}
    stats = stat_names_of(encounter)
    return [
        SheetNumber(group, ".".join(steps), value, steps[-1] in stats and not is_listed)
        for steps, value, is_listed in _numbers(written, (), False)
    ]


def _numbers(
    node: object, steps: tuple[str, ...], is_listed: bool
) -> Iterator[tuple[tuple[str, ...], int, bool]]:
    """Each number under a node: its path, its value, and whether it is inside a listed item."""
    if isinstance(node, int | float | str) and _WHOLE_NUMBER.fullmatch(str(node)):
        yield steps, int(float(node)), is_listed
    elif isinstance(node, dict):
        for key, value in node.items():
            if key != "name":
                yield from _numbers(value, (*steps, key), is_listed or "name" in node)
    elif isinstance(node, list):
        for place, item in enumerate(node, 1):
            is_named = isinstance(item, dict) and "name" in item
            path = (*steps[:-1], str(item["name"])) if is_named else (*steps, str(place))
            yield from _numbers(item, path, True)
