"""An effect in words, such as `+10 Strength for 3 turns on self`."""

import re
from collections.abc import Callable
from typing import Any

from affray.errors import AffrayError
from affray.words import quoted

_BONUS = r"([+-] ?\d{1,7}|x\d{1,3}(?:\.\d{1,3})?) (?:to )?([^\W\d]+)"
_TURNS = r"(?:for |lasts )(\d{1,7}) turns?"
_BEARER = r"(?:(?:on|to) (?:an? |the )?)?(self|ally|enemy)"
CLAUSE = re.compile(rf"(?i)(?:{_BONUS}|{_TURNS}|{_BEARER})\b")
_EXAMPLE = (
    "Write it like Effect: +10 Strength for 3 turns on self, "
    'or like Effect: { on = "enemy", turns = 2, tick = -5 }.'
)


def effect_in(text: str, stat_called: Callable[[str], str]) -> dict[str, Any]:
    """An effect's table. Raises unless every word is understood, and it says who gets it."""
    effect: dict[str, Any] = {}
    bonus: dict[str, Any] = {}
    for clause in CLAUSE.finditer(text):
        amount, stat, turns, bearer = clause.groups("")
        table, key = (bonus, stat_called(stat)) if stat else (effect, "turns" if turns else "on")
        if not key or key in table:
            raise AffrayError(f"cannot read {quoted(clause[0])} in an effect", _EXAMPLE)
        value = (amount or turns or bearer).replace(" ", "").lower()
        table[key] = int(value) if value.lstrip("+-").isdecimal() else value
    if (rest := re.sub(r"(?i)\band\b|[,;()&]", "", CLAUSE.sub("", text)).strip()) or not bonus:
        raise AffrayError(f"cannot read {quoted(rest or text)} as an effect", _EXAMPLE)
    if "on" not in effect:
        raise AffrayError(
            f"it is not clear who gets {quoted(text)}", "Add on self, on ally or on enemy."
        )
    return effect | {"bonus": bonus}
