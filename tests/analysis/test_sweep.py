import json

import pytest

import affray
from tests.staging import DATA, command_line

DUEL = DATA / "micle-benchmark.toml"


def values(vary):
    return [list(point.values.values()) for point in affray.sweep(DUEL, vary, fights=10).points]


def test_vary_takes_a_range_a_list_or_a_settings_own_options():
    assert values("Kai.speed = 29..31") == [[29], [30], [31]]
    assert values("Kai.Beam.damage=20, power + 1") == [[20], ["power + 1"]]
    assert values({"Kai.speed": range(2)}) == [[0], [1]]
    assert values(["rules.best_dodge", "rules.turn_order"]) == [
        [False, "speed"], [False, "listed"], [True, "speed"], [True, "listed"],
    ]  # fmt: skip


def test_command_gives_each_points_odds():
    arguments = [
        "--vary",
        "Kai.Beam.damage=22,28",
        "--set",
        "Kai.speed=30",
        "--seed",
        "1",
        "--json",
    ]
    points = json.loads(command_line("sweep", DUEL, *arguments).stdout)["points"]
    assert [point["values"] for point in points] == [{"Kai.Beam.damage": d} for d in (22, 28)]
    assert [point["wins"]["red"] for point in points] == pytest.approx([0.2293, 0.8536], abs=0.003)


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("Kai.speed=9..1", "0 points"),
        ("Kai.speed=1..999999999", "999,999,999 points"),
        ("Kai.sped=1,2", "Did you mean 'speed'"),
        ("Kai.speed=1,-1", "below the limit"),
        ("Kai.speed", "no values"),
        ("rules.turn_ordr", "Did you mean 'rules.turn_order'"),
    ],
)
def test_bad_sweep_is_refused(vary, message):
    with pytest.raises(affray.AffrayError, match=message) as refusal:
        affray.sweep(DUEL, vary)
    assert refusal.value.place.startswith("--vary")
