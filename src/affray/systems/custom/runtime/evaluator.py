"""Working out a game's formulas in a fight, by reading their leaves."""

from typing import Any, Generic, NamedTuple, TypeVar

from affray.compiler_hints import Index, out_of_line
from affray.dice.formula.evaluator import LARGEST_ON_THE_WAY, TOO_LARGE, as_result, value_of
from affray.dice.formula.nodes import Node, Op
from affray.engine import NOBODY, AffrayError, distance
from affray.systems.custom.language.book import EFFECT_VALUES, NONE, Slot
from affray.systems.custom.language.leaves import MEAN_SCALE, Group, Leaf, Who
from affray.systems.custom.language.sheet_keys import Record
from affray.systems.custom.runtime.rolls import dice_of, roll_leaf, value_carried
from affray.systems.custom.runtime.state import Fight, Fighter, Frame

_BITS, _MASK = 16, 0xFFFF
F = TypeVar("F", bound=Fight)  # the compiler cannot lay out a NamedTuple that names a fight's class


class FightReader(NamedTuple, Generic[F]):
    """The `LeafReader` of a game's formulas: the fight, and whom their words mean."""

    fight: F
    me: Fighter
    target: Fighter
    packed: int  # `other`, `each`, `item` and `cell`: as four fields, they slow a simulation down

    @property
    def other(self) -> int:
        """The id of the other party."""
        return self.packed & _MASK

    @property
    def each(self) -> int:
        """The id of the fighter whom a selector has come to."""
        return self.packed >> _BITS & _MASK

    @property
    def item(self) -> int:
        return self.packed >> 2 * _BITS & _MASK

    @property
    def cell(self) -> int:
        """The cell at which an area is aimed, or NOWHERE if it is aimed at `other`."""
        return self.packed >> 3 * _BITS

    def aimed_at(self, cell: int) -> "FightReader[F]":
        return self._replace(packed=_packed(self.other, self.each, self.item) | cell << 3 * _BITS)

    def with_other(self, other: int) -> "FightReader[F]":
        return self._replace(packed=self.packed & ~_MASK | other)

    @property
    def nodes(self) -> tuple[Node, ...]:
        return self.fight.rules.book.nodes

    def leaf(self, at: Index) -> int:
        node = self.nodes[at]
        if node.op == Leaf.VALUE:
            return self.fight.values[node.number]
        if node.op == Op.STAT:
            return self.fighter(node.whose).stats[node.number]
        if node.op == Leaf.POOL:
            return self.fighter(node.whose).pools[node.number].left
        return roll_leaf(self, at) if node.op >= Leaf.DICE else _rarer_leaf(self, at)

    def fighter(self, whose: int) -> Fighter:
        """The fighter whom a `Who` means. An item is one's own."""
        if whose == Who.TARGET:
            return self.target
        if whose == Who.OTHER or whose == Who.EACH:
            return self.fight.fighters[self.other if whose == Who.OTHER else self.each]
        return self.me

    def record(self, whose: int) -> Record:
        """The sheet or the item that a `Who` means."""
        if whose < Who.ITEM:
            return self.fighter(whose).sheet.record
        items = self.me.sheet.lists[whose - Who.ITEM]
        return items[self.item if self.item < len(items) else 0]  # a game master may take it away

    def bounded(self, at: int, number: int) -> int:
        if not -LARGEST_ON_THE_WAY <= number <= LARGEST_ON_THE_WAY:
            raise self.error(at, TOO_LARGE)
        return number

    def error(self, at: int, what: str, fix: str = "") -> AffrayError:
        book = self.fight.rules.book
        source = book.formulas[book.formula_of(at)]
        cause = f"{source.place} = '{source.text}' {what}, for {self.me.name}"
        return AffrayError(cause, fix or "Use other numbers.")


Reader = FightReader[Any]


def _packed(other: int, each: int, item: int) -> int:
    return other | each << _BITS | item << 2 * _BITS


def reading(fight: Fight, me: Fighter, target: Fighter, item: int = 0) -> Reader:
    """The reader for a fighter and their target, who is the other party too."""
    return FightReader(fight, me, target, _packed(target.id, 0, item))


def reader_of(fight: Fight, frame: Frame) -> Reader:
    """The reader for a frame's steps."""
    me, target = fight.fighters[frame.me], fight.fighters[frame.target]
    return FightReader(fight, me, target, _packed(frame.other, 0, frame.item))


def frame_for(reader: Reader, at: int) -> Frame:
    """A frame that will start at a step, with the fighters and the item of a reader."""
    return Frame(at, reader.me.id, reader.target.id, reader.other, reader.item)


@out_of_line
def amount_of(reader: Reader, formula: Index) -> int:
    """The result of a formula, within the limit for a number that is kept or acted on."""
    return as_result(reader, formula, value_of(reader, formula))


