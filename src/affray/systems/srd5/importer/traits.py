"""The traits and reactions that the rules know."""

import re
from collections.abc import Callable
from typing import Any

from affray.systems.srd5.importer.multiattack import attack_called
from affray.systems.srd5.importer.powers import read_aura
from affray.systems.srd5.importer.prose import DAMAGE_TYPES, Prose, dice_in
from affray.systems.srd5.importer.stat_block import Feature
from affray.words import fold

Sheet = dict[str, Any]
_SWITCHES = {
    name: name
    for name in (
        "aggressive", "blood_frenzy", "cunning_action", "evasion", "flyby", "magic_resistance",
        "nimble_escape", "pack_tactics", "uncanny_dodge", "undead_fortitude",
    )
} | {"reckless": "reckless_attack"}  # fmt: skip
_NUMBERS = {
    "martial_advantage": r"\((\d+)d6\)",
    "sneak_attack": r"\((\d+)d6\)",
    "relentless": r"takes (\d+) damage or less",
    "parry": r"adds (\d+) to",
}
_STOP_REGENERATION = ("acid", "cold", "fire", "lightning", "necrotic", "radiant")
SPELLS = (
    "bless", "blight", "blur", "burning hands", "cone of cold", "cure wounds", "divine favor",
    "false life", "fire bolt", "fireball", "flame strike", "greater invisibility", "guiding bolt",
    "healing word", "hold monster", "hold person", "ice storm", "inflict wounds",
    "lesser restoration", "lightning bolt", "mage armor", "magic missile", "mass cure wounds",
    "mass healing word", "ray of frost", "sacred flame", "scorching ray", "shatter", "shield",
    "shield of faith", "shocking grasp", "sleep", "spare the dying", "spirit guardians",
    "spiritual weapon", "thunderwave",
)  # fmt: skip


def is_known_by_name(title: str) -> bool:
    """Whether a trait is played whatever else its text may say."""
    return _key_of(title) in (*_SWITCHES, *_NUMBERS, "legendary_resistance")


def _key_of(title: str) -> str:
    return fold(re.sub(r" ?\(.*", "", title))


def read_trait(trait: Feature, sheet: Sheet) -> bool:
    """Add what can be played of a trait to a sheet, and return whether that is all of it."""
    name, prose = _key_of(trait.name), Prose(trait.text)
    if name in _SWITCHES:
        sheet[_SWITCHES[name]] = True
        return True
    if name in _NUMBERS and (number := prose.has(_NUMBERS[name])):
        sheet[name] = int(number[1])
        return True
    if name == "legendary_resistance":
        sheet["legendary_resistances"] = trait.uses or 3
        return True
    if name in _READERS:
        return _READERS[name](prose, sheet)
    if is_magical := prose.has(r"weapon attacks are magical"):
        for attack in sheet["attacks"]:
            attack["magical"] = True
    if is_magical or prose.has(r"\(included in the attack"):
        return True
    if aura := read_aura(prose):
        sheet["powers"].append({"name": trait.name} | aura)
    return bool(aura) and prose.is_understood


def _regeneration(prose: Prose, sheet: Sheet) -> bool:
    if not (health := prose.take(r"<it> regains (\d+) hit points at the start of its turn")):
        return False
    sheet["regeneration"] = int(health[1])
    prose.take(r"if it has at least 1 hit\.? point(?: and isn't in sunlight or running water)?")
    types = []
    if stopped := prose.take(r"if <it> takes (<rest>), this trait doesn't function<rest>"):
        types = [each for each in DAMAGE_TYPES if each in stopped[1]]
        sheet["regeneration_stopped_by"] = [each for each in types if each in _STOP_REGENERATION]
    if prose.take(r"<it> dies only if<rest>"):
        sheet["rises"] = True
    return prose.is_understood and {*types} <= {*_STOP_REGENERATION}


def _charge(prose: Prose, sheet: Sheet) -> bool:
    run = prose.take(
        r"<it> moves at least <feet> straight toward a \w+ and then hits it with (?:an?|its) "
        r"([\w ]+?)(?: attack)? on the same turn"
    )
    if not (run and (attack := attack_called(run[2], sheet["attacks"]))):
        return False
    attack["charge"] = int(run[1])
    if damage := prose.take(r"takes an extra <dice>(?: \w+)? damage"):
        attack["charge_damage"] = dice_in(damage[1])
    if save := prose.take(r"succeed on a dc (\d+) strength saving throw"):
        attack["charge_dc"] = int(save[1])
        prose.take(r"knocked prone")
    if push := prose.take(r"pushed up to <feet> away"):
        attack["charge_push"] = int(push[1])
    more = prose.take(
        r"is prone, <it> can make one (?:attack with its )?([\w ]+?)"
        r" (?:attack )?against it as a bonus action"
    )
    if more and (follow_up := attack_called(more[1], sheet["attacks"])):
        follow_up["follow_up"] = "on prone"
    return prose.is_understood and not (more and not follow_up)


def _spellcasting(prose: Prose, sheet: Sheet) -> bool:
    level, dc = prose.has(r"(\d+)\w\w-level spellcaster"), prose.has(r"spell save dc (\d+)")
    lists = re.split(r"cantrips \(at will\):|\d\w\w level \(\d slots?\):", prose.text)[1:]
    if not (level and dc and lists):
        return False
    slots = dict(re.findall(r"(\d)\w\w level \((\d) slots?\)", prose.text))
    ability = prose.has(r"ability is <ability>")
    modifier = (sheet[ability[1]] - 10) // 2 if ability else 0
    spells = [spell.strip(" -.") for text in lists for spell in text.split(",")]
    sheet |= {"caster_level": int(level[1]), "spell_modifier": modifier}
    sheet |= {"spell_dc": int(dc[1]), "spell_attack": int(dc[1]) - 8}
    sheet |= {f"level_{n}_slots": int(slots.get(str(n), 0)) for n in range(1, 10)}
    sheet["knows"] = [spell for spell in spells if spell in SPELLS]
    return set(spells) <= set(SPELLS)


_READERS: dict[str, Callable[[Prose, Sheet], bool]] = {
    "regeneration": _regeneration,
    "spellcasting": _spellcasting,
    "charge": _charge,
    "pounce": _charge,
    "trampling_charge": _charge,
}
