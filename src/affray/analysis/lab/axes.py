"""`--vary`: the values to try for a path."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product
from math import prod

from affray.encounter.encounter import Encounter, setting_values_of
from affray.encounter.loader import with_overrides
from affray.encounter.overrides import Override, read_value
from affray.encounter.tables import tables_of
from affray.engine.schema.keys import Keyword
from affray.errors import AffrayError
from affray.words import fold, plain, suggest

Varying = Mapping[str, Iterable[object]] | Iterable[str]
Axes = dict[str, Sequence[object]]  # by path
Values = dict[str, object]

_MOST_VALUES = 2_000_001  # every number that a sheet can hold
_EXAMPLE = "Write a range from low to high, as in Kai.speed=20..60, or list values: 20,30,40."
_SPAN = re.compile(r"(-?[0-9]{1,12}) *(?:\.\.\.?|…) *(-?[0-9]{1,12})(?: *: *([1-9][0-9]{0,6}))?")


def read_axes(encounter: Encounter, vary: Varying, flag: str = "--vary") -> Axes:
    """The values to try for each path, from a mapping or from the texts of the option `flag`."""
    if isinstance(vary, Mapping):
        given = list(vary.items())
    else:
        given = list(map(_split, [vary] if isinstance(vary, str) else vary))
    pairs = [(path, _listed(encounter, path, values, f"{flag} {path}")) for path, values in given]
    for path, values in pairs:
        if not 0 < len(values) <= _MOST_VALUES:
            cause = f"that makes {len(values):,} points"
            raise AffrayError(cause, _EXAMPLE, place=f"{flag} {path}")
    if not pairs or len({fold(path) for path, _ in pairs}) < len(pairs):
        raise AffrayError("give each path once, and at least one", _EXAMPLE, place=flag)
    firsts = {path: values[0] for path, values in pairs}
    for path, values in pairs[:-1]:
        changed = (firsts | {path: value} for value in values[:2])
        tables = [tables_of(with_values(encounter, each, flag)) for each in changed]
        if len(tables) == 2 and tables[0] == tables[1] and values[0] != values[1]:
            cause = f"a later {flag} sets the same value"
            raise AffrayError(cause, "Leave one of them out.", place=f"{flag} {path}")
    return dict(pairs)


def combinations_of(axes: Axes, most: int, taker: str) -> list[Values]:
    """Every combination of the axes' values. More than the `most` that `taker` takes is refused."""
    if (points := prod(map(len, axes.values()))) > most:
        raise AffrayError(
            f"that makes {points:,} points, and {taker} takes at most {most:,}",
            "Take steps, as in Kai.speed=0..1000:50.",
            place="--vary",
        )
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def with_values(encounter: Encounter, values: Values, flag: str = "--vary") -> Encounter:
    """A variant of the encounter, with these paths set. A mistake is blamed on `flag`."""
    return with_overrides(encounter, (Override(*pair, flag) for pair in values.items()))


def is_allowed(encounter: Encounter, values: Values) -> bool:
    """Whether the sheets' rules accept these values."""
    try:
        with_values(encounter, values)
    except AffrayError:
        return False
    return True


def nearest_allowed(encounter: Encounter, path: str, now: int, wanted: int) -> int:
    """The first value that the sheets' rules allow, going from `wanted` toward the one `now`."""
    while wanted != now and not is_allowed(encounter, {path: wanted}):
        wanted = now + int((wanted - now) / 2)
    return wanted


def _listed(
    encounter: Encounter, path: str, values: Iterable[object], place: str
) -> Sequence[object]:
    if isinstance(values, str):  # which would otherwise be tried letter by letter
        return _read_values(encounter, path, plain(values).strip(), place)
    return values if isinstance(values, range) else list(islice(values, _MOST_VALUES + 1))


def _split(text: str) -> tuple[str, str]:
    """The path of `PATH=VALUES`, and its values as text, which a bare path lacks."""
    words = re.fullmatch(r"(?s)(.[^=]*)(?:=(.*))?", plain(text))  # = may start a name
    path, given = (part.strip() for part in words.groups("")) if words else (text, "")
    return path, given


def _read_values(encounter: Encounter, path: str, given: str, place: str) -> Sequence[object]:
    """Read `LOW..HIGH`, perhaps with `:STEP`; `a,b,c`; or nothing, for a setting's options."""
    if span := _SPAN.fullmatch(given):
        return range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))
    if ".." in given:
        raise AffrayError("a range runs between whole numbers", _EXAMPLE, place=place)
    if given:
        return [read_value(each.strip()) for each in re.split(r",(?![^(\[{]*[)\]}])", given)]
    settings = setting_values_of(encounter)
    options = {f"rules.{name}": options_of(value) for name, value in settings.items()}
    options["rules.first_side"] = list(encounter.sides)
    if options.get(fold(path)):
        return options[fold(path)]
    close = suggest(path, (name for name, values in options.items() if values))
    fix = close if close.startswith("Did") else _EXAMPLE
    raise AffrayError("there are no values to try", fix, place=place)


def options_of(setting: object) -> list[object]:
    """Every value of a setting that is a word or a truth; none for any other."""
    if isinstance(setting, Keyword):
        return list(setting.words())
    return [False, True] if isinstance(setting, bool) else []
