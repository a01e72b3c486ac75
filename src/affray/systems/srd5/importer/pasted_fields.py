"""The labelled lines of a pasted stat block, such as `Speed 30 ft.`."""

import re
from difflib import get_close_matches

from affray.engine import AffrayError
from affray.systems.srd5.importer.prose import DAMAGE_TYPES
from affray.systems.srd5.importer.stat_block import ABILITIES, CONDITIONS
from affray.words import fold, quoted

# Each field, with every spelling of its label.
_LABELS = {
    "armor_class": r"armou?r class|ac",
    "hit_points": r"hit points|hp",
    "speed": r"speed",
    "initiative": r"initiative",
    "str": r"str(?:ength)?",
    "saving_throws": r"saving throws?|saves",
    "skills": r"skills?",
    "damage_resistances": r"(?:damage )?resistances?(?: to)?|resistant to",
    "damage_immunities": r"(?:damage )?immunit(?:y|ies)(?: to)?|immune to",
    "damage_vulnerabilities": r"(?:damage )?vulnerabilit(?:y|ies)(?: to)?|vulnerable to",
    "condition_immunities": r"condition immunit(?:y|ies)",
    "senses": r"senses",
    "languages": r"languages?",
    "challenge": r"challenge(?: rating)?|cr",
    "proficiency_bonus": r"proficiency bonus",
}
_FIELD = re.compile(
    rf"(?i)(?:{'|'.join(f'(?P<{name}>{label})' for name, label in _LABELS.items())})"
    r"\b:? ?(?P<value>.*)"
)
_SINGLE = "armor_class", "hit_points", "speed", "challenge"
_MISSPELT = {name: name for name in _LABELS if name != "str"}
_MISSPELT |= {name.removeprefix("damage_"): name for name in _LABELS if "damage" in name}
_DEFENCE = re.compile(r"(?i)\b(resist|immun|vulnerab)")
_SCORE_WORDS = {*ABILITIES, *(name[:3] for name in ABILITIES), "ability", "score", "mod", "save"}
# No field starts or ends with one of these, so a line break beside one is only wrapping.
_JOINING = {"and", "or", "but", "of", "from", "that", "with", "by", "in", "the", "aren't", "can't"}
_NEVER_LAST = {*_JOINING, "its", "passive", "understands", "deep", "nonmagical", "animal"}
_LATER_WORDS = {*_JOINING, *DAMAGE_TYPES, *CONDITIONS, "ft", "feet", "attacks", "weapons", "not"}
_LATER_WORDS |= {"made", "silvered", "adamantine", "armor", "speak", "it", "knew", "life", "xp"}


def title_of_field(name: str) -> str:
    return name.replace("_", " ").title()


def field_in(line: str) -> str:
    """The field whose label starts a line, or ""."""
    found = _FIELD.fullmatch(line)
    return next(name for name in _LABELS if found[name]) if found else ""


def refuse_misspelt(line: str) -> None:
    """Raise if a line that is no field starts with nearly the label of one."""
    words = re.findall(r"[^\W\d_]+", line)
    for length in (2, 1):
        if close := get_close_matches(fold(" ".join(words[:length])), _MISSPELT, 1, 0.8):
            fix = f"Did you mean {quoted(title_of_field(_MISSPELT[close[0]]))}?"
            raise AffrayError(f"the line {quoted(line)} is not understood", fix)


class Fields:
    """The text of each field, which may run on over several lines; and the lines that are none."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self.unread: list[str] = []
        self._last = ""

    def add(self, line: str) -> None:
        """Read one line. Raises AffrayError if it is nearly a field, or gives one again."""
        name, text = self._last, line
        if found := _FIELD.fullmatch(line):
            name, text = field_in(line), found["value"]
            if name in _SINGLE and name in self.texts:
                cause = f"this stat block gives its {title_of_field(name)} twice"
                raise AffrayError(cause, f"Keep one, or remove {quoted(line)}.")
        elif not self._runs_on(line):
            refuse_misspelt(line)
            self.unread.append(line)
            self._last = ""
            return
        if _DEFENCE.search(text) and name.startswith(("damage", "condition")):
            cause = f"{quoted(line)} would all be read as {title_of_field(name)}"
            raise AffrayError(cause, "Give each kind of defence a line of its own.")
        self.texts[name], self._last = f"{self.texts.get(name, '')} {text}".strip(), name

    def _runs_on(self, line: str) -> bool:
        """Whether a line with no label is more of the last field."""
        if not self._last:
            return False
        text, words = self.texts[self._last].lower(), re.findall(r"[a-z']+", line.lower())
        if self._last == "str":
            return _SCORE_WORDS.issuperset(words)
        if not text or text.count("(") > text.count(")") or not line[0].isalpha():
            return True
        if text.split()[-1] in _NEVER_LAST or _LATER_WORDS.intersection(words[:1]):
            return True
        if text.endswith((",", ";")):
            refuse_misspelt(line)
            return True
        return False
