"""What differs on Windows, as far as it can be tested anywhere."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from affray.errors import AffrayError
from affray.reports import files
from tests.processes import command_line
from tests.staging import ROOT


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(files, "_IS_WINDOWS", True)
    monkeypatch.setattr(files, "_PAUSES", (0, 0))


def hold(monkeypatch, times):
    refusals, replace = [PermissionError(13, "Access is denied")] * times, Path.replace

    def held(draft, file):
        if refusals:
            raise refusals.pop()
        return replace(draft, file)

    monkeypatch.setattr(Path, "replace", held)


@pytest.mark.parametrize("name", ["nul", "Con.toml", "aux.tar.png", "micle:team.toml", "a?.json"])
def test_name_that_windows_reserves_is_refused(windows, tmp_path, name):
    with pytest.raises(AffrayError, match="Windows allows no file"):
        files.write_file(tmp_path / name, "")
    assert files.write_file(tmp_path / "conan.toml", "").exists()


def test_file_held_for_a_moment_is_replaced_and_one_held_open_is_kept(
    windows, tmp_path, monkeypatch
):
    file = files.write_file(tmp_path / "party.csv", "first")
    hold(monkeypatch, 2)
    files.write_file(file, "second", replace=True)
    hold(monkeypatch, 3)
    with pytest.raises(AffrayError, match="Close any program"):
        files.write_file(file, "third", replace=True)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"second"]


def test_piped_commands_are_utf_8_whatever_the_code_page():
    settings = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = command_line("play", "micle", input="gm rename Rook to Zoë\n", env=settings)
    assert "Zoë" in result.stdout
    assert "Ã" not in result.stdout


def test_closed_pipe_ends_it_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "affray", "roll", "d6"]
    result = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")


def test_launcher_is_ascii_with_windows_line_endings():
    text = (ROOT / "affray.cmd").read_bytes()
    assert text.isascii()
    assert text.count(b"\n") == text.count(b"\r\n")
