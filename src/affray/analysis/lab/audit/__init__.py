"""Finding flaws by running the rules. Nothing here knows any one game.

A kind of finding is a name in `KINDS`, and a check in `_CHECKS` that yields a `Flaw` of that kind.
"""

from collections.abc import Iterator

from affray.analysis.lab.audit.actions import action_findings
from affray.analysis.lab.audit.fairness import first_move, quick_end, rulings, stalemate
from affray.analysis.lab.audit.findings import AuditContext, Flaw
from affray.analysis.lab.audit.rolls import better_rolls
from affray.analysis.lab.audit.stats import stat_findings
from affray.analysis.lab.audit.tactics import tactics_findings

KINDS = (
    "first-move",
    "stalemate",
    "quick-end",
    "dead-stat",
    "more-is-worse",
    "breakpoint",
    "useless-action",
    "dominant-action",
    "better-roll-worse-result",
    "ruling",
    "one-decision",
    "better-plan",
)
_CHECKS = (
    first_move,
    stalemate,
    quick_end,
    better_rolls,
    rulings,
    stat_findings,
    action_findings,
    tactics_findings,
)


def audit(context: AuditContext) -> Iterator[Flaw]:
    for check in _CHECKS:
        yield from check(context)
