"""Running a test's work apart, so that a hang or a flood of memory fails only that test."""

import os
import subprocess
import sys
from contextlib import suppress

from tests.staging import ROOT

MEMORY = 3 * 2**30


def cap_memory():
    with suppress(ImportError, ValueError):  # Windows has no such cap, and macOS refuses it
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def run_capped(function, *arguments, seconds=180):
    """The time is a guard against hanging, and no measure of speed."""
    program = (
        "from tests.capped import cap_memory; cap_memory()\n"
        f"from {function.__module__} import {function.__name__} as work; work(*{arguments!r})"
    )
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each would reserve memory
    command = [sys.executable, "-c", program]
    subprocess.run(command, cwd=ROOT, env=environment, timeout=seconds, check=True)
