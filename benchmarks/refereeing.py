"""What one step of a saved fight costs, early in its log and late."""

import os
import tempfile
from pathlib import Path
from statistics import median

from measuring import SYSTEMS, show, whole_command
from scaling import long_fight

_TRIES = 9


def _saved(system: str, entries: int, folder: Path) -> str:
    name = f"{system}-{entries}"
    long_fight(system, entries).save(folder / "fight.json")
    whole_command("fight", "import", folder / "fight.json", name)
    return name


def one_step(folder: Path) -> None:
    os.environ["AFFRAY_DB"] = str(folder / "fights.db")
    rows = [("`fight do`, as a whole command", "Seconds at entry 10", "At entry 10,000", "Ratio")]
    for system in SYSTEMS:
        names = [_saved(system, entries, folder) for entries in (10, 10_000)]
        times: dict[str, list[float]] = {name: [] for name in names}
        for _ in range(_TRIES):
            for name in names:
                times[name].append(whole_command("fight", "do", name, "auto")[0])
                whole_command("fight", "do", name, "undo")
        early, late = map(median, times.values())
        rows.append((f"`{system}`", f"{early:.2f}", f"{late:.2f}", f"{late / early:.2f}"))
    show("One step of a saved fight", *rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        one_step(Path(scratch))
