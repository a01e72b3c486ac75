"""The database under killed writers, rivals, and a failing disk."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import affray
from affray.fight import record_of, view_of
from affray.referee.storage.database import Store
from affray.web.store import ServerStore
from tests.processes import SECONDS, command_line
from tests.staging import DATA, ROOT, SYSTEMS

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork and signals")

# Each line on standard input forks a writer, as starting Python each time would be slow.
WRITERS = """
import os, sys
import affray
from affray.referee import gate
from affray.referee.storage.database import Store
affray.Fight("micle").do("auto")
for line in sys.stdin:
    if (child := os.fork()) == 0:
        try:
            record = Store().open("duel")[1]
            exec(line)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    os.write(1, b"gone\\n")
"""
ENDLESS = "gm set Rook max energy 900000; gm set Sable max energy 900000"  # and so health


def saved(encounter="micle", name="duel", *posts):
    fight = affray.Fight(encounter, seed=1)
    for post in posts:
        fight.do(post)
    with Store() as store:
        store.save(name, record_of(fight))


def writers():
    return subprocess.Popen(
        [sys.executable, "-c", WRITERS],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        bufsize=1,
    )


@needs_fork
def test_writer_killed_at_200_moments_loses_nothing_and_leaves_no_half():
    command = [sys.executable, ROOT / "benchmarks" / "killing.py", "205", "0.025"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS)
    assert (done.returncode, done.stderr) == (0, "")
    row = next(line for line in done.stdout.splitlines() if "making moves" in line)
    kills, mid_write, _, _, acknowledged, _ = map(int, re.findall(r"\d+", row.replace(",", "")))
    assert (kills, acknowledged >= 400, mid_write > 0) == (200, True, True)


@needs_fork
def test_two_processes_cannot_both_take_one_turn():
    saved("micle", "duel", ENDLESS)
    # Each has read the fight, and made its entry, before either writes.
    race = (
        "append = record.log.append\n"
        "def late(entries): os.write(1, b'ready\\n'); os.read(0, 1); append(entries)\n"
        "record.log.append = late\n"
        "try: gate.do(record, 'auto'); os.write(1, b'took\\n')\n"
        "except affray.StaleFightError: os.write(1, b'stale\\n')"
    )
    with writers() as one, writers() as other:
        for _ in range(20):
            for rival in (one, other):
                rival.stdin.write(f"exec({race!r})\n")
                assert rival.stdout.readline() == "ready\n"
            for rival in (one, other):
                rival.stdin.write(" ")
                rival.stdin.flush()
            answers = [rival.stdout.readline() + rival.stdout.readline() for rival in (one, other)]
            assert sorted(answers) == ["stale\ngone\n", "took\ngone\n"]
    with Store() as store:
        assert len(store.open("duel")[1].log) == 22


def test_same_post_from_four_commands_at_once_is_taken_once():
    saved()
    command = [sys.executable, "-m", "affray", "fight", "do", "duel", "Sable: blast"]
    rivals = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(4)]
    assert sorted(rival.wait() for rival in rivals) == [0, 2, 2, 2]


def refused(database, message, **options):
    before = database.read_bytes()
    done = command_line("fight", "do", "duel", f"gm note {os.urandom(8000).hex()}", **options)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"{database}: {message}" in done.stderr
    assert "Nothing was changed" in done.stderr
    assert database.read_bytes() == before


@needs_fork
def test_disk_with_no_room_is_left_as_it_was(database):
    import resource

    saved()
    room = database.stat().st_size
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))  # noqa: E731
    refused(database, "the disk failed, or is full", preexec_fn=limit)
    assert command_line("fight", "do", "duel", "blast").returncode == 0


def test_full_database_says_so():
    saved()
    with Store() as store:
        fight = view_of(affray.Fight, store.open("duel")[1], "duel")
        store.read("PRAGMA max_page_count = 1")
        with pytest.raises(affray.AffrayError, match="the disk is full"):
            fight.do(f"blast; gm note {os.urandom(8000).hex()}")
        assert (fight.position, fight.chooser) == (1, "Sable")


def test_read_only_database_can_be_read_and_is_left_as_it_was(database):
    saved()
    data = bytearray(database.read_bytes())
    if not hasattr(os, "geteuid") or os.geteuid() == 0:
        data[18] = 3  # SQLite's own mark for it, as permissions do not hold for root
    database.write_bytes(data)
    database.chmod(0o444)
    refused(database, "the database is read-only")
    assert command_line("fight", "show", "duel").returncode == 0


def unread_page_wiped(data):
    with closing(sqlite3.connect(os.environ["AFFRAY_DB"])) as connection:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'receipts'"
        (page,) = connection.execute(query).fetchone()
    return data[: (page - 1) * 4096] + bytes(4096) + data[page * 4096 :]


def flipped_in_the_last_entry(data):
    with closing(sqlite3.connect(os.environ["AFFRAY_DB"])) as connection:
        (blob,) = connection.execute("SELECT entry FROM entries").fetchone()
    at = data.index(blob[40:60])
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "the database is damaged"),
        (lambda data: data[:4096] + b"\xff" * (len(data) - 4096), "the database is damaged"),
        (lambda data: data[:-100], "the database is damaged"),
        (lambda data: data[:-1], "the database is damaged"),
        (lambda data: data[:-4096], "the database is damaged"),
        (unread_page_wiped, "the database is damaged"),
        (flipped_in_the_last_entry, "the database is damaged"),
        (lambda data: b"Dear diary" * 500, "this is damaged, or is not a database"),
        (lambda data: data[:63] + b"\x03" + data[64:], "it is from a newer affray"),
        (lambda data: data[:60] + b"\xff" * 4 + data[64:], "the database is damaged"),
        (lambda data: data[:68] + b"else" + data[72:], "this is another program's database"),
    ],
)
def test_damaged_newer_or_foreign_database_is_left_as_it_was(database, damage, message):
    saved()
    database.write_bytes(damage(database.read_bytes()))
    refused(database, message)


@pytest.mark.parametrize("holding", ["BEGIN", "BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"])
def test_database_that_is_held_says_so_and_works_once_it_is_let_go(database, monkeypatch, holding):
    saved()
    monkeypatch.setattr("affray.referee.storage.database._BUSY_TIMEOUT", 0.05)
    with Store() as store, closing(sqlite3.connect(database, isolation_level=None)) as other:
        other.execute(holding)
        other.execute("SELECT * FROM fights").fetchall()  # a reader stops only the commit
        with pytest.raises(affray.AffrayError, match="another program is holding"):
            store.rename("duel", "lost")
        other.execute("ROLLBACK")
        store.rename("duel", "kept")
        assert other.execute("SELECT name FROM fights").fetchall() == [("kept",)]
        pragmas = ("journal_mode", "synchronous", "fullfsync", "foreign_keys")
        assert [store.read(f"PRAGMA {each}")[0][0] for each in pragmas] == ["delete", 3, 1, 1]


@pytest.mark.skipif(os.name == "nt", reason="these are no names of files there")
@pytest.mark.parametrize("name", [":memory:", "file:a.db?mode=memory", "~nobody at all"])
def test_any_name_of_a_database_is_a_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AFFRAY_DB", name)
    saved()
    with Store(tmp_path / name) as store:
        assert store.names() == ["duel"]


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be deleted there")
def test_database_that_is_deleted_while_open_says_so(database):
    with Store() as store:
        server_store = ServerStore(store)
        with pytest.raises(affray.AffrayError, match="has just changed this fight"):
            server_store.add_link("gm", fight=7)
        server_store.has_changed()
        database.unlink()
        assert server_store.has_changed()
        with pytest.raises(affray.AffrayError, match="moved or deleted"):
            server_store.add_link("host")
    assert not database.exists()


def test_sqlite_that_is_too_old_is_not_called_damage(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 7, 17))
    with pytest.raises(affray.AffrayError, match=r"affray needs 3\.16"):
        saved()


def test_other_error_of_sqlite_is_said_as_it_is():
    saved()
    with Store() as store, pytest.raises(affray.AffrayError, match="no such table: lost"):
        store.read("SELECT * FROM lost")
    with pytest.raises(affray.AffrayError, match="closed database") as refusal:
        store.names()
    assert "copy" not in refusal.value.fix


def test_old_entry_of_a_deleted_fight_is_not_called_damage():
    saved("micle", "duel", "blast")
    with Store() as store:
        record = store.open("duel")[1]
        store.delete("duel")
        with pytest.raises(affray.AffrayError, match="has been deleted"):
            record.log.entry(1)


def contents(store):
    """The format, whether its new table is there, and every entry."""
    (version,), *_ = store.read("PRAGMA user_version")
    has_receipts = bool(store.read("SELECT 1 FROM sqlite_master WHERE name = 'receipts'"))
    return version, has_receipts, store.read("SELECT * FROM entries JOIN fights ON id = fight")


def test_format_1_is_read_as_it_is_and_migrated_whole_by_the_first_write(database):
    shutil.copy(old := DATA / "format-1" / "fights.db", database)
    with Store() as store:
        *_, entries = contents(store)
        assert all(store.open(system)[1].live_fight() for system in SYSTEMS)
        assert database.read_bytes() == old.read_bytes()
        store.rename("micle", "micle")
        assert contents(store) == (2, True, entries)


@needs_fork
@pytest.mark.parametrize("statement", ["CREATE TABLE", "PRAGMA user_version =", "UPDATE", "COMMIT"])
def test_migration_killed_at_any_statement_leaves_format_1(database, statement):
    shutil.copy(DATA / "format-1" / "fights.db", database)
    program = f"""
