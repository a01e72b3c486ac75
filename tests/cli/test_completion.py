import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.processes import command_line


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash at a terminal")
def test_tab_completes_in_bash(tmp_path):
    import pexpect

    (tmp_path / "old fights").mkdir()
    (tmp_path / "old fights" / "ford.toml").touch()
    command_line("fight", "new", "Ambush", "micle")
    command_line("fight", "new", "Siege", "micle", "--db", tmp_path / "other.db")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    settings = os.environ | {"PATH": path, "TERM": "dumb", "INPUTRC": os.devnull, "HISTFILE": ""}
    lines = {
        "swe\t": "sweep",
        "fight exp\t": "fight export",
        "odds micle --exa\t": "odds micle --exact",
        "run micle --format bb\t": "run micle --format bbcode",
        "odds ol\tf\t": "odds old fights/ford.toml",
        "systems cel\t": "systems celestial",
        "play Am\t": "play Ambush",
        "fight show --db other.db S\t": "fight show --db other.db Siege",
    }
    with pexpect.spawn(
        "bash", ["--norc"], cwd=tmp_path, env=settings, encoding="utf-8", timeout=60
    ) as bash:
        bash.sendline('eval "$(affray completion bash)"')
        for typed, whole in lines.items():
            bash.sendline(f"affray {typed}END\x01echo RE''AD ")  # Ctrl-A goes to the line's start
            bash.expect(r"READ affray (.*?) ?END")
            assert bash.match[1] == whole


@pytest.mark.parametrize(
    ("shell", "line"), [("zsh", "_cyclopts_affray() {"), ("fish", "complete -c affray")]
)
def test_other_shells_get_a_script(shell, line):
    """zsh needs the file to be named for that function, as the manual has it."""
    result = command_line("completion", shell)
    assert (result.returncode, result.stderr) == (0, "")
    assert "matchups" in result.stdout
    assert f"\n{line}" in result.stdout


def test_tab_runs_no_rules_and_makes_no_database(tmp_path, database):
    (tmp_path / "mine.py").write_text("open('ran', 'w').close()", "utf-8")
    result = command_line("__complete", "play", "--rules", "mine.py", "", cwd=tmp_path)
    assert "micle" in result.stdout.split()
    assert not (tmp_path / "ran").exists()
    assert not database.exists()
