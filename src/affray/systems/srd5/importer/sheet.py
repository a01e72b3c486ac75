"""From a stat block to a sheet, with the name of whatever in it is not played in full."""

import re
from collections.abc import Iterator
from dataclasses import replace

from affray.engine import AffrayError
from affray.systems.srd5.importer.attacks import read_attack, read_grab
from affray.systems.srd5.importer.multiattack import read_legendary_attacks, read_multiattack
from affray.systems.srd5.importer.powers import read_power
from affray.systems.srd5.importer.prose import DAMAGE_TYPES, Prose
from affray.systems.srd5.importer.stat_block import (
    ABILITIES,
    CONDITIONS,
    KINDS,
    SIZES,
    Feature,
    StatBlock,
)
from affray.systems.srd5.importer.traits import Sheet, read_trait
from affray.words import fold, listing, plural, quoted

_XP_BELOW_ONE = {0: 10, 0.125: 25, 0.25: 50, 0.5: 100}
_XP = (
    200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900, 7200, 8400, 10000, 11500, 13000, 15000,
    18000, 20000, 22000, 25000, 33000, 41000, 50000, 62000, 75000, 90000, 105000, 120000, 135000,
    155000,
)  # fmt: skip
_OPTION = re.compile(r"[*_]*\b((?:[A-Z]\w+ )+Breath)[*_]*\.[*_]* ")


def sheet_of(block: StatBlock, instead: list[str]) -> Sheet:
    """The table that an encounter would give for this monster.

    `instead` gains a sentence for each action or defence of which only a part is played.
    """
    sheet: Sheet = _figures(block) | {"attacks": [], "powers": []}
    unplayed = [it for it, text in block.defences.items() if not _defence(it, text, sheet, instead)]
    actions = list(_with_options_apart(block.actions))
    several = [each for each in actions if each.name.lower().startswith("multiattack")]
    has_shield = "shield" in block.armor.lower()
    unplayed += [
        it.name
        for it in actions
        if it not in several and not _action(it, sheet, has_shield, instead)
    ]
    for index, feature in enumerate(several):
        prose = Prose(feature.text)
        sheet |= {} if index else read_multiattack(prose, sheet["attacks"], sheet["powers"])
        if not prose.is_understood:
            unplayed.append(feature.name)
            instead.append(_played_without(feature.name, prose, _attacks_in_an_action(sheet)))
    traits = *block.traits, *block.bonus_actions, *block.reactions
    unplayed += [trait.name for trait in traits if not read_trait(trait, sheet)]
    unplayed += [it.name for it in block.legendary_actions if not _legendary_action(it, sheet)]
    if block.legendary_actions:
        count = re.search(r"take (\d) legendary", block.legendary_text)
        sheet["legendary_actions"] = int(count[1]) if count else 3
    if holders := [attack for attack in sheet["attacks"] if "grapple" in attack]:
        sheet["longest_grasp"] = max(max(each["reach"], each["range"]) for each in holders)
    if any("ongoing" in attack for attack in sheet["attacks"]):
        sheet["harms_each_turn"] = True
    return sheet | {"unmodelled": list(dict.fromkeys(unplayed))}


def _played_without(name: str, prose: Prose, played: str = "") -> str:
    how = f"as {played}, " if played else ""
    return f"{name} is played {how}without {quoted(prose.unread)}."


def _attacks_in_an_action(sheet: Sheet) -> str:
    count = plural(sheet.get("attacks_per_action", 1), "attack")
    names = listing(attack["name"] for attack in sheet["attacks"] if attack["times"])
    return f"{count} from {names}" if names else count