import os
from affray.referee.storage.database import Store
store = Store()
store.read("PRAGMA cache_size = 1")  # so that pages reach the file before the commit
store._connection.set_trace_callback(lambda sql: sql.startswith({statement!r}) and os.kill(os.getpid(), 9))
store.rename("micle", "lost")
"""  # noqa: E501
    with Store() as store:
        *_, entries = contents(store)
    assert subprocess.run([sys.executable, "-c", program]).returncode == -9
    with Store() as store:
        assert contents(store) == (1, False, entries)
        store.rename("micle", "micle")
        assert contents(store) == (2, True, entries)


def test_looking_makes_no_database_and_saving_makes_a_private_one(database):
    with Store() as store, pytest.raises(affray.AffrayError, match="affray fight new"):
        store.open("duel")
    assert not database.exists()
    saved()
    assert os.name == "nt" or database.stat().st_mode & 0o077 == 0


def test_prompt_on_a_deleted_fight_cannot_write_to_its_successor():
    saved()
    with Store() as store, Store() as other:
        fight = view_of(affray.Fight, store.open("duel")[1], "duel")
        other.delete("DUEL")
        saved()
        with pytest.raises(affray.AffrayError, match="deleted"):
            fight.do("blast")
        assert other.read("SELECT count(*) FROM entries") == [(1,)]


def test_command_reads_as_much_of_a_long_log_as_of_a_short_one():
    def queries(name):
        with Store() as store:
            fight, asked = view_of(affray.Fight, store.open(name)[1], name), []
            store._connection.set_trace_callback(asked.append)
            for command in ("blast", "undo", "redo", "reroll dodge"):
                fight.do(command)
                fight.post()
        return len(asked)

    saved("micle", "short", *["gm skip"] * 10)
    saved("micle", "long", *["gm skip"] * 300)
    assert queries("long") == queries("short")
