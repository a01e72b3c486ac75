"""Many live tables on loopback, while a sweep runs: how soon does a move reach every seat?

For a smaller load, give the numbers of tables and of seconds: `serving.py 20 10`.
"""

import asyncio
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import quantiles

import psutil
from measuring import show

from affray.web.resources import allow_many_connections

TABLES, SECONDS = map(int, sys.argv[1:] or (200, 60))
BETWEEN_MOVES = 2  # seconds, at each table
MOVES = SECONDS // BETWEEN_MOVES
SEATS = [("gm", ""), ("player", "Rook"), ("player", "Sable"), ("spectator", ""), ("spectator", "")]
TOUGH = [{"name": "Tough", "bonus": {"health": 5000}}]  # so that no fight ends meanwhile


class Connection:
    """Just enough HTTP, so that the clients leave the cores to the server."""

    @classmethod
    async def to(cls, port: int) -> "Connection":
        made = cls()
        made.reader, made.writer = await asyncio.open_connection("127.0.0.1", port, limit=2**24)
        return made

    async def send(self, token: str, method: str, path: str, body: object = None) -> bytes:
        data = b"" if body is None else json.dumps(body).encode()
        self.writer.write(
            f"{method} /api/v1{path} HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: Bearer {token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n".encode()
            + data
        )
        head = await self.reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 2"):
            sys.exit(f"{method} {path}: {head.decode()}")
        return head

    async def call(self, *request: object) -> dict:
        length = re.search(rb"content-length: (\d+)", await self.send(*request))
        return json.loads(await self.reader.readexactly(int(length[1])))


async def watch(stream: Connection, arrivals: list[float]) -> None:
    while line := await stream.reader.readline():
        if line.startswith(b"data: "):
            arrivals.append(time.perf_counter())


async def sit_down(port: int, token: str, path: str) -> Connection:
    """A seat's stream, once the whole fight has come down it."""
    stream = await Connection.to(port)
    await stream.send(token, "GET", f"{path}/stream")
    await stream.reader.readuntil(b"}\n\n")
    return stream


async def play(
    port: int, token: str, path: str, streams: list[Connection], began: float
) -> tuple[list[float], int]:
    """Each move's time to the last of the seats, and how many arrivals are missing."""
    arrivals: list[list[float]] = [[] for _ in streams]
    watching = [asyncio.create_task(watch(*each)) for each in zip(streams, arrivals, strict=True)]
    # A move is timed from when it was due, so that a slow answer hides no delay.
    mover, dues = await Connection.to(port), [began + n * BETWEEN_MOVES for n in range(MOVES)]
    for due in dues:
        await asyncio.sleep(due - time.perf_counter())
        await mover.call(token, "POST", f"{path}/moves", {"command": "auto", "key": str(due)})
    await asyncio.sleep(2)
    for task in watching:
        task.cancel()
    delays = [max(times) - due for due, *times in zip(dues, *arrivals, strict=False)]
    return delays, sum(MOVES - len(each) for each in arrivals)


async def load(port: int, token: str, server: psutil.Process) -> None:
    host = await Connection.to(port)
    duel = (await host.call(token, "GET", "/example?name=micle"))["encounter"]
    sweep = {"kind": "sweep", "encounter": duel, "vary": ["Rook.speed=1..400"], "fights": 10**7}
    job = f"/jobs/{(await host.call(token, 'POST', '/jobs', sweep))['id']}"
    tough = duel | {"fighters": [me | {"perks": TOUGH} for me in duel["fighters"]]}
    tough["rules"], tables = {"basic_drain": 0}, []
    for number in range(TABLES):
        made = await host.call(token, "POST", "/fights", {"name": f"T{number}", "encounter": tough})
        path, tokens = f"/fights/{made['id']}", []
        for role, seat in SEATS:
            inviter = tokens[0] if tokens else token
            link = await host.call(inviter, "POST", f"{path}/links", {"role": role, "seat": seat})
            tokens.append(link["token"])
        tables.append((tokens[0], path, [await sit_down(port, each, path) for each in tokens]))
        await asyncio.sleep(0.1)  # within the limit on requests
    while (await host.call(token, "GET", job)).get("share") is None:
        pass
    began, used = time.perf_counter() + 1, sum(server.cpu_times()[:2])
    played = await asyncio.gather(
        *(play(port, *each, began + BETWEEN_MOVES * n / TABLES) for n, each in enumerate(tables))
    )
    used = sum(server.cpu_times()[:2]) - used
    if (await (await Connection.to(port)).call(token, "GET", job))["state"] != "running":
        sys.exit("The sweep did not run throughout.")
    delays = [1000 * delay for each, _ in played for delay in each]
    cuts, lost = quantiles(delays, n=100), sum(lost for _, lost in played)
    show(
        f"{TABLES} live tables of {len(SEATS)} seats, a move every {BETWEEN_MOVES} seconds each, "
        "while a sweep runs",
        (
            "Moves",
            "Lost",
            "Median, ms to the last seat",
            "95%",
            "99%",
            "Slowest",
            "Processor ms a move",
        ),
        (
            f"{len(delays):,}",
            str(lost),
            *(f"{ms:.0f}" for ms in (cuts[49], cuts[94], cuts[98], max(delays))),
            f"{1000 * used / (TABLES * MOVES):.1f}",
        ),
    )


def live_tables() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = ["-m", "affray", "serve", "--no-open", "--port=0", "--db", Path(folder) / "db"]
        with subprocess.Popen(
            [sys.executable, *command], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                printed = "".join(server.stdout.readline() for _ in range(3))
                port, token = re.search(r":(\d+)/#key=(\S+)", printed).groups()
                asyncio.run(load(int(port), token, psutil.Process(server.pid)))
            finally:
                server.terminate()


if __name__ == "__main__":
    allow_many_connections()
    live_tables()
