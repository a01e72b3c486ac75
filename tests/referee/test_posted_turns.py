"""Turns as players post them."""

import json
import random
import re
from contextlib import suppress

import pytest
import tomlkit

import affray
from tests.encounter.test_posted_sheets import KAITO, VEX
from tests.processes import command_line
from tests.staging import Stage, celestial, micle

POST = """[quote="Vex"]Attack: Nova on Kaito[/quote]
Kaito grins. "Too slow!" He could blast the hound, but he has bigger game.

[b]Reaction:[/b] Dodge [rolled 9]
[b]Movement:[/b] none
[b]Attack:[/b] Thunder Lance on Vex (d10: 7)
"""
READ_AS = ["dodge", "use Thunder Lance Vex", "end"]
DUEL = {"system": "micle", "fighters": [KAITO, VEX]}


def blasted():
    """Kaito must answer Vex's blast."""
    fight = Stage(DUEL)
    fight.do("blast; end")
    return fight


def told(fight):
    return "\n".join(line.text for line in fight.events)


def test_a_post_is_read_and_its_faces_are_marked_as_typed():
    done = blasted().do_posted(POST)
    assert done.read_as == READ_AS
    assert [(roll.faces, roll.typed) for it in done.events for roll in it.rolls] == [
        ([9], True),
        ([7], True),
    ]
    assert done.left_out == [POST.splitlines()[1]]


@pytest.mark.parametrize(
    "written",
    [
        POST.replace("\n", "\r\n").replace(":[/b] ", "[/b] :  "),
        POST.upper(),
        re.sub(r"\[/?b\]", "**", POST).replace('[quote="Vex"]', "> ").replace("[/quote]", ""),
        "\n".join(POST.splitlines()[::-1]),
        POST.replace("[b]", "[*]").replace("[/b]", ""),
        POST.replace('"Vex"', 'author="@o\'neil" timestamp="1"').replace("\n\n", "\n[hr]\n"),
        "[b]Kaito[/b]\nActions:\n- Thunder Lance on Vex, rolled a 7\n- dodge (d12=9)",
        "use Thunder Lance (rolled 7) \ndodge [9 was too good to waste]\ndodge (roll: 9)".replace(
            "Lance", "Lance Vex"
        ),
        "Defense - dodge (1d12: 9)\nAction 1: ~~blast Vex~~ use Thunder Lance at Vex [d10=7].",
    ],
)
def test_it_is_the_same_however_it_is_written(written):
    done = blasted().do_posted(written)
    assert (done.read_as, done.posts[0].faces) == (READ_AS, [9, 7])


@pytest.mark.parametrize(
    "prose",
    [
        "[quote]Attack: blast Vex",
        "[quote=a][quote=b]x[/quote]\nAttack: blast Vex[/quote]",
        "> Attack: blast Vex",
        "- > blast Vex",
        ">>> He said:\nAttack: blast Vex",
        "Vex wrote:\nAttack: blast Vex",
        "[s]Attack: blast Vex[/s]",
        "Take that!",
        "Dodge.",
        '"Dodge"',
        "Blast it all, he thought",
        "Kaito: I will blast Vex",
        "Thunder Lance",
        "b",
        "auto",
        "gm damage Vex 50",
        "undo",
        "OOC: blast Vex",
        "Attack",
    ],
)
def test_prose_and_quotes_are_never_acted_on(prose):
    with pytest.raises(affray.InvalidCommandError, match="the post has no command"):
        blasted().do_posted(prose)


@pytest.mark.parametrize(
    "line",
    [
        "Attack: Thunder Lanse on Vex",
        "Attack: blast Nobody",
        "Movement: over the hills",
        "Action: gm heal Kaito 9",
    ],
)
def test_a_labelled_line_that_cannot_be_read_refuses_the_whole_post(line):
    fight = blasted()
    with pytest.raises(affray.InvalidCommandError) as caught:
        fight.do_posted(f"Reaction: dodge\n{line}")
    assert (caught.value.place, fight.position) == (f"line 2, '{line}'", 2)


def test_other_games_have_their_own_words():
    post = "Move: half-move toward B\nAttack: B burn 1"
    fight = celestial({}, {"position": 10})
    assert fight.do_posted(post).read_as == [
        "half-move toward B",
        "attack B burn 1",
        "end",
    ]
    assert affray.Fight("adaptation:team").do_posted(
        "Iris\nAttack: Shoot at the Foreman", dry_run=True
    ).read_as == ["use Shoot Foreman"]


def test_an_early_post_waits_and_is_played_when_its_turn_comes(tmp_path):
    fight = Stage(DUEL)
    assert fight.do_posted(POST, seat="Kaito Arashi").posts[0].waits
    assert "Thunder Lance" in str(fight.seen_by("Kaito Arashi").fighters[0].notes)
    assert "Thunder Lance" not in str(fight.seen_by("Vex").to_dict()["fighters"])
    fight = affray.Fight.load(fight.export())
    for command in ("blast; end", "undo", "blast; end"):
        fight.do(command, seat=None if command == "undo" else "Vex")
    assert (fight.chooser, "32 + 9 (d12)" in told(fight)) == ("Vex", True)
    assert told(fight).count("uses Thunder Lance") == 1
    found = affray.verify(fight.export())
    assert (found.ok, found.checked) == (True, "replay")


