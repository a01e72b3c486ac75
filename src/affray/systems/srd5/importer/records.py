"""Stat blocks from JSON: 5e-database's records, and those of both versions of Open5e."""

import re
from fractions import Fraction
from typing import Any

from affray.engine import AffrayError
from affray.systems.srd5.importer.stat_block import (
    ABILITIES,
    Feature,
    StatBlock,
    bonuses_in,
    speeds_in,
)

Record = dict[str, Any]
_DEFENCES = (
    "Damage Resistances", "Damage Immunities", "Damage Vulnerabilities", "Condition Immunities"
)  # fmt: skip
_NEEDED = ("armor_class", "hit_points", "size")
_WEAPON_TYPES = ("bludgeoning", "piercing", "slashing")
_NONMAGICAL_FLAGS = {
    "damage_resistances": "nonmagical_attack_resistance",
    "damage_immunities": "nonmagical_attack_immunity",
}


def records_in(whole: Any) -> list[Record]:
    """The monsters in a list, in a page of results or alone. None if it holds anything else."""
    listed = whole.get("results", [whole]) if isinstance(whole, dict) else whole
    records = [it for it in listed if isinstance(it, dict)] if isinstance(listed, list) else []
    are_monsters = any(
        "hit_points" in it and it.keys() & {"challenge_rating", "actions"} for it in records
    )
    return records if are_monsters else []


def block_of_record(record: Record) -> StatBlock:
    """Raises AffrayError if a figure is missing, or is not what it should be."""
    scores = record.get("ability_scores") or record
    try:
        missing = [key for key in _NEEDED if record.get(key) is None]
        if missing := missing + [key for key in ABILITIES if scores.get(key) is None]:
            raise AffrayError(f"this record has no {missing[0]}", "Add it.")
        return _block(record, {name: int(scores[name]) for name in ABILITIES})
    except AffrayError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError, ArithmeticError) as error:
        fix = "Save it again as 5e-database or Open5e gives it."
        raise AffrayError(f"a value in this record cannot be read ({error})", fix) from None


def _block(record: Record, scores: dict[str, int]) -> StatBlock:
    armor = record["armor_class"]
    armor = (
        max(armor, key=lambda it: it.get("type") == "armor") if isinstance(armor, list) else armor
    )
    challenge = record.get("challenge_rating", record.get("challenge_rating_decimal"))
    block = StatBlock(
        size=_named(record["size"]),
        type=_named(record.get("type")),
        armor_class=int(armor["value"] if isinstance(armor, dict) else armor),
        armor=f"{armor} {record.get('armor_desc')} {record.get('armor_detail')}",
        health=int(record["hit_points"]),
        hit_dice=str(record.get("hit_points_roll") or record.get("hit_dice") or ""),
        speeds=_speeds(record.get("speed") or {}),
        scores=scores,
        bonuses=_bonuses(record),
        challenge=float(Fraction(challenge or 0)),
        defences={title: _defence(record, title.lower().replace(" ", "_")) for title in _DEFENCES},
        traits=[*map(_feature, record.get("special_abilities") or record.get("traits") or ())],
        legendary_text=str(record.get("legendary_desc") or ""),
        initiative=_number(record.get("initiative_bonus")),
        xp=_number(record.get("xp", record.get("experience_points"))),
    )
    for kind in ("actions", "bonus_actions", "reactions", "legendary_actions"):
        for each in sorted(
            record.get(kind) or (), key=lambda it: it.get("order_in_statblock") or 0
        ):
            listed = f"{each['action_type'].lower()}s" if each.get("action_type") else kind
            getattr(block, listed, block.traits).append(_feature(each))
    return block


def _named(value: Any) -> str:
    """A word, which may be given as a table with its name, or as a link that ends in it."""
    text = str(value["name"] if isinstance(value, dict) else value or "")
    return text.rstrip("/").rpartition("/")[2] if text.startswith("http") else text


def _number(value: Any) -> int | None:
    return None if value is None else int(value)


def _speeds(given: Any) -> dict[str, int]:
    if isinstance(given, str):
        return speeds_in(given)
    numbers = {way: re.match(r"\d+", str(feet)) for way, feet in given.items()}
    return {way: int(feet[0]) for way, feet in numbers.items() if feet}


def _bonuses(record: Record) -> dict[str, int]:
    saves = record.get("saving_throws") or {a: record.get(f"{a}_save") for a in ABILITIES}
    bonuses = {name[:3]: value for name, value in saves.items()}
    skills = record.get("skills") or record.get("skill_bonuses") or {}
    bonuses |= bonuses_in(skills) if isinstance(skills, str) else skills
    for each in record.get("proficiencies") or ():
        bonuses[_named(each["proficiency"]).rpartition(": ")[2]] = each["value"]
    return {name.lower(): int(value) for name, value in bonuses.items() if value is not None}


def _defence(record: Record, key: str) -> str:
    holder = record.get("resistances_and_immunities") or record
    given = holder.get(f"{key}_display") or holder.get(key) or ""
    if isinstance(given, str):
        return given
    names = [*map(_named, given)]
    if record.get(_NONMAGICAL_FLAGS.get(key, "")):  # the list then has those types unqualified
        names = [name for name in names if name.lower() not in _WEAPON_TYPES]
        names.append("bludgeoning, piercing, and slashing from nonmagical attacks")
    return "; ".join(names)


def _feature(given: Record) -> Feature:
    feature = Feature.titled(given["name"].strip().removesuffix("."), given.get("desc") or "")
    usage = given.get("usage") or given.get("usage_limits") or {}
    usage = usage or {"type": given.get("uses_type"), "param": given.get("uses_param")}
    kind = (usage.get("type") or "").lower().replace("_", " ")
    number = usage.get("min_value") or usage.get("times") or usage.get("param")
    if kind in ("recharge on roll", "recharge") and number:
        feature.recharge = int(number)
    elif kind not in ("", "at will"):
        feature.uses = int(number or 1)
    cost = given.get("legendary_action_cost") or given.get("legendary_cost")
    feature.cost = max(feature.cost, int(cost or 1))
    return feature
