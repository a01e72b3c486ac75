"""The sentences that show a formula being worked out, with its values and dice filled in."""

from collections.abc import Collection
from copy import copy
from dataclasses import InitVar, field
from typing import Self

from affray.engine import Event
from affray.engine.events import Facts
from affray.systems.custom.language.book import NONE, Step
from affray.systems.custom.language.leaves import Leaf, Who
from affray.systems.custom.runtime.evaluator import Reader
from affray.systems.custom.runtime.rolls import Thrown
from affray.systems.custom.runtime.state import Fight, Fighter
from affray.systems.custom.runtime.working import CONDITIONS, Piece, Pieces, Writer, joined


class Filled(Event):
    """A formula with its values filled in, as things stand when it is made.

    It takes the `Thrown` events off the end of the log, to show their dice in their places.
    """

    reader: InitVar[Reader]
    at: int  # a formula, or in some subclasses a step

    pieces: tuple[Piece, ...] = field(init=False, default=())
    title: str = field(init=False, default="")
    is_chancy: bool = field(init=False, default=False)  # whether any of it comes of dice
    is_news: bool = field(init=False, default=False)  # whether it comes of earlier dice alone
    rolls: tuple[int, ...] = field(init=False, default=())
    fighters: tuple[Fighter, ...] = field(init=False, default=())  # whom it would give away

    def __post_init__(self, reader: Reader) -> None:
        log, writer = reader.fight.log, Writer(reader)
        if log is not None and self.at != NONE:
            while log and isinstance(log[-1], Thrown):
                writer.thrown.insert(0, log.pop())
            self.rolls = tuple(each.result for each in writer.thrown)
            self.fighters = reader.me, reader.target
            self.pieces = tuple(self._write(writer))

    def _write(self, writer: Writer) -> Pieces:
        self.title = writer.reader.fight.rules.book.formulas[self.at].title
        is_worked_out = writer.nodes[self.at].op not in (*CONDITIONS, Leaf.VALUE)
        self.is_chancy = writer.is_chancy(self.at) and is_worked_out
        self.is_news = self.is_chancy and not writer.reader.fight.rules.book.has_dice[self.at]
        return writer.working(self.at)

    def sentence(self) -> str:
        return joined(self.pieces)

    def withholding(self, hidden: Collection[int]) -> Self:
        event = copy(self)
        event.pieces = tuple(
            piece if piece.owners.isdisjoint(hidden) else Piece(piece.veiled)
            for piece in self.pieces
        )
        return event

    def revealed_fighters(self) -> set[int]:
        return {id for piece in self.pieces for id in piece.owners}


class Totalled(Filled):
    """A formula's working, and then its result."""

    def _write(self, writer: Writer) -> Pieces:
        super()._write(writer)
        return writer.total(self.at)


class Ticked(Filled):
    """The cause of what an effect's tick gives or takes."""

    def sentence(self) -> str:
        return f"{self.title}, {super().sentence().removeprefix('-')}"


class SetTo(Filled):
    """The cause of a change of health that `set` makes."""

    def sentence(self) -> str:
        return f"health is set to {super().sentence()}"


class Said(Filled):
    """A `say` sentence, with its blanks filled in."""

    def _write(self, writer: Writer) -> Pieces:
        reader, saying = writer.reader, writer.reader.fight.rules.book.sayings[self.at]
        pieces, end = [], 0
        for blank in saying.blanks:
            pieces.append(Piece(saying.text[end : blank.start]))
            if blank.formula != NONE:
                pieces.append(writer.value(blank.formula, "{value}"))
            else:
                is_an_item = blank.whose >= Who.ITEM
                named = reader.record(blank.whose) if is_an_item else reader.fighter(blank.whose)
                pieces.append(Piece(named.name))
            end = blank.end
        return [*pieces, Piece(saying.text[end:])]

    def sentence(self) -> str:
        return "".join(piece.text for piece in self.pieces)


