"""A game's rules as checked data: numbers that point at one another, and no code.

Every game is read by the same few functions, so they are compiled once for all games. A formula is
given by the index of its root node, or as NONE.
"""

from bisect import bisect_right
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from affray.dice.formula.nodes import Node
from affray.dice.throw_shape import ThrowShape
from affray.engine import Aim, Dice, Effect
from affray.systems.custom.language.declaration import Refill, Sharing, Shown

NONE = -1  # in place of the index of a formula, a step or the like
AT_RANDOM = -2  # in place of the formula that puts targets in order
THE_END = 0  # the step that ends any frame
EFFECT_VALUES = 3  # how many an effect can carry
EACH_FIGHT, EACH_TURN = -1, -2  # among the rests that renew a procedure's uses
MORE_TYPES = 4  # how many parts damage can have under `also`
MOST_FRAMES = 64  # that can be under way, one inside another
MOST_REPEATS = 1_000


class Slot(IntEnum):
    """The first of a fight's `values`. Those that a game names follow."""

    AMOUNT = 0  # of the damage at hand
    DAMAGE_TYPE = auto()  # the number of its word, plus 1; or 0 for none
    IS_A_HIT = auto()
    LOST_HEALTH = auto()
    EXCESS = auto()
    DOING = auto()  # the number of the procedure that `using` asks about, plus 1
    GOAL = auto()  # where a move will end
    AIM = auto()  # the cell at which an action's area is aimed, if it is
    CURSOR = auto()  # how far the thresholds have been checked
    FIRST_EFFECT_VALUE = auto()  # these hold an effect's values while its formulas are read
    SECOND_EFFECT_VALUE = auto()
    THIRD_EFFECT_VALUE = auto()
    MORE_PARTS = auto()  # how many the damage at hand has beside its first
    DEALT_IN_ALL = auto()  # if it has any, its amount before a trigger changed that
    SECOND_AMOUNT = auto()
    SECOND_TYPE = auto()
    THIRD_AMOUNT = auto()
    THIRD_TYPE = auto()
    FOURTH_AMOUNT = auto()
    FOURTH_TYPE = auto()
    FIFTH_AMOUNT = auto()
    FIFTH_TYPE = auto()


class StepKind(IntEnum):
    """What a step does, and what it makes of a Step's fields. The code relies on the groups."""

    FINISH = 0
    NAME = auto()  # keep the result as the value `which`; `on_self` unless the target rolls it
    OUTCOME = auto()  # jump if the formula holds; `more` is the condition before it
    JUMP = auto()

    # These change the target, or oneself if `on_self`.
    DAMAGE = auto()  # `more` is its type's formula, `which` 1 for a hit, and `end` its `parts`
    HEAL = auto()
    GAIN = auto()  # of the pool `which`
    SET = auto()  # the pool `which`, or health if that is NONE
    REMOVE = auto()  # the effect `which`
    APPLY = auto()  # the effect `which`, with the formulas of the options `more`: values, turns
    PUSH = auto()  # `which` is 1 if there is no target to be pushed away from
    PUT_OUT = auto()

    SAY = auto()
    CHANGE = auto()  # like NAME, but it outlasts this frame
    SUMMON = auto()  # `which` is the tag of a name
    SHUFFLE = auto()  # the deck `which`
    RAISE = auto()  # the moment `which`, as one's own if `on_self`, and else as the target's
    STOP = auto()  # `which` is how many frames deep it is in its trigger or reaction
    INTERCEPT = auto()  # likewise; unless `on_self`, it falls on whoever does it
    CLOSE = auto()  # leave a trigger or a target to which nothing happened out of the narration

    # These may go on elsewhere.
    BEGIN = auto()  # pay for the reaction or trigger `which`, or finish if it is not allowed
    IF_STANDING = auto()  # finish unless oneself is standing, and unless `on_self`, the target too
    IF_ALLOWED = auto()  # finish unless the targeting `which` allows this target
    IF_ANSWERABLE = auto()  # jump unless the target can take one of the options `which`

    # These start frames at the steps that follow, and go on at their `end`.
    CALL = auto()
    FOR_ITEMS = auto()  # of the list `which`
    FOR_TARGETS = auto()  # of the targeting `which`; `on_self` if a command has named one
    REPEAT = auto()  # count down the value `which`, as far as the targeting `more` allows

    # These may wait for a choice.
    AWAIT = auto()  # the target's, of the reactions in the options `which`
    OFFER = auto()  # one's own, of the triggers in the options `which`, at the moment `more`
    PICK = auto()  # of a target for the targeting `which`
    PAUSE = auto()  # nobody's: it lets the solver merge the ways that the dice have fallen

    # Only the built-in sequences have these.
    LAND = auto()  # take the damage at hand
    RAISE_OF_DAMAGE = auto()  # the moment `which`, if the damage at hand makes it one
    WALK = auto()  # as far as someone can answer, but at least `which` steps
    RAISE_FOR_ALL = auto()
    CHECK = auto()  # the thresholds, and the game's `out`
    TICK = auto()
    IMPLY = auto()  # start what is implied by the effect that the frame has for its item
    RELEASE = auto()  # end the effects that depended on one who is out
    SEAT = auto()  # `on_self` if it books the next turn on a timeline
    SEAT_ANEW = auto()
    SHUFFLE_IF_DUE = auto()


