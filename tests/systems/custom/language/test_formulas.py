from fractions import Fraction
from math import ceil, floor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import affray
from tests.staging import error_from
from tests.systems.custom.games import custom, tables

STATS = "stats = { x = 7, y = -2, axe = '1d8' }\nconstants.k = 3\npools.mana = 5\n"


def worked(formula, *faces):
    fight = custom(f"{STATS}actions.hit.rolls.result = '{formula}'\n"
                   "actions.hit.say = '{result}'", {}, {"x": 4, "position": 9})  # fmt: skip
    return int(next(line.text for line in fight.do("hit", dice=faces) if line.kind == "said"))


@pytest.mark.parametrize(
    ("formula", "faces", "result"),
    [
        ("x / 2 * 2", [], 7),
        ("x / y", [], -4),
        ("floor(x / 2) * 2 + ceil(x / 2) + round(-x / 2)", [], 6),
        ("x * 1.5 - 0.25", [], 10),
        ("x / 2 > 3 and not x / 2 >= 4", [], 1),
        ("if(x / 8, k, 0) + (y or 0) + mod(x, 4)", [], 7),
        ("if(x = 7, 1, 1 / 0) + (x != 7 and 1 / 0)", [], 1),
        ("target.x * 10 + defender.x - attacker.x + me.x", [], 44),
        ("mana + max_mana + health + distance + allies + enemies + actions", [], 40),
        ("axe + axe", [2, 5], 7),
        ("4d6kh3 + 1d6!", [1, 4, 5, 6, 6, 2], 23),
        ("3d10>=7", [7, 6, 10], 2),
        ("2d6 >= 7", [3, 4], 1),
        ("(k - 1)d6 + (y)d6", [3, 4], 7),
        ("d(x + 5)", [12], 12),
        ("advantage(1d20, 1) * 100 + advantage(axe, y)", [3, 17, 3, 8], 1703),
        ("successes(k + 1, 10, 8, 2, 1)", [10, 8, 1, 5], 2),
        ("1d6 / 1d4 * 1d8", [6, 8, 4], 12),
        ("- - x + -+- y", [], 5),
        ("X × 2 − 1", [], 13),  # noqa: RUF001
    ],
)
def test_formula_gives_its_value_from_these_faces(formula, faces, result):
    assert worked(formula, *faces) == result


def test_chosen_outcome_has_the_kind_outcome():
    fight = custom("actions.hit.outcomes = [{ name = 'a graze', damage = 1 }]")
    assert ("outcome", "A graze.") in [(line.kind, line.text) for line in fight.do("hit")]


def _two(pair):
    (a, x), (b, y), op = pair
    results = {"+": x + y, "-": x - y, "*": x * y, "<": x < y, "min": min(x, y), "max": max(x, y)}
    if op == "/":
        return (f"({a} / {b})", Fraction(x) / y) if y else (a, x)
    return f"{op}({a}, {b})" if op.isalpha() else f"({a} {op} {b})", Fraction(results[op])


def _one(pair):
    (text, value), name = pair
    return f"{name}({text})", {"-": -value, "abs": abs(value), "ceil": ceil(value)}[name]


LEAVES = st.sampled_from([("x", 7), ("y", -2), ("k", 3), ("0", 0), ("1.5", Fraction(3, 2))])
SUMS = st.recursive(
    LEAVES,
    lambda inner: (
        st.tuples(inner, inner, st.sampled_from([*"+-*/<", "min", "max"])).map(_two)
        | st.tuples(inner, st.sampled_from(["-", "abs", "ceil"])).map(_one)
    ),
    max_leaves=7,
)


