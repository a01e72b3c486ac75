"""A blow from its HIT roll to its damage, in whichever model is in play."""

from affray.compiler_hints import out_of_line
from affray.engine import (
    Because,
    Contender,
    Dice,
    Outcome,
    bestow,
    contest,
    heal,
    hurt,
    is_stunned,
    knock_out,
)
from affray.systems.realms import models
from affray.systems.realms.character import has_skill, in_battle
from affray.systems.realms.events import (
    Contributed,
    Critical,
    DamageSum,
    LeftOpening,
    LostResolve,
    Missed,
    RolledDefence,
    RolledOffence,
)
from affray.systems.realms.models import additive, group, opposed
from affray.systems.realms.settings import GroupDefense, Model, NpcDefense, Settings
from affray.systems.realms.state import Blow, Fight, Fighter, Kind, Opening, Roll
from affray.systems.realms.sums import defence_total, main_score, offence_total
from affray.systems.realms.terms import Class, Resource, Score, SkillName, Stat


def dice_of(me: Fighter, blow: Blow) -> Dice:
    if blow.kind == Kind.SPELL:
        spell = me.sheet.spells[blow.spell]
        return spell.heal if spell.heals else spell.damage
    return me.kit.dissuasion if blow.kind == Kind.BANTER else me.kit.weapon.dice


def _advantage(me: Fighter, blow: Blow) -> int:
    """1 if the attacker has advantage, as a Decider against this target; otherwise 0."""
    return 1 if me.decided_on == blow.target else 0


def hitter(rules: Settings, me: Fighter, blow: Blow) -> Contender:
    """The attacker's side of the HIT roll."""
    score, bonus = Score.DEX, me.stats[Stat.HIT]
    if blow.kind == Kind.WEAPON:
        bonus += me.kit.weapon.hit_bonus
    elif not rules.casters_hit_by_dex:
        score = Score(main_score(rules, me, blow))
    return Contender(
        me.name, me.id, in_battle(rules, me, score), Roll.HIT, bonus, _advantage(me, blow)
    )


def avoider(rules: Settings, me: Fighter, blow: Blow) -> Contender:
    """The defender's side of the HIT roll."""
    score = Score.PTY if blow.kind == Kind.SPELL else Score.DEX
    return Contender(me.name, me.id, in_battle(rules, me, score), Roll.AVOID)


@out_of_line
def _hit_contest(fight: Fight, blow: Blow, what: str, minds_top_face: bool) -> Outcome:
    rules, me, target = fight.rules, fight.fighters[blow.attacker], fight.fighters[blow.target]
    ours, theirs = hitter(rules, me, blow), avoider(rules, target, blow)
    return contest(
        fight, what, ours._replace(minds_top_face=minds_top_face), theirs, me.kit.concealed
    )


@out_of_line
def strike(fight: Fight, blow: Blow) -> None:
    """Roll to HIT. A weapon's hit then waits, if its target can parry."""
    rules, me, target = fight.rules, fight.fighters[blow.attacker], fight.fighters[blow.target]
    if me.kit.misses:
        fight.note(Missed(me, called=not me.kit.concealed))
        _start_effect(fight, blow, hit=False)
        return
    if models.has_hit_roll(rules, blow):
        outcome = _hit_contest(fight, blow, "HIT", minds_top_face=True)
        if outcome == Outcome.LOST:
            if me.kit.concealed:
                fight.note(Missed(me, called=False))
            _start_effect(fight, blow, hit=False)
            return
        blow = blow._replace(top_hit=outcome == Outcome.WON_ON_TOP_FACE)
    if blow.kind == Kind.WEAPON and can_parry(fight, target):
        fight.to_parry.append(blow)
    else:
        land(fight, blow)


def can_parry(fight: Fight, me: Fighter) -> bool:
    has_slot = me.pools[Resource.SLOTS].left >= fight.rules.parry_slots
    return has_skill(me, SkillName.PARRY) and has_slot and not is_stunned(fight, me)


@out_of_line
def land(fight: Fight, blow: Blow) -> None:
    """Apply a blow that has not missed or been parried: its damage, and then a spell's effect."""
    me, target = fight.fighters[blow.attacker], fight.fighters[blow.target]
    hit = blow.harmless or _damage(fight, me, target, blow)
    _start_effect(fight, blow, hit)


