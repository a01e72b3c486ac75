"""What users write for a fighter, and the parts of it that games have in common."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from hashlib import blake2b
from typing import Any

from pydantic import model_validator

from affray import limits
from affray.engine.keys import (
    Change,
    Count,
    Keys,
    Keyword,
    Name,
    Number,
    RollChanges,
    StatChanges,
    key,
)
from affray.words import fold

ANYWHERE = 4 * limits.NUMBER  # the longest that the line can be


class Sheet(Keys):
    """A `[[fighters]]` table. A system adds its own keys to these."""

    name: Name = key("What the fighter is called.")
    side: Name = key("Fighters who share a side win together.")
    position: Number = key("Where on the line the fighter starts.", 0)


class Bearer(Keyword):
    SELF = 0
    ALLY = 1
    ENEMY = 2


class Effect(Keys):
    """Something that lasts: a buff, a poison, a stun."""

    name: Name = key("What tactics call it; by default, the name of what starts it.", "effect")
    on: Bearer = key("Who bears it.")
    turns: Count | None = key(
        "How many more of its bearer's turns it lasts. Without this, the whole fight.", None
    )
    bonus: StatChanges = key("Changes to stats, by name.", {})
    rolls: RollChanges = key("Changes to rolls, by name.", {})
    tick: Number = key("Health gained, or lost if negative, as each of those turns ends.", 0)
    stun: bool = key("Whether its bearer loses those turns.", False)

    @cached_property
    def tag(self) -> int:
        return effect_tag(self.name)

    @cached_property
    def endless(self) -> bool:
        return self.turns is None

    @cached_property
    def length(self) -> int:
        return self.turns or 0

    def __str__(self) -> str:
        parts = [f"{change.name} {change.amount:+}" for change in self.bonus]
        parts += [f"{change.name} rolls {change.amount:+}" for change in self.rolls]
        parts += [f"health {self.tick:+} a turn"] * bool(self.tick) + ["stunned"] * self.stun
        return f"{self.name} ({', '.join(parts)})" if parts else self.name


def effect_tag(name: str) -> int:
    """An effect's name as a number, which compiled rules can compare."""
    return int.from_bytes(blake2b(fold(name).encode(), digest_size=7).digest())


class Ability(Keys):
    """Something that a fighter can use: a technique, a talent, a spell."""

    name: Name = key("What commands call it.")
    range: Count | None = key("How far it reaches. Without this, anywhere.", None)
    effect: Effect | None = key("A timed effect that it starts.", None)

    @model_validator(mode="before")
    @classmethod
    def _name_the_effect(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and isinstance(given.get("effect"), Mapping):
            return {**given, "effect": {"name": given.get("name", "effect"), **given["effect"]}}
        return given

    @cached_property
    def reach(self) -> int:
        return ANYWHERE if self.range is None else self.range

    def has(self, *keys: str) -> bool:
        """Whether the user wrote any of these keys."""
        return not self.model_fields_set.isdisjoint(keys)


def with_bonuses(stats: Iterable[int], bonuses: Iterable[Iterable[Change]]) -> tuple[int, ...]:
    """Stats with lasting bonuses, such as those of perks, added in."""
    totals = list(stats)
    for bonus in bonuses:
        for change in bonus:
            totals[change.index] += change.amount
    return tuple(totals)
