"""The private environment that `run` and `test` share. It needs only Python itself."""

import errno
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv"
TOOLS = HOME / ("Scripts" if os.name == "nt" else "bin")
PYTHON = TOOLS / ("python.exe" if os.name == "nt" else "python")
_ADVICE = (
    "Check the connection, and try again. If a package has no version for this computer or this "
    f"Python, see {ROOT / 'docs' / 'installing.md'}."
)


def prepare(pins: str) -> None:
    """Install affray and a file of pinned versions, unless just that was done before."""
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        sys.exit("affray needs Python 3.11 or later: https://www.python.org/downloads/")
    requirements, stamp = ROOT / "requirements" / pins, HOME / f"installed-{pins}"
    recipe = os.fsencode(ROOT) + requirements.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    wanted = hashlib.sha256(recipe).hexdigest().encode()

    def is_ready() -> bool:
        return _has_python() and stamp.exists() and stamp.read_bytes() == wanted

    if is_ready():
        return
    try:
        HOME.mkdir(exist_ok=True)
        with (HOME / "lock").open("ab") as lock:
            _wait_for(lock.fileno())
            if not is_ready():  # another first run may have done it meanwhile
                _install(requirements)
                stamp.write_bytes(wanted)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not set up {HOME}: {error}\n{_ADVICE}")
    except KeyboardInterrupt:
        sys.exit(130)


def _has_python() -> bool:
    """On Windows, an environment's python.exe outlasts the Python that it stands for."""
    try:
        lines = (HOME / "pyvenv.cfg").read_text("utf-8").splitlines()
    except (OSError, UnicodeError):
        return False
    homes = [Path(line.partition("=")[2].strip()) for line in lines if line.startswith("home")]
    is_orphan = os.name == "nt" and not any(os.path.lexists(home / "python.exe") for home in homes)
    return PYTHON.exists() and not is_orphan


def _wait_for(lock: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        while True:
            try:
                msvcrt.locking(lock, msvcrt.LK_LOCK, 1)
                return
            except OSError as error:  # it gives up after ten seconds
                if error.errno not in (errno.EDEADLOCK, errno.EACCES):
                    raise
    else:
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX)


def _install(requirements: Path) -> None:
    print(f"Setting up a private environment in {HOME}.", file=sys.stderr)
    print("This happens once, and can take a few minutes.", file=sys.stderr)
    if not (_has_python() and any(TOOLS.glob("pip*"))):
        if PYTHON.is_symlink():  # to a Python that has since been removed
            for link in TOOLS.glob("python*"):
                link.unlink()
        # Windows keeps every Python's packages in one folder, and they suit only that Python.
        shutil.rmtree(HOME / "Lib" / "site-packages", ignore_errors=True)
        for stamp in HOME.glob("installed-*"):
            stamp.unlink()
        _quietly(sys.executable, "-m", "venv", HOME)
    pip = (PYTHON, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    # Building these from source needs LLVM, so it would only fail, and slowly.
    _quietly(*pip, "--only-binary", "numba,llvmlite", "--requirement", requirements)
    _quietly(*pip, "--no-deps", "--editable", ROOT)
    # Before 3.12.4, Python reads this in Windows' old code page, and loses a path with an accent.
    for link in HOME.glob("Lib/site-packages/*affray.pth"):
        link.write_text(os.path.relpath(ROOT / "src", link.parent), "ascii")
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
