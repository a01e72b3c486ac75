"""The coach's prototype: a random climb over lists of tactics, through the public functions.

Run it as `hill_climb.py ENCOUNTER SIDE`. It prints the side's chance, and its own seconds.
"""

import random
import re
import sys
import time

import affray

CANDIDATES = 400
NAME, SIDE = sys.argv[1:]
lots, base = random.Random(1), affray.load(NAME)
sides = {each.name: each.side for each in affray.Fight(base, seed=1).fighters}
foes = [name for name, side in sides.items() if side != SIDE]


def commands_by_group() -> dict[str, list]:
    """The commands that ever come up, each without its target but with the target's kind."""
    seen = {re.sub(r" \d+$", "", name): set() for name in sides if name not in foes}
    longest_first = sorted(sides, key=len, reverse=True)
    for seed in range(12):
        fight = affray.Fight(base, seed=seed)
        for _ in range(80):
            if not fight.chooser:
                break
            for command in fight.choices if fight.chooser not in foes else ():
                target = next((it for it in longest_first if command.endswith(f" {it}")), None)
                kind = target and ("foe" if target in foes else "friend")
                bare = command.removesuffix(f" {target}")
                seen[re.sub(r" \d+$", "", fight.chooser)].add((bare, kind))
            fight.do(lots.choice(fight.choices) if lots.random() < 0.3 else "auto once")
    return {group: sorted(commands, key=str) for group, commands in seen.items()}


def random_line(commands: list) -> str:
    line, kind = lots.choice(commands)
    if kind == "foe":
        line += lots.choice(["", "", " strongest", " nearest", *(f" {foe}" for foe in foes)])
    if lots.random() < 0.3:
        moments = [" if health < 30%", " if health < 60%", " if health > 50%"]
        line += lots.choice(moments + [" if target.health < 40%"] * bool(kind))
    return line


def score(plan: dict, fights: int, seed: int) -> float:
    changes = {f"{group}.tactics": lines for group, lines in plan.items() if lines}
    try:
        return affray.odds(affray.load(NAME, changes), fights=fights, seed=seed, jobs=1).wins[SIDE]
    except affray.AffrayError:
        return -1


def varied(plan: dict, commands: dict) -> dict:
    new = {group: list(lines) for group, lines in plan.items()}
    group = lots.choice(list(new))
    lines, lot = new[group], lots.random()
    if lines and lot < 0.2:
        lines.pop(lots.randrange(len(lines)))
    elif lines and lot < 0.4:
        lines[lots.randrange(len(lines))] = random_line(commands[group])
    elif len(lines) < 5:
        lines.insert(lots.randint(0, len(lines)), random_line(commands[group]))
    return new


def climb() -> None:
    commands = commands_by_group()
    plan = {group: [] for group in commands}
    score(plan, 1, 1)  # which compiles
    began, best = time.process_time(), score(plan, 3000, 1)
    for _ in range(CANDIDATES):
        new = varied(plan, commands)
        if score(new, 300, 1) >= best - 0.04:
            wins = score(new, 3000, 1)
            is_shorter = sum(map(len, new.values())) < sum(map(len, plan.values()))
            if wins > best + 0.003 or (wins >= best and is_shorter):
                plan, best = new, wins
        if best > 0.998:
            break
    print(score(plan, 20_000, 99), time.process_time() - began)


climb()
