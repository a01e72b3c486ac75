"""Finding fighters by name. A whole name beats the start of one, which beats its last words."""

import re
from collections.abc import Collection

from affray.engine.fighter import Fighter
from affray.engine.schema.keys import Vocabulary
from affray.engine.state import AnyFight
from affray.errors import AmbiguousCommandError, InvalidCommandError
from affray.words import fold, listing, map_label, name_endings, quoted, suggest


def vocabulary_of(fight: AnyFight) -> Vocabulary:
    """The names that a fight's sheets may use. It has no settings, so that it can key a cache."""
    return Vocabulary(fight.stats, fight.system.rolls, fight.system.pools)


def find_fighter(fight: AnyFight, name: str, unseen: Collection[int] = ()) -> Fighter:
    """The one fighter whom a name means, leaving out those `unseen`. Raises if there is none."""
    me, rest = split_fighter(fight, name, unseen)
    if rest:
        raise _nobody(fight, name, unseen)
    return me


def split_fighter(fight: AnyFight, text: str, unseen: Collection[int] = ()) -> tuple[Fighter, str]:
    """The fighter whose name the text starts with, and the rest of it."""
    words = text.split()
    named = {fold(me.name): me for me in fight.fighters if me.id not in unseen}
    lengths = range(min(len(words), max(name.count("_") + 1 for name in [*named, ""])), 0, -1)

    def is_short_for(name: str, typed: str) -> bool:
        return typed in _short_names(named[name].name)

    for is_called in (str.__eq__, str.startswith, is_short_for):
        for length in lengths:
            typed = fold(" ".join(words[:length]))
            meant = [me for name, me in named.items() if is_called(name, typed)]
            if len(meant) > 1:
                raise AmbiguousCommandError(
                    f"{quoted(' '.join(words[:length]))} could be "
                    + listing((me.name for me in meant), "or"),
                    "Write it in full.",
                )
            if meant:
                return meant[0], text.split(None, length)[length] if words[length:] else ""
    raise _nobody(fight, words[0] if words else "", unseen)


def split_groups(fight: AnyFight, text: str) -> tuple[list[Fighter | list[Fighter]], str]:
    """The fighters and groups that the text starts with, between commas or `and`; and the rest."""
    groups = []
    while True:
        head, comma, tail = text.partition(",")
        is_in_a_name = any(
            "," in me.name and fold(text).startswith(fold(me.name)) for me in fight.fighters
        )
        group, rest = _split_group(fight, text if is_in_a_name else head)
        groups.append(group)
        text = rest if is_in_a_name else f"{rest}{comma}{tail}"
        if not (joiner := re.match(r"(?i), *(?:and +)?|and +", text)):
            return groups, text
        text = text[joiner.end() :]


def _split_group(fight: AnyFight, text: str) -> tuple[Fighter | list[Fighter], str]:
    """A fighter; or else a side, by its name or as `side NAME`, or those of a kind: `every Rat`."""
    try:
        return split_fighter(fight, text)
    except (AmbiguousCommandError, InvalidCommandError) as error:
        words, groups = text.split(), dict[str, list[Fighter]]()
        for me in fight.fighters:
            for name in (me.sheet.side, f"side {me.sheet.side}", f"every {stem_of(me.name)}"):
                groups.setdefault(fold(name), []).append(me)
        for length in range(len(words), 0, -1):
            if group := groups.get(fold(" ".join(words[:length]))):
                return group, " ".join(words[length:])
        if fold(text).startswith(("side_", "every_")):
            known = (name.replace("_", " ") for name in groups)
            error.cause, error.fix = (
                f"there is no {quoted(' '.join(words[:2]))}",
                suggest(" ".join(words[:2]), known),
            )
        raise


def stem_of(name: str) -> str:
    """A name without its number: `Rat` for `Rat 3`."""
    return re.sub(r" [0-9]{1,6}$", "", name)


def called_in_full(fight: AnyFight, name: str) -> list[Fighter]:
    """The fighter with exactly this name, or else all of the side with it; or nobody."""
    named = [me for me in fight.fighters if fold(me.name) == fold(name)]
    return named or [me for me in fight.fighters if fold(me.sheet.side) == fold(name)]


def find_fighters(fight: AnyFight, name: str) -> list[Fighter]:
    """The fighter whom a name means, even cut short, or else all of a side. Raises if neither."""
    if found := called_in_full(fight, name):
        return found
    typed, names = fold(name), [me.name for me in fight.fighters]
    if not any(fold(each).startswith(typed) or typed in _short_names(each) for each in names):
        known = [*(me.sheet.side for me in fight.fighters), *names]
        cause = f"there is no fighter or side called {quoted(name)}"
        raise InvalidCommandError(cause, suggest(name, known))
    return [find_fighter(fight, name)]


def _short_names(name: str) -> list[str]:
    return [*name_endings(name), *filter(None, [map_label(name)])]


def _nobody(fight: AnyFight, name: str, unseen: Collection[int]) -> InvalidCommandError:
    known = (me.name for me in fight.fighters if me.id not in unseen)
    cause = f"there is no fighter called {quoted(name)}" if name else "that needs a fighter"
    return InvalidCommandError(cause, suggest(name, known))
