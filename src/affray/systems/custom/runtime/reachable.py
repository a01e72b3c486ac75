"""Which of a game's rules can ever come into one fight, given who is in it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from affray.dice.formula.nodes import Node, Op
from affray.engine import Effect
from affray.systems.custom.language.book import EFFECT_VALUES, NONE, Slot, Step, StepKind
from affray.systems.custom.language.leaves import MEAN_SCALE, Leaf, Who
from affray.systems.custom.language.sheet_keys import Record
from affray.systems.custom.runtime.folding import Folder
from affray.systems.custom.runtime.rules import FIRST_PROCEDURE
from affray.systems.custom.runtime.state import Fight, Fighter


@dataclass
class Reachable:
    """It starts by taking nothing to happen, and adds to that until nothing more follows."""

    fight: Fight
    brought: Sequence[Effect]  # those that may be there without a rule of this fight starting them
    effects: set[int] = field(default_factory=set)
    slots: set[int] = field(default_factory=set)  # the values that can be other than 0
    stats: set[int] = field(default_factory=set)  # those that can change
    procedures: set[int] = field(default_factory=set)
    steps: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.book = book = self.fight.rules.book
        tags = {effect.tag for effect in self.brought}
        self.effects = {which for which, effect in enumerate(book.effects) if effect.tag in tags}
        self.slots = {*Slot, *(roll.natural for roll in book.rolls)}
        self.stats = {change.index for effect in self.brought for change in effect.bonus}
        self._usable = {which for me in self.fight.fighters for which in _usable_by(me)}
        found = -1
        while found < (found := len(self.effects) + len(self.slots) + len(self.stats)):
            self.folder = Folder(book, self._fixed_value)
            self._follow_steps()
            self._follow_effects()

    def is_false(self, formula: int) -> bool:
        return self.folder.constant(formula) == 0

    def _follow_steps(self) -> None:
        book = self.book
        targetings = ((which, book.procedures[which].targeting) for which in self._usable)
        self.procedures = {
            which
            for which, targeting in targetings
            if not (self.is_false(targeting.own_condition) or self.is_false(targeting.condition))
        }
        waiting = [book.procedures[which].start for which in self.procedures] + [*book.rests]
        self.steps = set()
        while waiting:
            if (at := waiting.pop()) not in self.steps:
                self.steps.add(at)
                self._take(book.steps[at])
                waiting += self.next_steps(at)

    def _take(self, step: Step) -> None:
        if step.kind == StepKind.APPLY:
            self.effects.add(step.which)
        elif step.kind in (StepKind.NAME, StepKind.CHANGE) and not self.is_false(step.formula):
            self.slots.add(step.which)

    def next_steps(self, at: int) -> list[int]:
        """The steps that can follow one, in its own frame or in those that it starts."""
        step = self.book.steps[at]
        if step.kind == StepKind.OUTCOME:
            value = 1 if step.formula == NONE else self.folder.constant(step.formula)
            return [at + 1, step.end] if value is None else [step.end if value else at + 1]
        if step.kind == StepKind.IF_ALLOWED:
            targeting = self.book.targetings[step.which]
            is_judged = targeting.whom == NONE
            return [] if is_judged and self.is_false(targeting.condition) else [at + 1]
        if step.kind in (StepKind.FINISH, StepKind.JUMP):
            return [step.end] * (step.kind == StepKind.JUMP)
        return [at + 1] + [step.end] * (step.end != NONE and step.kind != StepKind.DAMAGE)

    def _follow_effects(self) -> None:
        book = self.book
        for which in list(self.effects):
            self.effects.update(book.effect_rules[which].implies)
            self.stats.update(change.index for change in book.effects[which].bonus)
        tags = {book.effects[which].tag for which in self.effects}
        self.stats.update(bonus.which for bonus in book.bonuses if bonus.tag in tags)
        self.stats.update(it.stat for it in book.derived if self._can_change(it.formula))

    def _can_change(self, at: int) -> bool:
        node = self.book.nodes[at]
        parts = node.parts
        return (node.op == Op.STAT and node.number in self.stats) or any(
            map(self._can_change, parts)
        )

    def _fixed_value(self, leaf: Node, operand: int | None) -> int | None:
        """A leaf's value, if it is the same for everyone and all through the fight."""
        match leaf.op:
            case Op.STAT:
                return self._fixed_stat(leaf.number)
            case Leaf.LIVE if operand is not None and self._fixed_stat(leaf.number) == 0:
                return operand
            case Leaf.VALUE if leaf.number not in self.slots:
                return 0
            case Leaf.POOL if self._fixed_stat(self.book.pools[leaf.number].stat) == 0:
                return 0
            case Leaf.EFFECT if leaf.number not in self.effects:
                return 0
            case Leaf.EFFECT_VALUE if leaf.number // EFFECT_VALUES not in self.effects:
                return 0
            case Leaf.SUM_OF | Leaf.MOST_OF | Leaf.LEAST_OF:
                value = self.folder.nodes[leaf.first + 1]
                return 0 if operand == 0 or (value.op, value.number) == (Op.NUMBER, 0) else None
            case Leaf.ON_MAP:
                return int(self.fight.ground.is_a_map)
            case Leaf.ITEM:
                return _only(record.numbers[leaf.number] for record in self._records(leaf))
            case Leaf.HAS:
                sets = [record.sets[leaf.number] for record in self._records(leaf)]
                return (
                    None if operand is None and any(sets) else _only(operand in it for it in sets)
                )
            case Leaf.MEAN | Leaf.DICE:
                return self._fixed_dice(leaf)
        return None

    def _fixed_stat(self, stat: int) -> int | None:
        return None if stat in self.stats else _only(me.stats[stat] for me in self.fight.fighters)

    def _fixed_dice(self, leaf: Node) -> int | None:
        roll = self.book.rolls[leaf.number]
        if roll.is_on_a_sheet:
            held = (it.bare_dice if roll.is_bare else it.dice for it in self._records(leaf))
            dice = [each[roll.which] for each in held]
        else:
            dice = [self.book.dice[roll.which]]
        if leaf.op == Leaf.MEAN:
            return _only(round(MEAN_SCALE * each.mean) for each in dice)
        return 0 if roll.may_be_nothing and all(each.is_nothing for each in dice) else None

    def _records(self, leaf: Node) -> Iterator[Record]:
        for me in self.fight.fighters:
            if leaf.whose < Who.ITEM:
                yield me.sheet.record
            else:
                yield from me.sheet.lists[leaf.whose - Who.ITEM][1:]


def _usable_by(me: Fighter) -> Iterator[int]:
    """The procedures that a fighter has, less any action that their tactics never take."""
    book = me.sheet.GAME.book
    tried = {*me.sheet.actions, *(it.action.verb - FIRST_PROCEDURE for it in me.tactics.orders)}
    for which in range(len(book.procedures)):
        is_tried = which >= len(book.actions) or which in tried or me.tactics.random
        if is_tried and me.sheet.can_use(which):
            yield which


def _only(values: Iterable[int]) -> int | None:
    """The one value that they all are, or None."""
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None
