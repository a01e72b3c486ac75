"""`--post FILE`: a turn as it was posted."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from affray import limits
from affray.cli.fight.audience import Audience
from affray.cli.output import SAVED, as_json, notice
from affray.cli.progress import TerminalProgress
from affray.encounter.text import decode_text, read_bytes
from affray.errors import AffrayError, errors_at
from affray.referee import gate
from affray.referee.posted.playing import play_posted
from affray.referee.storage.database import Store
from affray.reports.markup import Format
from affray.reports.posted import posted_of


class PostedFile(NamedTuple):
    """A file of posted text, or `-` for standard input, and how to take it."""

    file: str
    others: Sequence[object]  # the arguments that cannot go with it
    dry_run: bool
    amending: int | None = None
    expect: int | None = None

    def play(
        self, name: str, db: str | None, audience: Audience, format: Format, json: bool
    ) -> None:
        """Play it in a saved fight, and print how it was read and what came of it."""
        if any(self.others):
            raise AffrayError("a posted turn has its own commands and faces", "Give --post alone.")
        text = self._text()
        with Store(db) as store, TerminalProgress():
            name, record = store.open(name)
            gate.expect_up_to_date(record, audience.seat, self.expect)
            reading = play_posted(
                record, text, audience.seat, amending=self.amending, dry_run=self.dry_run
            )
            read = posted_of(reading, [])
            if self.dry_run:
                print(as_json({"name": name} | read.to_dict()) if json else read)
                notice("\nA dry run: nothing was kept.")
                return
            SAVED.set("The post was saved, so do not give it again.")
            if not json:
                (print if format == "text" else notice)(f"{read}\n")
            audience.print_outcome(name, record, reading.entries, format, json, read.to_dict())

    def _text(self) -> str:
        if self.file == "-":
            return decode_text(sys.stdin.buffer.read(limits.FILE_BYTES), "standard input")
        with errors_at(self.file):
            data = read_bytes(Path(self.file), limits.FILE_BYTES, "Give it in parts.")
            return decode_text(data, self.file)
