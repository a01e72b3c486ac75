"""Where to go, and when to stand in a stance."""

from affray.compiler_hints import out_of_line
from affray.engine import NOBODY, Action, approach, gap_to, in_reach, nearest_enemy
from affray.engine.tactic_scores import Candidate, better
from affray.engine.tactics import focus_of
from affray.systems.celestial.commands import Verb
from affray.systems.celestial.rules import (
    ap_left,
    cost_of,
    reach_of,
    refusal,
    stride,
    weapon_numbers,
)
from affray.systems.celestial.state import Fight, Fighter
from affray.systems.celestial.tactic.actions import MOST_FREE_ACTIONS, strike_worth


def step_to_cover(fight: Fight, me: Fighter, foe: Fighter, gap: int) -> Action:
    """The cheapest move that is long enough to close a gap."""
    best = Action(Verb.END)
    for verb in (Verb.HALF_MOVE, Verb.FULL_MOVE):
        for burn in range(2):
            step = Action(verb, target=foe.id, spend=burn)
            if stride(fight.rules, me, step) >= gap and not refusal(fight, me, step):
                if best.verb == Verb.END or cost_of(me, step) < cost_of(me, best):
                    best = step
    return best


def favourite_reach(fight: Fight, me: Fighter, foe: Fighter) -> int:
    """The range of the weapon that would do the most to the foe."""
    if len(me.kit.styles) == 1:
        return me.kit.reach
    best = Candidate(Action(Verb.ATTACK), 0)
    for number in weapon_numbers(me):
        attack = Action(Verb.POWERFUL_ATTACK, amount=number)
        best = better(best, Candidate(attack, strike_worth(fight, me, attack, foe)))
    return reach_of(me, best.action)


@out_of_line
def without_an_attack(fight: Fight, me: Fighter, foe: Fighter) -> Action:
    """Run while the foe is far, and take the last steps behind a guard. An archer steps back."""
    guard, reach = Action(Verb.STANCE), favourite_reach(fight, me, foe)
    gap = gap_to(me, foe, reach)
    half, full = Action(Verb.HALF_MOVE, target=foe.id), Action(Verb.FULL_MOVE, target=foe.id)
    can_guard = not refusal(fight, me, guard)
    if gap > 0 and fight.choices_made < MOST_FREE_ACTIONS:
        near = gap <= stride(fight.rules, me, half) + stride(fight.rules, me, full)
        if can_guard and near and fight.has_acted:
            if ap_left(fight, me) - cost_of(me, half) < cost_of(me, guard):
                return guard
        for step in (half, full) if near else (full, half):
            if not refusal(fight, me, step):
                closing = approach(fight, me, foe, reach, stride(fight.rules, me, step))
                if closing.length:
                    return closing.by(step)
    if gap == 0 and fight.ground.is_a_map and not refusal(fight, me, half):
        danger = max(foe.kit.reach, fight.ground.shortest_move()) + stride(fight.rules, foe, half)
        most = stride(fight.rules, me, half)
        back = fight.ground.retreat(fight, me, foe, reach, most, danger)
        if back.length and fight.choices_made < MOST_FREE_ACTIONS:
            return back.by(half)
    return guard if can_guard else Action(Verb.END)


@out_of_line
def guard_a_shooter(fight: Fight, me: Fighter) -> Action:
    """While only one's own side can shoot, let the enemy come: close ranks, and take a stance."""
    stance, ward = Action(Verb.STANCE), NOBODY
    if me.kit.reach or focus_of(fight, me) != NOBODY or refusal(fight, me, stance):
        return Action(Verb.END)
    foe, step = fight.fighters[nearest_enemy(fight, me)], Action(Verb.HALF_MOVE)
    most = stride(fight.rules, me, step)
    for other in fight.fighters:
        if me.can_fight(other) and (other.kit.reach or gap_to(me, other, 0) <= most):
            return Action(Verb.END)
        if other.standing and other.side == me.side and other.kit.reach:
            ward = other.id if in_reach(other, foe, other.kit.reach) else ward
    if ward == NOBODY:
        return Action(Verb.END)
    if ap_left(fight, me) - cost_of(me, step) >= cost_of(me, stance) and not fight.has_acted:
        closing = approach(fight, me, fight.fighters[ward], 0, most)
        if closing.length and not refusal(fight, me, step):
            return closing.by(step)
    return stance
