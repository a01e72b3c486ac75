"""What each attack is worth, and whom to make it on."""

from affray.compiler_hints import out_of_line
from affray.engine import ANYWHERE, NOBODY, Action, Aim
from affray.engine.fighter import TENTHS
from affray.engine.tactic_scores import HOPELESS, Candidate, better, effect_worth, turns_ahead
from affray.engine.tactics import could_reach, focus_of
from affray.engine.teamwork import best_target, is_a_team_fight, urgency
from affray.systems.micle.answering import after_dodge, dodge_die, reduction_of
from affray.systems.micle.areas import is_affected
from affray.systems.micle.attacking import blast, listed, melee, throw
from affray.systems.micle.commands import Verb
from affray.systems.micle.events import Dodge
from affray.systems.micle.rules import cost_refusal, reach_of
from affray.systems.micle.settings import Settings
from affray.systems.micle.sheet import Kind, Stat, Technique
from affray.systems.micle.state import Attack, Fight, Fighter
from affray.systems.micle.tactic.areas import best_placed

_OVERKILL = 125  # percent of a target's health, past which more damage is worth nothing
DRAIN_WORTH = 2  # the worth of a point of Stamina or Energy: enough to pick the cheaper of equals


def mean_damage(rules: Settings, attack: Attack, target: Fighter, dodges_made: int) -> int:
    """An attack's mean damage through one dodge, in tenths."""
    die, reduction = dodge_die(rules, dodges_made), reduction_of(rules, target)
    lead = target.stats[Stat.SPEED] + target.stats[Stat.DODGE] - attack.speed
    faces, top = max(1, die), lead + die
    margins = (rules.slight_margin, rules.minor_margin, rules.major_margin, rules.full_margin)
    total, faces_left = 0, faces
    for tier in range(Dodge.FULL):
        above = min(faces_left, max(0, top - margins[tier] + 1))
        if above < faces_left:
            damage = after_dodge(rules, attack.damage, reduction, Dodge(tier))
            total += (faces_left - above) * damage
        faces_left = above
    return total * TENTHS // faces


@out_of_line
def best_attack(fight: Fight, me: Fighter, closer: int, focus: int) -> Candidate:
    """The best attack that could be paid for, if every enemy were so much closer."""
    best = Candidate(Action(Verb.END), 0)
    best = better(best, weigh(fight, me, Action(Verb.MELEE), closer, focus))
    best = better(best, weigh(fight, me, Action(Verb.BLAST), closer, focus))
    for size, left in enumerate(fight.objects):
        if left:
            best = better(best, weigh(fight, me, Action(Verb.THROW, size), closer, focus))
    for item, technique in enumerate(me.sheet.techniques):
        if technique.kind == Kind.ATTACK and technique.area is not None:
            best = better(best, _weigh_area(fight, me, item, closer))
        elif technique.kind == Kind.ATTACK:
            best = better(best, weigh(fight, me, Action(Verb.USE, item), closer, focus))
    return best


