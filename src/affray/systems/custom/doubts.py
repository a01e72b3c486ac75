"""What a game's rules allow, but their author is unlikely to mean. `affray check` warns of it."""

import re
from collections.abc import Iterator

from affray.dice.formula.nodes import Node, Op
from affray.engine import AffrayError
from affray.errors import KeyPath
from affray.systems.custom.language.book import NONE, Book, StepKind
from affray.systems.custom.language.compile import CompiledGame
from affray.systems.custom.language.declaration import (
    ActionKeys,
    ProcedureKeys,
    TriggerKeys,
    Whose,
    bodies_in,
)
from affray.systems.custom.language.implication import implies
from affray.systems.custom.language.leaves import Leaf
from affray.systems.custom.language.moments import OF_DAMAGE
from affray.systems.custom.language.parser import normalized
from affray.systems.custom.runtime.folding import Folder
from affray.systems.custom.runtime.state import Settings, Sheet
from affray.words import fold

_FOR_A_NEGATIVE = {
    StepKind.DAMAGE: "To give health, use `heal`.",
    StepKind.HEAL: "To take health, use `damage`.",
}


def doubts_about_rules(rules: Settings) -> list[AffrayError]:
    """The doubts that hold whoever fights, each with the path of its keys."""
    game, book = rules.GAME, rules.book
    return [
        *_heals_for_enemies(game),
        *_negative_amounts(book),
        *_hidden_outcomes(book),
        *_unoffered_reactions(game),
        *_unused_constants(game),
    ]


def doubts_about_sheet(sheet: Sheet, rules: Settings) -> list[str]:
    """Warn of reactions and triggers that cost more than a pool holds. Trials find such actions."""
    book, stats, found = rules.book, list[int | None](sheet.record.numbers), []
    stats += [None] * (len(rules.GAME.schema.stats) - len(stats))
    changing = {change.index for effect in book.effects for change in effect.bonus}
    changing |= {bonus.which for bonus in book.bonuses}

    def own_stat(leaf: Node, operand: int | None) -> int | None:
        is_fixed = leaf.op == Op.STAT and not leaf.whose and leaf.number not in changing
        return stats[leaf.number] if is_fixed else None

    folder, pools = Folder(book, own_stat), list(rules.GAME.schema.pools)
    for stat, formula in book.derived:
        stats[stat] = folder.constant(formula)
    for which in filter(sheet.can_use, range(len(book.actions), len(book.procedures))):
        for pool, formula in book.procedures[which].prices:
            stat, price = book.pools[pool].stat, folder.constant(formula) or 0
            # A pool of size 0 is the usual way to keep an ability from a fighter.
            if stat not in changing and 0 < (stats[stat] or 0) < price:
                found.append(
                    f"a full pool cannot pay for `{book.procedures[which].name}`: it needs {price} "
                    f"{pools[pool].replace('_', ' ')}; the pool holds {stats[stat]}."
                )
    return found


def _path_of(place: str) -> KeyPath:
    return tuple(int(step) - 1 if step.isdecimal() else step for step in place.split("."))


def _heals_for_enemies(game: CompiledGame) -> Iterator[AffrayError]:
    book = game.book
    ends = [*(it.start for it in book.procedures[1:]), *book.rests, book.sequences.first]
    for procedure, keys, end in zip(
        book.procedures, game.keys.procedures.values(), ends, strict=False
    ):
        if doubt := _if_it_healed(keys):
            heals = _heals_of_the_first_target(book, procedure.start, end)
            if (at := next(heals, None)) is not None:
                yield AffrayError(*doubt, path=_path_of(book.place_of(at)))


