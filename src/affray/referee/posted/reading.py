"""Finding the commands in a posted turn. Prose and quotes are never acted on.

A command counts only on a labelled line, in a list, or alone on its line.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field

from affray.encounter.posted_text import PostedLine
from affray.engine.command_text import format_command, parse_command
from affray.engine.commands import Command, Direction, Item
from affray.engine.fighter import Fighter
from affray.engine.state import AnyFight
from affray.errors import AmbiguousCommandError, InvalidCommandError, errors_at
from affray.referee.posted_steps import PostedStep, answers_first, is_an_answer, step_in
from affray.words import fold, listing, name_endings, quoted, suggest

END = "end"
_ANSWERS = ("reaction", "defence", "defense", "response", "answer")
_MOVES = ("move", "movement")
_ACTIONS = ("attack", "action", "technique", "spell", "ability", "skill", "support", "command")
_LABEL = re.compile(
    r"(?i)(?:(?:main|bonus|free|extra|first|second|third|\d\w\w) )?([^\W\d][\w-]*?)(?:\(s\))?"
    r"(?: ?#?\d{1,2})?\s*(?::|\s-+\s|$)\s*(.*)"
)
_NOTHING = re.compile(r"(?i)(none|nothing|no|n/?a|[-.x]*)\.?")
_BYLINE = re.compile(r"(?i)(?:post(?:ed)? by|from:|character:|name:) (.{1,120})")
_NEXT_COMMAND = re.compile(r"(?i)\s*(?:;|,? (?:and )?then )\s*(?![^()\[\]]*[)\]])")


@dataclass
class PostedTurn:
    """One post of a thread."""

    author: int | None = None  # the fighter's id, if the post says whose it is
    lines: list[PostedLine] = field(default_factory=list)


def split_thread(
    fight: AnyFight, lines: Sequence[PostedLine], unseen: Collection[int]
) -> list[PostedTurn]:
    """The posts of a thread. One starts at a byline, a fighter's name, or a rule."""
    posts = [PostedTurn()]
    for line in lines:
        byline = _BYLINE.fullmatch(line.text)
        name = re.sub(r"(?i) on \w+ \d.*| \d+ \w+ ago.*", "", byline[1]) if byline else line.text
        head, _, rest = name.partition(":")
        me = _called(fight, re.sub(r"(?i)'s (turn|post)$", "", head), unseen)
        if me and rest.strip():  # a command after a name, or else their speech
            posts += [PostedTurn(me.id)] * (posts[-1].author != me.id)
            posts[-1].lines.append(line._replace(text=rest.strip()))
        elif me or byline or not line.text:
            has_only_prose = not line.text and not any(map(_is_labelled, posts[-1].lines))
            posts.append(PostedTurn(me.id if me else posts[-1].author if has_only_prose else None))
        else:
            posts[-1].lines.append(line)
    return [post for post in posts if post.lines]


def _called(fight: AnyFight, name: str, unseen: Collection[int]) -> Fighter | None:
    """The one fighter whose whole name this is, or its first or last words."""
    typed, seen = fold(name), [me for me in fight.fighters if me.id not in unseen]
    meant = [me for me in seen if fold(me.name) == typed] or [
        me for me in seen if typed in name_endings(me.name) or fold(me.name).startswith(f"{typed}_")
    ]
    return meant[0] if len(meant) == 1 else None


def _label_in(text: str, words: Collection[str] = ()) -> tuple[str, str] | None:
    """A line's label and what follows it, if that is a usual one or one of these words."""
    found = _LABEL.fullmatch(text)
    for label in (fold(found[1]), fold(found[1]).removesuffix("s")) if found else ():
        if found and label in (*_ANSWERS, *_MOVES, *_ACTIONS, *words):
            return label, found[2]
    return None


def _is_labelled(line: PostedLine) -> bool:
    return _label_in(line.text) is not None


