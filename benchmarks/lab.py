"""How long the lab's questions take, once the rules are compiled."""

import json
import tempfile
import tomllib
from pathlib import Path
from random import Random

from measuring import DATA, show, whole_command

DUEL = DATA / "micle-benchmark.toml"


def _roster(folder: Path) -> Path:
    """Thirty variations on the duel's first fighter, near enough for most pairs to be in doubt."""
    duel, luck = tomllib.loads(DUEL.read_text("utf-8")), Random(1)
    kai = duel["fighters"][0]
    duel["fighters"] = [
        kai
        | {"name": f"F{number}", "speed": luck.randint(28, 33)}
        | {"techniques": [kai["techniques"][0] | {"damage": luck.randint(23, 28)}]}
        for number in range(30)
    ]
    (folder / "roster.json").write_text(json.dumps(duel))
    return folder / "roster.json"


def the_lab(folder: Path) -> None:
    grid = "--vary=Kai.speed=21..40", "--vary=Kai.Beam.damage=16..35"
    questions = {
        "`sweep`, 20 by 20, to ±1 point": ("sweep", DUEL, *grid),
        "`tune`, one value": ("tune", DUEL, "--vary=Kai.Beam.damage=15..40", "--target=red=50%"),
        "`matchups`, 30 fighters, to ±1 point": ("matchups", _roster(folder)),
        "`report`": ("report", DUEL, folder / "report.html"),
    }
    rows = [("The benchmark duel, as a whole command on every core", "Seconds", "Peak MB")]
    for title, arguments in questions.items():
        seconds, megabytes = min(whole_command(*arguments, "--seed=1") for _ in range(3))
        rows.append((title, f"{seconds:.1f}", f"{megabytes:.0f}"))
    show("The lab", *rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        the_lab(Path(scratch))
