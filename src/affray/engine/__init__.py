"""What the author of a system imports."""

from affray import limits
from affray.dice.formula import Formula
from affray.dice.notation import Dice, Handful
from affray.dice.recorded import faces_of
from affray.dice.sources import Scoring, worth_of
from affray.engine.actions import NOBODY, Action, Aim, Way
from affray.engine.checks import Check, pass_check
from affray.engine.commands import Amount, Command, Direction, Item, Target, listed_under
from affray.engine.contests import Contender, Outcome, contest
from affray.engine.effects import (
    add_effect,
    bestow,
    count_effects,
    end_effect,
    is_stunned,
    start_effect,
)
from affray.engine.events import Event, Own, Reveals, Theirs, less, plus
from affray.engine.fighter import Fighter, Pool
from affray.engine.health import Because, cannot_pay, heal, hurt, knock_out, pay, set_max_health
from affray.engine.hints import out_of_line
from affray.engine.keys import (
    Count,
    DiceKey,
    FormulaKey,
    Keys,
    Keyword,
    Line,
    Name,
    Named,
    Number,
    Positive,
    Vocabulary,
    between,
    key,
    refuse_near_miss,
)
from affray.engine.line import cannot_go, cannot_move, distance, move, out_of_reach
from affray.engine.orders import Initiative, Slots, TurnOrder
from affray.engine.settings import BORROWED, HOUSE_RULE, READING, RULEBOOK, Rule, Settings, setting
from affray.engine.sheet import ANYWHERE, Ability, Bearer, Effect, Sheet, with_bonuses
from affray.engine.state import Clock, FightState, Timed
from affray.engine.system import DRAW, OPEN, Kit, System
from affray.engine.tables import (
    Change,
    Samples,
    StatChanges,
    StatName,
    changes_to,
    sampled_from,
    table_of,
)
from affray.engine.tactics import nearest_enemy, usual_target
from affray.engine.timeline import A_TURN, Entry, Timeline, precedence
from affray.engine.weighing import (
    HOPELESS,
    TENTHS,
    Option,
    aimed,
    best_plan,
    better,
    effect_worth,
    healing_worth,
    mean,
)
from affray.errors import AffrayError
from affray.words import fold, listing

__all__ = [
    "ANYWHERE",
    "A_TURN",
    "BORROWED",
    "DRAW",
    "HOPELESS",
    "HOUSE_RULE",
    "NOBODY",
    "OPEN",
    "READING",
    "RULEBOOK",
    "TENTHS",
    "Ability",
    "Action",
    "AffrayError",
    "Aim",
    "Amount",
    "Bearer",
    "Because",
    "Change",
    "Check",
    "Clock",
    "Command",
    "Contender",
    "Count",
    "Dice",
    "DiceKey",
    "Direction",
    "Effect",
    "Entry",
    "Event",
    "FightState",
    "Fighter",
    "Formula",
    "FormulaKey",
    "Handful",
    "Initiative",
    "Item",
    "Keys",
    "Keyword",
    "Kit",
    "Line",
    "Name",
    "Named",
    "Number",
    "Option",
    "Outcome",
    "Own",
    "Pool",
    "Positive",
    "Reveals",
    "Rule",
    "Samples",
    "Scoring",
    "Settings",
    "Sheet",
    "Slots",
    "StatChanges",
    "StatName",
    "System",
    "Target",
    "Theirs",
    "Timed",
    "Timeline",
    "TurnOrder",
    "Vocabulary",
    "Way",
    "add_effect",
    "aimed",
    "best_plan",
    "bestow",
    "better",
    "between",
    "cannot_go",
    "cannot_move",
    "cannot_pay",
    "changes_to",
    "contest",
    "count_effects",
    "distance",
    "effect_worth",
    "end_effect",
    "faces_of",
    "fold",
    "heal",
    "healing_worth",
    "hurt",
    "is_stunned",
    "key",
    "knock_out",
    "less",
    "limits",
    "listed_under",
    "listing",
    "mean",
    "move",
    "nearest_enemy",
    "out_of_line",
    "out_of_reach",
    "pass_check",
    "pay",
    "plus",
    "precedence",
    "refuse_near_miss",
    "sampled_from",
    "set_max_health",
    "setting",
    "start_effect",
    "table_of",
    "usual_target",
    "with_bonuses",
    "worth_of",
]
