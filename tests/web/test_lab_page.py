"""The lab and the dice calculator, in a real browser."""

import re

from playwright.sync_api import expect

from tests.sparring import ambush
from tests.web.browsing import button, downloaded, expect_usable, field
from tests.web.test_setup_page import file, set_up, sheets, tables_of


def lab(page, question):
    page.get_by_role("link", name="Lab", exact=True).click()
    questions = page.get_by_role("navigation", name="Questions")
    questions.get_by_role("link", name=question, exact=True).click()
    expect(page.get_by_role("heading", name=question, exact=True)).to_be_visible()
    return page


def vary(page, path, low, high):
    fields = page.get_by_role("group", name="Vary", exact=True).locator("input")
    expect(fields.nth(1)).not_to_have_value("")
    for index, text in enumerate((path, low, high)):
        fields.nth(index).fill(text)


def test_a_suggested_range_that_comes_late_leaves_what_was_typed(visits):
    page = lab(set_up(visits, "micle"), "Sweep")
    vary(page, "Rook.speed", "20", "40")
    held = []
    page.route("**/ranges", lambda route: held.append(route))
    with page.expect_request("**/ranges"):
        field(page, "Vary").last.fill("Sable.speed")
    field(page, "From").first.select_text()
    with page.expect_response("**/ranges") as late:
        held[0].continue_()
    late.value.finished()
    page.keyboard.insert_text("20")
    field(page, "Step").first.fill("10")
    expect(field(page, "From").first).to_have_value("20")
    expect(field(page, "To").first).to_have_value("40")


def test_a_job_outlives_the_page_and_a_new_question_takes_its_place(visits, server):
    page = lab(set_up(visits, "micle"), "Sweep")
    vary(page, "Rook.speed", "20", "2400")
    button(page, "Run").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    lab(page, "Odds")
    expect(button(page, "Cancel Sweep: micle")).to_be_visible()
    lab(page, "Sweep").reload()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.context.set_offline(True)
    expect(page.locator(".answer")).to_contain_text("Waiting for the server")
    page.context.set_offline(False)
    expect(field(page, "To").first).to_have_value("2400")

    vary(page, "Rook.speed", "20", "40")
    field(page, "Step").first.fill("10")
    button(page, "Run").click()
    expect(page.locator(".answer tbody tr td:first-child")).to_have_text(["20", "30", "40"])
    expect(page.locator(".jobs li").nth(1)).to_contain_text("cancelled")
    page.locator(".chart .mark-symbol.role-mark path").first.hover(force=True)
    expect(page.locator("#vg-tooltip-element")).to_contain_text("red")
    assert "_" not in page.locator("#vg-tooltip-element").inner_text()
    page.mouse.move(0, 0)
    assert downloaded(page, "Save the chart as PNG").startswith(b"\x89PNG")
    assert b"Who wins, by Rook.speed" in downloaded(page, "Save as SVG")
    assert page.locator("pre").count() == 0
    expect_usable(page)

    server.stop()
    server.start()
    page.reload()
    expect(page.locator(".answer tbody tr")).to_have_count(3)
    visits.excuse("net::ERR_")


def test_a_tuned_value_is_applied_with_one_press(visits):
    page = lab(set_up(visits, "celestial", phone=True), "Tune")
    vary(page, "red.health", "5", "90")
    button(page, "Run").click()
    expect(page.locator(".chart svg")).to_be_visible()
    sizes = (
        "all => all.map((it) => it.getBoundingClientRect()).map((it) => Math.min(it.height, 99))"
    )
    assert min(page.locator(".chart .role-axis-label text").evaluate_all(sizes)) > 9
    health = int(re.search(r"health = (\d+)", page.locator(".verdict").inner_text())[1])
    button(page, "Apply to the encounter").click()
    expect(page.get_by_text("The encounter has it now")).to_be_visible()
    page.get_by_role("link", name="Set up").click()
    assert tables_of(page)["fighters"][0]["health"] == health


def test_a_coached_plan_is_applied_and_a_group_can_be_weighed(visits, server):
    page, tables = visits.open(), ambush()
    tables["fighters"][2] |= {"count": 2, "health": 7}
    text = server.host.post("/toml", json={"encounter": tables}).json()["text"]
    field(page, "Open files").set_input_files(file("ambush.toml", text))
    expect(page.get_by_role("heading", name="Set up")).to_be_visible()
    lab(page, "Weigh")
    expect(field(page, "For").locator("option")).to_have_text(
        ["Everyone", "Side heroes", "Side foes", "Ada", "Bo", "Squire", "Mage"]
    )
    field(page, "For").select_option("Squire")
    button(page, "Run").click()
    expect(page.locator(".answer")).to_contain_text("For Squire")
    button(lab(page, "Coach"), "Run").click()
    expect(button(page, "Apply to the encounter")).to_be_visible()
    page.get_by_role("link", name="Set up").click()
    button(page, "New encounter").click()
    field(page, "Start from").select_option("micle")
    button(page, "Set it up").click()
    expect(sheets(page)).to_have_text(["Rook", "Sable"])
    page.get_by_role("link", name="Lab", exact=True).click()
    page.get_by_role("link", name="Coach: ambush").click()  # which is not of the open draft
    expect(page.locator("h1")).to_have_text("Lab: ambush")
    expect(page.get_by_text("The encounter has changed")).to_be_hidden()
    button(page, "Apply to the encounter").click()
    expect(page.get_by_text("The encounter has it now")).to_be_visible()
    page.reload()
    expect(page.get_by_text("The encounter has changed")).to_be_visible()
    page.get_by_role("link", name="Set up").click()
    assert "go for Mage" in tables_of(page)["fighters"][0]["tactics"]


def test_dice_are_named_and_kept_and_a_fault_names_its_line(visits):
    page = visits.open()
    page.route("**/vega.js", lambda route: route.abort(), times=1)
    page.get_by_role("link", name="Dice").click()
    box = field(page, "Dice, one to a line")
    for text, fault in (("1d6\n" * 7, "at most 6 lines"), ("1d6\n\n2d", "Line 3")):
        box.fill(text)
        button(page, "Show the odds").click()
        expect(page.get_by_role("alert")).to_contain_text(fault)
    box.fill("Sword: 1d8 + 3\n2d6")
    button(page, "Show the odds").click()
    expect(page.get_by_role("alert")).to_contain_text("the chart cannot be drawn", ignore_case=True)
    expect(page.locator(".answer")).to_contain_text(re.compile(r"\(Sword\).*2d6: 2 dice"))
    button(page, "Try again").click()
    expect(page.locator(".chart svg")).to_contain_text("The odds of")
    button(page, "Keep these").click()
    button(page, "Keep").click()
    expect(button(page, "Sword")).to_be_visible()
    expect_usable(page)

    other = visits.open()
    other.get_by_role("link", name="Dice").click()
    button(other, "Sword").click()
    button(other, "Roll").click()
    expect(other.locator("li:has(.total)")).to_contain_text(["Sword", "2d6"])
    visits.excuse("422|ERR_FAILED")
