import json
import shlex
from functools import cache

import pytest

import affray
from affray.analysis.lab.audit import KINDS
from affray.analysis.lab.audit.fairness import quick_end, stalemate
from affray.analysis.lab.tasks import run_task
from affray.encounter.tables import tables_of
from tests.processes import command_line
from tests.sparring import moves, sparring
from tests.staging import DATA
from tests.systems.custom.games import tables

PLANTED = {
    "first-move": ({}, {"at_once": False}),
    "stalemate": ({}, {"truces": True}),
    "dead-stat": ({"luck": 10}, {}),
    "more-is-worse": ({"bulk": 3, "might": 9}, {}),
    "breakpoint": ({"armour": 9}, {}),
    "useless-action": ({"moves": moves("d20", "d10+5", "d2")}, {}),
    "dominant-action": ({"moves": moves("d20", "d2")}, {}),
    "better-roll-worse-result": ({}, {"overreach": True}),
    "ruling": ({}, {"keenness": 2}),
}
OF_TEAMS = "one-decision", "better-plan"  # test_coach.py plants these
OF_CUSTOM_GAMES = ("quick-end",)  # a test below plants this


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in OF_TEAMS + OF_CUSTOM_GAMES])
def test_planted_flaw_is_found_and_no_other(kind):
    sheet, rules = PLANTED[kind]
    findings = affray.audit(sparring(sheet, **rules), seed=1).findings
    assert {finding.kind for finding in findings} == {kind}
    assert all(finding.example and finding.command.startswith("affray ") for finding in findings)


@pytest.mark.parametrize("seed", range(3))
def test_fair_game_has_no_findings(seed):
    assert str(affray.audit(sparring(), seed=seed)) == "No flaws were found."


def test_finding_needs_two_points_beyond_its_interval():
    def findings(fights):
        return affray.audit(sparring(keenness=1), seed=1, fights=fights).findings

    (finding,) = findings(20_000)
    assert (finding.kind, finding.size - finding.error >= 2) == ("ruling", True)
    assert "ruling" not in [each.kind for each in findings(30)]


@pytest.mark.parametrize(("sides", "texts"), [(3, ["55.6% of fights end in round 1."]), (4, [])])
def test_fight_that_mostly_ends_in_round_1_is_a_flaw(monkeypatch, sides, texts):
    monkeypatch.setattr("affray.analysis.lab.audit._CHECKS", [quick_end])
    sudden = tables(f"actions.hit.damage = '20 * (1d{sides} = 1)'")
    audit = affray.audit(sudden, exact=True, engine="interpreted")
    assert [each.text for each in audit.findings] == texts


def test_audit_repeats_the_warnings_of_check(monkeypatch):
    monkeypatch.setattr("affray.analysis.lab.audit._CHECKS", [])
    audit = affray.audit(tables("constants.luck = 1"), exact=True, engine="interpreted")
    assert "constants.luck: no rule uses this constant" in audit.notes[0]


@cache
def audit_of(name):
    return json.loads(command_line("audit", DATA / name, "--seed", 1, "--json").stdout)["findings"]


def found(name, kind, words=""):
    return next(f for f in audit_of(name) if f["kind"] == kind and words in f["text"])


def reproduced(finding, *more):
    return command_line(*shlex.split(finding["command"])[1:], *more).stdout


def test_major_dodge_can_hurt_more_than_a_minor_one():
    finding = found("micle-volley.toml", "better-roll-worse-result")
    poor, good = finding["example"]
    assert ("Minor dodge" in poor, "Major dodge" in good, finding["unit"]) == (True, True, "health")
    assert good in " ".join(reproduced(finding).replace("(Typed dice.)", "").split())


def test_going_first_is_worth_37_points_in_the_benchmark_duel():
    finding = found("micle-benchmark.toml", "first-move")
    assert finding["text"] == "Going first is worth 37 points."
    first, second = json.loads(reproduced(finding, "--json"))["points"]
    assert (first["wins"]["red"], second["wins"]["red"]) == pytest.approx(
        (0.685518, 0.318045), abs=1e-6
    )


def test_stamina_jumps_at_30_and_speed_does_not():
    finding = found("micle-benchmark.toml", "breakpoint", "Kai.stamina jumps in worth at 30")
    _, before, after, _ = json.loads(reproduced(finding, "--json"))["points"]
    leap = 100 * (after["wins"]["red"] - before["wins"]["red"])
    assert finding["size"] == pytest.approx(leap, abs=1.5)
    assert not any("speed jumps" in each["text"] for each in audit_of("micle-benchmark.toml"))


def test_command_of_an_action_finding_gives_its_figure():
    finding = found("micle-benchmark.toml", "dominant-action", "Kai")
    wins = json.loads(reproduced(finding, "--json"))["wins"]["red"]
    assert 68.55 - 100 * wins == pytest.approx(finding["size"], abs=1.5)


def test_later_pool_that_loses_its_worst_die_is_no_flaw():
    findings = affray.audit("adaptation", fights=50, seed=1).findings
    assert "better-roll-worse-result" not in [each.kind for each in findings]


def test_report_solves_the_fight_itself_only_once(monkeypatch):
    encounter, solved = affray.load("micle:gambit"), []

    def run_and_note(task, *rest):
        odds = run_task(task, *rest)
        if odds.method == "exact" and tables_of(task.encounter) == tables_of(encounter):
            solved.append(task)
        return odds

    monkeypatch.setattr("affray.analysis.lab.tasks.run_task", run_and_note)
    monkeypatch.setattr("affray.lab.weigh", lambda *_, **__: affray.Weights([], True))
    monkeypatch.setattr("affray.analysis.lab.audit._CHECKS", [stalemate])
    assert affray.report(encounter, seed=1).odds.method == "exact"
    assert len(solved) == 1
