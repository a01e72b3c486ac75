"""The functions that `import affray` offers. The terminal and the server call the same ones."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from affray.analysis.best.study import study
from affray.analysis.method import method_of, seed_from
from affray.analysis.odds import measure
from affray.analysis.progress import current_progress
from affray.analysis.runner import Engine
from affray.dice.chat import read_roll
from affray.dice.recorded import RecordedDice, secret_from
from affray.dice.roller import Roller
from affray.dice.typed_faces import Faces, read_faces
from affray.encounter import registry
from affray.encounter.encounter import Encounter
from affray.encounter.loader import (
    Changes,
    Source,
    as_encounter,
    is_game_file,
    load,
    load_characters,
    system_called,
)
from affray.encounter.python_rules import read_system
from affray.encounter.registry import find_example, find_system, system_names
from affray.encounter.rosters import SUFFIXES
from affray.engine.schema.keys import read_effort, read_option, read_seed
from affray.engine.system import System
from affray.errors import AffrayError
from affray.fight import Fight, record_of
from affray.referee import verification
from affray.referee.exports import Exported, read_export
from affray.referee.live_fight import LiveFight
from affray.referee.lone_check import roll_alone
from affray.referee.story import play_out
from affray.referee.views.odds import course_of, rest_of, rest_of_series
from affray.reports.best import BestPlay
from affray.reports.check_roll import CheckRoll
from affray.reports.dice import DiceOdds, DiceRoll, dice_odds_of, dice_roll_of
from affray.reports.files import write_file
from affray.reports.odds import Odds
from affray.reports.odds_by_turn import OddsByTurn
from affray.reports.reference import reference_text
from affray.reports.story import Story
from affray.reports.verification import Verification
from affray.scaffold.roster import write_roster
from affray.scaffold.starter import starter_encounter

_MOST_ROUNDS = 10**12


def odds(
    encounter: Encounter | Source | Fight,
    *,
    exact: bool = False,
    fights: int | None = None,
    engine: Engine = "compiled",
    jobs: int | None = None,
    seed: int | None = None,
    memory: float = 2,
    effort: int | None = None,
    scheduler: str | None = None,
) -> Odds:
    """Who wins, and how: exactly if that is cheap, and otherwise from a million fights or so.

    `exact` insists on it, within so many GB of `memory`. `fights` simulates just that many.
    A `Fight` is played on from where it stands. `effort` is for tactics that are "best".
    `scheduler` is the address of a dask.distributed cluster to simulate on.
    """
    method = method_of(fights, engine, jobs, seed, exact, memory)
    method = method._replace(effort=read_effort(effort), scheduler=scheduler)
    subject = _from_here(encounter, rest_of_series)
    return Odds(**vars(measure(subject, method, current_progress())))


def solve(
    encounter: Encounter | Source | Fight,
    *,
    against: str | None = None,
    engine: Engine = "compiled",
    memory: float = 2,
) -> BestPlay:
    """The exact outcome when both sides play their best, or one does `against` the other's tactics.

    It needs two sides, and stops at so many GB of `memory`.
    """
    method = method_of(fights=None, engine=engine, jobs=None, seed=0, exact=True, memory=memory)
    return BestPlay(
        **vars(study(_from_here(encounter, rest_of), against, method, current_progress()))
    )


def _from_here(
    what: Encounter | Source | Fight, rest: Callable[[LiveFight], Encounter]
) -> Encounter:
    """The encounter to measure: for a fight under way, what is still to come."""
    return rest(record_of(what).live_fight()) if isinstance(what, Fight) else as_encounter(what)


def odds_by_turn(
    fight: Fight,
    *,
    fights: int | None = None,
    engine: Engine = "compiled",
    jobs: int | None = None,
    seed: int | None = None,
) -> OddsByTurn:
    """Each side's chance of winning as each turn of a fight began, by simulation."""
    method = method_of(fights, engine, jobs, seed)
    return OddsByTurn(course_of(record_of(fight), method, current_progress()))


def verify(exported: Exported, hash: str | None = None) -> Verification:
    """Check an exported fight. `hash` is the one that was published at its start."""
    return Verification(**vars(verification.verify(read_export(exported), hash)))


