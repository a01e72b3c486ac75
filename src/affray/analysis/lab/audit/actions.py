"""Actions that are never worth taking, or that leave no choice worth making."""

from collections.abc import Iterator

from affray.analysis.best.policy_odds import ActionUse
from affray.analysis.best.solver import solve_if_small
from affray.analysis.lab.audit.by_tactics import NEARLY_ALWAYS, findings_by_tactics, name_of
from affray.analysis.lab.audit.findings import (
    WORTH_SAYING,
    AuditContext,
    Flaw,
    about_chance,
    points,
)
from affray.analysis.lab.measurer import Gap
from affray.analysis.options import switch_to_best_play
from affray.encounter.encounter import opening_of
from affray.encounter.groups import FighterGroup
from affray.engine.actions import Aim
from affray.engine.state import AnyFight
from affray.words import listing

_MEMORY = 250_000_000  # bytes for best play, so that a report stays light
_NO_GAIN = 1e-9
_SELDOM = 0.01  # choices a fight; an action that is legal at fewer has had no real trial


def action_findings(context: AuditContext) -> Iterator[Flaw]:
    """Find useless and dominant actions: by best play in a small fight, else by tactics."""
    fight, measurer = opening_of(context.encounter), context.measurer
    switch_to_best_play(fight)
    solved = solve_if_small(fight, measurer.method.engine, measurer.progress, memory=_MEMORY)
    if not (solved and solved.is_unhurried):
        yield from findings_by_tactics(context)
        return
    for group in context.groups:
        yield from _by_best_play(fight, group, solved.uses)


def _by_best_play(
    fight: AnyFight, group: FighterGroup, every_use: list[ActionUse]
) -> Iterator[Flaw]:
    me, uses = fight.fighters[group.ids[0]], dict[str, ActionUse]()
    for use in every_use:
        if use.fighter in group.ids and (name := name_of(fight, me, use.action)):
            uses[name] = use.plus(uses[name]) if name in uses else use
    costs = {
        name: Gap(use.cost / use.legal / 2, 0)  # a point of chance is two of value
        for name, use in uses.items()
        if use.legal >= _SELDOM and use.gain < _NO_GAIN and use.cost >= 2 * WORTH_SAYING * use.legal
    }
    attacks = [name for name, use in uses.items() if fight.system.aim(me, use.action) == Aim.ENEMY]
    used = [name for name in attacks if name not in costs]
    if len(used) == 1 < len(attacks):
        if uses[used[0]].legal >= NEARLY_ALWAYS * max(uses[name].legal for name in attacks):
            rivals = {name: costs.pop(name) for name in attacks if name != used[0]}
            text = (
                f"`{used[0]}` is always {group.name}'s best attack: "
                f"{listing((f'`{each}`' for each in rivals), 'or')} in its place costs "
                f"{points(min(rivals.values()))} or more a time, on average."
            )
            example = [_trial(name, uses[name]) for name in rivals]
            yield about_chance("dominant-action", text, min(rivals.values()), example, ["solve"])
    for name, cost in costs.items():
        text = f"{group.name} never gains by `{name}`: it costs {points(cost)} a time, on average."
        yield about_chance("useless-action", text, cost, [_trial(name, uses[name])], ["solve"])


def _trial(name: str, use: ActionUse) -> str:
    return f"In best play, `{name}` is legal {use.legal:.1f} times a fight, and never the best."
