"""The private environment that `run` and `test` share. It needs only Python itself.

As a script, it installs one of affray's extras there.
"""

import hashlib
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv"
TOOLS = HOME / ("Scripts" if os.name == "nt" else "bin")
PYTHON = TOOLS / ("python.exe" if os.name == "nt" else "python")
PINS = ROOT / "requirements" / "pins.txt"
# It names the Python that the environment stands for, as on Windows python.exe outlasts that.
BASE = HOME / "base-python"
ADVICE = (
    "Check the connection, and try again. If a package has no version for this computer or this "
    f"Python, see {ROOT / 'docs' / 'installing.md'}."
)

# Packages get their bytecode as they are first imported. Without it, every start takes seconds.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def prepare(part: str, *packages: str) -> None:
    """Install affray and these arguments for `uv pip install`, unless that was done before."""
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        sys.exit("affray needs Python 3.11 or later: https://www.python.org/downloads/")
    recipe = os.fsencode(ROOT) + PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    stamp = HOME / f"installed-{part}-{hashlib.sha256(recipe).hexdigest()[:16]}"
    if has_python() and stamp.exists():
        return
    try:
        # SQLite has the one lock in Python's own library that works on every platform.
        with closing(sqlite3.connect(ROOT / ".venv.lock", timeout=3600)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            if not (has_python() and stamp.exists()):  # another run may have done it meanwhile
                print(f"Installing {part} in {HOME}. This happens once.", file=sys.stderr)
                install(*packages)
                for outdated in HOME.glob(f"installed-{part}-*"):
                    outdated.unlink()
                stamp.touch()
    except (OSError, sqlite3.Error, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not set up {HOME}: {error}\n{ADVICE}")
    except KeyboardInterrupt:
        sys.exit(130)


def has_python() -> bool:
    return PYTHON.exists() and BASE.exists() and os.path.lexists(BASE.read_bytes())


def install(*packages: str) -> None:
    pip = (PYTHON, "-I", "-m", "pip", "--disable-pip-version-check")
    if not has_python():
        quietly(sys._base_executable, "-m", "venv", "--clear", HOME)
        quietly(*pip, "install", "--constraint", PINS, "uv")
        BASE.write_bytes(os.fsencode(sys._base_executable))
    # uv does not read pip's settings, where a mirror may be named.
    mirrors = re.findall(r"(?m)\.index-url='(.*)'", quietly(*pip, "config", "list"))
    quietly(
        *(TOOLS / "uv", "pip", "install", "--python", PYTHON, "--system-certs"),
        *(f"--default-index={mirror}" for mirror in mirrors[:1]),
        "--only-binary=llvmlite",  # building it needs LLVM, so it would only fail, and slowly
        *("--constraints", PINS.relative_to(ROOT), "--editable", ".", *packages),
    )
    # Before 3.12.4, Python reads this in Windows' old code page, and loses a path with an accent.
    for link in HOME.glob("Lib/site-packages/*affray.pth"):
        link.write_text(os.path.relpath(ROOT / "src", link.parent), "ascii")
    quietly(PYTHON, "-I", "-m", "compileall", "-q", "-j0", "src")


def quietly(*command: object) -> str:
    """Show what a step has to say only if it fails, and never on standard output."""
    words = [str(word) for word in command]
    step = subprocess.run(words, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True)
    if step.returncode:
        sys.stderr.buffer.write(step.stdout + step.stderr)
    step.check_returncode()
    return step.stdout.decode(errors="replace")


if __name__ == "__main__":
    prepare(f"the extra {sys.argv[1]}", "--editable", f".[{sys.argv[1]}]")
