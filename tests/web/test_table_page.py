"""Fights at the table, in a real browser."""

import re

from playwright.sync_api import expect

from tests.maps import RULES, floor, on_map
from tests.staging import adaptation_tables, micle_tables
from tests.systems.custom.games import tables
from tests.web.browsing import button, cell_point, downloaded, drag, expect_usable, field, prompt

NAME = "<b>Kai</b><img src=//evil.example/x>"
LEGAL = ".choice:not([aria-disabled])"


def choice(page, label):
    return page.locator(".choice").filter(has=page.get_by_text(label, exact=True))


def token(page, name):
    return page.locator(".token").filter(has=page.locator("title", has_text=re.compile(f"^{name}")))


def health(page, name):
    return (
        page.locator(".fighter").filter(has=page.get_by_text(name, exact=True)).locator(".health")
    )


def from_the_menu(page, name):
    page.get_by_text("More", exact=True).click()
    page.locator(".menu").get_by_text(name).click()


def skirmish():
    """A is 25 from B, who stands still and has 5 health. A hit does 3, and a blast 2."""
    idle = {"at": "F1", "health": 5, "tactics": ["end"]}
    return on_map("...... ..#... ......", {"at": "A1", "knows": ["blast"]}, idle)


def test_the_first_visit_plays_a_fight_on_one_screen_and_shows_what_happens(visits):
    page = visits.open(motion="no-preference")
    expect(button(page, "Play a fight now")).to_be_visible()
    expect_usable(page)
    button(page, "Play a fight now").dblclick()
    expect(page.locator(".token")).to_have_count(7)
    expect(page.locator(".order")).to_contain_text("computer")
    assert page.evaluate("document.documentElement.scrollHeight") == page.viewport_size["height"]
    assert token(page, "Ilse").evaluate("it => getComputedStyle(it).transitionDuration") != "0s"
    expect_usable(page)
    page.emulate_media(reduced_motion="reduce")
    assert token(page, "Ilse").evaluate("it => getComputedStyle(it).transitionDuration") == "0s"
    page.get_by_role("link", name="Fights").click()
    expect(page.get_by_role("link", name="custom map")).to_have_count(1)


def test_a_map_by_pointer(visits, server):
    page = visits.seat(server.begin("by pointer", skirmish(), "gm autoplay B on"))
    expect(choice(page, "Hit")).to_contain_text("B is 25 away")
    choice(page, "Hit").click(force=True)
    expect(page.get_by_role("alert")).to_contain_text("B is 25 away")
    choice(page, "Blast").click()
    expect(page.locator(".reach")).to_be_visible()
    page.mouse.move(*cell_point(page, "E1"))
    expect(page.locator(".preview")).to_contain_text("It covers B.")
    expect(page.locator(".area")).to_be_visible()
    page.mouse.click(*cell_point(page, "E1"))
    expect(page.locator(".rising")).to_have_text("\N{MINUS SIGN}2")
    expect(health(page, "B")).to_have_text("3 / 5")
    expect(page.get_by_role("alert")).to_have_count(0)

    choice(page, "End").dblclick()
    expect(page.locator(".heading")).to_contain_text("Round 2")
    choice(page, "Move").click()
    expect(page.locator(".reach")).to_be_visible()
    page.mouse.move(*cell_point(page, "E2"))
    expect(page.locator(".route")).to_have_attribute("points", re.compile("^20,20 .* 180,60$"))
    page.mouse.click(*cell_point(page, "E2"))
    expect(token(page, "A")).to_have_attribute("style", re.compile(r"translate\(180px, 60px\)"))
    choice(page, "Hit").click()
    expect(token(page, "B").locator(".badge")).to_have_text("100%")
    page.mouse.click(*cell_point(page, "F1"))
    expect(prompt(page)).to_have_text("Side red has won")
    expect(page.locator(".card .title")).to_contain_text(["A Blast", "A Move", "A Hit → B"])
    card = page.locator(".card").last
    card.locator("summary").click()
    expect(card.get_by_text("B takes 3")).to_be_visible()

    button(page, "Reveal the dice's secret").click()
    expect(page.locator("dialog")).to_contain_text("Verified: every entry replays the same")
    expect(page.locator("dialog code")).to_have_text([re.compile("^[0-9a-f]{64}$")] * 2)


