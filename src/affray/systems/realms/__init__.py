"""The combat page of wiki author Average: a draft with five rival damage models."""

from pathlib import Path

from affray.engine import System
from affray.engine.rests import Rest, house_rest
from affray.systems.realms import acting, character, negotiations, rounds, rules
from affray.systems.realms.commands import COMMANDS
from affray.systems.realms.reference import RULES
from affray.systems.realms.settings import Settings
from affray.systems.realms.sheet import Negotiation, Sheet
from affray.systems.realms.state import Fight, Roll
from affray.systems.realms.tactic import harm_a_round, settle, tactic
from affray.systems.realms.terms import Resource, Stat

SYSTEM = System(
    name="realms",
    title="Classes, time slots and five rival damage models",
    author="the wiki author Average",
    rules=RULES,
    examples=Path(__file__).parent / "examples",
    settings=Settings,
    sheet=Sheet,
    state=Fight,
    commands=COMMANDS,
    stats=Stat.words(),
    rolls=Roll.words(),
    rests=Rest.words(),
    pools=Resource.words(),
    carried=("fortitude",),
    enlist=character.enlist,
    derive=character.derive,
    join=rounds.join,
    leave=rounds.leave,
    end_turn=rounds.end_turn,
    end_round=rounds.end_round,
    finish=rounds.finish,
    chooser=rounds.chooser,
    rest=house_rest,
    offer=rules.offer,
    aim=rules.aim,
    refusal=rules.refusal,
    target_refusal=rules.target_refusal,
    apply=acting.apply,
    tactic=tactic,
    harm=harm_a_round,
    settle=settle,
    remarks=rounds.remarks,
    question=rounds.question,
    cost=rules.cost,
    check=Negotiation,
    roll_check=negotiations.negotiate,
)
