"""Writing JSON quickly, as each move is written many times over: for each seat and its version."""

import json

from pydantic_core import PydanticSerializationError, to_json

_LINE_BREAKS = "\x85\u2028\u2029"  # JSON allows these bare, but some readers end a line at them


def json_line(data: object) -> str:
    """Return data as one line of JSON. pydantic's writer is several times as fast as `json`."""
    try:
        text = to_json(data).decode()
    except PydanticSerializationError:  # it refuses a lone surrogate, which `json` escapes
        return json.dumps(data, separators=(",", ":"))
    for each in _LINE_BREAKS:
        text = text.replace(each, f"\\u{ord(each):04x}")
    return text
