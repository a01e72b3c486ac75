"""The odds of a series, against a separate recurrence and against the referee."""

import re
from fractions import Fraction
from functools import cache

import pytest

import affray
from affray.analysis.lab.targets import read_targets
from affray.encounter.tables import tables_of
from tests.series import fight, fixed_evening, two_duels
from tests.staging import SYSTEMS


@cache
def duel(mine, theirs, is_my_turn):
    """The chance of winning with each amount of health. Half of all swings deal 1 to 3."""
    if mine <= 0 or theirs <= 0:
        return {mine: Fraction(1)} if mine > 0 else {}
    found = {}
    # Of two who swing until one hits, the first does so 2 times in 3.
    for it_is_me, share in ((is_my_turn, Fraction(2, 3)), (not is_my_turn, Fraction(1, 3))):
        for harm in (1, 2, 3):
            after = (mine, theirs - harm) if it_is_me else (mine - harm, theirs)
            for health, chance in duel(*after, not it_is_me).items():
                found[health] = found.get(health, 0) + share * chance / 3
    return found


@pytest.mark.parametrize("healing", [[0], [1, 2]], ids=["no rest", "a rest that rolls"])
def test_two_duels_have_the_odds_of_the_recurrence(healing):
    first = duel(7, 3, True)
    rested = [
        (min(7, left + more), p / len(healing)) for left, p in first.items() for more in healing
    ]
    second = [(left, p * q) for start, p in rested for left, q in duel(start, 4, False).items()]
    reached, through = sum(first.values()), sum(p for _, p in second)
    series = two_duels(*[{"rest": "short"}] * any(healing))

    odds = affray.odds(series, exact=True)
    gate, keep = odds.stages
    assert odds.engine == "compiled"
    assert odds.wins == pytest.approx(
        {"party": through, "foes": 1 - reached, "ogres": reached - through}
    )
    assert (gate.reached, keep.reached) == pytest.approx((1, reached))
    assert keep.wins["party"] == pytest.approx(through / reached)
    assert gate.after[0].health == pytest.approx(sum(h * p for h, p in first.items()) / reached)
    assert keep.before[0].health == pytest.approx(sum(h * p for h, p in rested) / reached)
    assert odds.fighters[0].health == pytest.approx(sum(h * p for h, p in second))
    assert odds.fighters[0].falls == odds.casualties["party"] == pytest.approx(1 - through)
    assert odds.drops == odds.deaths == pytest.approx({"party": 1 - through})

    sampled = affray.odds(series, fights=200_000, seed=1)
    assert sampled.wins == pytest.approx(odds.wins, abs=2 * sampled.error)
    assert sampled.stages[1].before[0].health == pytest.approx(keep.before[0].health, abs=0.03)


def test_initiative_that_is_rolled_counts_each_arriving_party_once():
    series = two_duels({"rest": "short"})
    series["game"] = series["game"] | {"turns": {"order": "1d4"}}
    exact, sampled = affray.odds(series, exact=True), affray.odds(series, fights=200_000, seed=1)
    assert exact.stages[1].before[0].standing == pytest.approx(1)
    assert exact.stages[1].before[0].health == pytest.approx(
        sampled.stages[1].before[0].health, abs=0.03
    )


def party_of(members):
    return [
        (me.name, me.health, {k: v for k, v in me.pools.items() if k == "mana"}) for me in members
    ]


@pytest.mark.parametrize("rests", [[], ["short"], ["long"]])
@pytest.mark.parametrize(
    "how", [{"exact": True}, {"fights": 3}, {"fights": 3, "engine": "interpreted"}]
)
def test_the_referee_and_the_odds_carry_the_same_state_over(rests, how):
    series = fixed_evening(*({"rest": kind} for kind in rests))
    odds, table = affray.odds(series, **how), affray.Fight(series)
    for stage in odds.stages:
        assert party_of(table.fighters[:2]) == party_of(stage.before)
        while table.chooser:
            table.do()
        assert party_of(table.fighters[:2]) == party_of(stage.after)
        if stage is not odds.stages[-1]:
            table.next()
    assert party_of(affray.run(series).fighters[:2]) == party_of(odds.stages[-1].after)


def two_stages_of(example):
    """An example's first side, against its second twice over, with rests between."""
    tables = tables_of(affray.load(example))
    party = [me for me in tables["fighters"] if me["side"] == tables["fighters"][0]["side"]]
    foes = [me for me in tables["fighters"] if me not in party][:1]
    stages = [{"fighters": foes}, {"rest": "short"}, {"fighters": foes}, {"rest": "long"}]
    return tables | {"fighters": party, "stages": [*stages, {"fighters": foes}]}


@pytest.mark.parametrize("example", [*(f"{name}:team" for name in SYSTEMS), "custom:d20"])
def test_both_engines_play_the_same_series_in_every_game(example):
    series = affray.load(two_stages_of(example))
    compiled, interpreted = (
        affray.odds(series, fights=8, seed=2, engine=engine)
        for engine in ("compiled", "interpreted")
    )
    assert compiled.engine == "compiled"
    assert compiled.stages[1].reached
    assert (compiled.stages, compiled.fighters) == (interpreted.stages, interpreted.fighters)
    assert (compiled.drops, compiled.deaths) == (interpreted.drops, interpreted.deaths)
    assert tables_of(affray.load(tables_of(series))) == tables_of(series)


def test_any_number_of_threads_gives_the_same_odds():
    one, two = (affray.odds(two_duels(), fights=900_000, seed=4, jobs=jobs) for jobs in (1, 2))
    assert one.stages == two.stages


