"""A narrated fight as text, Markdown or BBCode. Users' text stays text in each."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any, Literal

from affray.errors import AffrayError
from affray.referee.narration import Line, Status
from affray.referee.story import Played
from affray.words import quoted, suggest

Format = Literal["text", "markdown", "bbcode"]


def _unpinged(text: str) -> str:
    return text.replace("@", "@\u200b")


def _for_markdown(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>#|~&]", r"\\\g<0>", _unpinged(text))
    return re.sub(r"^([0-9]+(?=[.)])|(?=[-+=]))", r"\1\\", text)  # or it would start a list


def _for_bbcode(text: str) -> str:
    """BBCode has no escape that every forum knows, so brackets become look-alikes."""
    return _unpinged(text).replace("[", "\uff3b").replace("]", "\uff3d")


@dataclass(frozen=True)
class _Style:
    escape: Callable[[str], str]
    heading: str
    subheading: str
    item: str
    items: str


_STYLES = {
    "text": _Style(str, "\n{}", "  {}", "    {}", "{}"),
    "markdown": _Style(_for_markdown, "\n### {}", "\n**{}**", "- {}", "{}"),
    "bbcode": _Style(
        _for_bbcode, "\n[b][u]{}[/u][/b]", "[b]{}[/b]", "[*]{}", "[list]\n{}\n[/list]"
    ),
}
_HEADINGS = ("round-began", "ending")


class Story(Played):
    """What `affray.run` returns. Print it for the narration."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def render(self, format: Format = "text") -> str:
        if format not in _STYLES:
            raise AffrayError(f"there is no format {quoted(format)}", suggest(format, _STYLES))
        style, spread = _STYLES[format], len({me.position for me in self.fighters}) > 1
        lines = [(_role(line), line.text) for line in self.events]
        lines += [("item", _status(me, spread)) for me in self.fighters]
        blocks = []
        for role, group in groupby(lines, key=lambda line: line[0]):
            block = "\n".join(getattr(style, role).format(style.escape(text)) for _, text in group)
            blocks.append(style.items.format(block) if role == "item" else block)
        return "\n".join(blocks).strip("\n")

    def __str__(self) -> str:
        return self.render()


def _role(line: Line) -> str:
    return "heading" if line.kind in _HEADINGS else "subheading" if line.heading else "item"


def _status(me: Status, with_position: bool) -> str:
    if not me.standing:
        return f"{me.name} ({me.side}): out"
    parts = [f"{me.health}/{me.max_health} HP"]
    parts += [f"{left}/{size} {name}" for name, (left, size) in me.pools.items()]
    parts += me.effects + [f"position {me.position}"] * with_position
    return f"{me.name} ({me.side}): {', '.join(parts)}"
