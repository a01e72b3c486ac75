"""What the lab's forms offer for an encounter: the numbers to vary, and ranges for them."""

from affray.analysis.lab.axes import nearest_allowed
from affray.analysis.lab.sheet_numbers import numbers_of
from affray.encounter.document import document_from
from affray.encounter.encounter import Encounter, fights_of, opening_of, system_of
from affray.encounter.fighter_tables import EVERYONE
from affray.encounter.groups import groups_in
from affray.encounter.loader import build
from affray.errors import AffrayError
from affray.web.bodies import Json
from affray.web.forms import form_of
from affray.words import quoted


def variables_in(tables: Json) -> Json:
    """Return its `numbers` by path, the settings that have `options`, its `sides` and `groups`."""
    encounter = _built(tables)
    settings = form_of(system_of(encounter))["settings"]
    return {
        "numbers": _numbers_in(encounter),
        "options": [f"rules.{each['name']}" for each in settings if each["kind"] == "choice"],
        "sides": encounter.sides,
        "groups": [group.name for group in groups_in(encounter)],
    }


def range_for(tables: Json, path: str) -> Json:
    """Return a range of about a quarter each way round a number."""
    encounter = _built(tables)
    if (now := _numbers_in(encounter).get(path)) is None:
        raise AffrayError(f"there is no number called {quoted(path)}", "Pick one from the list.")
    span = max(2, round(abs(now) / 4))
    low = now - span if now < 0 else max(min(1, now), now - span)
    low, high = (nearest_allowed(encounter, path, now, end) for end in (low, now + span))
    return {"low": low, "high": high}


def _built(tables: Json) -> Encounter:
    return build(document_from(tables, "the encounter"))


def _numbers_in(encounter: Encounter) -> dict[str, int]:
    """Each group's numbers; those that a whole side, or everyone, has; and the settings'."""
    groups = groups_in(encounter)
    own = {it.name: {n.key: n.value for n in numbers_of(encounter, it)} for it in groups}
    sets = {side: [it.name for it in groups if it.side == side] for side in encounter.sides}
    for name, (first, *others) in (sets | {EVERYONE: [*own]}).items():
        shared = {k: v for k, v in own[first].items() if all(k in own[it] for it in others)}
        own.setdefault(name, shared if others else {})
    rules = opening_of(fights_of(encounter)[0]).rules.model_dump(mode="json", by_alias=True)
    own["rules"] = {key: value for key, value in rules.items() if type(value) is int}
    return {f"{name}.{key}": value for name, each in own.items() for key, value in each.items()}
