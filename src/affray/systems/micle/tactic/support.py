"""What healing and effects are worth, beside the best attack."""

from affray.compiler_hints import out_of_line
from affray.engine import NOBODY, Action, Aim
from affray.engine.fighter import TENTHS
from affray.engine.tactic_scores import (
    Candidate,
    aimed,
    better,
    effect_worth,
    healing_worth,
    weakest_enemy,
)
from affray.engine.teamwork import best_target
from affray.systems.micle.areas import is_affected
from affray.systems.micle.commands import Verb
from affray.systems.micle.rules import cost_refusal
from affray.systems.micle.sheet import Kind, Stat, Technique
from affray.systems.micle.state import Fight, Fighter
from affray.systems.micle.tactic.areas import best_placed
from affray.systems.micle.tactic.attacks import best_attack
from affray.systems.micle.tactic.forms import after_upkeep


@out_of_line
def best_use(fight: Fight, me: Fighter, closer: int, focus: int) -> Candidate:
    """The best use of an attack that could be paid for, if every enemy were so much closer."""
    best = best_attack(fight, me, closer, focus)
    turn_worth = best.worth
    for item, technique in enumerate(me.sheet.techniques):
        if technique.kind == Kind.SUPPORT and not technique.free:
            best = better(best, _weigh_support(fight, me, item, closer, turn_worth))
    return best


@out_of_line
def best_free_use(fight: Fight, me: Fighter) -> Candidate:
    """The best free technique. A form that runs down waits for a turn that can have an attack."""
    best = Candidate(Action(Verb.END), 0)
    closer = me.stats[Stat.MOVEMENT] if fight.used.moves < me.stats[Stat.MOVES] else 0
    turn_worth = best_attack(fight, me, closer, NOBODY).worth
    can_attack = turn_worth > 0 and fight.used.attacks < me.stats[Stat.ATTACKS]
    for item, technique in enumerate(me.sheet.techniques):
        effect = technique.effect
        runs_down = effect is not None and (technique.upkeep > 0 or not effect.endless)
        if technique.free and (can_attack or technique.aim != Aim.NONE or not runs_down):
            best = better(best, _weigh_support(fight, me, item, 0, turn_worth))
    return best


@out_of_line
def _weigh_support(fight: Fight, me: Fighter, item: int, closer: int, turn_worth: int) -> Candidate:
    action, technique = Action(Verb.USE, item), me.sheet.techniques[item]
    closer = closer if technique.aim == Aim.ENEMY else 0
    target = best_target(fight, me, technique.aim, technique.reach, NOBODY, closer)
    if target == NOBODY or cost_refusal(fight, me, action):
        return Candidate(action, 0)
    if technique.area is None:
        worth = _worth_to(fight, me, technique, fight.fighters[target], turn_worth)
        best = Candidate(aimed(action, technique.aim, target), worth)
    else:
        worths = [
            _worth_to(fight, me, technique, other, turn_worth)
            if is_affected(fight, me, technique, other)
            else 0
            for other in fight.fighters
        ]
        best = best_placed(fight, me, item, worths, closer)
    worth = best.worth
    if technique.upkeep or technique.can_drop:
        worth = after_upkeep(fight, me, technique, worth)
    if technique.aim != Aim.ALLY:  # the less of the fight is left, the less it pays to prepare
        foe = fight.fighters[weakest_enemy(fight, me)]
        worth = min(worth, TENTHS * min(me.health, foe.health) // 2)
    return Candidate(best.action, worth)


@out_of_line
def _worth_to(
    fight: Fight, me: Fighter, technique: Technique, target: Fighter, turn_worth: int
) -> int:
    healing = healing_worth(fight, target, technique.heal.value(me.stats) * TENTHS)
    return healing + effect_worth(fight, technique.effect, me, target, turn_worth)
