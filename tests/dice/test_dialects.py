"""Dice as people type them in Roll20, Foundry, Avrae and the chat rollers."""

import json
import re
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import affray
from affray.dice.sheet_parser import read_dice
from tests.dice.test_rolls import by_brute_force, same
from tests.processes import command_line


@pytest.mark.parametrize(
    ("texts", "faces", "total"),
    [
        (["1d6!-1", "1d6!!-1", "1d6x-1", "1d6! - 1", "1d6e6-1"], "6,3", 8),
        (["1d6!-1d4"], "6,3,2", 7), (["1d6ro-1", "1d6rr-1"], "1,4", 3),
        (["1dF!-1", "1dFmin-1!-1"], "-1,1", 0),
        (["{4d6+3d8}k4", "{4d6[a] + (3d8)}kh4", "{4d6+3d8}d3"], "1,2,3,4,5,6,7", 22),
        (["{d4+d6+d8}dh1dl1"], "2,5,7", 5), (["{2d6+1d8-2}k1*2"], "3,4,7", 10),
        (["{4d6}k3", "4d6d1", "4d6pl1", "4d6k3sd"], "1,2,3,4", 9),
        (["2d6rr1rr2", "2d6rr<=1rr=2"], "2,5,1,4", 9), (["1d6ro1ro2"], "1,2", 2),
        (["1d6!5!6"], "6,5,1", 12), (["4d6ro<=2d1"], "1,3,4,5,6", 15),
        (["1d20cs>19+5", "1d20cs20cf1+5", "1d20cscf+5", "1d20cf<2cs>19 + 5"], "19", 24),
        (["2d20cs>19kh1+5", "1d20+5 adv", "!r d20+5 with advantage", "2d20d1+5"], "19,3", 24),
        (["1d20+5 dis", "/r 1d20+5 disadvantage sneaking"], "19,3", 8),
        (["1d20cs>=19"], "19", 1), (["2+3d10>=6"], "6,7,1", 4), (["3d10cs>=6df<=1"], "6,7,1", 1),
        (["1d10>=6 + 1d10>=6"], "6,7", 2), (["5+1d6!>=5"], "5,2", 12),
        (
            ["[[1d20+5]]", "/r 1d20+5", "/roll 1d20+5 for initiative", "!r 1d20 + 5", "`1d20+5`",
             "[[/r 1d20+5]]", "/GMROLL 1d20+5", "[[1d20]]+[[5]]", "[[1d20+5[str]]]",
             "[roll]1d20+5[/roll]", "1#1d20+5", "1d20+5[the adv rule]", "1d20+5 # adv"],
            "7", 12,
        ),
        (["[[ [[1d4]]d6 ]]"], "2,3,4", 7), (["2d20d1"], "18,9", 18),
        (["3d10xo", "3d10!o", "3d10xo>=10"], "10,10,4,10,2", 36), (["6 # two torches"], "", 6),
    ],
)  # fmt: skip
def test_total(texts, faces, total):
    for text in texts:
        assert affray.roll(text, dice=faces).total == total, text


@pytest.mark.parametrize(
    ("text", "faces", "answer"),
    [
        ("5+1d20>=15", "10", "yes"), ("5 + d20 > 15", "10", "no"), ("1d20+1d4>=15", "12,3", "yes"),
        ("5+2d20kh1>=15 # to hit", "10,2", "yes"), ("2*1d6<=7", "4", "no"),
        ("1d20 != 3", "4", "yes"), ("1d20 !=3", "3", "no"), ("1d20+1!=4", "3", "no"),
        ("2d6 ≠ 7", "3,4", "no"), ("[[5+1d20>=15]]", "10", "yes"),
    ],
)  # fmt: skip
def test_comparison(text, faces, answer):
    assert str(affray.roll(text, dice=faces)).endswith(f": {answer}")


@pytest.mark.parametrize("text", ["6#4d6k3", "6x 4d6k3", "6 # 4d6k3", "!rr 6 4d6k3", "/r 6#4d6k3"])
def test_repeat_gives_each_roll(text):
    rolled = affray.roll(text, dice=[face for face in range(1, 7) for _ in range(4)])
    assert [each.total for each in rolled.repeats] == [3, 6, 9, 12, 15, 18]
    assert re.findall(r"= (\d+)", str(rolled)) == ["3", "6", "9", "12", "15", "18"]
    assert affray.roll_odds(text).chances == affray.roll_odds("4d6k3").chances


