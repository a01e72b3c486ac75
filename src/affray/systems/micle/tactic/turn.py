"""The next step of a turn: answer, take any free technique, close in, and use the best attack."""

from affray.compiler_hints import out_of_line
from affray.engine import ANYWHERE, NOBODY, Action, Aim, approach, gap_to, nearest_enemy
from affray.engine.tactic_scores import HOPELESS, Candidate, best_plan
from affray.engine.teamwork import enemy_to_close_on, is_a_team_fight, urgency
from affray.systems.micle.commands import Verb
from affray.systems.micle.rules import aim, is_mobile, reach_of, refusal, stride
from affray.systems.micle.sheet import Drain, Kind, Stat
from affray.systems.micle.state import Fight, Fighter
from affray.systems.micle.tactic.answers import best_answer
from affray.systems.micle.tactic.attacks import best_attack, health_left
from affray.systems.micle.tactic.forms import drop_or_end
from affray.systems.micle.tactic.support import best_free_use, best_use
from affray.systems.micle.tactic.volleys import next_share, share_of
from affray.systems.micle.volleys import has_reason_to_split


def tactic(fight: Fight, me: Fighter) -> Action:
    if me.waiting:
        return Action(Verb.DODGE_ALL) if fight.used.dodges_all else best_answer(fight, me)
    if fight.used.unaimed:
        return next_share(fight, me)
    if me.sheet.has_free_steps and not fight.used.free_uses:
        free = best_free_use(fight, me)
        if free.worth > 0:
            return free.action
    focus = _enemy_to_close_on(fight, me) if is_a_team_fight(fight) else NOBODY
    action = best_plan(fight, me, _plan, focus).action
    if action.verb == Verb.USE and me.sheet.techniques[action.item].can_split:
        return share_of(fight, me, action) if has_reason_to_split(fight, me) else action
    return drop_or_end(fight, me) if action.verb == Verb.END and me.sheet.has_free_steps else action


@out_of_line
def _enemy_to_close_on(fight: Fight, me: Fighter) -> int:
    """Whom to walk toward. One who can hit anyone from where they stand needs nobody."""
    attack = best_attack(fight, me, ANYWHERE, NOBODY).action
    if attack.verb == Verb.END or reach_of(me, attack) >= ANYWHERE:
        return NOBODY
    return enemy_to_close_on(fight, me, reach_of(me, attack), _urgency)


def _urgency(fight: Fight, me: Fighter, foe: Fighter, gap: int, side: int) -> int:
    """The moves that come before the next attack are free. A foe who is doomed can be left."""
    pace, left = me.stats[Stat.MOVEMENT], health_left(fight, foe)
    moves = int(fight.used.moves < me.stats[Stat.MOVES])
    moves += fight.used.attacks >= me.stats[Stat.ATTACKS]
    return urgency(foe, left, side * (gap - moves * pace), pace) if left > 0 else 0


@out_of_line
def _plan(fight: Fight, me: Fighter, focus: int) -> Candidate:
    """The next step toward the best use of the turn's attack."""
    best = wished = best_use(fight, me, 0, focus)
    foe = fight.fighters[nearest_enemy(fight, me) if focus == NOBODY else focus]
    gap = gap_to(me, foe, 0)
    if gap > 0 and is_mobile(me):
        wished = best_use(fight, me, gap, focus)
    if wished.worth > best.worth:
        step = _approach(fight, me, wished.action)
        if focus != NOBODY and fight.used.attacks < me.stats[Stat.ATTACKS]:
            near = best_use(fight, me, 0, NOBODY)
            is_far = gap_to(me, foe, reach_of(me, wished.action)) > step.amount
            if is_far and near.action.target != focus and near.worth > max(HOPELESS, best.worth):
                return Candidate(near.action, wished.worth)  # a blow in passing
        if step.verb != Verb.END or _would_waste(fight, me, best, wished.action):
            return Candidate(step, wished.worth)
    if fight.used.attacks < me.stats[Stat.ATTACKS]:
        return Candidate(best.action, wished.worth)
    is_shooting = fight.ground.is_a_map and wished.worth <= best.worth and best.worth > HOPELESS
    last = _keep_away(fight, me, foe, best.action) if is_shooting else Action(Verb.END)
    return Candidate(last, wished.worth)


@out_of_line
def _keep_away(fight: Fight, me: Fighter, foe: Fighter, attack: Action) -> Action:
    """Walk out of the reach of the foe's best attack, if one's own still reaches from there."""
    reach = reach_of(me, attack)
    if reach == 0 or refusal(fight, me, Action(Verb.MOVE)):
        return Action(Verb.END)
    threat = reach_of(foe, best_use(fight, foe, ANYWHERE, me.id).action)
    danger = max(threat, fight.ground.shortest_move()) + foe.stats[Stat.MOVEMENT]
    step = fight.ground.retreat(fight, me, foe, reach, me.stats[Stat.MOVEMENT], danger)
    return step.by(Action(Verb.MOVE)) if step.length else Action(Verb.END)


def _would_waste(fight: Fight, me: Fighter, shot: Candidate, wished: Action) -> bool:
    """Whether a shot on the way does nothing, or burns what the real attack will need."""
    if shot.worth <= HOPELESS:
        return True
    if wished.verb != Verb.USE or shot.action.verb != Verb.BLAST:
        return False
    technique = me.sheet.techniques[wished.item]
    spare = me.pools[technique.pool].left - technique.drain
    return technique.pool == Drain.ENERGY and spare < fight.rules.basic_drain


def _approach(fight: Fight, me: Fighter, attack: Action) -> Action:
    """Come just within the attack's reach. Walk, unless a technique gets closer."""
    best, gained = Action(Verb.END), 0
    if aim(me, attack) != Aim.ENEMY:
        return best
    target, reach = fight.fighters[attack.target], reach_of(me, attack)
    for item in range(-1, len(me.sheet.techniques)):  # a walk, then each technique
        if item >= 0 and me.sheet.techniques[item].kind != Kind.MOVEMENT:
            continue
        action = Action(Verb.MOVE if item < 0 else Verb.DASH, max(0, item), attack.target)
        if stride(me, action) > gained and not refusal(fight, me, action):
            step = approach(fight, me, target, reach, stride(me, action))
            if step.length > gained:
                best, gained = step.by(action), step.length
    return best
