"""How a check fails."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from affray.analysis.progress import Progress
from affray.conformance.samples import Sample


class ConformanceError(Exception):
    """A system broke the contract."""


class MustCompile(Progress):
    def notice(self, text: str) -> None:
        raise ConformanceError(text)


def require(holds: object, fault: str) -> None:
    if not holds:
        raise ConformanceError(fault)


@contextmanager
def trying(sample: Sample) -> Iterator[None]:
    """Adds the encounter to whatever goes wrong, so that it can be tried again."""
    try:
        yield
    except Exception as error:
        error.add_note(f"With seed {sample.seed}, in {json.dumps(sample.tables)}")
        raise
