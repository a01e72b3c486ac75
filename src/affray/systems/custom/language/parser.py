"""A custom game's dialect of formulas, which adds dice, words, fighters and selectors to them."""

import re
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from affray import limits
from affray.dice.formula.nodes import ABOVE, EQUAL, Op
from affray.dice.formula.parser import WITH_CONDITIONS, FormulaParser
from affray.dice.formula.terms import Term, inverted, product, truth, whole
from affray.dice.grammar import parse
from affray.engine import AffrayError
from affray.systems.custom.language.book import Slot
from affray.systems.custom.language.declaration import RoutineKeys
from affray.systems.custom.language.functions import FUNCTIONS
from affray.systems.custom.language.leaves import (
    NATURAL_LABEL,
    GameTerm,
    Group,
    Leaf,
    number,
    revealed_by,
)
from affray.systems.custom.language.names import (
    Allowed,
    FormulaScope,
    Namespace,
    fighter_called,
    index_among,
)
from affray.systems.custom.language.throws import DICE_WORD, throw_of, with_totals_spaced
from affray.words import fold, listing, plain, suggest

MOST_PARTS, _MOST_EXPANSIONS = 2_000, 5_000
_MOST_OWN = 12  # of a game's own functions, in an error's list
_GRAMMAR = rf"""{WITH_CONDITIONS}
    %extend atom: DICE -> dice | WORD -> word | OPEN either CLOSE DICE -> counted_dice
        | NAME "(" either _WHERE either ("," either)* CLOSE -> filtered
    %override NAME: /[^\W\d]\w*(\.[^\W\d]\w*){{0,2}}/
    DICE.2: /{DICE_WORD}/
    WORD: /'[^']*'|"[^"]*"/
    _WHERE: /where\b/
"""
_SELECTORS = {
    "count": Leaf.SUM_OF,
    "any": Leaf.SUM_OF,
    "sum": Leaf.SUM_OF,
    "most": Leaf.MOST_OF,
    "least": Leaf.LEAST_OF,
}
_TAKING_A_NAME = {"natural": "roll", "draw": "deck", "using": "'tag'"}
FUNCTION_NAMES = (*FUNCTIONS, *_SELECTORS, *_TAKING_A_NAME)
_PERCENT_FIX = (
    "Formulas have no %. For a share, divide, as in 'target.health <= target.max_health / 2'. "
    "For a remainder, write mod(a, b)."
)


