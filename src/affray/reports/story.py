"""One fight by its tactics, narrated."""

from dataclasses import asdict
from typing import Any

from affray.referee.story import Played
from affray.reports.fight_rows import row_of, status_rows
from affray.reports.markup import Format, render


class Story(Played):
    """What `affray.run` returns. Print it for the narration."""

    def to_dict(self) -> dict[str, Any]:
        """Return what `affray run --json` prints."""
        return asdict(self)

    def render(self, format: Format = "text") -> str:
        """Return it as "text", "markdown", "bbcode", "proboards" or "html"."""
        return render([*map(row_of, self.events), *status_rows(self.fighters)], format)

    def __str__(self) -> str:
        return self.render()
