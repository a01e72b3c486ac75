"""Stat blocks from text, as it is typed, or pasted from a book, a site or Markdown."""

import re
from fractions import Fraction
from itertools import pairwise, takewhile
from unicodedata import normalize

from affray.engine import AffrayError
from affray.systems.srd5.importer.pasted_features import add_features, split_off_features
from affray.systems.srd5.importer.pasted_fields import Fields, field_in, title_of_field
from affray.systems.srd5.importer.stat_block import (
    ABILITIES,
    KINDS,
    SIZES,
    StatBlock,
    bonuses_in,
    speeds_in,
)
from affray.words import listing, plain, quoted

_SIZE_LINE = re.compile(rf"(?i)({'|'.join(SIZES)})(?: or \w+)? ([a-z][\w ()/-]*)(,[^.]*)?")
_HALF_A_SIZE_LINE = re.compile(
    rf"(?i)(?:\w+ (?=.*,))?(?:{'|'.join((*KINDS, *SIZES))})(?: \(.*\))?(?:,.*)?"
)
_ONLY_A_MONSTERS = re.compile(r"(?im)^(?:challenge|cr):? \d|(?:weapon|spell) attack: [+-]")
_FIRST_FIELDS = "armor_class", "hit_points"
_NEAR = 8  # lines, within which a block's first figures all come


def blocks_in(text: str) -> list[tuple[str, list[str]]]:
    """Each monster's name and lines. A block starts with its name, over its size and type."""
    bare = (re.sub(r"[*_|#>•]|:?-{3,}:?", " ", plain(line)) for line in text.splitlines())
    tidy = (re.sub(r" ([.,:])", r"\1", " ".join(line.split())) for line in bare)
    lines = [line.removeprefix("- ") for line in tidy if any(map(str.isalnum, line))]
    fields = [field_in(line) for line in lines]
    # The sheets of another game may have the same figures, and are not ours to refuse.
    has_monsters = bool(_ONLY_A_MONSTERS.search("\n".join(lines)))
    starts = []
    for index in (index for index, name in enumerate(fields) if index and name in _FIRST_FIELDS):
        above = [at for at in (index - 1, index - 2) if at > 0]
        sized = [at for at in above if _SIZE_LINE.fullmatch(lines[at])]
        if sized and (has_monsters or fields[index] == "armor_class"):
            starts.append(sized[0] - 1)
        elif has_monsters and _are_first_figures(lines[index : index + _NEAR]):
            is_described = index > 1 and _HALF_A_SIZE_LINE.fullmatch(lines[index - 1])
            starts.append(index - (2 if is_described else 1))
    ends = pairwise([*sorted(set(starts)), len(lines)])
    return [(_as_a_name(lines[start]), lines[start + 1 : end]) for start, end in ends]


def _are_first_figures(lines: list[str]) -> bool:
    """A wrapped sentence may start with `hit points` too, just before the next block's figures."""
    own = takewhile(lambda line: not _SIZE_LINE.fullmatch(line), lines)
    is_a_figure = re.match(r"(?i)(armou?r class|ac|hit points|hp):? ?(\d|$)", lines[0])
    return bool(is_a_figure) and {*_FIRST_FIELDS, "str"} <= {*map(field_in, own)}


def _as_a_name(line: str) -> str:
    return line.title() if line.isupper() else line


def block_of_lines(lines: list[str]) -> StatBlock:
    """Raises AffrayError if a figure is missing or unclear."""
    if not (lines and (size := _SIZE_LINE.fullmatch(lines[0]))):
        fix = f"Write them as in 'Medium fey'. A size is {listing(SIZES, 'or')}."
        raise AffrayError("this stat block has no size and type under its name", fix)
    fields = Fields()
    sections = split_off_features(lines[1:], fields)
    block = _figures(size, fields.texts)
    add_features(block, sections, fields.unread)
    return block


def _figures(size: re.Match[str], fields: dict[str, str]) -> StatBlock:
    def found(name: str, pattern: str) -> re.Match[str]:
        if match := re.search(pattern, fields.get(name, "")):
            return match
        title = title_of_field(name)
        raise AffrayError(f"this stat block has no {title}", "Give it on a line of its own.")

    health = found("hit_points", r"(\d[\d,]*)(?: \(([^()]*)\))?")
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
        speeds=_speeds(found("speed", r".*\d.*")[0]),
        scores=_scores(fields.get("str", "")),
        bonuses=_saves(fields.get("saving_throws", "")) | bonuses_in(fields.get("skills", "")),
        challenge=_challenge(fields.get("challenge", "")),
        defences={
            title_of_field(name): text
            for name, text in fields.items()
            if name.startswith(("damage", "condition"))
        },
    )
    block.initiative = int(initiative[0]) if initiative else None
    if len(saves) == len(ABILITIES):
        block.bonuses |= {name[:3]: int(it) for name, it in zip(ABILITIES, saves, strict=True)}
    return block


def _scores(text: str) -> dict[str, int]:
    scores = re.findall(r"(?<![\d+-])\d+", re.sub(r"\([^()]*\)", " ", text))
    if len(scores) != len(ABILITIES):
        cause = f"this stat block has {len(scores)} ability scores, and needs six"
        raise AffrayError(cause, "Give them after STR DEX CON INT WIS CHA, as in 14 (+2).")
    return dict(zip(ABILITIES, map(int, scores), strict=True))


def _speeds(text: str) -> dict[str, int]:
    if not (speeds := speeds_in(text)):
        raise AffrayError(f"the speed {quoted(text)} is not in feet", "Write it as in 30 ft.")
    return speeds


def _saves(text: str) -> dict[str, int]:
    saves, known = bonuses_in(text), {name[:3] for name in ABILITIES}
    if saves.keys() - known or len(saves) < len(re.findall(r"\d+", re.sub(r"\(.*?\)", "", text))):
        cause = f"the saving throws {quoted(text)} are not understood"
        raise AffrayError(cause, "Write them as in Con +4, Wis +2.")
    return saves


def _challenge(text: str) -> float:
    text = normalize("NFKC", text).replace("\u2044", "/")
    if number := re.match(r"\d{1,3}(?:/[1-9]|\.\d{1,3})?", text):
        return float(Fraction(number[0]))
    if re.match(r"(?i)-|none|$", text):
        return 0
    raise AffrayError(f"the challenge {quoted(text)} is no number", "Write it as in 3 or 1/2.")
