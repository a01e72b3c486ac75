"""One character's check, narrated."""

from dataclasses import asdict
from typing import Any

from affray.referee.lone_check import RolledCheck
from affray.reports.fight_rows import row_of
from affray.reports.markup import Format, render


class CheckRoll(RolledCheck):
    """What `affray.roll_check` returns. Print it for the narration."""

    def to_dict(self) -> dict[str, Any]:
        """Return what `affray roll-check --json` prints."""
        return asdict(self)

    def render(self, format: Format = "text") -> str:
        """Return it as "text", "markdown", "bbcode", "proboards" or "html"."""
        return render([*map(row_of, self.events)], format)

    def __str__(self) -> str:
        return self.render()
