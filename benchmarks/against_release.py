"""The last commit beside the first release, each from a fresh clone.

It needs git and a package index.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pytest
from clones import HERE, RELEASE, Clone
from measuring import DATA, SYSTEMS, best_of_each, show

import affray

DUEL = DATA / "micle-benchmark.toml"


def row(title: str, before: float, now: float) -> tuple[str, ...]:
    return title, f"{before:.2f}", f"{now:.2f}", f"{before / now:.2f}"


def least(clones: list[Clone], seconds, rounds: int) -> list[float]:
    """The clones take turns."""
    rates = {str(clone.root): partial(lambda c: 1 / seconds(c), clone) for clone in clones}
    return [1 / rate for rate in best_of_each(rates, rounds).values()]


def waiting(clones: list[Clone]) -> None:
    rows = [("Seconds", "The first release", "Now", "Times as fast")]
    first_answers = [clone.seconds("odds", "micle") for clone in clones]
    rows.append(row("`scripts/run odds micle` in a fresh clone", *first_answers))
    rows.append(row("the same, warm", *least(clones, lambda c: c.seconds("odds", "micle"), 7)))
    for name in (*SYSTEMS, "custom:d20"):
        for how in ("--fights=1", "--exact"):
            command = ("odds", name, how, "--set=rules.max_rounds=1")
            times = least(clones, lambda c, command=command: c.compile_seconds(*command), 2)
            rows.append(row(f"compiling `{name}` for `{how.partition('=')[0]}`", *times))
    show("Waiting, beside the first release", *rows)


def running(clones: list[Clone]) -> None:
    rows = [("Times as fast as the first release", "Simulated", "Exact")]
    for name in (DUEL, *SYSTEMS, "custom:d20", *(f"{system}:team" for system in SYSTEMS)):
        ways = [({"fights": 2_000 if "team" in str(name) else 20_000}, 40), ({"exact": True}, 7)]
        ratios = ["", ""]
        for index, (how, rounds) in enumerate(ways[: 1 if "team" in str(name) else 2]):
            before, now = least(clones, lambda c, n=name, h=how: c.odds(n, **h)["seconds"], rounds)
            ratios[index] = f"{before / now:.2f}"
        rows.append(("the benchmark duel" if name is DUEL else f"`{name}`", *ratios))
    show("Running, beside the first release", *rows)


def same_answers(clones: list[Clone]) -> None:
    """The duels of the first release keep their odds. Team fights have better tactics now."""
    root = clones[0].root
    folders = (*(root / "src" / "affray" / "systems").glob("*/examples"), root / "tests" / "data")
    files = [file for folder in folders for file in sorted(folder.glob("*.toml"))]
    duels, differing = [file for file in files if len(affray.load(file).fighters) == 2], set()
    for file in duels:
        for how in ({"fights": 20_000}, {"exact": file.parent == folders[-1]}):
            before, now = (clone.odds(file, **how) for clone in clones)
            if any(
                before[key] != pytest.approx(now[key], abs=1e-12)
                for key in ("wins", "draw", "lengths")
            ):
                differing.add(str(file.relative_to(root)))
    print(f"\nOf {len(duels)} duels, these have other odds than before: {sorted(differing)}")


def cold_against_icepool(clone: Clone) -> None:
    def icepool() -> float:
        return 1 / float(
            subprocess.check_output([sys.executable, HERE / "duel_icepool.py"]).split()[1]
        )

    ours, theirs = best_of_each(
        {"ours": lambda: 1 / clone.seconds("odds", DUEL, "--exact", cold=True), "theirs": icepool},
        5,
    ).values()
    show(
        "Exact odds of the benchmark duel, with nothing compiled yet",
        ("", "icepool's solve alone", "affray's whole command", "Times as fast"),
        row("Seconds", 1 / theirs, 1 / ours),
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        clones = [Clone(commit, Path(folder, commit)) for commit in (RELEASE, "HEAD")]
        waiting(clones)
        cold_against_icepool(clones[1])
        for clone in clones:
            clone.start_answering()
        same_answers(clones)
        running(clones)
        for clone in clones:
            clone.process.communicate()


if __name__ == "__main__":
    main()
