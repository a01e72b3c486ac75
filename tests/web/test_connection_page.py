"""A table's page keeps up with its fight, whatever becomes of the connection."""

import pytest
from playwright.sync_api import expect

from tests.web.browsing import button, expect_usable, field, prompt

# If isHeldBack, every stream sends nothing. If not, the first sends one heartbeat and goes dead.
SILENT_STREAM = """
const real = fetch;
window.fetch = async (url, options) => {
  const marks = document.documentElement.dataset;
  if (!url.endsWith("/stream") || (marks.silent && !isHeldBack)) return real(url, options);
  marks.silent = "yes";
  return new Response(new ReadableStream({ start(stream) {
    if (!isHeldBack) stream.enqueue(new TextEncoder().encode(":\\n\\n"));
    options.signal.addEventListener("abort", () => stream.error(new Error("aborted")));
  } }));
};
"""


def test_page_without_a_link_asks_for_one(visits, server):
    page = visits.open(server.url)
    expect(page.get_by_role("alert")).to_contain_text("You need a link")
    expect_usable(page)


def test_more_tabs_than_a_browser_has_connections_all_keep_up(visits, server):
    path = server.begin("Tabs", "micle", "gm hide Rook health")  # so that no odds are worked out
    link = f"{server.url}/#key={server.invite(path, 'spectator')}"
    tabs = [visits.open(link)]
    for _ in range(7):
        expect(tabs[-1].get_by_role("log")).to_be_visible()
        tabs.append(tabs[0].context.new_page())
        tabs[-1].goto(link)
    server.host.post(f"{path}/moves", json={"command": "gm note The bridge falls"})
    for tab in tabs:
        expect(tab.get_by_role("log")).to_contain_text("The bridge falls")


@pytest.mark.parametrize("is_held_back", [True, False])
def test_page_keeps_up_though_its_stream_is_held_back_or_goes_dead(visits, server, is_held_back):
    path = server.begin(f"Silence {is_held_back}", "micle", "gm hide Rook health")
    page = visits.open("about:blank")
    page.clock.install()
    page.add_init_script(f"const isHeldBack = {int(is_held_back)}; {SILENT_STREAM}")
    page.goto(f"{server.url}/#key={server.invite(path, 'spectator')}")
    expect(page.locator("html")).to_have_attribute("data-silent", "yes")
    server.host.post(f"{path}/moves", json={"command": "gm note The bridge falls"})
    page.clock.run_for(11_000 if is_held_back else 41_000)
    expect(page.get_by_role("log")).to_contain_text("The bridge falls", timeout=25_000)


def test_stale_page_is_told_and_catches_up(visits, server):
    path = server.begin("stale", "adaptation")
    page = visits.open("about:blank")
    page.add_init_script("""
        const usual = fetch;
        fetch = (url, how) => url.endsWith("/stream") ? new Promise(() => {}) : usual(url, how);
    """)
    page.goto(visits.link_to(path, "gm"))
    expect(page.locator(".order")).to_contain_text("steps")
    server.host.post(f"{path}/moves", json={"command": "gm note Meanwhile"})
    button(page, "Play for me").click()
    expect(page.get_by_role("alert")).to_contain_text("moved on")
    expect(page.get_by_role("log")).to_contain_text("Meanwhile")
    button(page, "Play for me").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    visits.excuse("409")


def test_each_tab_keeps_its_own_seat_and_a_new_one_is_the_hosts(visits, server):
    host = visits.open()
    expect(host.get_by_role("link", name="Lab")).to_be_visible()
    player, new = host.context.new_page(), host.context.new_page()
    player.goto(visits.link_to(server.begin("seats", "micle"), "player", "Sable"))
    expect(prompt(player)).to_be_visible()
    new.goto(server.url)
    player.reload()
    expect(new.get_by_role("link", name="Lab")).to_be_visible()
    expect(player.locator(".fighter", has_text="Sable")).to_contain_text("you")


def test_one_press_makes_named_links_and_revoking_one_asks_first(visits, server):
    master = visits.seat(server.begin("friends", "celestial:team"))
    button(master, "Invite").dblclick()
    expect(master.locator("dialog li")).to_contain_text(["Tamsin", "Ivo", "Spectators"])
    field(master, "Their name").fill("Jo")
    button(master, "Make a link").dblclick()
    expect(master.locator("dialog li")).to_have_count(5)
    button(master, "Copy them all").click()
    expect(master.get_by_text("Copied the links")).to_be_visible()
    link = field(master, "Link: Jo").input_value()
    assert f"Jo: {link}" in master.evaluate("navigator.clipboard.readText()")
    friend = visits.open(link)
    expect(prompt(friend)).to_be_visible()
    button(master, "Revoke: Jo").click()
    button(master, "Revoke").click()
    expect(friend.get_by_role("alert")).to_contain_text("has been revoked")
    assert "Bearer" not in friend.get_by_role("alert").inner_text()
    expect(master.locator("dialog li")).to_have_count(4)
    visits.excuse("401")