def weigh(fight: Fight, me: Fighter, action: Action, closer: int, focus: int) -> Candidate:
    if cost_refusal(fight, me, action):
        return Candidate(action, 0)
    chosen = _victim(fight, me, reach_of(me, action), closer, focus)
    if chosen == NOBODY:
        return Candidate(action, 0)
    rules, target = fight.rules, fight.fighters[chosen]
    projectiles, drain = 1, rules.basic_drain
    if action.verb == Verb.MELEE:
        attack = melee(me)
    elif action.verb == Verb.BLAST:
        attack = blast(me)
    elif action.verb == Verb.THROW:
        attack, drain = throw(fight, me, action.item), rules.throw_drain
    else:
        technique = me.sheet.techniques[action.item]
        projectiles, drain = technique.projectiles, technique.drain
        attack = with_roll(me, technique, (rules.technique_die + 1) // 2)
    worth = _harm(fight, me, attack, projectiles, target)
    # A costly technique is wasted on one who is nearly out, unless it is a volley that can split.
    if is_a_team_fight(fight) and projectiles == 1:
        worth = min(worth, max(TENTHS, health_left(fight, target)) * _OVERKILL // 100)
    return Candidate(action._replace(target=chosen), _less_drain(worth, drain))


@out_of_line
def _weigh_area(fight: Fight, me: Fighter, item: int, closer: int) -> Candidate:
    action, technique = Action(Verb.USE, item), me.sheet.techniques[item]
    if cost_refusal(fight, me, action):
        return Candidate(action, 0)
    attack = with_roll(me, technique, (fight.rules.technique_die + 1) // 2)
    worths = [0 for _ in fight.fighters]
    for other in fight.fighters:
        if is_affected(fight, me, technique, other):
            harm = max(HOPELESS, _harm(fight, me, attack, technique.projectiles, other))
            worths[other.id] = -harm if other.side == me.side else harm
    best = best_placed(fight, me, item, worths, closer)
    if best.worth <= HOPELESS:
        return best
    return Candidate(best.action, _less_drain(best.worth, technique.drain))


def with_roll(me: Fighter, technique: Technique, roll: int) -> Attack:
    """One projectile of a technique, if its die shows this."""
    attack = listed(me, technique)
    return attack._replace(damage=attack.damage + roll, speed=attack.speed + roll)


def _harm(fight: Fight, me: Fighter, attack: Attack, projectiles: int, target: Fighter) -> int:
    """The mean damage of so many projectiles, and half of what their effect is worth."""
    worth = effect_worth(fight, attack.effect, me, target, attack.damage * TENTHS) // 2
    for projectile in range(projectiles):
        worth += mean_damage(fight.rules, attack, target, projectile)
    return worth


def _less_drain(worth: int, drain: int) -> int:
    least = HOPELESS + 1 if worth > 0 else HOPELESS  # any harm beats none, whatever it drains
    return max(least, worth - drain * DRAIN_WORTH)


def _victim(fight: Fight, me: Fighter, reach: int, closer: int, focus: int) -> int:
    """The most urgent enemy once the waiting attacks have landed, unless those should fell them."""
    usual = best_target(fight, me, Aim.ENEMY, reach, focus, closer)
    if usual == NOBODY or focus != NOBODY or not fight.fighters[usual].waiting:
        return usual
    if usual == focus_of(fight, me) and health_left(fight, fight.fighters[usual]) > 0:
        return usual
    return most_urgent_left(fight, me, reach, closer, usual)


@out_of_line
def most_urgent_left(fight: Fight, me: Fighter, reach: int, closer: int, otherwise: int) -> int:
    """The most urgent enemy in reach, among those who should survive the waiting attacks.

    Whoever already has a share of the volley that is being split is passed over.
    """
    best, most = otherwise, -1
    for other in fight.fighters:
        if me.can_fight(other) and could_reach(me, other, reach, closer):
            left = health_left(fight, other)
            if left > 0 and other.aimed_at == 0 and urgency(other, left) > most:
                best, most = other.id, urgency(other, left)
    return best


def health_left(fight: Fight, me: Fighter) -> int:
    """The health that a fighter should have after dodging what waits, in tenths."""
    left = me.health * TENTHS
    for dodges_made, attack in enumerate(me.waiting):
        left -= mean_damage(fight.rules, attack, me, dodges_made)
    return left


def harm_a_round(fight: Fight, me: Fighter, target: Fighter) -> int:
    """What a turn's best attacks would do to the target, in tenths, and what a healer can undo."""
    healing = max((_healing(me, technique) for technique in me.sheet.techniques), default=0)
    return (
        best_attack(fight, me, ANYWHERE, target.id).worth * me.stats[Stat.ATTACKS]
        + healing * TENTHS
    )


def _healing(me: Fighter, technique: Technique) -> int:
    effect, healing = technique.effect, technique.heal.value(me.stats)
    return healing + (max(0, effect.tick) * turns_ahead(effect) if effect else 0)
