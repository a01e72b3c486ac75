"""From a sheet to a fighter."""

from affray.engine import fold, refuse_near_miss, with_bonuses
from affray.systems.celestial.settings import Settings
from affray.systems.celestial.sheet import Sheet, Stat, Weapon
from affray.systems.celestial.state import Fighter, Kit


def enlist(sheet: Sheet, rules: Settings) -> Fighter:
    unlisted = {Stat.AP: rules.ap if sheet.ap is None else sheet.ap, Stat.DEFENSE: 0}
    listed = (unlisted[stat] if stat in unlisted else getattr(sheet, str(stat)) for stat in Stat)
    stats = with_bonuses(listed, (talent.bonus for talent in sheet.talents))

    costs = list(rules.costs)
    for talent in sheet.talents:
        for change in talent.costs:
            costs[change.index] = change.amount
    rank = _rank(sheet, sheet.weapon.name) if sheet.weapon else 0
    usual_durability = stats[Stat.ARMOR] * rules.durability_per_armor
    kit = Kit(
        weapon=sheet.weapon or _bare_hands(rules),
        rank=rank,
        shield_rank=_rank(sheet, "shield"),
        attack_dice=rules.dice_for(rank),
        healing_dice=rules.dice_for(_rank(sheet, "healing")),
        reaction_dice=rules.dice_for(sheet.reaction),
        durability=usual_durability if sheet.durability is None else sheet.durability,
        costs=tuple(costs),
        cheapest=min(costs + [talent.cost for talent in sheet.talents if talent.is_action]),
    )
    return Fighter(sheet=sheet, base=stats, kit=kit)


def _rank(sheet: Sheet, training: str) -> int:
    refuse_near_miss(training, sheet.trainings, "trainings")
    return sheet.trainings.get(fold(training), 0)


def _bare_hands(rules: Settings) -> Weapon:
    return Weapon.model_validate({"name": "bare hands", "damage": str(rules.unarmed_damage)})