def _start_effect(fight: Fight, blow: Blow, hit: bool) -> None:
    """Start a spell's effect. One that is for the caster needs no hit."""
    if blow.kind == Kind.SPELL:
        me, target = fight.fighters[blow.attacker], fight.fighters[blow.target]
        bestow(fight, me.sheet.spells[blow.spell].effect, me, target, lands=hit)


def _damage(fight: Fight, me: Fighter, target: Fighter, blow: Blow) -> bool:
    """Roll offence against defence, and apply what is left. True if it counts as a hit."""
    rules, model = fight.rules, models.model_for(fight.rules, blow)
    roll = _roll(fight, me, target, blow)
    offence = _offence(fight, me, blow, roll, "offence")
    pooled = model == Model.GROUP and rules.group_defense == GroupDefense.EACH_DEFENDER
    defence = 0 if pooled else roll_defence(fight, target, me, blow)

    if models.has_hit_roll(rules, blow):
        hit, is_top = True, blow.top_hit
    else:
        hit = offence > defence
        is_top = roll - fight.roll_bonus(Roll.DAMAGE, me) == dice_of(me, blow).highest
        is_top &= not opposed.adds_piercing(rules, me, blow)  # no die was rolled
    critical = _critical(fight, me, target, blow) if hit and is_top else 0
    opening = _take_opening(fight, me, target) if hit and blow.kind != Kind.BANTER else 0
    score, multiplier = offence + critical - defence + opening, multiplier_of(rules, blow)
    damage = max(0, score) * multiplier

    working = DamageSum(target, offence, critical, defence, opening, multiplier)
    if blow.kind == Kind.BANTER:
        _dissuade(fight, target, damage, working)
    elif model == Model.GROUP:
        added = offence + critical + damage - max(0, score)
        if added != offence:
            fight.note(Contributed(me, added))
        group.add(fight, blow, added, defence)
    else:
        hurt(fight, target, damage, me, working)
        if model != Model.MULTIPLICATIVE:
            _leave_opening(fight, me, target, -(score if model == Model.ADDITIVE else offence))
    return hit


def _roll(fight: Fight, me: Fighter, target: Fighter, blow: Blow) -> int:
    if opposed.adds_piercing(fight.rules, me, blow):
        return me.kit.weapon.piercing
    advantage = _advantage(me, blow)
    if blow.kind == Kind.WEAPON and fight.rules.damage_model == Model.ADDITIVE:
        advantage -= additive.is_outmatched(me, target)
    return fight.roll_dice(dice_of(me, blow), Roll.DAMAGE, me, advantage)


def dam_bonus(rules: Settings, me: Fighter, blow: Blow) -> int:
    """What conditions, effects and the weapon's enchantment add to the offence."""
    return me.stats[Stat.DAM] + _enchantment(rules, me, blow)


def _enchantment(rules: Settings, me: Fighter, blow: Blow) -> int:
    """What a weapon's +DMG enchantment adds, and by a setting its +HIT too."""
    weapon = me.kit.weapon
    if blow.kind != Kind.WEAPON:
        return 0
    return weapon.damage_bonus + (weapon.hit_bonus if rules.hit_bonus_adds_damage else 0)


@out_of_line
def _offence(fight: Fight, me: Fighter, blow: Blow, roll: int, what: str) -> int:
    """Work out and narrate the offence, or the healing, that a roll comes to."""
    rules = fight.rules
    offence = models.offence(rules, me, blow, roll)
    is_earthly = blow.kind == Kind.SPELL and me.sheet.character_class == Class.NATURIST
    karma = me.stats[Stat.KARMA] if is_earthly else 0
    total = offence_total(offence) + dam_bonus(rules, me, blow) + karma
    fight.note(
        RolledOffence(
            me, what, roll, offence, offence.score, offence.product.divisor,
            offence.product.is_linear, rules.floor_the_bracket, _enchantment(rules, me, blow),
            me.base[Stat.DAM], me.stats[Stat.DAM] - me.base[Stat.DAM], karma, total,
            me.kit.concealed,
        )
    )  # fmt: skip
    return total


