import re

import pytest
from markdown_it import MarkdownIt

import affray
from affray.encounter.registry import examples_of, find_system
from affray.reports.layout import percent
from tests.staging import DATA, SYSTEMS, micle_tables
from tests.systems.custom.games import tables


def story_with(name):
    return affray.run(micle_tables({"name": name}), seed=1, rounds=1)


@pytest.mark.parametrize(
    "name", ["*Vex*", "[b]Vex", "<i>Vex", "1. Vex", "- Vex", "# `V`_e_x\\", "&amp;"]
)
def test_name_stays_text_in_markdown(name):
    tokens = MarkdownIt().parse(story_with(name).render("markdown"))
    texts = [child.content for token in tokens for child in token.children or ()]
    assert f"{name}'s turn" in texts
    assert any(text.startswith(f"{name} attacks B") for text in texts)


def test_name_stays_text_in_bbcode_and_only_portable_tags_are_used():
    post = story_with("[url]Vex[/url]").render("bbcode")
    assert set(re.findall(r"\[/?(.*?)\]", post)) == {"b", "u", "list", "*"}
    assert "\uff3burl\uff3dVex" in post


@pytest.mark.parametrize("format", ["markdown", "bbcode"])
def test_nobody_is_pinged(format):
    assert "@everyone" not in story_with("@everyone").render(format)


@pytest.mark.parametrize("format", ["markdown", "bbcode", "html"])
@pytest.mark.parametrize(
    "name", ["https://vex.example/a", "www.1vex", "discord.gg/vex", ":fire:", "Vex :+1:", "Vex :D"]
)
def test_name_is_no_link_and_no_emoji(name, format):
    post = story_with(name).render(format)
    assert not re.search(r"://|www\.\w|\w\.[a-z]{2}|:[\w+]", post)
    assert f"{name}'s turn" in post.replace("\u200b", "")


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0.0%"), (0.5, "50.0%"), (0.99996, "99.996%"), (2e-6, "0.0002%")]
)
def test_percent_never_rounds_to_never_or_always(share, text):
    assert percent(share) == text


@pytest.mark.parametrize("name", SYSTEMS)
def test_narration_is_as_it_was(name):
    """After a change to wording or rules, read the new transcript and save it over the old."""
    *_, showcase = (
        each
        for each in examples_of(find_system(name))
        if not each.endswith((":team", ":gambit", ":map", ":classes"))
    )
    transcript = (DATA / "transcripts" / f"{name}.txt").read_text("utf-8")
    assert f"{affray.run(showcase, seed=1)}\n" == transcript, f"affray run {showcase} --seed 1"


@pytest.mark.parametrize("name", SYSTEMS)
def test_reference_has_every_key_command_and_setting_with_our_rulings_apart(name):
    system, text = find_system(name), affray.describe(name)
    for key in [*system.sheet.key_names(), *system.settings.key_names(), "tactics", "count"]:
        assert re.search(rf"(?m)^  {key}\b", text), key
    assert all(command.usage in text for command in system.commands)
    theirs, ours = text.split("Our readings, where the text is unclear (not the author's)")
    assert system.author in theirs
    assert "Numbers are whole and round down" in ours


def test_pool_that_regains_points_is_said_to_end_lower_and_not_to_be_spent():
    breathing = """
    pools.stamina = 4
    triggers.breathe = { on = "turn start", gain.stamina = 2 }
    actions.cut = { damage = 4, cost.stamina = 2 }
    """
    odds = affray.odds(tables(breathing), exact=True, engine="interpreted")
    assert "A's pools end lower by 2.0 stamina." in str(odds)


def test_commonest_length_is_told_where_a_row_of_several_would_hide_it():
    sudden = """
    pools.fresh = 1
    actions.hit = { damage = "20 * (1d20 <= 1 + 9 * fresh)", self.set.fresh = 0 }
    """
    odds = affray.odds(tables(sudden), exact=True, engine="interpreted")
    assert "75.0% of fights end in round 1." in " ".join(str(odds).split())
