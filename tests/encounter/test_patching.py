"""Writing edited tables back into a file's text."""

import copy
import tomllib

import pytest

from affray.encounter.document import fold_keys
from affray.encounter.patching import rewritten
from affray.encounter.registry import examples_of, find_system, system_names

FILES = {k: v for name in system_names() for k, v in examples_of(find_system(name)).items()}


def change(tables):
    first = tables["fighters"][0]
    first |= {"name": 'Zo\u00eb "Z"', "flag": True, "kit": [{"name": "x", "more": {"a": 1}}]}
    first.pop("side", None)


def rearrange(tables):
    first, *others = tables["fighters"]
    tables["fighters"] = [*others, first, {"name": "New", "tactics": ["end"]}]
    tables["map"] = {"rows": "..#\n~..\n"}
    tables["stages"] = [{"rest": "short"}, *tables.get("stages", ()), {"fighters": [first]}]


@pytest.mark.parametrize("edit", [change, rearrange])
def test_every_example_takes_an_edit_and_keeps_its_heading(edit):
    for file in FILES.values():
        text = file.read_text("utf-8")
        tables = fold_keys(tomllib.loads(text))
        assert rewritten(text, tables) == text
        edit(tables := copy.deepcopy(tables))
        written = rewritten(text, tables)
        assert fold_keys(tomllib.loads(written)) == tables
        assert written.startswith(text[: text.index("system =")])


def test_only_what_differs_is_touched():
    text = '# Ours\n[[Fighters]]\nName = "A"  # the hero\nSpeed = 1\n\n[[Fighters]]\nName = "B"\n'
    tables = {"fighters": [{"name": "A", "speed": True}, {"name": "B"}]}
    assert rewritten(text, tables) == text.replace("= 1", "= true")


def test_the_comments_of_a_broken_text_go_on_top():
    assert rewritten("# Ours\na = = 1\n", {"a": 1}) == "# Ours\na = 1\n"
