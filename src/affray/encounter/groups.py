"""An encounter's fighters, with those who are alike as one group."""

from dataclasses import dataclass
from typing import Any

from affray.encounter.encounter import Encounter, fighter_tables_of
from affray.words import fold


@dataclass(frozen=True)
class FighterGroup:
    """A fighter, or all those that `count` made alike."""

    name: str
    side: str
    ids: tuple[int, ...]
    table: dict[str, Any]

    @property
    def tactics(self) -> list[str]:
        """The lines that the group has been given."""
        lines = self.table.get("tactics")
        return [*lines] if isinstance(lines, list) else []


def groups_in(encounter: Encounter) -> list[FighterGroup]:
    """The encounter's fighters, with those who are alike as one group."""
    tables, members = fighter_tables_of(encounter), dict[str, list[int]]()
    for id, (name, (stem, table)) in enumerate(zip(encounter.fighters, tables, strict=True)):
        kin = [other | {"name": ""} for its_stem, other in tables if its_stem == stem]
        is_alike = all(each == table | {"name": ""} for each in kin)
        is_taken = stem != name and fold(stem) in map(fold, encounter.fighters)
        members.setdefault(stem if is_alike and not is_taken else name, []).append(id)
    sides = {fold(side): side for side in encounter.sides}
    groups = []
    for name, ids in members.items():
        _, table = tables[ids[0]]
        groups.append(FighterGroup(name, sides[fold(str(table["side"]))], tuple(ids), table))
    return groups
