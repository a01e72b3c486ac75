"""Setting encounters up, in a real browser. No work is ever lost."""

import re
import tomllib

import pytest
from playwright.sync_api import expect

import affray
from tests.web.browsing import button, cell_point, downloaded, drag, expect_usable, field

GOBLIN = """Bog Goblin
Small humanoid, neutral evil
Armor Class 13
Hit Points 9 (2d6 + 2)
Speed 30 ft.
STR DEX CON INT WIS CHA
8 (-1) 14 (+2) 12 (+1) 10 (+0) 8 (-1) 8 (-1)
Challenge 1/4 (50 XP)
Actions
Club. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 4 (1d4 + 2) bludgeoning damage.
"""


def set_up(visits, example, **how):
    page = visits.open(**how)
    button(page, example).first.click()
    expect(page.get_by_role("heading", name="Set up")).to_be_visible()
    return page


def text_of(page):
    return downloaded(page, "Download").decode()


def tables_of(page):
    return tomllib.loads(text_of(page))


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def sheets(page):
    return page.locator(".sheet-title .dotted")


def test_a_sheet_is_edited_with_its_odds_and_mistakes_in_view_and_then_played(visits):
    page = set_up(visits, "micle")
    assert page.evaluate("scrollY") == 0
    odds, speed = page.locator(".odds strong").first, field(page, "Speed").first
    expect(odds).to_have_text(re.compile(r"4\d\.\d%"))
    speed.fill("quick")
    expect(page.locator(".field:has([aria-invalid])")).to_contain_text("not a whole number")
    expect_usable(page)
    speed.fill("40")
    expect(odds).to_have_text(re.compile(r"(9\d|100)\.\d%"))
    button(page, "House rules").click()
    field(page, "Turn order").select_option("listed")
    text = text_of(page)
    assert text.startswith("# ")
    written = tomllib.loads(text)
    assert (written["fighters"][0]["speed"], written["rules"]) == (40, {"turn_order": "listed"})
    button(page, "Start the fight").dblclick()
    expect(page.locator("dialog")).to_have_count(1)
    button(page, "Start").click()
    expect(page.locator(".token")).to_have_count(2)


def test_a_draft_outlives_another_example_and_a_reload_and_a_removal_is_undone(visits):
    page = set_up(visits, "celestial team")
    page.locator(".sheet summary").first.click()
    field(page, "Name").first.fill("Tansy")
    button(page, "Remove").dblclick()
    expect(sheets(page)).to_have_text(["Ivo", "Bandit"])
    page.get_by_role("link", name="Fights").click()
    button(page, "micle").click()
    expect(sheets(page)).to_have_text(["Rook", "Sable"])
    page.get_by_role("link", name="Fights").click()
    page.locator("li", has_text="A draft").get_by_role("link", name="celestial team").click()
    page.reload()
    button(page, "Undo").click()
    expect(sheets(page)).to_have_text(["Tansy", "Ivo", "Bandit"])
    button(page, "Redo").click()
    expect(sheets(page)).to_have_text(["Ivo", "Bandit"])


def test_rules_keep_their_comments_mark_their_mistakes_and_are_saved_at_once(visits, server):
    page = set_up(visits, "custom percentile")
    button(page, "Rules and text").click()
    box = field(page, "The encounter's file")
    text = box.input_value() + "\n# Ours.\n[game.actions.shout]\ndamage = 1\n"
    box.fill(text)
    button(page, "Save").click()
    expect(page.get_by_text("Saved custom percentile.")).to_be_visible()
    saved = server.host.get(
        "/encounter", params={"name": "custom percentile", "with_text": True}
    ).json()
    assert (saved["text"], saved["encounter"]["game"]["actions"]["shout"]) == (text, {"damage": 1})

    box.fill(text.replace("guard <= parrying", "guard <= parying"))
    line = 1 + text[: text.index("guard <= parrying")].count("\n")
    expect(page.locator(".gutter .marked")).to_have_text(str(line))
    expect(page.locator(".problem").first).to_contain_text("Did you mean 'parrying'?")
    box.fill(broken := f"{text}broken = = 1\n")
    assert text_of(page) == broken
    page.reload()
    expect(page.locator(".gutter .marked")).to_have_text(str(broken.count("\n")))
    expect_usable(page)
    page.get_by_role("link", name="Lab", exact=True).click()
    expect(page.get_by_role("heading", name="This encounter has a mistake")).to_be_visible()
    page.get_by_role("link", name="Fights").click()
    field(page, "Open files").set_input_files(file("mine.toml", broken))
    expect(page.locator(".gutter .marked")).to_have_text(str(broken.count("\n")))
    box.fill(text)
    button(page, "Fighters").click()
    field(page, "Armour").first.fill("7")
    assert "# Ours." in text_of(page)


def test_saving_from_two_tabs_gives_a_choice_and_an_encounter_can_be_renamed(visits, server):
    first = set_up(visits, "realms")
    button(first, "Save").click()
    expect(first.get_by_text("Saved realms.")).to_be_visible()
    second = first.context.new_page()
    second.goto(server.url)
    button(second, "realms").first.click()
    for page, level in ((second, "2"), (first, "3")):
        field(page, "Level").first.fill(level)
        with page.expect_response("**/encounter?*"):
            button(page, "Save").click()
    expect(first.locator("dialog")).to_contain_text("saved from another tab")
    button(first, "Keep both").click()
    expect(first.get_by_text("Saved realms 2.")).to_be_visible()
    first.get_by_role("link", name="Fights").click()
    button(first, "Rename realms 2").click()
    field(first, "Name").fill("Harder")
    button(first, "Rename").click()
    expect(button(first, "Harder")).to_be_visible()
    saved = (
        server.host.get("/encounter", params={"name": it}).json() for it in ("realms", "Harder")
    )
    assert [each["encounter"]["fighters"][0]["level"] for each in saved] == [2, 3]
    visits.excuse("409")


