"""Who wins, and how: exactly where that is cheap or asked for, and otherwise by simulation."""

from affray.analysis import chain
from affray.analysis.exact import Budget, Solution, TooBigError, solve
from affray.analysis.notes import idle_orders, why_drawn, why_harmless
from affray.analysis.progress import Progress
from affray.analysis.results import FighterOdds, Measured, Method
from affray.analysis.sampling import simulate
from affray.analysis.stalemate import is_stalemate
from affray.dice.sources import DiceSource
from affray.encounter.encounter import Encounter, opening_of
from affray.errors import AffrayError

_CHEAP = 10_000_000  # paths times fighters: a second or two
_BYTES_A_WORK = 2  # so that 2 GB also means a few minutes, where states are few but paths many
_FIGHTS_TO_FIND_A_DRAW = 300


def measure(encounter: Encounter, method: Method, progress: Progress) -> Measured:
    if method.fights is None:
        budget = Budget(method.memory, method.memory // _BYTES_A_WORK if method.exact else _CHEAP)
        try:
            return _exactly(encounter, solve(encounter, method.engine, budget, progress))
        except TooBigError as error:
            if method.exact:
                raise AffrayError(
                    f"this fight is too big for exact odds: at {error.states:,} states, it would "
                    f"pass the budget of {method.memory / 1e9:g} GB or the time that goes with it",
                    "Simulate it, by leaving out --exact; or allow more with --memory.",
                ) from None
        except (AffrayError, MemoryError):  # the trouble may lie on a path too rare to matter
            if method.exact:
                raise
    return simulate(encounter, method, progress)


def _exactly(encounter: Encounter, solution: Solution) -> Measured:
    survey, fight = solution.survey, opening_of(encounter, DiceSource())
    rewards = survey.rewards
    wins = {side: _chance(rewards[chain.WINS + i]) for i, side in enumerate(encounter.sides)}
    fighters = []
    for me in fight.fighters:
        own = survey.rewards_of(me.id)
        fighters.append(
            FighterOdds(
                name=me.name,
                side=encounter.sides[me.side],
                dealt=own[chain.DEALT],
                taken=own[chain.TAKEN],
                falls=_chance(own[chain.FALLS] + (not me.standing)),
                health=max(0.0, me.health + own[chain.HEALTH_CHANGE]),
                max_health=me.max_health,
            )
        )
    draw, notes = _chance(rewards[chain.DRAWS]), []
    if draw == 1 and not any(me.taken for me in fighters) and is_stalemate(fight):
        notes = why_harmless(fight)
    elif draw >= 0.01:
        notes = why_drawn(encounter, 0, range(_FIGHTS_TO_FIND_A_DRAW))
    return Measured(
        method="exact",
        engine=solution.engine,
        wins=wins,
        draw=draw,
        error=0.0,
        intervals={side: (chance, chance) for side, chance in wins.items()},
        fights=0,
        seconds=solution.seconds,
        seed=None,
        rounds=survey.rounds,
        lengths={length: chance for length, chance in enumerate(survey.lengths) if chance},
        fighters=fighters,
        notes=notes + idle_orders(fight, survey.orders_taken),
    )


def _chance(sum_of_paths: float) -> float:
    """Rounding may leave a certainty a hair from 1."""
    return 1.0 if sum_of_paths > 1 - 1e-12 else max(0.0, sum_of_paths)
