"""Rolling the dice of a formula, with what effects add to them, and drawing its cards."""

from __future__ import annotations

from typing import TYPE_CHECKING

from affray import limits
from affray.compiler_hints import Index, out_of_line
from affray.dice.formula.evaluator import as_result, value_of
from affray.dice.throw_shape import ThrowShape
from affray.engine import Dice, Event, Scoring, Timed
from affray.systems.custom.language.book import EFFECT_VALUES, NONE, Deck, Roll, Slot
from affray.systems.custom.language.leaves import Leaf
from affray.systems.custom.language.sheet_keys import Record
from affray.systems.custom.runtime.frames import keep_value
from affray.systems.custom.runtime.state import Fight, Fighter

if TYPE_CHECKING:
    from affray.systems.custom.runtime.evaluator import Reader

_ABOVE_ANY_DIE = 10**12


class Thrown(Event):
    """A roll that waits in the log until `Filled` moves it into its formula's sentence."""

    node: int
    result: int


class Boosted(Thrown):
    """What an effect adds to the roll of a node. Any dice of its own were `Thrown` just before."""

    timed: Timed
    formula: int


def value_carried(timed: Timed, index: int) -> int:
    """One of the values of a running effect."""
    return timed.rating if index == 0 else timed.second_rating if index == 1 else timed.third_rating


def load_values(fight: Fight, timed: Timed) -> None:
    """Let an effect's formulas read its values, until `unload_values`."""
    for index in range(EFFECT_VALUES):
        fight.values[Slot.FIRST_EFFECT_VALUE + index] = value_carried(timed, index)


def unload_values(fight: Fight) -> None:
    for index in range(EFFECT_VALUES):
        fight.values[Slot.FIRST_EFFECT_VALUE + index] = 0


def dice_of(reader: Reader, at: Index) -> Dice:
    """The dice of a DICE or a MEAN leaf."""
    book, node = reader.fight.rules.book, reader.nodes[at]
    roll = book.rolls[node.number]
    if not roll.is_on_a_sheet:
        fixed: Dice = book.dice[roll.which]
        return fixed
    record: Record = reader.record(node.whose)
    own: Dice = record.bare_dice[roll.which] if roll.is_bare else record.dice[roll.which]
    return own


@out_of_line
def roll_leaf(reader: Reader, at: Index) -> int:
    """Roll a leaf, and leave what fell in the log."""
    fight, node = reader.fight, reader.nodes[at]
    roll = fight.rules.book.rolls[node.number]
    if node.op == Leaf.DICE and roll.may_be_nothing and dice_of(reader, at).is_nothing:
        return 0
    if node.op != Leaf.DICE or node.operands or fight.effects or roll.natural != NONE:
        return _roll_any_leaf(reader, at)
    roller = reader.target if roll.they_roll else reader.me
    result: int = fight.roll_dice(dice_of(reader, at), roll.label, roller)
    fight.note(Thrown(at, result))
    return result


@out_of_line
def _roll_any_leaf(reader: Reader, at: int) -> int:
    fight, node = reader.fight, reader.nodes[at]
    roll = fight.rules.book.rolls[node.number]
    roller, is_a_total = reader.target if roll.they_roll else reader.me, node.op < Leaf.SUCCESSES
    result: int
    if node.op == Leaf.DICE:
        result = _roll_dice(fight, dice_of(reader, at), roll, roller, _advantage(reader, at, 0))
    elif node.op == Leaf.DIE:
        sides = value_of(reader, node.first)
        result = fight.roll(sides, roll.label, roller, _advantage(reader, at, 1))
    elif node.op == Leaf.THROW:
        result = _throw(reader, at, roll, roller)
    elif node.op == Leaf.SUCCESSES:  # effects add dice to a pool, and not successes
        count = value_of(reader, node.first) + _boosts(reader, at)
        result = fight.roll_pool(count, _scoring(reader, at), roll.label, roller)
    else:
        result = _draw(fight, fight.rules.book.decks[roll.which])
    fight.note(Thrown(at, result))
    if roll.natural != NONE:
        added = fight.roll_bonus(roll.label, roller) if is_a_total else 0
        keep_value(fight, roll.natural, result - added)
    return result + _boosts(reader, at) if is_a_total else result


@out_of_line
def _roll_dice(fight: Fight, dice: Dice, roll: Roll, roller: Fighter, advantage: int) -> int:
    """One call for the rarer rolls, so that the compiler can afford to inline the usual one's."""
    return fight.roll_dice(dice, roll.label, roller, advantage)


def _advantage(reader: Reader, at: int, skipped: int) -> int:
    """1, -1 or 0. However many reasons there are on either side, one of each makes neither."""
    fight, node = reader.fight, reader.nodes[at]
    roll, first = fight.rules.book.rolls[node.number], node.first + skipped
    how_much = value_of(reader, first) if node.operands > skipped else 0
    is_for = how_much > 0
    is_against = how_much < 0 or (node.operands > skipped + 1 and value_of(reader, first + 1) > 0)
    roller = reader.target if roll.they_roll else reader.me
    for boost in fight.rules.book.boosts:
        if boost.advantage and boost.which == roll.label and roll.takes_effects:
            for timed in fight.effects:
                if timed.bearer == roller.id and timed.effect.tag == boost.tag:
                    is_for, is_against = (
                        is_for or boost.advantage > 0,
                        is_against or boost.advantage < 0,
                    )
    return int(is_for) - int(is_against)


