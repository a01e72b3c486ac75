from dataclasses import replace
from itertools import chain

import pytest

import affray
from affray.analysis.best.solver import SolvedGame
from affray.analysis.exact.solver import PATHS_AT_A_TIME, Budget, TooBigError
from affray.analysis.options import switch_to_best_play
from affray.analysis.paths import outcomes
from affray.analysis.progress import Progress
from affray.conformance import random_samples
from affray.encounter.encounter import opening_of, with_opening
from affray.encounter.registry import find_system
from affray.engine.copies import state_key
from affray.engine.flow import act, advance, begin, chooser
from affray.engine.legality import choices
from affray.engine.tactics import choose
from tests.sparring import moves, sparring
from tests.staging import SYSTEMS, micle_tables

BOTH_BEST = {"red.tactics": "best", "blue.tactics": "best"}


def expectiminimax(fight, held, known):
    """The first side's chance to win less its chance to lose, by trying everything."""
    if fight.over:
        return {0: 1, 1: -1}.get(fight.result, 0)
    key = state_key(fight), fight.round

    def after(step):
        ways = outcomes(fight, lambda copy: (step(copy), advance(copy)))
        return sum(chance * expectiminimax(later, held, known) for chance, later in list(ways))

    if key not in known:
        if fight.round == 0:
            known[key] = after(lambda copy: (begin(copy), copy.order.expect_no_latecomers()))
        elif (me := chooser(fight)).side == held:
            known[key] = after(lambda copy: act(copy, choose(copy)))
        else:
            legal = {*choices(fight), fight.system.tactic(fight, me)}
            values = [after(lambda copy, action=action: act(copy, action)) for action in legal]
            known[key] = max(values) if me.side == 0 else min(values)
    return known[key]


def tiny_fights(system):
    """Seeded duels, close together and badly wounded, that are small enough for the slow way."""
    batches = (random_samples(find_system(system), seed, at_least=50) for seed in range(7, 27))
    for sample in chain.from_iterable(batches):
        first, second = sample.tables["fighters"][:2]
        rules = sample.tables["rules"] | {"max_rounds": 1 + sample.seed % 3, "line_margin": 0}
        near = [first | {"position": 0, "tactics": []}, second | {"position": 0, "tactics": []}]
        try:
            encounter = sample.load(fighters=near, rules=rules)
        except affray.AffrayError:  # a sheet leans on a stat that only the others bring
            continue
        fight = opening_of(encounter)
        for me in fight.fighters:
            me.health = 1 + me.max_health // (3 + sample.seed % 5)
        encounter = with_opening(encounter, fight)
        switch_to_best_play(fight := opening_of(encounter))
        try:
            paths = SolvedGame(
                fight, "compiled", Budget(10**8, 1), Progress()
            ).solution.summary.paths
        except TooBigError:
            continue
        if 20 < paths < 3000:
            yield encounter


@pytest.mark.parametrize("system", SYSTEMS)
def test_solve_equals_a_slow_expectiminimax(system, monkeypatch):
    monkeypatch.setitem(PATHS_AT_A_TIME, "compiled", 6000)  # so a big fight is dropped quickly
    values = set()
    for count, encounter in enumerate(tiny_fights(system), 1):
        for held, against in ((-1, None), (1, encounter.sides[1])):
            expected = expectiminimax(opening_of(encounter), held, {})
            solved = affray.solve(encounter, against=against)
            assert solved.value == pytest.approx(expected, abs=1e-9)
            assert sum(solved.wins.values()) + solved.draw == pytest.approx(1)
            values.add(round(expected, 6))
        if count >= 5 and len(values - {-1, 0, 1}) >= 4:  # enough in which the dice matter
            break
    assert len(values - {-1, 0, 1}) >= 4


@pytest.mark.parametrize("system", SYSTEMS)
def test_simulating_the_solved_policy_gives_the_solved_value(system):
    encounter = affray.load(f"{system}:gambit", BOTH_BEST)
    exact, played = affray.odds(encounter), affray.odds(encounter, fights=40_000, seed=1)
    assert (exact.method, played.method) == ("exact", "simulated")
    assert played.wins == pytest.approx(exact.wins, abs=2 * played.error)
    assert played.rounds == pytest.approx(exact.rounds, rel=0.02)
    for ours, theirs in zip(played.fighters, exact.fighters, strict=True):
        assert (ours.dealt, ours.health) == pytest.approx((theirs.dealt, theirs.health), rel=0.05)


@pytest.mark.parametrize("system", SYSTEMS)
def test_gambit_has_real_choices(system):
    best = affray.solve(f"{system}:gambit", against="blue")
    assert best.wins["red"] - best.tactics.wins["red"] >= 0.03
    assert best.tactics.wins == pytest.approx(affray.odds(f"{system}:gambit").wins, abs=1e-9)
    habits = affray.solve(f"{system}:gambit").actions
    assert len({habit.command for habit in habits if habit.times > 0.1}) >= 3


@pytest.mark.parametrize("rounds", [1, 2, 3, 1000])
def test_best_in_one_seat_is_the_best_reply_with_the_time_that_is_left(rounds):
    limit = {"rules.max_rounds": rounds}
    reply = affray.solve(affray.load("celestial:gambit", limit), against="blue")
    seated = affray.load("celestial:gambit", limit | {"red.tactics": "best"})
    played = affray.odds(seated, fights=40_000, seed=2)
    assert affray.odds(seated).wins == pytest.approx(reply.wins, abs=1e-12)
    assert played.wins == pytest.approx(reply.wins, abs=2 * played.error)