def test_command_takes_a_repeat_and_a_leading_command():
    both = json.loads(command_line("roll", "/r 2#d6", "/r d8", "--dice=1,2,7", "--json").stdout)
    assert [each["total"] for each in both["expressions"][0]["repeats"]] == [1, 2]
    assert "in quotes" in command_line("roll", "6x", "4d6").stderr


def test_critical_is_marked():
    assert affray.roll("1d20cs>19cf1+5", dice=[19]).working == "[19 critical] + 5"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("5d10cs>7", "cs>=7 or cs>=8"), ("3d10cf<=2", "write cs<=2"), ("2d6d8", r"write \+d8"),
        ("1d4 d8", "at 'd8'"), ("3x2d6", r"3#2d6 to repeat it, or 3\*2d6"), ("0#d6", "no rolls"),
        ("101#d6", "limit of 100"), ("2d6 adv", "single d20"), ("1d8 fire", "1d8 # fire"),
        ("/r 1d20 plus 5", "goes wrong"), ("2d6r<2", r"ro<=2 or ro<=1 \(once\)"),
        ("1d20cs>=19cf<2", "counts dice"), ("1d1000000rr<=999999", "limit of 100,000 faces"),
        ("100#1000d6rr<=5", "100,000 faces"), ("/r 4d6 drop lowest", "4d6kh3"),
    ],
)  # fmt: skip
def test_refused(text, message):
    with pytest.raises(affray.AffrayError, match=message):
        affray.roll(text)


def hint_for(text):
    with pytest.raises(affray.AffrayError) as refusal:
        affray.roll_odds(text)
    return re.search(r"compare the total, write (.*)\.$", refusal.value.fix)[1]


def test_hint_keeps_the_modifiers():
    assert hint_for("4d6kh3>=15") == "(4d6kh3)>=15"
    assert affray.roll_odds("(4d6kh3)>=15").chance == pytest.approx(0.2315, abs=5e-5)


@settings(max_examples=60)
@given(
    st.sampled_from(["", "3+", "1d4 + ", "(1+1)*", "max(1d4, 2)[x] - "]),
    st.sampled_from(["4d6kh3", "2d6", "3d4ro1", "3d6dl1", "2d6!kh2"]),
    st.sampled_from([">=", ">", " >= ", "=", "cs>="]),
    st.sampled_from(["{}", "1+({})", "max(0, {})"]),
)
def test_hint_when_followed_compares_the_whole_total(before, dice, sign, whole):
    meant = whole.format(f"({before}{dice}){sign.removeprefix('cs')}9")
    hint = hint_for(whole.format(f"{before}{dice}{sign}9"))
    same(affray.roll_odds(hint).chances, affray.roll_odds(meant).chances)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("1d6!7", "never changes"), ("2d6ro0", "never changes"), ("2d6k2", "never changes"),
        ("2d6min1", "never changes"), ("2d6max6", "never changes"), ("2d6dl2", "leaves nothing"),
        ("4d6k0", "leaves nothing"), ("{d6, d8}k2", "never changes"), ("3d6>=5f0", "ever fails"),
        ("{2d6+d8}dl3", "leaves nothing"), ("{2*d6}k1", "never changes"),
        ("1d20cs>=19+5", "counts as 1 or 0"),
    ],
)  # fmt: skip
def test_modifier_that_cannot_be_meant_is_pointed_out(text, warning):
    for answer in (affray.roll, affray.roll_odds):
        assert warning in " ".join(str(answer(text)).split())
    with pytest.warns(affray.Notice, match=warning):
        read_dice(text)


@pytest.mark.parametrize("text", ["2d6!k2", "1d6!!max9", "(d4)d6k2", "{2d6!+d8}k3", "4d6k3"])
def test_modifier_that_can_act_is_not(text):
    assert affray.roll(text).warnings == []
    with warnings.catch_warnings(action="error"):
        read_dice(text)


@pytest.mark.parametrize(
    ("text", "highest", "warning"), [("5+1d20>=15", 6, "last die alone"), ("6#4d6", 6, "comment")]
)
def test_file_keeps_its_reading_with_a_warning(text, highest, warning):
    with pytest.warns(affray.Notice, match=warning):
        assert read_dice(text).highest == highest


@pytest.mark.parametrize(
    "text",
    ["{2d3+d4}k2", "{2d3ro1kh1+(d2)d3+1}dl1", "2d3xo", "2d3xo>=2kh2", "2d4ro1ro3", "d3 != d2"],
)
def test_odds_agree_with_rolling_every_way(text):
    same(affray.roll_odds(text).chances, by_brute_force(text))
