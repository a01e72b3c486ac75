"""How a sensible person plays: the move that does the most harm, unless a casting does more."""

from affray.compiler_hints import out_of_line
from affray.engine import ANYWHERE, NOBODY, Action, Aim, Scoring, approach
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
    weakest_enemy,
)
from affray.engine.teamwork import best_target
from affray.systems.adaptation.castings import falls_on, period_of
from affray.systems.adaptation.commands import Verb
from affray.systems.adaptation.pools import (
    damage_scoring,
    difficulty_of,
    scoring_of,
    soak_dice,
    wound_penalty,
)
from affray.systems.adaptation.rules import refusal
from affray.systems.adaptation.settings import Settings
from affray.systems.adaptation.sheet import DIFFICULTIES, Casting, Move, Stat
from affray.systems.adaptation.state import Fight, Fighter

_SPREAD = 2 * TENTHS  # how far one pool usually lands from its mean lead over another
_HORIZON = 3  # firings further off than this may never come


def tactic(fight: Fight, me: Fighter) -> Action:
    plan = best_plan(fight, me, _plan)
    return _closing_in(fight, me, plan) if me.sheet.movement else plan.action


def harm_a_round(fight: Fight, me: Fighter, target: Fighter) -> int:
    """What the best move or casting would do to the target in a round, in tenths."""
    worths = [_move_worth(fight, me, move, target) for move in me.sheet.moves]
    turn = max([*worths, TENTHS // 2])
    worths += [
        _casting_worth(fight, me, it, target.id, turn) for it in me.sheet.castings if it.is_hostile
    ]
    return max(worths, default=0) * fight.rules.round_steps // me.speed


@out_of_line
def _closing_in(fight: Fight, me: Fighter, plan: Candidate) -> Action:
    """Walk up to the nearest enemy instead, for a move that is worth twice the plan."""
    foe, most = enemy_to_walk_to(fight, me, plan)
    reach, is_worth_it = ANYWHERE, plan.action.verb == Verb.WAIT
    for move in me.sheet.moves:
        worth = _move_worth(fight, me, move, foe)
        if worth > most:
            reach, most, is_worth_it = move.reach, worth, True
    if is_worth_it:
        for casting in me.sheet.castings if most == 0 else me.sheet.castings[:0]:
            reach = min(reach, casting.reach) if casting.is_hostile else reach
        step = approach(fight, me, foe, reach, me.sheet.movement)
        if step.length:
            return step.by(Action(Verb.MOVE))
    return plan.action


@out_of_line
def _plan(fight: Fight, me: Fighter, focus: int) -> Candidate:
    best = Candidate(Action(Verb.WAIT), 0)
    for item, move in enumerate(me.sheet.moves):
        target = best_target(fight, me, Aim.ENEMY, move.reach, focus)
        if target != NOBODY:
            worth = _move_worth(fight, me, move, fight.fighters[target])
            best = better(best, Candidate(Action(Verb.USE, item, target), worth))
    turn_worth = max(best.worth, TENTHS // 2)
    for item, casting in enumerate(me.sheet.castings):
        action = Action(Verb.CAST, item)
        target = best_target(fight, me, casting.aim, casting.reach, focus)
        if target != NOBODY and not refusal(fight, me, action):
            worth = _casting_worth(fight, me, casting, target, turn_worth)
            best = better(best, Candidate(aimed(action, casting.aim, target), worth))
    return best


def _mean_net(dice: int, scoring: Scoring) -> int:
    """The mean net successes of so many tenths of dice."""
    each = max(0, scoring.sides - scoring.at_least) + scoring.top - scoring.botch
    return max(0, dice * each // scoring.sides)


def _above_zero(lead: int) -> int:
    """Roughly the mean of a roll whose mean is `lead`, once results below 0 count as 0."""
    return lead if lead >= _SPREAD else max(0, lead + _SPREAD) * (lead + _SPREAD) // (4 * _SPREAD)


def _mean_levels(rules: Settings, dice: int, target: Fighter) -> int:
    """The mean health levels that damage dice cost the target. Both are in tenths."""
    scoring = damage_scoring(rules)
    return _above_zero(_mean_net(dice, scoring) - _mean_net(soak_dice(target) * TENTHS, scoring))


def _move_worth(fight: Fight, me: Fighter, move: Move, target: Fighter) -> int:
    rules = fight.rules
    attack = (move.roll.value(me.stats) - wound_penalty(rules, me)) * TENTHS
    if attack <= 0:  # too hurt to roll a die
        return HOPELESS
    defense = (move.against.value(target.stats) - wound_penalty(rules, target)) * TENTHS
    attack_at = difficulty_of(rules, me, Stat.DIFFICULTY, move.attack_at)
    defend_at = difficulty_of(rules, target, Stat.DEFENSE_DIFFICULTY, move.defend_at)
    lead = _mean_net(attack, scoring_of(rules, me, move.roll, attack_at))
    lead -= _mean_net(defense, scoring_of(rules, target, move.against, defend_at))
    hits = max(1, min(2 * _SPREAD, lead + _SPREAD - TENTHS // 2))  # out of twice the spread
    worth = effect_worth(fight, move.effect, me, target, TENTHS, DIFFICULTIES) // 4
    if move.hurts:
        damage = move.damage.value(me.stats) * TENTHS + max(TENTHS, lead)
        worth += _mean_levels(rules, damage - TENTHS, target) if rules.rolled_damage else damage
    return max(HOPELESS, worth * hits // (2 * _SPREAD))


def _casting_worth(fight: Fight, me: Fighter, casting: Casting, target: int, turn: int) -> int:
    """What a casting is worth over its next few firings. `turn` is the worth of anyone's turn."""
    rules, pulses, worth = fight.rules, min(casting.pulses, _HORIZON), 0
    for other in fight.fighters:
        if not falls_on(me, casting, target, other):
            continue
        harm = turn * casting.delay // other.speed
        harm += turn * min(casting.stun, rules.die) // rules.die
        harm -= turn * casting.haste * period_of(rules, me, casting) // (other.speed * other.speed)
        if casting.hurts:
            harm += _mean_levels(rules, casting.damage.value(me.stats) * TENTHS, other)
        harm = min(harm * pulses, other.health * TENTHS)
        if casting.heals:
            harm -= healing_worth(fight, other, casting.heal.value(me.stats) * TENTHS * pulses)
        worth += harm if casting.is_hostile else -harm
        worth += effect_worth(fight, casting.effect, me, other, turn, DIFFICULTIES) // 4
    # It pays only later, so it is worth less the nearer that either side is to falling.
    foe = fight.fighters[weakest_enemy(fight, me)]
    worth = worth * (min(me.health, foe.health) + 1) // (me.max_health + 2)
    return max(HOPELESS + 1, worth) if casting.hurts and casting.is_hostile else worth