class TurnReader:
    """Reads one fighter's post."""

    def __init__(self, fight: AnyFight, me: Fighter, unseen: Collection[int]) -> None:
        self._fight, self._me, self._unseen = fight, me, unseen
        self._words = {fold(command.word) for command in fight.system.commands}
        self.left_out: list[PostedLine] = []

    def steps_in(self, lines: Sequence[PostedLine]) -> list[PostedStep]:
        """The post's commands, answers first, and with `end` if it is a whole turn."""
        answers, others, is_a_turn, heading = list[PostedStep](), list[PostedStep](), False, ""
        for line in lines:
            with errors_at(f"line {line.number}, {quoted(line.text)}"):
                label, text = self._labelled(line, heading)
                steps = list(self._read(text, label) if label else self._read_alone(line))
            heading = label if label and (not text or line.is_item) else ""
            self.left_out += [line] * (not (steps or label))
            (answers if label in _ANSWERS else others).extend(steps)
            is_a_turn |= label not in ("", *_ANSWERS)
        fight, me = self._fight, self._me
        steps = answers_first(fight, me.id, [*answers, *others])
        is_a_turn |= any(not is_an_answer(fight, me.id, step) for step in others)
        has_an_end = any(step.command == END for step in steps)
        return (
            [*steps, PostedStep(END)]
            if is_a_turn and END in self._words and not has_an_end
            else steps
        )

    def _labelled(self, line: PostedLine, heading: str) -> tuple[str, str]:
        """A line's label and the rest. A list under a bare label, such as `Actions:`, shares it."""
        found = _label_in(line.text, self._words)
        if found and (found[1] or line.text.endswith(":") or found[0] not in self._words):
            return found if found[1] or line.is_title or line.text.endswith(":") else ("", "")
        return (heading if line.is_item else ""), line.text

    def _read(self, text: str, label: str) -> Iterator[PostedStep]:
        """The commands of a labelled line. Raises if any part of it is none."""
        for part in () if _NOTHING.fullmatch(text) else _NEXT_COMMAND.split(text):
            step = step_in(part)
            yield step._replace(command=self._spelt(step.command.rstrip(".!"), label))

    def _read_alone(self, line: PostedLine) -> list[PostedStep]:
        """The commands of a line with no label, if it is nothing else. A sentence is prose."""
        is_begun = fold(line.text.split()[0]) in self._words
        if line.is_item and is_begun:
            return list(self._read(line.text, ""))
        if (is_begun or line.is_item) and not re.search(r'["!?]|\.$', step_in(line.text).command):
            with suppress(InvalidCommandError):
                return list(self._read(line.text, ""))
        return []

    def _spelt(self, text: str, label: str) -> str:
        """A command in full. Its first word may be left to its label, or to a technique's name."""
        if fold("".join(text.split()[:1])) in self._words:
            with suppress(InvalidCommandError) if label else nullcontext():
                return self._parsed(text)
        meanings: dict[str, None] = {}
        for word in self._first_words(label):
            needs_an_item = fold(word) != label and label not in _MOVES
            with suppress(InvalidCommandError):
                meanings[self._parsed(f"{word} {text}", needs_an_item)] = None
        if len(meanings) > 1:
            options = listing(map(quoted, meanings), "or")
            raise AmbiguousCommandError(f"that could be {options}", "Write it in full.")
        if not meanings:
            if fold("".join(text.split()[:1])) in self._words:
                self._parsed(text)
            names = [name for it in self._fight.system.commands for name in self._items_of(it)]
            fix = suggest(text, [*names, *sorted(self._words)]) or "Write it as a command."
            raise InvalidCommandError(f"{quoted(text)} is nothing that {self._me.name} can do", fix)
        return next(iter(meanings))

    def _first_words(self, label: str) -> list[str]:
        commands = self._fight.system.commands

        def fits(command: Command) -> bool:
            if label in _MOVES:
                return any(isinstance(part, Direction) for part in command.parts)
            return any(isinstance(part, Item) for part in command.parts[:1])

        return list(dict.fromkeys(it.word for it in commands if fold(it.word) == label or fits(it)))

    def _items_of(self, command: Command) -> list[str]:
        items = (part for part in command.parts if isinstance(part, Item))
        return [
            name
            for part in items
            for name, it in part.names(self._me).items()
            if part.is_known(self._me, it)
        ]

    def _parsed(self, text: str, needs_an_item: bool = False) -> str:
        order = parse_command(self._fight, self._me, text, self._unseen)
        command = next(it for it in self._fight.system.commands if it.verb == order.action.verb)
        named = fold(text.partition(" ")[2])
        if needs_an_item and not any(
            f"{named}_".startswith(f"{fold(it)}_") for it in self._items_of(command)
        ):
            raise InvalidCommandError("that does not start with a whole name")
        return format_command(self._fight, self._me, order.action, order.pick)