def test_an_early_post_that_is_no_longer_legal_is_dropped_and_its_author_is_told():
    fight = Stage(DUEL)
    fight.do_posted(POST, seat="Kaito Arashi")
    fight.do("end")
    for view in (fight, fight.seen_by("Kaito Arashi")):
        assert "Kaito Arashi's waiting post is not played: no attack is waiting" in told(view)
    assert (fight.chooser, fight.fighters[0].notes) == ("Kaito Arashi", [])


def test_a_player_cannot_post_or_queue_for_another():
    fight = micle({}, {}, {})
    with pytest.raises(affray.IllegalCommandError, match="not your choice"):
        fight.do_posted("C\nAttack: blast A", seat="B")
    with pytest.raises(affray.InvalidCommandError):
        fight.do('B: queue [["gm damage A 99"]]', seat="B")


def test_a_thread_is_played_in_the_order_of_the_turns_or_not_at_all():
    thread = """Post by C on Jan 2, 2027 at 3:04pm
        Attack: melee A
        Post by A on Jan 2, 2027 at 4:00pm
        Attack: blast B
        [hr]
        Reaction: take
        Attack: none
        [b]A[/b]
        Reaction: take
        Attack: blast C"""
    fight = micle({}, {}, {})
    with pytest.raises(affray.InvalidCommandError):
        fight.do_posted(f"{thread}\nMove: the moon")
    assert fight.position == 1
    done = fight.do_posted(thread)
    assert [(post.fighter, post.waits) for post in done.posts] == [
        ("C", True),
        ("A", False),
        ("B", False),
        ("A", False),
    ]
    assert (fight.round, fight.chooser) == (2, "B")


def test_the_rest_of_a_turn_waits_while_someone_else_answers():
    fight = affray.Fight(affray.load("custom:percentile", {"Hakon.position": 0}), seed=1)
    fight.do_posted("Attack: Hakon (d100: 1)")
    assert (fight.chooser, fight.choices) == ("Hakon", ["parry", "take"])
    fight.do_posted("Attack: Oda\nReaction: take")
    assert told(fight).count("uses attack") == 2
    assert "not played" not in told(fight)


def test_an_edited_post_is_amended_in_the_same_form():
    for is_early in (False, True):
        fight = Stage(DUEL)
        for turn in ("blast; end", None)[:: -1 if is_early else 1]:
            fight.do(turn) if turn else fight.do_posted(f"Kaito\n{POST}")
        fight.do_posted(
            POST.replace("Thunder Lance on Vex (d10: 7)", "blast"), amend=fight.position
        )
        fight.do("take; end")
        assert ("Lance" in told(fight), told(fight).count("with blast")) == (False, 2)
        assert "waiting post" not in told(fight)


def test_the_terminal_reads_a_file_or_its_input(tmp_path):
    (tmp_path / "duel.toml").write_text(tomlkit.dumps(DUEL))
    (tmp_path / "post.txt").write_text(POST, "utf-16")

    def fight(*words, **how):
        done = command_line("fight", *words, cwd=tmp_path, **how)
        assert done.returncode == 0, done.stderr
        return done.stdout

    fight("new", "mill", "duel.toml")
    fight("do", "mill", "blast; end")
    dry = json.loads(fight("do", "mill", "--post", "-", "--dry-run", "--json", input=POST))
    done = json.loads(fight("do", "mill", "--post", "post.txt", "--json"))
    assert (dry["read_as"], done["read_as"], done["position"]) == (READ_AS, READ_AS, 3)
    amended = fight("amend", "mill", "3", "--post", "-", input="Reaction: take\nAttack: none")
    assert "Kaito Arashi's post is read as `take; end`." in amended
    written = fight("post", "mill", "--format", "proboards")
    assert ("\u2022 Kaito Arashi takes" in written, "[list]" in written, "[*]" in written) == (
        True,
        False,
        False,
    )


def test_no_text_crashes_and_no_command_comes_of_a_quote():
    lots, pieces = random.Random(1), re.findall(r"\[[^\]]*\]|\w+|\W", POST)
    fight = blasted()
    for _ in range(300):
        mixed = [*pieces]
        for _ in range(lots.randint(1, 6)):
            mixed[lots.randrange(len(mixed))] = lots.choice(
                [*pieces, "", "\n", ";", "(", "\0", "99"]
            )
        text = "".join(mixed)
        with suppress(affray.AffrayError):
            assert fight.do_posted(text, dry_run=True).read_as
        inside = re.sub(r"\[/?quote[^\]]*\]", "", text)
        for quoted in (
            f"[quote]{inside}[/quote]",
            "\n".join(f"> {it}" for it in ["", *re.sub(r"\[.*?\]", "", inside).split("\n")]),
        ):
            with pytest.raises(affray.InvalidCommandError, match="the post has no command"):
                fight.do_posted(quoted, dry_run=True)
