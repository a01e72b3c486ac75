"""The additive model: STR, the roll, level up to the weapon's most, and proficiency, less AC."""

from affray.systems.realms.character import in_battle
from affray.systems.realms.settings import Settings
from affray.systems.realms.state import Blow, Fighter, Kind
from affray.systems.realms.sums import Defence, Offence, main_score
from affray.systems.realms.terms import Proficiency, Stat


def offence(rules: Settings, me: Fighter, blow: Blow, roll: int) -> Offence:
    score, level, weapon = main_score(rules, me, blow), me.stats[Stat.LEVEL], me.kit.weapon
    ability = in_battle(rules, me, score)
    if blow.kind == Kind.SPELL:
        return Offence(roll, score, ability, level)
    if rules.level_cap:
        level = min(level, weapon.most_damage)
    proficiency = (weapon.proficiency - Proficiency.AVERAGE) * rules.proficiency_bonus
    shortfall = 0
    for needed in weapon.requires:
        shortfall += max(0, needed.amount - in_battle(rules, me, needed.index))
    return Offence(roll, score, ability, level, proficiency, shortfall)


def defence(me: Fighter) -> Defence:
    return Defence(ac=me.stats[Stat.AC], protection=me.stats[Stat.PROTECTION])


def is_outmatched(me: Fighter, target: Fighter) -> bool:
    """Whether the weapon is rolled at a disadvantage."""
    return target.stats[Stat.CON] > me.stats[Stat.CON]