def test_a_fight_that_nobody_reaches_is_listed_with_no_figures():
    series = fixed_evening()
    series["stages"][0]["fighters"][0] |= {"health": 900, "might": 50}
    for odds in (affray.odds(series), affray.odds(series, fights=5)):
        assert (odds.wins["party"], odds.stages[1].reached, odds.stages[1].after) == (0, 0, [])
        assert "fails most often at Gate" in str(odds)
        assert "Keep" in odds.to_csv()


def test_tactics_can_keep_something_for_the_last_fight():
    series = fixed_evening()
    series["fighters"][0]["tactics"] = ["bolt if fights left = 0", "strike"]
    gate, keep = affray.odds(series).stages
    assert (gate.after[0].pools["mana"], keep.after[0].pools["mana"]) == ((6, 6), (0, 6))


def test_a_tactic_is_idle_only_if_it_is_so_in_every_fight():
    odds = affray.odds(two_duels(tactics=["swing Ogre", "end if health > 99"]), fights=50, seed=1)
    assert odds.notes == ["`end if health > 99` was never legal for Ada."]


def test_a_halt_in_a_later_fight_is_explained():
    series = fixed_evening()
    series["game"] = series["game"] | {
        "triggers": {"oops": {"on": "start", "heal": "1 / fights_left"}}
    }
    with pytest.raises(affray.AffrayError, match=r"oops\.heal.*zero"):
        affray.odds(series, fights=10)


def test_the_lab_takes_a_series(tmp_path):
    swept = affray.sweep(two_duels(), ["Keep.Ogre.health=2,4"])
    assert swept.points[1].odds.wins == pytest.approx(affray.odds(two_duels()).wins)
    assert swept.points[0].odds.wins["party"] > swept.points[1].odds.wins["party"]
    tuned = affray.tune(two_duels(), ["Ogre.health=1..12"], ["party=50%"])
    at = {
        n: affray.odds(affray.load(two_duels(), tuned.values | {"Ogre.health": n}))
        for n in (4, 5, 6)
    }
    assert tuned.values["Ogre.health"] == min(at, key=lambda n: abs(at[n].wins["party"] - 0.5))
    assert {each.fighter for each in affray.weigh(two_duels()).stats} == {"Ada", "Rat", "Ogre"}


@pytest.mark.parametrize("verb", [affray.solve, affray.audit, affray.report, affray.matchups])
def test_what_takes_one_fight_refuses_a_series(verb):
    with pytest.raises(affray.AffrayError, match="is a series"):
        verb(two_duels())


def test_best_play_is_refused():
    with pytest.raises(affray.AffrayError, match="best play looks at one fight"):
        affray.odds(two_duels(tactics="best"))


def test_the_odds_of_a_refereed_series_count_the_fights_to_come():
    table = affray.Fight(two_duels())
    assert affray.odds(table).wins == pytest.approx(affray.odds(two_duels()).wins)
    table.do("gm damage Ada 3; gm damage Rat 3")
    assert affray.odds(table).wins["party"] == pytest.approx(sum(duel(4, 4, False).values()))


def test_a_series_can_have_a_map_for_only_some_fights():
    series = fixed_evening()
    series["stages"][1] |= {"map": {"size": [4, 3]}, "at": ["A1", "A2"]}
    on_the_line = affray.odds(fixed_evening(), fights=1, engine="interpreted")
    assert affray.odds(series, fights=1, engine="interpreted").stages == on_the_line.stages


def test_drops_and_deaths_cover_every_fight():
    """Bo can drop in either fight, with a chance of 1 in 2, and 1 drop in 3 is a death."""
    cut = {"uses": 1, "rolls": {"die": "1d6"}, "outcomes": [{"if": "die > 3", "damage": "die"}]}
    game = {
        "stats": {"health": 1, "first": 0},
        "turns": {"order": "first"},
        "down": "excess < 5",
        "actions": {"cut": cut, "slay": {"damage": 99}},
        "rests": {"short": {"heal": 1}},
    }
    party = [
        {"name": "Ada", "side": "party", "health": 50, "tactics": ["slay"]},
        {"name": "Bo", "side": "party", "tactics": ["end"]},
    ]
    rat = {"name": "Rat", "first": 1, "tactics": ["cut Bo", "end"]}
    ally = {"name": "Guide", "side": "party", "tactics": ["end"]}
    bat = rat | {"name": "Bat", "tactics": ["slay Guide", "end"]}
    stages = [fight("Gate", rat), {"rest": "short"}, fight("Keep", rat, ally, bat)]
    series = {"system": "custom", "game": game, "fighters": party, "stages": stages}
    expected = 1 - (1 / 2) ** 2, 1 - (5 / 6) ** 2

    for how, margin in (({"exact": True}, 1e-9), ({"fights": 300, "seed": 1}, 0.07)):
        odds = affray.odds(series, engine="interpreted", **how)
        ada, bo, *_ = odds.fighters
        assert (odds.drops["party"], odds.deaths["party"]) == pytest.approx(expected, abs=margin)
        assert (bo.drops, bo.dies) == pytest.approx((odds.drops["party"], odds.deaths["party"]))
        assert (ada.drops, ada.dies, list(odds.deaths)) == (0, 0, ["party"])
        assert re.search(rf"anyone of the party +{bo.drops:.1%} +{bo.dies:.1%}", str(odds))
    (target,) = read_targets(affray.load(series), ["party.dies=5%"])
    assert target.found_in(odds) == odds.deaths["party"]
