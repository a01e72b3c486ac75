"""Dice as people write them: `d20`, `2d6+3`, `d12 + d4 - 1`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from affray import limits
from affray.dice.parsing import parse, within
from affray.errors import AffrayError

_GRAMMAR = r"""
    start: first rest*
    first: [SIGNS] term
    rest: SIGNS term
    term: [INT] "d" INT -> handful
        | INT           -> number
    SIGNS: /[+-](\s*[+-])*/
    INT: /[0-9]+/
    %ignore /\s+/
"""


@dataclass(frozen=True)
class Handful:
    """Dice of one size, added or taken away."""

    count: int
    sides: int
    sign: int = 1


@dataclass(frozen=True)
class Dice:
    handfuls: tuple[Handful, ...] = ()
    plus: int = 0

    @cached_property
    def lowest(self) -> int:
        return self.plus + sum(h.count * min(h.sign, h.sign * h.sides) for h in self.handfuls)

    @cached_property
    def highest(self) -> int:
        return self.plus + sum(h.count * max(h.sign, h.sign * h.sides) for h in self.handfuls)

    def __str__(self) -> str:
        terms = [
            f"{'-' if h.sign < 0 else '+'}{'' if h.count == 1 else h.count}d{h.sides}"
            for h in self.handfuls
        ]
        if self.plus or not terms:
            terms.append(f"{self.plus:+}")
        return "".join(terms).removeprefix("+")


def read_dice(text: str) -> Dice:
    tree: Any = parse(_GRAMMAR, text, "dice", "Write dice like 1d6 or 2d8+3.")
    handfuls, plus = [], 0
    for signs, term in (part.children for part in tree.children):
        sign = -1 if (signs or "").count("-") % 2 else 1
        if term.data == "number":
            plus += sign * int(term.children[0])
            continue
        count, sides = int(term.children[0] or 1), int(term.children[1])
        if sides == 0:
            raise AffrayError("a d0 has no faces", "Give the die at least one face.")
        handfuls.append(Handful(count, within(sides, limits.FACES, "faces a die"), sign))
    within(sum(handful.count for handful in handfuls), limits.DICE, "dice a roll")
    return Dice(tuple(handfuls), within(plus, limits.NUMBER, "for a number"))