def _figures(block: StatBlock) -> Sheet:
    size = fold(block.size.lower().partition(" or ")[0]).strip(".")
    if size not in SIZES:
        raise AffrayError(f"{quoted(block.size)} is no size", f"Use {listing(SIZES, 'or')}.")
    kind = next((each for each in KINDS if each in block.type.lower()), "monstrosity")
    xp = _XP_BELOW_ONE.get(block.challenge) or _XP[min(max(1, int(block.challenge)), len(_XP)) - 1]
    speed = max(block.speeds.get("walk", 0), block.speeds.get("fly", 0))
    sheet = {"size": size, "kind": kind, "xp": xp if block.xp is None else block.xp}
    if block.initiative not in (None, (block.scores["dexterity"] - 10) // 2):
        sheet["initiative"] = block.initiative
    sheet |= {"cells": cells} if (cells := SIZES.index(size) - 1) > 1 else {}
    sheet |= {"armor_class": block.armor_class, "health": block.health}
    sheet |= {"speed": speed or max(block.speeds.values(), default=0), **block.scores}
    if dice := re.match(r"(\d+)d(\d+)", block.hit_dice.strip()):
        added = int(dice[1]) * ((block.scores["constitution"] - 10) // 2)
        sheet["health_roll"] = f"{dice[0]}{added:+}".removesuffix("+0")
    keys = {name[:3]: f"{name}_save" for name in ABILITIES}
    keys |= {"athletics": "athletics", "acrobatics": "acrobatics"}
    return sheet | {keys[name]: bonus for name, bonus in block.bonuses.items() if name in keys}


def _defence(title: str, text: str, sheet: Sheet, instead: list[str]) -> bool:
    """Add a line of resistances or the like, and return whether all of it is played."""
    key, prose = title.split()[-1].lower(), Prose(text)
    known = (*DAMAGE_TYPES, *CONDITIONS) if key == "immunities" else DAMAGE_TYPES
    words = []
    mundane = key != "vulnerabilities" and prose.take(
        r"bludgeoning, piercing,? and slashing(?: damage)? from non-?magical (?:weapons|attacks)"
        r"(?: (?:that aren't|not made with) (silver|adamantine)(?:ed)?(?: weapons)?)?"
    )
    if mundane:
        words.append("nonmagical weapons")
        sheet |= {"harmed_by": mundane[1]} if mundane[1] else {}
    is_qualified = prose.take(r"(?:<type>,? (?:and )?)*(?:damage )?from [^;]*")
    words += [word for word in known if prose.has(rf"\b{word}\b")]
    prose.take_all(*words)
    if words:
        sheet[key] = sheet.get(key, []) + words
    if prose.is_understood and not is_qualified:
        return True
    instead.append(f"The line {title} is played as {listing(words) or 'none'}.")
    return False


def _with_options_apart(actions: list[Feature]) -> Iterator[Feature]:
    """The actions, with each of a dragon's breath weapons as one of its own."""
    recharge = 0
    for action in actions:
        if "one of the following breath" in action.text:
            recharge, (_, *options) = action.recharge, _OPTION.split(action.text)
            for name, text in zip(options[::2], options[1::2], strict=True):
                yield Feature(name, text, recharge)
        elif action.name.endswith(" Breath"):
            yield replace(action, recharge=action.recharge or recharge)
        else:
            yield action


def _action(action: Feature, sheet: Sheet, has_shield: bool, instead: list[str]) -> bool:
    """Add an attack or a power, and return whether all of it is played."""
    prose = Prose(action.text)
    kind, item = "attacks", read_attack(prose, has_shield)
    if item is None:
        kind, item = "powers", read_power(prose)
    if item is None or any(fold(it["name"]) == fold(action.name) for it in sheet[kind]):
        return False
    if action.uses and kind == "attacks":  # the rules count only a power's uses
        return False
    sheet[kind].append(
        {"name": action.name} | item | ({"uses": action.uses} if action.uses else {})
    )
    if grab := read_grab(prose, item):
        sheet[kind].append({"name": f"{action.name} (grab)"} | grab)
    if action.recharge:
        sheet[kind][-1]["recharges"] = True
    is_alike = (
        not action.recharge or sheet.setdefault("recharge", action.recharge) == action.recharge
    )
    if not prose.is_understood:
        played = "an attack that does no damage" if item.get("damage") == "0" else ""
        instead.append(_played_without(action.name, prose, played))
    if not is_alike:
        instead.append(f"{action.name} recharges on {sheet['recharge']}, as the first such does.")
    return prose.is_understood and is_alike


def _legendary_action(action: Feature, sheet: Sheet) -> bool:
    prose = Prose(action.text)
    if read_legendary_attacks(prose, sheet["attacks"], action.cost):
        return prose.is_understood
    item = read_power(prose := Prose(action.text))
    is_new = all(fold(each["name"]) != fold(action.name) for each in sheet["powers"])
    if not (item and item.get("shape") == "emanation" and is_new):
        return False
    sheet["powers"].append(
        {"name": action.name, "when": "legendary", "legendary": action.cost} | item
    )
    return prose.is_understood
