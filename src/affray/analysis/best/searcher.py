"""Searching for one choice of a fight that is being played in Python."""

from typing import Any, NamedTuple

from affray.analysis.best.halving import Search, halve, start
from affray.analysis.best.imagined_dice import ImaginedDice
from affray.analysis.best.mcts import OptionScore
from affray.analysis.imagined import imagined
from affray.analysis.options import options
from affray.analysis.progress import Progress
from affray.analysis.runner import Engine, Routine, Runner
from affray.engine.actions import Action
from affray.engine.copies import StateTable
from affray.engine.flow import forget_scores
from affray.engine.state import AnyFight
from affray.engine.threats import rate_threats

_MOST_RETRACED = 2_000  # playouts


class SearchResult(NamedTuple):
    """The best action that a search found, and how each option fared."""

    best: Action
    scores: dict[Action, OptionScore]


def search_a_stage(search: Search, table: Any, root: AnyFight, effort: int, rounds: int) -> None:
    """Play the next stage of the search from `root`, which must roll imagined dice."""
    if not search.stages:
        start(search, table, root, options(root), effort, rounds)
    halve(search, table, root)


def _repeat_the_stages(halted: Runner, in_python: Runner) -> None:
    for effort, rounds in (*halted.calls, halted.latest):
        in_python.call(min(effort, _MOST_RETRACED), rounds)


SEARCH = Routine(
    search_a_stage,
    purpose="for search",
    retrace=_repeat_the_stages,
    cause="some play takes this fight past a limit, or past what compiled code holds",
    fix="Use smaller numbers, or other tactics than best.",
)


class Searcher:
    """Searches the fights of one encounter, on any number of threads."""

    def __init__(self, opening: AnyFight, engine: Engine, progress: Progress) -> None:
        rated = ready_to_search(opening, 0)
        self._threats = [me.threat_rating for me in rated.fighters]
        records = Search(), StateTable(), rated
        self._kernel = SEARCH.compile(opening.system, records, engine, progress)
        self.engine: Engine = "compiled" if self._kernel else "interpreted"

    def search(
        self, fight: AnyFight, effort: int, rounds: int, seed: int, progress: Progress
    ) -> SearchResult:
        """Spend about `effort` playouts, of so many rounds, on the chooser's options."""
        root = imagined(fight, ImaginedDice())
        for me, threat in zip(root.fighters, self._threats, strict=True):
            me.threat_rating = threat
        forget_scores(root)
        root.dice.start_imagining(seed)  # type: ignore[attr-defined]
        runner = Runner(SEARCH, self._kernel, lambda: (Search(), StateTable(), root))
        legal = options(root)
        while not runner.calls or runner.read("search", "stages"):
            runner.call(effort, rounds)
            progress.searched(runner.read("search", "tree", "playouts"), effort)
        scores = dict(zip(legal, runner.read("search", "tree", "scores"), strict=True))
        return SearchResult(legal[runner.read("search", "best")], scores)


def ready_to_search(opening: AnyFight, seed: int) -> AnyFight:
    """A copy with dice that can be put aside, and with what `worth_to` needs of each fighter."""
    fight = imagined(opening, ImaginedDice.seeded(seed))
    rate_threats(fight)
    return fight
