"""Which attack to answer first, and whether a block pays."""

from affray.compiler_hints import out_of_line
from affray.engine import NOBODY, Action
from affray.engine.fighter import TENTHS
from affray.engine.tactic_scores import HOPELESS
from affray.systems.micle.answering import (
    after_block,
    answer,
    answer_refusal,
    blocks,
    dodges,
    gives_up_attack,
    reduction_of,
    starts_defence,
)
from affray.systems.micle.commands import Verb
from affray.systems.micle.rules import begin_turn
from affray.systems.micle.sheet import Kind, Stat, Technique
from affray.systems.micle.state import Attack, Fight, Fighter
from affray.systems.micle.tactic.attacks import DRAIN_WORTH, mean_damage, weigh
from affray.systems.micle.tactic.support import best_use
from affray.systems.micle.volleys import fire_volley

_ATTACKS_AHEAD = 4  # how many attacks a fighter keeps Stamina or Energy for


def settle(fight: Fight, target: Fighter) -> None:
    """Answer what is waiting now, as the target would on their own turn."""
    if fight.used.unaimed:
        fire_volley(fight, fight.fighters[fight.turn])
    begin_turn(fight, target)
    while target.waiting and not fight.over:
        answer(fight, target, best_answer(fight, target))


def best_answer(fight: Fight, me: Fighter) -> Action:
    """Answer the hardest attack first, while the dodge die is at its largest."""
    hardest = 0
    for index in range(1, len(me.waiting)):
        if me.waiting[index].damage > me.waiting[hardest].damage:
            hardest = index
    attack = me.waiting[hardest]
    which = hardest + 1 if hardest else 0  # the first needs no number
    best = Action(Verb.DODGE, amount=which)
    if answer_refusal(fight, me, best):
        best = Action(Verb.TAKE, amount=which)
    for item, technique in enumerate(me.sheet.techniques):
        if technique.kind == Kind.DEFENCE:
            for verb in (Verb.BLOCK, Verb.DODGE_AND_BLOCK):
                action = Action(verb, item, amount=which)
                if answer_refusal(fight, me, action):
                    continue
                if _answer_cost(fight, me, attack, action) < _answer_cost(fight, me, attack, best):
                    best = action
    return best


def _answer_cost(fight: Fight, me: Fighter, attack: Attack, action: Action) -> int:
    """What an answer costs in tenths of health: the damage, the drain, and any attack given up."""
    rules = fight.rules
    damage = max(0, attack.damage - reduction_of(rules, me))
    if dodges(action):
        damage = (mean_damage(rules, attack, me, fight.used.dodges) + TENTHS - 1) // TENTHS
    cost, loses_attack = 0, gives_up_attack(fight, me, action)
    if blocks(action):
        technique = me.sheet.techniques[action.item]
        damage = after_block(me, technique, damage)
        if starts_defence(fight, action):
            cost += technique.drain * DRAIN_WORTH + _attacks_forgone(fight, me, technique)
            # What it leaves uncovered will have to be dodged.
            uncovered = len(me.waiting) > technique.covers
            loses_attack |= uncovered and me.stats[Stat.REACTIONS] == 1
    if loses_attack:
        cost += best_use(fight, me, me.stats[Stat.MOVEMENT], NOBODY).worth
    if damage >= me.health:
        cost += me.max_health * TENTHS
    return cost + damage * TENTHS


@out_of_line
def _attacks_forgone(fight: Fight, me: Fighter, defence: Technique) -> int:
    """What it is worth to keep the drain for the best attack, where there is little to spare."""
    best = best_use(fight, me, me.stats[Stat.MOVEMENT], NOBODY)
    if best.action.verb != Verb.USE:
        return 0
    wanted, left = me.sheet.techniques[best.action.item], me.pools[defence.pool].left
    if wanted.pool != defence.pool or left - defence.drain >= _ATTACKS_AHEAD * wanted.drain:
        return 0
    uses = min(left // wanted.drain, _ATTACKS_AHEAD) - (left - defence.drain) // wanted.drain
    basic = HOPELESS
    for verb in (Verb.MELEE, Verb.BLAST):
        basic = max(basic, weigh(fight, me, Action(verb), me.stats[Stat.MOVEMENT], NOBODY).worth)
    return uses * max(0, best.worth - basic)
