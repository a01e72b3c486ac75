"""Finding the commands in a posted turn. Prose and quotes are never acted on.

A command counts only on a labelled line, in a list, or alone on its line.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from affray.dice.typed_faces import TypedFace
from affray.encounter.posted_text import PostedLine
from affray.engine.fighter import Fighter
from affray.engine.state import AnyFight
from affray.errors import AmbiguousCommandError, InvalidCommandError, errors_at
from affray.referee.posted.labels import ACTIONS, ANSWERS, MOVES, label_in, misspelt_label
from affray.referee.posted.spelling import Speller
from affray.referee.posted_steps import PostedStep, answers_first, is_an_answer, step_in
from affray.words import fold, quoted

END = "end"
_NOTHING = re.compile(r"(?i)(none|nothing|no|n/?a|[-.x]*)\.?")
_STAYS = re.compile(
    r"(?i)(?:i )?(?:(?:stay|stand|hold|remain)(?:s|ing)?"
    r"(?: (?:put|still|here|in place|(?:\w+ )?(?:ground|position)|where \w+ (?:is|am|are)))?"
    r"|(?:no|do(?:es)?(?:n't| not)|not) mov(?:e|ement|ing)|stationary)[.!]?"
)
_NEXT_COMMAND = re.compile(r"(?i)\s*(?:;|,? (?:and )?then )\s*(?![^()\[\]]*[)\]])")
_SENTENCE = re.compile(r'["!?]|\.$')
_ASIDE = re.compile(r"(?i)\b(ooc|notes?|edit|p\.?s|thoughts?|plans?|next|last|summary|tl;?dr)\b")
_TOLD_FACE = re.compile(
    r"(?i)\b(?:rolled an? |(?:rolls?|rolled|dice|die|\d*d\d+) ?[:=] ?(?:\d*d\d+\W{1,4})?)"
    r"(\d{1,7})\b"
)
_LONGEST_COMMAND = 200  # a longer line is prose, unless it has a label


class TurnReader:
    """Reads one fighter's post."""

    def __init__(self, fight: AnyFight, me: Fighter, unseen: Collection[int]) -> None:
        self._fight, self._me, self._speller = fight, me, Speller(fight, me, unseen)
        self.left_out: list[PostedLine] = []

    def steps_in(self, lines: Sequence[PostedLine]) -> list[PostedStep]:
        """The post's commands, answers first, and with `end` if it is a whole turn."""
        answers, others, is_a_turn, heading = list[PostedStep](), list[PostedStep](), False, ""
        above: list[PostedStep] = []  # the list that ends with the line above, if that had steps
        for line in lines:
            with errors_at(line.place):
                if self._give_faces(line, above):
                    continue
                label, text = self._labelled(line, heading)
                steps = list(self._read(text, label) if label else self._read_alone(line, heading))
            label = label or (heading if steps else "")
            heading = label if label and (not text or line.is_item) else ""
            self.left_out += [line] * (not (steps or label))
            kind = answers if label in ANSWERS else others
            kind.extend(steps)
            above = kind if steps else []
            is_a_turn |= label not in ("", *ANSWERS) and not line.is_caption
        fight, me = self._fight, self._me
        steps = answers_first(fight, me.id, [*answers, *others])
        self._refuse_near_misses(steps)
        is_a_turn |= any(not is_an_answer(fight, me.id, step) for step in others)
        needs_an_end = END in self._speller.words and all(step.command != END for step in steps)
        return [*steps, PostedStep(END)] if is_a_turn and needs_an_end else steps

    def _give_faces(self, line: PostedLine, above: list[PostedStep]) -> bool:
        """Give the faces of a line such as `Roll: 6` to the command over it, if that has none."""
        if not (above and (faces := _faces_alone(line))) or above[-1].faces:
            return False
        above[-1] = above[-1]._replace(faces=faces)
        return True

    def _labelled(self, line: PostedLine, heading: str) -> tuple[str, str]:
        """A line's label and the rest. A list under a bare label, such as `Actions:`, shares it."""
        words = self._speller.words
        found = label_in(line.text, words)
        if found and (found[1] or line.text.endswith(":") or found[0] not in words):
            return found if found[1] or line.is_title or line.text.endswith(":") else ("", "")
        return (heading if line.is_item else ""), line.text

    def _read(self, text: str, label: str) -> Iterator[PostedStep]:
        """The commands of a labelled line. Raises if any part of it is none."""
        is_nothing = _NOTHING.fullmatch(text) or (label in MOVES and _STAYS.fullmatch(text))
        for part in () if is_nothing else _NEXT_COMMAND.split(text):
            step = step_in(part)
            *first, last = self._speller.commands_in(step.command.rstrip(".!"), label)
            yield from [*map(PostedStep, first), step._replace(command=last)]

    def _read_alone(self, line: PostedLine, heading: str) -> list[PostedStep]:
        """The commands of a line with no label, if it is nothing else. A sentence is prose."""
        is_begun = self._speller.starts_with_a_command(line.text)
        if line.is_item and is_begun:
            return list(self._read(line.text, ""))
        if is_begun or line.is_item or heading:
            if not _SENTENCE.search(step_in(line.text).command):
                with suppress(InvalidCommandError):
                    return list(self._read(line.text, heading))
        return []

    def _refuse_near_misses(self, steps: Sequence[PostedStep]) -> None:
        """Raise for a line that is not read, but seems meant as a command or as a roll."""
        faces = {each.face for step in steps for each in step.faces}
        for line in self.left_out:
            with errors_at(line.place):
                if slip := misspelt_label(line.text):
                    fix = f"Did you mean '{slip[1].capitalize()}'?"
                    raise InvalidCommandError(f"{quoted(slip[0])} is no label", fix)
                if command := self._command_behind(line.text):
                    fix = f"Write `Action: {command}`; or for an aside, start with `OOC:`."
                    raise InvalidCommandError("it is not clear whether this is a command", fix)
                told = {each.face for each in _faces_alone(line)}
                if steps and (told | set(map(int, _TOLD_FACE.findall(line.text)))) - faces:
                    fix = "Put each face beside its command, as in (rolled 6), or take it out."
                    raise InvalidCommandError("it is not clear which roll this is", fix)

    def _command_behind(self, text: str) -> str:
        """The command that a line would be with a usual label, in the place of any that it has."""
        if len(text) > _LONGEST_COMMAND or text.startswith('"'):
            return ""
        head, _, rest = text.partition(":")
        if rest and (_ASIDE.search(head) or len(head.split()) > 3):
            return ""
        first, _, others = text.partition(" ")
        tries = [(others, fold(first))] if fold(first) in (*ANSWERS, *MOVES, *ACTIONS) else []
        for words in (text, rest.strip()):
            # A name alone is as likely to be in a list of what is running or used up.
            if self._speller.starts_with_a_command(words) or self._speller.starts_with_a_name(
                words
            ):
                tries.append((words, "action"))
            elif re.match(r"(?i)(towards?|away) ", words):
                tries.append((words, "move"))
        for words, label in tries:
            if (command := step_in(words).command) and not _SENTENCE.search(command):
                with suppress(AmbiguousCommandError):
                    if meant := self._speller.any_commands_in(command, label):
                        return "; ".join(meant)
        return ""


def _faces_alone(line: PostedLine) -> tuple[TypedFace, ...]:
    """The faces on a line that has nothing else."""
    rolled = step_in(f"({line.text.strip('()[]. ')})")
    return () if rolled.command else rolled.faces
