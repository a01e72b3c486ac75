"""What a game declares about its fighters: stats, lists, derived values and pools."""

from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter

from affray.dice.formula.nodes import Op
from affray.engine import AffrayError
from affray.errors import KeyPath, errors_under
from affray.systems.custom.language.book import DerivedStat, PoolRule
from affray.systems.custom.language.declaration import GameKeys, PoolKeys
from affray.systems.custom.language.formulas import FormulaCompiler
from affray.systems.custom.language.leaves import GameTerm, Leaf, Who, is_changing, revealed_by
from affray.systems.custom.language.names import (
    OWN_HEALTH,
    OWN_NUMBERS,
    OWN_SCOPE,
    Allowed,
    FormulaScope,
    Namespace,
    expect_word,
)
from affray.systems.custom.language.parser import normalized
from affray.systems.custom.language.sheet_keys import (
    KeyKind,
    SheetKey,
    as_number,
    declare_key,
    names_of,
)

SLOTS = "slots"
_FIXED = FormulaScope(Allowed.NOTHING)
_ON_EVERY_SHEET = ("name", "side", "position", "count", "tactics", "wounds", "spent", "knows")
_Derived = dict[str, tuple[KeyPath, str]]  # by name, the place and text of its formula


@dataclass
class FighterSchema:
    """The keys, stats and pools that every fighter of a game has."""

    keys: dict[str, SheetKey] = field(default_factory=dict)
    lists: dict[str, dict[str, SheetKey]] = field(default_factory=dict)  # their items' keys
    stats: list[str] = field(
        default_factory=list
    )  # the numbers and words, then all that is derived
    pools: dict[str, PoolRule] = field(default_factory=dict)
    derived: list[DerivedStat] = field(default_factory=list)


def read_schema(game: GameKeys, formulas: FormulaCompiler) -> FighterSchema:
    """Check a game's stats, derived values and pools, and give formulas their names."""
    schema, names = FighterSchema(), formulas.names
    pools: dict[str, tuple[KeyPath, PoolKeys]] = {
        n: (("pools", n), p) for n, p in game.pools.items()
    }
    if game.turns.slots is not None:
        pools[SLOTS] = ("turns", SLOTS), PoolKeys.model_validate({"size": game.turns.slots})
    plain: list[tuple[KeyPath, str, object]] = [(("stats", n), n, v) for n, v in game.stats.items()]
    derived: list[tuple[KeyPath, str, str]] = [
        (("derived", n), n, t) for n, t in game.derived.items()
    ]
    for name, (place, pool) in pools.items():
        if name not in game.stats or name != pool.size:
            is_a_key = pool.size.isdecimal() and not pool.shared
            (plain if is_a_key else derived).append((place, name, pool.size))

    for place, name, default in plain:
        with errors_under(*place):
            _claim(formulas, schema, name, "a stat")
            _expect_no_usual_key(name)
            schema.keys[name] = declare_key(
                as_number(default) if name == "health" else default, names
            )
            schema.stats = names_of(schema.keys, KeyKind.NUMBER, KeyKind.WORD)
    _read_lists(game, schema, names)
    for name in names.damage_types:  # after the stats' words, whose numbers saved fights hold
        names.word_number(name)
    for place, name, _ in derived:
        with errors_under(*place):
            _claim(formulas, schema, name, "a derived value")
            schema.stats.append(name)
    if "health" not in schema.stats:
        raise AffrayError("the game has no health", "Give it under stats, or under derived.")
    pools.pop("health", None)

    meanings = {
        name: GameTerm(Op.STAT, number=index, reveals=OWN_NUMBERS)
        for index, name in enumerate(schema.stats)
    }
    meanings |= _leaves_for(schema.keys, Op.STAT, Who.ME)
    meanings["max_health"] = replace(meanings.pop("health"), reveals=OWN_HEALTH)
    for index, (name, (place, _)) in enumerate(pools.items()):
        with errors_under(*place):
            names.claim(f"max_{name}", "the size of a pool")
        meanings[f"max_{name}"] = meanings[name]
        meanings[name] = GameTerm(Leaf.POOL, number=index, reveals=OWN_NUMBERS)
    names.own |= meanings
    _derive(schema, formulas, {name: (place, text) for place, name, text in derived}, set(pools))
    for name, (place, pool) in pools.items():
        start = formulas.add(pool.start, (*place, "start"), _FIXED)
        stat = schema.stats.index(name)
        schema.pools[name] = PoolRule(stat, start, pool.refill, pool.shared, pool.shown)
        if pool.shared and revealed_by(formulas.read(normalized(pool.size), OWN_SCOPE)):
            fix = "Give a number, or a formula of constants."
            raise AffrayError("a shared pool's size can be nobody's own", fix, path=place)
    return schema


