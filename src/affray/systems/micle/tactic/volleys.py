"""When to split a volley. It is best kept together, as each dodge shrinks the die."""

from affray.compiler_hints import out_of_line
from affray.engine import NOBODY, Action
from affray.systems.micle.commands import Verb
from affray.systems.micle.state import Fight, Fighter
from affray.systems.micle.tactic.attacks import (
    health_left,
    mean_damage,
    most_urgent_left,
    with_roll,
)
from affray.systems.micle.volleys import first_in_reach


@out_of_line
def share_of(fight: Fight, me: Fighter, action: Action) -> Action:
    """The use of a volley, cut down to what should fell its target if another can have the rest."""
    technique, target = me.sheet.techniques[action.item], fight.fighters[action.target]
    feeblest, left, needed = with_roll(me, technique, 1), health_left(fight, target), 0
    unaimed = fight.used.unaimed or technique.projectiles
    while needed < unaimed and (left > 0 or needed == 0):
        left -= mean_damage(fight.rules, feeblest, target, len(target.waiting) + needed)
        needed += 1
    if needed == unaimed:
        return action
    target.aimed_at += needed
    another = most_urgent_left(fight, me, technique.reach, 0, NOBODY)
    target.aimed_at -= needed
    return action if another == NOBODY else action._replace(amount=needed)


@out_of_line
def next_share(fight: Fight, me: Fighter) -> Action:
    """The next part of the volley that is being split."""
    technique = me.sheet.techniques[fight.used.volley]
    target = most_urgent_left(fight, me, technique.reach, 0, first_in_reach(fight, me, technique))
    if target == NOBODY:
        return Action(Verb.END)
    return share_of(fight, me, Action(Verb.USE, fight.used.volley, target))
