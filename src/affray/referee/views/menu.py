"""The chooser's actions as a screen lays them out: pick one, adjust it, and then aim it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from affray.engine.actions import NOBODY, Action, Aim, Way
from affray.engine.command_text import format_command, label_of
from affray.engine.commands import Amount, Command, Direction, Target, With
from affray.engine.fighter import Fighter
from affray.engine.flow import chooser
from affray.engine.legality import choices, target_refusal, wrong_side
from affray.engine.space.cells import cell_name
from affray.engine.state import AnyFight
from affray.errors import IllegalCommandError
from affray.referee.narration import unnamed
from affray.referee.views.maps import Destination, destinations_by
from affray.referee.views.reach import cells_in_reach, placings, reach_on_the_line

_NUMBERS = "way", "amount", "spend"  # the fields of an action that a setting may fill


@dataclass(frozen=True)
class Setting:
    """Something to adjust on an action, such as how much to burn."""

    fills: str  # a field of the action
    label: str
    choices: list[tuple[int, str]]  # each value with its name; none, for any whole number


@dataclass(frozen=True)
class MenuItem:
    """One action, in all its amounts and at all its targets."""

    action: dict[str, int]  # as `Menu.aimed` takes it, with its first legal settings
    label: str
    help: str
    cost: dict[str, int]
    why_not: str  # "" if it is legal in some way
    settings: list[Setting]
    command: str | None  # if it needs no target
    is_a_move: bool


@dataclass(frozen=True)
class Candidate:
    """A fighter whom an action could name."""

    name: str
    command: str
    why_not: str


@dataclass(frozen=True)
class Aiming:
    """What one action, with its settings, can be aimed at."""

    cost: dict[str, int]
    why_not: str
    command: str | None = None  # if it needs no target
    targets: list[Candidate] = field(default_factory=list)
    cells: list[Destination] = field(default_factory=list)  # to move to, or to aim an area at
    has_area: bool = False
    reach: list[str] = field(default_factory=list)  # on a map, the cells where a target could be
    length: int | None = None  # on the line, how far it reaches or moves; None for any distance


class Menu:
    """The actions of a fight's chooser. It names none of the fighters who are `unseen`."""

    def __init__(self, fight: AnyFight, unseen: Collection[int]) -> None:
        self._fight, self._me, self._unseen = fight, chooser(fight), unseen
        self._offered: dict[tuple[int, int, int], list[Action]] = {}
        for action in fight.system.offer(fight, self._me):
            self._offered.setdefault(self._item_of(action), []).append(action)

    def items(self) -> list[MenuItem]:
        """Every action that the rules offer, with why not for those that are illegal now."""
        return [self._item(variants) for variants in self._offered.values()]

    def aimed(self, action: Action) -> Aiming:
        """The targets and cells of an action of one of the items. Raises for any other."""
        fight, me = self._fight, self._me
        self._expect_on_offer(action)
        if why_not := self._refusal(action):
            return Aiming({}, why_not)
        cost, aim = self._cost(action), fight.system.aim(me, action)
        if aim == Aim.NONE:
            return Aiming(cost, "", format_command(fight, me, action))
        others = list(self._candidates(action))
        targets = [self._candidate(action, other) for other in others]
        if not fight.ground.is_a_map:
            return Aiming(cost, "", None, targets, length=reach_on_the_line(fight, action, others))
        if aim == Aim.LANDMARK:
            return Aiming(cost, "", None, targets, destinations_by(fight, action))
        has_area = fight.system.area(fight, me, action).size >= 0
        cells = placings(fight, action) if has_area and self._takes_a_cell(action) else []
        reach = [] if cells else [*map(cell_name, cells_in_reach(fight, action, others))]
        return Aiming(cost, "", None, targets, cells, has_area, reach)

    def commands(self, item: MenuItem | None = None) -> list[str]:
        """The legal commands of one item, or of all, for a screen that can only list them."""
        wanted = item and self._item_of(Action(**item.action))
        return [
            format_command(self._fight, self._me, action)
            for action in self._legal
            if action.target not in self._unseen and wanted in (None, self._item_of(action))
        ]

    @cached_property
    def _legal(self) -> list[Action]:
        return choices(self._fight)

    def _item(self, variants: list[Action]) -> MenuItem:
        fight, me = self._fight, self._me
        action = next((each for each in variants if not self._why_not(each)), variants[0])
        aim, why_not = fight.system.aim(me, action), self._why_not(action)
        return MenuItem(
            action={name: int(getattr(action, name)) for name in ("verb", "item", *_NUMBERS)},
            label=label_of(fight, me, action) + self._named_amount(action),
            help=self._command(action).help,
            cost={} if self._refusal(action) else self._cost(action),
            why_not=why_not,
            settings=list(self._settings(variants)),
            command=format_command(fight, me, action) if aim == Aim.NONE else None,
            is_a_move=aim == Aim.LANDMARK,
        )

    def _item_of(self, action: Action) -> tuple[int, int, int]:
        """What sets one item apart. An amount that stands for something is an item of its own."""
        return action.verb, action.item, action.amount * bool(self._names_of_amounts(action))

    def _names_of_amounts(self, action: Action) -> Sequence[str]:
        commands = (each for each in self._fight.system.commands if each.verb == action.verb)
        for part in (part for command in commands for part in command.parts):
            if isinstance(part, Amount) and part.names:
                return part.names(self._fight, self._me)
        return ()

    def _named_amount(self, action: Action) -> str:
        names = self._names_of_amounts(action)
        return (
            f": {self._without_names(names[action.amount - 1])}" if action.amount and names else ""
        )

    def _settings(self, variants: list[Action]) -> Iterator[Setting]:
        fight, parts = self._fight, self._command(variants[0]).parts
        is_a_move = any(isinstance(part, Direction) for part in parts)
        goes_by_cells = is_a_move and fight.ground.is_a_map
        for part in parts:
            if isinstance(part, Direction) and not goes_by_cells:
                yield Setting("way", "Direction", [(way, str(way).capitalize()) for way in Way])
            elif isinstance(part, With) and len(names := part.names(self._me)) > 1:
                named = [(0, "The usual"), *enumerate(names, 1)]
                yield Setting("amount", part.noun.capitalize(), named)
            elif isinstance(part, Amount) and not (part.gm_only or part.names):
                two = variants[0]._replace(**{part.fills: 2})
                is_shown = any(getattr(it, part.fills) for it in variants) or not self._refusal(two)
                if is_a_move and part.fills == "amount":
                    is_shown = not goes_by_cells
                if is_shown:
                    yield Setting(part.fills, (part.word or part.label).capitalize(), [])

    def _expect_on_offer(self, action: Action) -> None:
        variants = self._offered.get(self._item_of(action), [])
        allowed = {name: {getattr(each, name) for each in variants} for name in _NUMBERS}
        for setting in self._settings(variants) if variants else ():
            values = [value for value, _ in setting.choices] or [getattr(action, setting.fills)]
            allowed[setting.fills].update(values)
        if any(getattr(action, name) not in allowed[name] for name in _NUMBERS):
            raise IllegalCommandError(f"{self._me.name} has no such action now")

    def _why_not(self, action: Action) -> str:
        """Why an action is illegal, at its nearest target if it is so at every one."""
        fight, me = self._fight, self._me
        aim = fight.system.aim(me, action)
        needs_nobody = aim == Aim.NONE or (fight.ground.is_a_map and self._takes_a_cell(action))
        if (reason := self._refusal(action)) or needs_nobody:
            return reason
        others = sorted(self._candidates(action), key=lambda it: fight.ground.distance(me, it))
        if not all(self._target_refusal(action, other) for other in others):
            return ""
        return self._target_refusal(action, others[0]) if others else "there is nobody to aim at"

    def _takes_a_cell(self, action: Action) -> bool:
        fight, parts = self._fight, self._command(action).parts
        has_area = fight.system.area(fight, self._me, action).size >= 0
        is_placed = has_area and any(isinstance(it, Target) and it.or_cell for it in parts)
        return is_placed or fight.system.aim(self._me, action) == Aim.LANDMARK

    def _candidates(self, action: Action) -> Iterator[Fighter]:
        aim = self._fight.system.aim(self._me, action)
        for other in self._fight.fighters:
            is_there = other.takes_part and other.id not in self._unseen
            if is_there and not wrong_side(self._me, aim, other):
                yield other

    def _candidate(self, action: Action, other: Fighter) -> Candidate:
        command = format_command(self._fight, self._me, action._replace(target=other.id))
        return Candidate(other.name, command, self._target_refusal(action, other))

    def _command(self, action: Action) -> Command:
        return next(each for each in self._fight.system.commands if each.verb == action.verb)

    def _cost(self, action: Action) -> dict[str, int]:
        cost = self._fight.system.cost(self._fight, self._me, action._replace(target=NOBODY))
        return {name: int(amount) for name, amount in cost.items() if amount}

    def _refusal(self, action: Action) -> str:
        return self._without_names(self._fight.system.refusal(self._fight, self._me, action))

    def _target_refusal(self, action: Action, other: Fighter) -> str:
        aim = self._fight.system.aim(self._me, action)
        return self._without_names(target_refusal(self._fight, self._me, action, aim, other))

    def _without_names(self, reason: str) -> str:
        return unnamed(self._fight, reason, self._unseen) if reason and self._unseen else reason
