"""Flaws of the fight as a whole: who goes first, when it ends, and how its rules are read."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from affray.analysis.endings import LONGEST_COUNTED, lengths_if_ended
from affray.analysis.lab.audit.findings import (
    WORTH_SAYING,
    AuditContext,
    Flaw,
    about_chance,
    chance,
    points,
)
from affray.analysis.lab.axes import is_allowed, options_of
from affray.analysis.lab.measurer import Gap
from affray.analysis.notes import why_drawn
from affray.encounter.encounter import Encounter, opening_of, setting_values_of, system_of
from affray.engine.schema.settings import READING

K = TypeVar("K")

_MOST_SIDES = 4
_TOO_QUICK = 0.5  # the share of fights that may end in their first round


def _widest(gaps: Mapping[K, Gap]) -> tuple[K, Gap]:
    """The largest gap either way, with its size made positive. Rounding must not break a tie."""
    key = max(gaps, key=lambda each: round(abs(gaps[each].size), 9))
    return key, gaps[key]._replace(size=abs(gaps[key].size))


def first_move(context: AuditContext) -> Iterator[Flaw]:
    """Find whether it matters which side goes first."""
    sides = context.encounter.sides[:_MOST_SIDES]
    measured = context.closely(
        [{"rules.first_side": side} for side in sides], "Order", solving=True
    )
    leading = dict(zip(sides, measured, strict=True))
    gaps = {
        (side, other): Gap.between(leading[side], leading[other], side)
        for side in sides
        for other in sides
        if other != side
    }
    (side, other), gap = _widest(gaps)
    going = "first" if gaps[side, other].size > 0 else "later"
    if gap.at_least >= WORTH_SAYING:
        example = [f"With {each} first, {chance(leading[each], side)}." for each in (side, other)]
        text = f"Going {going} is worth {points(gap)}."
        yield about_chance(
            "first-move", text, gap, example, ["sweep", "--vary", "rules.first_side"]
        )


def stalemate(context: AuditContext) -> Iterator[Flaw]:
    """Find fights that run out of rounds, as against draws in which the last fighters both fall."""
    odds, limit = context.odds, setting_values_of(context.encounter)["max_rounds"]
    gap = Gap(min(odds.draw, odds.lengths.get(min(limit, LONGEST_COUNTED), 0)), odds.error)
    if gap.at_least >= WORTH_SAYING:
        example = why_drawn(opening_of(context.encounter))
        text = f"{gap.size:.1%} of fights never end."
        yield about_chance("stalemate", text, gap, example, ["odds"])


def quick_end(context: AuditContext) -> Iterator[Flaw]:
    """Find that most fights are over in round 1, which a few long ones can hide from the mean."""
    odds = context.odds
    gap = Gap(lengths_if_ended(odds).get(1, 0) * (1 - odds.unfinished), odds.error)
    if gap.at_least > _TOO_QUICK:
        example = [f"A fight that ends lasts {odds.rounds_if_ended:.1f} rounds on average."]
        text = f"{gap.size:.1%} of fights end in round 1."
        yield about_chance("quick-end", text, gap, example, ["odds"])


def _other_readings(encounter: Encounter) -> Iterator[tuple[str, object, object]]:
    """Each setting that is a reading: its name, its value, and another that these sheets allow."""
    declared = system_of(encounter).settings.model_fields
    for name, value in setting_values_of(encounter).items():
        extra = declared[name].json_schema_extra
        if isinstance(extra, dict) and extra["mark"] == READING.value:
            now = value if isinstance(value, bool) else str(value)
            for option in options_of(value):
                if option != now and is_allowed(encounter, {f"rules.{name}": option}):
                    yield name, now, option


def rulings(context: AuditContext) -> Iterator[Flaw]:
    """Find readings of the rulebook on which the result depends."""
    encounter = context.encounter
    declared, others = system_of(encounter).settings.model_fields, list(_other_readings(encounter))
    usual, *rough = context.roughly([{}, *({f"rules.{n}": o} for n, _, o in others)], "Rulings")
    moving = [each for each, odds in zip(others, rough, strict=True) if odds.wins != usual.wins]
    close = context.closely([{f"rules.{n}": o} for n, _, o in moving], "Rulings", solving=True)
    for (name, now, option), odds in zip(moving, close, strict=True):
        side, gap = _widest({s: Gap.between(odds, context.odds, s) for s in encounter.sides})
        if gap.at_least >= WORTH_SAYING:
            now, option = str(now).lower(), str(option).lower()
            text = f"The other reading of rules.{name} moves the result by {points(gap)}."
            example = [
                str(declared[name].description),
                f"With {now}, {chance(context.odds, side)}; with {option}, {odds.wins[side]:.1%}.",
            ]
            yield about_chance("ruling", text, gap, example, ["sweep", "--vary", f"rules.{name}"])
