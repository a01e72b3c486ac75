"""Commands as text: parsing what a player types, and writing an action back as a command."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from typing import NamedTuple, TypeVar

from affray import limits
from affray.engine.actions import NOBODY, Action, Aim, ParsedCommand, Pick, Way, cell_of
from affray.engine.commands import Amount, Command, Direction, Item, Part, Target, With
from affray.engine.fighter import Fighter
from affray.engine.space.cells import cell_name, cell_named
from affray.engine.state import AnyFight
from affray.errors import AmbiguousCommandError, InvalidCommandError
from affray.words import fold, listing, map_label, name_endings, quoted, suggest

T = TypeVar("T")

PICKS = {str(pick): pick for pick in Pick if pick != Pick.USUAL}
PICKS |= {"me": Pick.SELF, "myself": Pick.SELF, "most_dangerous": Pick.DANGEROUS}
_SMALL_WORDS = ("a", "against", "an", "and", "at", "on", "the", "with")
_LONGEST_START = 10  # words, among which an error looks for a first target
_LIKE_A_CELL = re.compile(r"[A-Za-z]{1,2}[0-9]+")
_WAYS = {"toward": Way.TOWARD, "towards": Way.TOWARD, "away": Way.AWAY, "away from": Way.AWAY}


def format_command(fight: AnyFight, me: Fighter, action: Action, pick: Pick = Pick.USUAL) -> str:
    """Write an action as the command that gives it. `pick` stands in for a missing target."""
    command = next(each for each in fight.system.commands if each.verb == action.verb)
    words, cell = [command.word], cell_of(action.way)
    is_a_move = any(isinstance(part, Direction) for part in command.parts)
    for part in command.parts:
        match part:
            case str():
                words.append(part)
            case Item():
                names = [name for name, item in part.names(me).items() if item == action.item]
                words += [part.word, *names] if names and part.word else names
            case Target() if cell:
                words += [] if is_a_move else ["at", cell_name(cell)]
            case Direction() if cell:
                words += ["to" if action.way > 0 else "toward", cell_name(cell)]
            case Amount(fills="amount") if is_a_move and action.way > Way.AWAY:
                pass  # it is the length of the path
            case Target() if action.target != NOBODY:
                words.append(fight.fighters[action.target].name)
            case Target() if pick != Pick.USUAL:
                words.append(str(pick))
            case Direction():
                words.append(str(Way(action.way)))
            case Amount() if getattr(action, part.fills):
                words.append(f"{part.word} {getattr(action, part.fills)}".strip())
            case With() if action.amount:
                words += ["with", part.names(me)[action.amount - 1]]
    return " ".join(words)


def label_of(fight: AnyFight, me: Fighter, action: Action, public: bool = False) -> str:
    """An action's name for a button or a heading, without its target, its way or any amount.

    If `public`, it leaves out a thing that the fighter does not know for what it is.
    """
    command = next(each for each in fight.system.commands if each.verb == action.verb)
    words = [command.word.replace("-", " ").replace("_", " ")]
    for part in command.parts:
        if isinstance(part, str):
            words.append(part)
        elif isinstance(part, Item):
            names = [name for name, item in part.names(me).items() if item == action.item][:1]
            if names and (not public or part.is_known(me, action.item)):
                words += [part.word, *names]
    label = " ".join(filter(None, words))
    return label[0].upper() + label[1:]


def parse_command(
    fight: AnyFight,
    me: Fighter,
    text: str,
    unseen: Collection[int] = (),
    advise: Callable[[str], str] | None = None,
) -> ParsedCommand:
    """Parse a command of this fighter's, without judging whether it is legal now.

    Any word may be cut short, but a whole one matches better. The `unseen` fighters cannot be
    named, and no message names them. Raises InvalidCommandError or AmbiguousCommandError.
    `advise(word)` gives the fix for an unknown first word, in place of the game's list of words.
    """
    if len(text) > limits.COMMAND_LENGTH:
        raise InvalidCommandError(
            f"the command is past the limit of {limits.COMMAND_LENGTH:,} characters", "Shorten it."
        )
    names = {other.name: other.id for other in fight.fighters if other.id not in unseen}
    parser = _CommandParser(fight, me, names, text.split())
    readings = list(parser.readings())
    if not readings:
        raise parser.error(advise)
    closest, spell = min(each.fits for each in readings), partial(format_command, fight, me)
    orders = list(dict.fromkeys(each.order for each in readings if each.fits == closest))
    if len(orders) > 1:
        meanings = listing((f"'{spell(o.action, o.pick)}'" for o in orders), "or")
        raise AmbiguousCommandError(f"{quoted(text)} could be {meanings}", "Write it in full.")
    order = replace(orders[0], aim=fight.system.aim(me, orders[0].action))
    if cell_of(order.action.way):
        if order.action.target != NOBODY or order.pick != Pick.USUAL:
            raise InvalidCommandError("that names both a cell and a fighter", "Name one.")
        if order.aim == Aim.LANDMARK and order.action.way > 0 and order.action.amount:
            fix = "Leave it out, or write `toward` for `to`."
            raise InvalidCommandError("a move to a cell takes no distance", fix)
        action = fight.ground.priced(fight, me, order.action._replace(target=me.id))
        return replace(order, action=action)
    if order.aim == Aim.NONE and (order.action.target != NOBODY or order.pick != Pick.USUAL):
        bare = order.action._replace(target=NOBODY)
        if order.action.target != me.id and order.pick != Pick.SELF:
            raise InvalidCommandError(f"'{spell(bare)}' takes no target", "Leave it out.")
        return ParsedCommand(bare)
    return order


def _starts_with_a_word(part: Part) -> bool:
    return isinstance(part, With) or (isinstance(part, Amount) and bool(part.word))


class _Fit(NamedTuple):
    """How loosely words match a name. The closest reading wins."""

    after_small_words: bool = False  # `on the Rat`
    by_last_words: bool = False  # `Vex` for Captain Vex
    cut_short: bool = False


_WHOLE = _Fit()


class _Reading(NamedTuple):
    """One way to read the words so far."""

    order: ParsedCommand
    at: int  # the next word to read
    fits: tuple[_Fit, ...]  # one for each part read

    def filled(self, at: int, fit: _Fit, **parts: int) -> "_Reading":
        """This reading, moved on to word `at` with more parts of its action filled in."""
        order = replace(self.order, action=self.order.action._replace(**parts))
        return _Reading(order, at, (*self.fits, fit))


class _Miss(NamedTuple):
    """Where and why a reading failed, kept to word the error if they all do."""

    at: int
    problem: str
    known: Sequence[str]  # the names that would have fitted
    command: Command | None
    advice: str = ""  # in place of a suggestion from the known names


@dataclass
class _CommandParser:
    """Tries every way to cut the words into a command's parts, as names may have spaces."""

    fight: AnyFight
    me: Fighter
    fighters: Mapping[str, int]
    words: list[str]
    misses: list[_Miss] = field(default_factory=list)

    def readings(self) -> Iterator[_Reading]:
        """Yield each reading that uses up all the words."""
        commands = self.fight.system.commands
        self.misses.append(_Miss(0, "there is no command", [c.word for c in commands], None))
        for command in commands:
            for _, at, fit in self._names({command.word: None}, 0):
                start = _Reading(ParsedCommand(Action(command.verb)), at, (fit,))
                yield from self._rest(command, command.parts, start)

    def error(self, advise: Callable[[str], str] | None) -> InvalidCommandError:
        """The error that says why the reading that got furthest failed."""
        furthest = [miss for miss in self.misses if miss.at == max(m.at for m in self.misses)]
        miss = furthest[0]
        rest = " ".join(self.words[miss.at :])
        if miss.command is None:
            word = self.words[0] if self.words else ""
            fix = self._other_command(0) or self._without_first_word()
            fix = fix or (advise(word) if advise else suggest(word, miss.known))
            return InvalidCommandError(f"{miss.problem} {quoted(word)}", fix)
        if first := self._up_to_first_target():
            fix = f"Write {quoted(first)}. Any other target takes a command of its own."
            return InvalidCommandError("a command names only one target", fix)
        usage = f"Write: {miss.command.usage}"
        known = [name for each in furthest for name in each.known]
        if not rest:
            options = f"Choose from {listing(known, 'or')}. " if known else ""
            return InvalidCommandError(f"'{' '.join(self.words)}' is not complete", options + usage)
        if miss.known:
            rest = self._name_from(miss.at, miss.command)
        fix = f"{miss.advice or suggest(rest, known)} {usage}".strip()
        if miss.at == 1:
            fix = self._other_command(1) or fix
        if "rolled" in fold(" ".join(self.words[miss.at :])):
            fix = "Faces that were rolled by hand go apart from the command, as with --dice."
        return InvalidCommandError(f"{miss.problem} {quoted(rest)}", fix)

    def _readings_of(self, words: list[str]) -> Iterator[_Reading]:
        return _CommandParser(self.fight, self.me, self.fighters, words).readings()

    def _without_first_word(self) -> str:
        """Suggest `sleep at C3` for `cast sleep at C3`, or return ""."""
        rest = self.words[1:]
        is_a_command = any(each.fits[0] == _WHOLE for each in self._readings_of(rest))
        return f"Did you mean {quoted(' '.join(rest))}?" if is_a_command else ""

    def _up_to_first_target(self) -> str:
        """The command for the first fighter alone, if the words list several; or else ""."""
        words = [word for word in " ".join(self.words).replace(",", " ").split() if word != "and"]
        names = {fold(name) for name in self.fighters}
        for at in range(2, min(len(words), _LONGEST_START)):
            if any(fold(" ".join(words[at : at + n])) in names for n in (1, 2, 3)):
                for each in self._readings_of(words[:at]):
                    if each.order.action.target != NOBODY:
                        return " ".join(words[:at])
        return ""

    def _name_from(self, at: int, command: Command) -> str:
        """The words from `at`, up to any that starts another part of the command."""
        parts = command.parts
        starts = {"with" if isinstance(it, With) else getattr(it, "word", "") for it in parts}
        more = takewhile(lambda word: fold(word) not in starts, self.words[at + 1 :])
        return " ".join([self.words[at], *more])

    def _other_command(self, at: int) -> str:
        """Suggest another command that takes what the words from `at` name, or return ""."""
        for command in self.fight.system.commands:
            if command.parts and isinstance(item := command.parts[0], Item):
                if any(fit == _WHOLE for _, _, fit in self._names(self._known(item), at)):
                    return f"Did you mean {quoted(' '.join([command.word, *self.words[at:]]))}?"
        return ""

    def _lacks(self, noun: str) -> str:
        return f"{self.me.name} has no {noun} called"

    def _known(self, item: Item) -> dict[str, int]:
        names = item.names(self.me).items()
        return {name: index for name, index in names if item.is_known(self.me, index)}

    def _rest(self, command: Command, parts: Sequence[Part], now: _Reading) -> Iterator[_Reading]:
        """Yield each way to read all the remaining parts."""
        if parts:
            for index in range(len(parts) if all(map(_starts_with_a_word, parts)) else 1):
                for further in self._part(command, parts[index], now):
                    yield from self._rest(command, [*parts[:index], *parts[index + 1 :]], further)
        elif now.at == len(self.words):
            yield now
        else:
            self.misses.append(_Miss(now.at, f"'{command.word}' has no use for", [], command))

    def _part(self, command: Command, part: Part, now: _Reading) -> Iterator[_Reading]:
        """Yield each way to read one more part, or to leave it out."""

        def expect(problem: str, names: Mapping[str, T]) -> Iterator[tuple[T, int, _Fit]]:
            for start in self._starts(now.at):
                # After `with`, a wrong name is likelier to be a weapon's than a fighter's.
                place = 0 if isinstance(part, With) and start > now.at else len(self.misses)
                self.misses.insert(place, _Miss(start, problem, list(names), command))
                found = list(self._names(names, start))
                if isinstance(part, Item | Target | With):
                    found += self._last_words(names, start)
                for value, end, fit in found:
                    yield value, end, fit._replace(after_small_words=start > now.at)

        match part:
            case str():
                for _, at, fit in expect(f"'{command.word}' has no use for", {part: None}):
                    yield now.filled(at, fit)
            case Item():
                for item, at, fit in expect(self._lacks(part.noun), self._known(part)):
                    yield now.filled(at, fit, item=item)
                for item, at, fit in self._names(part.names(self.me), now.at):
                    if fit == _WHOLE:  # tactics may name in full what is yet to be learned
                        yield now.filled(at, fit, item=item)
            case Direction():
                for way, at, fit in expect("a move goes toward or away, not", _WAYS):
                    yield now.filled(at, fit, way=way)
                    if way == Way.TOWARD and fold(self.words[at - 1]) != "to":
                        yield from self._cells(command, now, [at], -1)
                is_to = fold("".join(self.words[now.at : now.at + 1])) == "to"
                yield from self._cells(command, now, [now.at + is_to], 1)
            case Target():
                if cell_of(now.order.action.way):  # so no fighter was meant by what is left
                    self.misses.append(
                        _Miss(now.at, f"'{command.word}' has no use for", [], command)
                    )
                for target, at, fit in expect("there is no fighter called", self.fighters):
                    yield now.filled(at, fit, target=target)
                yield from self._picks(now)
                yield from self._cells(
                    command, now, self._starts(now.at) if part.or_cell else (), 1
                )
            case Amount():
                yield from self._amounts(command, part, now)
            case With() if fold("".join(self.words[now.at : now.at + 1])) == "with":
                numbers = {name: number for number, name in enumerate(part.names(self.me), 1)}
                for number, at, fit in expect(self._lacks(part.noun), numbers):
                    yield now.filled(at, fit._replace(after_small_words=False), amount=number)
        if isinstance(part, Target | Amount | With) or getattr(part, "optional", False):
            yield now.filled(now.at, _Fit(cut_short=self._is_name(now.at)))

    def _is_name(self, at: int) -> bool:
        """Whether a fighter is named here, which beats reading `7` as a distance."""
        return any(fit == _WHOLE for _, _, fit in self._names(self.fighters, at))

    def _cells(
        self, command: Command, now: _Reading, starts: Iterable[int], sign: int
    ) -> Iterator[_Reading]:
        """Yield a reading for each of these words that is a cell.

        If a fighter has that name too, it takes `to` or `at` to mean the cell.
        """
        is_a_map = self.fight.ground.is_a_map
        for at in starts:
            word = "".join(self.words[at : at + 1])
            is_meant = fold(self.words[at - 1]) in ("to", "at")
            if not (_LIKE_A_CELL.fullmatch(word) and (is_meant or not self._is_name(at))):
                continue
            if is_a_map and (cell := cell_named(word)):
                yield now.filled(at + 1, _WHOLE, way=sign * cell)
            elif is_a_map:
                advice = "Columns count from A, and rows from 1."
                self.misses.insert(0, _Miss(at, "the map has no cell", [], command, advice))
            elif is_meant:
                self.misses.insert(0, _Miss(at, "this fight has no map, so no cell", [], command))

    def _picks(self, now: _Reading) -> Iterator[_Reading]:
        """Yield readings in which a word such as `nearest` stands for the target."""
        for at in self._starts(now.at):
            for end in range(at + 1, min(at + 2, len(self.words)) + 1):
                words = fold(" ".join(self.words[at:end]))
                if words in PICKS and words not in map(fold, self.fighters):
                    picked = replace(now.order, pick=PICKS[words])
                    gives_way = picked.pick == Pick.DANGEROUS  # to any part of a fighter's name
                    fit = _Fit(at > now.at, by_last_words=gives_way, cut_short=gives_way)
                    yield _Reading(picked, end, (*now.fits, fit))

    def _amounts(self, command: Command, part: Amount, now: _Reading) -> Iterator[_Reading]:
        starts = [(None, now.at, _WHOLE)]
        if part.word:
            starts = list(self._names({part.word: None}, now.at))
        for _, at, fit in starts:
            word = "".join(self.words[at : at + 1])
            if re.fullmatch(r"[0-9]{1,7}", word) and 1 <= int(word) <= limits.NUMBER:
                yield now.filled(at + 1, fit, **{part.fills: int(word)})
            elif part.word or re.fullmatch(r"-?[0-9.]+", word):
                problem = f"that takes a whole number from 1 to {limits.NUMBER:,}, not"
                self.misses.insert(0, _Miss(at, problem, [], command))

    def _names(self, names: Mapping[str, T], at: int) -> Iterator[tuple[T, int, _Fit]]:
        """Each name that the words from `at` could start: its value, its end, and the fit."""
        forms = [(fold(name), value) for name, value in names.items()]
        for end in range(at + 1, len(self.words) + 1):
            typed = fold(" ".join(self.words[at:end]))
            matches = [(form, value) for form, value in forms if form.startswith(typed)]
            if not matches:
                return
            for form, value in matches:
                yield value, end, _Fit(cut_short=form != typed)

    def _last_words(self, names: Mapping[str, T], at: int) -> Iterator[tuple[T, int, _Fit]]:
        """Match names by their last words alone, or fighters by their labels on a map."""
        for name, value in names.items():
            label = map_label(name) if names is self.fighters else ""
            for tail in filter(None, [*name_endings(name), label]):
                end = at + tail.count("_") + 1
                if end <= len(self.words) and fold(" ".join(self.words[at:end])) == tail:
                    yield value, end, _Fit(by_last_words=True)

    def _starts(self, at: int) -> Iterator[int]:
        """Yield where a name may start: here, or past a small word or two."""
        yield at
        for passed, word in enumerate(self.words[at : at + 2], 1):
            if fold(word) not in _SMALL_WORDS:
                return
            yield at + passed
