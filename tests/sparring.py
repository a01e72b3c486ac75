"""A small fair game, in which a setting or a sheet can plant each kind of flaw."""

from dataclasses import dataclass
from pathlib import Path

from affray import engine
from affray.encounter.document import document_from
from affray.encounter.loader import build
from affray.engine import (
    DRAW,
    HOUSE_RULE,
    READING,
    Action,
    Aim,
    Because,
    Command,
    Count,
    DiceKey,
    Item,
    Named,
    Target,
    hurt,
    key,
    listed_under,
    set_max_health,
    setting,
    usual_target,
)

HEALTH, MIGHT, LUCK, BULK, ARMOUR = range(5)
BLOW, TRUCE = range(2)


class Settings(engine.Settings):
    at_once: bool = setting(True, HOUSE_RULE, "Whether all of a round's blows land together.")
    truces: bool = setting(False, HOUSE_RULE, "Whether one fighter in ten cannot be hurt.")
    overreach: bool = setting(False, HOUSE_RULE, "Whether a top roll does one less than the next.")
    red_is_keen: bool = setting(False, READING, "Whether the first side adds `keenness`.")
    keenness: Count = setting(0, HOUSE_RULE, "What it adds.")


class Move(engine.Ability):
    damage: DiceKey = key("Its dice.")


class Sheet(engine.Sheet):
    health: Count = key("Hit points.")
    might: Count = key("Added to damage.")
    luck: Count = key("Nothing reads it.", 0)
    bulk: Count = key("Taken from damage.", 0)
    armour: Count = key("Each ten take 1 from a blow.", 0)
    moves: Named[Move] = key("What `use` can name.")


@dataclass(slots=True, kw_only=True, eq=False)
class Fighter(engine.Fighter):
    sheet: Sheet
    due: int = 0


@dataclass(slots=True, kw_only=True, eq=False)
class Fight(engine.FightState[Fighter, Settings]):
    truce: bool = False


def enlist(sheet, rules):
    base = sheet.health, sheet.might, sheet.luck, sheet.bulk, sheet.armour
    return Fighter(sheet=sheet, base=base)


def derive(fight, me):
    set_max_health(fight, me, me.stats[HEALTH])


def join(fight, me):
    fight.order.seat(fight, me, -me.id)
    if fight.rules.truces and me.id == 0:
        fight.truce = fight.roll(10, TRUCE, me) == 1


def offer(fight, me):
    return [Action(0, item) for item in range(len(me.sheet.moves))]


def aim(me, action):
    return Aim.ENEMY


def refusal(fight, me, action):
    return ""


def apply(fight, me, action):
    rules, target, dice = (
        fight.rules,
        fight.fighters[action.target],
        me.sheet.moves[action.item].damage,
    )
    roll = fight.roll_dice(dice, BLOW, me)
    damage = roll + me.stats[MIGHT] - me.stats[BULK] - target.stats[ARMOUR] // 10
    damage += rules.keenness if rules.red_is_keen and me.side == 0 else 0
    damage -= 2 if rules.overreach and roll == dice.highest else 0
    damage = 0 if fight.truce else max(0, damage)
    if rules.at_once:  # it shows at once, but fells nobody until the round ends
        shown = min(damage, target.health - 1)
        target.due += damage - shown
        damage = shown
    hurt(fight, target, damage, me, Because("a blow"))
    fight.end_turn()


def end_round(fight):
    if fight.fighters[0].due and fight.fighters[1].due:
        fight.conclude(DRAW)
    for me in fight.fighters:
        if me.due and not fight.over:
            hurt(fight, me, me.due, me, Because("the round's blows"))


def tactic(fight, me):
    return Action(0, 0, usual_target(fight, me, Aim.ENEMY, 1000))


SYSTEM = engine.System(
    name="sparring",
    title="Blow for blow",
    author="these tests",
    rules=(),
    examples=Path(__file__).parent,
    settings=Settings,
    sheet=Sheet,
    state=Fight,
    commands=(Command(0, "use", (Item("MOVE", "move", listed_under("moves")), Target()), "Hit."),),
    stats=("health", "might", "luck", "bulk", "armour"),
    rolls=("blow", "truce"),
    enlist=enlist,
    derive=derive,
    join=join,
    end_round=end_round,
    offer=offer,
    aim=aim,
    refusal=refusal,
    apply=apply,
    tactic=tactic,
)


def moves(*dice):
    return [{"name": f"M{number}", "damage": each} for number, each in enumerate(dice)]


def sparring(a=None, **rules):
    sheet = {"health": 60, "might": 6, "moves": moves("d20", "d10+5")}
    fighters = [
        sheet | {"name": "A", "side": "red"} | (a or {}),
        sheet | {"name": "B", "side": "blue"},
    ]
    tables = {"rules": {"max_rounds": 40} | rules, "fighters": fighters}
    return build(document_from(tables, "sparring"), system=SYSTEM)


def ambush(**hero):
    """The heroes go for the weak Squire by default, and do far better to go for the Mage."""
    game = {
        "stats": {"health": 20, "might": 3},
        "actions": {"hit": {"damage": "might + 1d4"}, "wave": {"target": "self", "use_if": "0"}},
    }
    fighters = [
        {"name": "Ada", "side": "heroes"} | hero,
        {"name": "Bo", "side": "heroes"},
        {"name": "Squire", "side": "foes", "health": 14, "might": -1},
        {"name": "Mage", "side": "foes", "health": 20, "might": 8},
    ]
    return {"system": "custom", "game": game, "fighters": fighters}
