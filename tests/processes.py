"""Running the command line in a process of its own, without importing affray anew each time."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.luck import LUCK, fix_luck

SECONDS = 300  # a guard against hanging, and no measure of speed
CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
IMPORTED_ONCE = [
    "tests.processes",
    "affray.cli.main",
    "affray.lab",
    "affray.compiler.program",
    "affray.compiler.kernel",
    "affray.reports.charts",
    "affray.cli.fight.audience",
    "affray.cli.fight.start",
    "affray.referee.storage.database",
    "altair",
    "prompt_toolkit",
    *(
        f"affray.systems.{name}"
        for name in ("adaptation", "celestial", "custom", "micle", "realms")
    ),
]


def command_line(*arguments, cwd=".", input="", **how):
    """With more options for `subprocess.run`, such as `env`, Python itself starts afresh."""
    words = list(map(str, arguments))
    if how or not CAN_FORK:
        how |= {"capture_output": True, "encoding": "utf-8", "timeout": SECONDS}
        command = [sys.executable, "-m", "affray", *words]
        return subprocess.run(command, cwd=cwd, input=input, **how)
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(IMPORTED_ONCE)
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "errors")]
        streams[0].write_text(input, "utf-8")
        given = words, Path(cwd).resolve(), dict(os.environ), streams, LUCK.random()
        process = context.Process(target=run_main, args=given)
        process.start()
        process.join(SECONDS)
        process.kill()
        said = [stream.read_text("utf-8") for stream in streams[1:]]
    return subprocess.CompletedProcess(words, process.exitcode, *said)


def run_main(words, folder, variables, streams, luck):
    from affray.cli.main import main

    fix_luck(luck)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    for number, (stream, mode) in enumerate(zip(streams, "rww", strict=True)):
        with stream.open(mode) as file:
            os.dup2(file.fileno(), number)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    main(words)