@settings(max_examples=120)
@given(SUMS)
def test_arithmetic_is_that_of_fractions(example):
    assert worked(example[0]) == floor(example[1])


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ("actions.hit.if = 'target.health <= 50%'", "target.max_health / 2"),
        ("actions.hit.damage = 'middle(3d8)'", "natural, draw or using"),
        (
            "derived = { a = 'b + 1', b = 'a' }",
            "derived.a: 'a' refers to itself: a needs b needs a",
        ),
        ("derived.a = 'a'", "'a' refers to itself"),
        ("actions.hit.rolls.r = '1d6 + r'", "actions.hit.rolls.r: 'r' refers to itself"),
        ("turns.actions = 'actions + 1'", "turns.actions: it refers to itself"),
        ("actions.hit.damage = '2 + helth'", "2 + helth\n        ^^^^^\nDid you mean 'health'?"),
        ("actions.hit.damage = '2 +* 3'", "it goes wrong at '* 3'"),
        ("actions.hit.damage = '__import__(1)'", "no function called '__import__'"),
        ("actions.hit.damage = 'health.__class__'", "nobody called 'health'"),
        ("actions.hit.damage = 'min(1)'", "Write min(a, b, ...)"),
        ("actions.hit.damage = '(1d4)d6'", "depend on other dice"),
        ("actions.hit.damage = 'round'", "cannot read the round"),
        (f"actions.hit.damage = '{'-' * 200}1'", "nested past the limit"),
        ("actions.hit.if = '1d6 > 3'", "no dice are rolled here"),
        ("actions.hit.cost = 'target.health'", "there is no target here"),
        ("pools.rage = 'health'", "'health' changes during a fight"),
        ("actions.hit.rolls.health = '1'", "already has a meaning"),
        ("stats.luck = 1\nconstants.luck = 1", "'luck' is already a constant"),
        ("stats.d6 = 1", "cannot be a name"),
        ("constants.max_rounds = 1", "a use of its own"),
        ("actions.undo.damage = 1", "there is a command 'undo' already"),
        ("actions.hit.damge = 1", "Did you mean 'damage'?"),
        ("actions.hit.apply = 'burnt'", "no effect called 'burnt'"),
        ("actions.hit.outcomes = [{}, { if = 1 }]", "this can never happen"),
        ("actions.hit = { table = 1, outcomes = [{ on = '9..7' }] }", "'9..7' is no row"),
        ("actions.hit = { table = 1, outcomes = [{ on = '..9' }, { on = 7 }] }", "overlaps"),
        ("actions.hit.stop = true", "nothing to stop"),
        ("triggers.t.damage = 1", "either `on` or `when`"),
        ("effects.e.bonus.health = '1d4'", 'values.boost = "1d4"'),
        ("stats.x = 0\nderived.a = '5 / x'", "derived.a = '5 / x' divides by zero, for A"),
    ],
)
def test_mistake_is_refused_on_loading(rules, said):
    assert said in str(error_from(tables(rules)))


def test_derived_values_cannot_take_for_ever():
    chain = "\n".join(f"derived.a{n + 1} = 'a{n} + a{n}'" for n in range(40))
    assert "past the limit" in str(error_from(tables(f"derived.a0 = 'health'\n{chain}")))


@pytest.mark.parametrize("engine", ["compiled", "interpreted"])
@pytest.mark.parametrize(
    ("rules", "said"),
    [
        (
            "actions.hit.damage = '9 / (target.health - 11)'",
            "actions.hit.damage = .* divides by zero",
        ),
        ("actions.hit.damage = '1.5 / (health - 20)'", "actions.hit.damage = .* divides by zero"),
        ("actions.hit.rolls.r = 'health * 999999'", "actions.hit.rolls.r = .* limit of 1,000,000"),
        (
            f"actions.hit.damage = '{'999999 * ' * 9}0'",
            "actions.hit.damage = .* limit of 1,000,000",
        ),
        ("actions.hit.damage = '(health + 11)d6min2'", "rolls 31 dice, past the limit of 30"),
        ("actions.hit.damage = '(health + 981)d6'", "rolls 1,001 dice, past the limit of 1,000"),
        ("actions.hit.damage = '2d(health)!>=(1)'", "would roll a d20 for ever"),
        ("actions.hit.repeat = 'health + 981'", "hit.repeat comes to 1,001, for A, which is past"),
        (
            "actions.hit = { repeat = 1000, then.repeat = 1000 }",
            "actions.hit.* past the limit of 200,000",
        ),
        (
            "triggers.thorns = { on = 'damage', damage = 1, self.heal = 9 }",
            "triggers.thorns fires without end",
        ),
    ],
)
def test_fault_in_a_fight_names_its_rule(rules, said, engine):
    sheets = [{}, {"health": 12}] if "- 11" in rules else [{"health": 99}] * 2 * ("thorns" in rules)
    with pytest.raises(affray.AffrayError, match=said):
        affray.odds(tables(rules.replace("'9 /", "'1 /"), *sheets), fights=10, engine=engine)


def test_fault_changes_nothing_in_a_refereed_fight():
    fight = custom("actions.hit = { damage = 3, self.heal = '1 / (health - 20)' }")
    with pytest.raises(affray.AffrayError, match="divides by zero"):
        fight.do("hit")
    assert (fight["B"].health, fight.chooser) == (20, "A")