def test_opening_choices_add_up_to_the_value():
    best = affray.solve(affray.load("realms:gambit", {"rules.max_rounds": 2}))
    signs = {"red": 1, "blue": -1}
    total = sum(each.chance * signs[each.side] * each.choices[0].value for each in best.openings)
    assert total == pytest.approx(best.value, abs=1e-9)
    assert {each.chooser for each in best.openings} == {"Edda", "Finch"}


def test_both_engines_agree():
    encounter = affray.load("celestial:gambit", {"red.wounds": 12, "blue.wounds": 11})
    fast, slow = (affray.solve(encounter, engine=e) for e in ("compiled", "interpreted"))
    assert slow.engine == "interpreted" != fast.engine
    assert replace(slow, engine="", seconds=0) == replace(fast, engine="", seconds=0)


def helpless(a, b=None, **rules):
    """B can never pay for an attack."""
    weak = {"stamina": 0, "energy": 0, "speed": 0}
    return micle_tables(a, weak | (b or {}), **{"dodge_dice": [1]} | rules)


def test_sure_win_is_not_put_off():
    beam = {"name": "Beam", "damage": 200, "speed": 30, "drain": 0}
    best = affray.solve(helpless({"stamina": 9, "energy": 2, "techniques": [beam]}))
    (opening,) = best.openings
    assert [choice.wins for choice in opening.choices] == [1] * 4
    assert (opening.choices[0].command, best.rounds) == ("use Beam B", 1)


def test_quickest_win_is_taken_though_the_default_tactic_is_slower():
    best = affray.solve(sparring({"moves": moves("1", "30"), "armour": 1000}, at_once=False))
    assert (best.value, best.rounds, best.tactics.rounds) == pytest.approx((1, 2, 9))


def test_side_that_would_lose_by_fighting_stalls_for_a_draw():
    # Only B can close the distance, and loses if it does.
    close = {"energy": 0, "wounds": 60}
    fight = micle_tables(
        close | {"strength": 60}, close | {"position": 5, "movement": 5}, basic_drain=1
    )
    fight["rules"] |= {"line_margin": 0, "dodge_dice": [1]}
    for fighter in fight["fighters"]:
        fighter["stamina"] = 4
    best = affray.solve(fight)
    assert (best.draw, best.rounds) == (1, 1000)
    assert best.tactics.wins["red"] == 1


def test_amount_that_only_the_tactics_name_is_among_the_choices():
    runner = {"movement": 9, "tactics": ["move away 2"]}
    fight = micle_tables(runner, {"position": 5}, max_rounds=1)
    assert "move away B 2" in [each.command for each in affray.solve(fight).openings[0].choices]


def test_action_that_costs_nothing_does_not_go_on_for_ever():
    shout = {"name": "Shout", "cost": 0, "heal": "0"}
    changes = {"Isolde.talents": [shout], "rules.max_rounds": 1}
    plain = affray.solve(affray.load("celestial:gambit", {"rules.max_rounds": 1}))
    assert affray.solve(affray.load("celestial:gambit", changes)).value == pytest.approx(
        plain.value
    )


@pytest.mark.parametrize(
    ("source", "options", "said"),
    [
        ("micle:team", {"memory": 0.02}, 'tactics = "best"'),
        (micle_tables({}, {}, {"side": "green"}), {}, "two sides"),
        ("micle:gambit", {"against": "blu"}, "Did you mean 'blue'?"),
    ],
)
def test_refusals(source, options, said):
    with pytest.raises(affray.AffrayError) as caught:
        affray.solve(source, **options)
    assert said in str(caught.value)


def test_side_that_is_named_by_a_number_can_be_held_to_its_tactics():
    tables = micle_tables({"side": "1"}, {"side": "2"}) | {"rules": {"max_rounds": 1}}
    assert affray.solve(tables, against=2).against == "2"


def test_lab_solves_each_variant_or_else_searches():
    swept = affray.sweep("celestial:gambit", {"Isolde.health": [12, 16]}, set=BOTH_BEST)
    assert swept.points[1].odds.wins == pytest.approx(affray.solve("celestial:gambit").wins)
    assert swept.points[0].odds.wins["red"] < swept.points[1].odds.wins["red"]
    how = {"set": {"heroes.tactics": "best"}, "fights": 60, "seed": 1}
    (point,) = affray.sweep("micle:team", {"Ansa.speed": [30]}, **how).points
    usual = affray.odds(affray.load("micle:team", point.values), fights=2000)
    assert (point.odds.method, point.odds.fights) == ("simulated", 60)
    assert point.odds.intervals["heroes"][0] > usual.wins["heroes"]


def test_audit_spares_an_action_that_only_best_play_finds_a_use_for():
    def useless(rules):
        # A sure 7 is worse on average than d20, but is the best way to finish.
        findings = affray.audit(sparring({"moves": moves("d20", "7", "d2")}, **rules), seed=1)
        return [each for each in findings.findings if each.kind == "useless-action"]

    (finding,) = useless({"at_once": False})
    assert "`use M2`" in finding.text
    assert (finding.error, finding.command.split()[1]) == (0, "solve")
