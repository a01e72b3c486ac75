"""A command with the faces that were posted for it, and the posts that wait for their turn."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from affray.dice.typed_faces import TypedFace, read_faces
from affray.engine.command_text import parse_command
from affray.engine.flow import chooser
from affray.engine.state import AnyFight

_FACES = r"(?:d\w+ ?= ?)?[+-]?\d+(?:(?:,| and|,? \+)? (?:d\w+ ?= ?)?[+-]?\d+|,\d+){0,200}"
_ROLLED = re.compile(
    rf"(?i)[\[(] ?(?:(?:rolled|rolls?|dice|die|faces?):? ?(?:an? )?|\d*(?P<die>d\d+) ?[:=] ?)+"
    rf"(?P<faces>{_FACES}) ?[\])]|,? \brolled:? (?:an? )?(?P<last>{_FACES})\.?$"
)


class EarlyPost(NamedTuple):
    """A post that waits for its fighter's turn. Each step is as `str(PostedStep)` gives it."""

    fighter: int
    steps: tuple[str, ...]


class PostedStep(NamedTuple):
    """One command, and any faces that its player rolled for it."""

    command: str
    faces: tuple[TypedFace, ...] = ()

    def __str__(self) -> str:
        faces = (f"{each.die}={each.face}" if each.die else str(each.face) for each in self.faces)
        return f"{self.command} [rolled {', '.join(faces)}]" if self.faces else self.command


def step_in(text: str) -> PostedStep:
    """Take the faces out of a command such as `dodge [rolled 9]` or `blast (d10: 7)`."""
    faces: list[TypedFace] = []
    for found in _ROLLED.finditer(text):
        listed = re.sub(r" and | \+ ", ",", found["faces"] or found["last"])
        die = found["die"] and found["die"].lower()
        faces += [each._replace(die=each.die or die) for each in read_faces(listed)]
    return PostedStep(" ".join(_ROLLED.sub(" ", text).split()), tuple(faces))


def faces_by_step(steps: Sequence[PostedStep]) -> tuple[TypedFace, ...] | None:
    """The faces of a post, each marked with its own step; or None if there are none."""
    numbered = enumerate(steps, 1)
    return tuple(it._replace(step=at) for at, step in numbered for it in step.faces) or None


def is_an_answer(fight: AnyFight, fighter: int, step: PostedStep) -> bool:
    """Whether a step is one of the answers to what the fighter is being asked now."""
    me = chooser(fight)
    if me.id != fighter or fight.system.question(fight, me) is None:
        return False
    verb = parse_command(fight, me, step.command).action.verb
    return any(action.verb == verb for action in fight.system.offer(fight, me))


def answers_first(fight: AnyFight, fighter: int, steps: Sequence[PostedStep]) -> list[PostedStep]:
    """The steps in the order that the rules need: any answers, and then the rest as written."""
    return sorted(steps, key=lambda step: not is_an_answer(fight, fighter, step))
