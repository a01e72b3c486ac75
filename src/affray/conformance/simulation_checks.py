"""Checks on whole simulated fights."""

from collections.abc import Callable, Sequence
from functools import partial
from math import sqrt

from affray.analysis.simulate.simulator import Simulator
from affray.analysis.simulate.tally import Tally
from affray.conformance.failure import MustCompile, noting_sample, require
from affray.conformance.samples import Sample
from affray.encounter.encounter import Encounter, opening_of
from affray.engine.flow import advance
from affray.errors import AffrayError
from affray.referee.narration import begin_watched

_TWIN_FIGHTS = 8_000
_MOST_DEVIATIONS = 4.5  # an even fight strays further once in 150,000 tries


def _compiled(encounter: Encounter, seed: int) -> Simulator:
    return Simulator(opening_of(encounter), seed, "compiled", MustCompile())


def _outcome(play: Callable[[], Tally]) -> Tally | str:
    """The tally of `play`, or the error's text if random tactics run into a limit."""
    try:
        return play()
    except AffrayError as error:
        return str(error)


def both_engines_play_the_same_fights(samples: Sequence[Sample]) -> None:
    for sample in samples:
        with noting_sample(sample):
            encounter = sample.load()
            engines = (
                _compiled(encounter, sample.seed),
                Simulator(opening_of(encounter), sample.seed, "interpreted"),
            )
            for number in range(8):
                one, other = (_outcome(partial(e.play, range(number, number + 1))) for e in engines)
                require(one == other, f"fight {number} goes differently when compiled")


def two_threads_play_the_same_fights(samples: Sequence[Sample]) -> None:
    def in_batches(simulator: Simulator, batch: int, jobs: int) -> Tally:
        total = simulator.blank()
        for tally in simulator.play_in_batches(range(400), batch, jobs):
            total.add(tally)
        return total

    for sample in samples:
        with noting_sample(sample):
            simulator = _compiled(sample.load(), sample.seed)
            one = _outcome(partial(in_batches, simulator, batch=400, jobs=1))
            two = _outcome(partial(in_batches, simulator, batch=37, jobs=2))
            require(one == two, "two threads give another result than one")


def swapping_sides_swaps_the_results(samples: Sequence[Sample]) -> None:
    def wins(encounter: Encounter, seed: int) -> dict[str, int] | str:
        tally = _outcome(partial(_compiled(encounter, seed).play, range(300)))
        if isinstance(tally, str):
            return tally
        return dict(zip(encounter.sides, tally.wins, strict=True))

    for sample in samples:
        with noting_sample(sample):
            encounter, fighters = sample.load(), sample.tables["fighters"]
            first, second = encounter.sides[:2]
            other = {side: side for side in encounter.sides} | {first: second, second: first}
            swapped = sample.load(fighters=[me | {"side": other[me["side"]]} for me in fighters])
            before, after = wins(encounter, sample.seed), wins(swapped, sample.seed)
            expected = (
                before if isinstance(before, str) else {other[s]: n for s, n in before.items()}
            )
            require(after == expected, "a side's name changes who wins")


def twins_come_out_even(samples: Sequence[Sample]) -> None:
    """Two copies of a fighter win equally often, wherever chance decides who goes first."""
    for sample in samples:
        with noting_sample(sample):
            one, other = sample.tables["fighters"][:2]
            twin = one | {"name": other["name"], "side": other["side"]}
            try:
                twins = sample.load(fighters=[one, twin])
            except AffrayError:  # the sheet leans on a name that only the others bring
                continue
            if len({_first_to_act(twins, seed) for seed in range(24)}) == 1:
                continue
            tally = _outcome(partial(_compiled(twins, sample.seed).play, range(_TWIN_FIGHTS)))
            if isinstance(tally, Tally):
                lead, spread = abs(tally.wins[0] - tally.wins[1]), sqrt(sum(tally.wins))
                require(lead <= _MOST_DEVIATIONS * spread, f"twins win {tally.wins} fights")


def _first_to_act(encounter: Encounter, seed: int) -> int:
    fight = begin_watched(encounter, seed)
    advance(fight)
    return fight.turn
