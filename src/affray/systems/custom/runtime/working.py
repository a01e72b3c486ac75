"""Writing a formula out with its values, so that a player can check it by hand.

Only the branches that were taken are written, and terms that come to nothing are left out.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from affray.dice.formula.evaluator import value_of
from affray.dice.formula.nodes import ABOVE, BELOW, EQUAL, Node, Op
from affray.engine import AffrayError
from affray.engine.events import ANYONE, health_mark
from affray.systems.custom.language.book import Caption
from affray.systems.custom.language.leaves import NATURAL_LABEL, Leaf, Who
from affray.systems.custom.runtime.evaluator import Reader
from affray.systems.custom.runtime.rolls import Boosted, Thrown

CONDITIONS = Op.COMPARE, Op.AND, Op.OR, Op.NOT
_SUM = "\0"  # marks where a sum starts, until its text is tidied
_FUNCTIONS = {Op.MIN: "min", Op.MAX: "max", Op.ABS: "abs", Op.CEIL: "ceil", Op.ROUND: "round"}
_FUNCTIONS |= {Op.REMAINDER: "mod"}
_COMPARISONS = {
    BELOW: "is below",
    EQUAL: "is",
    ABOVE: "is above",
    BELOW | EQUAL: "is at most",
    ABOVE | EQUAL: "is at least",
    BELOW | ABOVE: "is not",
}


class Piece(NamedTuple):
    """A part of a sentence, with what stands in its place if its owners' numbers are hidden."""

    text: str
    owners: frozenset[int] = frozenset()
    veiled: str = "?"
    roll: str = ""  # the named roll whose result it is, if it is one
    number: int | None = None  # that result, unless it is a word


Pieces = list[Piece]


def joined(pieces: Iterable[Piece]) -> str:
    """The text of a working."""
    return _tidied("".join(piece.text for piece in pieces))


def _tidied(text: str) -> str:
    """Take the sign off each sum's first term. Which one that is depends on what is hidden."""
    text = re.sub(rf"{_SUM}+(?: \+ )?", "", re.sub(rf"{_SUM}+ - ", "-", text))
    return text.replace(" + -", " - ")