def test_a_map_by_touch(visits, server):
    path = server.begin("by touch", skirmish(), "gm autoplay B on", "gm damage B 2")
    page = visits.seat(path, "player", "A", phone=True)
    ground = page.locator(".ground").bounding_box()
    for name in ("Zoom in", "Whole log"):
        assert button(page, name).bounding_box()["y"] >= ground["y"] + ground["height"]
    choice(page, "Move").tap()
    expect(page.locator(".reach")).to_be_visible()
    page.touchscreen.tap(*cell_point(page, "E1"))
    expect(page.locator(".preview")).to_contain_text("E1, 20 away")
    assert server.host.get(path).json()["fighters"][0]["at"] == "A1"
    button(page, "Confirm").tap()
    choice(page, "Hit").tap()
    expect(choice(page, "B")).to_be_in_viewport(ratio=1)
    page.touchscreen.tap(*cell_point(page, "F1"))
    expect(prompt(page)).to_have_text("Side red has won")
    expect(page.locator(".card").last.locator(".tag").first).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollHeight") == page.viewport_size["height"]


def test_a_map_by_keyboard(visits, server):
    path = server.begin("by keys", skirmish(), "gm autoplay B on", "gm damage B 2")
    page = visits.seat(path, "player", "A")
    page.keyboard.press(choice(page, "Move").get_attribute("aria-keyshortcuts"))
    expect(page.locator(".reach")).to_be_visible()
    for key in ("b", *["ArrowRight"] * 4, "Enter"):
        page.keyboard.press(key)
    expect(page.locator(LEGAL).first).to_contain_text("Hit")
    page.keyboard.press("1")
    expect(choice(page, "B")).to_be_visible()
    page.keyboard.press("1")
    expect(prompt(page)).to_have_text("Side red has won")


def test_the_line_by_pointer_touch_and_keyboard_through_reloads_and_a_restart(visits, server):
    sheets = {"name": NAME}, {"wounds": 95}, {"wounds": 95}
    path = server.begin("the line", micle_tables(*sheets))
    pages = {NAME: visits.seat(path, "player", NAME)}
    pages |= {
        "B": visits.seat(path, "player", "B", phone=True),
        "C": visits.seat(path, "player", "C"),
    }
    expect(prompt(pages["B"])).to_have_text(f"Waiting for {NAME}")
    questions = 0
    for move in range(60):
        board = server.host.get(path).json()
        if board["over"]:
            break
        name, page = board["chooser"], pages[board["chooser"]]
        if move == 2:
            page.reload()
        if move == 3:
            assert visits.faults == []
            server.stop()
            expect(page.get_by_text("The connection is lost")).to_be_visible()
            server.start()
            for each in pages.values():
                expect(each.get_by_text("The connection is lost")).to_be_hidden()
        expect(prompt(page)).to_have_text(board["question"] or f"{name}'s turn")
        questions += bool(board["question"]) and "'s melee (damage 20" in board["question"]
        item = next(each for each in board["menu"] if not each["why_not"])
        item = board["menu"][-1] if item["is_a_move"] else item
        cards = page.locator(".cards > *").count()
        for label in [item["label"], *([] if item["command"] else [None])]:
            shown = choice(page, label) if label else page.locator(f".aimed-at{LEGAL}").first
            if name == "C":
                page.keyboard.press(shown.get_attribute("aria-keyshortcuts"))
            else:
                shown.tap() if name == "B" else shown.click()
        expect(page.locator(".cards > *")).not_to_have_count(cards)
        expect(page.locator(".choice[aria-busy], .aimed-at")).to_have_count(0)
    assert (move > 4, questions > 1) == (True, True)
    for page in pages.values():
        expect(prompt(page)).to_have_text(f"Side {board['winner']} has won")
    expect_usable(pages["B"])
    visits.excuse("net::ERR_|404")  # refused connections, and a job that the restart lost


def test_amounts_are_settings_of_one_action(visits, server):
    path = server.begin("burn", "celestial:team")
    page = visits.seat(path)
    expect(page.locator(".choice", has_text="Half move")).to_have_count(1)
    choice(page, "Half move").click()
    field(page, "Direction").select_option("Away")
    field(page, "Burn").fill("1")
    expect(choice(page, "Tamsin")).to_contain_text("1 agility")
    choice(page, "Tamsin").click()
    expect(page.locator(".card").last).to_contain_text("Half move")
    posts = [line.get("post") for line in server.host.get(path).json()["lines"]]
    assert "Ivo: half-move away Tamsin burn 1" in posts


