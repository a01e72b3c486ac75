"""A fresh clone of a commit, to measure beside this one. It needs git and a package index."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

RELEASE = "0937c34"
HERE = Path(__file__).parent
# It answers one question a line, through the public functions that both versions have.
ANSWERING = """
import json, sys, affray
for line in sys.stdin:
    name, changes, options = json.loads(line)
    odds = affray.odds(affray.load(name, changes), seed=1, jobs=1, **options)
    print(json.dumps(odds.to_dict()), flush=True)
"""


class Clone:
    def __init__(self, commit: str, folder: Path) -> None:
        self.root, self.cache = folder / "clone", folder / "kernels"
        self.python = self.root / ".venv" / "bin" / "python"
        subprocess.run(["git", "clone", "--quiet", HERE.parent, self.root], check=True)
        subprocess.run(
            ["git", "checkout", "--quiet", "--detach", commit], cwd=self.root, check=True
        )
        caches = {
            "AFFRAY_CACHE": self.cache,
            "PIP_CACHE_DIR": folder / "pip",
            "UV_CACHE_DIR": folder / "uv",
        }
        self.environment = os.environ | {name: str(path) for name, path in caches.items()}

    def seconds(self, *arguments: object, cold: bool = False) -> float:
        if cold:
            shutil.rmtree(self.cache, ignore_errors=True)
        command = [sys.executable, self.root / "scripts" / "run", *map(str, arguments)]
        began = time.perf_counter()
        subprocess.run(command, env=self.environment, capture_output=True, check=True)
        return time.perf_counter() - began

    def compile_seconds(self, *arguments: object) -> float:
        return self.seconds(*arguments, cold=True) - self.seconds(*arguments)

    def start_answering(self) -> None:
        command = [self.python, "-c", ANSWERING]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, env=self.environment, text=True, **pipes)

    def odds(self, name: object, changes: dict | None = None, **options: object) -> dict:
        print(json.dumps([str(name), changes or {}, options]), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())
