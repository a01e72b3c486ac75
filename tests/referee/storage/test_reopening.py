"""However a fight is closed, opened, exported or imported, it is the same fight."""

import json
import re
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import affray
from affray.fight import record_of, view_of
from affray.referee.storage.database import Store
from affray.referee.storage.log import every_entry
from tests.staging import DATA, SYSTEMS

EXAMPLES = [f"{system}:team" for system in SYSTEMS]
EXAMPLES += ["micle:titans", "celestial:talents", "adaptation:storm", "realms:ambush"]
EXAMPLES += ["micle:forms", "custom:map", "custom:wild"]
COMMANDS = [
    *[
        "auto",
        "auto once",
        "{n}",
        "{n}",
        "{n}; auto once",
        "undo",
        "undo",
        "undo 2",
        "redo",
        "redo",
    ],
    *["reroll", "amend {entry} auto", "amend {entry} gm skip", "gm skip", "gm next {who}"],
    *["gm damage {who} {n}d4", "gm heal {who} {n}", "gm set {who} max health {n}0"],
    *["gm set {who} {stat} {n}", "gm set {who} position {n}", "gm set {who} side green"],
    *["gm add {who}", "gm secretly add {who}", "gm remove {who}", "gm rename {who} to N{n}"],
    *["gm hide {who}", "gm hide {who} health", "gm unhide {who}", "gm autoplay {who}"],
    *["gm effect {who} E{n} with {stat} -{n}, health -1 a turn for {n} turns"],
    *["gm secretly effect {who} Luck with {roll} rolls +{n} for 2 rounds"],
    *["gm effect {who} Daze with stunned until {who}", "gm end-effect {who} Luck"],
    *["gm modify {who} {roll} -{n}", "gm force {who} {roll} {n}", "gm check {who} 3d6"],
    *["gm set rules line_margin {n}", "gm set rules max_rounds {n}0"],
    *["gm place {who} F{n}", "gm cell E{n} wall"],
]
REOPENINGS = [None, None, "database", "export"]
STEPS = st.tuples(st.sampled_from(COMMANDS), st.integers(0, 200), st.sampled_from(REOPENINGS))


def spelt(fight, command, pick):
    state = record_of(fight).live_fight().fight
    return command.format(
        n=1 + pick % 5,
        entry=max(2, fight.position - pick % 4),
        who=state.fighters[pick % len(state.fighters)].name,
        stat=state.stats[pick % len(state.stats)],
        roll=state.system.rolls[pick % len(state.system.rolls)],
    )


def outcome(fight, command):
    try:
        return fight.do(command)
    except affray.AffrayError as error:
        return str(error)


def timeless(fight):
    return [replace(entry, time="") for entry in every_entry(record_of(fight).log)]


@pytest.mark.parametrize("example", EXAMPLES)
@settings(max_examples=3, phases=[Phase.generate])  # shrinking these would take many minutes
@given(steps=st.lists(STEPS, min_size=15, max_size=25), seed=st.integers(0, 99))
def test_reopening_anywhere_changes_nothing(example, steps, seed):
    unbroken = affray.Fight(example, seed=seed)
    with tempfile.TemporaryDirectory() as folder:
        store, name = Store(Path(folder, "fights.db")), "0"
        store.save(name, record_of(unbroken))
        reopened = view_of(affray.Fight, store.open(name)[1], "fight")
        for command, pick, reopening in steps:
            command = spelt(unbroken, command, pick)
            assert outcome(reopened, command) == outcome(unbroken, command)
            if reopening == "export":
                imported = affray.Fight.load(json.loads(json.dumps(reopened.export())))
                store.save(name := str(int(name) + 1), record_of(imported))
            if reopening:
                store.__exit__()
                store = Store(store.path)
                reopened = view_of(affray.Fight, store.open(name)[1], "fight")
            assert reopened.to_dict() == unbroken.to_dict()
        assert timeless(reopened) == timeless(unbroken)
        assert str(reopened.seen_by().log()) == str(unbroken.seen_by().log())
        store.__exit__()
    verified = affray.verify(unbroken.export())
    assert (verified.ok, verified.checked) == (True, "replay"), verified.difference


@pytest.mark.parametrize("example", EXAMPLES)
def test_fight_that_is_restored_before_each_choice_is_the_one_that_run_narrates(example):
    fight = affray.Fight(example, seed=3)
    while fight.chooser:
        fight.do()
        fight.do("gm note Back")
        fight.do("undo")
        record_of(fight).live_fight(1)
    assert fight.events == affray.run(example, seed=3, reveal=True).events


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_setting_is_saved_so_that_a_new_default_changes_nothing(system):
    fight = affray.Fight(system)
    saved, rules = fight.export()["setup"]["encounter"], record_of(fight).live_fight().fight.rules
    assert list(saved["rules"]) == rules.key_names()
    assert record_of(affray.Fight(saved)).live_fight().fight.rules == rules


# A closing status is not stored. The players' now keeps these secrets, and any gives a tick's cost.
CORRECTED_STATUSES = {
    "adaptation": [("comes up in 40 steps", "comes up in ? steps")],
    "realms": [("Next: Nyx. Then: Ägir.", "Next: the game master. Then: Nyx and Ägir.")],
}


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("kept_as", ["database", "export"])
def test_format_1_opens_whole_and_goes_on(system, kept_as, database):
    shutil.copy(DATA / "format-1" / "fights.db", database)
    with Store() as store:
        fight = view_of(affray.Fight, store.open(system)[1], system)
        if kept_as == "export":
            fight = affray.Fight.load(DATA / "format-1" / f"{system}.json")
        logs = f"{fight.log()}\n\n{fight.seen_by().log()}\n"
        released = (DATA / "format-1" / f"{system}.txt").read_text("utf-8")
        for old, new in CORRECTED_STATUSES.get(system, ()):
            released = new.join(released.rsplit(old, 1))
        assert re.sub(r", which costs \d+ a turn after \d+ reduction", "", logs) == released
        assert affray.verify(fight.export()).ok
        fight.do("redo")
        while fight.chooser:
            fight.do("auto")
        assert fight.winner
        while outcome(fight, "undo") == []:
            assert fight.fighters
        assert fight.to_dict()["round"] == 1


def test_format_1_custom_fight_goes_on_from_a_reaction_as_the_release_played_it():
    fight = affray.Fight.load(DATA / "format-1" / "custom.json")
    assert f"{fight.log()}\n" == (DATA / "format-1" / "custom.txt").read_text("utf-8")
    assert fight.choices == ["parry", "brace", "take"]
    assert affray.verify(fight.export()).ok
    while fight.chooser:
        fight.do("auto once")
    assert [me.health for me in fight.fighters] == [4, 0, 0, 11]
