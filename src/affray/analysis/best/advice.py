"""Each choice that a fighter has, with what comes of it if everyone then plays their best."""

from dataclasses import dataclass

from affray.analysis.best.halving import LONGEST_PLAYOUT
from affray.analysis.best.player import with_best_play
from affray.analysis.best.searcher import Searcher, SearchResult
from affray.analysis.best.solver import SolvedPosition, solve_if_small
from affray.analysis.progress import Progress
from affray.engine.actions import Action
from affray.engine.command_text import format_command
from affray.engine.flow import chooser
from affray.engine.state import AnyFight
from affray.intervals import margin_of_chance

_EFFORT_FACTOR = 10  # times the usual effort, as the worse choices need figures too


@dataclass(frozen=True)
class Choice:
    """One legal command, with the chances of the chooser's side if it is given."""

    command: str
    wins: float
    draw: float
    value: float  # the chance to win, less the chance to lose
    error: float  # half the 95% interval of `wins`; 0 when exact


@dataclass(frozen=True)
class Advice:
    """A hint: the chooser's choices, and how they were judged."""

    chooser: str
    side: str
    method: str  # "exact" or "searched"
    playouts: int
    choices: list[Choice]  # the best first


def advise(
    fight: AnyFight, sides: tuple[str, ...], effort: int | None, progress: Progress
) -> Advice:
    """Judge each of the chooser's options: exactly if the fight is small, and else by search."""
    effort = effort or _EFFORT_FACTOR * fight.rules.effort
    fight, me = with_best_play(fight), chooser(fight)
    solved = solve_if_small(fight, "compiled", progress)
    if position := solved and solved.position(fight):
        return Advice(me.name, sides[me.side], "exact", 0, solved_choices(fight, position))
    searcher = Searcher(fight, "compiled", progress)
    found = searcher.search(fight, effort, LONGEST_PLAYOUT, 0, progress)  # to count who wins
    playouts = sum(score.playouts for score in found.scores.values())
    return Advice(me.name, sides[me.side], "searched", playouts, _searched_choices(fight, found))


def solved_choices(fight: AnyFight, position: SolvedPosition) -> list[Choice]:
    """The options of a solved position, with the best first."""
    figures, is_first_side = {}, chooser(fight).side == 0
    for action, worth in position.worths.items():
        wins, loses = (worth.wins, worth.loses) if is_first_side else (worth.loses, worth.wins)
        figures[action] = wins, loses, 0.0
    return _ranked(fight, position.best, figures)


def _searched_choices(fight: AnyFight, found: SearchResult) -> list[Choice]:
    figures = {}
    for action, score in found.scores.items():
        margin = margin_of_chance(score.wins, score.playouts)
        figures[action] = score.wins / score.playouts, score.losses / score.playouts, margin
    return _ranked(fight, found.best, figures)


def _ranked(
    fight: AnyFight, best: Action, figures: dict[Action, tuple[float, float, float]]
) -> list[Choice]:
    choices = {}
    for action, (wins, loses, error) in figures.items():
        wins, draw, value = map(_rounded, (wins, 1 - wins - loses, wins - loses))
        command = format_command(fight, chooser(fight), action)
        choices[action] = Choice(command, wins, draw, value, error)
    return [choices.pop(best), *sorted(choices.values(), key=lambda choice: -choice.value)]


def _rounded(figure: float) -> float:
    """Round so that a certainty is not just short of 1. Adding 0 turns -0.0 into 0.0."""
    return round(figure, 12) + 0
