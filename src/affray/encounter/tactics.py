"""Reading tactics: a command, then perhaps `if target.health < 30% and not Enraged`."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from affray import limits
from affray.engine.actions import (
    NOBODY,
    WITHOUT_ORDERS,
    Aim,
    Condition,
    Focus,
    ParsedCommand,
    Pick,
    Quantity,
    Tactics,
    cell_of,
)
from affray.engine.command_text import PICKS, parse_command
from affray.engine.fighter import Fighter
from affray.engine.legality import wrong_side
from affray.engine.schema.keys import read_number
from affray.engine.sheet import ANYWHERE, Effect, effect_tag
from affray.engine.state import AnyFight
from affray.engine.tactics import intended_target
from affray.errors import AffrayError, Mistakes, errors_under
from affray.words import fold, name_endings, plain, quoted, suggest

_CLAUSE = re.compile(
    r"(?P<not>not )?(?:(?P<whose>self|target) ?\. ?)?(?P<gauge>[^<>=!≤≥]+?)"
    r"(?: ?(?P<sign><=|>=|==|!=|[<>=≤≥]) ?(?P<number>-?[0-9]+) ?(?P<percent>%)?)?",
    re.IGNORECASE,
)
_FOCUS = re.compile(r"go for (?P<whom>.+)", re.IGNORECASE)
_COUNT = re.compile(r"(?P<whom>enemies|allies)(?:_within_(?P<reach>[0-9]{1,7}))?")
_EXAMPLE = "Write a condition like 'health < 30%', 'target.health > 10' or 'not Enraged'."


def effect_names(fight: AnyFight) -> list[str]:
    """The names of the effects that a fight's rules and sheets can start."""
    named = (effect.name for me in fight.fighters for _, effect in me.sheet.find_all(Effect))
    return [*fight.system.effects, *dict.fromkeys(named)]


def read_tactics(
    fight: AnyFight, me: Fighter, given: object, effects: Collection[str] | None
) -> Tactics:
    """Read a fighter's `tactics`. `effects` are the names of those that a condition may test.

    None is for a series's party, whose tactics may be about another fight: any name then counts as
    an effect, and a command that makes no sense in this fight is left out.
    """
    if isinstance(given, str) and fold(given) in ("random", "default", "best"):
        return Tactics(random=fold(given) == "random", best=fold(given) == "best")
    if not isinstance(given, list):
        fix = 'Write commands in square brackets, each in quotes, or "random" or "best".'
        raise AffrayError(f"{quoted(given)} is not a list of commands", fix)
    if len(given) > limits.CHOICES_A_TURN:
        cause = f"the list is past the limit of {limits.CHOICES_A_TURN:,} commands"
        raise AffrayError(cause, "Shorten it.")
    lines = []
    with Mistakes() as mistakes:
        for index, entry in enumerate(given):
            with mistakes.gathering(), errors_under(index):
                if not isinstance(entry, str):
                    raise AffrayError(f"{quoted(entry)} is not a command", "Put it in quotes.")
                with suppress(*[AffrayError] * (effects is None)):
                    line = read_tactic(fight, me, entry, effects)
                    lines.append(replace(line, bit=(1 << index) % WITHOUT_ORDERS))
    orders = tuple(line for line in lines if isinstance(line, ParsedCommand))
    return Tactics(orders, focuses=tuple(line for line in lines if isinstance(line, Focus)))


def needs_ratings(fight: AnyFight) -> bool:
    """Whether anyone's tactics go by how dangerous the others are."""
    picks = (line.pick for me in fight.fighters for line in me.tactics.lines)
    has_a_choice = len(fight.fighters) > 2
    return (has_a_choice and bool(fight.system.harm)) or Pick.DANGEROUS in picks


def without_number(name: str) -> str:
    """The name that the copies of one fighter share: `Hound` for `Hound 2`."""
    return re.sub(r" [0-9]+$", "", name)


def tidied(text: str) -> str:
    """A line of tactics as `ParsedCommand.text` has it."""
    return " ".join(plain(text).split())


def read_tactic(
    fight: AnyFight, me: Fighter, given: str, effects: Collection[str] | None
) -> ParsedCommand | Focus:
    """Read a command or a `go for`, and any conditions after its `if`."""
    text = tidied(given)
    try:
        return replace(_read_head(fight, me, text), text=text)  # a name may hold an "if"
    except AffrayError:
        parts = re.fullmatch(r"(.*) if (.*)", text, re.IGNORECASE)
        if not parts or len(text) > limits.COMMAND_LENGTH:
            raise
    order, known = _read_head(fight, me, parts[1]), effects or effect_names(fight)
    is_one_name = fold(parts[2].removeprefix("not ")) in map(fold, known)
    clauses = [parts[2]] if is_one_name else re.split(r"(?i) and ", parts[2])
    conditions = tuple(_read_condition(fight, clause, effects) for clause in clauses)
    has_no_target = isinstance(order, ParsedCommand) and order.aim == Aim.NONE
    if any(c.of_target for c in conditions) and has_no_target:
        raise AffrayError(f"'{parts[1]}' has no target to test", "Leave out 'target.'.")
    return replace(order, conditions=conditions, text=text)


