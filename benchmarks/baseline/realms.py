"""How a sensible person plays: the most harm for each slot, healing when it is needed."""

from affray.compiler_hints import out_of_line
from affray.engine import ANYWHERE, NOBODY, Action, Aim
from affray.systems.realms import models
from affray.systems.realms.acting import falls_on
from affray.systems.realms.blows import avoider, dam_bonus, dice_of, hitter, multiplier_of
from affray.systems.realms.character import has_skill, in_battle, knows
from affray.systems.realms.commands import Verb
from affray.systems.realms.models.multiplicative import scales_with_mana
from affray.systems.realms.rules import aim, extra_slots, refusal, setup_time
from affray.systems.realms.settings import GroupDefense, Model
from affray.systems.realms.state import Blow, Fight, Fighter, Kind
from affray.systems.realms.sums import defence_total, offence_total
from affray.systems.realms.terms import Resource, Score, SkillName
from baseline.weighing import (
    HOPELESS,
    TENTHS,
    Option,
    aimed,
    best_plan,
    better,
    effect_worth,
    healing_worth,
    mean,
    usual_target,
)

_PERCENT = 100
_DECIDER_GAIN = 4  # advantage adds about one part in this many to a blow


def tactic(fight: Fight, me: Fighter) -> Action:
    if fight.to_parry:
        return _answer(fight, me, fight.to_parry[0])
    return best_plan(fight, me, _plan).action


@out_of_line
def _plan(fight: Fight, me: Fighter, focus: int) -> Option:
    """The best action, by its worth for each slot that it takes."""
    foe = fight.fighters[usual_target(fight, me, Aim.ENEMY, ANYWHERE, focus)]
    swing = Blow(Kind.WEAPON, me.id, foe.id, surprise=me.has_surprise)
    best = better(Option(Action(Verb.PASS), 0), _weigh(fight, me, Action(Verb.ATTACK), swing))
    if has_skill(me, SkillName.FORCE):  # the same for each slot, but sooner
        forced = _weigh(fight, me, Action(Verb.USE, SkillName.FORCE), swing._replace(force=True))
        best = forced if forced.worth >= max(best.worth, HOPELESS + 1) else best
    if me.kit.can_banter:
        banter = _weigh(fight, me, Action(Verb.BANTER), swing._replace(kind=Kind.BANTER))
        best = better(best, banter)
    turn_worth = best.worth
    for item, spell in enumerate(me.sheet.spells):
        if knows(me, spell):
            best = better(best, _weigh_spell(fight, me, item, focus, turn_worth))
    lasts = foe.health * TENTHS > _DECIDER_GAIN * best.worth
    decide = Action(Verb.USE, SkillName.DECIDER)
    if best.worth > HOPELESS and lasts and not refusal(fight, me, decide):
        return Option(decide._replace(target=foe.id), best.worth)
    return best


def _chance_above(sides: int, bonus: int, other_sides: int) -> int:
    """Roughly how often, in percent, one die and a bonus beat another die."""
    lead = (sides - other_sides + 2 * bonus - 1) * _PERCENT
    chance = _PERCENT // 2 + lead // (2 * max(1, sides, other_sides))
    return max(0, min(_PERCENT, chance)) if sides + bonus > min(1, other_sides) else 0


@out_of_line
def _score(fight: Fight, blow: Blow, luck: int) -> int:
    """Offence less defence, from the worst dice at luck 0 to the best at 2."""
    rules, me, target = fight.rules, fight.fighters[blow.attacker], fight.fighters[blow.target]
    dice, defence = dice_of(me, blow), models.defence(rules, target, me, blow)
    roll = (dice.lowest, int(dice.mean), min(dice.highest, int(2 * dice.mean) - dice.lowest))[luck]
    score = offence_total(models.offence(rules, me, blow, roll)) + dam_bonus(rules, me, blow)
    if defence.rolls_armor:
        armor = target.kit.armor_dice
        score -= armor.highest - (armor.highest - armor.lowest) * luck // 2
    return score - defence_total(defence)


def _harm(fight: Fight, blow: Blow) -> int:
    """What a blow that hits does."""
    total = 0
    for luck in range(3):
        total += max(0, _score(fight, blow, luck)) * (4 if luck == 1 else 1)
    return total * multiplier_of(fight.rules, blow) * TENTHS // 6


