"""The errors that have an HTTP status of their own, and the JSON in which any error is sent."""

import re

from affray.errors import AffrayError

_OF_FILES_OR_FLAGS = re.compile(r"--\w|\[[\[\w]|[{}]|\.toml\b|`affray |\w = |/api/|Bearer")


class ForbiddenError(AffrayError):
    """The link's role does not allow the request: 403."""

    def __init__(self) -> None:
        super().__init__("this link does not allow that")


class NotFoundError(AffrayError):
    """What the request names is not there: 404."""


class BusyError(AffrayError):
    """A limit on streams or waiting jobs has been reached: 429."""


def error_json(error: AffrayError) -> dict[str, str]:
    """Return an error for the API. Its `advice` is as much of the fix as a form's user can take."""
    sentences = re.split(r"(?<=[.?])\s+(?=[A-Z])", error.fix)
    advice = " ".join(each for each in sentences if not _OF_FILES_OR_FLAGS.search(each))
    return {"cause": error.cause, "fix": error.fix, "place": error.place, "advice": advice}
