"""A fight that a program drives, one command at a time."""

import copy
from collections.abc import Iterable
from typing import Self

from affray.dice.recorded import read_faces
from affray.encounter.encounter import Encounter
from affray.engine.actions import NOBODY, Action, Aim, Order
from affray.engine.copying import clone
from affray.engine.flow import act, advance, chooser
from affray.engine.judge import choices, refusal
from affray.engine.phrases import read_order, spell
from affray.engine.state import AnyFight
from affray.engine.tactics import choose, find_target, first_meant
from affray.errors import IllegalCommandError
from affray.referee.narration import Line, Status, begin_watched, dice_of, statuses, tell, winner_of
from affray.words import listing


class Fight:
    """A fight in memory. It prints nothing, stores nothing, and compiles nothing."""

    def __init__(self, encounter: Encounter, *, seed: int | None = None) -> None:
        self._encounter = encounter
        self._state = begin_watched(encounter, seed)
        _run_to_a_choice(self._state)
        self._events = tell(self._state)

    @property
    def chooser(self) -> str | None:
        """The name of whoever must choose now; None once the fight is over."""
        return None if self._state.over else chooser(self._state).name

    @property
    def choices(self) -> list[str]:
        """The legal commands. Where one takes an amount, others than those listed may be legal."""
        return [] if self._state.over else _spelt_choices(self._state)

    @property
    def winner(self) -> str | None:
        """The winning side; None while the fight is open, and for a draw."""
        return winner_of(self._encounter, self._state)

    @property
    def fighters(self) -> list[Status]:
        return statuses(self._encounter, self._state)

    @property
    def events(self) -> list[Line]:
        return list(self._events)

    def do(
        self, command: str | None = None, *, dice: str | Iterable[int | str] | None = None
    ) -> list[Line]:
        """Apply the chooser's command, or with none their tactics, and return what happened.

        `dice` are all the faces that it rolls, in order. A command that raises has changed nothing.
        """
        if self._state.over:
            raise IllegalCommandError("the fight is over")
        state = clone(self._state)
        with dice_of(state).exactly(None if dice is None else read_faces(dice)):
            if command is None:
                act(state, choose(state))
            else:
                act(state, _judged(state, read_order(state, chooser(state), command)))
            _run_to_a_choice(state)
        lines = tell(state)
        self._state = state
        self._events += lines
        return lines

    def copy(self) -> Self:
        """A fight that goes on apart from this one, with the same dice to come."""
        twin = copy.copy(self)
        twin._state, twin._events = clone(self._state), self.events
        return twin


def _judged(fight: AnyFight, order: Order) -> Action:
    me, action = chooser(fight), order.action
    if order.aim != Aim.NONE:
        target = find_target(fight, me, order)
        action = action._replace(
            target=first_meant(fight, me, order) if target == NOBODY else target
        )
    if reason := refusal(fight, me, action):
        raise IllegalCommandError(reason, f"{me.name} can {listing(_spelt_choices(fight), 'or')}.")
    return action


def _spelt_choices(fight: AnyFight) -> list[str]:
    return [spell(fight, chooser(fight), action) for action in choices(fight)]


def _run_to_a_choice(fight: AnyFight) -> None:
    """A turn ends by itself when only `end` is legal."""
    while advance(fight):
        only, *others = choices(fight)
        if others or spell(fight, chooser(fight), only) != "end":
            return
        act(fight, only)
