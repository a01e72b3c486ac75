"""One monster of our own making, in each format that people have them in."""

import json
import textwrap

import pytest

import affray
from affray.systems.srd5.importer.rosters import monsters_in
from tests.staging import Stage, error_from, run_here

TRAITS = {
    "Pack Tactics": "It hunts better beside a friend.",
    "Legendary Resistance (2/Day)": "It may shrug off a failure.",
    "Bog Stride": "Mud never slows the mirewyrm.",
}
ACTIONS = {
    "Multiattack": "The mirewyrm makes three attacks: one with its fangs and two with its hooks.",
    "Fangs": "Melee Weapon Attack: +6 to hit, reach 10 ft., one target. Hit: 12 (2d8 + 3) piercing "
    "damage plus 2 (1d4) acid damage, and the target is grappled (escape DC 13).",
    "Hook": "Melee Weapon Attack: +6 to hit, reach 5 ft., one target. "
    "Hit: 6 (1d6 + 3) slashing damage.",
    "Silt Breath (Recharge 5\u20136)": "The mirewyrm spews silt in a 20-foot cone. Each target "
    "in the cone makes a DC 14 Constitution saving throw, taking 21 (6d6) acid damage on a "
    "failure, or half as much on a success.",
    "Sink": "The mirewyrm turns the ground under one creature to soup.",
}
LEGENDARY = {"Swipe (Costs 2 Actions)": "The mirewyrm makes one hook attack."}
SCORES = {"strength": 17, "dexterity": 9, "constitution": 14}
SCORES |= {"intelligence": 4, "wisdom": 12, "charisma": 6}
RESISTS = "bludgeoning, piercing, and slashing from nonmagical attacks that aren't silvered"


def features(table, **more):
    return [{"name": name, "desc": text} | more for name, text in table.items()]


COMMON = {"name": "Mirewyrm", "size": "Large", "type": "dragon", "hit_points": 60}
FEATURES = {"special_abilities": features(TRAITS), "legendary_actions": features(LEGENDARY)}
DATABASE = COMMON | SCORES | FEATURES | {
    "armor_class": [{"type": "natural", "value": 15}],
    "hit_dice": "8d10",
    "speed": {"walk": "20 ft.", "swim": "40 ft."},
    "proficiencies": [{"value": 4, "proficiency": {"name": "Saving Throw: CON"}}],
    "damage_resistances": ["acid", RESISTS],
    "condition_immunities": [{"index": "prone", "name": "Prone"}],
    "challenge_rating": 4,
    "actions": [
        each | {"name": "Silt Breath", "usage": {"type": "recharge on roll", "min_value": 5}}
        if "Breath" in each["name"]
        else each
        for each in features(ACTIONS)
    ],
}  # fmt: skip
OPEN5E = COMMON | SCORES | FEATURES | {
    "armor_class": 15, "hit_dice": "8d10+16", "speed": {"walk": 20, "swim": 40},
    "constitution_save": 4, "wisdom_save": None, "damage_resistances": f"acid; {RESISTS}",
    "condition_immunities": "prone", "challenge_rating": "4", "actions": features(ACTIONS),
    "reactions": "",
}  # fmt: skip
OPEN5E_2 = COMMON | {
    "size": {"name": "Large"}, "type": {"name": "Dragon"}, "armor_class": 15, "hit_dice": "8d10+16",
    "speed": {"walk": 20.0, "unit": "feet"}, "ability_scores": SCORES, "challenge_rating": 4.0,
    "saving_throws": {"constitution": 4}, "traits": features(TRAITS),
    "resistances_and_immunities": {
        "damage_resistances_display": f"acid; {RESISTS}",
        "condition_immunities": [{"name": "Prone"}],
    },
    "actions": features(ACTIONS, action_type="ACTION")
    + features(LEGENDARY, action_type="LEGENDARY_ACTION"),
}  # fmt: skip
LINK = "https://example.invalid/v2/{}/{}/".format
OPEN5E_2_WITH_LINKS = OPEN5E_2 | {
    "resistances_and_immunities": None,
    "size": LINK("sizes", "large"), "type": LINK("creaturetypes", "dragon"),
    "damage_resistances": [LINK("damagetypes", it) for it in ("acid", "piercing", "slashing")],
    "nonmagical_attack_resistance": True, "condition_immunities": [LINK("conditions", "prone")],
    "actions": [
        each | {"name": "Silt Breath", "uses_type": "RECHARGE_ON_ROLL", "uses_param": 5}
        if "Breath" in each["name"]
        else each
        for each in features(ACTIONS, action_type=None, uses_type=None)
    ] + features({"Swipe": "The mirewyrm makes one hook attack."},
                 action_type="LEGENDARY_ACTION", legendary_cost=2),
}  # fmt: skip


