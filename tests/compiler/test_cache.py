import os
import subprocess
import sys

import pytest

from affray.compiler import machine
from affray.compiler.errors import CannotCompileError

PROGRAM = """
from contextlib import contextmanager
from dataclasses import dataclass
import helpers
from helpers import FACTOR
from affray.compiler.kernel import Kernel

@dataclass
class Out:
    number: int = 0

    def put(self, number):
        self.number = number + 1

def rule(out):
    out.put(helpers.base() * FACTOR)

@contextmanager
def wait():
    print("compiling", end=" ")
    yield

kernel = Kernel(rule, Out(), wait=wait)
out = kernel.pack(Out())
kernel(out)
print(out.unpack().number)
"""
HELPERS = "FACTOR = 10\n\ndef base():\n    return 2\n"


def start(folder, program=PROGRAM, helpers=HELPERS, cache="cache", **variables):
    for name, text in [("program.py", program), ("helpers.py", helpers)]:
        if not (folder / name).exists() or (folder / name).read_text() != text:
            (folder / name).write_text(text)
    environment = os.environ | {"AFFRAY_CACHE": str(folder / cache)} | variables
    command = [sys.executable, "-B", folder / "program.py"]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def output(*arguments, **options):
    return start(*arguments, **options).communicate(timeout=200)[0].strip()


def test_kernel_is_compiled_once_and_again_after_any_edit_that_it_can_reach(tmp_path):
    assert output(tmp_path) == "compiling 21"
    assert output(tmp_path) == "21"
    assert output(tmp_path, helpers=HELPERS.replace("2", "3")) == "compiling 31"
    assert output(tmp_path, helpers=HELPERS.replace("10", "20")) == "compiling 41"
    assert output(tmp_path, PROGRAM.replace("+ 1", "+ 2")) == "compiling 22"
    assert output(tmp_path, "# a comment\n" + PROGRAM) == "21"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:50],
        lambda data: data[:200] + bytes(255 - each for each in data[200:208]) + data[208:],
    ],
    ids=["emptied", "cut short", "overwritten"],
)
def test_damaged_machine_code_is_never_run(tmp_path, damage):
    output(tmp_path)
    (file,) = tmp_path.rglob("*.kernel")
    file.write_bytes(damage(file.read_bytes()))
    assert [output(tmp_path), output(tmp_path)] == ["compiling 21", "21"]


def test_two_kinds_of_processor_share_a_cache(tmp_path):
    other = "from affray.compiler import machine\nmachine.processor = lambda: ('generic', '')\n"
    runs = [output(tmp_path), output(tmp_path, other + PROGRAM), output(tmp_path)]
    assert runs == ["compiling 21", "compiling 21", "21"]


def test_a_system_that_forbids_new_machine_code_is_refused_as_rules_that_cannot_compile(
    monkeypatch,
):
    def forbid():
        raise OSError

    monkeypatch.setattr(machine.llvm, "check_jit_execution", forbid)
    with pytest.raises(CannotCompileError, match="will not run new machine code"):
        machine._start.__wrapped__()


def test_cache_that_cannot_be_written_costs_only_time(tmp_path):
    assert output(tmp_path, cache="program.py/cache") == "compiling 21"


def test_two_first_runs_at_once_compile_once(tmp_path):
    slow = PROGRAM.replace("    yield", "    __import__('time').sleep(2)\n    yield")
    runs = [start(tmp_path, slow), start(tmp_path, slow)]
    said = [run.communicate(timeout=200)[0].strip() for run in runs]
    assert sorted(said) == ["21", "compiling 21"]