def _if_it_healed(keys: ProcedureKeys) -> tuple[str, str] | None:
    """The cause and the fix, for a rule whose target is an enemy though it does not say so."""
    if any("friendly" in (getattr(it, "condition", "") or "").lower() for it in bodies_in(keys)):
        return None
    if isinstance(keys, ActionKeys):
        whom, meant = ("allies", "all") if keys.area else ("ally", "enemy")
        cause = f"this heals {'enemies too' if keys.area else 'an enemy'}, as there is no `target`"
        fix = f'Write target = "{whom}", or use `self.heal`. If it is meant, target = "{meant}".'
        return (cause, fix) if keys.target is None else None
    fix = "To heal its owner, use `self.heal`."
    if isinstance(keys, TriggerKeys):
        is_of_a_blow = set(keys.of) == {Whose.SELF} and any(it in OF_DAMAGE for it in keys.on)
        return ("this heals the other party to the blow", fix) if is_of_a_blow else None
    return "this heals the attacker", fix


def _heals_of_the_first_target(book: Book, start: int, end: int) -> Iterator[int]:
    """The steps that heal a procedure's own target, and not one that a block has chosen."""
    at, own = start, _path_of(book.place_of(end - 1))
    while at < end:
        step = book.steps[at]
        if step.kind == StepKind.HEAL and not step.on_self:
            yield at
        is_a_block = step.kind == StepKind.FOR_TARGETS and _path_of(book.place_of(at)) != own
        at = step.end if is_a_block else at + 1


def _negative_amounts(book: Book) -> Iterator[AffrayError]:
    """Only those that are always below 0: a formula that may come out so is usual."""
    fixes = {
        it.formula: _FOR_A_NEGATIVE[it.kind] for it in book.steps if it.kind in _FOR_A_NEGATIVE
    }
    for procedure in book.procedures:
        fixes[procedure.cost] = "To give actions, start an effect that turns.actions counts."
        fixes |= {it.formula: "To give points, use `self.gain`." for it in procedure.prices}
    folder, by_place = Folder(book, lambda *_: None), dict[str, list[int]]()
    for formula in sorted(fixes.keys() - {NONE}):
        by_place.setdefault(book.formulas[formula].place, []).append(formula)
    for place, formulas in by_place.items():  # a routine has one for each use
        if all((folder.constant(formula) or 0) < 0 for formula in formulas):
            cause = "this is below 0, so it counts as 0"
            yield AffrayError(cause, fixes[formulas[0]], path=_path_of(place))


def _hidden_outcomes(book: Book) -> Iterator[AffrayError]:
    earlier, hiders = list[int](), dict[str, list[int]]()
    for at, step in enumerate(book.steps):
        if step.kind == StepKind.OUTCOME and step.formula != NONE:
            earlier = [] if step.more == NONE else earlier
            hiding = (it for it in earlier if implies(book.nodes, step.formula, it))
            hiders.setdefault(book.place_of(at), []).append(next(hiding, NONE))
            earlier.append(step.formula)
    for place, formulas in hiders.items():  # a routine has one for each use
        if NONE not in formulas:
            first = book.formulas[formulas[0]].text
            cause = f"this can never happen, as the earlier outcome with '{first}' then holds too"
            fix = "The first that holds is the one that happens, so put the rarer one first."
            yield AffrayError(cause, fix, path=_path_of(place))


def _unoffered_reactions(game: CompiledGame) -> Iterator[AffrayError]:
    book = game.book
    offers = (book.options[step.which] for step in book.steps if step.kind == StepKind.AWAIT)
    offered = {which for options in offers for which in options}
    for which, name in enumerate(game.keys.reactions, len(book.actions)):
        if which not in offered:
            fix = f'Give an action reactions = ["{name}"].'
            yield AffrayError("no action offers this reaction", fix, path=("reactions", name))


def _unused_constants(game: CompiledGame) -> Iterator[AffrayError]:
    used = {node.number for node in game.book.nodes if node.op == Leaf.CONSTANT}
    # An effect's formulas of constants alone are worked out beforehand, and have no nodes.
    texts = (
        text
        for keys in game.keys.effects.values()
        for text in (keys.tick, keys.turns or "", *keys.bonus.values(), *keys.rolls.values())
    )
    in_effects = {fold(word) for text in texts for word in re.findall(r"\w+", normalized(text))}
    for index, name in enumerate(game.keys.constants):
        if index not in used and name not in in_effects:
            fix = "Use it in a formula, or leave it out."
            yield AffrayError("no rule uses this constant", fix, path=("constants", name))
