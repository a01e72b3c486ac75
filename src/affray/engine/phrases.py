"""From typed words to orders, and from actions back to words."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from affray import limits
from affray.engine.actions import NOBODY, Action, Aim, Order, Pick, Way
from affray.engine.commands import Amount, Command, Direction, Item, Part, Target
from affray.engine.fighter import Fighter
from affray.engine.state import AnyFight
from affray.errors import AmbiguousCommandError, InvalidCommandError
from affray.words import fold, listing, quoted, suggest

T = TypeVar("T")

_PICKS = {str(pick): pick for pick in Pick if pick != Pick.USUAL}
_WAYS = {"toward": Way.TOWARD, "towards": Way.TOWARD, "away": Way.AWAY, "away from": Way.AWAY}


def spell(fight: AnyFight, me: Fighter, action: Action, pick: Pick = Pick.USUAL) -> str:
    """The command that gives this action."""
    command = next(each for each in fight.system.commands if each.verb == action.verb)
    words = [command.word]
    for part in command.parts:
        match part:
            case str():
                words.append(part)
            case Item():
                words += [name for name, item in part.names(me).items() if item == action.item]
            case Target() if action.target != NOBODY:
                words.append(fight.fighters[action.target].name)
            case Target() if pick != Pick.USUAL:
                words.append(str(pick))
            case Direction():
                words.append(str(Way(action.way)))
            case Amount() if getattr(action, part.fills):
                words.append(f"{part.word} {getattr(action, part.fills)}".strip())
    return " ".join(words)


def read_order(fight: AnyFight, me: Fighter, text: str, unseen: Collection[int] = ()) -> Order:
    """Read a command of this fighter's. Any word may be cut short, and a whole one beats that.

    The `unseen` fighters cannot be named, and no message names them.
    """
    if len(text) > limits.COMMAND_LENGTH:
        raise InvalidCommandError(
            f"the command is past the limit of {limits.COMMAND_LENGTH:,} characters", "Shorten it."
        )
    names = {other.name: other.id for other in fight.fighters if other.id not in unseen}
    reader = _Reader(fight, me, names, text.split())
    readings = list(reader.readings())
    if not readings:
        raise reader.error()
    closest = min(reading.cuts for reading in readings)
    orders = list(dict.fromkeys(each.order for each in readings if each.cuts == closest))
    if len(orders) > 1:
        meanings = listing((f"'{spell(fight, me, o.action, o.pick)}'" for o in orders), "or")
        raise AmbiguousCommandError(f"{quoted(text)} could be {meanings}", "Write it in full.")
    order = replace(orders[0], aim=fight.system.aim(me, orders[0].action))
    if order.aim == Aim.NONE and (order.action.target != NOBODY or order.pick != Pick.USUAL):
        bare = order.action._replace(target=NOBODY)
        if order.action.target != me.id and order.pick != Pick.SELF:
            raise InvalidCommandError(
                f"'{spell(fight, me, bare)}' takes no target", "Leave it out."
            )
        return Order(bare)
    return order


class _Reading(NamedTuple):
    order: Order
    at: int  # the next word to read
    cuts: tuple[bool, ...]  # for each name read, whether it was cut short

    def filled(self, at: int, cut: bool, **parts: int) -> "_Reading":
        order = replace(self.order, action=self.order.action._replace(**parts))
        return _Reading(order, at, (*self.cuts, cut))


class _Miss(NamedTuple):
    at: int
    problem: str
    known: Sequence[str]
    command: Command | None


@dataclass
class _Reader:
    """Tries every way to cut the words into a command's parts, as names may have spaces."""

    fight: AnyFight
    me: Fighter
    fighters: Mapping[str, int]
    words: list[str]
    misses: list[_Miss] = field(default_factory=list)

    def readings(self) -> Iterator[_Reading]:
        commands = self.fight.system.commands
        self.misses.append(_Miss(0, "there is no command", [c.word for c in commands], None))
        for command in commands:
            for _, at, cut in self._names({command.word: None}, 0):
                start = _Reading(Order(Action(command.verb)), at, (cut,))
                yield from self._rest(command, command.parts, start)

    def error(self) -> InvalidCommandError:
        """Why the reading that got furthest failed."""
        furthest = [miss for miss in self.misses if miss.at == max(m.at for m in self.misses)]
        miss = furthest[0]
        rest = " ".join(self.words[miss.at :])
        if miss.command is None:
            word = self.words[0] if self.words else ""
            return InvalidCommandError(f"{miss.problem} {quoted(word)}", suggest(word, miss.known))
        usage = f"Write: {miss.command.usage}"
        known = [name for each in furthest for name in each.known]
        if not rest:
            options = f"Choose from {listing(known, 'or')}. " if known else ""
            return InvalidCommandError(f"'{' '.join(self.words)}' is not complete", options + usage)
        return InvalidCommandError(f"{miss.problem} {quoted(rest)}", suggest(rest, known) or usage)

    def _rest(self, command: Command, parts: Sequence[Part], now: _Reading) -> Iterator[_Reading]:
        if parts:
            for further in self._part(command, parts[0], now):
                yield from self._rest(command, parts[1:], further)
        elif now.at == len(self.words):
            yield now
        else:
            self.misses.append(_Miss(now.at, f"'{command.word}' has no use for", [], command))

    def _part(self, command: Command, part: Part, now: _Reading) -> Iterator[_Reading]:
        def expect(problem: str, names: Mapping[str, T]) -> Iterator[tuple[T, int, bool]]:
            self.misses.append(_Miss(now.at, problem, list(names), command))
            return self._names(names, now.at)

        match part:
            case str():
                for _, at, cut in expect(f"'{command.word}' has no use for", {part: None}):
                    yield now.filled(at, cut)
            case Item():
                problem = f"{self.me.name} has no {part.noun} called"
                items = part.names(self.me)
                known = {name: item for name, item in items.items() if part.is_known(self.me, item)}
                for item, at, cut in expect(problem, known):
                    yield now.filled(at, cut, item=item)
                for item, at, cut in self._names(items, now.at):
                    if not cut:  # tactics may name in full what is yet to be learned
                        yield now.filled(at, cut, item=item)
            case Direction():
                for way, at, cut in expect("a move goes toward or away, not", _WAYS):
                    yield now.filled(at, cut, way=way)
            case Target():
                for target, at, cut in expect("there is no fighter called", self.fighters):
                    yield now.filled(at, cut, target=target)
                yield from self._picks(now)
            case Amount():
                yield from self._amounts(command, part, now)
        if isinstance(part, Target | Amount) or getattr(part, "optional", False):
            yield now._replace(cuts=(*now.cuts, self._is_name(now.at)))

    def _is_name(self, at: int) -> bool:
        """Whether a fighter is named here, which beats reading `7` as a distance."""
        return any(not cut for _, _, cut in self._names(self.fighters, at))

    def _picks(self, now: _Reading) -> Iterator[_Reading]:
        word = fold("".join(self.words[now.at : now.at + 1]))
        if word in _PICKS and word not in map(fold, self.fighters):
            yield now.filled(now.at + 1, False)._replace(
                order=replace(now.order, pick=_PICKS[word])
            )

    def _amounts(self, command: Command, part: Amount, now: _Reading) -> Iterator[_Reading]:
        starts = [(None, now.at, False)]
        if part.word:
            starts = list(self._names({part.word: None}, now.at))
        for _, at, cut in starts:
            word = "".join(self.words[at : at + 1])
            if re.fullmatch(r"[0-9]{1,7}", word) and 1 <= int(word) <= limits.NUMBER:
                yield now.filled(at + 1, cut, **{part.fills: int(word)})
            elif part.word or re.fullmatch(r"-?[0-9.]+", word):
                problem = f"that takes a whole number from 1 to {limits.NUMBER:,}, not"
                self.misses.insert(0, _Miss(at, problem, [], command))

    def _names(self, names: Mapping[str, T], at: int) -> Iterator[tuple[T, int, bool]]:
        """Each name that the words from `at` could be: its value, its end, and if cut short."""
        forms = [(fold(name), value) for name, value in names.items()]
        for end in range(at + 1, len(self.words) + 1):
            typed = fold(" ".join(self.words[at:end]))
            matches = [(form, value) for form, value in forms if form.startswith(typed)]
            if not matches:
                return
            for form, value in matches:
                yield value, end, form != typed
