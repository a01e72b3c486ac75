"""The chooser's legal commands and the coming turns as data, for a program to draw."""

from collections.abc import Collection
from dataclasses import dataclass

from affray.engine.actions import NOBODY, Action, cell_of
from affray.engine.command_text import format_command
from affray.engine.commands import Item, With
from affray.engine.flow import chooser
from affray.engine.legality import choices
from affray.engine.space.cells import cell_name
from affray.engine.state import AnyFight
from affray.engine.turns.timeline import A_TURN, Timeline, precedence
from affray.referee.screen import Screen


@dataclass(frozen=True)
class Option:
    """One legal command, in its parts."""

    command: str  # as `choices` has it
    verb: str  # its first word
    item: str | None
    target: str | None
    label: str  # for a button: the command without its target
    help: str
    cost: dict[str, int]  # by pool, or by the game's word for what a turn has to spend
    at: str | None = None  # the cell that it names, in place of a target

    def __str__(self) -> str:
        """Like the `label`, but with the target, so that no two options read the same."""
        return self.verb.replace("-", " ").capitalize() + self.command.removeprefix(self.verb)


@dataclass(frozen=True)
class Booking:
    """One thing to come on a timeline: a fighter's turn, or a casting of theirs."""

    name: str
    steps: int | None  # from now; None while anything is hidden
    step: int | None = None  # since the fight began
    casting: str | None = None


def options_of(fight: AnyFight, unseen: Collection[int]) -> list[Option]:
    """An option for each legal command that is aimed at nobody `unseen`."""
    return [_option(fight, action) for action in choices(fight) if action.target not in unseen]


def _option(fight: AnyFight, action: Action) -> Option:
    me = chooser(fight)
    command = next(each for each in fight.system.commands if each.verb == action.verb)
    named = (part.names(me).items() for part in command.parts if isinstance(part, Item))
    item = next((name for names in named for name, index in names if index == action.item), None)
    for part in command.parts:
        if isinstance(part, With) and action.amount:
            item = item or part.names(me)[action.amount - 1]
    word, space, rest = format_command(fight, me, action._replace(target=NOBODY)).partition(" ")
    cell = cell_of(action.way)
    return Option(
        command=format_command(fight, me, action),
        verb=command.word,
        item=item,
        target=None if action.target == NOBODY or cell else fight.fighters[action.target].name,
        label=word.replace("-", " ").capitalize() + space + rest,
        help=command.help,
        cost={name: int(n) for name, n in fight.system.cost(fight, me, action).items() if n},
        at=cell_name(cell) if cell else None,
    )


def timeline_of(fight: AnyFight, screen: Screen) -> list[Booking] | None:
    """What is to come, soonest first, less what is hidden. None if there is no timeline."""
    order = fight.order
    if fight.over or not isinstance(order, Timeline):
        return None
    # Anyone's wait counts from the step of whoever is choosing, so it would give that away.
    is_open, bookings = not (screen.hidden or screen.veiled), []
    for entry in sorted(order.entries, key=precedence):
        owner = fight.fighters[entry.owner]
        if owner.takes_part and owner.id not in screen.hidden:
            steps, step = (entry.wait, order.step(fight) + entry.wait) if is_open else (None, None)
            casting = None if entry.item == A_TURN else order.name_of(fight, entry)
            bookings.append(Booking(owner.name, steps, step, casting))
    return bookings
