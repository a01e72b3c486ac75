"""The version of the rules: a digest of all the code that decides how a fight comes out."""

import hashlib
import inspect
from functools import cache
from pathlib import Path

from affray.engine.system import System

_SHARED = ("dice", "engine", "encounter", "analysis/best")


@cache
def version_of(system: System, layer: str = "referee") -> str:
    """As they are played by the referee, or by another layer."""
    home, rules = Path(__file__).parent.parent, Path(inspect.getfile(system.sheet))
    folders = [home / name for name in {*_SHARED, layer}]
    if rules.with_name("__init__.py").exists():
        folders.append(rules.parent)
    files = {file for folder in folders for file in folder.rglob("*.py")}
    if rules.exists():
        files.add(rules)
    sources = sorted(file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return hashlib.sha256(b"".join(sources)).hexdigest()[:12]
