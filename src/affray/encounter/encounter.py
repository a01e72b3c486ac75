"""A checked encounter: a system, its settings, and fighters ready to begin."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from affray.dice.sources import DiceSource
from affray.encounter.document import Document
from affray.encounter.overrides import Override
from affray.engine.copies import clone
from affray.engine.state import AnyFight
from affray.engine.system import System
from affray.errors import AffrayError


@dataclass(frozen=True)
class Stage:
    """What a fight knows of the series that it is part of."""

    name: str
    party: tuple[int, ...]  # the ids of those who go on from fight to fight: at first, from 0
    rests: tuple[str, ...] = ()  # that the party takes before it
    fights_left: int = 0
    stats: tuple[str, ...] = ()  # of the whole series, so that an effect means the same in each


@dataclass(frozen=True, repr=False, eq=False)
class Encounter:
    """What `affray.load` returns, and every other function takes. It never changes."""

    name: str
    sides: tuple[str, ...]
    _opening: AnyFight  # the state before the first turn, which every fight copies
    _tables: tuple[tuple[str, dict[str, Any]], ...]  # by fighter: its group's name, and its table
    _document: Document
    _overrides: tuple[Override, ...]
    _stage: Stage | None = None  # for one fight of a series
    _fights: tuple["Encounter", ...] = ()  # for a whole series, whose `_opening` is the first's

    @property
    def system(self) -> str:
        return self._opening.system.name

    @property
    def fighters(self) -> tuple[str, ...]:
        if self._fights:
            return tuple(str(table["name"]) for _, table in self._tables)
        return tuple(fighter.name for fighter in self._opening.fighters)

    def __repr__(self) -> str:
        return f"<Encounter {self.name}: {' against '.join(self.sides)}, by {self.system}>"


def opening_of(encounter: Encounter, dice: DiceSource | None = None) -> AnyFight:
    """A new fight of this encounter, not yet begun. Without dice, it can be read but not played.

    Raises AffrayError for a series, so that nothing takes its first fight for the whole.
    """
    require_one_fight(encounter)
    fight = clone(encounter._opening)
    fight.dice = DiceSource() if dice is None else dice
    return fight


def require_one_fight(encounter: Encounter) -> None:
    if is_series(encounter):
        raise AffrayError(
            f"{encounter.name} is a series, and this takes a single fight",
            "`odds`, `run`, `sweep`, `tune`, `weigh` and the referee take a series.",
        )


def is_series(encounter: Encounter) -> bool:
    return bool(encounter._fights)


def fights_of(encounter: Encounter) -> tuple[Encounter, ...]:
    """The fights of a series, each with its party fresh. For one fight, only itself."""
    return encounter._fights or (encounter,)


def stage_of(encounter: Encounter) -> Stage | None:
    """Where a fight stands in its series; None if it is in none."""
    return encounter._stage


def with_stage(encounter: Encounter, stage: Stage | None) -> Encounter:
    return replace(encounter, _stage=stage)


def with_opening(encounter: Encounter, fight: AnyFight) -> Encounter:
    """The encounter with `fight` as its opening, such as one with wounded fighters."""
    return replace(encounter, _opening=fight)


def with_openings(encounter: Encounter, openings: Sequence[AnyFight]) -> Encounter:
    """Like `with_opening`, with one for each of the encounter's fights."""
    fights = tuple(map(with_opening, encounter._fights, openings))
    return replace(encounter, _opening=openings[0], _fights=fights)


def system_of(encounter: Encounter) -> System:
    """The encounter's `System`, where `Encounter.system` is only its name."""
    return encounter._opening.system


def setting_values_of(encounter: Encounter) -> dict[str, Any]:
    """The value of every setting, by name."""
    rules = encounter._opening.rules
    return {name: getattr(rules, name) for name in type(rules).model_fields}


def stat_names_of(encounter: Encounter) -> tuple[str, ...]:
    """The names of the stats, in the order in which fighters hold them."""
    return encounter._opening.stats


def fighter_tables_of(encounter: Encounter) -> tuple[tuple[str, dict[str, Any]], ...]:
    """Each fighter's group name and table, with the overrides applied."""
    return encounter._tables


def source_of(encounter: Encounter) -> tuple[Document, tuple[Override, ...]]:
    """The document and the overrides that the encounter was built from."""
    return encounter._document, encounter._overrides
