"""Exact odds, of fights and of dice, beside icepool."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from measuring import DATA, best_of_each, show, whole_command

import affray


def exact_examples() -> None:
    rows = [("`odds FILE --exact`, as a whole command", "Seconds", "Peak MB")]
    for file in sorted(DATA.glob("*.toml")):
        seconds, megabytes = whole_command("odds", file, "--exact")
        rows.append((f"`{file.name}`", f"{seconds:.2f}", f"{megabytes:.0f}"))
    show("Exact odds of the files in `tests/data`", *rows)


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def duel_seconds() -> tuple[float, ...]:
    """affray's and icepool's."""
    script, chances = Path(__file__).with_name("duel_icepool.py"), []

    def ours() -> float:
        odds = affray.odds(DATA / "micle-benchmark.toml", exact=True)
        chances.append(odds.wins["red"])
        return 1 / odds.seconds

    def theirs() -> float:
        chance, seconds = map(float, subprocess.check_output([sys.executable, script]).split())
        chances.append(chance)
        return 1 / seconds

    rates = best_of_each({"affray": ours, "icepool": theirs})
    if max(chances) - min(chances) > 1e-9:
        sys.exit(f"icepool and affray disagree: {min(chances)} and {max(chances)}.")
    return tuple(1 / rate for rate in rates.values())


def against_icepool() -> None:
    import icepool

    times = {"the benchmark duel": duel_seconds()}
    sys.setrecursionlimit(10_000)  # icepool adds 1000 dice one call deeper each
    affray.roll_odds("2d2kh1")  # so that importing is not timed; icepool is imported already
    for text, work in {
        "100d10kh10": lambda: icepool.d10.highest(100, 10),
        "1000d6": lambda: 1000 @ icepool.d6,
        "30d10>=6f1": lambda: 30 @ icepool.d10.map(lambda face: (face >= 6) - (face == 1)),
    }.items():  # once each, as icepool keeps what it has worked out
        times[f"`{text}`"] = seconds_of(lambda text=text: affray.roll_odds(text)), seconds_of(work)
    show(
        "Exact odds against icepool",
        ("", "affray, seconds", "icepool, seconds", "Ratio"),
        *((name, f"{a:.4f}", f"{b:.4f}", f"{b / a:.1f}") for name, (a, b) in times.items()),
    )
