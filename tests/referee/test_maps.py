"""Refereeing on a map: rulings, secrets, pictures, and all that works on the line."""

import json
import struct
from xml.etree import ElementTree

import pytest

import affray
from affray.engine.command_text import parse_command
from tests.maps import cells, floor, lengths, on_map, staged
from tests.processes import command_line
from tests.staging import Stage, adaptation_tables, micle_tables, realms_tables
from tests.systems.custom.games import RED


def test_game_master_places_fighters_and_changes_cells_and_can_undo_it():
    fight = staged(floor(5, 3), "A1", "E3")
    fight.do("gm place B C2; gm add C like B; gm add D like B { at = 'E1' }; gm set A at A3")
    assert cells(fight) == ["A3", "C2", "C1", "E1"]
    assert fight.refusal("gm place A C2") == "C2 is taken by B"
    told = fight.told("gm cell A1:C1 wall; gm cell B3 difficult")
    assert "C has to give way: C1 → D1." in told
    again = affray.Fight.load(json.loads(json.dumps(fight.export())))
    assert (again.map().rows, again.fighters) == (["###..", ".....", ".~..."], fight.fighters)
    assert affray.verify(fight.export()).ok
    again.do("undo")
    assert (again.map().rows, cells(again)[2]) == (floor(5, 3).split(), "C1")


def test_fighter_who_is_raised_does_not_share_a_cell():
    fight = staged(floor(4, 1), "A1", "B1", "D1")
    fight.do("gm damage B 99; move to B1; gm heal B 1")
    assert cells(fight)[:2] == ["B1", "A1"]


def test_survivors_leave_their_cells_behind():
    assert "A1" not in staged(floor(4, 1), "A1", "B1").survivors()


def test_players_map_choices_and_refusals_are_as_if_a_hidden_fighter_were_not_there():
    rows = "..#... ...... ..#..."
    fight, without = staged(rows, "A2", "F1", "C2"), staged(rows, "A2", "F1")
    fight.do("gm hide C")
    seen, plain = fight.seen_by("A"), without.seen_by("A")
    assert (str(seen.map()), lengths(seen)) == (str(plain.map()), lengths(plain))
    assert (seen.choices, str(seen).count("C2")) == (plain.choices, 0)


@pytest.mark.parametrize(
    ("others", "goal", "end"),
    [(["D1"], "F1", "C1"), (["D1"], "D1", "C1"), (["D1", RED | {"at": "C1"}], "F1", "B1")],
)
def test_move_into_a_hidden_fighter_stops_in_the_last_free_cell(others, goal, end):
    fight = staged("." * 9, "A1", "I1", *others)
    fight.do("gm hide C")
    lines = fight.do(f"move to {goal}", seat="A")
    assert [line.text[-8:] for line in lines] == [f"A1 → {end}.", "A's way."]


def test_status_and_post_draw_the_map():
    fight = staged(
        "..#. ~... ....", {"name": "Kai", "at": "A1"}, {"name": "Ogre", "at": "C2", "cells": 2}
    )
    drawn = "  A  B  C  D\n1 Ka .  #  .\n2 ~  .  Og Og\n3 .  .  Og Og"
    assert drawn in str(fight)
    assert "at C2" in str(fight)
    assert f"```\n{drawn}\n```" in fight.post(map=True).render("markdown")
    assert f"[code]\n{drawn}\n[/code]" in fight.post(map=True).render("bbcode")
    assert "#" not in str(fight.post())


def test_names_stay_out_of_the_drawing_and_no_two_tokens_look_alike():
    names = "```", "<b>", "Rat 1", "Rook 1", "王", "[/code]"
    fight = staged(floor(6, 1), *({"name": name} for name in names))
    labels = [token.label for token in fight.map().tokens]
    assert len(set(labels)) == 6
    assert all(label.isascii() and label.isalnum() for label in labels)
    assert "<b>" not in fight.map().render("html")


