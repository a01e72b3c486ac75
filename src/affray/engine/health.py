"""Health and pools. Every change to either goes through here, and says where it came from."""

from affray.compiler_hints import out_of_line
from affray.engine.actions import NOBODY
from affray.engine.events import Event, Facts, Own, OwnHealth, Withheld
from affray.engine.fighter import Fighter, Pool
from affray.engine.state import AnyFight
from affray.engine.system import Fate


class Because(Event):
    """A cause for `hurt` or `heal` that is only a name, such as `Because("a fall")`."""

    what: str

    def sentence(self) -> str:
        return self.what


class Hurt(Event):
    who: Fighter
    amount: int
    cause: Event
    before: OwnHealth
    after: OwnHealth
    source: int = NOBODY  # an id, as a line that held the fighter would be hidden with them

    def facts(self) -> Facts:
        change = abs(self.after - self.before)
        # What was really lost or gained may be less than the amount, and then shows the health.
        is_secret = isinstance(self.before, Withheld)
        data = {"before": self.before, "after": self.after, "rolled": self.amount}
        return Facts(self.source, self.who.id, None if is_secret else change, data)

    def sentence(self) -> str:
        return (
            f"{self.who.name} takes {self.amount}: {self.cause.sentence()}. "
            f"{self.before} → {self.after} HP."
        )


class Healed(Hurt):
    def sentence(self) -> str:
        gained = self.after - self.before
        if isinstance(self.before, Withheld):  # the gain could show how much health was missing
            amount = f"up to {self.amount}"
        else:
            amount = f"{self.amount}" if gained == self.amount else f"{gained} of {self.amount}"
        return (
            f"{self.who.name} heals {amount}: {self.cause.sentence()}. "
            f"{self.before} → {self.after} HP."
        )


class MaximumChanged(Event):
    who: Fighter
    health: OwnHealth
    maximum: OwnHealth

    def sentence(self) -> str:
        return f"{self.who.name} is now on {self.health} of {self.maximum} HP."


class Fell(Event):
    who: Fighter

    def sentence(self) -> str:
        return f"{self.who.name} is out."


class WentDown(Event):
    who: Fighter

    def sentence(self) -> str:
        return f"{self.who.name} is down."


class Rose(Event):
    who: Fighter

    def sentence(self) -> str:
        return f"{self.who.name} is up again."


class Paid(Event):
    who: Fighter
    amount: int
    pool: str
    before: Own
    after: Own

    def sentence(self) -> str:
        pool = self.pool.replace("_", " ")
        return f"{self.who.name} pays {self.amount} {pool}: {self.before} → {self.after}."


def hurt(fight: AnyFight, me: Fighter, amount: int, source: Fighter, cause: Event) -> None:
    """Take health from `me`, who falls if none is left. A negative amount counts as 0.

    `source` is credited with the damage, and the sentence of `cause` explains it. This may end the
    fight, so check `fight.over` before resolving more.
    """
    amount = max(0, amount)
    lost = min(amount, me.health)
    fight.note(Hurt(me, amount, cause, me.health, me.health - lost, source.id))
    me.health -= lost
    me.taken += lost
    if source.id != me.id:
        source.dealt += lost
    if me.health == 0:
        fall(fight, me, amount - lost)


def heal(
    fight: AnyFight, me: Fighter, amount: int, cause: Event, source: Fighter | None = None
) -> None:
    """Give health back, up to the maximum. `cause` explains it, and `source` is the healer, if any.

    A negative amount counts as 0. A fighter who is down gets up. Does nothing for one who is out.
    """
    if me.takes_part:
        amount = max(0, amount)
        after = min(me.health + amount, me.max_health)
        fight.note(Healed(me, amount, cause, me.health, after, source.id if source else NOBODY))
        me.health = after
        if me.is_down and after:
            rise(fight, me)


def set_max_health(fight: AnyFight, me: Fighter, maximum: int) -> None:
    """Set a fighter's maximum health, which is at least 1. Call it from `derive`.

    The first call gives full health. After that, damage taken stays taken, so a lower maximum can
    knock the fighter out.
    """
    before, me.max_health = me.max_health, max(1, maximum + me.extra_health)
    if me.max_health == before or me.has_fallen:
        me.health = min(me.health, me.max_health)
        return
    me.health = max(0, me.health + me.max_health - before)
    if before and me.standing:
        fight.note(MaximumChanged(me, me.health, me.max_health))
    if me.health == 0:
        fall(fight, me, 0)


@out_of_line
def fall(fight: AnyFight, me: Fighter, excess: int) -> None:
    """Put a standing fighter who has no health left down or out, as the game's `fate` says."""
    if me.standing and not fight.over:
        fate = fight.system.fate(fight, me, excess)
        if fate == Fate.OUT:
            knock_out(fight, me)
            return
        me.standing, me.is_down, me.holds_side = False, True, fate == Fate.DOWN_BUT_HOLDING
        fight.note(WentDown(me))
        fight.system.fell(fight, me)
        fight.conclude(fight.system.winner(fight))


@out_of_line
def rise(fight: AnyFight, me: Fighter) -> None:
    """Have a fighter who is down, and has health again, stand up."""
    me.standing, me.is_down, me.holds_side = True, False, False
    me.has_risen = True
    fight.note(Rose(me))
    fight.system.rose(fight, me)


@out_of_line
def knock_out(fight: AnyFight, me: Fighter) -> None:
    """Put a fighter out of the fight, whatever their health. This may end the fight.

    It calls the system's `leave` and then its `winner`. Does nothing if the fighter is already out
    or the fight is over.
    """
    if me.takes_part and not fight.over:
        fight.note(Fell(me))
        if me.standing:
            me.standing = False
            fight.system.fell(fight, me)
        take_out(fight, me)


def take_out(fight: AnyFight, me: Fighter) -> None:
    """Take a fighter out of the fight without a word, and without their having fallen."""
    me.standing = me.is_down = me.holds_side = me.in_reserve = False
    fight.system.leave(fight, me)
    fight.conclude(fight.system.winner(fight))


def cannot_pay(me: Fighter, pool: Pool, amount: int, what: str) -> str:
    """Return why the pool cannot pay for `what`, such as "a spell"; or "" if it can."""
    if amount > pool.left:
        return f"{what} needs {amount} {pool.name}; {me.name} has {pool.left}"
    return ""


def pay(fight: AnyFight, me: Fighter, pool: Pool, amount: int) -> None:
    """Take an amount from a pool, and narrate it unless it is 0.

    It does not check that there is enough: ask `cannot_pay` in the system's `refusal`.
    """
    if amount:
        fight.note(Paid(me, amount, pool.name, pool.left, pool.left - amount))
        pool.left -= amount
