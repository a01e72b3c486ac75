"""Kill a writer at random moments, and check the database after each. Needs Linux or macOS.

python benchmarks/killing.py [KILLS [SHARE_IN_MIGRATIONS]]

It exits with an error at the first fault. A kill leaves what was written in the system's cache, so
this says nothing of power cuts.
"""

import json
import os
import random
import shutil
import signal
import sys
import tempfile
import time
import traceback
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, TextIO

from measuring import DATA, show

import affray
from affray.fight import record_of
from affray.referee import gate
from affray.referee.exports import as_export
from affray.referee.storage.database import Store
from affray.referee.storage.log import FORMAT, LogEntry
from affray.referee.storage.serialization import to_plain
from affray.referee.verification import verify

FORMAT_1 = DATA / "format-1" / "fights.db"
FIGHT = "micle"
ENDLESS = "gm set Rook max energy 900000; gm set Sable max energy 900000"  # and so health
TWO_ENTRIES = "gm autoplay Rook; gm damage Rook 1; gm damage Sable 1; Sable: auto"
ONE_ENTRY = "gm note onward"
KILLS_A_DATABASE = 200  # as checking it takes longer the more it holds


@dataclass
class Counts:
    """Where the kills landed, as the files that they left show."""

    kills: int = 0
    in_a_write: int = 0  # it left a journal
    half_written: int = 0  # and the journal was needed, to put the database's own file back
    in_a_migration: int = 0  # it left a journal, and the database was still in format 1
    acknowledged: int = 0  # entries


def expect(is_so: object, fault: str) -> None:
    if not is_so:
        sys.exit(f"Failed: {fault}.")


def checksum(entry: LogEntry) -> int:
    return zlib.crc32(json.dumps(to_plain(entry, LogEntry)).encode())


def write_for_ever(path: Path, post: str, pipe: int) -> None:
    """Say when the first write is about to begin, and then acknowledge each command's entries."""
    log = (record := Store(path).open(FIGHT)[1]).log
    append = log.append

    def first_append(entries: list[LogEntry]) -> None:
        log.append = append
        os.write(pipe, b"[]\n")
        append(entries)

    log.append = first_append
    while True:
        made = [(entry.number, checksum(entry)) for entry in gate.do(record, post)]
        os.write(pipe, f"{json.dumps(made)}\n".encode())


@contextmanager
def writer(path: Path, post: str, said: list[str]) -> Iterator[TextIO]:
    """A process that is about to write, and is killed on leaving. Its unread lines go in `said`.

    No connection may be open, as SQLite's locks do not survive a fork.
    """
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.close(reading)  # so that it ends if its parent does
            write_for_ever(path, post, writing)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    os.close(writing)
    with open(reading) as lines:
        try:
            lines.readline()
            yield lines
        finally:
            os.kill(child, signal.SIGKILL)
            status = os.waitpid(child, 0)[1]
        expect(os.WIFSIGNALED(status), "the writer stopped by itself")
        said += lines


def seconds_to_acknowledge(path: Path, post: str, commands: int) -> float:
    with writer(path, post, []) as lines:
        began = time.perf_counter()
        for _ in range(commands):
            lines.readline()
        return time.perf_counter() - began


def rows_of(store: Store) -> set[Any]:
    return {*store.read("SELECT * FROM fights"), *store.read("SELECT * FROM entries")}


def format_of(store: Store) -> tuple[int, list[Any]]:
    tables = store.read("SELECT name, sql FROM sqlite_master ORDER BY name")
    return store.read("PRAGMA user_version")[0][0], tables