def _backfires(fight: Fight, me: Fighter, blow: Blow) -> bool:
    """Whether it would take from the side's total, or only open one up to a foe who can strike."""
    rules, model = fight.rules, models.model_for(fight.rules, blow)
    if model == Model.GROUP and rules.group_defense == GroupDefense.EACH_ATTACK:
        for other in fight.fighters:
            if other.standing and other.side == me.side and other.id != me.id:
                return _score(fight, blow, 1) < 0
    if model == Model.ADDITIVE and _score(fight, blow, 2) < 0:
        return _score(fight, Blow(Kind.WEAPON, blow.target, me.id), 2) > 0
    return False


@out_of_line
def _blow_worth(fight: Fight, me: Fighter, blow: Blow, harm: int) -> int:
    rules, target = fight.rules, fight.fighters[blow.target]
    harm = min(harm, target.health * TENTHS)
    if blow.kind == Kind.BANTER:  # as its share of what it must wear down
        harm = harm * target.health // max(1, target.pools[Resource.RESOLVE].left)
    if not models.has_hit_roll(rules, blow):
        return harm
    ours, theirs = hitter(rules, me, blow), avoider(rules, target, blow)
    return harm * _chance_above(ours.sides, ours.bonus, theirs.sides) // _PERCENT


def _for_each_slot(fight: Fight, me: Fighter, action: Action, worth: int) -> int:
    if setup_time(fight.rules, me, action):
        worth //= 2  # it may be interrupted
    return worth // (1 + extra_slots(fight.rules, me, action))


@out_of_line
def _weigh(fight: Fight, me: Fighter, action: Action, blow: Blow) -> Option:
    if refusal(fight, me, action) or _backfires(fight, me, blow):
        return Option(action, 0)
    worth = _blow_worth(fight, me, blow, _harm(fight, blow))
    least = HOPELESS + 1 if worth else HOPELESS
    worth = max(least, _for_each_slot(fight, me, action, worth))
    return Option(action._replace(target=blow.target), worth)


def _weigh_spell(fight: Fight, me: Fighter, item: int, focus: int, turn_worth: int) -> Option:
    rules, spell, action = fight.rules, me.sheet.spells[item], Action(Verb.CAST, item)
    whom = aim(me, action)
    target = usual_target(fight, me, whom, spell.reach, focus)
    if target == NOBODY or refusal(fight, me, action):
        return Option(action, 0)
    action, mana = aimed(action, whom, target), spell.mana
    if spell.hurts and scales_with_mana(rules, me):  # spread over this round's slots
        mana = max(mana, me.pools[Resource.MANA].left // (me.pools[Resource.SLOTS].left + 1))
        action = action._replace(spend=mana if mana > spell.mana else 0)
    worth = 0
    for other in fight.fighters:
        if falls_on(me, action, other):
            blow = Blow(Kind.SPELL, me.id, other.id, item, mana, surprise=me.has_surprise)
            blow = blow._replace(harmless=not spell.hurts)
            effect = effect_worth(fight, spell.effect, me, other, turn_worth) // 2
            if spell.aim == Aim.ENEMY:
                harm = _harm(fight, blow) if spell.hurts else 0
                spread = 1 if other.id == target else 2  # focused harm fells a foe sooner
                worth += _blow_worth(fight, me, blow, harm + effect) // spread
                continue
            amount = offence_total(models.offence(rules, me, blow, mean(spell.heal) // TENTHS))
            worth += effect + (healing_worth(other, amount * TENTHS) if spell.heals else 0)
    return Option(action, _for_each_slot(fight, me, action, worth))


def _answer(fight: Fight, me: Fighter, blow: Blow) -> Action:
    """Parry when what it would stop is worth more than the slot."""
    rules, parry = fight.rules, Action(Verb.USE, SkillName.PARRY)
    if refusal(fight, me, parry):
        return Action(Verb.PASS)
    attacker, harm = fight.fighters[blow.attacker], _harm(fight, blow)
    chance = _chance_above(
        in_battle(rules, me, Score.DEX), 0, in_battle(rules, attacker, Score.DEX)
    )
    swing = Blow(Kind.WEAPON, me.id, attacker.id)
    slot_worth = _blow_worth(fight, me, swing, _harm(fight, swing)) * rules.parry_slots
    pays = harm >= me.health * TENTHS or harm * chance > slot_worth * _PERCENT
    return parry if chance and pays else Action(Verb.PASS)
