"""A stat block as a game master types it: each line is read, named or refused."""

import re

import pytest

from affray import AffrayError
from affray.errors import gathered_notices
from affray.systems.srd5.importer.rosters import monsters_in
from tests.staging import ROOT

PAGE = (ROOT / "docs" / "systems" / "srd5.md").read_text("utf-8")
HAG = re.search(r"(?s)```text\n(Bog Hag\n.*?)```", PAGE)[1]
WEAKNESS = "Damage Vulnerabilities fire\n"
MULTIATTACK = "The hag makes two attacks: one with its bite and one with its claws."


def read(old="", new=""):
    """The sheet and the warnings, with one change to the manual's block."""
    assert old in HAG
    ((name, make),) = monsters_in(HAG.replace(old, new, 1))
    assert name == "Bog Hag"
    with gathered_notices() as warnings:
        sheet = make()
    return sheet, warnings


def test_the_manuals_block_is_played_in_full():
    sheet, warnings = read()
    assert (sheet["unmodelled"], warnings) == ([], [])
    assert (sheet["resistances"], sheet["vulnerabilities"]) == (["cold"], ["fire"])
    assert (sheet["attacks_per_action"], sheet["wisdom_save"], sheet["xp"]) == (2, 4, 700)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Vulnerabilities", "Vulnerability"),
        ("Damage Vulnerabilities", "Vulnerable to"),
        ("Damage Vulnerabilities ", "vulnerability:\n"),
        ("Condition Immunities", "Condition Immunity"),
        ("Saving Throws Con +4,", "Saves: Con+4,\n"),
        ("Challenge", "Challenge Rating"),
        ("passive ", "passive\n"),
        ("Actions", "Action:"),
        ("effects.", "effects"),
        ("Magic Resistance.", "Magic resistance:"),
    ],
)
def test_other_spellings_give_the_same_sheet(old, new):
    assert read(old, new) == read()


@pytest.mark.parametrize("before", ["Actions\n", "Claws."])
def test_a_figure_may_come_among_the_features(before):
    ((_, make),) = monsters_in(HAG.replace(WEAKNESS, "").replace(before, WEAKNESS + before))
    assert make() == read()[0]


@pytest.mark.parametrize("before", ["Armor", "Speed", "Saving", WEAKNESS, "Challenge", "Actions"])
@pytest.mark.parametrize("line", ["Weak to acid", "weak to acid"])
def test_an_unknown_line_is_named_and_changes_nothing(line, before):
    assert read(before, f"{line}\n{before}")[0] == read()[0] | {"unmodelled": [line]}


def test_a_trait_is_not_lost_in_the_one_before_it():
    sheet, _ = read("Actions", "Bog stride. Mud never slows it.\nActions")
    assert sheet["unmodelled"] == ["Bog stride"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Resistances", "Resistence", "Did you mean 'Damage Resistances'"),
        ("Damage Vulnerabilities", "vulnerabilty", "Did you mean 'Damage Vulnerabilities'"),
        ("Armor Class", "Armor Clas", "Did you mean 'Armor Class'"),
        ("Actions", "Damage Imunities acid\nActions", "Did you mean 'Damage Immunities'"),
        ("cold", "cold; immune to acid", "would all be read as Damage Resistances"),
        ("Speed", "AC 17\nSpeed", "gives its Armor Class twice"),
        ("Con +4", "Con 4", "saving throws 'Con 4, Wis +4' are not understood"),
        ("30 ft., swim 30 ft.", "30", "is not in feet"),
        ("Challenge 3", "Challenge three", "is no number"),
        ("Medium fey", "Fey", "no size and type"),
        ("Medium fey", "Medum fey", "no size and type"),
        ("Medium fey, neutral evil\n", "", "no size and type"),
        ("Melee Weapon Attack: ", "", "what kind of attack 'Bite' is"),
        ("Actions\n", "", "'Bite' is an attack, but is among the traits"),
    ],
)
def test_an_unclear_line_is_refused_with_its_cause(old, new, message):
    with pytest.raises(AffrayError, match=re.escape(message)):
        read(old, new)


@pytest.mark.parametrize("half", ["1/2", "0.5", "½"])
def test_a_challenge_below_one(half):
    assert read("3 (700 XP)", half)[0]["xp"] == 100


def test_a_block_with_no_size_spoils_no_other():
    second = HAG.replace("Bog Hag\nMedium fey", "Fen Hag\nFey")
    (_, make), (name, _), (third, _) = monsters_in(HAG + second + HAG.replace("Bog", "Huge", 1))
    assert (make(), name, third) == (read()[0], "Fen Hag", "Huge Hag")


def test_a_wrapped_sentence_starts_no_block():
    text = f"{HAG}Sap. Its foe loses 3\nhit points at dusk.\n{HAG}"
    assert [name for name, _ in monsters_in(text)] == ["Bog Hag"] * 2


def test_another_games_sheet_is_no_stat_block():
    assert not monsters_in("Kai\nAC: 15\nHP: 20\nSpeed: 30\nStrength: 14\n")


@pytest.mark.parametrize(("words", "times"), [("three times", 3), ("twice", 2)])
def test_a_multiattack_may_say_how_many_times(words, times):
    sheet, _ = read(MULTIATTACK, f"The hag attacks {words} with its claws.")
    assert (sheet["attacks_per_action"], sheet["unmodelled"]) == (times, [])
    assert [attack["times"] for attack in sheet["attacks"]] == [0, times]


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        (MULTIATTACK, "Claws galore.", "Multiattack is played as 1 attack, without 'claws galore'"),
        ("slashing damage.", "slashing damage. Boots rot.", "Claws is played without 'boots rot'"),
        ("slashing damage", "slicing", "Claws is played as an attack that does no damage"),
        ("cold", "cold, asid", "The line Damage Resistances is played as cold"),
    ],
)
def test_a_warning_says_what_is_played_instead(old, new, warning):
    (given,) = read(old, new)[1]
    assert given.startswith(f"Bog Hag: {warning}")
