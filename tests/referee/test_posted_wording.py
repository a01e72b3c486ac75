"""The faces, authors and everyday wording of posted turns."""

import re

import pytest

import affray
from tests.encounter.test_posted_sheets import KAITO, VEX
from tests.referee.test_posted_turns import DUEL, blasted, told
from tests.staging import Stage

SPARKS = {"name": "Sparks", "damage": 5, "speed": 5, "projectiles": 3}
FLIP = {"name": "Backflip", "move": 5}
TEAM = {
    "system": "micle",
    "fighters": [
        KAITO | {"movement": 20, "techniques": [*KAITO["techniques"], SPARKS, FLIP]},
        VEX,
        VEX | {"name": "Imp", "speed": 1},
        VEX | {"name": "Mira", "side": "heroes", "speed": 2},
    ],
}


@pytest.fixture(scope="module")
def team():
    """Kaito must answer Vex's blast. It is only for dry runs and refusals."""
    fight = affray.Fight(TEAM, seed=1)
    fight.do("blast Kaito; end")
    return fight


def typed_faces(lines):
    return [roll.faces[0] if roll.typed else None for line in lines for roll in line.rolls]


@pytest.mark.parametrize("seat", [None, "Kaito Arashi"])
@pytest.mark.parametrize("is_hiding", [False, True])
@pytest.mark.parametrize(
    ("post", "faces"),
    [
        ("Reaction: dodge\nAttack: Thunder Lance [rolled 8]", [None, 8]),
        ("Attack: Thunder Lance\nRoll: 8\nReaction: dodge", [None, 8]),
        ("Reaction: dodge (d12: 8)\nAttack: Thunder Lance", [8, None]),
    ],
)
def test_a_face_stays_with_its_line_and_the_rest_are_rolled(post, faces, seat, is_hiding):
    fight = affray.Fight(DUEL, seed=1)
    fight.do("gm hide Vex health; " * is_hiding + "blast; end")
    assert typed_faces(fight.do_posted(post, seat=seat).events) == faces
    found = affray.verify(fight.export())
    assert (found.ok, found.checked) == (True, "replay")


def test_a_face_that_its_command_cannot_use_goes_to_no_other():
    fight = blasted()
    with pytest.raises(affray.AffrayError, match="`blast Vex` rolls no dice"):
        fight.do_posted("Reaction: dodge\nAttack: blast Vex [rolled 8]")
    assert fight.position == 2


@pytest.mark.parametrize("is_hiding", [False, True])
def test_a_wrong_face_does_not_take_back_what_was_rolled_for_a_player(is_hiding):
    fight = affray.Fight(DUEL, seed=1)
    fight.do("gm hide Vex health; " * is_hiding + "blast; end")
    with pytest.raises(affray.AffrayError, match="`dodge` stands"):
        fight.do_posted("Reaction: dodge\nAttack: Thunder Lance [rolled 8, 8]", seat="heroes")
    assert ("dodges" in told(fight), "uses Thunder" in told(fight)) == (True, False)
    assert affray.verify(fight.export()).ok


def test_a_rolls_total_is_not_taken_for_its_first_face():
    game = {"stats": {"health": 50}, "actions": {"hit": {"damage": "2d6"}}}
    pair = [{"name": name, "side": name} for name in "AB"]
    fight = affray.Fight({"system": "custom", "game": game, "fighters": pair}, seed=1)
    with pytest.raises(affray.MissingFaceError):
        fight.do_posted("Action: hit [rolled 5]")
    fight.do_posted("Action: hit [rolled 2, 3]")
    assert "2d6: 2, 3" in told(fight)


def test_the_faces_of_a_step_that_lapses_are_dropped():
    fight = Stage(DUEL)
    fight.do("gm damage Kaito 130; blast; end")
    fight.do_posted("Reaction: take\nAttack: Thunder Lance [rolled 8]")
    assert fight.winner == "villains"


