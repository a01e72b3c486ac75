"""Useless and dominant actions in a fight that is too big to solve: each is tried in tactics."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from affray.analysis.lab.audit.findings import (
    WORTH_SAYING,
    AuditContext,
    Flaw,
    about_chance,
    chance,
    points,
)
from affray.analysis.lab.axes import Values, with_values
from affray.analysis.lab.measurer import Gap
from affray.analysis.results import Measured
from affray.dice.sources import FastDice
from affray.encounter.encounter import Encounter, opening_of
from affray.encounter.groups import FighterGroup
from affray.encounter.overrides import format_value
from affray.engine.actions import NOBODY, Action, Aim
from affray.engine.command_text import format_command
from affray.engine.commands import Item
from affray.engine.fighter import Fighter
from affray.engine.flow import act, advance, begin, chooser
from affray.engine.legality import choices
from affray.engine.state import AnyFight
from affray.engine.tactics import choose
from affray.words import listing

_WATCHED_CHOICES, _CHOICES_A_FIGHT = 1_500, 300
NEARLY_ALWAYS = 0.9
# When an action might pay: always, to open, when hurt, and to finish or to mend.
_MOMENTS = ("", " if health > 90%", " if health < 40%", " if target.health < 40%")


@dataclass
class _Habits:
    """What one group of fighters could do, and did, in some fights."""

    legal: Counter[str] = field(default_factory=Counter)
    chosen: Counter[str] = field(default_factory=Counter)
    aims: dict[str, Aim] = field(default_factory=dict)
    could_attack: int = 0


def findings_by_tactics(context: AuditContext) -> Iterator[Flaw]:
    """Try each action that a group never chooses, and report those that never help."""
    for group in context.groups:
        path, own = f"{group.name}.tactics", group.tactics
        plays = [own, []] if own else [[]]
        measured = context.closely([{path: each} for each in plays], f"{group.name}'s actions")
        usual, odds = max(zip(plays, measured, strict=True), key=lambda p: p[1].wins[group.side])
        habits = _watch(with_values(context.encounter, {path: usual}), group)
        useless = {
            command: found
            for command in habits.legal
            if not habits.chosen[command]
            and (found := _at_its_best(context, group, usual, odds, command, habits.aims[command]))
        }
        attacks = [command for command in habits.legal if habits.aims[command] == Aim.ENEMY]
        used = [command for command in attacks if command not in useless]
        if len(used) == 1 < len(attacks):
            if habits.legal[used[0]] >= NEARLY_ALWAYS * habits.could_attack:
                rivals = {each: useless.pop(each) for each in attacks if each != used[0]}
                yield _dominant(group, used[0], rivals)
        yield from useless.values()


def _watch(encounter: Encounter, group: FighterGroup) -> _Habits:
    habits, dice, left = _Habits(), FastDice.seeded(0), _WATCHED_CHOICES
    for number in range(_WATCHED_CHOICES):
        fight, last = opening_of(encounter, dice), max(0, left - _CHOICES_A_FIGHT)
        dice.start_fight(number)
        begin(fight)
        while left > last and advance(fight):
            me, action = chooser(fight), choose(fight)
            if me.id in group.ids:
                aims = {name_of(fight, me, a): fight.system.aim(me, a) for a in choices(fight)}
                aims.pop("", None)
                habits.aims |= aims
                habits.legal.update(list(aims))
                habits.chosen[name_of(fight, me, action)] += 1
                habits.could_attack += Aim.ENEMY in aims.values()
            act(fight, action)
            left -= 1
        if not left:
            break
    return habits


def name_of(fight: AnyFight, me: Fighter, action: Action) -> str:
    """The command for an attack or for something on the sheet; "" for any other action.

    Moving and passing are left out, because each is right now and then.
    """
    command = next(each for each in fight.system.commands if each.verb == action.verb)
    aim, is_own = fight.system.aim(me, action), any(isinstance(p, Item) for p in command.parts)
    if aim == Aim.LANDMARK or not (is_own or aim == Aim.ENEMY):
        return ""
    return format_command(fight, me, action._replace(target=NOBODY, amount=0, spend=0))


def _at_its_best(
    context: AuditContext,
    group: FighterGroup,
    usual: list[str],
    odds: Measured,
    command: str,
    aim: Aim,
) -> Flaw | None:
    """A finding, if using the command loses ground at every moment that was tried."""
    path, side = f"{group.name}.tactics", group.side
    moments = [moment for moment in _MOMENTS if aim != Aim.NONE or "target" not in moment]
    ways: list[Values] = [{path: [command + moment, *usual]} for moment in moments]
    without, *rough = context.roughly([{path: usual}, *ways], f"{group.name}'s actions")
    tried = [(w, o) for w, o in zip(ways, rough, strict=True) if o.fighters != without.fighters]
    if not tried:
        return None
    way, best = max(tried, key=lambda each: each[1].wins[side])
    if Gap.between(without, best, side).size < WORTH_SAYING:
        return None
    (best,) = context.closely([way], f"{group.name}'s actions")
    gap = Gap.between(odds, best, side)
    if gap.at_least < WORTH_SAYING:
        return None
    text = f"{group.name} never gains by `{command}`: at best, using it costs {points(gap)}."
    entry = command + moments[ways.index(way)]
    example = [f"Without it, {chance(odds, side)}; with `{entry}`, {best.wins[side]:.1%}."]
    arguments = ["odds", "--set", f"{path}={format_value(way[path])}"]
    return about_chance("useless-action", text, gap, example, arguments)


def _dominant(group: FighterGroup, command: str, rivals: dict[str, Flaw]) -> Flaw:
    name, nearest = min(rivals.items(), key=lambda rival: rival[1].size)
    gap = Gap(nearest.size / 100, nearest.error / 100)
    text = (
        f"`{command}` is always {group.name}'s best attack: any use of "
        f"{listing((f'`{each}`' for each in rivals), 'or')} costs {points(gap)} or more."
    )
    example = [line.replace("Without it", f"Without `{name}`") for line in nearest.example]
    return about_chance("dominant-action", text, gap, example, nearest.arguments)