class OutcomeChosen(Filled):
    """An outcome happens, because its condition holds or the one before it did not.

    If that is about the roll that was told just before, it takes in that roll's line.
    """

    roll: "Worked | None" = field(init=False, default=None)
    roll_name: str = field(init=False, default="")  # of the deciding roll, wherever that was told

    @property
    def kind(self) -> str:
        """The public kind, which is no name for the class, as the engine has an `Outcome`."""
        return "outcome"

    def _write(self, writer: Writer) -> Pieces:
        book = writer.reader.fight.rules.book
        step: Step = book.steps[self.at]
        saying, decider = book.sayings[self.at], step.more if step.formula == NONE else step.formula
        self.is_chancy = decider != NONE and writer.is_chancy(decider)
        self.title = saying.text or ("no effect" if saying.is_none_of_them else "")
        self.is_detail = not (saying.text or self.is_chancy)
        if saying.table != NONE:
            reason = [*writer.total(saying.table), Piece(f", on {saying.row}" * bool(saying.row))]
        else:
            reason = [] if decider == NONE else writer.reason(decider)
        last, self.roll_name = last_told(writer.reader.fight), reason[0].roll if reason else ""
        if type(last) is Worked and reason and self.roll_name == last.working.title:
            if not self.is_detail:
                self.roll, reason = last, reason[1:]
                untell(writer.reader.fight, last)
        return reason

    def sentence(self) -> str:
        reason = joined(self.pieces)
        if self.roll is None:
            return f"{_capital(': '.join(filter(None, [self.title, reason])) or 'so')}."
        reason = "" if reason == f" is {self.roll.result:d}" else reason
        told = f"{self.roll.sentence().removesuffix('.')}{', which' * reason.startswith(' is ')}"
        return f"{told}{reason}. {_capital(self.title)}.".removesuffix(" .")

    def withholding(self, hidden: Collection[int]) -> Self:
        event = super().withholding(hidden)
        event.roll = self.roll and self.roll.withholding(hidden)
        return event

    def revealed_fighters(self) -> set[int]:
        return super().revealed_fighters() | (self.roll.revealed_fighters() if self.roll else set())

    def facts(self) -> Facts:
        amount = self.pieces[0].number if self.pieces else None
        amount = self.roll.facts().amount if self.roll else amount
        data = {"name": self.title, "roll": self.roll_name}
        return Facts(self.fighters[0].id, self.fighters[1].id, amount, data)


class Worked(Event):
    """A formula was worked out, such as a named roll or initiative."""

    who: Fighter
    working: Totalled
    result: int

    def __post_init__(self) -> None:
        self.is_detail = not (self.working.rolls or self.working.is_news)

    def sentence(self) -> str:
        return f"{self.who.name}'s {self.working.title}: {self.working.sentence()}."

    def facts(self) -> Facts:
        amount = None if "?" in self.working.sentence() else self.result
        return super().facts()._replace(amount=amount, data={"name": self.working.title})


class Changed(Worked):
    """A trigger or a block gave a new value to something that is under way."""

    def __post_init__(self) -> None:
        pass

    def sentence(self) -> str:
        return f"The {self.working.title} becomes {self.working.sentence()}."


class Gave(Worked):
    """A routine gave its result."""

    def __post_init__(self) -> None:
        self.is_detail = not self.working.rolls


class Soaked(Worked):
    """The game's `damage.taken` changed the amount, or rolled dice."""

    def __post_init__(self) -> None:
        pass

    @property
    def kind(self) -> str:
        return "worked"


def last_told(fight: Fight) -> Event | None:
    return next((event for event in reversed(fight.log or ()) if not event.is_detail), None)


def untell(fight: Fight, event: Event) -> None:
    """Take an event out of the log, as a later one tells it."""
    log = fight.log or []
    del log[next(index for index in reversed(range(len(log))) if log[index] is event)]


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