@pytest.mark.parametrize(
    ("post", "read_as"),
    [
        ('[img src="a.gif" style="width:9%;"]\nAttack: blast Vex', "blast Vex"),
        ("[video]a\n[font face=o'neil]Attack: blast Vex [img]b[/img]", "blast Vex"),
        ("[color=o'neil][quote]\nMove: away\n[/quote]\nAttack: blast Vex", "blast Vex"),
        ("\u2694\ufe0f Attack: Thunder Lance @ Vex", "use Thunder Lance Vex"),
        ("[spoiler=Attack]Thunder Lance, on Vex[/spoiler]", "use Thunder Lance Vex"),
        ("Move: stays put\nFaction: wind\nActive: Sparks\nAttack: blast Vex", "blast Vex"),
        ("Move: back 10", "move away 10"),
        ("Move: closer to Imp", "move toward Imp"),
        ("Reaction: Aegis + Dodge\nMove: none", "dodge block Aegis"),
        (
            "Attack: Sparks, 2 at Vex and 1 at the imp",
            "use Sparks Vex projectiles 2; use Sparks Imp projectiles 1",
        ),
        ("Posted by frostgirl\nJoined: May\nKaito\nAttack: blast Vex", "blast Vex"),
        ("Kaito\nPosted by frostgirl\nAttack: blast Vex", "blast Vex"),
    ],
)
def test_everyday_wording_is_read(team, post, read_as):
    assert "; ".join(team.do_posted(post, dry_run=True).read_as) == f"{read_as}; end"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("Atack: Sparks on Vex", "'Atack' is no label\nDid you mean 'Attack'?"),
        ("Offence: Sparks on Vex", "Write `Action: use Sparks Vex`"),
        ("Attack Sparks on Vex", "Write `Action: use Sparks Vex`"),
        ("Sparks on Vex", "Write `Action: use Sparks Vex`"),
        ("I rolled a 6 btw", "not clear which roll"),
        ("Attack roll: 6", "not clear which roll"),
        ("Attack: Sparks on Vex (6)", "not clear what '(6)' is"),
        ("Attack: Sparks on Nobody", "no fighter called 'Nobody'"),
        ("Attack: Sprks on Vex", "'Sprks' is nothing that Kaito Arashi can do\nDid you mean"),
        ("Attack: a song", "or with melee, blast, use"),
        ("Move: sideways", "toward or away, not 'sideways'"),
        ("[s]oops\nAttack: blast Vex", "line 2: its [s] is never closed"),
        ("[quote=Vex]Ha\nAttack: blast Vex", "line 2: its [quote] is never closed"),
    ],
)
def test_a_near_miss_refuses_the_post_and_is_named(team, line, said):
    with pytest.raises(affray.AffrayError, match=re.escape(said)):
        team.do_posted(f"Reaction: dodge\n{line}")


@pytest.mark.parametrize(
    ("top", "said"),
    [
        ("Posted by frostgirl", "who 'frostgirl' plays"),
        ("Post by frostgirl on Jan 2, 2027\nHello\n[hr]", "who 'frostgirl' plays"),
        ("Mira ducks.", "Kaito Arashi's or Mira's"),
    ],
)
def test_a_post_is_not_given_to_whoever_is_up_if_it_seems_anothers(team, top, said):
    post = f"{top}\nReaction: dodge"
    with pytest.raises(affray.InvalidCommandError, match=said):
        team.do_posted(post)
    assert team.do_posted(post, seat="Mira", dry_run=True).posts[0].fighter == "Mira"


def test_damage_that_is_posted_for_a_hit_that_is_stopped_is_not_needed():
    fight = affray.Fight("realms", seed=1)
    told_now = fight.do_posted("Action: attack [rolled 1, 1]").events
    assert [roll.faces for line in told_now for roll in line.rolls if roll.typed] == [[1]]
    assert affray.verify(fight.export()).ok


def test_a_thread_of_too_many_lines_is_refused(team):
    with pytest.raises(affray.InvalidCommandError, match="limit of 5,000 lines"):
        team.do_posted("a\n" * 5_001)
