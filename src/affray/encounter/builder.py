"""Checking the tables of one fight, and making its opening state."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

from affray import limits
from affray.dice.formula import Formula
from affray.dice.sources import DiceSource
from affray.encounter.document_table import DocumentTable
from affray.encounter.encounter import Encounter, Stage
from affray.encounter.fighter_tables import expand_fighters
from affray.encounter.maps import place_fighters, read_map
from affray.encounter.overrides import Override
from affray.encounter.sheets import ReadSheet, read_settings, read_sheets
from affray.encounter.stats import check_stat_names, stat_names, with_lacking_stats
from affray.encounter.stock import fill_in_from_stock
from affray.encounter.tactics import effect_names, needs_ratings, read_tactics
from affray.encounter.wounds import apply_wounds
from affray.engine.actions import NOBODY, Tactics
from affray.engine.fighter import Fighter
from affray.engine.flow import enlist
from affray.engine.schema.keys import Vocabulary
from affray.engine.sheet import Effect, Sheet
from affray.engine.state import AnyFight
from affray.engine.system import System
from affray.engine.threats import rate_threats
from affray.errors import AffrayError, Mistakes, index_of
from affray.words import fold, quoted


class Draft(NamedTuple):
    """One fight's tables, with `count` spelt out and overrides applied, but not yet checked."""

    top: DocumentTable
    rules: DocumentTable
    ground: DocumentTable
    entries: list[DocumentTable]  # one for each fighter


def draft_of(
    top: DocumentTable,
    listed: list[DocumentTable],
    overrides: Sequence[Override],
    system: System,
    mistakes: Mistakes,
) -> Draft:
    """The draft of a fight between the `listed` fighters, by the rules and the map under `top`."""
    for entry in listed:
        fill_in_from_stock(entry, system)
    rules = DocumentTable(top.document, ("rules",), "rules", top.table.get("rules", {}))
    if overrides and isinstance(rules.table, dict):  # so that one item of a list can be changed
        for name, info in system.settings.model_fields.items():
            if isinstance(info.default, list):
                rules.table.setdefault(name, deepcopy(info.default))
    ground = DocumentTable(top.document, ("map",), "map", top.table.get("map", {}))
    return Draft(top, rules, ground, expand_fighters(listed, [rules, ground], overrides, mistakes))


def build_fight(
    draft: Draft,
    system: System,
    mistakes: Mistakes,
    stage: Stage | None = None,
    to_fight: bool = True,
) -> Encounter:
    """Check a draft into an encounter, which is sound only if no mistakes were gathered."""
    top, rules, ground, entries = draft
    for entry in () if to_fight else entries:
        entry.table.setdefault("side", "none")
    stats = tuple(dict.fromkeys([*(stage.stats if stage else ()), *stat_names(system, entries)]))
    settings = read_settings(rules, system, Vocabulary(stats, system.rolls), mistakes)
    vocabulary = Vocabulary(stats, system.rolls, system.pools, settings)
    vocabulary = with_lacking_stats(system, vocabulary, system.sheet, (e.table for e in entries))
    stats, read = vocabulary.stats, read_sheets(entries, system, vocabulary, mistakes)
    sheets = [each.sheet for each in read]
    _check_names(entries, sheets, mistakes)
    if not any(each.lacks_items for each in read):
        with mistakes.gathering():
            check_stat_names(system, stats, entries, sheets)
    with top.checking("fighters"):
        sides = _sides(sheets, least=2 if to_fight else 1)

    fight = system.state(system=system, rules=settings, dice=DiceSource(), stats=stats)
    fight.fights_left = stage.fights_left if stage else 0
    if ground.table or "map" in top.table:
        fight.ground = read_map(ground)
    else:
        _set_line_ends(fight, read, mistakes)
    _enlist_all(fight, read, list(sides), mistakes)
    place_fighters(fight, read, mistakes)
    with top.gathering(mistakes, "fighters"):
        _check_reserves(fight, [*sides.values()])
    if to_fight:
        _give_tactics(fight, read, stage.party if stage else (), mistakes)
    with rules.checking("first_side"):
        first = settings.first_side
        fight.first_side = index_of(first, [*sides.values()], "side") if first else NOBODY
    if to_fight and not mistakes.found and needs_ratings(fight):
        rate_threats(fight)
    tables = tuple((entry.group, entry.table) for entry in entries)
    return Encounter(top.document.name, (*sides.values(),), fight, tables, top.document, (), stage)


