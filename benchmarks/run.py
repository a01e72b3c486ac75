"""Measure affray's speed and memory in one run. Needs a C compiler, and Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import duel_loop
from lab import the_lab
from measuring import DATA, SYSTEMS, best_of_each, show, whole_command
from simulating import fights_a_second, fitted
from solving import against_icepool, exact_examples

import affray
from affray.analysis.simulate.simulator import Simulator
from affray.encounter.encounter import opening_of

DUEL = DATA / "micle-benchmark.toml"
CUSTOM_DUEL = Path(__file__).with_name("duel-custom.toml")
EXACT = 0.685518103867


def rate(encounter: affray.Encounter, fights: int, **how: object) -> float:
    odds = affray.odds(encounter, fights=fights, seed=1, **{"jobs": 1} | how)
    return odds.fights / odds.seconds


def agreeing(chance: float, speed: float) -> float:
    if abs(chance - EXACT) > 0.01:
        sys.exit(f"A baseline plays another game: its chance is {chance}.")
    return speed


def waiting_and_memory() -> None:
    rows = [("Whole command", "Seconds", "Peak MB")]

    def measure(title: str, tries: int, *arguments: object) -> None:
        seconds, megabytes = min(whole_command(*arguments) for _ in range(tries))
        rows.append((title, f"{seconds:.2f}", f"{megabytes:.0f}"))

    measure("`--help`", 5, "--help")
    for system in SYSTEMS:
        measure(f"`odds {system}`", 2, "odds", system)
    whole_command("odds", DUEL, "--fights=1")  # which compiles
    for fights in (1, 100):
        measure(f"the duel, {fights} million fights", 1, "odds", DUEL, "--fights", fights * 10**6)
    show("Waiting and memory", *rows)


def against_hand_written_loops(folder: Path) -> None:
    subprocess.run(
        ["cc", "-O2", Path(__file__).with_name("duel.c"), "-o", folder / "duel"], check=True
    )
    duel, custom = affray.load(DUEL), affray.load(CUSTOM_DUEL)

    def in_c() -> float:
        return agreeing(*map(float, subprocess.check_output([folder / "duel"]).split()))

    def in_python() -> float:
        began = time.perf_counter()
        return agreeing(duel_loop.first_side_wins(50_000), 50_000 / (time.perf_counter() - began))

    fitted_duel, fitted_custom = fitted(DUEL, 50_000), fitted(CUSTOM_DUEL, 50_000)
    rates = best_of_each(
        {
            "C loop": in_c,
            "affray, fitted": lambda: fights_a_second(fitted_duel, 1_000_000),
            "affray, fitted, as a custom game": lambda: fights_a_second(fitted_custom, 1_000_000),
            "affray, compiled": lambda: rate(duel, 1_000_000),
            "affray, compiled, two threads": lambda: rate(duel, 2_000_000, jobs=2),
            "affray, compiled, as a custom game": lambda: rate(custom, 1_000_000),
            "plain Python loop": in_python,
            "affray, interpreted": lambda: rate(duel, 1_000, engine="interpreted"),
        }
    )
    c, python = rates["C loop"], rates["plain Python loop"]
    show(
        "The benchmark duel",
        ("", "Fights a second", "Against C", "Against the Python loop"),
        *(
            (name, f"{r:,.0f}", f"1/{c / r:,.1f}", f"{r / python:,.2f}")
            for name, r in rates.items()
        ),
    )
    custom_share = rates["affray, fitted, as a custom game"] / rates["affray, fitted"]
    threads = rates["affray, compiled, two threads"] / rates["affray, compiled"]
    print(f"\nThe custom game runs at {custom_share:.2f}, and two threads at {threads:.2f}.")


def crowds() -> None:
    def actions_a_second(simulator: Simulator, fights: int) -> float:
        began = time.perf_counter()
        return simulator.play(range(fights)).actions / (time.perf_counter() - began)

    rates = best_of_each(
        {
            f"{count} a side": partial(
                actions_a_second,
                Simulator(
                    opening_of(affray.load(DUEL, {"Kai.count": count, "Mira.count": count})), 1
                ),
                300_000 // count,
            )
            for count in (1, 10, 100)
        }
    )
    show(
        "The cost of one action in a crowd",
        ("", "Nanoseconds", "Against 10 a side"),
        *((name, f"{1e9 / r:.0f}", f"{rates['10 a side'] / r:.1f}") for name, r in rates.items()),
    )


def four_a_side(system: str) -> affray.Encounter:
    return affray.load(system, [f"{name}.count=4" for name in affray.load(system).fighters])


def each_system() -> None:
    rows = [("Fight", "Compiled, a second", "Interpreted, a second", "Ratio")]
    for system in SYSTEMS:
        fights = {"duel": (affray.load(system), 200), "four a side": (four_a_side(system), 30)}
        for title, (encounter, few) in fights.items():
            fast, slow = best_of_each(
                {
                    "compiled": partial(rate, encounter, 500 * few),
                    "interpreted": partial(rate, encounter, few, engine="interpreted"),
                }
            ).values()
            rows.append(
                (f"`{system}`, {title}", f"{fast:,.0f}", f"{slow:,.0f}", f"{fast / slow:.0f}")
            )
    show("Each system's example duel, and four of each of its fighters", *rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["AFFRAY_CACHE"] = folder
        waiting_and_memory()  # these three first: a child's peak memory starts from its parent's
        the_lab(Path(folder))
        exact_examples()
        against_icepool()
        against_hand_written_loops(Path(folder))
        crowds()
        each_system()


if __name__ == "__main__":
    main()
