"""Micle's forum combat rules (2020)."""

from pathlib import Path

from affray.engine import System
from affray.engine.rests import Rest, house_rest
from affray.systems.micle import rules
from affray.systems.micle.answering import tick_reduction
from affray.systems.micle.commands import COMMANDS
from affray.systems.micle.reference import RULES
from affray.systems.micle.settings import Settings
from affray.systems.micle.sheet import Drain, Sheet, Stat
from affray.systems.micle.state import Fight, Roll
from affray.systems.micle.tactic.answers import settle
from affray.systems.micle.tactic.attacks import harm_a_round
from affray.systems.micle.tactic.turn import tactic

SYSTEM = System(
    name="micle",
    title="Forum combat with techniques and a ladder of dodges",
    author="Micle",
    rules=RULES,
    examples=Path(__file__).parent / "examples",
    settings=Settings,
    sheet=Sheet,
    state=Fight,
    commands=COMMANDS,
    stats=Stat.words(),
    rolls=Roll.words(),
    rests=Rest.words(),
    pools=Drain.words(),
    enlist=rules.enlist,
    derive=rules.derive,
    join=rules.join,
    leave=rules.leave,
    begin_turn=rules.begin_turn,
    end_turn=rules.end_turn,
    rest=house_rest,
    offer=rules.offer,
    aim=rules.aim,
    refusal=rules.refusal,
    target_refusal=rules.target_refusal,
    area=rules.area,
    apply=rules.apply,
    tactic=tactic,
    harm=harm_a_round,
    settle=settle,
    tick_reduction=tick_reduction,
    health_sum=rules.health_sum,
    remarks=rules.remarks,
    question=rules.question,
    cost=rules.cost,
)
