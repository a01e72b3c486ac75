from dataclasses import dataclass

import pytest

import affray
from affray.analysis.paths import PathDice, losses
from affray.dice.sources import DiceSource
from affray.engine.actions import Action
from affray.engine.flow import act
from affray.systems.micle.commands import Verb
from tests.analysis.test_odds import DUEL, EXACT
from tests.staging import (
    DATA,
    adaptation,
    celestial_tables,
    micle,
    micle_tables,
    realms,
    realms_tables,
)


@pytest.mark.parametrize(("name", "changes", "chance"), EXACT)
def test_exact_odds_agree_with_a_separate_programs(name, changes, chance):
    odds = affray.odds(affray.load(DATA / f"{name}.toml", changes), exact=True)
    close = 5e-7 if changes else 1e-9  # the variations are known to six places
    assert list(odds.wins.values()) == pytest.approx([chance, 1 - chance], abs=close)
    assert (odds.method, odds.error, odds.draw, odds.fights) == ("exact", 0, 0, 0)
    assert sum(odds.lengths.values()) == pytest.approx(1)


def test_plain_odds_are_exact_where_that_is_cheap_and_say_which():
    assert "Exact, over every roll" in str(affray.odds(DUEL))
    assert "simulated fights" in str(affray.odds("micle:team"))


def one_hit_in_ten(**rules):
    """A hits on a 10 and then wins; B only stands there."""
    target = {"health": 1, "shield": True, "trainings": {"shield": 8}, "tactics": ["end"]}
    return celestial_tables({"tactics": ["attack", "end"]}, target, **rules)


@pytest.mark.parametrize("engine", ["compiled", "interpreted"])
@pytest.mark.parametrize("rounds", [1, 2, 7, 1000])
def test_cycle_of_misses_is_cut_at_max_rounds(rounds, engine):
    odds = affray.odds(one_hit_in_ten(max_rounds=rounds), exact=True, engine=engine)
    assert (odds.engine, odds.draw) == (engine, pytest.approx(0.9**rounds, abs=1e-12))
    assert odds.rounds == pytest.approx((1 - 0.9**rounds) / 0.1)
    assert odds.lengths[1] == pytest.approx(0.1 if rounds > 1 else 1)
    b = odds.fighters[1]
    assert (b.falls, b.taken, b.health) == pytest.approx((1 - odds.draw, 1 - odds.draw, odds.draw))


def test_what_can_never_end_is_a_draw_even_with_a_million_rounds():
    tables = micle_tables(*[{"stamina": 2, "energy": 0}] * 2, max_rounds=1_000_000)
    odds = affray.odds(tables, exact=True)
    assert (odds.draw, odds.rounds) == (1, pytest.approx(1_000_000))
    assert "melee needs 1 stamina" in str(odds)


def test_healing_teams_and_random_tactics_agree_with_simulation():
    mend = {"health": 6, "tactics": "random", "movement": 0, "strength": 0, "trainings": {}}
    healer = mend | {"channels": [{"name": "Mend", "heal": "d2"}]}
    tables = celestial_tables(healer, mend | {"count": 2, "health": 2}, max_rounds=30)
    exact, simulated = affray.odds(tables, exact=True), affray.odds(tables, fights=300_000, seed=1)
    assert exact.wins == pytest.approx(simulated.wins, abs=0.004)
    assert exact.rounds == pytest.approx(simulated.rounds, rel=0.01)
    for ours, theirs in zip(exact.fighters, simulated.fighters, strict=True):
        assert (ours.dealt, ours.health) == pytest.approx((theirs.dealt, theirs.health), abs=0.03)


def test_both_engines_solve_alike_and_lists_may_outgrow_their_room():
    volley = {"name": "V", "damage": 30, "speed": 99, "projectiles": 6}
    tables = micle_tables({"techniques": [volley]}, {"tactics": ["take", "end"]})
    compiled, interpreted = (
        affray.odds(tables, exact=True, engine=e) for e in ("compiled", "interpreted")
    )
    assert compiled.lengths == pytest.approx(interpreted.lengths)
    assert compiled.fighters[1].taken == pytest.approx(120)


def test_fighters_with_no_turns_draw():
    assert affray.odds(realms_tables({"slots": 0}, {"slots": 0}), exact=True).draw == 1


@dataclass
class FaceByFace(PathDice):
    """The slow, obvious way."""

    die, total, successes = DiceSource.die, DiceSource.total, DiceSource.successes
    die_for, settles_contests = DiceSource.die_for, DiceSource.settles_contests


SMALL = {"class": "fighter", "abilities": {"DEX": 3}, "weapon": {"name": "x", "damage": "2d2"}}


@pytest.mark.parametrize("decided", [False, True])
@pytest.mark.parametrize("foe", [{"DEX": 2}, {"DEX": 2, "CON": 11}, {"DEX": 0}])
def test_whole_draws_of_contests_and_advantage_equal_face_by_face(foe, decided):
    sheet = SMALL | {"skills": ["decider"], "conditions": [{"name": "x", "hit": -1}]}
    fight = realms(sheet, {"abilities": foe, "slots": 0})
    if decided:
        fight.play("use Decider")
    assert fight.losses("attack B") == fight.losses("attack B", FaceByFace())


@pytest.mark.parametrize("speed", [0, 10, 15, 20, 25, 45])
@pytest.mark.parametrize("rules", [{}, {"minor_margin": 20}, {"dodge_dice": [1]}])
def test_a_dodge_by_its_outcomes_equals_face_by_face(speed, rules):
    fight = micle({}, {"speed": speed}, **rules)
    fight.play("blast; end")
    by_outcomes, by_faces = (
        losses(fight.state, 1, lambda it: act(it, Action(Verb.DODGE)), dice)
        for dice in (PathDice(), FaceByFace())
    )
    assert by_outcomes == pytest.approx(by_faces)


def test_faces_with_one_outcome_are_one_path():
    dice, paths = PathDice(), []
    while not paths or dice.next_path():
        paths.append((dice.die_for(lambda face: face in (3, 4, 5), 8), dice.face(2), dice.chance))
    shares = (1, 2), (3, 3), (6, 3)
    assert paths == [(face, coin, share / 16) for face, share in shares for coin in (1, 2)]


def test_whole_draws_of_pools_equal_face_by_face():
    fight = adaptation({"specialties": ["brawl"]}, die=3, difficulty=2, damage_difficulty=3)
    assert fight.losses("use Jab B") == fight.losses("use Jab B", FaceByFace())
