"""Searching for one choice: options are tried on the same dice, and the worse half is dropped.

This runs on either engine.
"""

from dataclasses import dataclass, field
from math import sqrt
from typing import Any

from affray.analysis.best.mcts import Tree, plant, try_out
from affray.engine.actions import Action
from affray.engine.copies import GrowingList
from affray.engine.state import AnyFight

LONGEST_PLAYOUT = 100  # rounds
_EFFORT_A_ROUND = 100  # of a playout's length: a longer one is truer, but its dice say more
_FULL_EFFORT_ROUNDS = 30  # after which the search hurries, or a stalemate would take hours
_HEAD_START = 0.1  # for the default tactic, in standard errors of an even fight
_SEEDS = 1_000_000


@dataclass(slots=True)
class Search:
    """A tree, and how far the halving of its options has come."""

    tree: Tree = field(default_factory=Tree)
    effort: int = 0  # in playouts
    stages: int = 0  # that are still to come
    left: GrowingList[int] = field(default_factory=list)  # the options, with the best so far first

    @property
    def best(self) -> Action:
        return self.tree.branches[self.left[0]].action


def effort_now(fight: AnyFight, effort: int) -> int:
    """The playouts to spend on a choice in this round."""
    return effort * _FULL_EFFORT_ROUNDS // max(_FULL_EFFORT_ROUNDS, fight.round)


def rounds_ahead(effort: int) -> int:
    """How many rounds after the present one a playout goes on."""
    return min(LONGEST_PLAYOUT, 1 + effort // _EFFORT_A_ROUND)


def draw_seed(fight: AnyFight) -> int:
    """A search's seed. It is drawn as random tactics are, which gives no die away."""
    return fight.dice.tactic_lot(_SEEDS)


def start(
    search: Search, table: Any, fight: AnyFight, legal: list[Action], effort: int, rounds: int
) -> None:
    """Make ready to choose among the `legal` actions, of which the default tactic's is first."""
    plant(search.tree, table, fight, legal, rounds)
    search.effort, search.stages = effort, 1
    while 1 << search.stages < len(legal):
        search.stages += 1
    search.left.clear()
    for option in range(len(legal)):
        search.left.append(option)


def halve(search: Search, table: Any, like: AnyFight) -> None:
    """Play one stage, which has an equal share of the effort, and drop the worse options.

    Every option gets at least one playout.
    """
    tree, left = search.tree, search.left
    share = (search.effort - tree.playouts) // (search.stages * len(left))
    for _ in range(share if tree.playouts else max(1, share)):
        for option in left:
            try_out(tree, table, like, option)
    ranked = sorted([(-_rating(tree, option), option) for option in left])
    left.clear()
    for _, option in ranked[: max(2, (len(ranked) + 1) // 2)]:
        left.append(option)
    search.stages -= 1


def _rating(tree: Tree, option: int) -> float:
    score = tree.scores[option]
    return score.total / score.playouts + (option == 0) * _HEAD_START / sqrt(score.playouts)
