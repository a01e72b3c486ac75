"""The lab's commands: `sweep`, `weigh`, `tune`, `coach`, `matchups`, `audit` and `report`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from cyclopts import Parameter

from affray.cli.completion import File
from affray.cli.options import (
    Csv,
    Effort,
    Encounter,
    Engine,
    Exact,
    Jobs,
    Json,
    Memory,
    Plot,
    Scheduler,
    Seed,
    Set,
)
from affray.cli.output import Output, notice
from affray.errors import AffrayError, Stopped

if TYPE_CHECKING:
    from affray.reports.result import Result

R = TypeVar("R", bound="Result")


@Parameter(name="*")
@dataclass(kw_only=True)
class LabOptions:
    """The flags that every lab command takes."""

    set: Set = None
    within: Annotated[float | None, Parameter(help="Simulate to so many points either way.")] = None
    fights: Annotated[int | None, Parameter(help="Or just so many fights a variant.")] = None
    exact: Exact = False
    memory: Memory = 2
    engine: Engine = "compiled"
    jobs: Jobs = None
    seed: Seed = None
    scheduler: Scheduler = None
    effort: Effort = None
    plot: Plot = None
    csv: Csv = False
    json: Json = False

    def run(self, verb: Callable[..., R], *arguments: object, **keywords: object) -> R:
        """Call a function of `affray.lab` and show its result; after Ctrl-C, what was done."""
        from affray.cli.progress import TerminalProgress

        output = Output(self.json, self.csv, self.plot)
        how = {k: v for k, v in vars(self).items() if k not in ("plot", "csv", "json")}
        try:
            with TerminalProgress():
                result = verb(*arguments, **keywords, **how | {"set": self.set or ()})
        except Stopped as stop:
            if stop.result:
                output.show(stop.result)
            raise
        output.show(result)
        return result


Vary = Annotated[
    list[str],
    Parameter(
        help="Kai.speed=20..40, Kai.speed=20,30, or a setting alone for each of its options.",
        json_list=False,
    ),
]


def sweep(encounter: Encounter, /, *, vary: Vary, options: LabOptions | None = None) -> None:
    """Compare the odds under several values of a stat or a setting."""
    from affray import lab

    (options or LabOptions()).run(lab.sweep, encounter, vary)


def weigh(
    encounter: Encounter,
    /,
    *,
    of: Annotated[str | None, Parameter(help="Just this fighter's, or this side's.")] = None,
    span: Annotated[int | None, Parameter(help="Average over so many points either way.")] = None,
    options: LabOptions | None = None,
) -> None:
    """Say what a point of each stat is worth."""
    from affray import lab

    (options or LabOptions()).run(lab.weigh, encounter, of, span=span)


def tune(
    encounter: Encounter,
    /,
    *,
    vary: Vary,
    target: Annotated[
        list[str],
        Parameter(
            help="red=50%, red=45..55%, rounds=5, red.falls=20% or draw=0%. Repeat it.",
            json_list=False,
        ),
    ],
    across: Annotated[
        list[str] | None,
        Parameter(
            help="Reach it at every step of party.level=1..10. Repeat it to move paths together.",
            json_list=False,
        ),
    ] = None,
    each: Annotated[bool, Parameter(help="With --across, find a value for each step.")] = False,
    write: Annotated[bool, Parameter(help="Put the answer into the file.")] = False,
    options: LabOptions | None = None,
) -> None:
    """Find values that bring a fight to a win chance, a length or a risk."""
    from affray import lab

    tuning = (options or LabOptions()).run(
        lab.tune, encounter, vary, target, across=across, each=each, write=write
    )
    if write:
        is_unchanged = tuning.verdict == "out of reach"
        notice(f"{encounter} is left as it was." if is_unchanged else f"Wrote {encounter}.")


def coach(
    encounter: Encounter,
    /,
    *,
    side: Annotated[str, Parameter(help="Whom to find a plan for.")],
    write: Annotated[bool, Parameter(help="Put the plan into the file.")] = False,
    options: LabOptions | None = None,
) -> None:
    """Find a short list of tactics that wins more often."""
    from affray import lab

    (options or LabOptions()).run(lab.coach, encounter, side, write=write)
    if write:
        notice(f"The tactics in {encounter} are now those of this plan.")


def matchups(
    roster: Annotated[File, Parameter(help="A file of fighters, whatever their sides.")],
    /,
    *,
    vary: Annotated[
        list[str] | None,
        Parameter(help="Rank them under each value, as `sweep` takes them.", json_list=False),
    ] = None,
    distance: Annotated[int | None, Parameter(help="How far apart each pair starts.")] = None,
    budget: Annotated[int | None, Parameter(help="Search the builds of so many points.")] = None,
    spend: Annotated[
        list[str] | None,
        Parameter(help="The stats to spend them on: strength,speed=10..50.", json_list=False),
    ] = None,
    of: Annotated[str | None, Parameter(help="Whose sheet to build on; else the first.")] = None,
    system: Annotated[
        File | None, Parameter(help="A spreadsheet's game: a name or a file.")
    ] = None,
    options: LabOptions | None = None,
) -> None:
    """Set everyone against everyone, or find the strongest builds."""
    from affray import lab

    options = options or LabOptions()
    if budget is None and spend is None and of is None:
        options.run(lab.matchups, roster, vary=vary, distance=distance, system=system)
    elif vary is not None:
        raise AffrayError("a search for builds takes no --vary", "Give one value with --set.")
    elif budget is None or spend is None:
        raise AffrayError("builds need both --budget and --spend", "Try --budget 60 --spend a,b.")
    else:
        options.run(lab.builds, roster, budget, spend, of=of, distance=distance, system=system)


def audit(encounter: Encounter, /, *, options: LabOptions | None = None) -> None:
    """Find flaws by running the rules."""
    from affray import lab

    (options or LabOptions()).run(lab.audit, encounter)


def report(
    encounter: Encounter,
    file: Annotated[
        File | None,
        Parameter(name=("FILE", "--output", "-o"), help="By default, NAME-report.html."),
    ] = None,
    *,
    options: LabOptions | None = None,
) -> None:
    """Write the odds, the stats' worth and the flaws as one page."""
    from affray import lab

    page = Path(file or f"{Path(encounter.replace(':', '-')).stem}-report.html")
    if page.suffix.lower() not in (".html", ".htm") or not page.parent.is_dir():
        raise AffrayError("a report is an .html file, in a folder that exists", place=str(page))

    def report_and_save(*arguments: Any, **how: Any) -> "Result":
        result = None
        try:
            result = lab.report(*arguments, **how)
        except Stopped as stop:
            result = stop.result
            raise
        finally:
            if result:
                result.save(page)
                notice(f"Wrote {page}.")
        return result

    (options or LabOptions()).run(report_and_save, encounter)
