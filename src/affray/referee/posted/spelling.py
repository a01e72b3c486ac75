"""From everyday wording, such as `Ice Lance @ the hag`, to a game's own commands."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from difflib import get_close_matches
from typing import NoReturn

from affray.engine.command_text import format_command, parse_command
from affray.engine.commands import Amount, Command, Direction, Item
from affray.engine.fighter import Fighter
from affray.engine.state import AnyFight
from affray.errors import AmbiguousCommandError, InvalidCommandError
from affray.referee.posted.labels import MOVES
from affray.words import fold, listing, quoted

_GOES = r"(?i)^(?:(?:moves?|steps?|go(?:es)?|walks?|runs?|falls?) )?"
_EVERYDAY_MOVES = {
    rf"{_GOES}(?:backs? away|backs? off|back(?:wards?)?|retreats?|away)\b(?! to)": "away",
    rf"{_GOES}(?:forwards?|closer|advances?|towards?)\b(?: to(?:wards?)?\b)?": "toward",
}
_AT = re.compile(r" ?(?:@|-+>|\u2192) ?")
_AND = re.compile(r"(?i) ?[+&] ?| and ")
_SHARE = re.compile(r"(?i)(?:,| and|:)? (\d{1,3}) (?:at|on) ")
_BRACKETS = re.compile(r"[(\[][^()\[\]]*[)\]]")


class Speller:
    """Writes what one fighter's post says as commands in full."""

    def __init__(self, fight: AnyFight, me: Fighter, unseen: Collection[int]) -> None:
        self._fight, self._me, self._unseen = fight, me, unseen
        self._commands = fight.system.commands
        self._items = list(self._known_items())
        self.words = {fold(command.word) for command in self._commands}

    def commands_in(self, text: str, label: str) -> list[str]:
        """What the words mean after this label, if they have one. Raises if they are no command."""
        return self.any_commands_in(text, label) or self._refuse(self._reworded(text), label)

    def any_commands_in(self, text: str, label: str) -> list[str]:
        """As `commands_in`, but with none for words that are no command."""
        if label in MOVES and not any(_starts_with(text, name) for _, name in self._items):
            for everyday, way in _EVERYDAY_MOVES.items():  # first, or `back` would be Backflip
                text = re.sub(everyday, way, text)
        meant, reworded = self._meaning(text, label), self._reworded(text)
        if meant or not label:
            return [meant] if meant else []
        meant = (reworded != text and self._meaning(reworded, label)) or self._joined(text, label)
        return [meant] if meant else self._shares(reworded)

    def starts_with_a_command(self, text: str) -> bool:
        return fold("".join(text.split()[:1])) in self.words

    def starts_with_a_name(self, text: str) -> bool:
        """Whether the text is the name of a technique or the like, and then more."""
        return any(
            fold(text.replace(",", " ")).startswith(f"{fold(name)}_") for _, name in self._items
        )

    def _meaning(self, text: str, label: str) -> str | None:
        """One command. Its first word may be left to its label, or to a technique's name."""
        if self.starts_with_a_command(text):
            with suppress(InvalidCommandError):
                return self._parsed(text)
            if not label:
                return None
        meanings: dict[str, None] = {}
        for word in self._first_words(label):
            needs_an_item = fold(word) != label and label not in MOVES
            with suppress(InvalidCommandError):
                meanings[self._parsed(f"{word} {text}", needs_an_item)] = None
        if len(meanings) > 1:
            options = listing(map(quoted, meanings), "or")
            raise AmbiguousCommandError(f"that could be {options}", "Write it in full.")
        return next(iter(meanings), None)

    def _reworded(self, text: str) -> str:
        for _, name in self._items:
            text = re.sub(rf"(?i)\b({re.escape(name)})[,:] ", r"\1 ", text)
        return _AT.sub(" at ", text).strip()

    def _joined(self, text: str, label: str) -> str | None:
        """The one command that does both halves of `Dodge + Iron Skin`, in either order."""
        halves = _AND.split(text)
        meant = [self._meaning(half, label) for half in halves] if len(halves) == 2 else [None]
        for first, second in (meant, meant[::-1]) if all(meant) else ():
            with suppress(InvalidCommandError):
                return self._parsed(f"{first} {second}")
        return None

    def _shares(self, text: str) -> list[str]:
        """A command for each part of `Hailstorm, 2 at the hag and 1 at the hound`."""
        thing, *shares = _SHARE.split(text)
        for command in self._commands if len(shares) > 2 else ():
            amounts = [it for it in command.parts if isinstance(it, Amount) and not it.gm_only]
            if len(amounts) == 1 and amounts[0].word and amounts[0].fills == "amount":
                start = thing if self.starts_with_a_command(thing) else f"{command.word} {thing}"
                with suppress(InvalidCommandError):
                    return [
                        self._parsed(f"{start} at {target} {amounts[0].word} {count}", True)
                        for count, target in zip(shares[::2], shares[1::2], strict=True)
                    ]
        return []

    def _refuse(self, text: str, label: str) -> NoReturn:
        """Raise the error that names the words which cannot be read."""
        remark = _BRACKETS.search(text)
        if remark and self.any_commands_in(_BRACKETS.sub("", text).strip(), label):
            fix = "Write a die's face as in (rolled 6), and put any remark on a line of its own."
            raise InvalidCommandError(f"it is not clear what {quoted(remark[0])} is", fix)
        if self.starts_with_a_command(text):
            self._parsed(text)
        for command, name in self._items:
            if _starts_with(text, name):
                self._parsed(f"{command.word} {text}")
        words, names = text.split(), {fold(name): name for _, name in self._items}
        for count in range(min(len(words), 4), 0, -1):
            typed = " ".join(words[:count])
            for close in get_close_matches(fold(typed), [*names, *sorted(self.words)], 1, 0.8):
                cause = f"{quoted(typed)} is nothing that {self._me.name} can do"
                raise InvalidCommandError(cause, f"Did you mean '{names.get(close, close)}'?")
        for word in self._first_words(label):
            if fold(word) == label or (label in MOVES and "move" in word):
                self._parsed(f"{word} {text}")
        usual = listing(dict.fromkeys(command.word for command in self._commands), "or", 20)
        fix = f"Start with a name from their sheet, or with {usual}."
        raise InvalidCommandError(f"{quoted(text)} is nothing that {self._me.name} can do", fix)

    def _first_words(self, label: str) -> list[str]:
        def fits(command: Command) -> bool:
            if label in MOVES:
                return any(isinstance(part, Direction) for part in command.parts)
            return any(isinstance(part, Item) for part in command.parts[:1])

        fitting = (it for it in self._commands if fold(it.word) == label or fits(it))
        return list(dict.fromkeys(command.word for command in fitting))

    def _known_items(self) -> Iterator[tuple[Command, str]]:
        """Each name that a command takes, of those that the fighter knows."""
        for command in self._commands:
            for part in (each for each in command.parts if isinstance(each, Item)):
                names = part.names(self._me).items()
                yield from ((command, name) for name, it in names if part.is_known(self._me, it))

    def _parsed(self, text: str, needs_an_item: bool = False) -> str:
        order = parse_command(self._fight, self._me, text, self._unseen)
        names = (name for command, name in self._items if command.verb == order.action.verb)
        if needs_an_item and not any(_starts_with(text.partition(" ")[2], it) for it in names):
            raise InvalidCommandError("that does not start with a whole name")
        return format_command(self._fight, self._me, order.action, order.pick)


def _starts_with(text: str, name: str) -> bool:
    return f"{fold(text)}_".startswith(f"{fold(name)}_")
