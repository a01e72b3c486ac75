"""Each template's exact odds, against a model of it that is written here by hand."""

from dataclasses import replace
from functools import cache
from math import comb

import pytest
from icepool import d6, d8, d10, d20

import affray
from affray.conformance import CHECKS, random_samples
from affray.conformance.exact_checks import exact_and_simulated_odds_agree
from affray.encounter.document import Document
from affray.encounter.games import system_in
from affray.encounter.loader import system_called
from affray.encounter.registry import find_example, templates
from tests.processes import command_line
from tests.staging import ROOT


def chances(die):
    return [(outcome, float(die.probability(outcome))) for outcome in die.outcomes()]


def first_side_wins(template, **changes):
    odds = affray.odds(affray.load(f"custom:{template}", changes), exact=True)
    return next(iter(odds.wins.values()))


def test_benchmark_duel():
    odds = affray.odds(ROOT / "benchmarks" / "duel-custom.toml", exact=True)
    assert (odds.engine, odds.wins["red"]) == ("compiled", pytest.approx(0.685518103867, abs=1e-12))


def test_d20():
    @cache
    def blow(is_dazzled, bonus, armour, might):
        def harm(face):
            hits = face > 1 and face + bonus >= armour
            return 2 @ d8 + might if face == 20 else d8 + might if hits else 0

        return chances((d20.lowest(2) if is_dazzled else d20).map(harm))

    @cache
    def wins(turns, marens, hers, its, extra, has_flare, dazzled):
        """`extra` is the golem's temporary health, or None before its second phase."""
        if hers <= 0 or its <= 0 or not turns:
            return its <= 0
        if not marens:
            blows = blow(dazzled, 5, 16, 2 if extra is None else 4)
            return sum(
                p * wins(turns - 1, True, hers - n, its, extra, has_flare, 0) for n, p in blows
            )
        blows = [(n, p, False) for n, p in blow(False, 6, 13, 3)]
        if has_flare:
            blows = [(n // 2 // 2, p * 0.45, False) for n, p in chances(2 @ d6)]
            blows += [(n // 2, p * 0.55, True) for n, p in chances(2 @ d6)]
        total = 0
        for harm, p, caught in blows:
            left, spare = its - max(0, harm - (extra or 0)), extra and max(0, extra - harm)
            spare = 6 if extra is None and left <= 12 else spare
            total += p * wins(turns - 1, False, hers, left, spare, False, caught)
        return total

    first = float((d20 + 2 > d20).mean() + (d20 + 2 == d20).mean() / 2)
    expected = sum(
        p * wins(12, m, 24, 24, None, True, False) for m, p in ((1, first), (0, 1 - first))
    )
    assert first_side_wins("d20", **{"rules.max_rounds": 6}) == pytest.approx(expected, abs=1e-9)


def test_2d6():
    sheets = (2, 0), (0, 1)  # grit and armour

    @cache
    def wins(me, mine, theirs):
        (grit, armour), (_, their_armour), total = sheets[me], sheets[1 - me], 0
        for roll, p in chances(2 @ d6 + grit):
            dealt = (4 if roll >= 10 else 3) - their_armour if roll >= 7 else 0
            taken = 0 if roll >= 10 else (2 if roll >= 7 else 3) - armour
            if dealt >= theirs or taken >= mine:
                total += p * ((dealt >= theirs) == (me == 0))
            else:
                total += p * wins(1 - me, theirs - dealt, mine - taken)
        return total

    assert first_side_wins("2d6") == pytest.approx(wins(0, 12, 10), abs=1e-9)


def test_pool():
    @cache
    def hits(dice):
        return [(n, comb(dice, n) * 2 ** (dice - n) / 3**dice) for n in range(dice + 1)]

    sheets = (10, 5, 2, 3, 4), (11, 3, 4, 5, 8)  # health, reflexes, skill, weapon, soak
    turns = sorted(
        [(step, 0) for step in range(50, 301, 50)] + [(s, 1) for s in range(70, 301, 70)]
    )

    @cache
    def wins(turn, lost):
        if lost[0] >= 10 or lost[1] >= 11 or turn == len(turns):
            return lost[1] >= 11
        me, total = turns[turn][1], 0
        (_, reflexes, skill, weapon, _), (_, their_reflexes, _, _, soak) = (
            sheets[me],
            sheets[1 - me],
        )
        for attack, p in hits(reflexes + skill - lost[me] // 4):
            for dodge, q in hits(their_reflexes - lost[1 - me] // 4):
                for soaked, r in hits(soak):
                    harm = max(0, weapon + attack - dodge - soaked) * (attack > dodge)
                    after = (lost[0] + harm * me, lost[1] + harm * (1 - me))
                    total += p * q * r * wins(turn + 1, after)
        return total

    assert first_side_wins("pool", **{"rules.max_rounds": 3}) == pytest.approx(wins(0, (0, 0)))


def test_percentile():
    sheets = (65, 0.5, d6 + 1, 1), (55, 0.35, d10, 2)  # fighting, parrying, weapon, armour

    @cache
    def wins(turns, me, mine, theirs):
        if mine <= 0 or not turns:
            return mine <= 0 and me == 1
        (skill, _, weapon, _), (_, parry, _, armour) = sheets[me], sheets[1 - me]
        special, plain = skill // 5 / 100 * (1 - parry), (skill - skill // 5) / 100 * (1 - parry)
        blows = [(n + 2, p * special) for n, p in chances(weapon)] + [(0, 1 - special - plain)]
        blows += [(max(0, n - armour), p * plain) for n, p in chances(weapon)]
        return sum(p * wins(turns - 1, 1 - me, theirs - harm, mine) for harm, p in blows)

    # Oda's first turn goes on closing in.
    expected = wins(19, 1, 14, 12)
    assert first_side_wins("percentile", **{"rules.max_rounds": 10}) == pytest.approx(expected)


def test_exploding():
    def at_least(die, number):
        return float(die.explode(depth=12).probability(">=", number))

    harm = 2 @ d6.explode(depth=16)

    def blow(die, guard, toughness, hurt=0):
        """The chance of each margin of damage, with -1 for none and 12 for three wounds or more."""
        raised = at_least(die, guard + 4 + hurt)
        plain = at_least(die, guard + hurt) - raised
        ways = [(n, p * plain) for n, p in chances((harm - toughness).clip(-1, 12))]
        ways += [(n, p * raised) for n, p in chances((harm + 2 - toughness).clip(-1, 12))]
        return [*ways, (-1, 1 - plain - raised)]

    def fells(hurt=0):
        return sum(p for over, p in blow(d10, 5, 7, hurt) if over == 12)

    second = sum(
        p * (fells() if over < 0 else at_least(d6, 4 + over // 4) * fells(over // 4))
        for over, p in blow(d8, 6, 6)
        if over < 12
    )
    expected = (fells() + second) / 2
    assert first_side_wins("exploding", **{"rules.max_rounds": 1}) == pytest.approx(
        expected, abs=1e-9
    )


@cache
def samples_of(template):
    return random_samples(system_called(template), at_least=3)


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize(
    "template", [name for name in templates().values() if name != "custom:map"]
)
def test_template_conforms(template, check):
    samples = samples_of(template)
    if (template, check) == ("custom:wild", exact_and_simulated_odds_agree):
        smaller = {  # as 54 cards, and so many dice that explode, take too long to solve
            "extends": "wild",
            "decks": {"cards": {"cards": 3, "shuffle_after": 3}},
            "routines": {
                "trait": {"gives": "max(d(die), wild * d6) - hurt"},
                "wound": {"rolls": {"blow": "2d6"}},
            },
        }
        system = system_in(Document("smaller", {"system": "custom", "game": smaller}))
        samples = [replace(each, system=system) for each in samples]
    check(samples)


@pytest.mark.parametrize("template", ["degrees", "wild", "squads"])
def test_team_template_is_short_and_either_side_can_win_it(template):
    rules = find_example(f"custom:{template}").read_text().partition("[[fighters]]")[0]
    odds = affray.odds(f"custom:{template}", fights=2000, seed=1)
    assert rules.count("\n") < 120
    assert min(odds.wins.values()) > 0.2
    assert odds.draw < 0.01


def test_new_writes_a_template_and_its_help_lists_them_all(tmp_path):
    assert command_line("new", "--template", "D20", "mine.toml", cwd=tmp_path).returncode == 0
    assert affray.run(tmp_path / "mine.toml", seed=1) == affray.run("custom:d20", seed=1)
    assert "flare" in command_line("systems", "mine.toml", cwd=tmp_path).stdout
    assert "Did you mean 'pool'?" in command_line("new", "--template", "pools").stderr
    assert all(name in command_line("new", "--help").stdout for name in templates())