class Step(NamedTuple):
    """One instruction. Steps run in order, unless one jumps to its `end`."""

    kind: StepKind
    formula: int = NONE
    which: int = 0  # the index of what it is about, such as a value, a pool or a moment
    on_self: bool = False
    more: int = NONE  # a second number, for the kinds that need one
    end: int = NONE  # the step at which to go on


class DerivedStat(NamedTuple):
    """A stat that follows from others."""

    stat: int
    formula: int


class Roll(NamedTuple):
    """What a leaf that rolls needs beside its node, whose `number` is this one's index."""

    which: int  # an index into the book's dice or decks, or the dice of a sheet or an item
    label: int
    they_roll: bool  # whether the target rolls it
    is_on_a_sheet: bool
    is_bare: bool  # whether a sheet's dice are rolled without the number that they add
    may_be_nothing: bool  # whether dice of 0 count as no roll at all, as those of items do
    natural: int  # the value that keeps what the dice themselves showed, or NONE
    takes_effects: bool  # false for the dice that an effect adds to another roll
    tabled: int  # for a THROW, how many counts from 0 have their dice in the book
    shape: int  # for a THROW, an index into the book's shapes, or NONE


class DamagePart(NamedTuple):
    """The formulas of one part under `also`."""

    condition: int
    amount: int
    type: int


class Price(NamedTuple):
    """What a procedure takes from one pool."""

    pool: int
    formula: int


class PoolRule(NamedTuple):
    """How one of a fighter's pools is sized and filled."""

    stat: int  # the stat that holds its size
    start: int  # the formula for what a fight starts with
    refill: Refill
    shared: Sharing
    shown: Shown


@dataclass(frozen=True)
class Deck:
    """A deck of cards. All of a game's cards are numbered in one run, so that a list holds them."""

    name: str
    first: int  # the number of its first card
    cards: tuple[int, ...]
    shuffle_after: tuple[int, ...]


class Modifier(NamedTuple):
    """A part of an effect that is worked out in the fight. The engine applies the fixed ones."""

    tag: int  # the effect's
    which: int  # the stat or the label that it changes
    formula: int
    advantage: int = 0


@dataclass(frozen=True)
class EffectRule:
    """How an effect starts."""

    values: tuple[int, ...]  # the formula for each one's default
    turns: int
    until: int  # an `Until`, or NONE
    ends_with: int  # an effect, or NONE
    stacks: bool
    implies: tuple[int, ...]
    immune: int
    can_target: int
    has_worked_bonus: bool
    start_moment: int
    end_moment: int


@dataclass(frozen=True)
class Targeting:
    """Whom an action, a block or a trigger falls on."""

    whom: int = NONE  # a `Whom`, or NONE to keep the target so far
    reach: int = NONE
    condition: int = NONE
    is_about_target: bool = False  # whether the condition reads the target
    own_condition: int = NONE  # as much of its start as does not
    even_down: bool = False
    needs_standing: bool = True  # whether it stops once its user has fallen
    shape: int = NONE
    size: int = NONE
    up_to: int = NONE
    order: int = NONE  # a formula, or AT_RANDOM
    worth: int = NONE
    is_single: bool = False
    is_chosen: bool = False  # whether its user picks the targets
    why_not: str = ""  # the designer's words for a condition that does not hold


@dataclass(frozen=True)
class Procedure:
    """An action, a reaction or a trigger."""

    name: str
    start: int  # its first step
    targeting: Targeting
    prices: tuple[Price, ...]
    cooldown: int
    uses: int
    renewed_by: tuple[int, ...]  # rests, and perhaps EACH_FIGHT
    use_if: int
    items: int  # the list for each of whose items it is there, or NONE
    forbidden_by: tuple[int, ...]  # effects
    has_tags: bool
    is_limited: bool  # whether anything but knowing it and its target can make it illegal
    summons: tuple[int, ...]  # the tags of the names that it cannot do without
    is_idle: bool = False  # whether it is known that nobody in this fight will use it

    cost: int = NONE  # in actions. From here to `effect_is_own`, they are for actions
    aim: Aim = Aim.NONE
    delay: int = NONE
    worth_once: int = NONE
    best_range: int = NONE
    own_use_if: int = NONE  # as much of the start of `use_if` as does not read the target
    hurts: bool = False  # these four are what the default tactic goes by
    heals: bool = False
    effect: int = NONE  # the first effect that it starts
    effect_is_own: bool = False

    is_reaction: bool = False
    is_asked: bool = False  # whether it is a reaction, or a trigger with `ask`
    is_quiet: bool = False
    hears_self: bool = False
    hears_allies: bool = False
    hears_enemies: bool = False
    even_down: bool = False
    answers_own_fall: bool = False
    watches_reach: bool = False


