"""An error as one seat may see it."""

from collections.abc import Iterator
from contextlib import contextmanager

from affray.errors import AffrayError
from affray.referee.narration import unnamed
from affray.referee.storage.record import Record
from affray.referee.views.viewer import Viewer


@contextmanager
def without_hidden_names(record: Record, seat: str | None) -> Iterator[None]:
    """Take hidden names out of an error, which may come from any fighter's autoplayed turn."""
    try:
        yield
    except AffrayError as error:
        fight, hidden = record.live_fight().fight, Viewer(record, seat).screen().hidden
        if hidden and type(error) is AffrayError:
            error.cause, error.fix = (unnamed(fight, it, hidden) for it in (error.cause, error.fix))
        raise
