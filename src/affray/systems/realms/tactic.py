"""How a sensible person plays: the most harm for each slot, healing when it is needed."""

from affray.compiler_hints import out_of_line
from affray.engine import ANYWHERE, NOBODY, Action, Aim, approach, in_reach
from affray.engine.fighter import TENTHS
from affray.engine.tactic_scores import (
    HOPELESS,
    Candidate,
    aimed,
    best_plan,
    better,
    effect_worth,
    enemy_to_walk_to,
    healing_worth,
    mean_tenths,
)
from affray.engine.teamwork import best_target, is_a_team_fight
from affray.systems.realms import models
from affray.systems.realms.acting import apply, falls_on
from affray.systems.realms.blows import avoider, dam_bonus, dice_of, hitter, multiplier_of
from affray.systems.realms.character import has_skill, in_battle, knows
from affray.systems.realms.commands import Verb
from affray.systems.realms.models.multiplicative import scales_with_mana
from affray.systems.realms.rounds import end_round
from affray.systems.realms.rules import aim, covers_area, extra_slots, reach_of, refusal, setup_time
from affray.systems.realms.settings import GroupDefense, Model
from affray.systems.realms.state import Blow, Fight, Fighter, Kind
from affray.systems.realms.sums import defence_total, offence_total
from affray.systems.realms.terms import Resource, Score, SkillName, Stat

_PERCENT = 100
_SPREAD_WORTH = 75  # percent, for harm to others than the target: focused harm fells a foe sooner
_DECIDER_GAIN = 4  # advantage adds about one part in this many to a blow


def tactic(fight: Fight, me: Fighter) -> Action:
    if fight.to_parry:
        return _answer(fight, me, fight.to_parry[0])
    plan = best_plan(fight, me, _plan)
    return _closing_in(fight, me, plan) if me.sheet.movement else plan.action


@out_of_line
def _closing_in(fight: Fight, me: Fighter, plan: Candidate) -> Action:
    """Walk up to the nearest enemy instead, if a blow there is worth twice the plan."""
    (foe, least), attack = enemy_to_walk_to(fight, me, plan), Action(Verb.ATTACK)
    worth = _weigh(fight, me, attack, Blow(Kind.WEAPON, me.id, foe.id)).worth
    if worth > least or plan.action.verb == Verb.PASS:
        step = approach(fight, me, foe, reach_of(me, attack), me.sheet.movement)
        if step.length:
            return step.by(Action(Verb.MOVE))
    return plan.action


def harm_a_round(fight: Fight, me: Fighter, target: Fighter) -> int:
    """What all of a round's slots would do to the target with the best blow, in tenths."""
    blows = [Blow(Kind.WEAPON, me.id, target.id)]
    blows += [Blow(Kind.BANTER, me.id, target.id)] * me.kit.can_banter
    for item, spell in enumerate(me.sheet.spells):
        if spell.hurts and knows(me, spell) and spell.mana <= me.pools[Resource.MANA].left:
            blows.append(Blow(Kind.SPELL, me.id, target.id, item, spell.mana))
    best = max(_blow_worth(fight, me, blow, _harm(fight, blow)) for blow in blows)
    return best * me.pools[Resource.SLOTS].size


def settle(fight: Fight, target: Fighter) -> None:
    """Answer a waiting hit as the target would, and land a group battle's totals."""
    if fight.to_parry:
        apply(fight, target, tactic(fight, target))
    if fight.piles:  # as if nobody added to them
        end_round(fight)


@out_of_line
def _plan(fight: Fight, me: Fighter, focus: int) -> Candidate:
    """The best action, by its worth for each slot that it takes."""
    best = Candidate(Action(Verb.PASS), 0)
    near = best_target(fight, me, Aim.ENEMY, reach_of(me, Action(Verb.ATTACK)), focus)
    if near != NOBODY:
        swing = Blow(Kind.WEAPON, me.id, near, surprise=me.has_surprise)
        best = better(best, _weigh(fight, me, Action(Verb.ATTACK), swing))
        if has_skill(me, SkillName.FORCE):  # Force does as much for each slot, but sooner
            force = Action(Verb.USE, SkillName.FORCE)
            forced = _weigh(fight, me, force, swing._replace(force=True))
            best = forced if forced.worth >= max(best.worth, HOPELESS + 1) else best
    in_sight = best_target(fight, me, Aim.ENEMY, ANYWHERE, focus) if me.kit.can_banter else NOBODY
    if in_sight != NOBODY:
        words = Blow(Kind.BANTER, me.id, in_sight, surprise=me.has_surprise)
        best = better(best, _weigh(fight, me, Action(Verb.BANTER), words))
    turn_worth = best.worth
    for item, spell in enumerate(me.sheet.spells):
        if knows(me, spell):
            best = better(best, _weigh_spell(fight, me, item, focus, turn_worth))
    if near == NOBODY:
        return best
    foe = fight.fighters[near]
    lasts = foe.health * TENTHS > _DECIDER_GAIN * best.worth
    decide = Action(Verb.USE, SkillName.DECIDER)
    if best.worth > HOPELESS and lasts and not refusal(fight, me, decide):
        return Candidate(decide._replace(target=foe.id), best.worth)
    return best


