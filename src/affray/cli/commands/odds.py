"""`affray odds` and `affray solve`: who wins by the encounter's tactics, or with best play."""

from typing import Annotated

from cyclopts import Parameter

from affray.cli.completion import File
from affray.cli.options import (
    Csv,
    Db,
    Effort,
    Engine,
    Exact,
    Fights,
    Jobs,
    Json,
    Memory,
    Plot,
    Scheduler,
    Seed,
    Set,
)
from affray.cli.output import Output


def odds(
    encounter: Annotated[File, Parameter(help="A file, an example, or a saved or exported fight.")],
    /,
    *,
    exact: Exact = False,
    memory: Memory = 2,
    fights: Fights = None,
    engine: Engine = "compiled",
    jobs: Jobs = None,
    seed: Seed = None,
    scheduler: Scheduler = None,
    effort: Effort = None,
    set: Set = None,
    db: Db = None,
    plot: Plot = None,
    csv: Csv = False,
    json: Json = False,
) -> None:
    """Say who wins, and how: exactly where that is cheap, or from many fights."""
    from affray import api
    from affray.cli.fight.lookup import encounter_or_fight
    from affray.cli.progress import TerminalProgress

    output = Output(json, csv, plot)
    with TerminalProgress(), encounter_or_fight(encounter, set, db) as subject:
        result = api.odds(
            subject,
            exact=exact,
            memory=memory,
            fights=fights,
            engine=engine,
            jobs=jobs,
            seed=seed,
            effort=effort,
            scheduler=scheduler,
        )
    output.show(result)


def solve(
    encounter: Annotated[File, Parameter(help="A small duel, such as micle:gambit; or a fight.")],
    /,
    *,
    against: Annotated[str | None, Parameter(help="A side to hold to its tactics.")] = None,
    memory: Memory = 2,
    engine: Engine = "compiled",
    set: Set = None,
    db: Db = None,
    csv: Csv = False,
    json: Json = False,
) -> None:
    """Say who wins when both sides play their best, and how they play."""
    from affray import api
    from affray.cli.fight.lookup import encounter_or_fight
    from affray.cli.progress import TerminalProgress

    output = Output(json, csv)
    with TerminalProgress(), encounter_or_fight(encounter, set, db) as subject:
        result = api.solve(subject, against=against, engine=engine, memory=memory)
    output.show(result)
