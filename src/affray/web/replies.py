"""The forms that every part of the server answers in."""

from typing import Any

from affray.errors import AffrayError

Json = dict[str, Any]


def problem(error: AffrayError) -> Json:
    return {"cause": error.cause, "fix": error.fix, "place": error.place}
