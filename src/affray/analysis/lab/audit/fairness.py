"""Flaws of the fight as a whole: who goes first, whether it ends, and how its rules are read."""

from collections.abc import Iterator
from contextlib import suppress

from affray.analysis.lab.audit.findings import (
    WORTH_SAYING,
    Flaw,
    Inquiry,
    about_chance,
    chance,
    points,
)
from affray.analysis.lab.bench import Gap
from affray.analysis.lab.ranges import options_of, with_values
from affray.analysis.notes import why_drawn
from affray.analysis.odds import FIGHTS_TO_FIND_A_DRAW
from affray.analysis.playing import LONGEST_COUNTED
from affray.encounter.encounter import settings_in, system_of
from affray.engine.settings import READING
from affray.errors import AffrayError

_MOST_SIDES = 4


def first_move(inquiry: Inquiry) -> Iterator[Flaw]:
    sides = inquiry.encounter.sides[:_MOST_SIDES]
    measured = inquiry.closely([{"rules.first_side": side} for side in sides], "Order", True)
    leading = dict(zip(sides, measured, strict=True))
    gaps = {
        (side, other): Gap.between(leading[side], leading[other], side)
        for side in sides
        for other in sides
        if other != side
    }
    (side, other), gap = max(gaps.items(), key=lambda each: round(abs(each[1].size), 9))
    going = "first" if gap.size > 0 else "later"
    gap = gap._replace(size=abs(gap.size))
    if gap.at_least >= WORTH_SAYING:
        example = [f"With {each} first, {chance(leading[each], side)}." for each in (side, other)]
        text = f"Going {going} is worth {points(gap)}."
        yield about_chance(
            "first-move", text, gap, example, ["sweep", "--vary", "rules.first_side"]
        )


def stalemate(inquiry: Inquiry) -> Iterator[Flaw]:
    """Not draws in which the last fighters fall together."""
    odds, limit = inquiry.odds, settings_in(inquiry.encounter)["max_rounds"]
    gap = Gap(min(odds.draw, odds.lengths.get(min(limit, LONGEST_COUNTED), 0)), odds.error)
    if gap.at_least >= WORTH_SAYING:
        example = why_drawn(inquiry.encounter, 0, range(FIGHTS_TO_FIND_A_DRAW))
        text = f"{gap.size:.1%} of fights never end."
        yield about_chance("stalemate", text, gap, example, ["odds"])


def rulings(inquiry: Inquiry) -> Iterator[Flaw]:
    encounter, others = inquiry.encounter, []
    declared = system_of(encounter).settings.model_fields
    for name, value in settings_in(encounter).items():
        extra, now = declared[name].json_schema_extra, value if type(value) is bool else str(value)
        if isinstance(extra, dict) and extra["mark"] == READING.value:
            for option in (each for each in options_of(value) if each != now):
                with suppress(AffrayError):  # these sheets may not suit that reading
                    with_values(encounter, {f"rules.{name}": option})
                    others.append((name, now, option))
    usual, *rough = inquiry.roughly([{}, *({f"rules.{n}": o} for n, _, o in others)], "Rulings")
    moving = [each for each, odds in zip(others, rough, strict=True) if odds.wins != usual.wins]
    close = inquiry.closely([{f"rules.{n}": option} for n, _, option in moving], "Rulings", True)
    for (name, now, option), odds in zip(moving, close, strict=True):
        gaps = {side: Gap.between(odds, inquiry.odds, side) for side in encounter.sides}
        side = max(gaps, key=lambda side: round(abs(gaps[side].size), 9))
        gap = gaps[side]._replace(size=abs(gaps[side].size))
        if gap.at_least >= WORTH_SAYING:
            now, option = str(now).lower(), str(option).lower()
            text = f"The other reading of rules.{name} moves the result by {points(gap)}."
            example = [
                str(declared[name].description),
                f"With {now}, {chance(inquiry.odds, side)}; with {option}, {odds.wins[side]:.1%}.",
            ]
            yield about_chance("ruling", text, gap, example, ["sweep", "--vary", f"rules.{name}"])
