"""A custom game's sentences about what fighters do and suffer."""

from dataclasses import InitVar, field

from affray.engine import NOBODY, Action, Event, Own, cell_of
from affray.engine.events import Facts, Withheld
from affray.engine.health import Paid
from affray.engine.space.cells import cell_name
from affray.systems.custom.language.book import NONE, Slot, Step
from affray.systems.custom.language.declaration import Refill
from affray.systems.custom.runtime.formula_events import (
    Changed,
    Filled,
    OutcomeChosen,
    Soaked,
    last_told,
    untell,
)
from affray.systems.custom.runtime.state import Fight, Fighter


class Used(Event):
    """A fighter uses an action."""

    who: Fighter
    target: Fighter | None  # None if it is aimed at a cell, or at nobody
    name: str
    item: str
    action: InitVar[Action]
    at: str | None = field(init=False, default=None)  # the cell that it is aimed at

    def __post_init__(self, action: Action) -> None:
        self.at = cell_name(action.way) if cell_of(action.way) else None
        if self.at or action.target == NOBODY:
            self.target = None

    def sentence(self) -> str:
        on = f" at {self.at}" if self.at else ""
        if self.target and self.target is not self.who:
            on = f" on {self.target.name}"
        return f"{self.who.name} uses {self.name}{on}{_with(self.item)}."


class Reached(Event):
    """An action with several targets comes to the next of them. It is closed as a trigger is."""

    who: Fighter
    depth: int

    def sentence(self) -> str:
        return f"It falls on {self.who.name}."

    def facts(self) -> Facts:
        return Facts(NONE, self.who.id, None, {})


class Reacted(Event):
    """A fighter takes a reaction, or a trigger that asked."""

    who: Fighter
    name: str
    item: str

    def sentence(self) -> str:
        return f"{self.who.name} reacts with {self.name}{f' ({self.item})' if self.item else ''}."


class Triggered(Reacted):
    """A trigger fires by itself. `Closed` makes it a detail if nothing comes of it."""

    depth: int
    is_quiet: InitVar[bool]

    def __post_init__(self, is_quiet: bool) -> None:
        self.is_detail = is_quiet

    def sentence(self) -> str:
        return f"{self.who.name} triggers {self.name}{f' ({self.item})' if self.item else ''}."

    def facts(self) -> Facts:
        return super().facts()._replace(data={"name": self.name, "item": self.item})


class Closed(Event):
    """The end of a trigger's steps, or of those for one target."""

    fight: InitVar[Fight]

    def __post_init__(self, fight: Fight) -> None:
        self.is_detail = True
        for event in reversed(fight.log or ()):
            if isinstance(event, Triggered | Reached) and event.depth == len(fight.frames):
                event.is_detail = True
                return
            if not event.is_detail:
                return

    def sentence(self) -> str:
        return "That is done."


class PaidFromRefill(Paid):
    """A price from a pool that fills up by itself, which is only bookkeeping."""

    is_detail = True


class Dealt(Event):
    """Damage is dealt, before anything is taken off it."""

    who: Fighter
    target: Fighter
    amount: int
    working: Filled
    fight: InitVar[Fight]
    type_number: InitVar[int]  # as `Slot.DAMAGE_TYPE` holds it
    type: str = field(init=False, default="")

    def __post_init__(self, fight: Fight, type_number: int) -> None:
        self.type = fight.rules.book.words.get(type_number - 1, "")

    def sentence(self) -> str:
        what = f"{self.amount} {self.type} damage to {self.target.name}".replace("  ", " ", 1)
        is_plain = self.working.sentence() == str(self.amount)
        return f"{self.who.name} deals {what}{'' if is_plain else f': {self.working.sentence()}'}."


