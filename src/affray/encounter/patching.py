"""Changing a parsed file only where its tables differ, so that its comments and layout stay."""

import json
import re
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable

from affray.encounter.document import fold_keys, is_json, parse
from affray.errors import AffrayError
from affray.words import fold

_OWN_HEADINGS = "fighters", "stages", "game", "rules", "map"  # other new tables go on one line


def rewritten(text: str, tables: dict[str, Any]) -> str:
    """TOML that holds these tables, and differs from `text` as little as it can.

    If `text` cannot be changed to fit, its comments go at the top of a new one.
    """
    tables = fold_keys(tables)
    comments = "".join(re.findall(r"(?m)^[ \t]*#.*\n", text))
    for start in ("" if is_json(text) else text, comments):
        with suppress(AffrayError, TOMLKitError, ValueError, TypeError, LookupError):
            written = tomlkit.parse(start)
            patch(written, fold_keys(parse(start)), tables)
            if _filled(fold_keys(parse(changed := written.as_string()))) == _filled(tables):
                return changed
    raise AffrayError("a file cannot hold this encounter", "Undo the last change.")


def _filled(value: Any) -> Any:
    """The value without its empty tables and lists, which a file may leave out."""
    if isinstance(value, dict):
        filled = {key: _filled(item) for key, item in value.items()}
        return {key: item for key, item in filled.items() if item not in ({}, [])}
    return list(map(_filled, value)) if isinstance(value, list) else value


def patch(written: Any, before: dict[str, Any], after: dict[str, Any]) -> None:
    """Change a table of the parsed file where `after` differs from `before`, its folded form."""
    spelt = {fold(key): key for key in written}
    for key in before.keys() - after.keys():
        del written[spelt[key]]
    for key, new in after.items():
        old, own_key = before.get(key), spelt.get(key, key)
        if _is_same(old, new) or (old is None and new == {}):
            continue
        if isinstance(old, dict) and isinstance(new, dict):
            patch(written[own_key], old, new)
        elif _are_tables(old) and _are_tables(new):
            _patch_list(written[own_key], old, new)
        elif type(written) is dict:  # a file in JSON
            written[own_key] = new
        else:
            has_headings = key in _OWN_HEADINGS and not isinstance(written, InlineTable)
            written[own_key] = _item(new, has_headings)


def _is_same(old: Any, new: Any) -> bool:
    """Unlike `==`, it tells true from 1."""
    return len({json.dumps(each, sort_keys=True, default=str) for each in (old, new)}) == 1


def _are_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(it, dict) for it in value)


def _patch_list(written: Any, before: Any, after: list[dict[str, Any]]) -> None:
    """Change a list of tables, in which some may have been added or taken out."""
    old, new = ([json.dumps(it, default=str) for it in each] for each in (before, after))
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    for _, start, end, first, last in reversed(steps):
        kept = min(end - start, last - first)
        for offset in range(kept):
            patch(written[start + offset], before[start + offset], after[first + offset])
        for index in reversed(range(start + kept, end)):
            del written[index]
        for index, table in enumerate(after[first + kept : last], start + kept):
            is_json = type(written) is list
            written.insert(index, table if is_json else _item(table, isinstance(written, AoT)))


def _item(value: Any, has_headings: bool) -> Any:
    """A new value as TOML. With `has_headings`, its tables start with lines such as `[map]`."""
    if isinstance(value, dict):
        table = tomlkit.table() if has_headings else tomlkit.inline_table()
        for key, item in value.items():
            is_deep = key in _OWN_HEADINGS or len(json.dumps(item, default=str)) > 200
            table[key] = _item(item, has_headings and is_deep)
        return table
    if isinstance(value, list):
        is_listed_by_headings = has_headings and _are_tables(value)
        items = tomlkit.aot() if is_listed_by_headings else tomlkit.array()
        for item in value:
            items.append(_item(item, is_listed_by_headings))
        return items
    if isinstance(value, str) and re.fullmatch(r"([^\x00-\x1f\\\"]+\n)+", value):
        return tomlkit.value(f'"""\n{value}"""')  # a drawing, such as a map's
    return tomlkit.item(value)