@out_of_line
def _boosts(reader: Reader, at: int) -> int:
    """What the roller's effects add to a roll, beside the fixed amounts that the engine adds."""
    fight, total = reader.fight, 0
    roll = fight.rules.book.rolls[reader.nodes[at].number]
    sides = reader._replace(me=reader.target, target=reader.me) if roll.they_roll else reader
    for boost in fight.rules.book.boosts:
        if boost.formula != NONE and boost.which == roll.label and roll.takes_effects:
            for timed in fight.effects:
                if timed.bearer == sides.me.id and timed.effect.tag == boost.tag:
                    total += _boost(sides.with_other(timed.source), at, timed, boost.formula)
    return total


def _boost(reader: Reader, at: int, timed: Timed, formula: int) -> int:
    fight, first = reader.fight, int(Slot.FIRST_EFFECT_VALUE)
    outer = fight.values[first : first + EFFECT_VALUES]  # the roll may be another effect's
    load_values(fight, timed)
    amount = as_result(reader, formula, value_of(reader, formula))
    fight.note(Boosted(at, amount, timed, formula))
    for index in range(EFFECT_VALUES):
        fight.values[first + index] = outer[index]
    return amount


@out_of_line
def _scoring(reader: Reader, at: int) -> Scoring:
    first = reader.nodes[at].first
    sides, at_least = value_of(reader, first + 1), value_of(reader, first + 2)
    top, botch = value_of(reader, first + 3), value_of(reader, first + 4)
    if not (2 <= sides <= limits.FACES and 0 <= top <= limits.DICE and 0 <= botch <= limits.DICE):
        raise reader.error(at, f"asks for a d{sides} whose top counts {top} and 1s {botch}")
    return Scoring(sides, at_least, top, botch)


@out_of_line
def _throw(reader: Reader, at: int, roll: Roll, roller: Fighter) -> int:
    fight: Fight = reader.fight
    count = max(0, value_of(reader, reader.nodes[at].first))
    if count < roll.tabled:
        return _roll_dice(fight, fight.rules.book.dice[roll.which + count], roll, roller, 0)
    most = roll.tabled - 1 if roll.shape == NONE else limits.DICE
    if count > most:
        raise reader.error(at, f"rolls {count:,} dice, past the limit of {most:,} of this kind")
    return fight.roll_throw(_shape(reader, at, count), roll.label, roller)


def _shape(reader: Reader, at: int, count: int) -> ThrowShape:
    book, first = reader.fight.rules.book, reader.nodes[at].first
    shape: ThrowShape = book.shapes[book.rolls[reader.nodes[at].number].shape]
    sides, reroll = value_of(reader, first + 1), value_of(reader, first + 2)
    explode, goal = value_of(reader, first + 3), value_of(reader, first + 5)
    if sides <= 0:  # like `d(0)`, it counts 0
        return ThrowShape(0, 1)
    if sides > limits.FACES:
        raise reader.error(at, f"rolls a d{sides}, past the limit of {limits.FACES:,} faces")
    if (shape.explode and explode <= 1) or (reroll >= sides and not shape.rerolls_once):
        raise reader.error(at, f"would roll a d{sides} for ever")
    return shape._replace(
        dice=count,
        sides=sides,
        reroll=reroll,
        explode=explode,
        keep=value_of(reader, first + 4),
        low=max(0, goal) if shape.low else -1,
        high=goal if shape.high else _ABOVE_ANY_DIE,
    )


def _draw(fight: Fight, deck: Deck) -> int:
    """Draw one of the cards that are left. A deck that has none is shuffled first."""
    drawn, start = fight.drawn_cards, _first_drawn(fight, deck.first)
    left = len(deck.cards) - (_first_drawn(fight, deck.first + len(deck.cards)) - start)
    if left == 0:
        shuffle(fight, deck)
        left = len(deck.cards)
    card = deck.first + fight.dice.lot(left)
    while start < len(drawn) and drawn[start] <= card:
        start, card = start + 1, card + 1
    drawn.insert(start, card)
    return deck.cards[card - deck.first]


def shuffle(fight: Fight, deck: Deck) -> None:
    """Put all of a deck's cards back."""
    start = _first_drawn(fight, deck.first)
    for _ in range(_first_drawn(fight, deck.first + len(deck.cards)) - start):
        fight.drawn_cards.pop(start)


def is_due_a_shuffle(fight: Fight, deck: Deck) -> bool:
    """Whether one of the cards has been drawn after which the deck is shuffled."""
    for card in fight.drawn_cards:
        if (
            0 <= card - deck.first < len(deck.cards)
            and deck.cards[card - deck.first] in deck.shuffle_after
        ):
            return True
    return False


def _first_drawn(fight: Fight, card: int) -> int:
    """Where this card is or would be, among those that have been drawn."""
    return sum(1 for drawn in fight.drawn_cards if drawn < card)
