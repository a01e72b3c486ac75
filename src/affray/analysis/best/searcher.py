"""Searching for one choice: options are tried on the same dice, and the worse half is dropped."""

from collections.abc import Callable
from math import sqrt
from typing import Any, NamedTuple

from affray.analysis.best.options import options
from affray.analysis.best.search import HORIZON, ImaginedDice, Score, Tree, try_out
from affray.analysis.progress import Progress
from affray.analysis.simulator import Engine, compile_or_explain
from affray.compiler.errors import Halt
from affray.engine.actions import Action
from affray.engine.copying import Shelf, clone
from affray.engine.state import AnyFight
from affray.errors import AffrayError

_TRUST = 0.3  # the default tactic's head start, in standard errors of an even fight
_FEWEST_PASSES = 4  # over the options in a stage, so that all gain alike from the growing tree
_AT_A_TIME = 2_000  # playouts times fighters, between two looks at Ctrl-C
_MOST_RETRACED = 2_000  # playouts


class Found(NamedTuple):
    best: Action
    scores: dict[Action, Score]


class Searcher:
    """For the fights of one system, on any number of threads."""

    def __init__(self, like: AnyFight, engine: Engine, progress: Progress) -> None:
        self._kernel: Any = None
        if engine == "compiled":
            from affray.compiler.shelf import CellShelf

            self._shelf_of = CellShelf.of
            records = Tree(0, []), CellShelf(0, [], []), _imagined(like, 0)
            purpose = f"the {like.system.name} rules for search"
            self._kernel = compile_or_explain(progress, purpose, try_out, *records, 0, 0)
        self.engine: Engine = "compiled" if self._kernel else "interpreted"

    def search(self, fight: AnyFight, effort: int, seed: int, progress: Progress) -> Found:
        root = _imagined(fight, seed)
        if not self._kernel:
            return _in_python(root, effort, progress)
        while True:
            cells = self._kernel.pack(root)
            try:
                return self._natively(root, cells, effort, progress)
            except Halt:
                if not cells.make_room():
                    break
        _in_python(root, min(effort, _MOST_RETRACED), progress)  # which can name the trouble
        raise AffrayError(
            "some play takes this fight past a limit, or past what compiled code holds",
            "Use smaller numbers, or other tactics than best.",
        )

    def _natively(self, root: AnyFight, cells: Any, effort: int, progress: Progress) -> Found:
        kernel = self._kernel
        tree, shelf = kernel.pack(_seedling(root)), kernel.pack(self._shelf_of(cells))

        def play(option: int, playouts: int) -> None:
            kernel(tree, shelf, cells, option, playouts)

        return _halve(root, effort, play, lambda: tree.unpack("scores"), progress)


def _in_python(root: AnyFight, effort: int, progress: Progress) -> Found:
    tree, shelf = _seedling(root), Shelf()

    def play(option: int, playouts: int) -> None:
        try_out(tree, shelf, root, option, playouts)

    return _halve(root, effort, play, lambda: tree.scores, progress)


def _imagined(fight: AnyFight, seed: int) -> AnyFight:
    """With dice of its own, so that it cannot see those to come."""
    root = clone(fight)
    root.dice, root.log = ImaginedDice.seeded(seed), None
    root.stop_after = fight.round + HORIZON
    root.order.expect_no_latecomers()
    return root


def _seedling(root: AnyFight) -> Tree:
    return Tree(root.round, [Score() for _ in options(root)])


def _halve(
    root: AnyFight,
    effort: int,
    play: Callable[[int, int], None],
    read: Callable[[], list[Score]],
    progress: Progress,
) -> Found:
    """Each stage gets an equal share of the effort, and every option at least one playout."""
    legal = options(root)
    left, spent = list(range(len(legal))), 0
    for stages in range(max(1, (len(legal) - 1).bit_length()), 0, -1):
        each = max(1 if spent == 0 else 0, (effort - spent) // (stages * len(left)))
        portion = max(1, min(-(-each // _FEWEST_PASSES), _AT_A_TIME // len(root.fighters)))
        for done in range(0, each, portion):
            for option in left:
                play(option, min(portion, each - done))
            progress.searched(spent + done * len(left), effort)
        spent, scores = spent + each * len(left), read()
        left.sort(key=lambda option: (-_rating(scores[option], option == 0), option))
        del left[max(2, (len(left) + 1) // 2) :]
    return Found(legal[left[0]], dict(zip(legal, scores, strict=True)))


def _rating(score: Score, is_usual: bool) -> float:
    return score.total / score.playouts + is_usual * _TRUST / sqrt(score.playouts)
