"""The next step of a turn: close in, hit as hard as AP allow, and guard when out of reach."""

from affray.compiler_hints import out_of_line
from affray.engine import NOBODY, Action, approach, gap_to, nearest_enemy
from affray.engine.fighter import TENTHS
from affray.engine.tactic_scores import HOPELESS, Candidate, best_plan, better
from affray.engine.teamwork import enemy_to_close_on, is_a_team_fight, urgency
from affray.systems.celestial.commands import Verb
from affray.systems.celestial.rules import ap_left, cost_of, reach_of, stride, weapon_numbers
from affray.systems.celestial.sheet import Stat
from affray.systems.celestial.state import Fight, Fighter
from affray.systems.celestial.tactic.actions import best_use
from affray.systems.celestial.tactic.care import step_to_heal, tend
from affray.systems.celestial.tactic.moves import (
    favourite_reach,
    guard_a_shooter,
    step_to_cover,
    without_an_attack,
)

_PATIENCE = 3  # how many times over a run counts, if it is to a foe who must come anyway


def tactic(fight: Fight, me: Fighter) -> Action:
    if is_a_team_fight(fight):
        return _in_a_team(fight, me)
    plan = better(best_plan(fight, me, _plan), tend(fight, me))
    if plan.worth > 0:
        return plan.action
    return without_an_attack(fight, me, fight.fighters[nearest_enemy(fight, me)])


@out_of_line
def _in_a_team(fight: Fight, me: Fighter) -> Action:
    """Guard a shooter, or go for the most urgent enemy, unless an ally needs help more."""
    guard = guard_a_shooter(fight, me) if fight.round == 1 else Action(Verb.END)
    if guard.verb != Verb.END:
        return guard
    foe = fight.fighters[nearest_enemy(fight, me)]
    foe = fight.fighters[enemy_to_close_on(fight, me, favourite_reach(fight, me, foe), _urgency)]
    plan = _plan(fight, me, foe.id)
    step = without_an_attack(fight, me, foe) if plan.worth == 0 else Action(Verb.END)
    if step.verb in (Verb.HALF_MOVE, Verb.FULL_MOVE):
        plan = Candidate(step, HOPELESS + 1)
    if plan.worth <= HOPELESS:
        plan = best_plan(fight, me, _plan)
    plan = better(better(plan, tend(fight, me)), step_to_heal(fight, me))
    return plan.action if plan.worth > 0 else step


def _urgency(fight: Fight, me: Fighter, foe: Fighter, gap: int, side: int) -> int:
    full = Action(Verb.FULL_MOVE)
    pace = stride(fight.rules, me, full) * me.stats[Stat.AP] // max(1, cost_of(me, full))
    walk = side * gap * (1 if foe.kit.styles[0].weapon.range else _PATIENCE)
    return urgency(foe, foe.health * TENTHS, walk, pace)


@out_of_line
def _plan(fight: Fight, me: Fighter, focus: int) -> Candidate:
    """The next step toward the best use of the turn's AP, with whichever weapon does most."""
    best = Candidate(Action(Verb.END), 0)
    for number in weapon_numbers(me):
        best = better(best, _plan_with(fight, me, number, focus))
    return best


def _plan_with(fight: Fight, me: Fighter, weapon: int, focus: int) -> Candidate:
    foe = fight.fighters[nearest_enemy(fight, me) if focus == NOBODY else focus]
    reach = reach_of(me, Action(Verb.ATTACK, amount=weapon))
    ap, gap = ap_left(fight, me), gap_to(me, foe, reach)
    best = best_use(fight, me, weapon, ap, 0, focus)
    if gap > 0:
        step = step_to_cover(fight, me, foe, gap)
        if step.verb != Verb.END:
            after = best_use(fight, me, weapon, ap - cost_of(me, step), gap, focus)
            if after.worth > best.worth:
                closing = approach(fight, me, foe, reach, stride(fight.rules, me, step))
                best = Candidate(closing.by(step), after.worth) if closing.arrives else best
    return best
