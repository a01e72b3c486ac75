"""Playing whole fights with a search at each choice of best play. This runs on either engine."""

from typing import Any

from affray.analysis.best.halving import Search, draw_seed, effort_now, halve, rounds_ahead, start
from affray.analysis.options import options
from affray.analysis.simulate.tally import Tally, count_fight
from affray.compiler_hints import out_of_line
from affray.engine.actions import Action
from affray.engine.flow import act, advance, begin, chooser, forget_scores
from affray.engine.state import AnyFight
from affray.engine.tactics import choose

_History = tuple[int, list[tuple[int, int, int]]]  # what a state table does not keep of a fight


def play_searched(
    search: Search, table: Any, fight: AnyFight, tally: Tally, effort: int, first: int, count: int
) -> None:
    """Play `count` fights from the one numbered `first`, and add them to the tally.

    It counts the imagined actions too, because they are the work.
    """
    if not table.size():
        table.store_midway(fight)
    opening = _history_of(fight)
    for number in range(first, first + count):
        now = _load(table, 0, fight, opening)
        now.dice.start_fight(number)  # type: ignore[attr-defined]
        search.tree.actions = 0
        begin(now)
        forget_scores(now)
        while advance(now):
            now = _take_a_choice(search, table, now, effort)
            search.tree.actions += 1
        count_fight(tally, now, number, search.tree.actions)
    _load(table, 0, fight, opening)


@out_of_line
def _take_a_choice(search: Search, table: Any, fight: AnyFight, effort: int) -> AnyFight:
    """Choose and act. Returns the fight, which a search replaces with a copy when interpreted."""
    legal: list[Action] = options(fight) if chooser(fight).tactics.best else [choose(fight)]
    action = legal[0]
    if len(legal) > 1:
        dice: Any = fight.dice
        history, effort = _history_of(fight), effort_now(fight, effort)
        dice.start_imagining(draw_seed(fight))
        table.keep_only_the_first()
        start(search, table, fight, legal, effort, rounds_ahead(effort))
        while search.stages:
            halve(search, table, fight)
        dice.stop_imagining()
        fight, action = _load(table, search.tree.root, fight, history), legal[search.best]
    act(fight, action)
    return fight


def _history_of(fight: AnyFight) -> _History:
    return fight.round, [(me.dealt, me.taken, me.orders_taken) for me in fight.fighters]


def _load(table: Any, state: int, like: AnyFight, history: _History) -> AnyFight:
    fight: AnyFight = table.load(state, like)
    fight.round = history[0]
    for me in fight.fighters:
        me.dealt, me.taken, me.orders_taken = history[1][me.id]
    return fight