@dataclass
class GameParser(FormulaParser):
    """Reads one of a game's formulas, and notes where its names, rolls and errors lie."""

    text: str  # as `normalized` gives it, for errors to point into
    names: Namespace
    scope: FormulaScope
    inside: tuple[str, ...] = ()  # the routines whose formulas led to this one
    grammar, functions, deepest = _GRAMMAR, FUNCTIONS, 2 * limits.NESTING
    syntax_fix = (
        "Write numbers, dice and names with + - * / and brackets, such as '1d20 + might >= 12'."
    )

    def read_exactly(self) -> Term:
        """The term of the text, which may be a fraction."""
        fix = _PERCENT_FIX if re.search(r"(?<!d)%|\wd%", self.text) else self.syntax_fix
        tree: Any = parse(self.grammar, self.text, "a formula", fix)
        return self._term_of(tree.children[0], 0)

    def _term_of(self, tree: Any, depth: int) -> Term:
        """Calls whose arguments are no plain values are read here, before those are."""
        name: Any = tree.children[0] if tree.data in ("call", "filtered") else ""
        if tree.data != "filtered" and name not in (*_SELECTORS, *_TAKING_A_NAME):
            return super()._term_of(tree, depth)
        _, first, *others, close = tree.children
        inner = replace(self, scope=self.scope.allowing(Allowed.EACH))
        terms = [inner._term_of(each, depth + 1) for each in others]
        word = str(first.children[0]) if first.data in ("name", "word") else ""
        span = name.start_pos, close.end_pos
        try:
            if name in _SELECTORS or tree.data == "filtered":
                everyone = [] if tree.data == "filtered" else [number(1)]
                return self._selector(name, word, everyone + terms, span)
            if terms or not word:
                raise AffrayError(
                    f"'{name}' takes a name", f"Write {name}({_TAKING_A_NAME[name]})."
                )
            return replace(getattr(self, f"_{name}")(word.strip("'\"")), span=span)  # type: ignore[no-any-return]
        except AffrayError as error:
            raise with_pointer(error, self.text, span) from None

    def build(self, rule: str, tokens: list[Any], inner: list[Term]) -> Term:
        span = (tokens[0].start_pos, tokens[-1].end_pos) if tokens else (0, 0)
        try:
            term = super().build(rule, tokens, inner)
        except AffrayError as error:
            raise with_pointer(error, self.text, span) from None
        if isinstance(term, GameTerm) and term not in inner:  # brackets only pass one on
            return replace(term, span=span)
        return term

    def _selector(self, name: str, word: str, terms: list[Term], span: tuple[int, int]) -> Term:
        if name not in _SELECTORS:
            raise AffrayError(f"'{name}' takes no `where`", f"Use {listing(_SELECTORS, 'or')}.")
        owner, _, group = word.rpartition(".")
        only_counts = name in ("count", "any")
        if group.upper() not in Group.__members__ or len(terms) != 2 - only_counts:
            groups = listing((each.name.lower() for each in Group), "or")
            form = f"{name}(allies where each.health < 10{'' if only_counts else ', each.health'})"
            cause = f"cannot read this {name}"
            raise AffrayError(cause, f"Write it like {form}. The group is {groups}.")
        if Allowed.CHANGE not in self.scope.allowed:
            cause = "who is there changes during a fight, so it cannot be used here"
            raise AffrayError(cause, "Use stats, constants and what follows from them alone.")
        operands = truth(terms[0]), number(1) if only_counts else whole(terms[1])
        selector = GameTerm(
            _SELECTORS[name],
            operands,
            Group[group.upper()],
            whose=fighter_called(owner or "me", self.scope),
            span=span,
            label=group if only_counts else f"({name} of {group})",
            reveals=revealed_by(Term(Op.SUM, operands)),
        )
        if name == "any":
            label = f"such {group}"
            return GameTerm(Op.COMPARE, (selector, number(0)), ABOVE, label=label, span=span)
        return selector

    def _natural(self, roll: str) -> GameTerm:
        named = self.names.look_up(roll, self.scope)
        if not (named.op == Leaf.VALUE and isinstance(named, GameTerm) and named.is_chancy):
            raise AffrayError(f"'{roll}' is no roll of dice", "Give the name of one under `rolls`.")
        slot = self.names.slot_of(natural_of(self.names.slots[named.number]))
        return GameTerm(Leaf.VALUE, number=slot, label=NATURAL_LABEL, is_chancy=True)

    def _draw(self, deck: str) -> GameTerm:
        index = index_among(deck, self.names.decks, "deck")
        return GameTerm(Leaf.CARD, number=index, label=f"({deck.replace('_', ' ')})")

    def _using(self, tag: str) -> GameTerm:
        if fold(tag) not in self.names.tagged:
            fix = suggest(tag, self.names.tagged)
            raise AffrayError(f"no action has the name or the tag '{tag}'", fix)
        doing = GameTerm(Leaf.VALUE, number=Slot.DOING)
        procedures = self.names.tagged[fold(tag)]
        tests = (Term(Op.COMPARE, (doing, number(each + 1)), EQUAL) for each in procedures)
        return GameTerm(Op.OR, tuple(tests), label=f"using {tag}")

    def _name(self, words: list[str], inner: list[Term]) -> Term:
        if words[0] in ("true", "false"):
            return number(int(words[0] == "true"))
        if words[0] in self.names.routines and not self.names.is_taken(words[0], self.scope):
            return self._routine(words[0], [])
        return self.names.look_up(words[0], self.scope)

    def _word(self, words: list[str], inner: list[Term]) -> Term:
        return self.names.look_up(f"'{words[0][1:-1]}'", self.scope)

    def _call(self, words: list[str], inner: list[Term]) -> Term:
        if words[0] in self.names.routines and words[0] not in FUNCTIONS:
            return self._routine(words[0], inner)
        return super()._call(words, inner)

    def bad_call(self, name: str, arguments: int) -> AffrayError:
        error = super().bad_call(name, arguments)
        if name not in FUNCTIONS:
            own = [each for each, keys in self.names.routines.items() if is_a_formula(keys)]
            error.fix = suggest(name, [*FUNCTION_NAMES, *self.names.routines])
            if not error.fix.startswith("Did you mean"):
                every = listing([*FUNCTION_NAMES, *own], "or", len(FUNCTION_NAMES) + _MOST_OWN)
                error.fix = f"Choose from {every}. To keep some dice, write them like 4d6kh3."
        return error

    def _routine(self, name: str, arguments: list[Term]) -> Term:
        """A routine that only gives a value, with these terms for what it takes."""
        keys = self.names.routines[name]
        if not is_a_formula(keys):
            fix = f"Carry it out with `do` first. What it `gives` is then called {name}."
            raise AffrayError(f"'{name}' is more than a formula", fix)
        if name in self.inside:
            raise AffrayError(f"'{name}' refers to itself", "Break the circle.")
        defaults = list(keys.takes.values())[len(arguments) :]
        if len(arguments) > len(keys.takes) or None in defaults:
            fix = f"Write {name}({', '.join(keys.takes)})."
            raise AffrayError(f"'{name}' cannot take {len(arguments)} in its brackets", fix)
        inner = replace(self, inside=(*self.inside, name))
        arguments = arguments + [inner._read(str(text)) for text in defaults]
        inner.scope = self.scope.knowing(dict(zip(keys.takes, arguments, strict=True)))
        term = inner._read(str(keys.gives))
        self.names.expansions += 1
        if self.names.expansions > _MOST_EXPANSIONS or any(islice(term.parts(), MOST_PARTS, None)):
            cause = f"with the routines that it uses, it is past the limit of {MOST_PARTS:,} parts"
            raise AffrayError(cause, "Make them simpler.")
        return term

    def _read(self, text: str) -> Term:
        return replace(self, text=normalized(text)).read_exactly()

    def _dice(self, words: list[str], inner: list[Term]) -> Term:
        return throw_of(None, words[0], lambda text: whole(self._read(text)))

    def _counted_dice(self, words: list[str], inner: list[Term]) -> Term:
        return throw_of(whole(inner[0]), words[2], lambda text: whole(self._read(text)))

    def _product(self, words: list[str], inner: list[Term]) -> Term:
        """Divide once, at the end. Saved fights rely on the dice of divisors being rolled last."""
        pairs = list(zip(["*", *words], inner, strict=True))
        above, below = ([term for sign, term in pairs if sign == mark] for mark in "*/")
        return product(product(*above), inverted(product(*below))) if below else product(*above)


def is_a_formula(routine: RoutineKeys) -> bool:
    """Whether a routine does nothing but give a value, so that formulas can call it."""
    return routine.model_fields_set - {"takes"} == {"gives"}


def natural_of(roll: str) -> str:
    """The name of the value that keeps what a named roll's first dice showed."""
    return f"natural({roll})"


def normalized(text: str) -> str:
    """A formula's text as it is parsed and shown: in lower case, with the keyboard's own marks."""
    text = plain(text).lower()
    return text if len(text) > limits.FORMULA_LENGTH else with_totals_spaced(text)


def with_pointer(error: AffrayError, text: str, span: tuple[int, int]) -> AffrayError:
    """The error, with the text added to its cause and carets under the span."""
    start, end = span
    cut = max(0, start - 40)
    marks = " " * (start - cut) + "^" * (end - start)
    error.cause += f"\n    {text[cut : end + 40]}\n    {marks}"
    return error
