"""Best play: solving each system's gambit, and how near the search comes."""

import time
from statistics import mean

from measuring import SYSTEMS, show, whole_command

import affray
from affray.analysis.best.halving import rounds_ahead
from affray.analysis.best.searcher import Searcher
from affray.analysis.best.solver import solve_if_small
from affray.analysis.options import options, switch_to_best_play
from affray.analysis.progress import Progress
from affray.dice.sources import FastDice
from affray.encounter.encounter import opening_of
from affray.engine.copies import clone
from affray.engine.flow import act, advance, begin, chooser

FIGHTS = 200
REAL_USE = 0.1  # times a fight


def solving_gambits() -> None:
    rows = [("`solve`", "Seconds", "Peak MB", "States", "Kinds of action", "Gain for red", "Blue")]
    for system in SYSTEMS:
        name = f"{system}:gambit"
        whole_command("solve", name, "--set=rules.max_rounds=1")  # which compiles
        rows.append((f"`{name}`", "{:.1f} | {:.0f}".format(*whole_command("solve", name))))
    for index, system in enumerate(SYSTEMS, 1):
        best = affray.solve(f"{system}:gambit")
        kinds = {habit.command for habit in best.actions if habit.times >= REAL_USE}
        gains = [
            affray.solve(f"{system}:gambit", against=held).wins[side] - best.tactics.wins[side]
            for side, held in (("red", "blue"), ("blue", "red"))
        ]
        rows[index] += (f"{best.states:,}", str(len(kinds)), *(f"{100 * g:z.1f}" for g in gains))
    show("Best play, and its gain in points against the default tactic", *rows)


def regret_of(name: str) -> tuple[float, float, float]:
    """Points a fight that the search throws away, and the default would; and its ms a choice."""
    quiet, start = Progress(), opening_of(affray.load(name), FastDice.seeded(1))
    switch_to_best_play(start)
    solved, searcher = solve_if_small(start, "compiled", quiet), Searcher(start, "compiled", quiet)
    moments, seconds = [], []
    for number in range(FIGHTS):
        fight = clone(start)
        fight.dice.start_fight(number)
        begin(fight)
        while advance(fight):
            action, *others = options(fight)
            if others:
                began = time.perf_counter()
                effort, seed = fight.rules.effort, len(moments)
                action = searcher.search(fight, effort, rounds_ahead(effort), seed, quiet).best
                seconds.append(time.perf_counter() - began)
                moments.append((clone(fight), action))
            act(fight, action)
    by_search = by_default = 0.0
    for fight, action in sorted(moments, key=lambda moment: -moment[0].round):
        best, worths = solved.position(fight)
        sign = 1 - 2 * chooser(fight).side
        points = {each: 50 * sign * (worth.wins - worth.loses) for each, worth in worths.items()}
        by_search += points[best] - points[action]
        by_default += points[best] - points[options(fight)[0]]
    return by_search / FIGHTS, by_default / FIGHTS, 1000 * mean(seconds)


def searching_gambits() -> None:
    rows = [("Search plays both sides", "Regret, points a fight", "The default's", "ms a choice")]
    for system in SYSTEMS:
        regret, usual, milliseconds = regret_of(f"{system}:gambit")
        rows.append((f"`{system}:gambit`", f"{regret:.2f}", f"{usual:.1f}", f"{milliseconds:.0f}"))
    show(f"The search against the solved values, over {FIGHTS} fights", *rows)


if __name__ == "__main__":
    solving_gambits()
    searching_gambits()
