"""What the author of a system imports."""

from affray.dice.formula import Formula
from affray.dice.notation import Dice, Handful
from affray.engine.actions import NOBODY, Action, Aim, Way
from affray.engine.commands import Amount, Command, Direction, Item, Target
from affray.engine.effects import add_effect, count_effects, effect_worth, end_effect, start_effect
from affray.engine.events import Event, Own, Reveals, Theirs, less
from affray.engine.fighter import Fighter, Pool
from affray.engine.health import Because, cannot_pay, heal, hurt, knock_out, pay, set_max_health
from affray.engine.hints import out_of_line
from affray.engine.judge import refusal
from affray.engine.keys import (
    Change,
    Count,
    DiceKey,
    FormulaKey,
    Keys,
    Keyword,
    Name,
    Named,
    Number,
    Positive,
    StatChanges,
    between,
    changes_to,
    key,
    table_of,
)
from affray.engine.line import cannot_go, cannot_move, distance, move, out_of_reach
from affray.engine.orders import Initiative, TurnOrder
from affray.engine.settings import Mark, Rule, Settings, setting
from affray.engine.sheet import ANYWHERE, Ability, Bearer, Effect, Sheet, with_bonuses
from affray.engine.state import Clock, FightState, Timed
from affray.engine.system import DRAW, OPEN, System
from affray.engine.tactics import most_hurt_ally, nearest_enemy, weakest_enemy
from affray.errors import AffrayError
from affray.words import fold

__all__ = [
    "ANYWHERE",
    "DRAW",
    "NOBODY",
    "OPEN",
    "Ability",
    "Action",
    "AffrayError",
    "Aim",
    "Amount",
    "Bearer",
    "Because",
    "Change",
    "Clock",
    "Command",
    "Count",
    "Dice",
    "DiceKey",
    "Direction",
    "Effect",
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
    "Mark",
    "Name",
    "Named",
    "Number",
    "Own",
    "Pool",
    "Positive",
    "Reveals",
    "Rule",
    "Settings",
    "Sheet",
    "StatChanges",
    "System",
    "Target",
    "Theirs",
    "Timed",
    "TurnOrder",
    "Way",
    "add_effect",
    "between",
    "cannot_go",
    "cannot_move",
    "cannot_pay",
    "changes_to",
    "count_effects",
    "distance",
    "effect_worth",
    "end_effect",
    "fold",
    "heal",
    "hurt",
    "key",
    "knock_out",
    "less",
    "most_hurt_ally",
    "move",
    "nearest_enemy",
    "out_of_line",
    "out_of_reach",
    "pay",
    "refusal",
    "set_max_health",
    "setting",
    "start_effect",
    "table_of",
    "weakest_enemy",
    "with_bonuses",
]
