"""What ten times the work costs, as ratios of processor time and of memory in one run.

python benchmarks/scaling.py [series] [log] [crowd]

Starting Python and compiling are left out, as they would hide the growth.
"""

import gc
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from maps import two_teams
from measuring import SYSTEMS, show

import affray
from affray.analysis.simulate.simulator import SIMULATION, Simulator
from affray.analysis.simulate.tally import Tally, count_fight
from affray.encounter.encounter import opening_of
from affray.encounter.tables import tables_of
from affray.engine.copies import Checkpoint
from affray.engine.flow import act, advance, begin
from affray.engine.tactics import choose
from affray.fight import record_of, view_of
from affray.referee.storage.database import Store

Task = Callable[[], object]

STAGES, ENTRIES, FIGHTERS = (5, 50), (200, 2_000), (20, 200)  # 50 and 200 are the limits
PARTIES = 5_000
# How many fights each game plays, in the small crowd and in the large.
FIGHTS = dict.fromkeys(SYSTEMS, (300, 8)) | {"custom": (60, 2), "srd5": (30, 1)}
MOST_GROWTH, MOST_GROWTH_A_TURN = 12, 10


def least_seconds(tasks: Sequence[Task], tries: int) -> list[float]:
    """Each task's processor time. They take turns, so that a slow spell falls on all alike."""
    least = [float("inf")] * len(tasks)
    for _ in range(tries):
        for index, task in enumerate(tasks):
            gc.collect()
            began = time.process_time()
            task()
            least[index] = min(least[index], time.process_time() - began)
    return least


def peak_bytes(task: Task) -> int:
    """The most that a task holds at once, in Python or in a kernel's lists."""
    gc.collect()
    tracemalloc.start()
    task()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth(title: str, tasks: Sequence[Task], tries: int) -> tuple[str, ...]:
    """A row that compares a small task with one of ten times its size."""
    seconds, peaks = least_seconds(tasks, tries), list(map(peak_bytes, tasks))
    slower, bigger = seconds[1] / seconds[0], peaks[1] / peaks[0]
    return (
        title,
        " → ".join(f"{1e3 * each:,.0f}" for each in seconds),
        f"{slower:.1f}",
        " → ".join(f"{each / 1e6:.1f}" for each in peaks),
        f"{bigger:.1f}",
        "met" if max(slower, bigger) <= MOST_GROWTH else "missed",
    )


def show_growth(title: str, *rows: tuple[str, ...]) -> None:
    show(title, ("", "ms", "Ratio", "Peak MB", "Ratio", f"At most {MOST_GROWTH}"), *rows)


def long_series(stages: int) -> dict[str, Any]:
    """Four fights and a rest, over and over, for a party that is too tough to lose any."""
    tables = tables_of(affray.load("celestial:evening"))
    fight = {"fighters": tables["stages"][0]["fighters"][-2:]}
    day = [fight, fight, {"rest": "short"}, fight, fight]
    party = [sheet | {"health": 100_000} for sheet in tables["fighters"]]
    return tables | {"fighters": party, "stages": day * (stages // len(day))}


def series() -> None:
    def simulate(tables: dict[str, Any]) -> None:
        odds = affray.odds(affray.load(tables), fights=PARTIES, seed=1, jobs=1)
        if odds.stages[-1].reached < 0.99:
            sys.exit("Too few parties reach the last stage for this to measure it.")

    tasks = [partial(simulate, long_series(stages)) for stages in STAGES]
    tasks[0]()  # which compiles
    show_growth(
        "A series of {} stages, and of {}".format(*STAGES),
        growth("loading it", [partial(affray.load, long_series(each)) for each in STAGES], 5),
        growth(f"loading it, and simulating {PARTIES:,} parties", tasks, 3),
    )


def long_fight(system: str, entries: int) -> affray.Fight:
    """Every entry stands. The game master keeps both fighters going."""
    fight = affray.Fight(system, seed=1)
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
    return fight


def log() -> None:
    def with_fight(task: Callable[[affray.Fight, Path], object], database: Path) -> None:
        with Store(database) as store:
            task(view_of(affray.Fight, store.open("long")[1], "long"), database)

    def move(fight: affray.Fight, _: Path) -> None:
        fight.do("auto")
        fight.do("undo")

    def export(fight: affray.Fight, database: Path) -> None:
        fight.save(database.with_suffix(".json"))

    def verify(database: Path) -> None:
        if not affray.verify(database.with_suffix(".json")).ok:
            sys.exit("The fight does not replay.")

    kinds = {
        "opening it": (partial(with_fight, lambda fight, _: fight.fighters), 9),
        "exporting it": (partial(with_fight, export), 2),
        "verifying the export": (verify, 2),
        "opening it, making a move and undoing that": (partial(with_fight, move), 9),
    }
    with tempfile.TemporaryDirectory() as folder:
        databases = [Path(folder, f"{entries}.db") for entries in ENTRIES]
        for entries, database in zip(ENTRIES, databases, strict=True):
            with Store(database) as store:
                store.save("long", record_of(long_fight("micle", entries)))
        rows = [
            growth(title, [partial(task, each) for each in databases], tries)
            for title, (task, tries) in kinds.items()
        ]
    show_growth("A saved fight of {:,} entries, and of {:,}".format(*ENTRIES), *rows)


def play_counting_turns(opening: Checkpoint[Any], tally: Tally, first: int, count: int) -> None:
    """As `play_fights`, but the tally's `actions` are the turns in which anyone chose."""
    for number in range(first, first + count):
        fight = opening.restore()
        fight.dice.start_fight(number)
        begin(fight)
        turns = 0
        while advance(fight):
            turns += fight.choices_made == 0
            act(fight, choose(fight))
        count_fight(tally, fight, number, turns)


class TurnCounter(Simulator):
    routine = SIMULATION._replace(function=play_counting_turns)


def seconds_a_turn(system: str) -> list[float]:
    """For each size of crowd, on one map of 40 by 40 cells."""
    tasks, turns = [], []
    for size, fights in zip(FIGHTERS, FIGHTS[system], strict=True):
        simulator = TurnCounter(opening_of(affray.load(two_teams(system, 2, size))), seed=1)
        tasks.append(partial(simulator.play, range(fights)))
        turns.append(tasks[-1]().actions)  # which also works out the map's walks
    return [seconds / count for seconds, count in zip(least_seconds(tasks, 3), turns, strict=True)]


def crowd() -> None:
    rows = [("", "Microseconds a turn", "Ratio", f"At most {MOST_GROWTH_A_TURN}")]
    for system in FIGHTS:
        few, many = seconds_a_turn(system)
        verdict = "met" if many / few <= MOST_GROWTH_A_TURN else "missed"
        figures = f"{1e6 * few:.1f} → {1e6 * many:.1f}", f"{many / few:.1f}"
        rows.append((f"`{system}`", *figures, verdict))
    show("A simulated turn on a map with {} fighters, and with {}".format(*FIGHTERS), *rows)


if __name__ == "__main__":
    for part in (series, log, crowd):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
