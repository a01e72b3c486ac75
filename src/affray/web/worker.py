"""What each kind of job does. Jobs run in worker processes, so that no table waits for one."""

import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from multiprocessing import parent_process
from pathlib import Path
from typing import Any

import psutil

from affray import api, lab
from affray.analysis.options import plays_best
from affray.analysis.progress import CURRENT_PROGRESS
from affray.encounter.document import document_from
from affray.encounter.encounter import Encounter, fights_of, opening_of
from affray.encounter.loader import build
from affray.errors import AffrayError, Stopped, errors_at
from affray.fight import Fight, View, record_of, view_of
from affray.referee.storage.database import Store
from affray.referee.views.viewer import Viewer
from affray.reports.dice import DiceOddsList
from affray.reports.progress import WordedProgress
from affray.reports.result import Result
from affray.web.answers import answer_json, sections_json
from affray.web.bodies import Json
from affray.web.errors import error_json

_SEND_EVERY = 0.2  # seconds
_GLANCE_FIGHTS, _FEWEST_FIGHTS, _GLANCE_EFFORT = 20_000, 50, 300
_FIGHTS_A_TURN = 2_000
_NICENESS = 15


class _PipeProgress(WordedProgress):
    """Sends a job's progress to the server, and interrupts the job once it is cancelled."""

    def __init__(self, pipe: Any, stopping: Any) -> None:
        self._pipe, self._stopping, self._due = pipe, stopping, 0.0

    def show(self, text: str, share: float | None = None) -> None:
        if self._stopping.value:
            raise KeyboardInterrupt
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _SEND_EVERY
            self._pipe.send({"doing": text, "share": share})

    @contextmanager
    def compiling(self, purpose: str) -> Iterator[None]:
        self._pipe.send({"doing": f"Compiling {purpose}, to keep for next time", "share": None})
        yield

    def explored(self, states: int, memory: int, budget: int) -> None:
        self.show(f"{states:,} states so far")

    def notice(self, text: str) -> None:
        pass


def become_a_worker(rules: list[Path]) -> None:
    """Set up a process that gives way to the server, and ends with it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the server ends this process
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    warnings.simplefilter("ignore")
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(_NICENESS)
    for file in rules:
        api.add_system(file)


def serve_jobs(pipe: Any, stopping: Any, database: Path, rules: list[Path]) -> None:
    """Be a worker process: run each job that comes down the pipe, and send back its status."""
    become_a_worker(rules)
    CURRENT_PROGRESS.set(_PipeProgress(pipe, stopping))
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_run_job(database, *pipe.recv()))


def _end_with_the_server() -> None:
    if server := parent_process():
        server.join()
        os._exit(0)


def _run_job(database: Path, kind: str, arguments: Json) -> Json:
    """Run a job and return its last status: done, cancelled or failed."""
    try:
        if kind in _FIGHT_JOBS:
            with Store(database) as store:
                record = store.open_by_id(arguments["fight"])
                result = _FIGHT_JOBS[kind](view_of(View, record, "fight", arguments["seat"]))
        else:
            quick = {"dice": _dice, "glance": _glance}.get(kind)
            result = quick(arguments) if quick else answer_json(_lab_result(kind, arguments))
        return {"state": "done", "result": result}
    except KeyboardInterrupt as stop:
        so_far = stop.result if isinstance(stop, Stopped) else None
        return {"state": "cancelled", "result": so_far and answer_json(so_far)}
    except AffrayError as error:
        return failed_status(error)
    except Exception as error:
        traceback.print_exc()
        return failed_status(AffrayError(f"it failed: {type(error).__name__}"))


def failed_status(error: AffrayError) -> Json:
    """Return the last status of a job that ended in an error."""
    return {"state": "failed", "error": error_json(error)}


def _lab_result(kind: str, arguments: Json) -> Result:
    tables, how = arguments["encounter"], {name: arguments[name] for name in ("seed", "fights")}
    if kind == "matchups":
        return lab.matchups(tables, vary=arguments["vary"] or None, **how)
    encounter = _encounter_from(tables)
    match kind:
        case "odds":
            return api.odds(encounter, **how)
        case "solve":
            return api.solve(encounter, against=arguments["against"])
        case "sweep":
            return lab.sweep(encounter, arguments["vary"], **how)
        case "tune":
            how |= {"across": arguments["across"] or None, "each": arguments["each"]}
            tuning: Result = lab.tune(encounter, arguments["vary"], arguments["target"], **how)
            return tuning
        case "coach":
            return lab.coach(encounter, arguments["side"] or encounter.sides[0], **how)
        case "weigh":
            return lab.weigh(encounter, arguments["of"], **how)
    return lab.audit(encounter, **how)


def _encounter_from(tables: Json) -> Encounter:
    return build(document_from(tables, "the encounter"))


def _glance(arguments: Json) -> Json:
    """Estimate the odds quickly, on fixed dice, so that they move only when the encounter does."""
    encounter = _encounter_from(arguments["encounter"])
    fights = max(_FEWEST_FIGHTS, _GLANCE_FIGHTS * 4 // len(encounter.fighters) ** 2)
    if any(plays_best(opening_of(fight)) for fight in fights_of(encounter)):
        fights = _FEWEST_FIGHTS
    return {"data": api.odds(encounter, fights=fights, seed=1, effort=_GLANCE_EFFORT).to_dict()}


def _dice(arguments: Json) -> Json:
    if not arguments["expressions"]:
        raise AffrayError("there are no dice", "Write some, such as 2d6 + 3.")
    results = []
    for number, text in enumerate(arguments["expressions"], 1):
        with errors_at(f"line {number}"):
            results.append(api.roll_odds(text, seed=arguments["seed"]))
    return answer_json(DiceOddsList(results))


def _verify(view: View) -> Json:
    found = api.verify(view.export())
    return {"data": found.to_dict(), "sections": sections_json(found._sections())}


def _chances(view: View) -> Json:
    return {"data": {command: asdict(chance) for command, chance in view.chances().items()}}


def _odds_by_turn(view: View) -> Json:
    record = record_of(view)
    if Viewer(record, view._seat).screen():
        raise AffrayError("there are no odds for this seat", "Ask the game master.")
    odds = api.odds_by_turn(view_of(Fight, record, "fight"), fights=_FIGHTS_A_TURN, seed=1)
    return {"data": {"turns": [{"number": t.number, "wins": t.wins} for t in odds.turns]}}


_FIGHT_JOBS: dict[str, Callable[[View], Json]] = {
    "chances": _chances,
    "hint": lambda view: {"data": view.hint().to_dict()},
    "course": _odds_by_turn,
    "verify": _verify,
}