def test_a_bystander_is_asked_at_their_own_seat_and_is_notified(visits, server):
    rules = f"""{RULES}
    triggers.avenge = {{ on = "damage", of = "ally", ask = true, damage = 1 }}
    """
    path = server.begin("bystander", tables(rules, {}, {}, {}))
    attacker, victim = (visits.seat(path, "player", name) for name in "AB")
    bystander = visits.open("about:blank")
    bystander.add_init_script("""
        document.hasFocus = () => false;
        window.Notification = class {
            static permission = "granted";
            constructor(title, { body }) { document.documentElement.dataset.notified = body; }
        };
    """)
    bystander.goto(visits.link_to(path, "player", "C"))
    choice(attacker, "Hit").click()
    choice(attacker, "B").click()
    question = "A uses hit. B has taken damage. C may react."
    expect(prompt(bystander)).to_have_text(question)
    expect(bystander.locator("html")).to_have_attribute("data-notified", question)
    expect(bystander).to_have_title(re.compile("^● A uses hit"))
    expect(prompt(victim)).to_have_text("Waiting for C")
    choice(bystander, "Avenge").click()
    expect(victim.locator(".card .title").last).to_have_text("C Avenge")


def test_each_roller_gives_their_own_real_dice_in_one_form_a_roll(visits, server):
    path = server.begin("real dice", adaptation_tables())
    attacker, defender = (visits.seat(path, "player", name) for name in "AB")
    for page in (attacker, defender):
        with page.expect_response("**/real-dice"):
            from_the_menu(page, "I roll real dice")
        page.reload()
    choice(attacker, "Use Jab").click()
    choice(attacker, "B").click()
    expect(prompt(attacker)).to_have_text("A's attack roll: 2d10")
    expect(attacker.locator(".purpose")).to_have_text("For: A Use Jab → B")
    for die in attacker.locator(".faces input").all():
        die.fill("1")
    server.host.post(f"{path}/moves", json={"command": "gm note Thunder rolls"})
    expect(attacker.get_by_role("log")).to_contain_text("Thunder rolls")
    attacker.reload()
    button(attacker, "Use these").click()
    expect(prompt(defender)).to_have_text("B's defense roll: 1d10")
    expect(defender.locator(".purpose")).to_have_text("For: A Use Jab → B")
    expect(prompt(attacker)).to_have_text("Waiting for B's defense roll")
    button(defender, "Let affray roll").click()
    expect(prompt(defender)).to_have_text("B's turn")
    rolls = [
        roll for line in server.host.get(path).json()["lines"] for roll in line.get("rolls", ())
    ]
    assert [(each["roller"], each["typed"]) for each in rolls] == [("A", True), ("B", False)]
    assert rolls[0]["faces"] == [1, 1]


