"""What a fight is worth to a side, whether it is over or not. This runs on either engine.

A side's strength is the sum of each fighter's rate of damage times the root of their health. That
is LTD2, from Churchill, Saffidine and Buro's "Fast Heuristic Search for RTS Game Combat Scenarios".
"""

from math import sqrt

from affray.engine.state import AnyFight
from affray.engine.system import DRAW


def worth_to(fight: AnyFight, side: int) -> float:
    """1 for a win, -1 for a loss and 0 for a draw; and before the end, a guess between those."""
    if fight.over:
        return 0.0 if fight.result == DRAW else 1.0 if fight.result == side else -1.0
    ours, theirs = 0.0, 0.0
    for me in fight.fighters:
        strength = me.threat_rating.deals * sqrt(me.health) if me.standing else 0.0
        if me.side == side:
            ours += strength
        else:
            theirs += strength
    ours, theirs = ours * ours, theirs * theirs  # a small lead in strength wins most fights
    return (ours - theirs) / (ours + theirs) if ours + theirs else 0.0
