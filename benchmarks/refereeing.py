"""What one step of a saved fight costs, early in its log and late."""

import os
import tempfile
from pathlib import Path
from statistics import median

from measuring import SYSTEMS, show, whole_command

import affray

_TRIES = 9


def _saved(system: str, entries: int, folder: Path) -> str:
    """Every entry stands. The game master keeps both fighters going."""
    fight, name = affray.Fight(system, seed=1), f"{system}-{entries}"
    lasting = [f"gm set {me.name} max health 1000000" for me in fight.fighters]
    fight.do("; ".join(["gm set rules max_rounds 1000000", *lasting]))
    while fight.position < entries - 1:
        refills = [
            f"gm set {me.name} {pool} {size}"
            for me in fight.fighters
            for pool, (left, size) in me.pools.items()
            if 2 * left < size and pool != "slots"
        ]
        cures = [f"gm end-effect {me.name} {each}" for me in fight.fighters for each in me.effects]
        fight.do("; ".join([*refills, *cures, "auto"]))
    fight.save(folder / "fight.json")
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
