import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.web.browsing import Visits
from tests.web.servers import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory, kernel_cache):
    running = Server(tmp_path_factory.mktemp("served"))
    yield running
    output = running.stop()
    assert "Traceback" not in output, output


@pytest.fixture(scope="module")
def browser():
    """The system's own Chromium, or else Playwright's."""
    found = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-quic", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=found, args=quiet)


@pytest.fixture
def visits(browser, server):
    made = Visits(browser, server)
    yield made
    faults = [*made.faults]  # before any request that closing cuts short is heard of
    for context in made.contexts:
        context.close()
    assert faults == []
