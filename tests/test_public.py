"""What was public in a release stays so, and nothing becomes public by accident."""

import re

import pytest

import affray
from affray import engine
from tests import surface


@pytest.fixture(scope="module")
def today():
    return surface.surface()


def test_no_promise_is_broken(today):
    assert sorted(surface.promised() - today) == []


def test_nothing_is_promised_by_accident(today):
    assert sorted(today - surface.promised()) == [], "If it is meant: python -m tests.surface"


@pytest.mark.parametrize("module", [affray, engine], ids=lambda module: module.__name__)
def test_manual_lists_every_public_name(module):
    listed = re.findall(r"`(\w+)", surface.PAGE.read_text("utf-8"))
    assert sorted(set(module.__all__) - set(listed)) == []