def _chance_above(sides: int, bonus: int, other_sides: int) -> int:
    """Roughly how often, in percent, one die and a bonus beat another die."""
    lead = (sides - other_sides + 2 * bonus - 1) * _PERCENT
    chance = _PERCENT // 2 + lead // (2 * max(1, sides, other_sides))
    return max(0, min(_PERCENT, chance)) if sides + bonus > min(1, other_sides) else 0


@out_of_line
def _score(fight: Fight, blow: Blow, case: int) -> int:
    """Offence less defence, in the dice's worst `case` (0), a middling one (1) or the best (2)."""
    rules, me, target = fight.rules, fight.fighters[blow.attacker], fight.fighters[blow.target]
    dice, defence = dice_of(me, blow), models.defence(rules, target, me, blow)
    roll = (dice.lowest, int(dice.mean), min(dice.highest, int(2 * dice.mean) - dice.lowest))[case]
    score = offence_total(models.offence(rules, me, blow, roll)) + dam_bonus(rules, me, blow)
    if defence.rolls_armor:
        armor = target.kit.armor_dice
        score -= armor.highest - (armor.highest - armor.lowest) * case // 2
    return score - defence_total(defence)


def _harm(fight: Fight, blow: Blow) -> int:
    """The mean damage of a blow that hits, in tenths."""
    total = 0
    for case in range(3):
        total += max(0, _score(fight, blow, case)) * (4 if case == 1 else 1)
    return total * multiplier_of(fight.rules, blow) * TENTHS // 6


def _backfires(fight: Fight, me: Fighter, blow: Blow) -> bool:
    """Whether a blow would take from its side's total, or only leave an opening for a foe."""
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
    if setup_time(fight.rules, me, action):  # it may be interrupted
        chance = _PERCENT // 2
        if is_a_team_fight(fight) and aim(me, action) == Aim.ENEMY:
            watcher = fight.fighters[action.target]
            chance = _chance_above(me.stats[Stat.PER], 0, watcher.stats[Stat.PER])
        worth = worth * chance // _PERCENT
    return worth // (1 + extra_slots(fight.rules, me, action))


@out_of_line
def _weigh(fight: Fight, me: Fighter, action: Action, blow: Blow) -> Candidate:
    if refusal(fight, me, action) or _backfires(fight, me, blow):
        return Candidate(action, 0)
    worth = _blow_worth(fight, me, blow, _harm(fight, blow))
    least = HOPELESS + 1 if worth else HOPELESS
    action = action._replace(target=blow.target)
    return Candidate(action, max(least, _for_each_slot(fight, me, action, worth)))


def _weigh_spell(fight: Fight, me: Fighter, item: int, focus: int, turn_worth: int) -> Candidate:
    rules, spell, action = fight.rules, me.sheet.spells[item], Action(Verb.CAST, item)
    whom = aim(me, action)
    target = best_target(fight, me, whom, spell.reach, focus)
    if target == NOBODY or refusal(fight, me, action):
        return Candidate(action, 0)
    action, mana = aimed(action, whom, target), spell.mana
    if spell.setup and whom == Aim.ENEMY and covers_area(me, spell):
        action = action._replace(target=_least_watchful(fight, me, spell.reach))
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
                share = _PERCENT if other.id == target else _SPREAD_WORTH
                worth += _blow_worth(fight, me, blow, harm + effect) * share // _PERCENT
                continue
            roll = mean_tenths(spell.heal) // TENTHS
            amount = offence_total(models.offence(rules, me, blow, roll))
            worth += effect + (healing_worth(fight, other, amount * TENTHS) if spell.heals else 0)
    return Candidate(action, _for_each_slot(fight, me, action, worth))


def _least_watchful(fight: Fight, me: Fighter, reach: int) -> int:
    """The enemy in reach who is least likely to interrupt a spell that falls on them all."""
    least = NOBODY
    for other in fight.fighters:
        if me.can_fight(other) and in_reach(me, other, reach):
            if least == NOBODY or other.stats[Stat.PER] < fight.fighters[least].stats[Stat.PER]:
                least = other.id
    return least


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