def _check_names(entries: list[DocumentTable], sheets: list[Sheet], mistakes: Mistakes) -> None:
    seen = set()
    for entry, sheet in zip(entries, sheets, strict=True):
        if fold(sheet.name) in seen:
            with entry.gathering(mistakes, "name"):
                fix = "Rename one, or list one with count = 2."
                raise AffrayError(f"two fighters are called '{sheet.name}'", fix)
        seen.add(fold(sheet.name))


def _enlist_all(
    fight: AnyFight, read: list[ReadSheet], sides: list[str], mistakes: Mistakes
) -> None:
    """Add every fighter to the fight. The mistakes are raised if any cannot be added."""
    enlisted = 0
    for each in read:
        with each.entry.gathering(mistakes):
            me = enlist(fight, each.sheet, sides.index(fold(each.sheet.side)), Tactics())
            enlisted += 1
            if not each.is_stand_in:  # whose numbers are not the user's
                _check_fighter(fight, me, each.entry, mistakes)
    if enlisted < len(read):
        mistakes.raise_any()


def _check_fighter(fight: AnyFight, me: Fighter, entry: DocumentTable, mistakes: Mistakes) -> None:
    with entry.gathering(mistakes, "wounds"):
        apply_wounds(entry, me)
    for path, formula in me.sheet.find_all(Formula):
        with entry.gathering(mistakes, *path):
            formula.value(me.stats)  # now, while a division by zero can still be given its line
    for path, effect in me.sheet.find_all(Effect):
        if fold(effect.name) in fight.system.effects:
            with entry.gathering(mistakes, *path, "name"):
                cause = f"the rules have an effect of their own called '{effect.name}'"
                raise AffrayError(cause, "Give this one another name.")


def _check_reserves(fight: AnyFight, sides: list[str]) -> None:
    if sum(me.in_reserve for me in fight.fighters) > limits.RESERVES:
        cause = f"that is past the limit of {limits.RESERVES} fighters in reserve"
        raise AffrayError(cause, "Use fewer.")
    for number, side in enumerate(sides):
        if all(me.in_reserve for me in fight.fighters if me.side == number):
            cause = f"everyone on side {quoted(side)} is in reserve"
            raise AffrayError(cause, "Put a fighter there who can summon them.")


def _give_tactics(
    fight: AnyFight, read: list[ReadSheet], party: Sequence[int], mistakes: Mistakes
) -> None:
    lost = [name for each in read for name in each.lost_names]
    effects = list(dict.fromkeys([*effect_names(fight), *lost]))
    for each, me in zip(read, fight.fighters, strict=True):
        if not each.lacks_items:
            with each.entry.gathering(mistakes, "tactics"):
                given = each.entry.table.get("tactics", [])
                me.tactics = read_tactics(fight, me, given, None if me.id in party else effects)


def _sides(sheets: list[Sheet], least: int) -> dict[str, str]:
    """Each side by its folded name, spelt as it first was."""
    sides: dict[str, str] = {}
    for sheet in sheets:
        sides.setdefault(fold(sheet.side), sheet.side)
    if len(sides) < least:
        cause = f"everyone is on side '{sheets[0].side}'" if sheets else "nobody is left to fight"
        raise AffrayError(cause, "A fight needs two sides or more: give a fighter another side.")
    return sides


def _set_line_ends(fight: AnyFight, read: list[ReadSheet], mistakes: Mistakes) -> None:
    """Set the ends of the line that fighters stand on, and refuse anyone who starts off it."""
    rules, starts = fight.rules, [each.sheet.position for each in read]
    low, high = min(starts) - rules.line_margin, max(starts) + rules.line_margin
    fight.line_start = low if rules.line_start is None else rules.line_start
    fight.line_end = high if rules.line_end is None else rules.line_end
    for each, start in zip(read, starts, strict=True):
        if not (fight.line_start <= start <= fight.line_end or each.is_stand_in):
            with each.entry.gathering(mistakes, "position"):
                raise AffrayError(
                    f"{start} is off the line, which runs {fight.line_start} to {fight.line_end}",
                    "Move the fighter, or change rules.line_start or rules.line_end.",
                )