@dataclass(frozen=True)
class Listeners:
    """The triggers that answer one moment."""

    firing: tuple[int, ...]
    asking: tuple[int, ...]
    everyone: tuple[int, ...]  # both
    question: int  # the step that offers those that ask
    is_heard: bool
    is_heard_by_others: bool
    aims_at_party: bool  # whether the `target` of one's own trigger is the other party


@dataclass(frozen=True)
class Sequences:
    """The first steps of what the rules do by themselves, each NONE if it would do nothing."""

    join: int
    round_start: int
    turn_start: int
    turn_end: int
    round_end: int
    check: int
    damage: int
    walk: int
    imply: int
    release: int
    first: int  # all the steps from here on are theirs


class Caption(NamedTuple):
    """How narration shows a leaf's value."""

    label: str = ""
    reveals: frozenset[int] = frozenset()  # as in a `GameTerm`
    is_chancy: bool = False  # whether it comes of dice
    is_word: bool = False


class Blank(NamedTuple):
    """A part of a `say` sentence that narration fills in."""

    start: int
    end: int
    formula: int  # or NONE, for the name of the fighter `whose`
    whose: int = 0


class Saying(NamedTuple):
    """A `say` sentence, or an outcome's name."""

    text: str
    blanks: tuple[Blank, ...] = ()
    table: int = NONE  # for a table's outcome, the formula that is looked up
    row: str = ""  # and its row, in words
    is_none_of_them: bool = False  # whether it says that no outcome holds


class SourceText(NamedTuple):
    """A formula as the user wrote it."""

    place: str
    text: str
    title: str = ""  # what narration calls its result


@dataclass(frozen=True, eq=False)
class Book:
    """All the rules of one game. Its parts refer to one another by index."""

    nodes: tuple[Node, ...]
    has_dice: tuple[bool, ...]  # by node, whether there is a roll anywhere in it
    rolls: tuple[Roll, ...]
    dice: tuple[Dice, ...]
    shapes: tuple[ThrowShape, ...]
    decks: tuple[Deck, ...]
    value_count: int  # the length of a fight's `values`

    steps: tuple[Step, ...]
    targetings: tuple[Targeting, ...]
    options: tuple[tuple[int, ...], ...]  # for a step: the procedures to offer, or formulas
    parts: tuple[tuple[DamagePart, ...], ...]
    procedures: tuple[Procedure, ...]
    actions: tuple[int, ...]  # procedures, in the order in which the default tactic tries them
    listeners: tuple[Listeners, ...]  # by moment
    sequences: Sequences
    rests: tuple[int, ...]  # the first step of each

    derived: tuple[DerivedStat, ...]  # each comes after those that it reads
    health: int  # the stat that holds the maximum
    pools: tuple[PoolRule, ...]
    effect_rules: tuple[EffectRule, ...]
    bonuses: tuple[Modifier, ...]
    boosts: tuple[Modifier, ...]  # to rolls
    ticks: tuple[Modifier, ...]

    order: int  # from here to `out`, each is a formula
    timeline: int
    budget: int  # the actions that a turn has to spend
    move_distance: int
    move_cost: int
    taken: int  # how much of an amount of damage gets through
    down: int
    holds_side: int
    out: int
    round_steps: int
    slots: int  # the pool of turns, or NONE
    absorbers: tuple[int, ...]  # the pools that are lost before health
    move_forbidden_by: tuple[int, ...]  # effects
    keeping_away: tuple[int, ...]  # effects
    refilled: tuple[tuple[int, ...], ...]  # by `Refill`, the pools
    splits_moves: bool
    filters_damage: bool
    has_free_actions: bool
    has_worth: bool
    limits_targets: bool  # whether any effect has `can_target`

    # These are only for sentences, errors and saving.
    formulas: dict[int, SourceText]  # by first node
    captions: dict[int, Caption]  # by node
    sayings: dict[int, Saying]  # by step
    step_names: dict[int, str]
    value_names: dict[int, str]
    words: dict[int, str]

    effects: tuple[Effect, ...] = ()  # filled in once the constants are known

    def formula_of(self, node: int) -> int:
        """The formula that a node is part of."""
        firsts = list(self.formulas)
        return firsts[bisect_right(firsts, node) - 1]

    def place_of(self, step: int) -> str:
        """The path of the keys that a step comes from."""
        return self.step_names[step].partition(":")[0]
