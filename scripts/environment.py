"""The private environment that `run` and `test` share. It needs only Python itself."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv"
TOOLS = HOME / ("Scripts" if os.name == "nt" else "bin")
PYTHON = TOOLS / ("python.exe" if os.name == "nt" else "python")


def prepare(pins: str) -> None:
    """Install affray and a file of pinned versions, unless just that was done before."""
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        sys.exit("affray needs Python 3.11 or later: https://www.python.org/downloads/")
    requirements, stamp = ROOT / "requirements" / pins, HOME / f"installed-{pins}"
    recipe = os.fsencode(ROOT) + requirements.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    wanted = hashlib.sha256(recipe).hexdigest()

    def is_ready() -> bool:
        return PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted

    if is_ready():
        return
    try:
        HOME.mkdir(exist_ok=True)
        with (HOME / "lock").open("a") as lock:
            _wait_for(lock.fileno())
            if not is_ready():  # another first run may have done it meanwhile
                _install(requirements)
                stamp.write_text(wanted)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not set up {HOME}: {error}\nCheck the connection, and try again.")
    except KeyboardInterrupt:
        sys.exit(130)


def _wait_for(lock: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(lock, msvcrt.LK_LOCK, 1)
    else:
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX)


def _install(requirements: Path) -> None:
    print(f"Setting up a private environment in {HOME}. This happens once.", file=sys.stderr)
    if not (PYTHON.exists() and any(TOOLS.glob("pip*"))):
        if PYTHON.is_symlink():  # to a Python that has since been removed
            for link in TOOLS.glob("python*"):
                link.unlink()
        _quietly(sys.executable, "-m", "venv", HOME)
    pip = (PYTHON, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    _quietly(*pip, "--requirement", requirements)
    _quietly(*pip, "--no-deps", "--editable", ROOT)
    # As pip does for other packages. Some machines never write bytecode by themselves.
    _quietly(PYTHON, "-I", "-m", "compileall", "-q", ROOT / "src")


def _quietly(*command: object) -> None:
    """Show what a step has to say only if it fails, and never on standard output."""
    step = subprocess.run(
        [str(word) for word in command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if step.returncode:
        sys.stderr.buffer.write(step.stdout)
    step.check_returncode()
