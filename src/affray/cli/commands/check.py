"""`affray check`: checking a user's file, or a game in Python."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from affray.cli.completion import File
from affray.cli.options import Json, Set
from affray.cli.output import as_json, notice
from affray.encounter.rosters import is_roster
from affray.errors import AffrayError, gathered_notices, notify
from affray.words import listing, plural


def check(
    encounter: Annotated[
        File | None,
        Parameter(help="A file or an example. With --rules FILE.py, it may be left out."),
    ] = None,
    /,
    *,
    system: Annotated[File | None, Parameter(help="A roster's game: a name or a file.")] = None,
    set: Set = None,
    json: Json = False,
) -> None:
    """Check an encounter or a game's file, and say where it is wrong; or test --rules FILE.py."""
    from affray.analysis.unmodelled import unmodelled_notes
    from affray.encounter.registry import added_systems

    if encounter is None and not added_systems():
        raise AffrayError("there is nothing to check", "Give a file, or --rules FILE.py.")
    document: dict[str, Any] = {}
    verdicts = []
    if encounter is not None:
        summaries: list[str] = []
        with gathered_notices(summaries) as warnings:
            contents, document = _check_file(encounter, system, set or [])
        document |= {"warnings": warnings} | ({"notes": summaries} if summaries else {})
        for summary in summaries:
            notice(f"note: {summary}")
        for warning in warnings:
            notice(f"warning: {warning}")
        state = (
            f"can be used, but has {plural(len(warnings), 'warning')}" if warnings else "is fine"
        )
        verdicts.append(f"{encounter} {state}: {contents}.")
        verdicts += unmodelled_notes(document.get("unmodelled", {}))
    for added in added_systems():
        from affray.conformance.suite import run_checks

        notice(f"Testing {added.name} on random fights. Compiling it takes a while.")
        passed = []
        for each in run_checks(added):
            notice(f"  ok  {each}.")
            passed.append(each)
        document |= {"system": added.name, "checks": passed}
        checks = plural(len(passed), "check")
        verdicts.append(f"{added.name} is fine: it compiles, and passes {checks}.")
    print(as_json(document) if json else "\n".join(verdicts))


def _check_file(name: str, system: str | None, changes: list[str]) -> tuple[str, dict[str, Any]]:
    """Load a file, and return what it holds in words and as JSON. Raises if it is wrong."""
    from affray.analysis.lab.matchups import as_roster, has_sides
    from affray.analysis.trials import warnings_about
    from affray.analysis.unmodelled import unmodelled_in
    from affray.encounter.encounter import fights_of, opening_of
    from affray.encounter.games import doubts_about_game
    from affray.encounter.loader import (
        build,
        doubts_about,
        is_game_file,
        open_document,
        rules_in,
        system_called,
    )
    from affray.encounter.overrides import read_overrides

    if name.lower().endswith(".py"):
        raise AffrayError("a Python file is run only when you ask", f"Write --rules {name}.")
    if is_game_file(name):
        game = system_called(name)
        for warning in doubts_about_game(rules_in(name), game, game.settings()):
            notify(warning)
        contents = f"a game with {plural(len(game.commands), 'command')}"
        return contents, {"system": game.name, "commands": [each.word for each in game.commands]}
    document = open_document(name, system)
    overrides, is_a_roster = read_overrides(changes), is_roster(Path(name))
    if is_a_roster and len(document.tables["fighters"]) > 1:
        loaded = as_roster(document, overrides)
    else:
        loaded = build(document, overrides, to_fight=not is_a_roster)
    contents = plural(len(loaded.fighters), f"{loaded.system} fighter")
    found: dict[str, Any] = {"system": loaded.system, "fighters": loaded.fighters}
    found["unmodelled"] = unmodelled_in(*map(opening_of, fights_of(loaded)))
    if is_a_roster and not (has_sides(document.tables["fighters"]) and loaded.sides[1:]):
        return contents, found
    for warning in (*doubts_about(loaded), *warnings_about(loaded)):
        notify(warning)
    return f"{contents}, on sides {listing(loaded.sides)}", found | {"sides": loaded.sides}