@dataclass
class Writer:
    """Reads a formula again, just after it was worked out, with the dice as they fell."""

    reader: Reader
    thrown: list[Thrown] = field(default_factory=list)  # oldest first

    @property
    def nodes(self) -> tuple[Node, ...]:
        return self.reader.nodes

    def leaf(self, at: int) -> int:
        if self.nodes[at].op < Leaf.DICE:
            return self.reader.leaf(at)
        is_a_pool = self.nodes[at].op == Leaf.SUCCESSES
        counted = (each for each in self.thrown if not (is_a_pool and isinstance(each, Boosted)))
        return sum(each.result for each in counted if each.node == at)

    def bounded(self, at: int, number: int) -> int:
        return number

    def error(self, at: int, what: str, fix: str = "") -> AffrayError:
        return self.reader.error(at, what, fix)

    def working(self, at: int) -> Pieces:
        """How a node's value comes about."""
        node = self.nodes[at]
        if node.op in CONDITIONS and not self._caption(at).is_word:
            value = Piece(str(int(value_of(self, at))), self._owners_in(at))
            return [value, Piece(" ("), *self.reason(at), Piece(")")]
        if node.op >= Leaf.DICE:
            return self._roll(at)
        if node.op >= Op.STAT or node.op == Op.NUMBER or at in self._captions:
            return [self.value(at)]
        if node.op == Op.SUM:
            terms = [piece for part in self._operands(at) for piece in self._term(part)]
            return [Piece(_SUM if joined(terms) else "0"), *terms]
        if node.op in (Op.PRODUCT, Op.QUOTIENT):
            return self._product(at)
        if node.op == Op.IF:
            taken = self.working(self._branch(at))
            is_told = self._has_rolled(node.first) or value_of(self, node.first)
            is_told = is_told and not self._only_looks_up(at)
            return (
                [*taken, Piece(" (as "), *self.reason(node.first), Piece(")")] if is_told else taken
            )
        if node.op not in _FUNCTIONS:
            return self.working(node.first)
        if node.op in (Op.MIN, Op.MAX) and node.operands == 2:
            which = Piece(f"the {'higher' if node.op == Op.MAX else 'lower'} of ")
            return [which, *_between(" and ", map(self._bracketed, self._operands(at)))]
        arguments = _between(", ", map(self.working, self._operands(at)))
        return [Piece(f"{_FUNCTIONS[Op(node.op)]}("), *arguments, Piece(")")]

    def total(self, at: int) -> Pieces:
        """The working and then its result, unless that would only say the same again."""
        working, result = self.working(at), int(value_of(self, at))
        owners = frozenset[int]().union(*(piece.owners for piece in working))
        if self._caption(at).is_word or re.fullmatch(
            rf"{result}( \([^()]*\))?( [^\W\d]\w*)*", joined(working)
        ):
            is_alone = (
                sum(bool(piece.owners or piece.text.strip(f" +{_SUM}")) for piece in working) == 1
            )
            return working if is_alone else [*working, Piece("", owners, " = ?")]
        return [*working, Piece(f" = {result}", owners, " = ?")]

    def reason(self, at: int) -> Pieces:
        """A true statement of why a condition holds, or does not."""
        node, is_true = self.nodes[at], bool(value_of(self, at))
        if (at in self._captions and node.op < Leaf.DICE) or node.op == Op.NUMBER:
            return [self._truth(at, is_true)]
        if node.op == Op.COMPARE:
            return self._comparison(at, is_true)
        if node.op == Op.NOT:
            return self.reason(node.first)
        if node.op not in (Op.AND, Op.OR):
            return self.total(at) if node.op != Op.SIGN else self.working(at)
        parts = list(self._operands(at))
        if is_true == (node.op == Op.OR):  # one settled it, and those after it were not read
            last = next(part for part in parts if bool(value_of(self, part)) == is_true)
            parts = [*filter(self._has_rolled, range(parts[0], last)), last]
        elif not is_true and self._has_contest(parts[0]):  # the others are exceptions to it
            parts = [parts[0], *filter(self._has_rolled, parts[1:])]
        elif any(map(self._is_contest, parts)):
            parts = [part for part in parts if self._is_news(part)]
        return _between(" and ", map(self.reason, parts))

    def value(self, at: int, form: str = "{value} {label}") -> Piece:
        """A leaf's value with its label, or with another `form`, in the order that that gives."""
        caption, value = self._caption(at), int(value_of(self, at))
        shown = self.reader.fight.rules.book.words.get(value, "none") if caption.is_word else value
        texts = (form.format(value=each, label=caption.label).strip() for each in (shown, "?"))
        roll = caption.label if self.nodes[at].op == Leaf.VALUE else ""
        number = value if roll and not caption.is_word else None
        return Piece(next(texts), self._owners_in(at), next(texts), roll, number)

    def is_chancy(self, at: int) -> bool:
        """Whether any part of a formula comes of dice."""
        return self._caption(at).is_chancy or any(map(self.is_chancy, self._operands(at)))

    def _term(self, at: int) -> Pieces:
        node, sign = self.nodes[at], " - " if self.nodes[at].sign < 0 else " + "
        if not (node.is_fraction or self._has_rolled(at)):
            value, is_a_leaf = (
                value_of(self, at),
                at in self._captions and node.op not in CONDITIONS,
            )
            veiled = sign + (self.value(at).veiled if is_a_leaf else "?")
            if value == 0:
                return [Piece("", self._owners_in(at), veiled)]
            if value < 0 and is_a_leaf:
                text = f"{' + ' if node.sign < 0 else ' - '}{-value} {self._caption(at).label}"
                return [Piece(text.rstrip(), self._owners_in(at), veiled)]
        is_set_apart = node.sign < 0 or node.op in (Op.MIN, Op.MAX)
        return [Piece(sign), *(self._bracketed(at) if is_set_apart else self.working(at))]

    def _product(self, at: int) -> Pieces:
        first, *others = self._operands(at)
        pieces = self._bracketed(first)
        for part in others:
            divides = self.nodes[at].op == Op.QUOTIENT or self.nodes[part].sign < 0
            pieces += [Piece(" / " if divides else " × "), *self._bracketed(part, divides)]
        return pieces

    def _bracketed(self, at: int, is_divisor: bool = False) -> Pieces:
        working = self.working(at)
        bare = re.sub(r"\([^()]*\)", "", joined(working))
        is_compound = re.search(" ([-+×/]|and) " if is_divisor else " ([-+]|and) ", bare)
        return [Piece("("), *working, Piece(")")] if is_compound else working

    def _roll(self, at: int) -> Pieces:
        pieces, own_dice, is_a_pool = [], list[str](), self.nodes[at].op == Leaf.SUCCESSES
        for each in self.thrown:
            if isinstance(each, Boosted):
                if each.node == at and (each.result or own_dice):
                    pieces.append(self._boost(each, own_dice, is_a_pool))
                own_dice = []
            elif each.node == at:
                label, owners = self._caption(at).label, self._owners_in(at)
                pieces.insert(
                    0, Piece(f"{each.result} {label}".strip(), owners, f"? {label}".strip())
                )
            elif not self.reader.fight.rules.book.rolls[self.nodes[each.node].number].takes_effects:
                own_dice.append(str(each.result))
        return pieces

    def _boost(self, boost: Boosted, dice: list[str], is_a_pool: bool) -> Piece:
        amount, name = str(abs(boost.result)), boost.timed.effect.name
        if dice:
            is_alone = len(dice) == 1 and dice[0].split()[0] == amount
            amount = dice[0] if is_alone else f"{amount} (from {', '.join(dice)})"
        reads_fighters = self._owners_in(boost.formula)
        owners = frozenset([boost.timed.bearer, boost.timed.source] if reads_fighters else [])
        if is_a_pool:
            how = "fewer" if boost.result < 0 else "more"
            return Piece(f" with {amount} {how} dice for {name}", owners, f" with {name}")
        return Piece(f" {'-' if boost.result < 0 else '+'} {amount} {name}", owners, f" + ? {name}")

    def _comparison(self, at: int, is_true: bool) -> Pieces:
        left, right = self._operands(at)
        if self._caption(left).is_word:
            return [self.value(left, "{label} is {value}")]
        if self._caption(left).label == NATURAL_LABEL:
            return [self.value(left, "a natural {value}")]
        if self.nodes[left].op == Leaf.FIGHTER:
            one, other = (
                self.reader.fight.fighters[value_of(self, side)] for side in (left, right)
            )
            return [
                Piece(f"it is {one.name}" if one is other else f"{one.name} is not {other.name}")
            ]
        if self.nodes[left].op == Op.SIGN:  # fractions are compared by their difference
            left, right = self._operands(self.nodes[left].first)
        if self._is_contest(at):
            is_a_roll = self.nodes[left].op == Leaf.VALUE
            mine = [self.value(left, "{value}")] if is_a_roll else self._side(left)
            is_named = right in self._captions and self.nodes[right].op < Leaf.DICE
            theirs = [self.value(right, "{label} {value}")] if is_named else self._side(right)
            return [*mine, Piece(" against "), *theirs]
        holds_if = self.nodes[at].number ^ (0 if is_true else BELOW | EQUAL | ABOVE)
        return [*self._side(left), Piece(f" {_COMPARISONS[holds_if]} "), *self._side(right)]

    def _side(self, at: int) -> Pieces:
        return self.working(at) if self.nodes[at].is_fraction else self.total(at)

    def _is_contest(self, at: int) -> bool:
        """Whether a node sets a roll against a number that has a name."""
        node = self.nodes[at]
        if node.op != Op.COMPARE or at in self._captions or node.number in (EQUAL, BELOW | ABOVE):
            return False
        return self.is_chancy(node.first) and self._has_a_name(node.first + 1)

    def _has_contest(self, at: int) -> bool:
        return self._is_contest(at) or any(map(self._has_contest, self._operands(at)))

    def _has_a_name(self, at: int) -> bool:
        return at in self._captions or any(map(self._has_a_name, self._operands(at)))

    def _is_news(self, at: int) -> bool:
        """Whether a condition is worth telling beside a contest, as a natural 20 is."""
        node = self.nodes[at]
        is_a_face = node.op == Op.COMPARE and node.number == EQUAL and self.is_chancy(at)
        return self._is_contest(at) or self._has_rolled(at) or is_a_face

    def _truth(self, at: int, is_true: bool) -> Piece:
        node, label = self.nodes[at], self._caption(at).label or str(is_true).lower()
        if node.op in (Leaf.EFFECT, Leaf.IS_DOWN):
            name = self.reader.fighter(node.whose).name
            return Piece(f"{name} is {'not ' * (not is_true)}{label.removeprefix('is ')}")
        is_negated = not is_true and at in self._captions
        return Piece(f"{'not ' * is_negated}{label}", self._owners_in(at))

    def _only_looks_up(self, at: int) -> bool:
        """Whether an `if` picks a stat by a word, which the stat's own name then tells."""
        test, taken = self.nodes[self.nodes[at].first], self.nodes[self._branch(at)]
        is_by_a_word = test.op == Op.COMPARE and self._caption(test.first + 1).is_word
        return is_by_a_word and taken.op == Op.STAT

    def _branch(self, at: int) -> int:
        return self.nodes[at].first + (1 if value_of(self, self.nodes[at].first) else 2)

    def _has_rolled(self, at: int) -> bool:
        return any(e.node == at for e in self.thrown) or any(
            map(self._has_rolled, self._operands(at))
        )

    def _owners_in(self, at: int) -> frozenset[int]:
        """The marks of the fighters whose numbers a node's value gives away."""
        if at not in self._captions:
            return frozenset[int]().union(*map(self._owners_in, self._operands(at)))
        owners = set[int]()
        for mark in self._captions[at].reveals:
            whose = max(mark, ~mark)
            id = self.reader.fighter(whose).id
            owners |= {ANYONE} if whose == Who.EACH else {id, health_mark(id)} if mark < 0 else {id}
        return frozenset(owners)

    def _operands(self, at: int) -> range:
        return self.nodes[at].parts

    @property
    def _captions(self) -> dict[int, Caption]:
        captions: dict[int, Caption] = self.reader.fight.rules.book.captions
        return captions

    def _caption(self, at: int) -> Caption:
        return self._captions.get(at, Caption())


def _between(word: str, parts: Iterable[Pieces]) -> Pieces:
    return [piece for part in parts for piece in (Piece(word), *part)][1:]
