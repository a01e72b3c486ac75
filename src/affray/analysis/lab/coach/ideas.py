"""The lines of tactics that the coach tries. They come from what a fight offers, in any game."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple, TypeVar

from affray.analysis.plans import targets_of
from affray.dice.sources import FastDice
from affray.encounter.encounter import (
    Encounter,
    fights_of,
    is_series,
    opening_of,
    stage_of,
    system_of,
)
from affray.encounter.groups import FighterGroup
from affray.engine.actions import NOBODY, Action, Aim, Pick, Way, cell_of
from affray.engine.command_text import format_command
from affray.engine.fighter import Fighter
from affray.engine.flow import act, advance, begin, chooser
from affray.engine.state import AnyFight
from affray.engine.tactics import choose

T = TypeVar("T")

_WATCHED_CHOICES = 120  # in each fight of a series
_MOST_IDEAS = 160
_PICKS = Pick.USUAL, Pick.STRONGEST


class Idea(NamedTuple):
    """A line to put first in the tactics of some groups."""

    groups: tuple[str, ...]
    line: str


class _Seen(NamedTuple):
    """A command that came up, without its target."""

    aim: Aim
    way: int
    command: str
    at_strongest: str


def ideas_for(encounter: Encounter, side: str, groups: Sequence[FighterGroup]) -> list[Idea]:
    """Whom the whole side might go for, and then what each group might do, and when."""
    names = tuple(group.name for group in groups)
    focuses = [target.line for target in targets_of(encounter, side)]
    if focuses:
        focuses += ["go for strongest"] + ["go for most dangerous"] * bool(
            system_of(encounter).harm
        )
    commands = _commands_seen(encounter)
    near = max(_next_to(each) for each in fights_of(encounter))
    by_group = []
    for group in groups:
        allies = [other.table["name"] for other in groups if other is not group][:2]
        own = commands.get(group.table["name"], {})
        ways = [_ways(each, near, allies, is_series(encounter)) for each in own.values()]
        lines = chain(_in_turn(ways), focuses if len(groups) > 1 else ())
        by_group.append([Idea((group.name,), line) for line in lines])
    return [*(Idea(names, line) for line in focuses), *_in_turn(by_group)][:_MOST_IDEAS]


def _in_turn(lists: Sequence[Sequence[T]]) -> Iterator[T]:
    """The first of each list, then the second of each, so that a cut spares the plainest."""
    return (item for row in zip_longest(*lists) for item in row if item is not None)


def _next_to(encounter: Encounter) -> int:
    """How far apart neighbours are."""
    ground = opening_of(encounter).ground
    return ground.shortest_move() * ground.is_a_map


def _ways(seen: _Seen, near: int, allies: Sequence[str], is_one_of_many: bool) -> list[str]:
    """A command at each of the moments when it might pay."""
    command, apart, hurt = seen.command, f" if distance > {near}", " if health < 40%"
    if seen.aim == Aim.LANDMARK:
        if seen.way == Way.AWAY:
            return [command + when for when in (hurt, f" if distance <= {near}", apart)]
        return [command + apart, *(f"{command} {ally}{apart}" for ally in allies)]
    if seen.aim == Aim.ENEMY:
        moments = ["", " if target.health < 40%", " if target.health > 60%"]
    elif seen.aim == Aim.NONE:
        moments = ["", apart, hurt, " if health > 90%"]
    else:
        moments = [" if target.health < 40%", " if target.health < 70%", ""]
    moments += [" if fights_left = 0"] * is_one_of_many
    return [*(command + when for when in moments), *[seen.at_strongest] * (seen.aim == Aim.ENEMY)]


def _commands_seen(encounter: Encounter) -> dict[str, dict[Action, _Seen]]:
    """The commands that came up in some play, by fighter; and by stage and fighter too."""
    seen: dict[str, dict[Action, _Seen]] = {}
    for each in fights_of(encounter):
        stage = stage_of(each)
        for fight, me in _some_choices(each):
            own = seen.setdefault(me.name, {})
            seen[f"{stage and stage.name}.{me.name}"] = own
            for action in _on_offer(fight, me):
                aim = fight.system.aim(me, action)
                kind = action._replace(spend=0, amount=action.amount * (aim == Aim.ENEMY))
                if kind not in own:
                    texts = (format_command(fight, me, action, it) for it in _PICKS)
                    own[kind] = _Seen(aim, action.way, *texts)
    return seen


def _some_choices(encounter: Encounter) -> Iterator[tuple[AnyFight, Fighter]]:
    """Play by the fighters' tactics, and pause at each choice."""
    dice, left = FastDice.seeded(0), _WATCHED_CHOICES
    for number in range(_WATCHED_CHOICES):
        fight = opening_of(encounter, dice)
        dice.start_fight(number)
        begin(fight)
        while advance(fight):
            yield fight, chooser(fight)
            act(fight, choose(fight))
            left -= 1
            if not left:
                return


def _on_offer(fight: AnyFight, me: Fighter) -> list[Action]:
    """What the fighter can pay for, without targets. An attack comes first with its most spent."""
    system = fight.system
    actions = [
        action._replace(target=NOBODY)
        for action in system.offer(fight, me)
        if not cell_of(action.way) and not system.refusal(fight, me, action)
    ]
    return sorted(actions, key=lambda it: it.spend * (-1 if system.aim(me, it) == Aim.ENEMY else 1))