def roll(expression: str, *, dice: Faces | None = None, seed: int | None = None) -> DiceRoll:
    """Roll dice, such as `4d6kh3 + 2`. `dice` are all their faces, if rolled by hand."""
    return roll_each([expression], dice, seed)[0]


def roll_each(expressions: Iterable[str], dice: Faces | None, seed: int | None) -> list[DiceRoll]:
    """Roll several expressions in turn, from one seed or one list of typed faces."""
    source = RecordedDice(secret_from(read_seed(seed)), ("next",))
    source.announce(0, 0)
    with source.exactly(None if dice is None else read_faces(dice)):
        return [dice_roll_of(read_roll(text), Roller(source)) for text in expressions]


def roll_odds(expression: str, *, seed: int | None = None) -> DiceOdds:
    """The chance of each total. `seed` matters only if they must be estimated by sampling."""
    from affray.dice.distribution import distribution

    parsed = read_roll(expression)
    found = distribution(parsed, read_seed(seed) or 0)
    return dice_odds_of(parsed, found.chances, found.samples, found.explosions)


def roll_check(
    characters: Encounter | Source,
    check: str,
    *,
    fighter: str | None = None,
    secretly: bool = False,
    reveal: bool = False,
    dice: Faces | None = None,
    seed: int | None = None,
    set: Changes = (),
) -> CheckRoll:
    """Roll one character's check, with no fight. `check` is written as for `gm check`.

    `fighter` says whose, if there are several. It is hidden if their sheet says so, or with
    `secretly`; `reveal` then keeps its lines in. `dice` are all its faces, if rolled by hand.
    """
    faces = None if dice is None else read_faces(dice)
    loaded, seed = load_characters(characters, set), seed_from(seed)
    return CheckRoll(**vars(roll_alone(loaded, fighter, check, secretly, reveal, seed, faces)))


def run(
    encounter: Encounter | Source,
    *,
    seed: int | None = None,
    dice: Faces = (),
    rounds: int | None = None,
    reveal: bool = False,
    effort: int | None = None,
    verbose: bool = False,
) -> Story:
    """Play one fight by its tactics.

    `dice` are the first faces, in the order that they are rolled. `reveal` shows hidden rolls,
    and `verbose` every helper value and piece of bookkeeping in a custom game.
    """
    rounds = read_option("rounds", rounds, 1, _MOST_ROUNDS)
    faces, effort = read_faces(dice), read_effort(effort)
    encounter, seed = as_encounter(encounter), seed_from(seed)
    played = play_out(encounter, seed, faces, rounds, reveal, effort, verbose)
    return Story(**vars(played))


def check(source: Source) -> list[str]:
    """What is wrong with an encounter: every mistake, or nothing. `load` raises the first."""
    try:
        if not isinstance(source, Mapping) and is_game_file(os.fspath(source)):
            system_called(os.fspath(source))
        load(source)
    except AffrayError as error:
        return [str(each) for each in error.mistakes]
    return []


def list_systems() -> list[str]:
    """The names of the systems that an encounter can use."""
    return system_names()


def describe(system: str) -> str:
    """The rules, sheet keys, commands and settings of a system, or of a custom game's file."""
    return reference_text(system_called(system))


def new(system: str, path: str | os.PathLike[str]) -> Path:
    """Write a commented encounter that runs as it is; or a blank roster, if the name ends like one.

    `system` may be a template, such as "custom:d20". It never replaces a file.
    """
    if Path(path).suffix.lower() in SUFFIXES:
        return write_roster(Path(path), system_called(system))
    if ":" in system and (example := find_example(system)):
        return write_file(path, example.read_text("utf-8"))
    return write_file(path, starter_encounter(find_system(system)))


def add_system(rules: System | str | os.PathLike[str]) -> str:
    """Let encounters name a system that is not installed, and return its name.

    A path is run as Python, and must define `SYSTEM`: give only files that you trust.
    """
    system = rules if isinstance(rules, System) else read_system(Path(rules))
    registry.add(system)
    if not isinstance(rules, System):
        registry.added_files.append(Path(rules).resolve())
    return system.name
