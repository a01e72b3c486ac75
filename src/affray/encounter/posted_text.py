"""Text as people post it, in BBCode, Markdown or neither, as plain lines without its quotes."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from affray import limits
from affray.errors import AffrayError
from affray.words import plain, quoted

_DROPPED = ("quote", "blockquote", "s", "strike", "del")
_MEDIA = ("img", "video", "youtube", "audio", "attachment", "attach", "media")
_BOLD = ("b", "u", "size", "h1", "h2", "h3", "h4", "h5", "h6", "center")
_BREAKING = ("br", "p", "div", "tr", "list", "ul", "ol", "table", "tbody", "spoiler", "code", "pre")
_OTHERS = (
    *("i", "color", "colour", "font", "url", "a", "span", "left", "right", "justify", "align"),
    *("sub", "sup", "tt", "glow", "shadow", "indent", "highlight", "attr", "td", "th", "li", "*"),
    *("hr", "googlefont", "nospaces"),
)
_OF_DICE = {"roll", "dice"}  # what these hold is for the reader of turns to take or refuse
# A value may have a lone quote mark, as in [url=o'neil]. Words with no `=` are prose: [I dodge].
_TAG = re.compile(
    r"(?i)\n|\[(?P<end>/?)(?P<name>[a-z]\w{0,20}+|\*)"
    r"(?P<value>(?<=quote)[ =][^\]\n]{0,500}+|(?: [\w -]{0,40}+)?=[^\[\]\n]{0,2000}+| ?/?)\]"
)
_ADDRESS = re.compile(rf"(?i)(?:[^\[\n]*+|\s*+[^\s\[]*+\s*+)\[/(?:{'|'.join(_MEDIA)})\]")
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
    is_caption: bool = False  # of a spoiler, which may be a heading or only say "Click here"

    @property
    def place(self) -> str:
        return f"line {self.number}, {quoted(self.text)}"


def posted_lines(text: str) -> list[PostedLine]:
    """The lines that the writer means as their own: nothing that is quoted or struck out."""
    if len(text) > limits.POSTED_TEXT:
        cause = f"the text is past the limit of {limits.POSTED_TEXT:,} characters"
        raise AffrayError(cause, "Give it in parts.")
    lines, is_quoted = [], False
    for line in _without_bbcode(re.sub(r"\r\n?", "\n", plain(text))):
        written = " ".join(line.text.split())
        if written.startswith(">>>"):  # Discord quotes all the rest
            break
        is_quoted = bool(written and (is_quoted or _SOMEONE_WROTE.fullmatch(_unmarked(written))))
        if _RULE.fullmatch(written):
            lines.append(PostedLine(line.number, ""))
        elif not (is_quoted or written.startswith(">")):
            lines += _without_markdown(line._replace(text=written))
    return lines


class _Token(NamedTuple):
    """A tag, a line's end, or the text between them."""

    text: str  # of a tag, its value
    name: str = ""
    step: int = 0  # 1 for a tag that opens, and -1 for one that closes


def _tokens(text: str) -> Iterator[_Token]:
    """The text and its tags, without pictures. A forum's own tag is known by its being closed."""
    closed = {tag["name"].lower() for tag in _TAG.finditer(text) if tag["end"]}
    names, at = {*_DROPPED, *_MEDIA, *_BOLD, *_BREAKING, *_OTHERS, *closed} - _OF_DICE, 0
    for tag in _TAG.finditer(text):
        name = (tag["name"] or "\n").lower()
        if tag.start() >= at and (name in names or name == "\n"):
            yield _Token(text[at : tag.start()])
            at = tag.end()
            if name in _MEDIA and not tag["end"] and (address := _ADDRESS.match(text, at)):
                at = address.end()
        if name == "\n":
            yield _Token("", name)
        elif at == tag.end():
            yield _Token(tag["value"], name, -1 if tag["end"] else 1)
    yield _Token(text[at:])


def _without_bbcode(text: str) -> Iterator[PostedLine]:
    """Each line, without its tags. Raises if it is not clear where a quote in its midst ends."""
    line, has_own_text = PostedLine(1, "", is_title=True), False
    opened_in: dict[str, list[int]] = {name: [] for name in (*_DROPPED, *_BOLD)}
    for written, name, step in _tokens(text):
        if name in opened_in and step > 0:
            opened_in[name].append(line.number)
        elif name in opened_in:
            del opened_in[name][-1:]
        if name == "\n":
            yield line
            line = PostedLine(line.number + 1, "", line.is_item and not line.text.strip(), True)
        elif any(opened_in[each] for each in _DROPPED):
            continue
        elif not name or name in ("td", "th"):
            has_own_text |= bool(not name and written.strip())
            is_plain = not step and written.strip() and not any(opened_in[it] for it in _BOLD)
            more = " | " if step else written
            line = line._replace(text=line.text + more, is_title=line.is_title and not is_plain)
        elif name in (*_BREAKING, "*", "li", "hr"):
            yield from [line] * bool(line.text.strip())
            yield from [PostedLine(line.number, "---")] * (name == "hr" and step > 0)
            if name == "spoiler" and (caption := written.partition("=")[2].strip("\"' ")):
                yield PostedLine(line.number, caption, is_title=True, is_caption=True)
            line = PostedLine(line.number, "", name in ("*", "li") and step > 0, True)
    yield line
    for name in _DROPPED:
        if opened_in[name] and has_own_text:
            cause, place = f"its [{name}] is never closed", f"line {opened_in[name][0]}"
            raise AffrayError(cause, f"Put [/{name}] where it ends.", place=place)


def _without_markdown(line: PostedLine) -> list[PostedLine]:
    """The line without Markdown's marks, or nothing if it has no other text."""
    bullet, heading = _BULLET.match(line.text), re.match(r"#{1,6} ", line.text)
    written = line.text[mark.end() :] if (mark := bullet or heading) else line.text
    is_title = line.is_title or heading or re.fullmatch(r"(\*\*|__)((?!\1).)+\1:?", written)
    text = "" if written.startswith((">", "```")) else _unmarked(written).strip("| ")
    bare = line._replace(text=text, is_item=line.is_item or bool(bullet), is_title=bool(is_title))
    return [bare] if text.strip("-:| ") else []


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("strikethrough")


def _unmarked(text: str) -> str:
    if not re.search(r"[*_~`\\&\[]", text):
        return text
    text = re.sub(r"(?<=[\w)])\*(?=[\w(])", r"\\*", text)  # as in 2*power, which is no emphasis
    kept, struck = "", 0
    for token in _markdown().parseInline(text)[0].children or ():
        struck += token.nesting * token.type.startswith("s_")
        kept += token.content if not struck and token.type != "image" else ""
    return " ".join(re.sub(r"\*\*|__", "", kept).split())  # as in **Name:**Vex
