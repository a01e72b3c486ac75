"""Any input gets a result or a refusal. `AFFRAY_FUZZ=50` tries fifty times as many."""

import json
import os
import random
import warnings
from contextlib import suppress
from pathlib import Path

import pytest

import affray
from affray.errors import Notice
from tests import fuzzing
from tests.capped import run_capped

TIMES = int(os.environ.get("AFFRAY_FUZZ", "1"))
CASES = {"rolls": 300, "odds_of_dice": 15, "commands": 4, "rules_files": 5, "imported_fights": 4}
DUEL = fuzzing.examples()["micle"]
ROSTER = "name,side,strength,speed,power,stamina,energy\nA,r,1,1,1,1,1\nB,b,1,1,1,1,1\n"
ROWS = [line.split(",") for line in ROSTER.split()]
ENDLESS_NUMBER = "0x" + "f" * 5000


def fuzz(folder):
    warnings.simplefilter("error")
    warnings.simplefilter("ignore", Notice)
    for parser in fuzzing.PARSERS:
        for seed in range(TIMES * CASES.get(parser.__name__, 10)):
            given = next(case := parser(random.Random(seed), Path(folder)))
            try:
                with suppress(affray.AffrayError):
                    next(case, None)
            except BaseException as error:
                error.add_note(f"{parser.__name__}, seed {seed}: {given!a:.2000}")
                raise


def test_every_parser_answers_or_refuses(tmp_path):
    run_capped(fuzz, str(tmp_path), seconds=180 * TIMES)


def refuse_what_once_took_for_ever(folder):
    far_cells = '<row r="1048576">' + "<c><v>1</v></c>" * 200 + "</row></sheetData>"
    techniques = '[[fighters.techniques]]\nname = "T"\ndamage = 1\nspeed = 1\ndrain = 1\n' * 500
    for name, text, message in [
        ("a.toml", "a." * 500_000 + "a = 1", "limit of 32"),
        ("a.toml", "[" + "'a' . " * 500_000 + "a]", "limit of 32"),
        ("a.toml", "x = " + "\u201ca " * 300_000, "cannot read"),
        ("a.toml", "x = " + '\\"' * 300_000, "cannot read"),
        ("a.toml", "\r" * 500_000 + "?", "cannot read"),
        ("a.toml", b"a" * 500_000 + b" \x81", "a.toml"),
        ("a.toml", DUEL.replace("energy = 40", "count = 199") + techniques, "100,000 copied"),
        ("a.csv", ROSTER + "\n" * 10_000 + "C", "limit of 10,000 rows"),
        ("a.csv", "name" + ",x" * 100_000, "limit of 1,000 filled cells"),
        ("a.xlsx", fuzzing.workbook(ROWS, lambda x: x.replace("</sheetData>", far_cells)), "cells"),
    ]:
        (file := Path(folder, name)).write_bytes(text.encode() if isinstance(text, str) else text)
        with pytest.raises(affray.AffrayError, match=message):
            affray.load(file)
    (file := Path(folder, "a.csv")).write_text(ROSTER + "\n" * 20_000)
    assert affray.check(file) == []
    with pytest.raises(affray.AffrayError, match="limit of 32"):
        affray.load("micle", ["Rook" + ".a" * 500_000 + "=1"])


def test_files_that_once_took_for_ever(tmp_path):
    run_capped(refuse_what_once_took_for_ever, str(tmp_path))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DUEL.replace('"Rook"', ENDLESS_NUMBER), "line 5: a number is past the limit"),
        (DUEL + "x" * 100_000 + " = 1", "unknown key"),
        ('{"system": "celestial", "fighters": [{"weapon": "\\udcff"}]}', "control character"),
    ],
    ids=["endless number", "endless key", "half a character"],
)
def test_what_cannot_be_quoted_gets_a_short_refusal(tmp_path, text, message):
    (tmp_path / "a.toml").write_text(text, "utf-8")
    (problem,) = affray.check(tmp_path / "a.toml")
    assert message in problem
    assert len(problem) < 1000


def test_workbook_that_will_not_unpack_is_damaged(tmp_path):
    data = bytearray(fuzzing.workbook(ROWS, str))
    data[data.index(b"sheet1.xml") + len("sheet1.xml")] = 0xFF
    (tmp_path / "a.xlsx").write_bytes(data)
    assert "it is damaged" in affray.check(tmp_path / "a.xlsx")[0]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: affray.load("x" * 5000 + "/a"), "no such file"),
        (lambda: affray.load("micle", ["Rook" + ".a" * 3000 + "=1"]), "limit of 32"),
        (lambda: affray.load("micle", [f"Rook.name={ENDLESS_NUMBER}"]), "Rook.name: a number"),
        (lambda: affray.Fight("micle").do("gm set Rook " + "a." * 3000 + "a 1"), "limit of 32"),
        (lambda: affray.Fight("micle").do('"' + '\\"' * 9000), "limit of 1,000"),
        (lambda: affray.roll_odds("d2" + "ro1" * 330), "limit of 16 modifiers"),
    ],
)
def test_too_long_or_too_deep_is_refused(attempt, message):
    with pytest.raises(affray.AffrayError, match=message):
        attempt()


def test_sampling_counts_the_work_of_modifiers():
    assert affray.roll_odds("1000d1000" + "kh999" * 16).samples < 200


def test_export_in_which_nothing_was_posted_is_damaged():
    document = json.loads(fuzzing.exported("micle", False))
    document["entries"][0]["kind"] = "autoplay"
    with pytest.raises(affray.AffrayError, match="entry 1 is missing, or out of place"):
        affray.Fight.load(document)


def test_export_with_no_end_to_its_rounds_is_damaged():
    document = affray.Fight("micle").export()
    document["entries"][0]["state"]["fight"]["round"] = -(10**30)
    with pytest.raises(affray.AffrayError, match="entry 1 is damaged"):
        affray.Fight.load(document)


def test_edited_state_that_the_rules_trip_over_is_named_and_can_be_undone():
    (fight := affray.Fight("custom:d20", seed=1)).do("gm skip")
    document = fight.export()
    document["entries"][-1]["state"]["fight"]["values"]["(cursor)"] = -99
    fight = affray.Fight.load(document)
    with pytest.raises(affray.AffrayError, match="entry 2 is damaged"):
        fight.do("attack")
    fight.do("undo")
    fight.do("attack")


def test_fault_in_the_rules_is_not_blamed_on_a_sound_fight(monkeypatch):
    fight = affray.Fight("micle", seed=1)
    monkeypatch.setattr("affray.referee.live_fight.act", lambda fight, action: [][0])
    with pytest.raises(IndexError):
        fight.do("auto")
