"""From a sheet to a fighter."""

from difflib import get_close_matches

from affray.engine import AffrayError, fold, with_bonuses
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
        weapon=_weapon(sheet.weapon, rules),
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
    """A training left out is rank 0, but one that is nearly there is surely a slip."""
    name = fold(training)
    close = get_close_matches(name, sheet.trainings, n=1, cutoff=0.8)
    if close and name not in sheet.trainings:
        raise AffrayError(
            f"there is a training '{close[0]}', but none for '{training}'",
            f"Spell them alike, or add {name} = 0 if they are meant to differ.",
            path=("trainings", close[0]),
        )
    return sheet.trainings.get(name, 0)


def _weapon(given: Weapon | None, rules: Settings) -> Weapon:
    if given is None:
        return Weapon.model_validate({"name": "bare hands", "damage": str(rules.unarmed_damage)})
    listed = next((each for each in rules.weapons if fold(each.name) == fold(given.name)), given)
    if "damage" not in given.model_fields_set | listed.model_fields_set:
        raise AffrayError(
            f"'damage' is missing, and '{given.name}' is not in the `weapons` setting",
            f'Write weapon = {{ name = "{given.name}", damage = "1d8" }}.',
            path=("weapon",),
        )
    return listed.model_copy(update={key: getattr(given, key) for key in given.model_fields_set})