def kill_and_check(path: Path, post: str, after: float, counts: Counts, wait: bool = False) -> None:
    """Kill a writer so many seconds into its first write, or if `wait`, after its first answer."""
    said: list[str] = []
    with Store(path) as store:
        rows, length = rows_of(store), len(store.open(FIGHT)[1].log)
    journal = path.with_name(f"{path.name}-journal")
    # SQLite leaves a journal that it does not need, which must not count for the next kill too.
    journal.unlink(missing_ok=True)
    with writer(path, post, said) as lines:
        said += [lines.readline()] if wait else []
        time.sleep(after)
    acknowledged = dict(pair for line in said for pair in json.loads(line))
    has_journal, as_left = journal.exists(), path.read_bytes()
    with Store(path) as store:
        expect(store.read("PRAGMA integrity_check") == [("ok",)], "the database is damaged")
        expect(not store.read("PRAGMA foreign_key_check"), "a row has lost its fight")
        expect(rows <= rows_of(store), "something that was saved before is lost or changed")
        log = store.open(FIGHT)[1].log
        more = len(log) - max(acknowledged, default=length)
        expect(more >= 0, "an acknowledged entry is lost")
        expect(more in (0, 2 if post == TWO_ENTRIES else 1), "part of a command is saved")
        for number, said_then in acknowledged.items():
            expect(checksum(log.entry(number)) == said_then, "an acknowledged entry has changed")
        counts.in_a_migration += has_journal and format_of(store)[0] < FORMAT
    counts.kills += 1
    counts.in_a_write += has_journal
    counts.half_written += path.read_bytes() != as_left
    counts.acknowledged += len(acknowledged)


def during_moves(folder: Path, kills: int, luck: random.Random) -> Counts:
    """Each writer goes on from what the last one left. In the end, the fight must replay."""
    counts, fight = Counts(), affray.Fight(FIGHT, seed=1)
    fight.do(ENDLESS)
    fight.copy().do(TWO_ENTRIES)  # so that no writer has anything left to import
    for start in range(0, kills, KILLS_A_DATABASE):
        path = folder / f"moves-{start}.db"
        with Store(path) as store:
            store.save(FIGHT, record_of(fight))
        move = median(seconds_to_acknowledge(path, TWO_ENTRIES, 3) for _ in range(3)) / 3
        for _ in range(min(KILLS_A_DATABASE, kills - start)):
            kill_and_check(path, TWO_ENTRIES, luck.uniform(0, 1.5 * move), counts, wait=True)
        with Store(path) as store:
            expect(verify(as_export(*store.open(FIGHT))).ok, "the fight does not replay")
    return counts


def during_migrations(folder: Path, kills: int, luck: random.Random) -> Counts:
    """Each writer gets a fresh copy in format 1, which its first move migrates."""
    counts, path = Counts(), folder / "old.db"

    def copy_afresh() -> Path:
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
        return shutil.copyfile(FORMAT_1, path)

    with Store(copy_afresh()) as store:
        old, names = format_of(store), store.names()
        gate.do(store.open(FIGHT)[1], ONE_ENTRY)
        new = format_of(store)
    migration = median(seconds_to_acknowledge(copy_afresh(), ONE_ENTRY, 1) for _ in range(9))
    for _ in range(kills):
        kill_and_check(copy_afresh(), ONE_ENTRY, luck.uniform(0, 1.5 * migration), counts)
        with Store(path) as store:
            expect(format_of(store) in (old, new), "the database is half migrated")
            for name in names:
                store.open(name)[1].live_fight()
            gate.do(store.open(FIGHT)[1], ONE_ENTRY)
            expect(format_of(store) == new, "the next move does not finish the migration")
    return counts


def main(kills: int = 2_000, share_in_migrations: float = 0.4) -> None:
    luck, migrations = random.Random(1), round(kills * share_in_migrations)
    with tempfile.TemporaryDirectory() as folder:
        found = {
            "making moves": during_moves(Path(folder), kills - migrations, luck),
            "migrating format 1": during_migrations(Path(folder), migrations, luck),
        }
    heading = "Kills", "Inside a write", "With the file half written", "Inside a migration"
    show(
        "Killing a writer",
        ("The writer is", *heading, "Entries acknowledged", "Lost or damaged"),
        *((it, *(f"{n:,}" for n in vars(counts).values()), "0") for it, counts in found.items()),
    )


if __name__ == "__main__":
    main(*(read(word) for read, word in zip((int, float), sys.argv[1:], strict=False)))
