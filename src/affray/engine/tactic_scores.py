"""What default tactics share. They score each action by its worth, in tenths of a health point."""

from collections.abc import Callable
from typing import Any, NamedTuple

from affray.dice.sheet_dice import Dice
from affray.engine.actions import NOBODY, Action, Aim
from affray.engine.effects import count_effects
from affray.engine.fighter import TENTHS, Fighter
from affray.engine.sheet import ANYWHERE, Bearer, Effect
from affray.engine.state import AnyFight
from affray.engine.tactics import focus_of, nearest_enemy, usual_target
from affray.engine.teamwork import is_a_team_fight, is_saved_by

HOPELESS = 1  # the worth of a harmless attack: it beats waiting, as it shows why a fight is stuck
_HORIZON = 4  # turns further off than this may never come


class Candidate(NamedTuple):
    """An action that a tactic is considering, with its worth."""

    action: Action
    worth: int


def better(best: Candidate, other: Candidate) -> Candidate:
    """The one that is worth more, or `best` if they tie."""
    return other if other.worth > best.worth else best


def best_plan(
    fight: AnyFight, me: Fighter, plan: Callable[[Any, Any, int], Candidate], focus: int = NOBODY
) -> Candidate:
    """Plan against the `focus` or the usual target or, if that does no harm, against anyone.

    `plan` takes the fight, the fighter, and the id of the enemy to focus on or NOBODY.
    """
    best = plan(fight, me, focus)
    if best.worth <= HOPELESS:
        for other in fight.fighters:
            if me.can_fight(other):
                best = better(best, plan(fight, me, other.id))
    return best


def enemy_to_walk_to(fight: AnyFight, me: Fighter, plan: Candidate) -> tuple[Any, int]:
    """Whom to walk up to, where that takes a turn, and what a blow there must be worth to do so.

    It is the nearest enemy, and twice the plan. One whom the tactics name is worth any walk.
    """
    focus = focus_of(fight, me)
    if focus == NOBODY:
        return fight.fighters[nearest_enemy(fight, me)], 2 * plan.worth
    target = me if plan.action.target == NOBODY else fight.fighters[plan.action.target]
    is_another = target.side != me.side and target.id != focus
    return fight.fighters[focus], 0 if is_another else 2 * plan.worth


def weakest_enemy(fight: AnyFight, me: Fighter, focus: int = NOBODY) -> int:
    """The id of the standing enemy with the least health, wherever they are; or `focus`."""
    return usual_target(fight, me, Aim.ENEMY, ANYWHERE, focus, ANYWHERE)


def aimed(action: Action, aim: Aim, target: int) -> Action:
    """The action with this target, unless it takes none."""
    return action if aim == Aim.NONE else action._replace(target=target)


def mean_tenths(dice: Dice) -> int:
    """The mean of the dice, in tenths."""
    return int(dice.mean * TENTHS)


def healing_worth(fight: AnyFight, target: Fighter, amount: int) -> int:
    """What healing by so many tenths is worth.

    It is nothing until the target is down to half, as the turn is better spent attacking. If it
    keeps a member of a team on their feet, it is worth their next turn too.
    """
    if 2 * target.health > target.max_health:
        return 0
    amount = min(amount, (target.max_health - target.health) * TENTHS)
    saves = is_a_team_fight(fight) and is_saved_by(fight, target, amount)
    return amount + saves * target.threat_rating.deals


def turns_ahead(effect: Effect) -> int:
    """How many turns of an effect a tactic counts on."""
    return _HORIZON if effect.endless else min(max(1, effect.length), _HORIZON)


def effect_worth(
    fight: AnyFight,
    effect: Effect | None,
    me: Fighter,
    target: Fighter,
    turn_worth: int,
    low_stats: tuple[int, ...] = (),
) -> int:
    """Roughly what an ability's effect is worth to its user, given the worth of a whole turn.

    `low_stats` are those of which less is better.
    """
    if effect is None:
        return 0
    bearer = me if effect.on == Bearer.SELF else target
    if count_effects(fight, bearer, effect.tag):
        return 0
    turns = turns_ahead(effect)
    each_turn, once = min(0, effect.tick) * TENTHS - (turn_worth if effect.stun else 0), 0
    for change in effect.bonus:
        amount = change.amount_for(bearer.stats) * TENTHS
        if change.index in low_stats:
            each_turn -= amount
        elif not change.is_health_or_pool:
            each_turn += amount
        elif effect.endless:
            once += amount
    for roll in effect.rolls:
        each_turn += roll.amount * TENTHS
    good = (
        each_turn * turns
        + once
        + healing_worth(fight, bearer, max(0, effect.tick) * TENTHS * turns)
    )
    return good if bearer.side == me.side else -good
