"""The wheel works by itself: with only its declared dependencies, and far from the checkout."""

import json
import os
import re
import subprocess
import sys
import time
import zipfile

import httpx
import pytest
from uv import find_uv_bin

from tests.staging import ROOT

PACKAGE = ROOT / "src" / "affray"


def uv(*arguments):
    done = subprocess.run([find_uv_bin(), *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the sdist, so that is checked too."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--python", sys.executable, "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    home = tmp_path_factory.mktemp("an environment")
    uv("venv", "--python", sys.executable, home)
    pins = (ROOT / "requirements" / "pins.txt").as_uri()  # uv splits a path at its spaces
    uv("pip", "install", "--python", home, "--constraints", pins, wheel)
    return home / ("Scripts" if os.name == "nt" else "bin") / "affray"


@pytest.fixture
def elsewhere(tmp_path):
    settings = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    return {"cwd": tmp_path, "env": settings, "stdout": subprocess.PIPE, "encoding": "utf-8"}


def test_wheel_holds_the_package_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    files = (f for f in PACKAGE.rglob("*") if f.is_file() and "__pycache__" not in f.parts)
    source = {f.relative_to(PACKAGE.parent).as_posix() for f in files if f.name[0] != "."}
    assert {name for name in names if ".dist-info/" not in name} == source
    assert any(name.endswith("/LICENSE") for name in names)


def test_odds(installed, elsewhere):
    done = subprocess.run([installed, "odds", "micle", "--json"], check=True, **elsewhere)
    odds = json.loads(done.stdout)
    assert (odds["method"], odds["engine"]) == ("exact", "compiled")
    assert odds["wins"]["red"] == pytest.approx(0.49079, abs=1e-5)


def test_play(installed, elsewhere):
    command = [installed, "play", "celestial", "--seed", "1"]
    done = subprocess.run(command, input="half-move toward Hale\n", check=True, **elsewhere)
    assert "Wren moves 15 toward Hale" in done.stdout


def test_serve(installed, elsewhere):
    with subprocess.Popen([installed, "serve", "--no-open", "--port", "0"], **elsewhere) as server:
        try:
            printed = "".join(server.stdout.readline() for _ in range(3))
            url, token = re.search(r"(http:\S+)/#key=(\S+)", printed).groups()
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as host:
                expect_pages(host)
                expect_a_worker(host)
        finally:
            server.terminate()


def expect_pages(host):
    static = PACKAGE / "web" / "static"
    for file in (each for each in static.rglob("*.*") if each.suffix != ".ts"):
        path = (
            "/" if file.name == "index.html" else f"/static/{file.relative_to(static).as_posix()}"
        )
        assert host.get(path).content == file.read_bytes()
    assert "vegaEmbed" in host.get("/static/vega.js").text


def expect_a_worker(host):
    job = host.post("/api/v1/jobs", json={"kind": "dice", "expressions": ["2d6"]}).json()
    while (status := host.get(f"/api/v1/jobs/{job['id']}").json())["state"] != "done":
        assert status["state"] in ("waiting", "running"), status
        time.sleep(0.1)


def test_oldest_libraries_that_are_allowed_read_files_and_draw_a_chart(wheel, elsewhere, tmp_path):
    home = tmp_path / "oldest"
    with zipfile.ZipFile(wheel) as archive:
        (metadata,) = (name for name in archive.namelist() if name.endswith("/METADATA"))
        bounds = re.findall(r"(?m)^Requires-Dist: ([^;\n]*)$", archive.read(metadata).decode())
    uv("venv", "--python", sys.executable, home)
    uv("pip", "install", "--python", home, "--resolution=lowest-direct", wheel, *bounds)
    oldest = home / ("Scripts" if os.name == "nt" else "bin") / "affray"
    for words in ("new micle a.xlsx", "check custom:d20", "roll 3d6 --plot a.png"):
        subprocess.run([oldest, *words.split()], check=True, **elsewhere)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
