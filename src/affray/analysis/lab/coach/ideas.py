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
from affray.encounter.groups import groups_in
from affray.engine.actions import NOBODY, Action, Aim, Pick, Way, cell_of
from affray.engine.command_text import format_command
from affray.engine.fighter import Fighter
from affray.engine.flow import act, advance, begin, chooser
from affray.engine.state import AnyFight
from affray.engine.tactics import choose

T = TypeVar("T")

_WATCHED_CHOICES = 120  # in each fight of a series
_MOST_IDEAS = 160
_MOST_NAMED = 4
_HURT = " if health < 40%"
_PICKS = Pick.USUAL, Pick.STRONGEST


class Idea(NamedTuple):
    """A line to put first in the tactics of some groups."""

    groups: tuple[str, ...]
    line: str


class _Seen(NamedTuple):
    """A command that came up, without its target."""

    aim: Aim
    way: int
    is_plain: bool  # false for a move that spends something
    command: str
    at_strongest: str


def ideas_for(encounter: Encounter, side: str) -> list[list[Idea]]:
    """Two batches of ideas: whom to go for and what to do when; then moves by named fighters."""
    everyone = groups_in(encounter)
    groups = [group for group in everyone if group.side == side]
    focuses = [target.line for target in targets_of(encounter, side)]
    if focuses:
        is_rated = bool(system_of(encounter).harm)  # otherwise rating them would take seconds
        focuses += ["go for strongest"] + ["go for most dangerous"] * is_rated
    commands, near = _commands_seen(encounter), max(map(_next_to, fights_of(encounter)))
    plain, further = [], []
    for group in groups:
        own = [*commands.get(group.table["name"], {}).values()]
        others = [other.table["name"] for other in everyone if other is not group][:_MOST_NAMED]
        ways = [_ways(it, near, is_series(encounter)) for it in own if it.is_plain]
        lines = chain(_in_turn(ways), focuses if len(groups) > 1 else ())
        plain.append([Idea((group.name,), line) for line in lines])
        moves = [_moves(it, near, others) for it in own if it.aim == Aim.LANDMARK]
        further.append([Idea((group.name,), line) for line in _in_turn(moves)])
    whole_side = [Idea(tuple(group.name for group in groups), line) for line in focuses]
    return [[*whole_side, *_in_turn(plain)][:_MOST_IDEAS], [*_in_turn(further)][:_MOST_IDEAS]]


def _in_turn(lists: Sequence[Sequence[T]]) -> Iterator[T]:
    """The first of each list, then the second of each, so that a cut spares the plainest."""
    return (item for row in zip_longest(*lists) for item in row if item is not None)


def _next_to(encounter: Encounter) -> int:
    """How far apart neighbours are."""
    ground = opening_of(encounter).ground
    return ground.shortest_move() * ground.is_a_map


def _moves(seen: _Seen, near: int, others: Sequence[str]) -> list[str]:
    """A move by each of the other fighters."""
    commands = [seen.at_strongest.replace(str(Pick.STRONGEST), name) for name in others]
    return [it + when for when in ("", f" if distance > {near}", _HURT) for it in commands]


def _ways(seen: _Seen, near: int, is_one_of_many: bool) -> list[str]:
    """A command at each of the moments when it might pay."""
    command, apart = seen.command, f" if distance > {near}"
    if seen.aim == Aim.LANDMARK:
        moments = [_HURT, f" if distance <= {near}"] if seen.way == Way.AWAY else []
        return [command + when for when in (*moments, apart)]
    if seen.aim == Aim.ENEMY:
        moments = ["", " if target.health < 40%", " if target.health > 60%"]
    elif seen.aim == Aim.NONE:
        moments = ["", apart, _HURT, " if health > 90%"]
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
                spend = min(1, action.spend) * (aim == Aim.LANDMARK)
                kind = action._replace(spend=spend, amount=action.amount * (aim == Aim.ENEMY))
                if kind not in own:
                    texts = (format_command(fight, me, action, it) for it in _PICKS)
                    own[kind] = _Seen(aim, action.way, not spend, *texts)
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
