"""What came of checking an exported fight."""

from dataclasses import asdict
from typing import Any

from affray.referee.verification import Verified
from affray.reports.layout import Block, Sections, Table, sections
from affray.words import plural


class Verification(Verified):
    """What `affray.verify` returns. Print it for the report."""

    def to_dict(self) -> dict[str, Any]:
        """Return what `affray fight verify --json` prints."""
        return asdict(self)

    def _sections(self) -> Sections:
        lines = [self._verdict(), f"The hash, to compare with the one published: {self.hash}"]
        rows = [
            (f"entry {each.entry}" * bool(each.entry), each.kind, each.text)
            for each in self.departures
        ]
        table = Table(rows, "<<<", has_heading=False)
        listed: list[Block] = ["Not left to the rules and the secret:", table] if rows else []
        return [[*lines, *self.notes], listed or ["No typed faces, undos or overrides."]]

    def __str__(self) -> str:
        return sections(self._sections())

    def _verdict(self) -> str:
        if not self.ok:
            where = f"Entry {self.differs_at} differs" if self.differs_at else "It differs"
            return f"NOT VERIFIED. {where}: {self.difference}."
        dice = f"the secret gives every face that was drawn ({plural(self.faces, 'face')})"
        if self.checked == "dice":
            return f"Only the dice could be checked: {dice}."
        return f"Verified: every entry replays the same ({self.entries:,}), and {dice}."
