"""The values of a posted technique or the like, as in `3 projectiles, dmg = STR + 5, costs 8`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from affray.encounter.overrides import format_value
from affray.encounter.rosters.cells import fault_in, value_in
from affray.encounter.rosters.columns import Column, Headings
from affray.encounter.rosters.posted_effects import CLAUSE, effect_in
from affray.encounter.rosters.posted_values import MARKED, goes_on, pieces_of
from affray.engine.schema.key_types import classes_in, key_types_of
from affray.engine.schema.keys import Keyword
from affray.engine.sheet import Effect
from affray.engine.system import System
from affray.errors import AffrayError
from affray.words import fold, listing, quoted

_WORD = re.compile(r"\b[^\W\d]+\b")
_OPENING = re.compile(r"(?i)^(?:and )?(?:(?:deals?|does|fires?) )?")
# What may follow a key's number and add nothing to it. After a cost, `HP` or `each` would.
_UNITS = {"damage": "( damage| dmg| hp)?( each)?", "block": " damage| dmg", "heal": " hp| health"}
_BESIDE_A_NUMBER = re.compile(r"(?=\d ?([^\W\d]+)|\b([^\W\d]+)[ :=]+[+-]?\d)")


class ItemValue(NamedTuple):
    """A part of an item's line. With no column, it is left out."""

    column: Column | None
    text: str
    label: str = ""


def split_item(text: str) -> tuple[str, str]:
    """The name that a line about a technique or the like starts with, and the rest of the line."""
    name, *rest = re.split(r"\s+-+\s+|\s*[:|,]\s*|\s+\(", text, maxsplit=1)
    described = "".join(rest)
    if described.count(")") > described.count("("):
        described = re.sub(r"^((?:[^()]|\([^()]*\))*+)\)[-:,. ]*", r"\1 | ", described)
    return name.strip(), described.strip("| ")


