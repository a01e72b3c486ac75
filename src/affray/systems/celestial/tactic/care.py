"""Tending wounds, and getting to an ally who needs healing."""

from affray.compiler_hints import out_of_line
from affray.engine import ANYWHERE, Action, Aim, approach, count_effects, gap_to, in_reach
from affray.engine.fighter import TENTHS
from affray.engine.tactic_scores import Candidate, better, healing_worth, mean_tenths
from affray.engine.teamwork import best_target
from affray.systems.celestial.commands import Verb
from affray.systems.celestial.rules import ap_left, cost_of, refusal, stride
from affray.systems.celestial.state import Fight, Fighter
from affray.systems.celestial.tactic.actions import MOST_FREE_ACTIONS
from affray.systems.celestial.tactic.moves import step_to_cover

BLEEDING_TURNS = 3  # how long an open wound is expected to matter


def tend(fight: Fight, me: Fighter) -> Candidate:
    """The best wound to tend, on oneself or a neighbour."""
    best = Candidate(Action(Verb.END), 0)
    if fight.effects and not refusal(fight, me, Action(Verb.STOP_BLEEDING)):
        for ally in fight.fighters:
            if ally.standing and ally.side == me.side and in_reach(me, ally, 0):
                wounds = count_effects(fight, ally, fight.rules.bleeding.tag)
                worth = min(1, wounds) * fight.rules.bleed_damage * BLEEDING_TURNS * TENTHS // 2
                if wounds and ally.health <= 2 * wounds * fight.rules.bleed_damage:
                    worth *= 2
                if worth > best.worth and fight.choices_made < MOST_FREE_ACTIONS:
                    best = Candidate(Action(Verb.STOP_BLEEDING, target=ally.id), worth)
    return best


@out_of_line
def step_to_heal(fight: Fight, me: Fighter) -> Candidate:
    """The move to the most hurt ally, if it leaves the AP to channel healing for them."""
    best = Candidate(Action(Verb.END), 0)
    if not me.sheet.channels:
        return best
    ally = fight.fighters[best_target(fight, me, Aim.ALLY, ANYWHERE)]
    for item, power in enumerate(me.sheet.channels):
        channel, gap = Action(Verb.CHANNEL, item), gap_to(me, ally, power.reach)
        if power.heals and gap > 0 and not refusal(fight, me, channel):
            step = step_to_cover(fight, me, ally, gap)
            if step.verb != Verb.END and cost_of(me, step) + cost_of(me, channel) <= ap_left(
                fight, me
            ):
                closing = approach(fight, me, ally, power.reach, stride(fight.rules, me, step))
                worth = (
                    healing_worth(fight, ally, mean_tenths(power.heal)) if closing.arrives else 0
                )
                best = better(best, Candidate(closing.by(step), worth))
    return best
