"""The installed systems, found through the `affray.systems` entry points."""

from importlib.metadata import entry_points
from pathlib import Path

from affray.engine.system import System
from affray.errors import AffrayError
from affray.words import fold, quoted, suggest

_GROUP = "affray.systems"
_USUAL_EXAMPLE = "duel"


def system_names() -> list[str]:
    return sorted(entry_points(group=_GROUP).names)


def find_system(name: str) -> System:
    for entry_point in entry_points(group=_GROUP):
        if fold(entry_point.name) == fold(name):
            system: System = entry_point.load()
            return system
    raise AffrayError(f"there is no system called {quoted(name)}", suggest(name, system_names()))


def examples_of(system: System) -> dict[str, Path]:
    """Bundled encounters by the names that users give: `game` for the duel, then `game:team`."""
    files = sorted(system.examples.glob("*.toml"), key=lambda f: (f.stem != _USUAL_EXAMPLE, f))
    return {
        system.name if file.stem == _USUAL_EXAMPLE else f"{system.name}:{file.stem}": file
        for file in files
    }


def find_example(name: str) -> Path | None:
    """None unless the name starts with a system's."""
    system, _, example = name.partition(":")
    if fold(system) not in map(fold, system_names()):
        return None
    examples = examples_of(find_system(system))
    for file in examples.values():
        if fold(file.stem) == (fold(example) or _USUAL_EXAMPLE):
            return file
    raise AffrayError(f"there is no example called {quoted(name)}", suggest(name, examples))
