import json

import pytest

import affray
from affray.analysis.best.halving import rounds_ahead
from affray.analysis.best.searcher import Searcher
from affray.analysis.options import switch_to_best_play
from affray.analysis.progress import Progress
from affray.engine.command_text import format_command
from affray.engine.copies import clone
from affray.fight import record_of
from tests.processes import command_line
from tests.staging import micle_tables

GAMBIT = "celestial:gambit"
HEADINGS = ("round-began", "turn-began", "drew-lots")


def seated(name, side, **changes):
    return affray.load(name, {f"{side}.tactics": "best"} | changes)


def searched(fight, effort, engine="compiled"):
    state = clone(record_of(fight).live_fight().fight)
    switch_to_best_play(state)
    searcher = Searcher(state, engine, Progress())
    return state, searcher.search(state, effort, rounds_ahead(effort), 1, Progress())


def test_search_comes_close_to_the_solved_values():
    regret = by_default = 0
    for seed in range(6):
        fight = affray.Fight(GAMBIT, seed=seed)
        while fight.chooser:
            values = {choice.command: choice.value for choice in fight.hint().choices}
            state, found = searched(fight, 6000)
            me = state.fighters[state.turn]
            regret += (
                max(values.values()) - values[command := format_command(state, me, found.best)]
            )
            by_default += (
                max(values.values()) - values[format_command(state, me, next(iter(found.scores)))]
            )
            fight.do(command)
    assert regret / 6 / 2 < 0.02
    assert regret < by_default / 3


def test_search_is_the_same_on_both_engines_and_keeps_within_its_effort():
    fight = affray.Fight("micle:team", seed=1)
    fast, slow = (searched(fight, 70, engine)[1] for engine in ("compiled", "interpreted"))
    assert fast == slow
    assert min(score.playouts for score in fast.scores.values()) > 0
    assert sum(score.playouts for score in fast.scores.values()) <= 70


def test_hint_never_sees_the_dice_to_come_and_uses_none():
    listed = affray.load("micle:team", {"rules.turn_order": "listed"})
    one, other = (affray.Fight(listed, seed=seed) for seed in (1, 2))
    unhinted = one.copy()
    assert one.hint(effort=500) == other.hint(effort=500)
    assert one.hint(effort=500).method == "searched"
    assert [one.do() for _ in range(12)] == [unhinted.do() for _ in range(12)]


def test_best_chooses_alike_whatever_faces_are_to_come():
    def first_choice(faces):
        story = affray.run(seated("micle:team", "heroes"), seed=3, dice=faces, rounds=1, effort=200)
        return next(line.text for line in story.events if line.kind not in HEADINGS)[:24]

    assert first_choice([1, 1, 1]) == first_choice([6, 6, 6])


def test_best_beats_the_default_tactic_in_a_team_fight_and_a_seed_repeats():
    def odds(jobs):
        return affray.odds(seated("micle:team", "heroes"), fights=12, effort=300, seed=1, jobs=jobs)

    best = odds(2)
    assert best.intervals["heroes"][0] > affray.odds("micle:team", fights=2000).wins["heroes"]
    assert best.fighters == odds(1).fighters
    assert "a search of 300 playouts" in best.notes[0]


def test_each_of_three_sides_plays_for_itself():
    # A can fell only one, and has to pick the one who would fell it.
    frail = {"wounds": 100, "speed": 1, "stamina": 9, "energy": 9}
    harmless = frail | {"stamina": 0, "energy": 0, "wounds": 95}
    sheets = {"tactics": "best", "wounds": 105}, harmless, frail | {"side": "green", "wounds": 90}
    encounter = micle_tables(*sheets, dodge_dice=[1])
    encounter["fighters"][2] |= {"power": 60, "tactics": ["blast A"]}
    assert affray.odds(encounter, fights=5, effort=100).wins["red"] == 1
    assert affray.odds(affray.load(encounter, {"A.tactics": ["go for B"]})).wins["red"] == 0


def test_run_follows_the_solved_policy():
    first = affray.solve("micle:gambit", against="blue").openings[0].choices[0].command
    assert first == "melee Tarn"  # to draw out Phase, where the default tactic uses Comet
    story = affray.run(seated("micle:gambit", "red"), seed=1)
    assert "melee" in next(line.text for line in story.events if line.kind not in HEADINGS)


def test_stalemate_is_not_called_while_best_play_could_still_strike():
    # By its default tactic, a side that is losing would have struck long ago.
    close = {"energy": 0, "wounds": 60, "stamina": 4}
    wary = close | {"position": 5, "movement": 5, "tactics": "best"}
    fight = micle_tables(close | {"strength": 60}, wary, line_margin=0, max_rounds=40)
    assert affray.run(fight, seed=1).ending == "draw"


def test_refereed_best_takes_the_hinted_choice_and_verifies():
    fight = affray.Fight(seated(GAMBIT, "red"), seed=5)
    edits = ["gm damage Corvin 1", "gm effect Corvin Dazed with defense -1 for 2 turns"]
    while fight.chooser:
        if fight.chooser == "Isolde":
            hinted = fight.copy()
            lines = hinted.do(fight.hint().choices[0].command)
            assert fight.do() == lines
            if fight.chooser and edits:
                fight.do(edits.pop())
        else:
            fight.do()
    assert not edits
    assert affray.verify(fight.export()).checked == "replay"
    assert affray.verify(fight.export()).ok


def test_searched_fight_verifies_and_reopens():
    fight = affray.Fight(seated("micle:team", "heroes", **{"rules.effort": 100}))
    for _ in range(8):
        fight.do("auto")
    assert affray.verify(fight.export()).ok
    assert affray.Fight.load(fight.export()).do("auto") == fight.do("auto")


def test_hint_lists_every_choice_but_not_while_anything_is_hidden():
    fight = affray.Fight(GAMBIT, seed=1)
    hint = fight.seen_by("Isolde").hint()
    assert {choice.command for choice in hint.choices} >= set(fight.choices)
    assert hint.choices[0].wins == pytest.approx(affray.solve(GAMBIT).wins["red"])
    assert affray.solve(fight).openings[0].choices == hint.choices
    fight.do("gm hide Corvin health")
    assert fight.hint() == hint
    with pytest.raises(affray.AffrayError, match="no hints for this seat"):
        fight.seen_by("Isolde").hint()
    fight.do("gm stop")
    with pytest.raises(affray.AffrayError, match="is over"):
        fight.hint()


def test_commands():
    solved = json.loads(command_line("solve", GAMBIT, "--json").stdout)
    assert solved["value"] == pytest.approx(solved["wins"]["red"] - solved["wins"]["blue"])
    new = ("fight", "new", "bridge", GAMBIT, "--set=blue.tactics=best", "--auto=blue", "--effort=9")
    assert command_line(*new).returncode == 0
    hint = json.loads(command_line("fight", "hint", "bridge", "--json").stdout)
    assert hint["choices"] == solved["openings"][0]["choices"]
    played = command_line("play", "bridge", "--effort=50", input="hint\nend\n").stdout
    assert "Isolde's choices, and how often side red then wins" in played
    assert "Corvin's turn" in played
    assert "effort" in command_line("run", GAMBIT, "--effort=0").stderr