@dataclass
class ItemReader:
    """Reads the values of one item. `heading` says which, as `techniques 2` does."""

    heading: str
    known: Headings
    system: System

    def starts_with(self, text: str) -> Column | None:
        """The key that a line starts by giving, if it is one of the item's."""
        return self._value_in(next(pieces_of(text))[1]).column

    def values_in(self, text: str) -> Iterator[ItemValue]:
        """Each value of a line. Raises for a number that seems to count, and has no key."""
        found: list[ItemValue] = []
        for gap, piece in pieces_of(text.removesuffix(".")):
            value, last = self._value_in(piece), found[-1] if found else ItemValue(None, "")
            is_more_effect = _is_an_effect(last.column) and CLAUSE.match(piece)
            if not (value.column or is_more_effect) and self._has_a_number_that_counts(piece):
                raise self._unclear(piece)
            if is_more_effect or (found and goes_on(gap) and not (value.column or value.label)):
                found[-1] = last._replace(text=last.text + gap + piece)
            else:
                found.append(value)
        for column, written, label in found:
            if not (column or label) and written.isdecimal() and any(it.column for it in found):
                raise self._unclear(written)
            if column and written:
                yield from self._spelt(column, written)
            elif label or written:
                yield ItemValue(None, written, label)

    def _value_in(self, piece: str) -> ItemValue:
        """A value after its label; or before it, as in `3 projectiles`; or an effect with none."""
        if marked := MARKED.fullmatch(piece):
            label = marked[1].strip()
            if (column := self._column(label)) or not self._column(label.split()[0]):
                return ItemValue(column, marked[2].strip(), label)
        words = _OPENING.sub("", piece)
        first, _, rest = words.partition(" ")
        start, _, last = words.removesuffix(" each").rpartition(" ")
        effect, bonus = self._column("effect"), CLAUSE.match(words)
        if _is_an_effect(effect) and bonus and bonus[2] and self._stat_called(bonus[2]):
            return ItemValue(effect, words)
        for label, value in ((first, rest), (last, start if start[:1].isdecimal() else "")):
            column = self._column(label) if value else None
            # With no colon, `speed Power` is a value, but `blocks damage` is prose.
            is_a_stat = self._stat_called(value) and self.known.column_for(value)
            is_a_sum = re.search(r"\d", value) or (is_a_stat and not fold(label).endswith("s"))
            if column and is_a_sum and column.path[-1] != "name" and not _is_an_effect(column):
                if all(self._takes(it.column, it.text) for it in self._spelt(column, value)):
                    return ItemValue(column, value, label)
        return ItemValue(None, piece.strip())

    def _column(self, label: str) -> Column | None:
        """The item's key for a label, which may be a verb (`heals`) or a stat's other name."""
        if len(label) > 40 or not re.fullmatch(r"[^\W\d][\w.' ]*", label):
            return None
        word = fold(label).removesuffix("s")
        names = (label, word, "damage" if word == "dmg" else self._stat_called(label))
        columns = (self.known.column_for(f"{self.heading} {name}") for name in names if name)
        return next(filter(None, columns), None)

    def _stat_called(self, word: str) -> str:
        """The stat that has this name, or this other name on a sheet; or "" if none has."""
        column = self.known.column_for(word) if len(word) <= 40 else None
        names = (fold(word), str(column.path[-1]) if column else "")
        return next((name for name in names if name in map(fold, self.system.stats)), "")

    def _takes(self, column: Column | None, text: str) -> bool:
        return column is not None and not fault_in(value_in(text, column), column, self.system)

    def _spelt(self, column: Column, text: str) -> list[ItemValue]:
        """A value as an encounter would have it: with stats by their own names, and no unit."""
        if _is_an_effect(column) and not text.startswith("{"):
            return [ItemValue(column, format_value(effect_in(text, self._stat_called)))]
        if not column.holds.table and not self._takes(column, text):
            units = _UNITS.get(str(column.path[-1]), "")
            for written in (text, re.sub(rf"(?i)(?<=\w)(?:{units})$", "", text)):
                named = _WORD.sub(lambda word: self._own_name(word[0]), written)
                if self._takes(column, named):
                    return [ItemValue(column, named)]
            number, _, word = text.partition(" ")
            # `Heals 10 energy` says what it gives back, and not which pool pays.
            is_no_cost = (
                column.path[-1] in _UNITS and fold(self._own_name(word)) in self.system.pools
            )
            for unit in (
                (word, self._own_name(word)) if number.isdecimal() and not is_no_cost else ()
            ):
                if len(takers := [it for it in self._keywords() if self._takes(it, unit)]) == 1:
                    return [ItemValue(column, number), ItemValue(takers[0], unit)]
        return [ItemValue(column, text)]

    def _own_name(self, word: str) -> str:
        stat = self._stat_called(word)
        return stat if stat and stat != fold(word) else word

    def _keys(self) -> dict[str, Column]:
        owner = self.known.column_for(self.heading)
        if not (owner and owner.holds.table):
            return {}
        keys = key_types_of(owner.holds.table).items()
        return {key: Column((*owner.path, key), holds) for key, holds in keys if key != "name"}

    def _keywords(self) -> Iterator[Column]:
        """The keys that take a word, such as the pool in `8 Energy`."""
        for column in self._keys().values():
            if any(issubclass(each, Keyword) for each in classes_in(column.holds.hint)):
                yield column

    def _has_a_number_that_counts(self, piece: str) -> bool:
        """Whether words such as `5 stamina` would change the item by being left out."""
        beside = (before or after for after, before in _BESIDE_A_NUMBER.findall(piece))
        return any(
            self._column(word) or self._stat_called(word) or fold(word) in self.system.pools
            for word in beside
        )

    def _unclear(self, piece: str) -> AffrayError:
        labels = listing(self._keys(), most=30)
        fix = f"Put a label and a colon before it, or take out the number. The labels are {labels}."
        return AffrayError(f"it is not clear what {quoted(piece)} gives", fix)


def _is_an_effect(column: Column | None) -> bool:
    return bool(column and column.holds.table and issubclass(column.holds.table, Effect))
