"""How much a team fight depends on how it is played."""

from collections.abc import Iterator

from affray.analysis.lab.audit.findings import AuditContext, Flaw, about_chance, chance, points
from affray.analysis.lab.axes import Values
from affray.analysis.lab.coach.search import as_values
from affray.analysis.lab.measurer import Gap
from affray.encounter.overrides import format_value

_DECISIVE = 0.25  # how far one choice of target must move the result
_LARGE_GAIN = 0.1


def tactics_findings(context: AuditContext) -> Iterator[Flaw]:
    """A choice of target on which the fight turns, and each side that a plan would help."""
    yield from _one_decision(context)
    for found in context.coached:
        gap = Gap.between(found.with_it, found.without, found.side)
        if gap.at_least >= _LARGE_GAIN:
            text = f"Side {found.side} gains {points(gap)} by a better plan."
            example = [f"As it is, {chance(found.without, found.side)}."]
            lines = "; ".join(f"{it.fighter}: `{it.line}`" for it in found.lines)
            wins = f"{found.with_it.wins[found.side]:.1%}"
            example.append(f"It wins {wins} by {lines or 'the default tactic'}.")
            yield about_chance("better-plan", text, gap, example, _odds(as_values(found.tactics)))


def _one_decision(context: AuditContext) -> Iterator[Flaw]:
    if not context.plans:
        return
    plan, odds = context.plans[0], context.odds
    (other,) = context.closely([as_values(plan.tactics)], "Another plan")
    side = max(odds.wins, key=lambda each: abs(other.wins[each] - odds.wins[each]))
    gap = max(Gap.between(odds, other, side), Gap.between(other, odds, side))
    if gap.size >= _DECISIVE:
        choice = f"whom side {plan.side} goes for"
        text = f"The fight turns on one decision: {choice} moves it {points(gap)}."
        example = [f"As it is, {chance(odds, context.encounter.sides[0])}.", plan.text]
        yield about_chance("one-decision", text, gap, example, _odds(as_values(plan.tactics)))


def _odds(values: Values) -> list[str]:
    """The arguments of the command that gives the odds with these values."""
    changes = (f"{path}={format_value(value)}" for path, value in values.items())
    return ["odds", *(word for change in changes for word in ("--set", change))]
