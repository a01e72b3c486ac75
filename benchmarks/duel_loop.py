"""micle-benchmark.toml as a bare loop in plain Python: what a designer would write by hand."""

from random import Random

# speed, reduction, technique damage, technique speed, health
SHEETS = ((30, 5, 26, 30, 130), (32, 5, 23, 31, 135))


def first_side_wins(fights: int) -> float:
    random, wins = Random(1).random, 0
    for _ in range(fights):
        health, me = [sheet[4] for sheet in SHEETS], 0
        while True:
            ours, theirs = SHEETS[me], SHEETS[1 - me]
            bonus = int(random() * 10) + 1
            margin = theirs[0] + int(random() * 12) + 1 - ours[3] - bonus
            damage = ours[2] + bonus - theirs[1]
            if margin >= 30:
                damage = 0
            elif margin > 10:
                damage //= 2
            elif margin > 5:
                damage -= 10
            elif margin > 0:
                damage -= 5
            health[1 - me] -= max(0, damage)
            if health[1 - me] <= 0:
                break
            me = 1 - me
        wins += me == 0
    return wins / fights
