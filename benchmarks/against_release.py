"""The last commit beside the first release, each from a fresh clone.

It needs git and a package index.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from measuring import DATA, SYSTEMS, best_of_each, show

import affray

RELEASE = "0937c34"
HERE = Path(__file__).parent
DUEL = DATA / "micle-benchmark.toml"
# It answers one question a line, through the public functions that both versions have.
ANSWERING = """
import json, sys, affray
for line in sys.stdin:
    name, options = json.loads(line)
    print(json.dumps(affray.odds(name, seed=1, jobs=1, **options).to_dict()), flush=True)
"""


class Clone:
    def __init__(self, commit: str, folder: Path) -> None:
        self.root, self.cache = folder / "clone", folder / "kernels"
        subprocess.run(["git", "clone", "--quiet", HERE.parent, self.root], check=True)
        subprocess.run(
            ["git", "checkout", "--quiet", "--detach", commit], cwd=self.root, check=True
        )
        caches = {
            "AFFRAY_CACHE": self.cache,
            "PIP_CACHE_DIR": folder / "pip",
            "UV_CACHE_DIR": folder / "uv",
        }
        self.environment = os.environ | {name: str(path) for name, path in caches.items()}

    def seconds(self, *arguments: object, cold: bool = False) -> float:
        if cold:
            shutil.rmtree(self.cache, ignore_errors=True)
        command = [sys.executable, self.root / "scripts" / "run", *map(str, arguments)]
        began = time.perf_counter()
        subprocess.run(command, env=self.environment, capture_output=True, check=True)
        return time.perf_counter() - began

    def compile_seconds(self, *arguments: object) -> float:
        return self.seconds(*arguments, cold=True) - self.seconds(*arguments)

    def start_answering(self) -> None:
        command = [self.root / ".venv" / "bin" / "python", "-c", ANSWERING]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, env=self.environment, text=True, **pipes)

    def odds(self, name: object, **options: object) -> dict:
        print(json.dumps([str(name), options]), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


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
    """It holds until a default tactic is improved, or a rule corrected."""
    folders = (HERE.parent / "src" / "affray" / "systems").glob("*/examples")
    files = [file for folder in (*folders, DATA) for file in sorted(folder.glob("*.toml"))]
    differing = set()
    for file in files:
        ways = [{"fights": 20_000}]
        if len(affray.load(file).fighters) == 2:  # which is exact unless it is too big
            ways.append({"exact": file.parent == DATA})
        for how in ways:
            before, now = (clone.odds(file, **how) | {"seconds": 0} for clone in clones)
            if before != now:
                differing.add(str(file.relative_to(HERE.parent)))
    print(f"\nOf {len(files)} examples, these have other odds than before: {sorted(differing)}")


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
