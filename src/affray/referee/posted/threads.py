"""Splitting a thread into its posts, and finding whose each one is."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from affray.encounter.posted_text import PostedLine
from affray.engine.fighter import Fighter
from affray.engine.state import AnyFight
from affray.referee.posted.labels import label_in
from affray.words import fold, name_endings

_BYLINE = re.compile(r"(?i)(?:post(?:ed)? by:?|from:|author:|character:|name:) (.{1,120})")
_MOST_IN_A_NAME = 4  # words


@dataclass
class PostedTurn:
    """One post of a thread."""

    author: int | None = None  # the fighter's id, if the post says whose it is
    stranger: str = ""  # the name in its byline, if that is no fighter's
    lines: list[PostedLine] = field(default_factory=list)


def split_thread(
    fight: AnyFight, lines: Sequence[PostedLine], unseen: Collection[int]
) -> list[PostedTurn]:
    """The posts of a thread. One starts at a byline, a fighter's name, or a rule."""
    posts, opens_a_post, is_headed = [PostedTurn()], True, False
    for line in (each for each in lines if not each.is_caption or label_in(each.text)):
        byline, last = _BYLINE.fullmatch(line.text), posts[-1]
        name = re.sub(r"(?i) on \w+ \d.*| \d+ \w+ ago.*", "", byline[1]) if byline else line.text
        head, _, rest = name.partition(":")
        me = _called(fight, re.sub(r"(?i)'s (turn|post)$", "", head), unseen)
        if me and rest.strip():  # a command after a name, or else their speech
            posts += [PostedTurn(me.id)] * (last.author != me.id)
            posts[-1].lines.append(line._replace(text=rest.strip()))
        elif me:
            posts.append(PostedTurn(me.id))
        elif byline:  # anywhere but at the top, a name over it may sign the post before
            posts += [] if is_headed else [PostedTurn(stranger=name)]
        elif not line.text:
            has_only_prose = not any(label_in(each.text) for each in last.lines)
            posts.append(PostedTurn(last.author, last.stranger) if has_only_prose else PostedTurn())
        else:
            last.lines.append(line)
        is_headed, opens_a_post = bool(opens_a_post and me and not rest), not line.text
    return [post for post in posts if post.lines]


def ally_told_of(
    fight: AnyFight, post: PostedTurn, me: Fighter, unseen: Collection[int]
) -> Fighter | None:
    """The ally whose name opens a post that never names this fighter, as if it were theirs."""
    if any(fold(me.name).split("_")[0] in fold(line.text) for line in post.lines):
        return None
    words = post.lines[0].text.split()
    named = (_called(fight, " ".join(words[:n]), unseen) for n in range(_MOST_IN_A_NAME, 0, -1))
    other = next(filter(None, named), None)
    return other if other and other is not me and other.side == me.side else None


def _called(fight: AnyFight, name: str, unseen: Collection[int]) -> Fighter | None:
    """The one fighter whose whole name this is, or its first or last words."""
    typed, seen = fold(name), [me for me in fight.fighters if me.id not in unseen]
    meant = [me for me in seen if fold(me.name) == typed] or [
        me for me in seen if typed in name_endings(me.name) or fold(me.name).startswith(f"{typed}_")
    ]
    return meant[0] if len(meant) == 1 else None
