"""The `affray` command, and the list of its subcommands."""

from collections.abc import Callable
from itertools import count
from typing import Annotated

from cyclopts import App, Parameter

from affray.cli.commands import (
    check,
    discord,
    lab,
    new,
    odds,
    play,
    roll,
    roll_check,
    run,
    serve,
    systems,
)
from affray.cli.commands import fight_manage as manage
from affray.cli.commands import fight_step as step
from affray.cli.completion import Shell, print_script


def _version() -> str:
    from importlib.metadata import version

    return version("affray")


app = App(
    name="affray",
    help="Referee fights and get their odds, for homebrew tabletop and forum games.\n\n"
    "Start with `affray systems`, which lists the games and their examples. "
    "For a game written in Python, add --rules FILE.py to any command.",
    help_format="plaintext",
    version=_version,
    default_parameter=Parameter(negative=(), show_default=False),
)


def completion(shell: Annotated[Shell, Parameter(help="Which shell.")], /) -> None:
    """Print a script that makes Tab complete affray's commands in a shell."""
    print_script(app, shell)


def _add(group: App, *commands: Callable[..., None]) -> None:
    """Add commands, which `--help` lists in this order. `list_` is typed as `list`."""
    for command in commands:
        group.command(command, sort_key=next(_places))


_places = count()
_add(app, odds.odds, lab.sweep, lab.weigh, lab.tune, lab.coach, lab.matchups, lab.audit)
_add(app, lab.report, odds.solve, run.run, play.play)
fight = App(name="fight", help="Referee a saved fight, a step at a time.", sort_key=next(_places))
app.command(fight)
_add(app, serve.serve, discord.discord, roll.roll, roll_check.roll_check)
_add(app, systems.systems, new.new, check.check, completion)

_add(fight, step.new, step.do, step.next_, step.amend, step.show, step.hint, step.post, step.map_)
_add(fight, step.log, step.odds)
_add(fight, manage.list_, manage.export, manage.import_, manage.verify, manage.survivors)
_add(fight, manage.rename, manage.delete, step.commands)
