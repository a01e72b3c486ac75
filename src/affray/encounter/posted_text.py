"""Text as people post it, in BBCode, Markdown or neither, as plain lines without its quotes."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from affray import limits
from affray.errors import AffrayError
from affray.words import plain

_DROPPED = ("quote", "blockquote", "s", "strike", "del", "img", "video", "youtube")
_BOLD = ("b", "u", "size", "h1", "h2", "h3", "h4", "h5", "h6", "center")
_BREAKING = ("br", "p", "div", "tr", "list", "ul", "ol", "table", "tbody", "spoiler", "code", "pre")
_OTHERS = (
    *("i", "color", "colour", "font", "url", "a", "span", "left", "right", "justify", "align"),
    *("sub", "sup", "tt", "glow", "shadow", "indent", "highlight", "attr", "td", "th", "li", "*"),
)
_RULE = re.compile(r"([-*_=~] ?){3,}|[\u2500-\u257f]{3,}")
_BULLET = re.compile(
    r"(?:[-*+]|\d{1,2}[.)])\s+|[\u2022\u00b7\u25aa\u25e6\u25cf\u25ba\u27a4\u00bb]\s*"
)
_SOMEONE_WROTE = re.compile(r"(?i).{1,80} (wrote|said):|quote:?|originally posted by .{1,80}")


class PostedLine(NamedTuple):
    """One line of a post, without its markup."""

    number: int
    text: str  # empty for a rule across the page
    is_item: bool = False  # of a list
    is_title: bool = False  # whether all of it is bold or a heading


def posted_lines(text: str) -> list[PostedLine]:
    """The lines that the writer means as their own: nothing that is quoted or struck out."""
    if len(text) > limits.POSTED_TEXT:
        cause = f"the text is past the limit of {limits.POSTED_TEXT:,} characters"
        raise AffrayError(cause, "Give it in parts.")
    lines, is_quoted = [], False
    for line in _without_bbcode(re.sub(r"[\u200b\ufeff]", "", plain(text))):
        written = " ".join(line.text.split())
        if written.startswith(">>>"):  # Discord quotes all the rest
            break
        is_quoted = bool(written and (is_quoted or _SOMEONE_WROTE.fullmatch(_unmarked(written))))
        if _RULE.fullmatch(written):
            lines.append(PostedLine(line.number, ""))
        elif not (is_quoted or written.startswith(">")):
            lines += _without_markdown(line._replace(text=written))
    return lines


@cache
def _parsers() -> tuple[Any, Any]:
    import bbcode
    from markdown_it import MarkdownIt

    tags = bbcode.Parser(install_defaults=False)
    for name in (*_DROPPED, *_BOLD, *_BREAKING, *_OTHERS, "hr"):
        tags.add_simple_formatter(name, "")
    return tags, MarkdownIt("commonmark", {"html": False}).enable("strikethrough")


def _without_bbcode(text: str) -> Iterator[PostedLine]:
    """Each line, without its tags. A quote that is never closed runs to the end."""
    parser, line = _parsers()[0], PostedLine(1, "", is_title=True)
    open_tags = dict.fromkeys((*_DROPPED, *_BOLD), 0)
    # The parser gives up on a tag whose value has a lone quote mark, and no value matters here.
    text = re.sub(r"(?i)\[(quote|blockquote|spoiler)[ =][^\]\n]*\]", r"[\1]", text)
    for kind, name, _, written in parser.tokenize(text):
        step = {parser.TOKEN_TAG_START: 1, parser.TOKEN_TAG_END: -1}.get(kind, 0)
        if name in open_tags:
            open_tags[name] = max(0, open_tags[name] + step)
        is_dropped = any(open_tags[each] for each in _DROPPED)
        if kind == parser.TOKEN_NEWLINE:
            yield line
            line = PostedLine(line.number + 1, "", line.is_item and not line.text.strip(), True)
        elif is_dropped or name in _DROPPED:
            continue
        elif kind == parser.TOKEN_DATA or name in ("td", "th"):
            is_plain = not step and written.strip() and not any(open_tags[it] for it in _BOLD)
            more = " | " if step else written
            line = line._replace(text=line.text + more, is_title=line.is_title and not is_plain)
        elif name in (*_BREAKING, "*", "li", "hr"):
            yield from [line] * bool(line.text.strip())
            yield from [PostedLine(line.number, "---")] * (name == "hr" and step > 0)
            line = PostedLine(line.number, "", name in ("*", "li") and step > 0, True)
    yield line


def _without_markdown(line: PostedLine) -> list[PostedLine]:
    """The line without Markdown's marks, or nothing if it has no other text."""
    bullet, heading = _BULLET.match(line.text), re.match(r"#{1,6} ", line.text)
    written = line.text[mark.end() :] if (mark := bullet or heading) else line.text
    is_title = line.is_title or heading or re.fullmatch(r"(\*\*|__)((?!\1).)+\1:?", written)
    text = "" if written.startswith((">", "```")) else _unmarked(written).strip("| ")
    is_item = line.is_item or bool(bullet)
    return [PostedLine(line.number, text, is_item, bool(is_title))] if text.strip("-:| ") else []


def _unmarked(text: str) -> str:
    if not re.search(r"[*_~`\\&\[]", text):
        return text
    text = re.sub(r"(?<=[\w)])\*(?=[\w(])", r"\\*", text)  # as in 2*power, which is no emphasis
    kept, struck = "", 0
    for token in _parsers()[1].parseInline(text)[0].children or ():
        struck += token.nesting * token.type.startswith("s_")
        kept += token.content if not struck and token.type != "image" else ""
    return " ".join(re.sub(r"\*\*|__", "", kept).split())  # as in **Name:**Vex
