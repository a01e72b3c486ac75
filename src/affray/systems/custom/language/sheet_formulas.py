"""Formulas that are worked out from a sheet alone, as it is read and before any fight."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from affray.dice.formula.evaluator import LARGEST_ON_THE_WAY, TOO_LARGE, result_of, value_of
from affray.dice.formula.nodes import Node, Op
from affray.dice.formula.terms import flatten, whole
from affray.engine import AffrayError
from affray.errors import KeyPath, errors_under
from affray.systems.custom.language.fighters import FighterSchema
from affray.systems.custom.language.formulas import FormulaCompiler, place_of
from affray.systems.custom.language.leaves import Leaf
from affray.systems.custom.language.names import Allowed, FormulaScope
from affray.systems.custom.language.parser import normalized
from affray.systems.custom.language.sheet_keys import KeyKind, names_of

ValueOfKey = Callable[[str], Any]


class SheetFormula(NamedTuple):
    place: str
    nodes: tuple[Node, ...]


@dataclass
class SheetFormulas:
    """Reads such formulas, and works them out."""

    schema: FighterSchema
    compiler: FormulaCompiler
    derived: dict[str, SheetFormula] = field(default_factory=dict)  # those that any of them reads

    def read(self, text: str, place: KeyPath) -> SheetFormula:
        """Check a formula. It can read the sheet's keys, and what is derived from them alone."""
        with errors_under(*place):
            term = whole(self.compiler.read(normalized(text), FormulaScope(Allowed.NOTHING)))
            if any(part.op > Op.STAT and part.op != Leaf.HAS for part in term.parts()):
                fix = "Use only the sheet's numbers and words, with no constant or dice."
                raise AffrayError("this is worked out from the sheet alone", fix)
        for part in term.parts():
            name = self.schema.stats[part.number] if part.op == Op.STAT else ""
            if name and name not in self.schema.keys and name not in self.derived:
                formula = next(it.formula for it in self.schema.derived if it.stat == part.number)
                self.derived[name] = self.read(self.compiler.sources[formula].text, place)
        return SheetFormula(place_of(place), tuple(node for _, node in flatten(term)))

    def value(self, formula: SheetFormula, sheet: ValueOfKey) -> int:
        """A formula's result, for the sheet whose keys have these values."""
        return result_of(_Reader(formula.nodes, formula.place, self, sheet), 0)


class _Reader(NamedTuple):
    nodes: tuple[Node, ...]
    place: str
    formulas: SheetFormulas
    sheet: ValueOfKey

    def leaf(self, at: int) -> int:
        node, schema = self.nodes[at], self.formulas.schema
        if node.op == Leaf.HAS:
            name = names_of(schema.keys, KeyKind.SET)[node.number]
            return value_of(self, node.first) in map(schema.keys[name].words.get, self.sheet(name))
        name = schema.stats[node.number]
        if name in self.formulas.derived:
            return self.formulas.value(self.formulas.derived[name], self.sheet)
        words = schema.keys[name].words
        return words[self.sheet(name)] if words else int(self.sheet(name))

    def bounded(self, at: int, number: int) -> int:
        if abs(number) > LARGEST_ON_THE_WAY:
            raise self.error(at, TOO_LARGE)
        return number

    def error(self, at: int, what: str, fix: str = "") -> AffrayError:
        return AffrayError(f"{self.place} {what}", fix or "Use other numbers.")
