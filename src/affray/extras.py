"""Importing a package that only some commands need."""

import importlib.util
import os
import subprocess
import sys
from typing import Any

from affray.errors import AffrayError

# `scripts/run` sets this to a script that installs an extra, given its name.
_INSTALLER = "AFFRAY_INSTALLER"


def import_extra(package: str, extra: str, purpose: str, project: str = "") -> Any:
    """Import a package of an extra, installing it if it can. `purpose` is as in "a cluster".

    `project` is its name for pip, if that is not the package's.
    """
    project = project or package
    if (installer := os.environ.get(_INSTALLER)) and not importlib.util.find_spec(package):
        subprocess.run([sys.executable, installer, extra], check=False)
        importlib.invalidate_caches()
    try:
        return importlib.import_module(package)
    except ImportError:
        cause = f"{purpose} needs the package {project}, from affray's extra '{extra}'"
        raise AffrayError(cause, f"Install it: pip install {project}") from None