def test_a_roster_asks_for_sides_and_says_its_faults_beside_its_control(visits, tmp_path):
    page, roster = set_up(visits, "micle", phone=True), tmp_path / "party.csv"
    button(page, "Add fighters").tap()
    headings, row = "name,strength,speed,power,stamina,energy,hair\n", "Jo,25,30,20,20,20,red\n"
    roster.write_text(headings + row * 2)
    field(page, "Or choose a roster").set_input_files(roster)
    expect(page.get_by_role("alert")).to_contain_text("Jo")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    roster.write_text(headings + row)
    field(page, "Or choose a roster").set_input_files(roster)
    field(page, "Side of Jo").fill("green")
    button(page, "Add them").tap()
    expect(page.locator("dialog .notice", has_text="hair")).to_be_in_viewport()
    expect(page.get_by_role("alert")).to_have_count(0)
    button(page, "Done").tap()
    assert [each["side"] for each in tables_of(page)["fighters"]] == ["red", "blue", "green"]


def test_monsters_come_from_the_library_or_a_stat_block_and_characters_can_be_saved(visits):
    page = set_up(visits, "srd5 team")
    page.locator(".sheet summary").first.click()
    page.locator('[data-key="more fighters,0"]').click()
    expect(field(page, "Armor class")).to_have_attribute("placeholder", "18")
    button(page, "Save to the library").click()
    expect(page.get_by_text("Brenna is in your library")).to_be_visible()
    button(page, "Add fighters").click()
    field(page, "Search the library").fill("saved bren")
    expect(page.locator("dialog li")).to_have_count(1)
    field(page, "Search the library").fill("ogres")
    field(page, "How many").fill("2")
    button(page, "Add Ogre").dblclick()
    page.get_by_label("Paste a sheet").fill(GOBLIN)
    button(page, "Read it").click()
    field(page, "Side of Bog Goblin").fill("monsters")
    button(page, "Add them").click()
    expect_usable(page)
    button(page, "Done").click()
    assert affray.load(tables_of(page)).fighters[-3:] == ("Ogre 2 1", "Ogre 2 2", "Bog Goblin")


def test_a_map_is_painted_and_a_series_is_a_list_of_stages(visits):
    page = set_up(visits, "celestial")
    button(page, "Map").click()
    button(page, "Add a map").click()
    expect(page.locator(".token")).to_have_count(2)
    page.get_by_label("Wall").check()
    drag(page, "E2", "E4", steps=1)
    page.get_by_label("Difficult ground").check()
    page.mouse.click(*cell_point(page, "B2"))
    page.get_by_label("Move fighters").check()
    expect(page.locator(".odds:not(.stale) .bar").first).to_be_visible()
    drag(page, "A5", "C7")
    expect_usable(page)
    written = tables_of(page)
    assert [row[:5] for row in written["map"]["rows"].split()[:5]] == [
        ".....", ".~..#", "....#", "....#", "....."
    ]  # fmt: skip
    assert written["fighters"][0]["at"] == "C7"

    button(page, "Fighters").click()
    button(page, "Add a fight after this").click()
    button(page, "Add a rest").click()
    button(page, "Move this rest earlier").click()
    button(page, "Add fighters").last.click()
    button(page, "Add Bandit").click()
    button(page, "Done").click()
    stages = tables_of(page)["stages"]
    assert [each.get("name", "rest") for each in stages] == ["First fight", "rest", "Another fight"]
    assert (stages[0]["at"], stages[2]["fighters"][0]["name"]) == (["C7"], "Bandit")
    expect(page.locator(".odds:not(.stale) .bar").first).to_be_visible()


def test_an_encounter_opens_with_the_files_that_it_names(visits):
    page = visits.open()
    main = file("night.toml", '# Friday\nsystem = "micle"\nroster = "sheets/party.csv"\n')
    party = "name,side,strength,speed,power,stamina,energy\nJo,a,9,9,9,9,9\nMo,b,9,9,9,9,9\n"
    field(page, "Open files").set_input_files(main)
    expect(page.get_by_role("alert")).to_contain_text("also needs 'party.csv'")
    field(page, "Open files").set_input_files([file("party.csv", party), main])
    expect(sheets(page)).to_have_text(["Jo", "Mo"])
    assert text_of(page).startswith("# Friday")
    visits.excuse("422")


@pytest.mark.parametrize("example", ["micle", "celestial", "adaptation", "realms", "custom map"])
def test_every_field_takes_its_own_placeholder(visits, example):
    page = set_up(visits, example)
    before, fill_in = (
        affray.odds(tables_of(page), fights=200, seed=1).wins,
        """() => {
        const empty = [...document.querySelectorAll("[placeholder]")].filter((it) => !it.value);
        for (const each of empty) each.value = each.placeholder;
        for (const each of empty) each.dispatchEvent(new Event("input"));
        return empty.length;
    }""",
    )
    for _ in range(2):
        page.evaluate("document.querySelectorAll('details').forEach((it) => { it.open = true; })")
        expect(page.locator("details:not(:has(> .stack))[open]")).to_have_count(0)
    filled = page.evaluate(fill_in)
    button(page, "House rules").click()
    assert filled + page.evaluate(fill_in) > 8
    assert affray.odds(tables_of(page), fights=200, seed=1).wins == before
