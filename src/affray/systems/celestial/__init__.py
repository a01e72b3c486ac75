"""The combat rules of Celestial RPG, from https://csrd.mindfire.games/Combat."""

from pathlib import Path

from affray.engine import System
from affray.engine.rests import Rest
from affray.systems.celestial import rules
from affray.systems.celestial.commands import COMMANDS
from affray.systems.celestial.enlisting import doubts, enlist
from affray.systems.celestial.reference import RULES
from affray.systems.celestial.settings import BLEEDING, STANCE, Settings
from affray.systems.celestial.sheet import POOLS, Sheet, Stat
from affray.systems.celestial.state import Fight, Roll
from affray.systems.celestial.tactic.actions import harm_a_round
from affray.systems.celestial.tactic.turn import tactic

SYSTEM = System(
    name="celestial",
    title="Action points, passive defence and armour that wears out",
    author="the makers of Celestial RPG (csrd.mindfire.games)",
    rules=RULES,
    examples=Path(__file__).parent / "examples",
    settings=Settings,
    sheet=Sheet,
    state=Fight,
    commands=COMMANDS,
    stats=Stat.words(),
    rolls=Roll.words(),
    rests=Rest.words(),
    pools=POOLS,
    effects=(BLEEDING, STANCE),
    enlist=enlist,
    derive=rules.derive,
    join=rules.join,
    begin_turn=rules.begin_turn,
    rest=rules.rest,
    offer=rules.offer,
    aim=rules.aim,
    refusal=rules.refusal,
    target_refusal=rules.target_refusal,
    apply=rules.apply,
    tactic=tactic,
    harm=harm_a_round,
    remarks=rules.remarks,
    cost=rules.cost,
    doubts=doubts,
)
