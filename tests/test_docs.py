"""The manual's code runs, and its output is real."""

import re
import shlex
import shutil
import tomllib

import pytest

import affray
from affray.cli.app import app
from affray.cli.fight.sheet_files import with_sheets_read_in
from affray.referee.gm.commands import GM_COMMANDS
from tests import pages
from tests.processes import command_line
from tests.staging import ROOT, SYSTEMS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIALS = [ROOT / "docs" / "your-game.md", ROOT / "docs" / "python-game.md"]


def blocks(language):
    return [
        pytest.param(block, id=page.name)
        for page in PAGES
        if page not in TUTORIALS
        for block in re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))
    ]


def untimed(text):
    return re.sub(r"[0-9.]+ s\)", "", text)


@pytest.mark.parametrize("block", blocks("console"))
def test_console_shows_real_output(block, tmp_path):
    for name in ("bridge.toml", "sheets.txt", "turn.txt"):
        shutil.copy(ROOT / "docs" / name, tmp_path)
    expect_real_output(block, tmp_path)


@pytest.mark.parametrize("block", blocks("sh"))
def test_commands_work(block, tmp_path):
    for name in ("bridge.toml", "party.csv"):
        shutil.copy(ROOT / "docs" / name, tmp_path)
    affray.new("micle:duel", tmp_path / "roster.toml")
    for line in re.findall(r"(?m)^affray (.*)", block):
        words = shlex.split(re.split(r" [>|]", line)[0], comments=True)
        if words[0] == "serve":  # which never ends
            assert app.parse_args(words, exit_on_error=False)
            continue
        done = command_line(*words, cwd=tmp_path, input="")
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.name)
def test_tutorial_works_step_by_step(page, tmp_path):
    steps = re.findall(r"(?s)```(toml|ini|py|python|console)\n(.*?)```", page.read_text("utf-8"))
    assert len(steps) > 2
    for language, block in steps:
        if language in ("toml", "python"):
            name = "tavern.toml" if language == "toml" else "my_game.py"
            with (tmp_path / name).open("a", encoding="utf-8") as file:
                file.write(block)
        elif language == "ini":  # in the first tutorial, a line for the top of the game
            for game in tmp_path.glob("tavern.toml"):
                game.write_text(game.read_text("utf-8").replace("[game]\n", f"[game]\n{block}"))
        elif language == "py":
            assert block == (tmp_path / "my_game.py").read_text("utf-8")
            assert block.count("\n") < 100
        else:
            expect_real_output(block, tmp_path)


def expect_real_output(block, folder):
    for exchange in re.split(r"(?m)^\$ ", block)[1:]:
        command, shown = exchange.split("\n", 1)
        done = command_line(*shlex.split(command)[1:], cwd=folder)
        assert done.returncode == 0, done.stderr
        assert untimed(done.stdout).startswith(untimed(shown).removesuffix("...\n"))


def test_every_command_of_the_game_masters_page_applies():
    page = (ROOT / "docs" / "game-master.md").read_text("utf-8")
    fight = affray.Fight("micle")
    commands = re.findall(r"(?m)^\| `(gm [^`]+)`", page)
    for command in sorted(commands, key=lambda command: command.startswith("gm stop")):
        fight.do(with_sheets_read_in(fight._record, command))
    assert {power.word for power in GM_COMMANDS} <= {*re.findall(r"`gm ([\w-]+)", page)}
    examples = re.findall(r"(?m)^\| (\w+): .*?\| `([^`]+)`", page)
    assert len(examples) > 4
    for system, command in examples:
        first = affray.load(system).fighters[0]
        assert affray.Fight(system, seed=1).do(re.sub(r"Kai|Nyx|Ash", first, command))


@pytest.mark.parametrize("block", blocks("python"))
def test_python_runs(block, capsys):
    exec(block, {})
    assert capsys.readouterr().out


def test_timeline_program_is_the_file_and_prints_what_its_page_shows(capsys):
    page = pages.page_of("adaptation").read_text("utf-8")
    program = (ROOT / "docs" / "systems" / "timeline.py").read_text("utf-8")
    assert f"```python\n{program}```" in page
    exec(program, {})
    assert capsys.readouterr().out.startswith(re.search(r"(?s)```text\n(.+?)\.\.\.\n```", page)[1])


@pytest.mark.parametrize("block", blocks("toml"))
def test_encounter_is_fought_to_a_win(block):
    assert affray.run(tomllib.loads(block), seed=1).winner


def test_every_set_in_the_manual_applies():
    page = (ROOT / "docs" / "encounters.md").read_text("utf-8")
    tables = tomllib.loads(re.search(r"(?s)```toml\n(.*?)```", page)[1])
    changes = re.findall(r'`"?([\w .]+\.[\w.]+=[^`"]+)"?`', page)
    assert len(changes) > 8
    assert affray.load(tables, changes).fighters[-1] == "Rat 5"


def anchors_in(page):
    """As GitHub makes them of headings."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(target), f"{path}#{anchor}"


@pytest.mark.parametrize("name", SYSTEMS)
def test_systems_page_has_current_tables(name):
    assert pages.page_of(name).read_text("utf-8") == pages.current(name), "python -m tests.pages"
