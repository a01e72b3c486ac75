"""The default tactics, the coach and `best`, each against the tactics of the first release."""

import subprocess
import tempfile
import time
import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import mean

from baseline import GAMES, seated, team
from baseline.random_teams import close_fights
from clones import HERE, RELEASE, Clone
from measuring import show

import affray

RANDOM_FIGHTS, UNTUNED_SEED = 40, 1  # the tactics were tuned on the fights of seed 0
COACHED = {
    "celestial": ("wardens", "bandits"),
    "micle": ("heroes", "raiders"),
    "realms": ("party",),
}
SEARCHED_FIGHTS, EFFORT, SMALL_EFFORT = 300, 150, 30


def seats(tables: dict) -> Iterator[tuple[str, list[str]]]:
    """Each side, with the others."""
    sides = list(dict.fromkeys(fighter["side"] for fighter in tables["fighters"]))
    return ((side, [other for other in sides if other != side]) for side in sides)


def old_and_new(tables: dict, fights: int) -> Iterator[tuple[str, float, float]]:
    """Each side's chance by its old tactic and by its new one, against the old."""
    for side, others in seats(tables):
        both = seated(tables, side, *others), seated(tables, *others)
        yield side, *(affray.odds(each, fights=fights, seed=1).wins[side] for each in both)


def defaults() -> None:
    rows, gains = [("Fight", "Side", "As it was", "Now", "Gain")], []
    for game in GAMES:
        for side, old, new in old_and_new(team(game), 20_000):
            gains.append(100 * (new - old))
            rows.append((f"`{game}:team`", side, f"{old:.0%}", f"{new:.0%}", f"{gains[-1]:z.1f}"))
    show("The default tactics", *rows, ("on average", "", "", "", f"{mean(gains):.1f}"))
    rows = [("Random fights of", "Seats", "Mean gain", "Gain over 3", "Lose over 3", "Worst")]
    for game in GAMES:
        fights = islice(close_fights(game, UNTUNED_SEED), RANDOM_FIGHTS)
        gains = [100 * (new - old) for it in fights for _, old, new in old_and_new(it, 4000)]
        counts = sum(gain > 3 for gain in gains), sum(gain < -3 for gain in gains)
        figures = len(gains), f"{mean(gains):.1f}", *counts, f"{min(gains):.0f}"
        rows.append((f"`{game}`", *map(str, figures)))
    show("The default tactics, in fights that they were not tuned on", *rows)


def plans() -> None:
    rows = [("`odds`", "Plans told", "Time, against the same fights without plans")]
    for name in (*(f"{game}:team" for game in GAMES), "celestial:evening", "srd5:team"):
        encounter = affray.load(name)
        affray.odds(encounter, fights=1)
        began, odds = time.process_time(), affray.odds(encounter, seed=1)
        between = time.process_time()
        affray.odds(encounter, fights=odds.fights, seed=1)
        ratio = (between - began) / (time.process_time() - between)
        rows.append((f"`{name}`", str(len(odds.plans)), f"{ratio:.2f}"))
    show("Trying other plans", *rows)


def coach(release: Clone) -> None:
    rows, times = [("Fight", "Side", "Prototype", "`coach`", "Most lines", "Share of its time")], []
    for game, sides in COACHED.items():
        for side, others in (seat for seat in seats(team(game)) if seat[0] in sides):
            command = [
                release.python,
                "-P",
                HERE / "baseline" / "hill_climb.py",
                f"{game}:team",
                side,
            ]
            wins, theirs = map(
                float, subprocess.check_output(command, env=release.environment).split()
            )
            began, plan = (
                time.process_time(),
                affray.coach(seated(team(game), *others), side, seed=1),
            )
            times.append((time.process_time() - began, theirs))
            figures = f"{wins:.1%}", f"{plan.wins[side]:.1%}", max(map(len, plan.tactics.values()))
            rows.append(
                (f"`{game}:team`", side, *map(str, figures), f"{times[-1][0] / theirs:.2f}")
            )
    ours, theirs = map(sum, zip(*times, strict=True))
    show("The coach", *rows, ("in all", "", "", "", "", f"{ours / theirs:.2f}"))


def best(release: Clone) -> None:
    heading = (
        "Default",
        f"Effort {SMALL_EFFORT}",
        f"Effort {EFFORT}",
        "First release's",
        "Times as fast",
    )
    rows = [("Fight", "Side", *heading)]
    for game in GAMES:
        for side, others in seats(team(game)):
            changes, how = {f"{side}.tactics": "best"}, {"fights": SEARCHED_FIGHTS}
            old = release.odds(f"{game}:team", changes, effort=EFFORT, **how)
            usual = affray.odds(seated(team(game), *others), seed=1, **how)
            searched = seated(team(game), *others, changes=changes)
            small, new = (
                affray.odds(searched, effort=effort, seed=1, jobs=1, **how)
                for effort in (SMALL_EFFORT, EFFORT)
            )
            wins = (f"{it[side]:.0%}" for it in (usual.wins, small.wins, new.wins, old["wins"]))
            rows.append((f"`{game}:team`", side, *wins, f"{old['seconds'] / new.seconds:.0f}"))
    show(f"`best` in team fights, over {SEARCHED_FIGHTS} in each seat", *rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore", affray.Notice)
    defaults()
    plans()
    with tempfile.TemporaryDirectory() as folder:
        first = Clone(RELEASE, Path(folder))
        first.seconds("systems")  # which installs it
        coach(first)
        first.start_answering()
        best(first)
        first.process.communicate()