class Landed(Event):
    """The cause of a loss of health. It takes in the line before it, if that says the same."""

    fight: InitVar[Fight]
    working: Filled | None = field(init=False, default=None)
    has_parts: bool = field(init=False, default=False)
    type: str = field(init=False, default="")

    def __post_init__(self, fight: Fight) -> None:
        self.has_parts = bool(fight.values[Slot.MORE_PARTS])
        last = None if self.has_parts else last_told(fight)
        if isinstance(last, Dealt | Soaked) or (
            isinstance(last, Changed) and last.working.title == "amount"
        ):
            untell(fight, last)
            self.working, self.type = last.working, last.type if isinstance(last, Dealt) else ""

    def sentence(self) -> str:
        if self.working is None:
            return "all of that together" if self.has_parts else "what gets through"
        working = self.working.sentence().partition(" = ")[0]
        if working.isdecimal():
            return f"{working} {self.type} damage".replace("  ", " ")
        return f"{working}, as {self.type}" if self.type else working


class Absorbed(Event):
    """A pool takes damage in place of health."""

    who: Fighter
    pool: str
    amount: int
    before: Own
    after: Own

    def sentence(self) -> str:
        pool = self.pool.replace("_", " ")
        return f"{self.who.name}'s {pool} absorbs {self.amount}: {self.before} → {self.after}."


class Gained(Event):
    """A pool gains, or with an amount below 0 loses."""

    who: Fighter
    working: Filled
    before: Own
    after: Own
    fight: InitVar[Fight]
    step: InitVar[Step]
    asked: InitVar[int]  # what the step's formula came to
    pool: str = field(init=False, default="")
    has_no_size: bool = field(init=False, default=False)  # for anyone, which must be a mistake

    def __post_init__(self, fight: Fight, step: Step, asked: int) -> None:
        index = step.which
        self.pool = self.who.pools[index].name
        self.has_no_size = asked != 0 and not any(me.pools[index].size for me in fight.fighters)
        refills = fight.rules.book.pools[index].refill != Refill.NEVER
        is_news = (self.before != self.after and not refills) or self.has_no_size
        self.is_detail = not (is_news or self.working.rolls)

    def sentence(self) -> str:
        what = self._change() if self.working.is_chancy else self.working.title
        why = ", as the pool's size is 0" * self.has_no_size
        return f"{self.who.name}'s {what}: {self.before} → {self.after}{why}."

    def facts(self) -> Facts:
        data = {"pool": self.pool, "before": self.before, "after": self.after}
        change = None if isinstance(self.before, Withheld) else self.after - self.before
        return Facts(NONE, self.who.id, change, data)

    def _change(self) -> str:
        return f"{self.working.title} changes by {self.working.sentence()}"


class PoolSet(Gained):
    def _change(self) -> str:
        return f"{self.working.title} is set to {self.working.sentence()}"


class Unaffected(Event):
    """An effect does not take hold, as its bearer is immune."""

    who: Fighter
    name: str

    def sentence(self) -> str:
        return f"{self.who.name} is immune to {self.name}."


class Stopped(Event):
    """What was under way goes no further. An outcome's name, such as "parried", says so too."""

    who: Fighter
    fight: InitVar[Fight]

    def __post_init__(self, fight: Fight) -> None:
        self.is_detail = isinstance(last := last_told(fight), OutcomeChosen) and bool(last.title)

    def sentence(self) -> str:
        return f"{self.who.name} stops it."


class Intercepted(Event):
    who: Fighter
    target: Fighter

    def sentence(self) -> str:
        return f"{self.who.name} takes it in place of {self.target.name}."


class Shuffled(Event):
    deck: str

    def sentence(self) -> str:
        return f"The deck of {self.deck.replace('_', ' ')} is shuffled."


class NobodyCame(Event):
    who: Fighter

    def sentence(self) -> str:
        return f"{self.who.name} has nobody left in reserve to bring in."


class HasActions(Event):
    """A note in a fighter's status of how many actions are left."""

    who: Fighter
    left: Own

    def sentence(self) -> str:
        return f"{self.left} to spend"


class Unready(Event):
    """A note in a fighter's status of a cooldown that is running."""

    who: Fighter
    name: str
    turns: Own

    def sentence(self) -> str:
        return f"{self.name} ready in {self.turns}"


def _with(item: str) -> str:
    return f", with {item}" if item else ""
