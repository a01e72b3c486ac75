"""All that programs and saved files may rely on, one fact to a line.

`python -m tests.surface` adds what is new to `tests/data/public.txt`, and never takes a line away.
"""

import dataclasses
import inspect
import re
import tempfile
from enum import Enum
from pathlib import Path
from typing import get_args, get_type_hints

from pydantic import BaseModel

import affray
from affray import engine, lab
from affray.cli.app import app
from affray.encounter.registry import examples_of, find_system
from affray.referee.gm.commands import GM_COMMANDS
from affray.referee.storage.database import Store
from affray.web.app import make_app

PROMISES = Path(__file__).parent / "data" / "public.txt"
EVENTS_PAGE = Path(__file__).parent.parent / "docs" / "refereeing.md"
PAGE = Path(__file__).parent.parent / "docs" / "public.md"
# Their members were promised by the ways to them, before they had public names.
_LISTED_BY_WAY = ("Line", "Option", "Status")


def promised():
    return set(PROMISES.read_text("utf-8").splitlines())


def surface():
    return {*_python(), *_for_authors(), *_commands("affray", app), *_routes(), *_files()}


def _parameters(name, function):
    yield name
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind == each.VAR_KEYWORD:
            yield from (f"{name}({key}=)" for key in lab.How.__annotations__)
        elif each.name != "self":
            at = "" if each.kind == each.KEYWORD_ONLY else f"{place}: "
            yield f"{name}({at}{each.name}{'' if each.default is each.empty else '='})"


def _fields(kind):
    if dataclasses.is_dataclass(kind):
        return [each.name for each in dataclasses.fields(kind)]
    return list(kind.model_fields if issubclass(kind, BaseModel) else getattr(kind, "_fields", ()))


def _classes_in(hint):
    if isinstance(hint, type) and hint.__module__.startswith("affray"):
        yield hint
    for inner in get_args(hint):
        yield from _classes_in(inner)


def _members(name, kind):
    """With those of whatever they lead to, which is named by the way there."""
    for member in {*_fields(kind), *dir(kind)} - {*dir(tuple), *dir(ValueError)}:
        if member.startswith("_"):
            continue
        value, path = getattr(kind, member, None), f"{name}.{member}"
        yield from (
            _parameters(path, value) if inspect.isroutine(value) and callable(value) else [path]
        )
        getter = getattr(value, "fget", None) or getattr(value, "func", value)
        is_field = member in _fields(kind)
        hint = get_type_hints(kind)[member] if is_field else get_type_hints(getter).get("return")
        for inner in _classes_in(hint):
            if inner is not kind and inner.__name__ not in {*affray.__all__} - {*_LISTED_BY_WAY}:
                yield from _members(path, inner)


def _python():
    for name in affray.__all__:
        value = getattr(affray, name)
        if not isinstance(value, type):
            yield from _parameters(name, value)
        elif name in _LISTED_BY_WAY:
            yield name
        elif issubclass(value, BaseException):
            yield f"{name} is a {value.__base__.__name__}"
        else:
            yield from _parameters(name, value) if value is affray.Fight else [name]
            yield from _members(name, value)


def _for_authors():
    """Of a class, only the members that the manual lists."""
    rows = re.findall(
        r"(?m)^\| `(\w+)` \| (.*)", PAGE.read_text("utf-8").partition("### Members")[2]
    )
    for name in engine.__all__:
        value, path = getattr(engine, name), f"engine.{name}"
        if isinstance(value, type) and issubclass(value, Enum):
            yield from (f"{path}.{member.name}" for member in value)
        is_built = name not in dict(rows) and isinstance(value, type) and _fields(value)
        if inspect.isfunction(value) or (is_built and not issubclass(value, BaseModel)):
            yield from _parameters(path, value)
        yield path
    for name, listed in rows:
        kind = getattr(engine, name)
        for member in re.findall(r"`(\w+)", listed):
            value = None if member in _fields(kind) else getattr(kind, member)
            path = f"engine.{name}.{member}"
            yield from _parameters(path, value) if inspect.isfunction(value) else [path]


def _commands(words, command):
    yield words
    if command.default_command:
        for argument in command.assemble_argument_collection(
            default_parameter=app.default_parameter
        ):
            yield from (f"{words} {flag}" for flag in argument.names if argument.show)
    for word in command:
        if not word.startswith("-"):
            yield from _commands(f"{words} {word}", command[word])


def _routes():
    with tempfile.TemporaryDirectory() as folder:
        described = make_app(Store(Path(folder) / "none.db"), [], None, []).openapi()
    for path, methods in described["paths"].items():
        yield from (f"{method.upper()} {path}" for method in methods)
    for name, body in described["components"]["schemas"].items():
        yield from (f"body {name}.{key}" for key in body.get("properties", ()))


def _keys(path, kind, around=()):
    kind.model_rebuild()  # a table that holds its own kind is only resolved once it is built
    for name, info in kind.model_fields.items():
        yield f"{path}.{info.alias or name}"
        for inner in _classes_in(info.annotation):
            if issubclass(inner, Enum):
                yield from (f"{path}.{name} = {member.name.lower()}" for member in inner)
            elif inner is engine.Effect:
                yield from _keys("effect", inner)
            elif issubclass(inner, BaseModel) and inner not in (kind, *around):
                inside = "custom block" if name == "then" else f"{path}.{name}"
                yield from _keys(inside, inner, (kind, *around))


def _kinds(event):
    for inner in event.__subclasses__():
        if inner.__module__.startswith("affray."):
            yield f"event {object.__new__(inner).kind}"
            yield from _kinds(inner)


def documented_events():
    """By kind, what the manual's table says that an event has: its fields, and its data's keys."""
    page = EVENTS_PAGE.read_text("utf-8").partition("### Kinds of event")[2]
    rows = re.findall(r"(?m)^\| `([\w-]+)` \|[^|]*\|(.*)\|$", page)
    events = {}
    for kind, row in rows[1:]:  # the first has the headings
        *cells, data = map(str.strip, row.split("|"))
        named = dict(zip(("actor", "target", "amount"), cells, strict=True))
        events[kind] = named, re.findall(r"`(\w+)`", data)
    return events


def _usages(command):
    """Also without each optional part at its end, as a release may add those."""
    usage = command.usage
    yield usage
    while usage.endswith("]"):
        yield (usage := usage.rpartition(" [")[0])


def _files():
    for name in ("adaptation", "celestial", "custom", "micle", "realms"):
        system = find_system(name)
        yield from (f"example {example}" for example in examples_of(system))
        if system.factory:
            yield from _keys(f"{name} game", system.factory.keys)
        else:
            yield from _keys(f"{name} rules", system.settings)
            yield from _keys(f"{name} fighters", system.sheet)
            yield from (f"{name} command {it}" for each in system.commands for it in _usages(each))
    yield from (f"gm {power.word}" for power in GM_COMMANDS)
    yield from _kinds(engine.Event)
    for kind, (_, keys) in documented_events().items():
        yield from (f"event {kind}{key}" for key in ["", *(f" data.{key}" for key in keys)])


if __name__ == "__main__":
    PROMISES.write_text("\n".join(sorted(promised() | surface())) + "\n", "utf-8", newline="\n")
