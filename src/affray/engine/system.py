"""The contract between a game and the engine: everything that a game declares."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from affray.engine.actions import Action, Aim
from affray.engine.commands import Command
from affray.engine.events import Event
from affray.engine.fighter import Fighter
from affray.engine.schema.keys import Keys
from affray.engine.schema.settings import Rule, Settings
from affray.engine.sheet import Sheet
from affray.engine.space.ground import NO_AREA, Area

if TYPE_CHECKING:
    from affray.engine.checks import Check
    from affray.engine.state import AnyFight
    from affray.errors import AffrayError

# A fight's result is the index of the winning side, or one of these.
DRAW = -1  # it is over, and nobody has won
OPEN = -2  # it goes on
PAUSED = -3  # `stop_after` has stopped it between two rounds

Hook = Callable[[Any, Any], None]  # (fight, fighter)


def _do_nothing(*_: Any) -> None:
    pass


def _no_refusal(*_: Any) -> str:
    return ""


def _no_reduction(fight: AnyFight, me: Fighter) -> int:
    return 0


def _no_remarks(fight: AnyFight, me: Fighter) -> list[Event]:
    return []


def _no_question(fight: AnyFight, me: Fighter) -> Event | None:
    return None


def _no_cost(fight: AnyFight, me: Fighter, action: Action) -> dict[str, int]:
    return {}


def _no_area(fight: AnyFight, me: Fighter, action: Action) -> Area:
    return NO_AREA


def _every_pool(fight: AnyFight, index: int) -> bool:
    return True


def _no_wear(fight: AnyFight, me: Fighter) -> list[tuple[int, int]]:
    return []


def _no_doubts(sheet: Sheet, rules: Settings) -> list[str]:
    return []


def _all_modelled(sheet: Sheet) -> list[str]:
    return []


def _no_sum(fight: AnyFight, me: Fighter) -> str:
    return ""


def _no_rating(fight: AnyFight) -> str:
    return ""


def _always_shown(fight: AnyFight, me: Fighter, index: int) -> bool:
    return True


def _as_it_is(fight: AnyFight, timed: Any) -> Any:
    return timed


class Fate(IntEnum):
    """What becomes of a fighter who has no health left."""

    OUT = 0
    DOWN = 1  # their side has lost once nobody of it is standing
    DOWN_BUT_HOLDING = 2  # they keep their side in the fight, as a troll does that will rise


def _always_out(fight: AnyFight, me: Fighter, excess: int) -> Fate:
    return Fate.OUT


def _nothing_under_way(fight: AnyFight) -> bool:
    return False


def _in_the_order_listed(fight: Any, me: Fighter) -> None:
    fight.order.seat(fight, me, -me.id)


def _whose_turn(fight: AnyFight) -> int:
    return fight.turn


def last_side_standing(fight: AnyFight) -> int:
    """Return the only side that is still in the fight; OPEN if several are, and DRAW if none."""
    side = DRAW
    for fighter in fight.fighters:
        if (fighter.standing or fighter.holds_side) and fighter.side != side:
            if side != DRAW:
                return OPEN
            side = fighter.side
    return side


class SystemFactory(NamedTuple):
    """How to make a system for each game that an encounter describes in its `game` table."""

    keys: type[Keys]
    make: Callable[[Any], System]
    doubts: Callable[[Any], list[AffrayError]]  # from its settings, what `check` warns of in a game
    rules: Path | None = None  # the game for an encounter that gives none, if there is one


class Bestiary(NamedTuple):
    """Where a game's fighters can come from, beside the user's own sheets.

    `read` returns each fighter's name in a roster file's text, with a function that makes their
    table; or nothing, if the text is in none of the game's own formats.
    """

    stock: Callable[[], dict[str, dict[str, Any]]]  # the tables that come with the game, by name
    own_keys: tuple[str, ...]  # a sheet with any of these takes no stock table just by its name
    read: Callable[[str], list[tuple[str, Callable[[], dict[str, Any]]]]]


@dataclass(frozen=True, kw_only=True, eq=False)
class System:
    """A game: what users write for it, and the functions that play it.

    The functions are plain Python. All but `enlist` and the referee's are also compiled. `enlist`,
    `derive`, `offer`, `aim`, `apply` and `tactic` are required.

    Fighters and the passing of time:

    - `enlist(sheet, rules)` returns a new `Fighter`.
    - `derive(fight, me)` works out maximum health, pools and all else that follows from `me.stats`.
      It runs again whenever those change.
    - `join(fight, me)` gives a fighter a place in the turn order, at the start or later. By default
      they go as listed.
    - `fate(fight, me, excess)` returns the `Fate` of a standing fighter who has lost the last of
      their health, with `excess` damage to spare. By default they are out.
    - `fell(fight, me)` runs when a fighter stops standing, and `rose(fight, me)` when one who was
      down stands again.
    - `leave(fight, me)` runs when a fighter is out, or has been taken out.
    - `effect_began(fight, timed)` and `effect_ended(fight, timed)` run for every effect.
    - `begin_turn(fight, me)` and `end_turn(fight, me)` run around each turn of a fighter who is
      standing or down, even one that is lost or skipped.
    - `begin_round(fight)` runs as a round opens, and `end_round(fight)` when it is spent.
    - `tick_reduction(fight, me)` returns what comes off the damage of each effect that ticks.
    - `winner(fight)` returns a side, DRAW or OPEN, and is asked whenever someone falls. By default
      the last side standing wins.
    - `finish(fight)` runs once the fight has its result.

    Between fights, over which health, pools, lasting effects and the `carried` fields go on:

    - `carries_pool(fight, index)` returns False for a pool that starts afresh in each fight.
    - `own_wear(fight, me)` returns whatever else a fighter takes along, as pairs of numbers.
      `bring_own_wear(fight, me, first, second)` gives one pair back, in the next fight.
    - `rest(fight, me, kind)` gives a fighter a rest, whose `kind` is an index in `rests`. The
      fighter may be down or out.

    Choosing and acting, where `me` is the chooser:

    - `chooser(fight)` returns the id of whoever must choose now; by default, whose turn it is.
    - `go_on(fight)` is for a game whose rules can ask a question at any moment, even between turns.
      It runs before time passes, carries out whatever is under way, and returns True if that now
      waits for the chooser. `break_off(fight)` drops it, when a game master skips the turn.
    - `offer(fight, me)` returns the actions worth listing, without targets. The engine aims and
      judges them. Whatever it leaves out can still be typed, unless `refusal` refuses it.
    - `aim(me, action)` returns the `Aim` that says whom the action may name.
    - `refusal(fight, me, action)` returns why not, whoever the target is; or "" if it is legal.
    - `target_refusal(fight, me, action, target)` does the same for one target, who is standing or
      down, and on the right side.
    - `area(fight, me, action)` returns the `Area` of an action that can be aimed at a cell.
    - `apply(fight, me, action)` does what was not refused. The turn goes on until a rule calls
      `fight.end_turn()`.
    - `tactic(fight, me)` returns a legal action that a sensible person would take, with its target.

    For analysis, and not compiled:

    - `harm(fight, me, target)` returns the damage that a fighter would do to another in a round, in
      tenths, if they were in reach. Without it, `threats.py` finds that out by sparring.
    - `simplify(fight, may_come)` may give a copy of a fight `rules` that play it alike but sooner.
      It has no narration or game master, and no effects from elsewhere but those that `may_come`.

    For the referee:

    - `settle(fight, target)` plays out an attack that awaits its target's answer, so that its
      chances can be shown.
    - `remarks(fight, me)` returns events for a fighter's status to show beside health, pools and
      effects.
    - `question(fight, me)` returns an event that says what the chooser must answer, such as an
      attack. It is None if they are simply taking their turn.
    - `cost(fight, me, action)` returns what a legal action would spend, by the name of each pool or
      of whatever else a turn has to spend.
    - `doubts(sheet, rules)` returns a warning for `affray check` about each thing on a sheet that
      is allowed, but unlikely to be meant.
    - `health_sum(fight, me)` returns how maximum health follows from the sheet, as a sum in words.
    - `unmodelled(sheet)` returns the names of what a fighter has that the rules do not play.
    - `rating(fight)` returns a sentence on how hard the game's own method says that a fight is.
    - `shows_pool(fight, me, index)` returns False for a pool that a status is to leave out.
    - `fill_in_effect(fight, timed)` returns an effect that a game master starts, with whatever the
      rules would have given it, such as its ratings.
    - `pool_was_set(fight, me, index)` runs when a game master has set what is left of a pool.
    - `roll_check(fight, me, check)` rolls a check that a game master calls, and returns whether it
      succeeds. `check` is the game's own class of them.
    """

    name: str  # what an encounter gives as its `system`
    title: str  # the game in one line
    author: str  # whose rules they are
    rules: tuple[Rule, ...] = ()  # the rules in words, for `affray systems NAME`
    examples: Path  # an encounter, or a folder of them whose `duel.toml` answers to the bare name
    factory: SystemFactory | None = None  # only for a system that makes others from a `game` table
    bestiary: Bestiary | None = None
    game: str = ""  # the `game` table that it was made from, as JSON

    settings: type[Settings] = Settings  # what an encounter may set under [rules]
    sheet: type[Sheet]  # what a user writes for a fighter
    state: type[AnyFight]  # `FightState`, or a subclass
    commands: tuple[Command, ...]  # what players can type
    stats: tuple[str, ...]  # the names of `me.stats`, which formulas read and effects change
    free_stats: tuple[str, ...] = ()  # keys of the sheet under which users name more stats
    rolls: tuple[str, ...]  # the kinds of roll; a roll's label is an index in these
    low_rolls: tuple[str, ...] = ()  # the kinds of roll on which low is good for the roller
    pools: tuple[str, ...] = ()  # the names of `me.pools`
    rests: tuple[str, ...] = ()  # the kinds of rest
    effects: tuple[str, ...] = ()  # the effects that rules themselves start, for tactics to test
    slowness: int = 1  # how many usual actions one of its own takes as long as, for budgets of work
    has_downs: bool = False  # whether `fate` ever leaves a fighter down, for odds to count
    carried: tuple[str, ...] = ()  # a fighter's fields that go back to the sheet after a fight

    enlist: Callable[[Any, Any], Fighter]
    derive: Hook
    join: Hook = _in_the_order_listed
    fate: Callable[[Any, Any, int], Fate] = _always_out
    fell: Hook = _do_nothing
    rose: Hook = _do_nothing
    leave: Hook = _do_nothing
    effect_began: Callable[[Any, Any], None] = _do_nothing
    effect_ended: Callable[[Any, Any], None] = _do_nothing
    begin_turn: Hook = _do_nothing
    end_turn: Hook = _do_nothing
    begin_round: Callable[[Any], None] = _do_nothing
    end_round: Callable[[Any], None] = _do_nothing
    finish: Callable[[Any], None] = _do_nothing

    carries_pool: Callable[[Any, int], bool] = _every_pool
    own_wear: Callable[[Any, Any], list[tuple[int, int]]] = _no_wear
    bring_own_wear: Callable[[Any, Any, int, int], None] = _do_nothing
    rest: Callable[[Any, Any, int], None] = _do_nothing

    chooser: Callable[[Any], int] = _whose_turn
    go_on: Callable[[Any], bool] = _nothing_under_way
    break_off: Callable[[Any], None] = _do_nothing
    offer: Callable[[Any, Any], list[Action]]
    aim: Callable[[Any, Action], Aim]
    refusal: Callable[[Any, Any, Action], str] = _no_refusal
    target_refusal: Callable[[Any, Any, Action, Any], str] = _no_refusal
    area: Callable[[Any, Any, Action], Area] = _no_area
    apply: Callable[[Any, Any, Action], None]
    tactic: Callable[[Any, Any], Action]
    settle: Hook = _do_nothing
    harm: Callable[[Any, Any, Any], int] | None = None
    simplify: Callable[[Any, Any], None] = _do_nothing
    tick_reduction: Callable[[Any, Any], int] = _no_reduction
    winner: Callable[[Any], int] = last_side_standing

    remarks: Callable[[Any, Any], list[Event]] = _no_remarks
    question: Callable[[Any, Any], Event | None] = _no_question
    cost: Callable[[Any, Any, Action], dict[str, int]] = _no_cost
    doubts: Callable[[Any, Any], list[str]] = _no_doubts
    health_sum: Callable[[Any, Any], str] = _no_sum
    unmodelled: Callable[[Any], list[str]] = _all_modelled
    rating: Callable[[Any], str] = _no_rating
    shows_pool: Callable[[Any, Any, int], bool] = _always_shown
    fill_in_effect: Callable[[Any, Any], Any] = _as_it_is
    pool_was_set: Callable[[Any, Any, int], None] = _do_nothing
    check: type[Check] | None = None
    roll_check: Callable[[Any, Any, Any], bool] | None = None

    @property
    def needs_a_game(self) -> bool:
        """Whether an encounter must bring its own rules."""
        return self.factory is not None and self.factory.rules is None
