"""What is legal. People and tactics are judged by the same functions."""

from affray.engine.actions import NOBODY, Action, Aim, cell_of
from affray.engine.fighter import Fighter
from affray.engine.flow import chooser
from affray.engine.state import AnyFight


def refusal(fight: AnyFight, me: Fighter, action: Action) -> str:
    """Return why the chooser may not take this action at its target, or "" if they may."""
    reason = fight.system.refusal(fight, me, action)
    if reason:
        return reason
    aim = fight.system.aim(me, action)
    if aim == Aim.NONE:
        return "" if action.target == NOBODY else "that takes no target"
    if action.target == NOBODY:
        return "that needs a target"
    return target_refusal(fight, me, action, aim, fight.fighters[action.target])


def target_refusal(fight: AnyFight, me: Fighter, action: Action, aim: Aim, target: Fighter) -> str:
    """Return why an action that is otherwise legal may not name this target, or ""."""
    if not target.takes_part:
        return f"{target.name} is out of the fight"
    names_a_cell = fight.ground.is_a_map and cell_of(action.way) and target.id == me.id
    reason = "" if names_a_cell else wrong_side(me, aim, target)
    reason = reason or fight.ground.refusal(fight, me, action, aim, target)
    return reason or fight.system.target_refusal(fight, me, action, target)


def wrong_side(me: Fighter, aim: Aim, target: Fighter) -> str:
    """Return why the aim does not allow this target, or "" if it does."""
    if aim == Aim.ENEMY and target.side == me.side:
        return f"{target.name} is not an enemy"
    if aim == Aim.ALLY and target.side != me.side:
        return f"{target.name} is not an ally"
    if aim == Aim.LANDMARK and target.id == me.id:
        return "a move goes by someone else's position"
    return ""


def choices(fight: AnyFight) -> list[Action]:
    """List the offered actions that are legal, one for each target. This is slow for a tactic.

    On a map, a few cells are listed for each move and each area. Any other can still be named.
    """
    me = chooser(fight)
    legal: list[Action] = []
    for action in fight.system.offer(fight, me):
        add_choices(fight, me, action, legal)
    return legal


def add_choices(fight: AnyFight, me: Fighter, action: Action, legal: list[Action]) -> None:
    """Add to `legal` the choices that one offered action gives."""
    if fight.system.refusal(fight, me, action):
        return
    aim = fight.system.aim(me, action)
    if aim == Aim.NONE:
        legal.append(action)
        return
    if not (aim == Aim.LANDMARK and fight.ground.is_a_map):
        for target in fight.fighters:
            if not target_refusal(fight, me, action, aim, target):
                legal.append(action._replace(target=target.id))
    fight.ground.offer_cells(fight, me, action, aim, legal)