def pasted(scores, field="{} {}", entry="{}. {}", heading="{}", width=1000):
    def entries(table):
        return [textwrap.fill(entry.format(*each), width) for each in table.items()]

    top = {"Armor Class": "15 (natural armor)", "Hit Points": "60 (8d10 + 16)"}
    top["Speed"] = "20 ft., swim 40 ft."
    more = {"Saving Throws": "Con +4", "Damage Resistances": f"acid; {RESISTS}"}
    more |= {"Condition Immunities": "prone", "Languages": "—", "Challenge": "4 (1,100 XP)"}
    lines = [heading.format("Mirewyrm"), "Large dragon, unaligned"]
    lines += [*(field.format(*each) for each in top.items()), scores]
    lines += [textwrap.fill(field.format(*each), width) for each in more.items()]
    lines += [*entries(TRAITS), heading.format("Actions"), *entries(ACTIONS)]
    return "\n".join([*lines, heading.format("LEGENDARY ACTIONS"), *entries(LEGENDARY)])


NUMBERS = [f"{score} ({(score - 10) // 2:+})".replace("-", "\u2212") for score in SCORES.values()]
SHORT = [name[:3].upper() for name in SCORES]
BOOK = pasted(f"{' '.join(SHORT)}\n{' '.join(NUMBERS)}", width=44)
FORMATS = {
    "5e-database": json.dumps([DATABASE]),
    "Open5e": json.dumps({"count": 1, "results": [OPEN5E]}),
    "Open5e 2": json.dumps(OPEN5E_2),
    "book": BOOK,
    "site": pasted("\n\n".join(f"{a}\n{b}" for a, b in zip(SHORT, NUMBERS, strict=True)), "{}: {}"),
    "markdown": pasted(
        f"|{'|'.join(SHORT)}|\n|{':---:|' * 6}\n|{'|'.join(NUMBERS)}|",
        *("> - **{}** {}", "> ***{}.*** {}", "> ## {}"),
    ),
}


def sheet_in(text):
    ((_, make),) = monsters_in(text)
    return make()


def test_a_record_becomes_a_sheet():
    sheet = sheet_in(FORMATS["5e-database"])
    (fangs, hook), (breath,) = sheet.pop("attacks"), sheet.pop("powers")
    assert sheet == SCORES | {
        "size": "large", "cells": 2, "kind": "dragon", "xp": 1100, "armor_class": 15, "health": 60,
        "health_roll": "8d10+16", "speed": 20, "constitution_save": 4, "harmed_by": "silver",
        "resistances": ["nonmagical weapons", "acid"], "immunities": ["prone"], "recharge": 5,
        "attacks_per_action": 3, "pack_tactics": True, "legendary_resistances": 2,
        "legendary_actions": 3, "longest_grasp": 10, "unmodelled": ["Sink", "Bog Stride"],
    }  # fmt: skip
    assert fangs.items() >= {"damage": "2d8+3", "extra": "1d4", "grapple": 13, "times": 1}.items()
    assert hook.items() >= {"to_hit": 6, "reach": 5, "times": 2, "legendary": 2}.items()
    assert breath == {
        "name": "Silt Breath", "shape": "cone", "size": 20, "save": "constitution", "dc": 14,
        "damage": "6d6", "type": "acid", "half": True, "recharges": True,
    }  # fmt: skip


@pytest.mark.parametrize("layout", FORMATS)
def test_every_format_gives_the_same_sheet(layout):
    assert sheet_in(FORMATS[layout]) == sheet_in(FORMATS["5e-database"])


def test_an_earlier_record_of_open5e_2_lacks_only_the_silver():
    sheet = sheet_in(json.dumps(OPEN5E_2_WITH_LINKS))
    assert sheet | {"harmed_by": "silver"} == sheet_in(FORMATS["5e-database"])


@pytest.mark.parametrize(
    ("given", "keys"),
    [
        ({"armor_class": [{"value": 12}]}, {"armor_class": 12}),
        ({"size": "Medium or small"}, {"size": "medium"}),
        ({"skills": "Athletics +5, Sleight of Hand +1"}, {"athletics": 5}),
        ({"initiative_bonus": 7}, {"initiative": 7}),
        ({"challenge_rating": 0, "xp": 0}, {"xp": 0}),
        ({"experience_points": 1200}, {"xp": 1200}),
    ],
)
def test_other_ways_that_records_give_a_figure(given, keys):
    assert sheet_in(json.dumps(DATABASE | given)).items() >= keys.items()


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_pasted_block_of_2024_keeps_its_initiative_and_saves(gap):
    scores = "Str 17 +3 +3 Dex 9 -1 +2 Con 14 +2 +4\nInt 4 -3 -3 Wis 12 +1 +1 Cha 6 -2 -2"
    sheet = sheet_in(pasted(scores).replace(" (natural armor)", f"{gap}Initiative +7 (17)"))
    assert (sheet["initiative"], sheet["dexterity"], sheet["dexterity_save"]) == (7, 9, 2)


def test_an_action_that_is_at_will_has_no_limit():
    actions = features({"Hook.": ACTIONS["Hook"]}, usage={"type": "at will"})
    (hook,) = sheet_in(json.dumps(DATABASE | {"actions": actions}))["attacks"]
    assert (hook["name"], "uses" in hook) == ("Hook", False)


def with_action(text, name="Hook"):
    return sheet_in(json.dumps(OPEN5E | {"actions": features(ACTIONS | {name: text})}))


