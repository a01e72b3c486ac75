"""Opening the pages in a real browser, and what the tests of every page look for."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE, LAPTOP = {"width": 390, "height": 780}, {"width": 1366, "height": 720}
expect.set_options(timeout=90_000)  # the first odds wait for a compile


class Visits:
    """Opens each page as a different person, and collects whatever goes wrong on any."""

    def __init__(self, browser, server):
        self.browser, self.server, self.faults, self.contexts = browser, server, [], []

    def open(self, link=None, phone=False, motion="reduce"):
        context = self.browser.new_context(
            viewport=PHONE if phone else LAPTOP,
            has_touch=phone,
            reduced_motion=motion,
            permissions=["clipboard-read", "clipboard-write"],
        )
        context.set_default_timeout(30_000)
        context.on("request", self._watch)
        context.on("console", lambda said: said.type == "error" and self.faults.append(said.text))
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        self.contexts.append(context)
        page = context.new_page()
        page.goto(link or self.server.link)
        return page

    def seat(self, path, role="gm", seat="", **how):
        page = self.open(self.link_to(path, role, seat), **how)
        expect(prompt(page)).to_be_visible()
        return page

    def link_to(self, path, role, seat=""):
        return f"{self.server.url}/#key={self.server.invite(path, role, seat)}"

    def _watch(self, request):
        if not request.url.startswith((self.server.url, "blob:")):
            self.faults.append(request.url)

    def excuse(self, pattern):
        self.faults[:] = [fault for fault in self.faults if not re.search(pattern, fault)]


def expect_usable(page):
    """No serious finding of axe-core's, and no scrolling sideways, on a phone or a laptop."""
    was = page.viewport_size
    for size, scheme in ((PHONE, "dark"), (LAPTOP, "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page).response["violations"]
        grave = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in grave] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
    page.set_viewport_size(was)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def field(page, label):
    return page.get_by_label(label, exact=True)


def prompt(page):
    return page.locator(".prompt h2")


def cell_point(page, cell):
    """Where the middle of a cell such as `C3` is on the screen."""
    floor = page.locator(".floor")
    box, columns = floor.bounding_box(), int(floor.get_attribute("width")) / 40
    side = box["width"] / columns
    return box["x"] + (ord(cell[0]) - 64.5) * side, box["y"] + (int(cell[1:]) - 0.5) * side


def drag(page, start, end, steps=12):
    page.mouse.move(*cell_point(page, start))
    page.mouse.down()
    page.mouse.move(*cell_point(page, end), steps=steps)
    page.mouse.up()


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path().read_bytes()