@out_of_line
def roll_defence(fight: Fight, me: Fighter, attacker: Fighter, blow: Blow) -> int:
    """Roll a fighter's defence against a blow, and return its total."""
    rules = fight.rules
    defence = models.defence(rules, me, attacker, blow)
    armor = first = second = 0
    rolls_armor = defence.rolls_armor and len(me.kit.armor_dice.handfuls) > 0
    if rolls_armor:
        armor = fight.roll_dice(me.kit.armor_dice, Roll.ARMOR, me)
    # AC lost to an effect can undo the armour's roll, but leaves nobody worse off than unarmoured.
    defence = defence._replace(ac=max(defence.ac, -max(0, armor)))
    rolls_as_npc = (
        me.sheet.npc and rules.npc_defense != NpcDefense.NONE and blow.kind != Kind.BANTER
    )
    if rolls_as_npc:
        strength, dexterity = me.stats[Stat.STR], in_battle(rules, me, Score.DEX)
        if rules.npc_defense == NpcDefense.ONE_DIE:
            first = fight.roll(strength + dexterity, Roll.ARMOR, me)
        else:
            first = fight.roll(strength, Roll.ARMOR, me)
            second = fight.roll(dexterity, Roll.ARMOR, me)
    total = defence_total(defence) + armor + first + second
    if rolls_armor or rolls_as_npc or total != defence.ac:
        fight.note(RolledDefence(me, defence, defence.score, armor, first, second, total))
    return total


def _critical(fight: Fight, me: Fighter, target: Fighter, blow: Blow) -> int:
    """Return what a critical adds to a hit on the top face: one more roll like the first, or 0."""
    if blow.surprise or blow.kind == Kind.BANTER:
        return 0
    mana = target.pools[Resource.MANA]
    is_drained = mana.size > 0 and mana.left == 0
    if not (is_drained and (fight.rules.npc_mana_criticals or not me.sheet.npc)):
        if me.sheet.character_class != Class.FIGHTER:
            return 0
        if _hit_contest(fight, blow, "for a critical", minds_top_face=False) == Outcome.LOST:
            return 0
    roll = _roll(fight, me, target, blow)
    fight.note(Critical(me, roll))
    return int(roll)


def multiplier_of(rules: Settings, blow: Blow) -> int:
    """What surprise and Force multiply a blow's damage by."""
    surprise = rules.surprise_multiplier if blow.surprise else 1
    force = rules.force_multiplier if blow.force else 1
    return max(0, surprise + force - 1) if rules.multipliers_add else surprise * force


def _take_opening(fight: Fight, me: Fighter, target: Fighter) -> int:
    """Use up the opening that the target left last round, and return what it adds; or 0."""
    for index, opening in enumerate(fight.openings):
        if opening.ripe and opening.striker == target.id and opening.opponent == me.id:
            return fight.openings.pop(index).amount
    return 0


def _leave_opening(fight: Fight, me: Fighter, target: Fighter, amount: int) -> None:
    if amount <= 0:
        return
    fight.note(LeftOpening(me, target, amount))
    for index, opening in enumerate(fight.openings):
        if not opening.ripe and opening.striker == me.id and opening.opponent == target.id:
            fight.openings[index] = opening._replace(amount=opening.amount + amount)
            return
    fight.openings.append(Opening(me.id, target.id, amount))


def _dissuade(fight: Fight, me: Fighter, amount: int, cause: DamageSum) -> None:
    resolve = me.pools[Resource.RESOLVE]
    after = max(0, resolve.left - amount)
    fight.note(LostResolve(me, amount, cause, resolve.left, after))
    resolve.left = after
    if after == 0:
        knock_out(fight, me)


def land_helpful(fight: Fight, blow: Blow) -> None:
    """Apply a helpful spell, which needs no HIT and meets no defence."""
    me, target = fight.fighters[blow.attacker], fight.fighters[blow.target]
    spell = me.sheet.spells[blow.spell]
    if spell.heals:
        roll = fight.roll_dice(spell.heal, Roll.HEALING, me)
        heal(fight, target, _offence(fight, me, blow, roll, "healing"), Because(spell.name), me)
    bestow(fight, spell.effect, me, target, lands=True)
