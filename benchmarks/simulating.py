"""Timing a simulator by itself, without the command around it."""

import time
from pathlib import Path

import affray
from affray.analysis.simulate.simulator import Simulator
from affray.encounter.encounter import opening_of


def fights_a_second(simulator: Simulator, fights: int) -> float:
    began = time.process_time()
    return simulator.play(range(fights)).fights / (time.process_time() - began)


def simulator_of(source: str | Path) -> Simulator:
    simulator = Simulator(opening_of(affray.load(source)), seed=1)
    simulator.play(range(100))
    return simulator


def fitted(file: Path, trial: int) -> Simulator:
    """A simulator as a long run has it. It prints how long the fitting takes."""
    simulator, began = simulator_of(file), time.process_time()
    simulator.fit(range(trial))
    print(f"Fitted to {file.name} in {time.process_time() - began:.1f} s.")
    return simulator
