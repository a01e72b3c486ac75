"""Character sheets as players post them."""

import random
import re
from contextlib import suppress

import pytest

import affray
from affray.encounter.tables import tables_of
from affray.errors import gathered_notices
from tests.processes import command_line
from tests.staging import DATA

POSTED = (DATA / "posted-sheets.txt").read_text("utf-8")
KAITO = {"name": "Kaito Arashi", "side": "heroes", "strength": 25, "speed": 32, "power": 30}
KAITO |= {"stamina": 30, "energy": 40}
KAITO["techniques"] = [
    {
        "name": "Thunder Lance",
        "damage": "Power + 10",
        "speed": "Power + 5",
        "drain": 8,
        "pool": "Energy",
    },
    {"name": "Aegis", "block": "Power / 2", "drain": 5, "pool": "Energy"},
]
VEX = {"name": "Vex", "side": "villains", "strength": 30, "speed": 35, "power": 42}
VEX |= {"stamina": 60, "energy": 60}


@pytest.fixture
def read(tmp_path):
    def fighters_and_notices(text, system='system = "micle"', encoding="utf-8"):
        (tmp_path / "sheets.txt").write_bytes(text.encode(encoding))
        (tmp_path / "fight.toml").write_text(f'roster = "sheets.txt"\n{system}\n')
        with gathered_notices() as notices:
            encounter = affray.load(tmp_path / "fight.toml")
        return tables_of(encounter)["fighters"], "\n".join(notices)

    return fighters_and_notices


def test_what_was_understood_is_shown_and_what_was_left_out_is_named(read):
    fighters, notices = read(POSTED)
    assert fighters == [KAITO, VEX]
    assert (
        "Vex has side villains, strength 30, speed 35, power 42, stamina 60 and energy 60"
        in notices
    )
    assert "left out of Kaito Arashi's sheet: 'Race' and Aegis's 'A wall of wind'" in notices
    assert "health" not in notices
    fight = affray.Fight({"system": "micle", "fighters": fighters}, seed=1)
    told = fight.do("Vex: end; Kaito: use Thunder Lance", dice=[1])
    assert "damage 40 + 1 (d10) = 41, speed 35 + 1 = 36" in told[1].text


def without_tags(text):
    text = text.replace("[*]", "- ").replace("[hr]", "-----")
    return re.sub(r"\[[^\]]*\]|\*\*", "", text)


@pytest.mark.parametrize(
    "written",
    [
        POSTED.replace("\n", "\r\n"),
        POSTED.replace("\n", "\n\n").replace(": ", " :  "),
        POSTED.replace(" - ", " \u2013 ").replace(" 25", "\u00a025"),
        POSTED.replace("[b]", "[B]").replace("[/b]", "[/B]").replace("Strength", "STRENGTH"),
        POSTED.replace("[list]\n[*]", "[ul][li]")
        .replace("\n[*]", "[/li][li]")
        .replace("list]", "ul]"),
        re.sub(r"\[/?b\]", "**", POSTED).replace("[*]", "* ").replace("[hr]", "\n---"),
        POSTED.replace("[hr]\n", ""),
        POSTED.replace("[hr]\n**Name:** Vex", "[size=5]Vex[/size]"),
        POSTED.replace(" - Damage", "\nDamage").replace(", Speed: P", "\nSpeed: P"),
        POSTED.replace("30, **SPD** 35,", "30 SPD 35"),
        "[b]Character Sheet[/b]\n[quote]Name: Old\nSpeed: 9[/quote]\n" + POSTED,
        POSTED.replace(
            "Energy: 40", "Energy: [s]30[/s] 40\nHe has the speed of ten men, and more."
        ),
        without_tags(POSTED),
    ],
)
def test_it_is_the_same_however_it_is_written(read, written):
    assert read(written)[0] == [KAITO, VEX]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_is_the_same_however_it_is_saved(read, encoding):
    assert read(POSTED.replace(" - ", " \u2013 "), encoding=encoding)[0] == [KAITO, VEX]


@pytest.mark.parametrize(
    ("old", "new", "notice"),
    [
        ("HP: 160", "HP: 170", "Vex's health is 100 + 30 from stamina + 30 from energy = 160"),
        (": 32", ": 32 (+5 in Storm Form)", "read '32 (+5 in Storm Form)' as 32"),
        ("30/30", "22/30", "read '22/30' as 30"),
        ("[/list]", "[*]Glare - It is scary.[/list]", "'Glare', which has no numbers"),
        ("8 Energy", "8 Energy, Cooldown: 2", "Thunder Lance's 'Cooldown'"),
    ],
)
def test_a_doubtful_value_is_named_in_a_notice(read, old, new, notice):
    fighters, notices = read(POSTED.replace(old, new))
    assert fighters == [KAITO, VEX]
    assert notice in notices


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            "Energy: 40",
            "Energy: 40\nSpeed: 33",
            "line 8, 'Speed: 33': speed is '33' here, and '32'",
        ),
        ("- 30", ": high", "line 5, 'Power : high'"),
        ("**POW** 42", "POW: high", "line 16, "),
        ("Stamina", "Stamna", "line 6, 'Stamna: 30/30'"),
        ("[center]", "[b]Team Storm[/b]\n[center]", "of 'Team Storm' or 'Kaito Arashi'"),
        ("**Name:** Vex\n", "", "not clear whose sheet this is"),
    ],
)
def test_what_is_unclear_is_refused_with_its_line(read, old, new, said):
    with pytest.raises(affray.AffrayError, match=re.escape(said)):
        read(POSTED.replace(old, new))


def test_a_star_in_a_formula_is_no_emphasis(read):
    fighters, _ = read(POSTED.replace("Power + 10", "2*3").replace("Power + 5", "4*5"))
    assert [fighters[0]["techniques"][0][key] for key in ("damage", "speed")] == ["2*3", "4*5"]


def test_any_game_reads_by_its_own_declaration(read):
    sheet = """# {}
        Team: {}
        Strength 27 | Agility 32 | HP: 40/40
        Weapon: axe
        ## Trainings
        - Axe: 3
        - Shield 2
        """
    both = sheet.format("Asha", "a") + sheet.format("Bo", "b")
    (asha, _), _ = read(both, 'system = "celestial"')
    assert (asha["health"], asha["weapon"], asha["trainings"]) == (
        40,
        "axe",
        {"axe": 3, "shield": 2},
    )
    game = 'system = "custom"\ngame = { stats = { health = 5, grit = 1 }, actions.hit.damage = 1 }'
    fighters, _ = read("Name: A\nSide: a\nGrit: 4\n\nName: B\nSide: b\nHealth - 9", game)
    assert (fighters[0]["grit"], fighters[1]["health"]) == (4, 9)


def test_the_file_alone_is_an_encounter_and_one_with_headings_is_still_a_table(read):
    done = command_line("check", DATA / "posted-sheets.txt")
    assert (done.returncode, "Kaito Arashi has side heroes" in done.stderr) == (0, True)
    rows = "\n".join("\t".join(map(str, row)) for row in (VEX, VEX.values()))
    assert read(f"{rows}\nJo\tb\t1\t1\t1\t1\t1")[0][0] == VEX


def test_any_text_is_read_or_refused(read):
    lots, pieces = random.Random(1), re.findall(r"\[[^\]]*\]|\w+|\W", POSTED)
    for _ in range(150):
        mixed = [*pieces]
        for _ in range(lots.randint(1, 8)):
            mixed[lots.randrange(len(mixed))] = lots.choice([*pieces, "", "\n", "[", "(", "\0"])
        with suppress(affray.AffrayError):
            assert read("".join(mixed))[0]
