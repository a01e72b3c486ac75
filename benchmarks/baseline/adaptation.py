"""How a sensible person plays: the move that does the most harm, unless a casting does more."""

from affray.compiler_hints import out_of_line
from affray.engine import ANYWHERE, NOBODY, Action, Aim, Scoring
from affray.systems.adaptation.castings import falls_on, period_of
from affray.systems.adaptation.commands import Verb
from affray.systems.adaptation.pools import damage_scoring, scoring_of, soak_dice, wound_penalty
from affray.systems.adaptation.rules import refusal
from affray.systems.adaptation.settings import Settings
from affray.systems.adaptation.sheet import Casting, Move
from affray.systems.adaptation.state import Fight, Fighter
from baseline.weighing import (
    HOPELESS,
    TENTHS,
    Option,
    aimed,
    best_plan,
    better,
    effect_worth,
    healing_worth,
    usual_target,
)

_SPREAD = 2 * TENTHS  # how far one pool usually lands from its mean lead over another
_HORIZON = 3  # firings further off than this may never come


def tactic(fight: Fight, me: Fighter) -> Action:
    return best_plan(fight, me, _plan).action


@out_of_line
def _plan(fight: Fight, me: Fighter, focus: int) -> Option:
    best = Option(Action(Verb.WAIT), 0)
    for item, move in enumerate(me.sheet.moves):
        target = usual_target(fight, me, Aim.ENEMY, move.reach, focus)
        if target != NOBODY:
            worth = _move_worth(fight, me, move, fight.fighters[target])
            best = better(best, Option(Action(Verb.USE, item, target), worth))
    turn_worth = max(best.worth, TENTHS // 2)
    for item, casting in enumerate(me.sheet.castings):
        action = Action(Verb.CAST, item)
        target = usual_target(fight, me, casting.aim, casting.reach, focus)
        if target != NOBODY and not refusal(fight, me, action):
            worth = _casting_worth(fight, me, casting, target, turn_worth)
            best = better(best, Option(aimed(action, casting.aim, target), worth))
    return best


def _net(dice: int, scoring: Scoring) -> int:
    """The mean net successes of so many tenths of dice."""
    each = max(0, scoring.sides - scoring.at_least) + scoring.top - scoring.botch
    return max(0, dice * each // scoring.sides)


def _above_zero(lead: int) -> int:
    """Roughly the mean of what is above 0, for a roll with this mean."""
    return lead if lead >= _SPREAD else max(0, lead + _SPREAD) * (lead + _SPREAD) // (4 * _SPREAD)


def _levels(rules: Settings, dice: int, target: Fighter) -> int:
    scoring = damage_scoring(rules)
    return _above_zero(_net(dice, scoring) - _net(soak_dice(target) * TENTHS, scoring))


def _move_worth(fight: Fight, me: Fighter, move: Move, target: Fighter) -> int:
    rules = fight.rules
    attack = (move.roll.value(me.stats) - wound_penalty(rules, me)) * TENTHS
    if attack <= 0:  # too hurt to roll a die
        return HOPELESS
    defense = (move.against.value(target.stats) - wound_penalty(rules, target)) * TENTHS
    attack_at, defend_at = move.attack_at or rules.difficulty, move.defend_at or rules.difficulty
    lead = _net(attack, scoring_of(rules, me, move.roll, attack_at))
    lead -= _net(defense, scoring_of(rules, target, move.against, defend_at))
    hits = max(1, min(2 * _SPREAD, lead + _SPREAD - TENTHS // 2))  # out of twice the spread
    worth = effect_worth(fight, move.effect, me, target, TENTHS) // 4
    if move.hurts:
        damage = move.damage.value(me.stats) * TENTHS + max(TENTHS, lead)
        worth += _levels(rules, damage - TENTHS, target) if rules.rolled_damage else damage
    return max(HOPELESS, worth * hits // (2 * _SPREAD))


def _casting_worth(fight: Fight, me: Fighter, casting: Casting, target: int, turn: int) -> int:
    """`turn` is what one turn is worth, to anyone."""
    rules, pulses, worth = fight.rules, min(casting.pulses, _HORIZON), 0
    for other in fight.fighters:
        if not falls_on(me, casting, target, other):
            continue
        harm = turn * casting.delay // other.speed
        harm += turn * min(casting.stun, rules.die) // rules.die
        harm -= turn * casting.haste * period_of(rules, me, casting) // (other.speed * other.speed)
        if casting.hurts:
            harm += _levels(rules, casting.damage.value(me.stats) * TENTHS, other)
        harm = min(harm * pulses, other.health * TENTHS)
        if casting.heals:
            harm -= healing_worth(other, casting.heal.value(me.stats) * TENTHS * pulses)
        worth += harm if casting.is_hostile else -harm
        worth += effect_worth(fight, casting.effect, me, other, turn) // 4
    # It pays only later, so it is worth less the nearer that either side is to falling.
    foe = fight.fighters[usual_target(fight, me, Aim.ENEMY, ANYWHERE)]
    worth = worth * (min(me.health, foe.health) + 1) // (me.max_health + 2)
    return max(HOPELESS + 1, worth) if casting.hurts and casting.is_hostile else worth