def _claim(formulas: FormulaCompiler, schema: FighterSchema, name: str, kind: str) -> None:
    if name != "health":
        formulas.names.claim(name, kind)
    elif name in schema.stats:
        raise AffrayError("health is given twice", "Keep one.")


def _expect_no_usual_key(name: str) -> None:
    if name in _ON_EVERY_SHEET:
        raise AffrayError(f"every sheet has a '{name}' already", "Use another name.")


def _read_lists(game: GameKeys, schema: FighterSchema, names: Namespace) -> None:
    for index, (name, defaults) in enumerate(game.lists.items()):
        keys = schema.lists[name] = {}
        with errors_under("lists", name):
            _expect_no_usual_key(name)
            names.claim(name, "a list")
        for key, default in defaults.items():
            with errors_under("lists", name, key):
                expect_word(key)
                if key == "name":
                    raise AffrayError("every item has a 'name' already", "Leave it out.")
                keys[key] = declare_key(default, names)
        names.lists[name] = _leaves_for(keys, Leaf.ITEM, Who.ITEM + index)


def _leaves_for(keys: dict[str, SheetKey], number_op: int, whose: int) -> dict[str, GameTerm]:
    """The leaf that reads each key of a sheet or of an item."""
    kinds = {
        number_op: (KeyKind.NUMBER, KeyKind.WORD),
        Leaf.DICE: (KeyKind.DICE,),
        Leaf.HAS: (KeyKind.SET,),
    }
    return {
        name: GameTerm(
            op,
            number=index,
            whose=whose,
            reveals=OWN_NUMBERS,
            is_word=keys[name].kind == KeyKind.WORD,
        )
        for op, held in kinds.items()
        for index, name in enumerate(names_of(keys, *held))
    }


def _derive(
    schema: FighterSchema, formulas: FormulaCompiler, derived: _Derived, pools: set[str]
) -> None:
    """Compile the derived values, each after those that it needs.

    One that follows only from stats is worked out when they change. Any other becomes a LIVE leaf,
    which is worked out each time that it is read.
    """
    needs = {}
    for name, (place, text) in derived.items():
        with errors_under(*place):
            parts = formulas.read(normalized(text), OWN_SCOPE).parts()
        needs[name] = [schema.stats[part.number] for part in parts if part.op == Op.STAT]
    try:
        order = [name for name in TopologicalSorter(needs).static_order() if name in derived]
    except CycleError as cycle:
        circle = cycle.args[1][::-1]
        cause = f"'{circle[0]}' refers to itself: {' needs '.join(circle)}"
        raise AffrayError(cause, "Break the circle.", path=derived[circle[0]][0]) from None
    for name in order:
        (place, text), stat = derived[name], schema.stats.index(name)
        is_a_size = name == "health" or name in pools
        formula = formulas.add(text, place, _FIXED if is_a_size else OWN_SCOPE)
        if any(map(is_changing, formulas.terms[formula].parts())):
            formulas.live[stat] = formula
            reveals = OWN_NUMBERS | revealed_by(formulas.terms[formula])
            formulas.names.own[name] = GameTerm(Leaf.LIVE, number=stat, reveals=reveals)
        else:
            schema.derived.append(DerivedStat(stat, formula))
