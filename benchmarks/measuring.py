"""Timing things fairly on a machine that may be busy."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path

DATA = Path(__file__).parent.parent / "tests" / "data"
SYSTEMS = ("adaptation", "celestial", "micle", "realms")


def best_of_each(measures: Mapping[str, Callable[[], float]], rounds: int = 7) -> dict[str, float]:
    """The highest of each rate. They take turns, so that a slow spell falls on all alike."""
    best = dict.fromkeys(measures, 0.0)
    for _ in range(rounds):
        for name, measure in measures.items():
            best[name] = max(best[name], measure())
    return best


def whole_command(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of affray as a whole process."""
    command = [sys.executable, "-m", "affray", *map(str, arguments)]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    return time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def show(title: str, *rows: tuple[str, ...]) -> None:
    """A Markdown table, whose first row is its heading."""
    print(f"\n## {title}\n")
    for row in (rows[0], ("---",) * len(rows[0]), *rows[1:]):
        print(f"| {' | '.join(row)} |", flush=True)
