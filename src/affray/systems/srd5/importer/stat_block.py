"""A monster as any of the formats gives it: figures, and features that are still prose."""

import re
from dataclasses import dataclass, field
from typing import Self

from affray.engine import AffrayError
from affray.words import plain, quoted

ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")
KINDS = (
    "aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend", "giant",
    "humanoid", "monstrosity", "ooze", "plant", "undead",
)  # fmt: skip
CONDITIONS = (
    "blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated",
    "invisible", "paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned",
    "unconscious",
)  # fmt: skip
_LONGEST = 5_000  # characters of one feature
_LIMITS = re.compile(
    r"(?i) ?\((?:recharge (?P<recharge>[1-6])[^()]*|(?P<uses>\d+)/day[^()]*"
    r"|(?P<rest>recharges after)"
    r"[^()]*|costs (?P<cost>\d) actions?|1/turn)\)"
)


@dataclass
class Feature:
    """A trait, an action or a reaction."""

    name: str
    text: str
    recharge: int = 0  # the least roll that brings it back
    uses: int = 0
    cost: int = 1  # in legendary actions

    @classmethod
    def titled(cls, title: str, text: str) -> Self:
        """A feature whose limits, such as `(Recharge 5-6)`, are taken out of its title."""
        if len(text) > _LONGEST:
            cause = f"{quoted(title)} is past the limit of {_LONGEST:,} characters"
            raise AffrayError(cause, "Shorten it.")
        limits = _LIMITS.search(title := plain(title))
        found = limits.groupdict() if limits else {}
        return cls(
            name=_LIMITS.sub("", title).strip(),
            text=text,
            recharge=int(found.get("recharge") or 0),
            uses=int(found.get("uses") or bool(found.get("rest"))),
            cost=int(found.get("cost") or 1),
        )


@dataclass
class StatBlock:
    size: str
    type: str
    armor_class: int
    armor: str  # what it is made of
    health: int
    hit_dice: str
    speeds: dict[str, int]  # by `walk`, `fly` and so on
    scores: dict[str, int]  # by ability
    bonuses: dict[str, int]  # to saves by the ability's first three letters, and to skills
    challenge: float
    defences: dict[str, str]  # by the title of each line, such as `Damage Resistances`
    traits: list[Feature] = field(default_factory=list)
    actions: list[Feature] = field(default_factory=list)
    bonus_actions: list[Feature] = field(default_factory=list)
    reactions: list[Feature] = field(default_factory=list)
    legendary_actions: list[Feature] = field(default_factory=list)
    legendary_text: str = ""  # which says how many it can take
    initiative: int | None = None  # if it is stated
    xp: int | None = None


def bonuses_in(text: str) -> dict[str, int]:
    """The bonuses in a text such as `Con +4, Stealth +6`, as a `StatBlock` names them."""
    found = re.findall(r"([a-z]+) ?([+-]) ?(\d+)", text.lower())
    return {name[:3] if name in ABILITIES else name: int(sign + n) for name, sign, n in found}


def speeds_in(text: str) -> dict[str, int]:
    """The speeds in a text such as `30 ft., fly 60 ft.`."""
    found = re.findall(r"(?i)(?:(burrow|climb|fly|swim) )?(\d+) ?(?:ft|feet)", text)
    return {way.lower() or "walk": int(feet) for way, feet in reversed(found)}
