"""The same encounter under several values of something, on the same dice."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from affray.analysis.progress import Progress
from affray.analysis.results import Measured, Method
from affray.analysis.sampling import simulate
from affray.encounter.document import Document
from affray.encounter.encounter import system_of
from affray.encounter.loading import build
from affray.encounter.overrides import Override, read_value
from affray.engine.keys import Keyword
from affray.errors import AffrayError
from affray.words import fold, suggest

_MOST_POINTS = 1000
Varying = Mapping[str, Iterable[object]] | Iterable[str]


@dataclass(frozen=True)
class Point:
    values: dict[str, object]  # by path
    odds: Measured


def sweep_over(
    document: Document,
    changes: Sequence[Override],
    vary: Varying,
    method: Method,
    progress: Progress,
) -> list[Point]:
    settings = dict(system_of(build(document, changes)).settings())
    if isinstance(vary, Mapping):
        axes = {path: list(values) for path, values in vary.items()}
    else:
        axes = dict(_axis(text, settings) for text in ([vary] if isinstance(vary, str) else vary))
    _check_size(prod(map(len, axes.values())) if axes else 0)
    grid = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    encounters = [  # all first, so that a bad value is refused before any work
        build(document, [*changes, *(Override(*each, "--vary") for each in values.items())])
        for values in grid
    ]
    return [
        Point(values, simulate(encounter, method, progress, share=len(grid)))
        for values, encounter in zip(grid, encounters, strict=True)
    ]


def _check_size(points: int) -> None:
    if not 1 <= points <= _MOST_POINTS:
        raise AffrayError(
            f"that makes {points:,} points, and a sweep takes from 1 to {_MOST_POINTS:,}",
            "Write a range from low to high, as in Kai.speed=20..60, or list values: 20,30,40.",
            place="--vary",
        )


def _axis(text: str, settings: Mapping[str, object]) -> tuple[str, list[object]]:
    """`PATH=LOW..HIGH`, `PATH=a,b,c`, or a setting's path alone for each of its options."""
    path, _, given = (part.strip() for part in text.partition("="))
    if span := re.fullmatch(r"(-?[0-9]{1,9}) *\.\. *(-?[0-9]{1,9})", given):
        numbers = range(int(span[1]), int(span[2]) + 1)
        _check_size(len(numbers))
        return path, list(numbers)
    if given:
        return path, [read_value(each.strip()) for each in given.split(",")]
    owner, _, name = fold(path).partition(".")
    default = settings.get(name) if owner == "rules" else None
    if isinstance(default, Keyword):
        return path, list(default.words())
    if isinstance(default, bool):
        return path, [False, True]
    choices = [f"rules.{name}" for name, v in settings.items() if isinstance(v, Keyword | bool)]
    close = suggest(path, choices)
    raise AffrayError(
        "there are no values to try",
        close
        if close.startswith("Did")
        else "Give them, as in Kai.speed=20..60 or Kai.speed=20,30.",
        place=f"--vary {path}",
    )
