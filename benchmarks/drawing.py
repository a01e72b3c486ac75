"""100 tokens on 60 by 60 cells, in Chromium: how soon after it arrives is a move on the screen?"""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from measuring import show
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.web.servers import Server

MOVES, SIDE, A_SIDE = 60, 60, 50
# From the arrival of each piece of the stream, to the end of the next frame after it is handled.
STOPWATCH = """
window.drawn = [];
const read = ReadableStreamDefaultReader.prototype.read;
ReadableStreamDefaultReader.prototype.read = async function () {
  const part = await read.call(this);
  const arrived = performance.now();
  if (part.value?.endsWith("}\\n\\n")) {
    requestAnimationFrame(() => setTimeout(() => drawn.push(performance.now() - arrived)));
  }
  return part;
};
"""


def crowded(server: Server) -> dict:
    """The fighters of `celestial:map`, as two crowds in a hall with pillars and rubble."""
    tables = server.host.get("/example", params={"name": "celestial:map"}).json()["encounter"]
    marks = {(3, 3): "#", (5, 1): "~"}
    rows = ["".join(marks.get((x % 6, y % 6), ".") for x in range(SIDE)) for y in range(SIDE)]
    first, *_, last = tables["fighters"]
    crowds = [first | {"at": "Y31", "count": A_SIDE}, last | {"at": "AK31", "count": A_SIDE}]
    return tables | {"map": {"rows": rows}, "fighters": crowds}


def measure(server: Server) -> None:
    path = server.begin("crowd", crowded(server))
    rows = [
        ("Seat", "Median, ms from arrival to paint", "95%", "Slowest", "The server's ms a move")
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for role in ("gm", "spectator"):
            page = browser.new_page(viewport={"width": 1366, "height": 720})
            page.add_init_script(STOPWATCH)
            page.goto(f"{server.url}/#key={server.invite(path, role)}")
            page.locator(".token").nth(2 * A_SIDE - 1).wait_for()
            answers = []
            for _ in range(MOVES):
                page.wait_for_timeout(500)
                began = time.perf_counter()
                server.host.post(f"{path}/moves", json={"command": "auto once"}).raise_for_status()
                answers.append(1000 * (time.perf_counter() - began))
            page.wait_for_timeout(500)
            drawn = page.evaluate("drawn")[1:]
            figures = median(drawn), quantiles(drawn, n=20)[-1], max(drawn), median(answers)
            rows.append((role, *(f"{each:.0f}" for each in figures)))
            page.close()
    show(f"Drawing a move, with {2 * A_SIDE} tokens on {SIDE} by {SIDE} cells", *rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        running = Server(Path(folder))
        try:
            measure(running)
        finally:
            running.stop()