def _read_head(fight: AnyFight, me: Fighter, text: str) -> ParsedCommand | Focus:
    """Read a line without its conditions. A game's own command wins over `go for`."""
    try:
        return _read_command(fight, me, text)
    except AffrayError:
        if not (focus := _FOCUS.fullmatch(text)) or len(text) > limits.COMMAND_LENGTH:
            raise
    return _read_focus(fight, me, focus["whom"])


def _read_focus(fight: AnyFight, me: Fighter, whom: str) -> Focus:
    """Read whom to go for: an enemy, all the copies of one, or a word such as `nearest`."""
    enemies = [other for other in fight.fighters if other.side != me.side]
    bare = fold(whom).removeprefix("the_").removesuffix("_first")
    for name in (fold(whom), bare, bare.removesuffix("s")):
        for spellings in (_full_names, _short_names):
            if among := tuple(other.id for other in enemies if name in spellings(other)):
                if len({without_number(fight.fighters[id].name) for id in among}) > 1:
                    raise AffrayError(f"{quoted(whom)} could be several", "Write the name in full.")
                return Focus(Pick.WEAKEST, among)
        if PICKS.get(name, Pick.SELF) not in (Pick.SELF, Pick.RANDOM):
            return Focus(PICKS[name])
    known = [*dict.fromkeys(without_number(other.name) for other in enemies)]
    known += ["weakest", "strongest", "nearest", "most dangerous"]
    raise AffrayError(f"{me.name} has no enemy called {quoted(whom)}", suggest(bare, known))


def _full_names(me: Fighter) -> list[str]:
    return [fold(me.name), fold(without_number(me.name))]


def _short_names(me: Fighter) -> list[str]:
    """`Vex` and `Captain`, for Captain Vex."""
    name = without_number(me.name)
    return [*name_endings(name), fold(name.partition(" ")[0])]


def _read_command(fight: AnyFight, me: Fighter, text: str) -> ParsedCommand:
    """Read a command, and refuse one that aims at a side that it can never be used on."""
    order = parse_command(fight, me, text)
    is_named = order.action.target != NOBODY or order.pick == Pick.SELF
    if is_named and not cell_of(order.action.way):
        target = fight.fighters[intended_target(fight, me, order)]
        if reason := wrong_side(me, order.aim, target):
            raise AffrayError(f"{quoted(text)} can never be legal: {reason}", "Name someone else.")
    return order


def _own_word(name: str) -> tuple[Quantity, int] | None:
    """What a word that every game has tests, and how near fighters must be to count."""
    if count := _COUNT.fullmatch(name):
        return Quantity[count["whom"].upper()], int(count["reach"] or ANYWHERE)
    return (Quantity[name.upper()], 0) if name in ("distance", "fights_left") else None


def _read_condition(fight: AnyFight, text: str, effects: Collection[str] | None) -> Condition:
    clause = _CLAUSE.fullmatch(text)
    if not clause:
        has_or = " or " in text.lower()
        fix = "For 'or', list the command twice, once with each condition." if has_or else _EXAMPLE
        raise AffrayError(f"cannot read the condition {quoted(text)}", fix)
    name, pools = fold(clause["gauge"]), fight.system.pools
    if name in ("health", "hp"):
        gauge, which = Quantity.HEALTH, 0
    elif name in pools:
        gauge, which = Quantity.POOL, pools.index(name)
    elif (own := _own_word(name)) and name not in map(fold, effects or effect_names(fight)):
        gauge, which = own
    elif effects is None or name in map(fold, effects):
        gauge, which = Quantity.EFFECT, effect_tag(name)
    elif name.rpartition(".")[0] in (fold(fighter.name) for fighter in fight.fighters):
        fix = "Name that fighter in the command, and test 'target.health' or the like."
        raise AffrayError("a condition can test only oneself or the target", fix)
    else:
        fix = suggest(
            name, ["health", *pools, *effects, "distance", "enemies", "allies", "fights_left"]
        )
        raise AffrayError(f"{quoted(clause['gauge'])} is not health, a pool or an effect", fix)
    if gauge >= Quantity.EFFECT and clause["percent"]:
        what = "an effect" if gauge == Quantity.EFFECT else name
        raise AffrayError(f"{what} has no percentage", _EXAMPLE)
    sign = (clause["sign"] or ">").replace("≤", "<=").replace("≥", ">=").replace("!=", "<>")
    below, equal, above = ((mark in sign) != bool(clause["not"]) for mark in "<=>")
    of_target = fold(clause["whose"] or "") == "target"
    number, percent = read_number(clause["number"] or 0), bool(clause["percent"])
    return Condition(of_target, gauge, which, number, percent, below, equal, above)
