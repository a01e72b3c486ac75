"""Four a side, on the line and on maps of two sizes, as ratios in one run.

python benchmarks/maps.py [SYSTEM ...]
"""

import sys
import time
from typing import Any

import affray
from affray.encounter.tables import tables_of

FIGHTS, TRIES = 10_000, 3
SYSTEMS = "micle", "celestial", "adaptation", "realms", "custom"
# A hall with pillars, a wall and rubble. The large map is five by five of them.
HALL = [
    "....................",
    "....................",
    "...#............#...",
    ".........~~.........",
    ".........~~.........",
    "......#......#......",
    "....................",
    "..........#.........",
    "..........#.........",
    "....~~....#.........",
    "....~~........~~....",
    "..............~~....",
    ".........#..........",
    ".........#..........",
    "......#..#...#......",
    "....................",
    "....................",
    "...#......~~....#...",
    "..........~~........",
    "....................",
]


def two_teams(system: str, halls: int, size: int = 8) -> dict[str, Any]:
    """Two like teams from the game's example, at opposite edges; with no halls, 95 apart."""
    tables = tables_of(affray.load(f"{system}:map"))
    names = (sheet["name"].rstrip("0123456789 ") for sheet in tables["fighters"])
    kinds = list(dict(zip(names, tables["fighters"], strict=True)).values())
    fighters = []
    for index in range(size):
        sheet = kinds[index // 2 % len(kinds)]
        own = {"name": f"Fighter {index}", "side": "ab"[index % 2]}
        own |= {} if halls else {"position": 95 * (index % 2)}
        fighters.append(
            {k: v for k, v in sheet.items() if k not in ("at", "position", "tactics")} | own
        )
    del tables["map"]
    if system == "micle":  # or like teams run out of stamina together, and the fight drags on
        tables["rules"]["basic_drain"] = 0
    ground = {"map": {"rows": [row * halls for row in HALL] * halls}} if halls else {}
    return tables | ground | {"fighters": fighters}


def measure(tables: dict[str, Any]) -> tuple[float, float]:
    """The seconds for one fight and for one turn, at the best of several tries."""
    encounter, best = affray.load(tables), float("inf")
    for _ in range(TRIES):
        start = time.process_time()
        affray.odds(encounter, fights=FIGHTS, seed=1, jobs=1)
        best = min(best, time.process_time() - start)
    turns = [len(affray.run(encounter, seed=seed).turns) for seed in range(5)]
    return best / FIGHTS, best / FIGHTS / (sum(turns) / len(turns))


def main(systems: list[str]) -> None:
    headings = "Fights a second on the line", "20 by 20, times as fast", "100 by 100, cost a turn"
    print(f"| System | {' | '.join(headings)} |\n| --- | --- | --- | --- |")
    for system in systems:
        line, small, large = (measure(two_teams(system, halls)) for halls in (0, 1, 5))
        figures = f"{1 / line[0]:,.0f}", f"{line[0] / small[0]:.2f}", f"{large[1] / small[1]:.2f}"
        print(f"| `{system}` | {' | '.join(figures)} |")


if __name__ == "__main__":
    main(sys.argv[1:] or list(SYSTEMS))
