"""Rows of text as plain text, Markdown, BBCode or HTML. Users' text stays text in each."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from affray.errors import AffrayError
from affray.words import quoted, suggest

Format = Literal["text", "markdown", "bbcode", "proboards", "html"]

DISCORD = 2000  # characters to a message
_SHORTEST_PART = 100


class TextRow(NamedTuple):
    """One line of narration or status, with the role that decides how it is marked up."""

    role: Literal["heading", "subheading", "item", "plain", "drawing"]  # no user writes a drawing
    text: str


def for_spreadsheets(text: str) -> str:
    """Escape a CSV cell that starts like a formula, which a spreadsheet would run."""
    return "'" * text.startswith(("=", "+", "-", "@")) + text


def _inert(text: str) -> str:
    """Break up whatever a chat or a forum would turn into a ping, a link or an emoji.

    They do so after reading any escapes, so it takes a zero-width space.
    """
    return re.sub(r"@|:(?=\S)|(?<=\w)\.(?=[^\W\d]{2})|(?i:(?<=www))\.", "\\g<0>\u200b", text)


def _for_markdown(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>#|~&]", r"\\\g<0>", _inert(text))
    return re.sub(r"^([0-9]+(?=[.)])|(?=[-+=]))", r"\1\\", text)  # so that it starts no list


def _for_bbcode(text: str) -> str:
    """Replace brackets with look-alikes, as BBCode has no escape that every forum knows."""
    return _inert(text).replace("[", "\uff3b").replace("]", "\uff3d")


@dataclass(frozen=True)
class _Style:
    """One format's way to escape text, and its template for each role of row."""

    escape: Callable[[str], str]
    heading: str
    subheading: str
    item: str
    items: str  # wraps a run of items
    drawing: str  # wraps a run of lines that must keep their columns
    plain: str = "{}"


_STYLES = {
    "text": _Style(str, "\n{}", "  {}", "    {}", "{}", "{}"),
    "markdown": _Style(_for_markdown, "\n### {}", "\n**{}**", "- {}", "{}", "```\n{}\n```"),
    "bbcode": _Style(
        _for_bbcode,
        "\n[b][u]{}[/u][/b]",
        "[b]{}[/b]",
        "[*]{}",
        "[list]\n{}\n[/list]",
        "[code]\n{}\n[/code]",
    ),
    # ProBoards has its own tags for lists, so this form does without any.
    "proboards": _Style(
        _for_bbcode, "\n[b][u]{}[/u][/b]", "[b]{}[/b]", "\u2022 {}", "{}", "[code]\n{}\n[/code]"
    ),
    "html": _Style(
        lambda text: html.escape(_inert(text), quote=False),
        "<h3>{}</h3>",
        "<h4>{}</h4>",
        "<li>{}</li>",
        "<ul>\n{}\n</ul>",
        "<pre>\n{}\n</pre>",
    ),
}


def render(rows: Sequence[TextRow], format: Format) -> str:
    """Return rows as one text in a format, with the rows' own text escaped."""
    if format not in _STYLES:
        raise AffrayError(f"there is no format {quoted(format)}", suggest(format, _STYLES))
    style, blocks = _STYLES[format], []
    for role, group in groupby(rows, key=lambda row: row.role):
        if role == "drawing":
            blocks.append(style.drawing.format("\n".join(row.text for row in group)))
            continue
        block = "\n".join(getattr(style, role).format(style.escape(row.text)) for row in group)
        blocks.append(style.items.format(block) if role == "item" else block)
    return "\n".join(blocks).strip("\n")


def split(rows: Sequence[TextRow], format: Format, limit: int) -> list[str]:
    """Render rows as parts of at most `limit` characters, each whole in its markup."""
    if limit < _SHORTEST_PART:
        raise AffrayError(f"{limit} characters is too few", f"Allow {_SHORTEST_PART} or more.")

    def fits(part: Sequence[TextRow]) -> bool:  # in UTF-16, where an emoji may count as two
        return len(render(part, format).encode("utf-16-le")) <= 2 * limit

    parts: list[list[TextRow]] = [[]]
    for row in (piece for whole in rows for piece in _pieces(whole, fits)):
        part = parts[-1]
        part.append(row)
        if not fits(part):
            start = len(part) - 1  # a heading moves to the next part with its first item
            while start > 1 and "heading" in part[start - 1].role and fits(part[start - 1 :]):
                start -= 1
            parts[-1:] = [part[:start], part[start:]]
    return [render(part, format) for part in parts]


def _pieces(row: TextRow, fits: Callable[[Sequence[TextRow]], bool]) -> Iterator[TextRow]:
    """Cut a row that is too long by itself into rows that fit, at spaces where it has any."""
    if fits([row]):
        yield row
        return
    half = len(row.text) // 2
    cut = row.text.rfind(" ", half // 2, half) + 1 or half
    for text in (row.text[:cut], row.text[cut:]):
        yield from _pieces(row._replace(text=text), fits)
