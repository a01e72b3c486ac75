"""Fighting System 4.0 of Adaptation 21XX, by Huntermun."""

from pathlib import Path

from affray.engine import System
from affray.engine.rests import Rest, house_rest
from affray.systems.adaptation import castings, pools, rules
from affray.systems.adaptation.commands import COMMANDS
from affray.systems.adaptation.reference import RULES
from affray.systems.adaptation.settings import STUNNED, Settings
from affray.systems.adaptation.sheet import Check, Sheet, Stat
from affray.systems.adaptation.state import Roll
from affray.systems.adaptation.tactic import harm_a_round, tactic

SYSTEM = System(
    name="adaptation",
    title="Opposed pools of d10s, on a timeline of steps",
    author="Huntermun",
    rules=RULES,
    examples=Path(__file__).parent / "examples",
    settings=Settings,
    sheet=Sheet,
    state=rules.FightOnTheTimeline,
    commands=COMMANDS,
    stats=Stat.words(),
    free_stats=("attributes", "abilities"),
    rolls=Roll.words(),
    rests=Rest.words(),
    effects=(STUNNED,),
    enlist=rules.enlist,
    derive=rules.derive,
    join=rules.join,
    begin_turn=rules.begin_turn,
    end_turn=rules.book_turn,
    rest=house_rest,
    offer=rules.offer,
    aim=rules.aim,
    refusal=rules.refusal,
    target_refusal=rules.target_refusal,
    apply=rules.apply,
    tactic=tactic,
    harm=harm_a_round,
    remarks=castings.remarks,
    check=Check,
    roll_check=pools.roll_check,
)
