"""How a fight runs: who joins, then rounds and turns, stopping wherever someone must choose.

Every fight is driven by this loop:

    begin(fight)
    while advance(fight):
        act(fight, choose(fight))
"""

from affray import limits
from affray.engine.actions import NOBODY, Action, Tactics
from affray.engine.effects import (
    effects_at_round_end,
    effects_at_turn_end,
    effects_at_turn_start,
    rederive,
)
from affray.engine.events import Event
from affray.engine.fighter import Fighter, Pool
from affray.engine.sheet import Sheet
from affray.engine.state import AnyFight, Clock
from affray.engine.system import DRAW, PAUSED
from affray.errors import AffrayError

WALLED_OFF = "no path and no line of sight leads from one side to another"


class RoundBegan(Event):
    number: int

    def sentence(self) -> str:
        return f"Round {self.number}"


class TurnBegan(Event):
    who: Fighter

    heads_a_turn = True

    def sentence(self) -> str:
        return f"{self.who.name}'s turn"


class TurnLost(Event):
    who: Fighter

    def sentence(self) -> str:
        return f"{self.who.name} loses the turn."


class MustAnswer(Event):
    """A question for a defender. `attack` is what the attacker used."""

    who: Fighter
    attacker: Fighter
    attack: str

    def sentence(self) -> str:
        return f"{self.who.name} must answer {self.attacker.name}'s {self.attack}."


class Summoned(Event):
    who: Fighter

    def sentence(self) -> str:
        return f"{self.who.name} joins the fight."


def enlist(fight: AnyFight, sheet: Sheet, side: int, tactics: Tactics) -> Fighter:
    """Add and return a fighter at full strength, who has no place in the turn order yet.

    `begin` gives one to those who start the fight. For a latecomer, call `system.join`.
    """
    me = fight.system.enlist(sheet, fight.rules)
    me.id, me.name, me.side, me.tactics = len(fight.fighters), sheet.name, side, tactics
    me.ground, me.position = (
        fight.ground,
        max(fight.line_start, min(sheet.position, fight.line_end)),
    )
    me.base += (0,) * (len(fight.stats) - len(me.base))
    me.stats = list(me.base)
    me.pools = [Pool(name) for name in fight.system.pools]
    me.standing = not me.in_reserve
    fight.fighters.append(me)
    rederive(fight, me)
    return me


def summon(fight: AnyFight, me: Fighter, position: int) -> None:
    """Bring a fighter who is in reserve into the fight, and give them a place in the turn order.

    Compiled rules cannot make a new fighter, so all who may be summoned are enlisted at the start.
    """
    me.in_reserve, me.standing, me.position = (
        False,
        True,
        fight.ground.room_near(fight, me, position),
    )
    fight.note(Summoned(me))
    fight.system.join(fight, me)


def forget_scores(fight: AnyFight) -> None:
    """Forget what seated everyone, so that more fights count as alike, if nobody can yet join."""
    for me in fight.fighters:
        if me.in_reserve:
            return
    fight.order.expect_no_latecomers()


def begin(fight: AnyFight) -> None:
    """Put the fighters in the turn order, unless the fight is taken up midway."""
    if fight.round == 0 and not fight.over:
        starters = [me.id for me in fight.fighters if me.takes_part]  # one may summon another
        for id in starters:
            fight.system.join(fight, fight.fighters[id])
        if fight.first_side != NOBODY:
            fight.order.lead_with(fight, fight.first_side)


def advance(fight: AnyFight) -> bool:
    """Run on to the next choice, if the fight is not at one. False once it is over."""
    while not fight.over:
        if fight.system.go_on(fight):
            return True
        if fight.over:
            break
        if fight.turn != NOBODY:
            me = fight.fighters[fight.turn]
            if me.standing and not (fight.turn_ended or fight.is_winding_up):
                return True
            if not _end_turn(fight, me) or fight.system.go_on(fight):
                return True
        if not fight.over:
            _begin_turn(fight)
    return False


def chooser(fight: AnyFight) -> Fighter:
    """The fighter who must choose now, which may be a defender in someone else's turn."""
    me: Fighter = fight.fighters[fight.system.chooser(fight)]
    return me


def act(fight: AnyFight, action: Action) -> None:
    """Apply the chooser's action, which must be legal. Raises AffrayError if a turn never ends."""
    me = chooser(fight)
    fight.choices_made += 1
    if fight.choices_made > limits.CHOICES_A_TURN:
        raise AffrayError(
            f"{me.name}'s turn has gone past the limit of {limits.CHOICES_A_TURN:,} choices",
            "Look for tactics that repeat a free action, or for that many attacks to answer.",
        )
    fight.system.apply(fight, me, action)


def put_off_turn(fight: AnyFight) -> None:
    """Hand back a turn in which nothing has been chosen yet, to be begun again later."""
    me = fight.fighters[fight.turn]
    for index, timed in enumerate(fight.effects):
        if timed.watched == me.id and timed.clock == Clock.TURNS:
            fight.effects[index] = timed._replace(left=timed.left + 1)
    fight.order.put_back(fight, me)
    fight.turn = NOBODY


def _begin_turn(fight: AnyFight) -> None:
    turn = fight.order.next_turn(fight) if fight.round and not fight.is_winding_up else NOBODY
    if turn == NOBODY:
        _next_round(fight)
        return
    me = fight.fighters[turn]
    fight.turn, fight.turn_ended, fight.choices_made = turn, False, 0
    fight.note(TurnBegan(me))
    stunned = effects_at_turn_start(fight, me) if fight.effects else False
    if me.takes_part:
        fight.system.begin_turn(fight, me)
        if stunned:
            if me.standing:
                fight.note(TurnLost(me))
            fight.end_turn()


def _end_turn(fight: AnyFight, me: Fighter) -> bool:
    """False if the turn cannot end until someone has answered a question."""
    if me.takes_part and not fight.is_winding_up:
        fight.system.end_turn(fight, me)
        if fight.system.go_on(fight):
            fight.is_winding_up = True
            return False
    fight.is_winding_up = False
    if fight.effects:
        effects_at_turn_end(fight, me)
    fight.turn = NOBODY
    return True


def is_walled_off(fight: AnyFight) -> bool:
    """Whether walls part the sides for good, and no effect is left that could still decide it."""
    return fight.ground.keeps_sides_apart(fight) and not any(it.effect.tick for it in fight.effects)


def _next_round(fight: AnyFight) -> None:
    if fight.round and not fight.over:
        if not fight.is_winding_up:
            fight.system.end_round(fight)
            if fight.system.go_on(fight):
                fight.is_winding_up = True
                return
        fight.is_winding_up = False
        if fight.effects:
            effects_at_round_end(fight)
    if fight.over:
        return
    if fight.round >= fight.rules.max_rounds or is_walled_off(fight):
        fight.conclude(DRAW)
    elif fight.stop_after and fight.round == fight.stop_after:
        fight.result = PAUSED
    else:
        fight.round += 1
        fight.note(RoundBegan(fight.round))
        fight.order.begin_round(fight)
        fight.system.begin_round(fight)
