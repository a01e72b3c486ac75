"""What a reader of the odds should be told beside them."""

from collections.abc import Iterable, Sequence

from affray.analysis.imagined import imagined
from affray.analysis.options import plays_best
from affray.analysis.problem import Problem
from affray.analysis.results import Measured, is_harmless
from affray.analysis.stalemate import StalemateWatch, why_stuck
from affray.analysis.trials import reach_warnings
from affray.analysis.unmodelled import unmodelled_in, unmodelled_notes
from affray.dice.sources import FastDice
from affray.engine.flow import act, advance, begin
from affray.engine.state import AnyFight
from affray.engine.system import DRAW
from affray.engine.tactics import choose
from affray.words import listing, plural

_MOST_REPLAYED = 20_000  # actions times fighters
_FIRST_FIGHTS = range(300)  # enough to hold a draw, if one fight in a hundred is drawn


def notes_on(
    problem: Problem,
    odds: Measured,
    orders_taken: Sequence[int],
    fights: Iterable[int] = _FIRST_FIGHTS,
) -> list[str]:
    """Who never reaches, why fights are drawn, which tactics are unused, and what is not played.

    `fights` are the numbers of simulated fights among which to look for a drawn one.
    """
    opening, notes = problem.opening, []
    if is_harmless(odds) and problem.is_stalemate:
        notes = ["Nobody can be hurt, whatever the dice.", *why_stuck(opening)]
    elif odds.draw >= 0.01:
        notes = why_drawn(opening, odds.seed or 0, fights)
    about = [
        *filter(None, [opening.system.rating(opening)]),
        *unmodelled_notes(unmodelled_in(opening)),
    ]
    return reach_warnings(opening) + notes + idle_orders(opening, orders_taken) + about


def idle_orders(fight: AnyFight, orders_taken: Sequence[int]) -> list[str]:
    """Name the tactics that were never legal, as the user may think that the odds include them."""
    idle: dict[str, list[str]] = {}
    for me, taken in zip(fight.fighters, orders_taken, strict=True):
        for order in me.tactics.lines:
            if 0 < order.bit < taken and not order.bit & taken:
                idle.setdefault(order.text, []).append(me.name)
    return [f"`{text}` was never legal for {listing(names, 'or')}." for text, names in idle.items()]


def why_drawn(
    opening: AnyFight, seed: int = 0, numbers: Iterable[int] = _FIRST_FIGHTS
) -> list[str]:
    """Why the first drawn fight among these simulated ones was drawn."""
    rounds = plural(opening.rules.max_rounds, "round")
    limit = f"A fight is a draw after {rounds} (rules.max_rounds)."
    if plays_best(opening):  # those fights would take long to play again
        return [f"{limit} Best play takes a draw before a likely loss."]
    dice, actions = FastDice.seeded(seed), iter(range(_MOST_REPLAYED // len(opening.fighters)))
    for number in numbers:
        fight, watch = imagined(opening, dice), StalemateWatch()
        dice.start_fight(number)
        begin(fight)
        while advance(fight) and next(actions, None) is not None:
            if watch.sees_stalemate(fight):
                when = f"In one drawn fight, nobody could be hurt from round {fight.round} on."
                return [when, *why_stuck(fight)]
            act(fight, choose(fight))
        if not any(fighter.standing for fighter in fight.fighters):
            return ["In one drawn fight, the last fighters fell together."]
        if fight.result == DRAW or not fight.over:
            return [limit, *why_stuck(fight)] if watch.is_long_quiet else [limit]
    return [limit]
