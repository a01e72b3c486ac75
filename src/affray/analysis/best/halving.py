"""Searching for one choice: options are tried on the same dice, and the worse half is dropped.

This runs on either engine.
"""

from dataclasses import dataclass, field
from math import sqrt
from typing import Any, NamedTuple

from affray.analysis.best.mcts import Tree, plant, try_out
from affray.engine.actions import Action
from affray.engine.copies import GrowingList
from affray.engine.state import AnyFight

LONGEST_PLAYOUT = 100  # rounds
_EFFORT_A_ROUND = 200  # of a playout's length: a longer one is truer, but its dice say more
_FULL_EFFORT_ROUNDS = 30  # after which the search hurries, or a stalemate would take hours
_SURE = 1.75  # standard errors by which an option must lead the default tactic's, to be taken
_HOPE = 0.5  # standard errors by which it may trail, and still be tried again
_DOUBT = 0.003  # added to the squares of its leads, as a few playouts may agree by chance
_FEWEST_STAGES = 4
_SEEDS = 1_000_000


class Rival(NamedTuple):
    """An option other than the default tactic's, and by how much its playouts have been better."""

    option: int
    lead: float = 0.0  # in all
    squares: float = 0.0  # the sum of the square of each lead


@dataclass(slots=True)
class Search:
    """A tree, and how far the halving of its options has come."""

    tree: Tree = field(default_factory=Tree)
    effort: int = 0  # in playouts, at the most
    stages: int = 0  # that are still to come
    rivals: GrowingList[Rival] = field(default_factory=list)  # those left, with the best first
    best: int = 0  # the option to take, as things stand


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
    search.effort, search.stages, search.best = effort, _FEWEST_STAGES, 0
    while 1 << search.stages < len(legal):
        search.stages += 1
    search.rivals.clear()
    for option in range(1, len(legal)):
        search.rivals.append(Rival(option))


def halve(search: Search, table: Any, like: AnyFight) -> None:
    """Play one stage, which has an equal share of the effort, and drop the worse rivals.

    Every option gets at least one playout. The search ends early if no rival has any hope, unless
    its playouts are whole fights, whose counts of wins will be shown.
    """
    tree, rivals = search.tree, search.rivals
    share = (search.effort - tree.playouts) // (search.stages * (1 + len(rivals)))
    for _ in range(share if tree.playouts else max(1, share)):
        usual = try_out(tree, table, like, 0)
        for index in range(len(rivals)):
            option, total, squares = rivals[index]
            lead = try_out(tree, table, like, option) - usual
            rivals[index] = Rival(option, total + lead, squares + lead * lead)
    playouts, is_thorough = tree.scores[0].playouts, tree.last_round - tree.round >= LONGEST_PLAYOUT
    ranked = sorted([(-rival.lead, rival.option, rival.squares) for rival in rivals])
    rivals.clear()
    for behind, option, squares in ranked[: (len(ranked) + 1) // 2]:
        rival = Rival(option, -behind, squares)
        if is_thorough or (squares and rival.lead + _HOPE * _error(rival, playouts) > 0):
            rivals.append(rival)
    is_sure = len(rivals) > 0 and rivals[0].lead > _SURE * _error(rivals[0], playouts)
    search.best = rivals[0].option if is_sure else 0
    search.stages = search.stages - 1 if rivals else 0


def _error(rival: Rival, playouts: int) -> float:
    """The standard error of a rival's whole lead."""
    return sqrt(max(0.0, rival.squares - rival.lead * rival.lead / playouts) + _DOUBT)
