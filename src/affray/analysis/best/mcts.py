"""Monte Carlo tree search, with the default tactic to play each imagined fight on.

Equal states share a node, however they were reached, and each side in it plays for itself. This
runs on either engine, with no arithmetic that could differ between machines.
"""

from dataclasses import dataclass, field
from math import inf, sqrt
from typing import Any, NamedTuple

from affray.analysis.best.estimate import worth_to
from affray.analysis.options import options, usual_choice
from affray.compiler_hints import out_of_line
from affray.engine.actions import Action
from affray.engine.copies import GrowingList
from affray.engine.flow import act, advance, chooser
from affray.engine.state import AnyFight
from affray.engine.system import DRAW
from affray.engine.tactics import choose

_QUIET_ROUNDS = 20  # rounds in which nobody is hurt, after which a playout counts as a draw
_TURN_COST = 1e-4  # what a turn takes off a win or a loss, so the quicker of two wins is best
_VISITS_TO_EXPAND = 8  # before anything but the default tactic is tried at a state
_PLAYOUTS_WITHOUT_A_TREE = 150  # so few would not repay the storing of states
_EXPLORATION = 0.2
_NONE = -1


class SearchNode(NamedTuple):
    """A state that playouts have passed through."""

    visits: int = 0
    playout: int = _NONE  # the last one that passed through
    first_branch: int = 0
    branches: int = 0  # none until it is expanded


class Branch(NamedTuple):
    """One option at a node, with the total value of the playouts that took it."""

    action: Action
    side: int  # that takes the action
    visits: int = 0
    total: float = 0.0


class OptionScore(NamedTuple):
    """How the playouts went that began with one option."""

    playouts: int = 0
    wins: int = 0
    losses: int = 0


@dataclass(slots=True)
class Tree:
    """The search for one choice. Its first branches are the options at its root."""

    root: int = 0  # the number of the state
    round: int = 0  # at the root
    last_round: int = 0  # after which a playout is cut short, and its worth is estimated
    playouts: int = 0
    actions: int = 0  # in all the playouts of all its searches, as a measure of work
    scores: GrowingList[OptionScore] = field(default_factory=list)  # by option
    nodes: GrowingList[SearchNode] = field(default_factory=list)  # by the number of the state
    branches: GrowingList[Branch] = field(default_factory=list)
    path: GrowingList[int] = field(default_factory=list)  # the branches that this playout has taken


def plant(tree: Tree, table: Any, fight: AnyFight, legal: list[Action], rounds: int) -> None:
    """Start the tree afresh at this choice. Playouts go on for so many rounds after this one."""
    tree.root, tree.round = table.store_midway(fight), fight.round
    tree.last_round, tree.playouts = fight.round + rounds, 0
    tree.scores.clear()
    tree.nodes.clear()
    tree.branches.clear()
    for _ in range(tree.root + 1):
        tree.nodes.append(SearchNode())
    _expand(tree, tree.root, chooser(fight).side, legal)
    for _ in legal:
        tree.scores.append(OptionScore())


@out_of_line
def try_out(tree: Tree, table: Any, like: AnyFight, option: int) -> float:
    """Play an option out from the root, once, and return what it came to for the chooser.

    `like` has the dice, which must be imagining.
    """
    opening, score = tree.branches[option], tree.scores[option]
    fight = table.load(tree.root, like)
    tree.playouts += 1
    fight.dice.imagine(score.playouts)
    weight = _play_out(tree, table, fight, opening.action)
    for index in tree.path:
        action, side, visits, total = tree.branches[index]
        total += weight * worth_to(fight, side)
        tree.branches[index] = Branch(action, side, visits + 1, total)
    tree.scores[option] = OptionScore(
        score.playouts + 1,
        score.wins + (fight.result == opening.side),
        score.losses + (fight.result > DRAW and fight.result != opening.side),
    )
    return weight * worth_to(fight, opening.side)


def _play_out(tree: Tree, table: Any, fight: AnyFight, action: Action) -> float:
    """Take the action and play on. Returns how much the outcome counts: less, the later it is."""
    fight.round, turns, in_tree = tree.round, 0, tree.playouts > _PLAYOUTS_WITHOUT_A_TREE
    next_look, harm = tree.round + _QUIET_ROUNDS, _harm(fight)
    tree.path.clear()
    while True:
        act(fight, action)
        tree.actions += 1
        if not advance(fight) or fight.round > tree.last_round:
            return 1 / (1 + _TURN_COST * turns)
        if fight.round >= next_look:
            if harm == _harm(fight):
                return 0.0
            next_look, harm = fight.round + _QUIET_ROUNDS, _harm(fight)
        me = chooser(fight)
        turns += fight.choices_made == 0
        if me.tactics.best and in_tree:
            state = table.store_midway(fight)
            in_tree = _visit(tree, state)
            if in_tree and tree.nodes[state].visits > _VISITS_TO_EXPAND:
                tree.path.append(_most_promising(tree, state, fight))
                action = tree.branches[tree.path[-1]].action
                continue
        action = usual_choice(fight, me) if me.tactics.best else choose(fight)


def _harm(fight: AnyFight) -> int:
    total = 0
    for me in fight.fighters:
        total += me.taken
    return total


def _visit(tree: Tree, state: int) -> bool:
    """Count a visit. False where the playout leaves the tree: at a new state, or one it has met."""
    if state == len(tree.nodes):
        tree.nodes.append(SearchNode())
    node = tree.nodes[state]
    tree.nodes[state] = node._replace(visits=node.visits + 1, playout=tree.playouts)
    return node.visits > 0 and node.playout != tree.playouts


def _expand(tree: Tree, state: int, side: int, legal: list[Action]) -> None:
    first = len(tree.branches)
    tree.nodes[state] = tree.nodes[state]._replace(first_branch=first, branches=len(legal))
    for action in legal:
        tree.branches.append(Branch(action, side))


def _most_promising(tree: Tree, state: int, fight: AnyFight) -> int:
    """The branch with the highest upper confidence bound.

    Each starts with one win, and the default tactic's gets twice the bonus for exploring.
    """
    if not tree.nodes[state].branches:
        _expand(tree, state, chooser(fight).side, options(fight))
    node = tree.nodes[state]
    best, highest, bonus = _NONE, -inf, _EXPLORATION * sqrt(sqrt(node.visits))
    for index in range(node.first_branch, node.first_branch + node.branches):
        visits, total = tree.branches[index].visits + 1, tree.branches[index].total + 1
        rating = total / visits + (2 if best == _NONE else 1) * bonus / sqrt(visits)
        if rating > highest:
            best, highest = index, rating
    return best