def test_a_label_is_never_a_cell_and_a_numbered_one_can_be_typed():
    names = "Kai", "Goblin 3", "Rat 1", "Rook 1", "R2", "Rat 12"
    fight = staged(floor(8, 4), *({"name": name} for name in names))
    assert [token.label for token in fight.map().tokens] == ["Ka", "3g", "1r", "Ro", "R", "Ra"]
    assert parse_command(fight.state, fight.state.fighters[0], "move toward 3g").action.target == 1
    assert fight.do("gm damage 3g 1")[-1].target == "Goblin 3"
    with pytest.raises(affray.AffrayError, match="could be Rat 1 or Rook 1"):
        fight.do("gm damage 1r 1")


def test_status_shows_only_the_part_of_a_big_map_that_is_in_use():
    fight = staged(floor(100, 100), "AA50", "AC52")
    assert len(str(fight).split("\n")) < 25
    assert len(str(fight.map()).split("\n")) == 102


def test_fight_map_writes_text_and_pictures_for_players(tmp_path):
    def fight(*words):
        return command_line("fight", *words, cwd=tmp_path)

    fight("new", "gate", "micle:map", "--seed=1")
    fight("do", "gate", "gm hide Pell")
    assert (
        "Pell" in fight("map", "gate").stdout,
        "Pell" in fight("map", "gate", "--reveal").stdout,
    ) == (False, True)
    fight("map", "gate", "gate.svg")
    fight("map", "gate", "gate.png")
    words = " ".join(ElementTree.parse(tmp_path / "gate.svg").getroot().itertext())
    assert ("Ansa" in words, "Pell" in words) == (True, False)
    width, height = struct.unpack(">II", (tmp_path / "gate.png").read_bytes()[16:24])
    assert width > height > 400


def test_fight_on_the_line_has_no_map():
    with pytest.raises(affray.AffrayError, match="this fight has no map"):
        affray.Fight("micle").map()


def test_exact_odds_hints_and_the_lab_work_on_a_map():
    duel = micle_tables({"at": "A1", "movement": 10}, {"at": "D1", "movement": 10}, base_health=20)
    duel |= {"map": {"rows": [".#..", ".#..", "...."]}}
    exact, simulated = affray.odds(duel, exact=True), affray.odds(duel, fights=20_000, seed=1)
    assert exact.wins["red"] == pytest.approx(simulated.wins["red"], abs=0.02)
    swept = affray.sweep(duel, {"B.at": ["D1", "A2"]}, fights=2000, seed=1)
    assert swept.points[0].odds.rounds != swept.points[1].odds.rounds
    assert affray.matchups(duel, fights=200, seed=1)
    fight = affray.Fight(duel, seed=1)
    assert any(" to " in choice.command for choice in fight.hint(effort=200).choices)


@pytest.mark.parametrize(
    ("tables", "attack"), [(realms_tables, "attack B"), (adaptation_tables, "use Jab B")]
)
def test_moving_is_off_unless_a_sheet_has_movement(tables, attack):
    fight = Stage(tables({}, {"position": 30}), seed=1)
    fight.do("gm next A")
    assert (fight.refusal("move toward B"), attack in fight.choices) == ("A has no movement", True)
    fight.do("gm set A movement 10; move toward B")
    assert fight["A"].position == 10
    assert (
        "say nothing of moving" in affray.describe(tables()["system"]).split("not the author's")[-1]
    )


def test_realms_weapon_needs_reach_only_of_one_who_can_move():
    fight = Stage(realms_tables({"movement": 10}, {"position": 30}), seed=1)
    fight.do("gm next A")
    assert "must be next to them" in fight.refusal("attack B")


def test_game_that_was_written_for_the_line_says_what_it_lacks(tmp_path):
    command_line("new", "--python", "mine.py", cwd=tmp_path)
    text = (tmp_path / "mine.toml").read_text()
    for rows, said in (("...", "wins in round"), ('.#.", "...', "an action that is always legal")):
        (tmp_path / "mine.toml").write_text(f'{text}\n[map]\nrows = ["{rows}"]')
        done = command_line("run", "mine.toml", "--rules=mine.py", "--seed=1", cwd=tmp_path)
        assert said in done.stdout + done.stderr


def test_stalemate_behind_a_wall_is_explained():
    story = affray.run(on_map(".#. ...", {"at": "A1", "speed": 0}, {"at": "C1", "speed": 0}))
    assert (story.ending, "a wall is between A and B" in str(story)) == ("stalemate", True)