def test_the_game_master_rules_by_clicking_and_dragging_tokens(visits, server):
    path = server.begin("rulings", on_map(floor(8, 4), "A1", "E1", "F1"))
    master, player = visits.seat(path), visits.seat(path, "player", "A")
    master.mouse.click(*cell_point(master, "E1"))
    master.locator(".fighter", has_text="C").click(modifiers=["Shift"])
    master.keyboard.press("d")
    master.keyboard.type("4\n")
    expect(player.locator(".fighter .health")).to_have_text(["20 / 20", "16 / 20", "16 / 20"])
    field(master, "Amount or dice").fill("1")
    button(master, "Heal").dblclick()
    expect(health(master, "B")).to_have_text("17 / 20")
    field(master, "Condition").fill("Prone")
    button(master, "Mark").click()
    expect(player.locator(".effect")).to_have_text(["P", "P"])
    expect_usable(master)
    drag(master, "E1", "F1")
    expect(token(player, "C")).to_have_attribute("style", re.compile(r"translate\(260px, 20px\)"))
    field(master, "The players see").select_option("Only whether bloodied")
    expect(player.locator(".fighter .health")).to_have_text(["20 / 20", "?", "?"])
    field(master, "The players see").select_option("Nothing: hidden")
    expect(player.locator(".token")).to_have_count(1)
    button(master, "Close the card").click()

    hurt = master.locator(".card", has_text="takes 4").first
    hurt.locator("summary").click()
    button(hurt, "Edit this post").click()
    field(master, "Its commands").fill("gm damage B 11")
    button(master, "Replay from here").click()
    expect(health(master, "B")).to_have_text("10 / 20")
    expect(master.locator("dialog")).to_have_count(0)
    master.keyboard.press("g")
    field(master, "Ruling").select_option(label="Note")
    field(master, "Details").fill("The roof groans. " * 150)
    button(master, "Apply").dblclick()
    expect(player.locator(".card", has_text="The roof groans")).to_have_count(1)

    expect(button(player, "Go to the latest")).to_be_hidden()
    player.get_by_role("log").evaluate("it => it.scrollTo(0, 0)")
    server.host.post(f"{path}/moves", json={"command": "gm note Dust falls"})
    expect(button(player, "Go to the latest")).to_be_in_viewport()
    expect(player.locator(".card", has_text="Dust falls")).not_to_be_in_viewport()
    button(player, "Go to the latest").click()
    expect(player.locator(".card", has_text="Dust falls")).to_be_in_viewport()
    expect(button(player, "Go to the latest")).to_be_hidden()

    from_the_menu(master, "Copy a post")
    field(master, "What").select_option("The whole fight")
    expect(master.locator("dialog .notice")).to_contain_text("the players' version")
    expect(master.locator("dialog textarea").nth(1)).to_be_visible()
    assert all(len(box.input_value()) <= 2000 for box in master.locator("dialog textarea").all())
    assert "Prone" not in field(master, re.compile("^part 1 of")).input_value()
    master.get_by_label("Show the full version").check()
    expect(field(master, re.compile("^part 1 of"))).to_have_value(re.compile("Prone"))


def test_a_series_rests_and_goes_on_and_the_fight_can_be_renamed_and_imported(visits, server):
    path = server.begin("evening", "celestial:evening", "gm damage Tamsin 12", "gm stop wardens")
    page = visits.open()
    page.get_by_role("link", name="evening", exact=True).click()
    button(page, "Short rest").click()
    expect(health(page, "Tamsin")).not_to_have_text("22 / 34")
    page.keyboard.press("n")
    expect(page.locator(".heading")).to_contain_text("The mill · Round 1")
    expect(page.locator(".token:not(.out)")).to_have_count(4)
    page.get_by_text("More", exact=True).click()
    exported = downloaded(page, "Export the fight")
    from_the_menu(page, "Rename the fight")
    field(page, "Name").fill("Friday")
    button(page, "Rename").click()
    expect(page.locator("h1")).to_have_text("Friday")
    assert server.host.get(path).json()["name"] == "Friday"
    page.get_by_role("link", name="Fights").click()
    file = {"name": "evening.json", "mimeType": "application/json", "buffer": exported}
    field(page, "Import a fight").set_input_files(file)
    expect(page.locator(".heading")).to_contain_text("eveningThe mill")


def test_a_hint_can_be_taken_and_the_odds_are_charted(visits, server):
    page = visits.seat(server.begin("hinted", "celestial:gambit"))
    page.keyboard.press("h")
    page.get_by_role("button", name=re.compile("Best: wins")).click()
    expect(page.locator(".card .title strong").first).to_be_visible()
    from_the_menu(page, "Who is winning")
    expect(page.locator("svg.course polyline")).to_have_count(2)


def test_a_pasted_post_is_read_before_it_is_played_and_outlasts_a_reload(visits, server):
    page = visits.seat(server.begin("pasted", micle_tables()))
    page.keyboard.press("p")
    field(page, "The post, or a thread").fill("[b]Attack:[/b] tickle B")
    expect(page.locator("dialog .problem")).to_contain_text("Attack: tickle B")
    field(page, "The post, or a thread").fill("A could melee.\n[b]Attack:[/b] blast B")
    page.reload()
    from_the_menu(page, "Paste a post")
    expect(page.locator("dialog code")).to_have_text("blast B; end")
    expect_usable(page)
    button(page, "Play it").click()
    expect(prompt(page)).to_contain_text("B must answer")
    visits.excuse("422")
