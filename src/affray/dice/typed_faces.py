"""Faces that were rolled by hand, or by a forum's roller, and then typed in."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from affray.errors import AffrayError
from affray.words import plain, quoted

Faces = str | Iterable[int | str]


class TypedFace(NamedTuple):
    """One face that someone typed in."""

    face: int | None  # None leaves this one to the fight's secret
    die: str | None = None  # when it was named, as in `d12=7`
    step: int | None = None  # the step of a post that it was written beside, from 1


def read_faces(faces: Faces) -> tuple[TypedFace, ...]:
    """Parse faces as they are typed: `4,4,5,6`, `4 4 5 6` or `d10=4, d12=7`."""
    text = faces if isinstance(faces, str) else ",".join(map(str, faces))
    typed: list[TypedFace] = []
    for word in re.findall(r"[^\s,;]+", re.sub(r"\s*=\s*", "=", plain(text).lower())):
        match = re.fullmatch(r"(?:1?d([0-9]{1,7}|%|f)=)?([+-]?[0-9]{1,7}|[+-])", word)
        if not match:
            raise AffrayError(
                f"{quoted(word)} is not a face",
                "List whole numbers, like 4,4,5,6, or name the dice, like d10=4,d12=7.",
                place=f"typed die {len(typed) + 1}",
            )
        die = {None: None, "%": "d100", "f": "dF"}.get(match[1], f"d{match[1]}")
        typed.append(TypedFace(int({"+": "1", "-": "-1"}.get(match[2], match[2])), die))
    return tuple(typed)


def faces_on(die: str) -> range:
    """The faces of a die with a name such as `d6` or `dF`."""
    return range(-1, 2) if die == "dF" else range(1, int(die[1:]) + 1)


def checked_face(typed: TypedFace, die: str, roll: str, place: str) -> int:
    """The typed face as a face of `die`. Raises if it was meant for another, or is not on it."""
    face, faces = typed.face, faces_on(die)
    if face == 0 and die in ("d10", "d100"):  # as these dice print their top face
        face = faces[-1]
    fix = "Give the faces in the order that they are rolled."
    if typed.die not in (None, die):
        raise AffrayError(f"{roll} needs a {die}, not a {typed.die}", fix, place=place)
    if face is None or face not in faces:
        raise AffrayError(f"{roll} is a {die}, which has no face {face}", fix, place=place)
    return face
