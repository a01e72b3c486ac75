import json
import subprocess
import sys

import pytest

import affray
from tests.staging import DATA, micle

DUEL = affray.load(DATA / "micle-benchmark.toml")


def to_the_end(fight):
    while fight.chooser:
        fight.do()
    return fight.events


def test_fight_by_its_tactics_is_the_one_that_run_narrates():
    fight, story = affray.Fight(DUEL, seed=7), affray.run(DUEL, seed=7)
    assert to_the_end(fight) == story.events
    assert (fight.winner, fight.choices) == (story.winner, [])
    with pytest.raises(affray.IllegalCommandError, match="over"):
        fight.do("end")


def test_copy_goes_on_apart_with_the_same_dice():
    fight = affray.Fight(DUEL)
    twin = fight.copy()
    ending = to_the_end(twin)
    assert fight.chooser == "Kai"
    assert to_the_end(fight) == ending


def test_fights_without_a_seed_differ():
    assert to_the_end(affray.Fight(DUEL)) != to_the_end(affray.Fight(DUEL))


@pytest.mark.parametrize(
    ("command", "dice", "error", "message"),
    [
        ("fly", None, affray.InvalidCommandError, "no command 'fly'"),
        ("dodge", None, affray.IllegalCommandError, "Kai can melee Mira, blast Mira, use Beam"),
        ("blast Kai", None, affray.IllegalCommandError, "not an enemy"),
        ("use Beam", [], affray.AffrayError, "still needs a d10"),
        ("use Beam", [1, 2], affray.AffrayError, "rolls 1 face, not 2"),
        ("use Beam", [11], affray.AffrayError, "no face 11"),
    ],
)
def test_refused_command_says_why_and_changes_nothing(command, dice, error, message):
    fight = affray.Fight(DUEL, seed=1)
    with pytest.raises(error, match=message):
        fight.do(command, dice=dice)
    assert to_the_end(fight) == to_the_end(affray.Fight(DUEL, seed=1))


def test_turn_ends_by_itself_when_only_end_is_legal():
    assert micle({"stamina": 0, "energy": 0}).chooser == "B"


def test_line_carries_the_faces_that_it_shows():
    (roll,) = affray.Fight(DUEL).do("use Beam", dice="4")[0].rolls
    assert (roll.label, roll.roller, roll.faces, roll.result) == ("technique", "Kai", [4], 4)


def test_refereeing_imports_no_llvm_or_numpy():
    program = (
        "import affray, sys; affray.Fight(affray.load('micle')).do(); affray.run('micle');"
        "sys.exit(bool({'llvmlite', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_option_can_be_done_and_reads_with_its_target():
    fight = micle({}, {}, {})
    blasts = [each for each in fight.options if each.verb == "blast"]
    assert [str(each) for each in blasts] == ["Blast B", "Blast C"]
    assert fight.copy().do(blasts[1]) == fight.do("blast C")


def test_what_a_fight_gives_has_public_types():
    fight = micle()
    kinds = [type(each[0]) for each in (fight.events, fight.options, fight.fighters)]
    assert kinds == [affray.Line, affray.Option, affray.Status]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda fight: fight.do(1), "a command is text, not a value of type int\nGive one of"),
        (lambda fight: fight.area(["end"]), "a command is text"),
        (lambda fight: fight.do_posted(b"end"), "a post is text"),
        (lambda fight: fight.do("end", seat=fight.fighters[0]), "a seat is text"),
        (lambda fight: fight.seen_by(0), "a seat is text"),
        (lambda fight: fight.load(json.dumps(fight.export())), "^this is a file's text.*\n.*json"),
        (lambda fight: affray.verify(json.dumps(fight.export())), "^this is a file's text"),
        (lambda fight: affray.load(fight.survivors()), "^this is a file's text.*\n.*tomllib"),
        (lambda fight: fight.next([{"name": "Rat"}]), "a path or a dict, not a value of type list"),
        (lambda fight: fight.load(None), "a path or a dict"),
    ],
)
def test_wrong_kind_of_argument_is_named(mistake, message):
    with pytest.raises(affray.AffrayError, match=message):
        mistake(micle())
