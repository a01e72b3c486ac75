"""Rosters: fighters from a spreadsheet, a list in JSON, stat blocks, or sheets as posted."""

import re
from contextlib import suppress
from pathlib import Path

SUFFIXES = (".csv", ".tsv", ".xlsx", ".ods")
_JSON_LIST = re.compile(rb"[^!-~]*\[[^!-~]*\{")  # in any encoding
_STAT_BLOCK = re.compile(rb'(?i)"hit_points"|\b(hit points|hp)\W{1,8}\d')
_ENCOUNTER = re.compile(rb'(?i)\b(system|fighters|extends|stats)"?\s*[=:\]]')
_OF_POSTS = ".txt", ".md", ".bbcode"
_TOML_OR_JSON = re.compile(
    rb"(?im)^[^!-~]{0,80}(?:(system|extends|game|fighters|roster|include)\s*=|\[\[|\[actions)"
    rb'|"(system|fighters|actions)"\s*:'
)
_MOST_BYTES = 1_000_000


def is_roster(path: Path, name: str = "") -> bool:
    """Whether a file is a roster and no encounter. `name` is what it was called, if not `path`."""
    suffix = Path(name or path).suffix.lower()
    if suffix in (".json", *_OF_POSTS):
        with suppress(OSError), path.open("rb") as file:
            return _is_a_list_of_fighters(file.read(_MOST_BYTES), suffix)
    return suffix in SUFFIXES


def _is_a_list_of_fighters(start: bytes, suffix: str) -> bool:
    text = start.replace(b"\0", b"")
    if suffix in _OF_POSTS:
        return bool(text.strip()) and not _TOML_OR_JSON.search(text)
    if _JSON_LIST.match(start[:1_000]):
        return True
    return bool(_STAT_BLOCK.search(text)) and not _ENCOUNTER.search(text)
