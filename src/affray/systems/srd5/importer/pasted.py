"""Stat blocks from text, as it is pasted from a book, a site or Markdown."""

import re
from fractions import Fraction
from itertools import pairwise
from textwrap import shorten

from affray.engine import AffrayError
from affray.systems.srd5.importer.stat_block import (
    ABILITIES,
    SIZES,
    Feature,
    StatBlock,
    bonuses_in,
    speeds_in,
)
from affray.words import fold, plain

_SIZE_LINE = re.compile(rf"(?i)({'|'.join(SIZES)})(?: or \w+)? ([a-z][\w ()/-]*)(,[^.]*)?")
_FIELD = re.compile(
    r"(?i)(armou?r class|ac|hit points|hp|speed|initiative|saving throws|skills|senses|languages"
    r"|(?:damage |condition )?(?:resistances?|immunities|vulnerabilities)|challenge|cr"
    r"|proficiency bonus|str(?:ength)?)\b:? ?(.*)"
)
_OTHER_NAMES = {"ac": "armor_class", "armour_class": "armor_class", "hp": "hit_points"}
_OTHER_NAMES |= {"cr": "challenge", "strength": "str", "damage_resistance": "damage_resistances"}
_OTHER_NAMES |= {k: f"damage_{k}" for k in ("resistances", "immunities", "vulnerabilities")}
_SECTIONS = (
    "traits",
    "actions",
    "bonus_actions",
    "reactions",
    "legendary_actions",
    "lair_actions",
    "description",
)
_WORD = r"(?:[A-Z][\w'/-]*|of|the|and|or|in|to|a|with|from|\([^()]*\))"
_TITLE = re.compile(rf"(?=[A-Z])({_WORD},?(?: {_WORD},?){{0,7}})[.!](?: (.*))?")
_ATTACK = re.compile(r"([^.:]{1,60})[.:] ((?i:melee|ranged)[\w ]* (?i:attack)\b.*)")
_SPELL_LINE = re.compile(r"(?i)(cantrips|\d\w\w level|at will|\d/day)[^:]{0,20}:")


def blocks_in(text: str) -> list[tuple[str, list[str]]]:
    """Each monster's name and lines. A block starts with its name, over its size and type."""
    bare = (re.sub(r"[*_|#>•]|:?-{3,}:?", " ", plain(line)) for line in text.splitlines())
    tidy = (re.sub(r" ([.,:])", r"\1", " ".join(line.split())) for line in bare)
    lines = [line.removeprefix("- ") for line in tidy if any(map(str.isalnum, line))]
    starts = [
        index - 1
        for index, line in enumerate(lines)
        if index
        and _SIZE_LINE.fullmatch(line)
        and any(re.match(r"(?i)(armou?r class|ac)\b", it) for it in lines[index + 1 : index + 3])
    ]
    ends = pairwise([*starts, len(lines)])
    return [(_as_a_name(lines[start]), lines[start + 1 : end]) for start, end in ends]


def _as_a_name(line: str) -> str:
    return line.title() if line.isupper() else line


def block_of_lines(lines: list[str]) -> StatBlock:
    """Raises AffrayError if a figure is missing."""
    size = _SIZE_LINE.fullmatch(lines[0])
    fields, rest = _fields(lines[1:])
    assert size

    def found(name: str, pattern: str) -> re.Match[str]:
        if match := re.search(pattern, fields.get(name, "")):
            return match
        title = name.replace("_", " ").title()
        raise AffrayError(f"this stat block has no {title}", "Give it on a line of its own.")

    health = found("hit_points", r"(\d[\d,]*)(?: \(([^()]*)\))?")
    challenge = re.match(r"\d+(/[1-9])?", fields.get("challenge", ""))
    # The layout of 2024 gives initiative beside the armour class, and a save after each modifier.
    initiative = re.search(r"[+-]\d+", fields.get("initiative", "")) or re.search(
        r"(?i)(?<=initiative )[+-]\d+", fields.get("armor_class", "")
    )
    saves = re.findall(r"\d [+-]\d+ ([+-]\d+)", fields.get("str", ""))
    block = StatBlock(
        size=size[1],
        type=size[2],
        armor_class=int(found("armor_class", r"\d+")[0]),
        armor=fields["armor_class"],
        health=int(health[1].replace(",", "")),
        hit_dice=health[2] or "",
        speeds=speeds_in(found("speed", r".*\d.*")[0]),
        scores=_scores(fields.get("str", "")),
        bonuses=bonuses_in(f"{fields.get('saving_throws', '')}, {fields.get('skills', '')}"),
        challenge=float(Fraction(challenge[0] if challenge else 0)),
        defences={
            name.replace("_", " ").title(): text
            for name, text in fields.items()
            if name.startswith(("damage", "condition"))
        },
    )
    block.initiative = int(initiative[0]) if initiative else None
    if len(saves) == len(ABILITIES):
        block.bonuses |= {name[:3]: int(it) for name, it in zip(ABILITIES, saves, strict=True)}
    _add_features(block, rest)
    return block


def _fields(lines: list[str]) -> tuple[dict[str, str], list[str]]:
    """The figures at the top, each of which may run on over several lines; and the other lines."""
    fields, name = dict[str, str](), ""
    for index, line in enumerate(lines):
        if "str" in fields and (fold(line) in _SECTIONS or _title_of(line)):
            return fields, lines[index:]
        if field := _FIELD.fullmatch(line):
            name, line = _OTHER_NAMES.get(fold(field[1]), fold(field[1])), field[2]
        fields[name] = f"{fields.get(name, '')} {line}".strip()
    return fields, []


def _scores(text: str) -> dict[str, int]:
    scores = re.findall(r"(?<![\d+-])\d+", re.sub(r"\([^()]*\)", " ", text))
    if len(scores) != len(ABILITIES):
        cause = f"this stat block has {len(scores)} ability scores, and needs six"
        raise AffrayError(cause, "Give them after STR DEX CON INT WIS CHA, as in 14 (+2).")
    return dict(zip(ABILITIES, map(int, scores), strict=True))


def _title_of(line: str) -> re.Match[str] | None:
    title = _TITLE.fullmatch(line)
    return None if title and _FIELD.fullmatch(title[1]) and not title[2] else title


def _add_features(block: StatBlock, lines: list[str]) -> None:
    """A title starts a feature only after a finished sentence, as lines may be wrapped anywhere."""
    sections: dict[str, list[list[str]]] = {"traits": [["", ""]]}
    entries, is_finished, in_spells = sections["traits"], True, False
    for line in lines:
        if fold(line) in _SECTIONS:
            entries, is_finished = sections.setdefault(fold(line), [["", ""]]), True
            continue
        if title := _ATTACK.fullmatch(line) or ((is_finished or in_spells) and _title_of(line)):
            entries.append([title[1], title[2] or ""])
            in_spells = False
        else:
            entries[-1][1] += f" {line}"
            in_spells |= bool(_SPELL_LINE.match(line))
        is_finished = line.endswith((".", ".)", "!"))
    sections.pop("description", None)
    for name, ((_, untitled), *titled) in sections.items():
        features = (Feature.titled(title, text.strip()) for title, text in titled)
        getattr(block, name, block.traits).extend(features)
        if name == "legendary_actions":
            block.legendary_text = untitled
        elif name == "lair_actions":
            block.traits.append(Feature("Lair Actions", ""))
        elif untitled:  # so that it is named as not played
            block.traits.append(Feature(shorten(untitled, 40, placeholder="..."), ""))