@pytest.mark.parametrize(
    ("rider", "keys"),
    [
        ("It must succeed on a DC 12 Strength saving throw or be knocked prone.", {"prone": True}),
        (
            "It must succeed on a DC 12 Wisdom saving throw "
            "or be stunned until the end of its next turn.",
            {"condition": "stunned", "rounds": 1, "save": "wisdom", "dc": 12},
        ),
        ("It must make a DC 9 Constitution saving throw, taking 5 (2d4) cold damage on a failure.",
         {"save_damage": "2d4", "save_type": "cold"}),
    ],
)  # fmt: skip
def test_riders(rider, keys):
    sheet = with_action(f"{ACTIONS['Hook']} {rider}")
    assert sheet["attacks"][1].items() >= keys.items()
    assert "Hook" not in sheet["unmodelled"]


def test_an_attack_with_one_unknown_clause_is_kept_and_named():
    sheet = with_action(f"{ACTIONS['Hook']} The target loses a boot.")
    assert (sheet["attacks"][1]["damage"], "Hook" in sheet["unmodelled"]) == ("1d6+3", True)


@pytest.mark.parametrize(
    ("text", "totals", "times"),
    [
        ("It makes two melee attacks.", (2, None), [(2, None), (2, None)]),
        ("It makes two hook attacks or uses its Fangs once.", (2, 1), [(0, 1), (2, 0)]),
        ("It makes three attacks, only one of which can be with its fangs.",
         (3, None), [(1, None), (3, None)]),
    ],
)  # fmt: skip
def test_multiattacks(text, totals, times):
    sheet = with_action(text, "Multiattack")
    assert (sheet["attacks_per_action"], sheet.get("other_attacks_per_action")) == totals
    assert [(each["times"], each.get("other_times")) for each in sheet["attacks"]] == times
    assert "Multiattack" not in sheet["unmodelled"]


def fight_with(folder, name, text):
    (folder / name).write_text(text, "utf-8")
    (folder / "fight.toml").write_text(
        f'system = "srd5"\nroster = "{name}"\nfighters = ['
        '{ name = "Ogre", side = "a" }, { name = "Old Mud", like = "mirewyrm", side = "b" }]'
    )
    return folder / "fight.toml"


def test_an_imported_monster_fights_a_bundled_one(tmp_path, capsys):
    file = fight_with(tmp_path, "wyrm.txt", BOOK)
    fight = Stage(file)
    while fight.chooser == "Ogre" or "pass" in fight.choices:
        fight.do("pass" if "pass" in fight.choices else "end")
    assert "It falls on Ogre" in fight.told("cone Ogre")
    run_here("check", file, "--json")
    unmodelled = json.loads(capsys.readouterr().out)["unmodelled"]
    assert unmodelled == {"Ogre": [], "Old Mud": ["Sink", "Bog Stride"]}


@pytest.mark.parametrize("layout", ["Open5e", "book"])
def test_a_file_of_monsters_can_be_checked_alone(layout, tmp_path, capsys):
    file = tmp_path / ("wyrm.txt" if layout == "book" else "wyrm.json")
    file.write_text(FORMATS[layout], "utf-8")
    run_here("check", file)
    assert "for Mirewyrm: Sink and Bog Stride" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOOK.replace("Hit Points", "Stamina"), "has no Hit Points"),
        (BOOK.replace(NUMBERS[2], ""), "has 5 ability scores"),
        (json.dumps([DATABASE | {"wisdom": None}]), "has no wisdom"),
        (json.dumps([DATABASE | {"actions": [7]}]), "cannot be read"),
        (json.dumps([DATABASE | {"size": "Vast"}]), "is no size"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_broken_monster_is_refused_by_name(text, cause, tmp_path):
    error = error_from(fight_with(tmp_path, "wyrm.txt", text))
    assert (cause in error.cause, "Mirewyrm" in error.place) == (True, True)


@pytest.mark.parametrize(("typed", "meant"), [("Wolves", "Wolf"), ("Mirewyrms", "Mirewyrm")])
def test_an_unknown_name_is_matched_with_the_roster_and_the_games_own(typed, meant, tmp_path):
    file = fight_with(tmp_path, "wyrm.txt", BOOK)
    file.write_text(file.read_text().replace("Ogre", typed))
    assert error_from(file).fix.startswith(f"Did you mean '{meant}'?")


def test_a_broken_record_spoils_no_other(tmp_path):
    text = json.dumps([DATABASE, {"name": "Scrap", "hit_points": "lots"}])
    assert affray.load(fight_with(tmp_path, "all.json", text)).fighters == ("Ogre", "Old Mud")


def test_nothing_in_a_pasted_block_is_dropped_in_silence():
    text = BOOK.replace("Hook. ", "Rusty hook: ").replace("Actions\n", "Actions\nit roars first.\n")
    with pytest.warns(UserWarning, match="Multiattack is played as 1 attack from Fangs"):
        sheet = sheet_in(f"{text}\nDescription\nIt lives in bogs.")
    assert [attack["name"] for attack in sheet["attacks"]] == ["Fangs", "Rusty hook"]
    assert "it roars first." in sheet["unmodelled"]
