"""The traits and actions of a pasted stat block, whose lines may be wrapped anywhere."""

import re
from textwrap import shorten

from affray.engine import AffrayError
from affray.systems.srd5.importer.attacks import lacks_its_head
from affray.systems.srd5.importer.pasted_fields import Fields, field_in, refuse_misspelt
from affray.systems.srd5.importer.prose import Prose
from affray.systems.srd5.importer.stat_block import Feature, StatBlock
from affray.systems.srd5.importer.traits import is_known_by_name
from affray.words import fold, quoted

Sections = dict[str, list[list[str]]]  # each one's titles and texts; the first has no title
_SECTIONS = "traits", "actions", "bonus_actions", "reactions", "legendary_actions", "lair_actions"
_HEADINGS = {it: name for name in _SECTIONS for it in (name, name[:-1])}
_HEADINGS["description"] = "description"
_WORD = r"(?:[A-Z][\w'/-]*|of|the|and|or|in|to|a|with|from|\([^()]*\))"
_TITLE = re.compile(rf"(?=[A-Z])({_WORD},?(?: {_WORD},?){{0,7}})[.!](?: (.*))?")
_TYPED_TITLE = re.compile(
    r"(?!(?:Hit|Miss|Failure|Success|Trigger|Response|First|Second|It|The)\b)"
    r"([A-Z][\w'-]*(?: [\w'-]+){0,2}(?: \([^()]*\))?)[.:] (.*)"
)
_ATTACK = re.compile(r"([^.:]{1,60})[.:] ((?i:melee|ranged)[\w ]* (?i:attack)\b.*)")
_SPELL_LINE = re.compile(r"(?i)(cantrips|\d\w\w level|at will|\d/day)[^:]{0,20}:")
_ENDS = ".", ".)", "!"
_WIDEST_WRAP = 130  # characters. A text with a longer line was never wrapped.


def split_off_features(lines: list[str], fields: Fields) -> Sections:
    """The features by section. Every other line goes to `fields`."""
    for index, line in enumerate(lines):
        if "str" in fields.texts and (_heading_of(line) or _title_of(line, True)):
            return _sections_of(lines[index:], fields, max(map(len, lines)))
        fields.add(line)
    return {}


def _heading_of(line: str) -> str:
    return _HEADINGS.get(fold(line.removesuffix(":")), "")


def _title_of(line: str, may_be_loose: bool) -> re.Match[str] | None:
    """A feature's title and text. Books give each word a capital, but people who type may not."""
    if title := _TITLE.fullmatch(line):
        return None if field_in(title[1]) and not title[2] else title
    title = _TYPED_TITLE.fullmatch(line) if may_be_loose and not field_in(line) else None
    return title if title and title[2].endswith(_ENDS) and title[2][0].isupper() else None


def _sections_of(lines: list[str], fields: Fields, width: int) -> Sections:
    """A title starts a feature only after a finished sentence, or a line that was not wrapped."""
    sections: Sections = {"traits": [["", ""]]}
    section, last, in_spells = "traits", "", False
    for line in lines:
        if heading := _heading_of(line):
            section, last, in_spells = heading, "", False
            sections.setdefault(section, [["", ""]])
            continue
        entries = sections[section]
        may_be_wrapped = width <= _WIDEST_WRAP and len(f"{last} {line.split()[0]}") > 0.6 * width
        is_apart = not (last and may_be_wrapped)
        is_finished = is_apart or last.endswith(_ENDS)
        in_spells |= bool(_SPELL_LINE.match(line))
        may_be_loose = is_apart and not in_spells
        title = (is_finished or in_spells) and _title_of(line, may_be_loose)
        if title := _ATTACK.fullmatch(line) or title:
            entries.append([title[1], title[2] or ""])
            in_spells = False
        elif section == "description":
            pass
        elif is_finished and field_in(line) and not line.endswith(_ENDS):
            fields.add(line)
        elif is_finished and is_known_by_name(entries[-1][0]) and entries[-1][1] and is_apart:
            refuse_misspelt(line)
            entries.append([_shortened(line), ""])  # or it would be lost in a text that is not read
        else:
            if is_finished and not line.endswith(_ENDS) and len(line) < 0.6 * width:
                refuse_misspelt(line)
            entries[-1][1] += f" {line}"
        last = line
    sections.pop("description", None)
    return sections


def add_features(block: StatBlock, sections: Sections, unread: list[str]) -> None:
    """Whatever is no feature becomes a trait with no text, so that it is named as not played."""
    block.traits += [Feature(_shortened(line), "") for line in unread]
    for name, ((_, untitled), *titled) in sections.items():
        features = [Feature.titled(title, text.strip()) for title, text in titled]
        for feature in features:
            _refuse_lost_attack(feature, name)
        getattr(block, name, block.traits).extend(features)
        if name == "legendary_actions":
            block.legendary_text = untitled
        elif name == "lair_actions":
            block.traits.append(Feature("Lair Actions", ""))
        elif untitled:
            block.traits.append(Feature(_shortened(untitled), ""))


def _refuse_lost_attack(feature: Feature, section: str) -> None:
    name = quoted(feature.name)
    if section == "traits" and _ATTACK.fullmatch(f"Name. {feature.text}"):
        cause = f"{name} is an attack, but is among the traits"
        raise AffrayError(cause, "Put a line that says Actions above the first action.")
    if section == "actions" and lacks_its_head(Prose(feature.text)):
        fix = "Start its text as in 'Melee Weapon Attack: +5 to hit', or with Ranged or Spell."
        raise AffrayError(f"it is not clear what kind of attack {name} is", fix)


def _shortened(text: str) -> str:
    return shorten(text, 40, placeholder="...")
