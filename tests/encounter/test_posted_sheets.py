"""Character sheets as players post them."""

import random
import re
from contextlib import suppress

import pytest

import affray
from affray.cli.commands.check import check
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


@pytest.mark.parametrize(
    "written",
    [
        '[img src="a.png" style="width:9%;"]\n' + POSTED,
        "[img]\nhttp://example.invalid/a.png\n[/img][font face=o'neil]" + POSTED,
        "[newclass=x][attachment id=1]\n" + POSTED + "[/newclass]",
        "[spoiler=Click here]\n" + POSTED,
        "[b]System:[/b] micle\n" + without_tags(POSTED),
        POSTED.replace("Race:[/b] Storm spirit", "Magic system:[/b] runes"),
        POSTED.replace("[b]Techniques[/b]", '[spoiler="Techniques"]'),
        POSTED.replace("Techniques", "Techs:"),
        POSTED.replace("[/list]", "[/list]\nAge: 19"),
    ],
)
def test_tags_and_headings_hide_nothing(read, written):
    assert read(written)[0] == [KAITO, VEX]


def technique(read, text):
    return read(POSTED.replace("[/list]", f"[*]It{text}[/list]"))[0][0]["techniques"][2]


BUFF = {"effect": {"on": "self", "turns": 3, "bonus": {"strength": 10, "speed": "x2"}}, "drain": 8}


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (
            ": dmg = STR + 15, spd = SPD, costs 10 stamina",
            {"damage": "strength + 15", "speed": "speed", "drain": 10, "pool": "stamina"},
        ),
        (
            " - 3 projectiles, 18 damage each, speed Power. Costs 12 Energy",
            {"projectiles": 3, "damage": 18, "speed": "Power", "drain": 12, "pool": "Energy"},
        ),
        (": block 15, drain 5 STA", {"block": 15, "drain": 5, "pool": "stamina"}),
        (" (defensive) - blocks 20 damage. Drain: 6", {"block": 20, "drain": 6}),
        (" - Blocks damage. Heals 25 HP\nCosts 4", {"heal": 25, "drain": 4}),
        (": Effect: +10 STR, x2 Speed for 3 turns on self, Drain: 8", BUFF),
        (" - +10 Strength and x2 Speed (self), for 3 turns. Drain: 8", BUFF),
        (
            ': Effect: { on = "self", turns = 3, bonus = { strength = 10, speed = "x2" } }, cost 8',
            BUFF,
        ),
    ],
)
def test_a_technique_may_be_in_everyday_words(read, text, keys):
    assert technique(read, text) == {"name": "It"} | keys


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (": block 15, 5 stamina", "not clear what '5 stamina' gives"),
        (": block 15. It takes 5 energy to use", "not clear what 'It takes 5 energy to use'"),
        (": block 15, costs 10 HP", "not clear what 'costs 10 HP' gives"),
        (": heals 10 energy", "not clear what 'heals 10 energy' gives"),
        (": 3 projectiles 18, damage 5, speed 5", "not clear what '3' gives"),
        (": Effect: +10 Strength for 3 turns", "Add on self, on ally or on enemy"),
        (": Effect: +10 Strength on self while it rains", "cannot read 'while it rains'"),
    ],
)
def test_a_number_that_would_change_a_technique_is_never_left_out(read, text, said):
    with pytest.raises(affray.AffrayError, match=re.escape(said)):
        technique(read, text)


@pytest.mark.parametrize(
    ("stats", "said"),
    [
        ("STR - 4\nSPD - 2\nPOW - 5\nStamnia - 6\nEnergy - 1", "If the game is not micle"),
        ("STR - 4\nSPD - 2\nPOW - 5\nStamina - 6", "'energy' is missing"),
        ("Strength: 4\nStamina: 6\nWits: 3\nLuck: 2\nGrit: 1", "put a line such as `system"),
        ("Strength 4\nStamina 6\nWits 3\nLuck 2\nGrit 1", "put a line such as `system"),
    ],
)
def test_no_game_is_guessed_that_leaves_out_much_of_a_sheet(tmp_path, stats, said):
    (tmp_path / "a.txt").write_text(f"Name: A\nSide: a\n{stats}")
    with gathered_notices():
        assert said.lower() in affray.check(tmp_path / "a.txt")[0].lower()


def test_check_takes_a_system_and_what_was_read_is_no_warning(tmp_path, capsys):
    (tmp_path / "a.txt").write_text(POSTED.replace("HP: 160", "Wits: 1\nLuck: 2\nGrit: 3"))
    with pytest.raises(affray.AffrayError, match="micle, has no 'Wits', 'Luck' or 'Grit'"):
        check(str(tmp_path / "a.txt"))
    check(str(tmp_path / "a.txt"), system="micle")
    printed = capsys.readouterr()
    assert ("a.txt is fine" in printed.out, printed.err.count("note: ")) == (True, 4)
