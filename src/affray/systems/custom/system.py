"""Making a System of a game that a user has written."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, create_model

from affray.engine import (
    HOUSE_RULE,
    RULEBOOK,
    AffrayError,
    Aim,
    Command,
    Item,
    Rule,
    System,
    Target,
    key,
    setting,
)
from affray.engine.commands import MOVE_PARTS, Part
from affray.engine.schema.keys import refuse_unknown
from affray.engine.schema.other_names import refuse_shared_names
from affray.engine.system import SystemFactory
from affray.errors import errors_under
from affray.systems.custom.doubts import doubts_about_rules, doubts_about_sheet
from affray.systems.custom.language.book import NONE, StepKind
from affray.systems.custom.language.compile import CompiledGame, compile_game
from affray.systems.custom.language.declaration import GameKeys
from affray.systems.custom.language.defaults import KNOWS, UNMODELLED
from affray.systems.custom.language.names import index_among
from affray.systems.custom.language.sheet_keys import read_items, read_names, read_number_or_switch
from affray.systems.custom.runtime import damage, effects, resting, rules, state, turns
from affray.systems.custom.runtime.pools import share, shows_pool
from affray.systems.custom.runtime.question_text import question_for
from affray.systems.custom.runtime.simplifying import simplify
from affray.systems.custom.runtime.steps import go_on
from affray.systems.custom.runtime.tactic import settle, tactic

_ABOUT = Rule(
    HOUSE_RULE,
    'With `system = "custom"`, an encounter brings its own rules, under `[game]` or in the file '
    "that `game` names. `affray new --template NAME` writes one to start from, and "
    "`affray systems FILE` lists its commands and keys.",
)


def _read_by(read: Any) -> Any:
    """The type of a key that `read` checks. Compiled code skips it, so all games look alike."""
    return Annotated[Any, BeforeValidator(lambda given: read(given))]


def make_system(game: GameKeys) -> System:
    """Check a user's game, and make the System that plays it."""
    compiled = compile_game(game)
    book, is_timed = compiled.book, compiled.book.timeline != NONE
    in_order = state.Fight if book.slots == NONE else state.FightInSlots
    names_unmodelled = UNMODELLED not in (*compiled.schema.keys, *compiled.schema.lists)
    return System(
        name="custom",
        title=game.name,
        author=game.author,
        rules=(_ABOUT,),
        examples=Path(__file__).parent / "examples",
        factory=SystemFactory(GameKeys, make_system, doubts_about_rules),
        settings=_settings(compiled),
        sheet=_sheet(compiled),
        state=state.FightOnATimeline if is_timed else in_order,
        commands=_commands(compiled),
        stats=tuple(compiled.schema.stats),
        rolls=compiled.labels,
        pools=tuple(compiled.schema.pools),
        effects=tuple(game.effects),
        rests=tuple(game.rests),
        enlist=turns.enlist,
        derive=turns.derive,
        join=turns.join,
        fate=damage.fate,
        slowness=1 + 2 * (len(book.nodes) // 1_000),
        has_downs=book.down != NONE,
        fell=turns.fell,
        rose=turns.rose,
        leave=turns.leave,
        effect_began=effects.effect_began,
        effect_ended=effects.effect_ended,
        begin_turn=turns.begin_turn,
        end_turn=turns.end_turn,
        begin_round=turns.begin_round,
        end_round=turns.end_round,
        carries_pool=resting.carries_pool,
        own_wear=resting.uses_spent,
        bring_own_wear=resting.bring_uses,
        rest=resting.rest,
        go_on=go_on,
        break_off=turns.break_off,
        chooser=rules.chooser,
        offer=rules.offer,
        aim=rules.aim,
        refusal=rules.refusal,
        target_refusal=rules.target_refusal,
        area=rules.area,
        apply=rules.apply,
        tactic=tactic,
        settle=settle,
        remarks=turns.remarks,
        question=question_for,
        cost=rules.cost,
        doubts=doubts_about_sheet,
        unmodelled=lambda sheet: list(sheet.given(UNMODELLED)) if names_unmodelled else [],
        simplify=simplify,
        shows_pool=shows_pool,
        pool_was_set=share,
        fill_in_effect=effects.fill_in_effect,
    )


def _subclass(base: Any, compiled: CompiledGame, fields: dict[str, Any]) -> Any:
    kind = create_model(base.__name__, __base__=base, __module__=base.__module__, **fields)
    kind.GAME = compiled
    return kind


def _settings(compiled: CompiledGame) -> Any:
    fields = {
        name: (_read_by(read_number_or_switch), setting(default, RULEBOOK, "A constant."))
        for name, default in compiled.keys.constants.items()
    }
    return _subclass(state.Settings, compiled, fields)


def _sheet(compiled: CompiledGame) -> Any:
    game, schema = compiled.keys, compiled.schema
    procedures = list(game.procedures)
    learned = [name for name, keys in game.procedures.items() if keys.learned]

    def known(given: object) -> list[str]:
        return [procedures[index_among(name, procedures, "ability")] for name in read_names(given)]

    by_kind = sorted(schema.keys.items(), key=lambda each: each[1].kind.value)
    keys: dict[str, Any] = {name: (it.read, it.default, it.help) for name, it in by_kind}
    for name, inner in schema.lists.items():
        help = f"A list of tables, each with {', '.join(['name', *inner])}."
        keys[name] = partial(read_items, inner), [], help
    if compiled.has_reserves:
        help = "Whether the fighter takes no part until they are summoned."
        keys[state.RESERVE] = lambda given: bool(read_number_or_switch(given)), False, help
    help = "The names of what the fighter has that the rules do not play."
    keys.setdefault(UNMODELLED, (read_names, [], help))
    keys[KNOWS] = (
        known,
        [],
        f"A list from: {', '.join(learned) or 'nothing, as none is learned'}.",
    )
    with errors_under("other_names"):
        refuse_unknown(game.other_names, list(keys), "key")
        refuse_shared_names(game.other_names, list(keys))
    fields = {}
    for name, (read, default, help) in keys.items():
        declared = key(help, default, other_names=game.other_names.get(name, ()))
        fields[state.field_for(name)] = Annotated[_read_by(read), Field(alias=name)], declared
    sheet = _subclass(state.Sheet, compiled, fields)
    sheet._filled_in = {name for table in game.defaults.values() for name in table}
    return sheet


def _commands(compiled: CompiledGame) -> tuple[Command, ...]:
    game, book, commands = compiled.keys, compiled.book, []
    for which, (name, keys) in enumerate(game.procedures.items()):
        procedure, is_an_action = book.procedures[which], name in game.actions
        has_area = procedure.targeting.shape != NONE
        parts: list[Part] = [Target(or_cell=has_area)] if procedure.aim != Aim.NONE else []
        if procedure.items != NONE:
            items = partial(_item_names, procedure.items)
            noun = str(keys.items).replace("_", " ")
            parts.append(Item("NAME", noun, items, optional=True, word="with"))
        if is_an_action or procedure.is_asked:
            help = keys.help or ("An action." if is_an_action else "A reaction.")
            word = name.replace("_", "-")
            commands.append(Command(rules.FIRST_PROCEDURE + which, word, tuple(parts), help))
    if game.reactions:
        commands.append(Command(rules.TAKE, "take", (), "Do not react."))
    picks = any(targeting.is_chosen for targeting in book.targetings)
    if picks:
        commands.append(
            _unless_taken(game, rules.PICK, "pick", (Target(),), "Name the next target.")
        )
    if picks or compiled.has_step(StepKind.OFFER):
        commands.append(
            _unless_taken(game, rules.PASS, "pass", (), "Do not react, or pick no more.")
        )
    if game.movement:
        commands.append(
            Command(rules.MOVE, "move", MOVE_PARTS, "Move, as far as one can or so far.")
        )
    return (*commands, Command(rules.END, "end", (), "End the turn."))


def _unless_taken(
    game: GameKeys, verb: int, word: str, parts: tuple[Part, ...], help: str
) -> Command:
    """A command that only some games have, so that the others are free to use its word."""
    for kind in ("actions", "reactions", "triggers"):
        if word in getattr(game, kind):
            cause = f"this game needs the command '{word}' for its questions"
            raise AffrayError(cause, "Use another name.", path=(kind, word))
    return Command(verb, word, parts, help)


def _item_names(which: int, me: state.Fighter) -> dict[str, int]:
    return {item.name: number for number, item in enumerate(me.sheet.lists[which]) if number}
