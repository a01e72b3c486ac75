from fractions import Fraction
from math import floor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from affray.dice.formula import read_formula
from affray.errors import AffrayError

STATS = {"power": 25, "speed": -3}


def value(text):
    return read_formula(text, tuple(STATS)).value(list(STATS.values()))


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("Power - 12", 13),
        ("power * 1.5", 37),
        ("power / 2 * 2", 25),
        ("floor(power / 2) * 2", 24),
        ("ceil(power / 2)", 13),
        ("round(power / 2)", 13),
        ("round(speed / 2)", -2),
        ("2.5", 2),
        ("3 - -2", 5),
        ("2 * - + 3", -6),
        ("abs(speed)", 3),
        ("min(power, 30, 9, 10)", 9),
        ("max(1, speed)", 1),
        ("-(2 + 3) * 2", -10),
        ("power \u00d7 2 \u2212 1", 49),
        ("10 - 3 - 2", 5),
        ("+".join("1" * 500), 500),
        ("(" * 32 + "1" + ")" * 32, 1),
        ("-" * 998 + "1", 1),
    ],
    ids=lambda each: str(each)[:24],
)
def test_formula_is_exact_inside_and_rounds_down_last(text, result):
    assert value(text) == result


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("powr + 1", "Did you mean 'power'"),
        ("power +", "stops too early"),
        ("power ** 2", r"goes wrong at '\* 2'"),
        ("__import__('os')", "goes wrong at"),
        ("sqrt(4)", "not a function"),
        ("min(4)", "two or more"),
        ("1 / (speed + 3)", "divides by zero"),
        ("1000000 * 2", "more than the limit"),
        ("1000001", "past the limit"),
        ("1" + " " * 1000, "limit of 1,000"),
        ("(" * 33 + "1" + ")" * 33, "limit of 32"),
    ],
    ids=lambda each: each[:24],
)
def test_broken_formula_says_why(text, message):
    with pytest.raises(AffrayError, match=message):
        value(text)


def _joined(parts):
    (left, a), sign, (right, b) = parts
    if sign == "/" and b == 0:
        return left, a
    return f"({left} {sign} {right})", {"+": a + b, "-": a - b, "*": a * b, "/": a / (b or 1)}[sign]


_leaves = st.sampled_from([*STATS.items(), *((str(n), n) for n in range(6))]).map(
    lambda leaf: (leaf[0], Fraction(leaf[1]))
)


@given(
    st.recursive(
        _leaves, lambda x: st.tuples(x, st.sampled_from("+-*/"), x).map(_joined), max_leaves=4
    )
)
def test_formula_agrees_with_fractions(case):
    text, exact = case
    assert value(text) == floor(exact)