def amount_or(reader: Reader, formula: Index, otherwise: int) -> int:
    """The result of a formula, or `otherwise` if the formula is NONE."""
    if formula == NONE:
        return otherwise
    node = reader.nodes[formula]
    return node.number if node.op == Op.NUMBER else amount_of(reader, formula)


def own_amount(fight: Fight, me: Fighter, formula: Index, otherwise: int = 0) -> int:
    """Like `amount_or`, for a formula that has no target or item."""
    return amount_or(reading(fight, me, me), formula, otherwise)


def holds(reader: Reader, formula: Index) -> bool:
    """Whether a condition is met. One that is NONE always is."""
    return formula == NONE or value_of(reader, formula) != 0


def actions_left(fight: Fight, me: Fighter) -> int:
    """What the fighter whose turn it is has left to spend on it."""
    return max(0, own_amount(fight, me, fight.rules.book.budget) - fight.spent)


@out_of_line
def _rarer_leaf(reader: Reader, at: Index) -> int:
    fight, node = reader.fight, reader.nodes[at]
    who = reader.fighter(node.whose)
    match node.op:
        case Leaf.ITEM:
            return reader.record(node.whose).numbers[node.number]
        case Leaf.HAS:
            return int(value_of(reader, node.first) in reader.record(node.whose).sets[node.number])
        case Leaf.MEAN:
            return round(MEAN_SCALE * dice_of(reader, at).mean)
        case Leaf.FIGHTER:
            return who.id
        case Leaf.IS_OF_TYPE:
            return int(_is_of_type(fight, node.number))
        case Leaf.HEALTH:
            return who.health
        case Leaf.EFFECT:
            source = value_of(reader, node.first) if node.operands else NOBODY
            return _count_effects(fight, who, node.number, source)
        case Leaf.EFFECT_VALUE:
            return _highest_value(fight, who, node.number)
        case Leaf.LIVE:  # the stat holds what effects add, and `first` is the formula
            return who.stats[node.number] + amount_of(reading(fight, who, who), node.first)
        case Leaf.IS_DOWN:
            return int(who.is_down)
        case Leaf.FRIENDLY:
            return int(who.side == reader.me.side)
        case Leaf.GAP:
            one, other = value_of(reader, node.first), value_of(reader, node.first + 1)
            return distance(fight.fighters[one], fight.fighters[other])
        case Leaf.ACTIONS:
            return actions_left(fight, reader.me) if fight.turn == reader.me.id else 0
        case Leaf.ON_MAP:
            return 1 if fight.ground.is_a_map else 0
        case Leaf.MOVED:
            return int(fight.walked) if fight.turn == reader.me.id else 0
        case Leaf.FIGHTS_LEFT:
            return int(fight.fights_left)
    return _select(reader, at)


def _is_of_type(fight: Fight, kind: int) -> bool:
    for part in range(fight.values[Slot.MORE_PARTS]):
        if fight.values[Slot.SECOND_TYPE + 2 * part] == kind:
            return True
    return fight.values[Slot.DAMAGE_TYPE] == kind


def _count_effects(fight: Fight, me: Fighter, effect: int, source: int) -> int:
    tag, count = fight.rules.book.effects[effect].tag, 0
    for timed in fight.effects:
        if timed.bearer == me.id and timed.effect.tag == tag:
            count += source == NOBODY or timed.source == source
    return count


def _highest_value(fight: Fight, me: Fighter, number: int) -> int:
    """Of one value of an effect, among those that a fighter bears; or 0 if they bear none."""
    tag, highest, is_first = fight.rules.book.effects[number // EFFECT_VALUES].tag, 0, True
    for timed in fight.effects:
        if timed.bearer == me.id and timed.effect.tag == tag:
            value = value_carried(timed, number % EFFECT_VALUES)
            highest, is_first = value if is_first else max(highest, value), False
    return highest


@out_of_line
def _select(reader: Reader, at: Index) -> int:
    """The sum, the most or the least of a value over a group, or 0 if nobody counts."""
    node, result, is_first = reader.nodes[at], 0, True
    me = reader.fighter(node.whose)
    for each in reader.fight.fighters:
        inner = reader._replace(packed=_packed(reader.other, each.id, reader.item))
        if _is_in_group(me, node.number, each) and holds(inner, node.first):
            value = value_of(inner, node.first + 1)
            if is_first or node.op == Leaf.SUM_OF:
                result += value
            else:
                result = max(result, value) if node.op == Leaf.MOST_OF else min(result, value)
            is_first = False
    return result


def _is_in_group(me: Fighter, group: int, each: Fighter) -> bool:
    if group == Group.DOWNED:
        return each.is_down
    if group == Group.EVERYONE:
        return each.standing
    return each.standing and each.id != me.id and (each.side == me.side) == (group == Group.ALLIES)
