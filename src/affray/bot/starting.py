"""Starting a channel's fight from an example, a saved encounter or an attached file."""

from functools import cache
from itertools import count

from affray.bot.store import BotStore
from affray.encounter.document import document_from, parse, read_document
from affray.encounter.encounter import Encounter
from affray.encounter.loader import build
from affray.encounter.registry import examples_of, find_example, find_system, system_names
from affray.errors import AffrayError, IllegalCommandError, errors_at, gathered_notices
from affray.referee import gate
from affray.web.uploads import as_one_draft
from affray.words import fold, quoted, suggest


def encounter_names(store: BotStore) -> list[str]:
    return [*store.server.saved.encounters(), *_examples()]


@cache
def _examples() -> list[str]:
    return [name for system in system_names() for name in examples_of(find_system(system))]


def named_encounter(store: BotStore, name: str) -> Encounter:
    """A saved encounter or an example. A name is never taken for a file's."""
    saved = store.server.saved
    if fold(name) in map(fold, saved.encounters()):
        return build(document_from(saved.encounter(name)["encounter"], name))
    if fold(name) in map(fold, _examples()) and (file := find_example(name)):
        return build(read_document(file, name))
    fix = suggest(name, encounter_names(store))
    raise AffrayError(f"there is no encounter called {quoted(name)}", fix)


def attached_encounter(name: str, data: bytes) -> tuple[Encounter, list[str]]:
    """The encounter in a file, with any notices. It can name no other file."""
    found = as_one_draft({name: data})
    with errors_at(name):
        tables = found.get("tables") or parse(found["text"])
    with gathered_notices() as notices:
        encounter = build(document_from(tables, name, found.get("text", "")))
    return encounter, [*found["notices"], *notices]


def start(
    store: BotStore, channel: int, user: int, encounter: Encounter, title: str, opening: str
) -> str:
    """Begin and save a fight whose game master is `user`, and return its name in the database.

    `opening` is what they do before anyone has chosen, or has been told anything.
    """
    if (old := store.binding(channel)) and old.master != user:
        record = store.database.open_by_id(old.fight)
        if not record.live_fight().fight.over:
            cause = "a fight is under way in this channel"
            raise IllegalCommandError(cause, "Its game master or a moderator can /close it.")
    record = gate.new_record(encounter, None)
    gate.begin(record, opening)
    names = (f"{title} {number}" for number in count(1))
    with store.database.writing():  # so that no other channel takes the name meanwhile
        name = next(each for each in names if not store.database.has(each))
        store.bind(channel, store.database.save(name, record), user)
    return name
