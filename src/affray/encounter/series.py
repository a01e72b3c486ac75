"""Checking a series: one party, and the fights and rests that it goes through."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from affray.encounter.builder import Draft, build_fight, draft_of
from affray.encounter.document import Document
from affray.encounter.document_table import DocumentTable, top_of
from affray.encounter.encounter import Encounter, Stage, fighter_tables_of, opening_of, stage_of
from affray.encounter.fighter_tables import listed_in
from affray.encounter.overrides import Override
from affray.encounter.sheets import non_sheet_keys
from affray.encounter.stages import (
    names_of_stages,
    owners_among,
    route,
    stage_documents,
    with_defaults,
)
from affray.encounter.stats import stat_names
from affray.encounter.tactics import effect_names, read_tactic
from affray.engine.schema.keys import read_name
from affray.engine.system import System
from affray.errors import AffrayError, Mistakes, index_of, notify
from affray.words import fold, listing, plural, quoted

_PLACING = ("at", "position")
_WEAR = ("wounds", "spent")


def build_series(
    document: Document, overrides: Sequence[Override], system: System, mistakes: Mistakes
) -> Encounter:
    """Check a document that has `stages` into a series."""
    stages = document.stages or stage_documents(document)
    tops = [top_of(with_defaults(stage, document)) for stage in stages]
    names = _checked_names(tops)
    drafts = _drafts(document, tops, names, overrides, system, mistakes)
    stats = stat_names(system, [entry for draft, _ in drafts.values() for entry in draft.entries])
    fights: list[Encounter] = []
    rests: list[str] = []
    for index, top in enumerate(tops):
        with mistakes.gathering():
            if index not in drafts:
                rests.append(_read_rest(top, system))
                continue
            draft, party = drafts[index]
            left = sum(later > index for later in drafts)
            stage, rests = Stage(names[index], tuple(range(party)), tuple(rests), left, stats), []
            fights.append(_build_stage(draft, system, mistakes, stage, is_first=not fights))
    mistakes.raise_any()
    draft, party = next(iter(drafts.values()))
    _check_party_tactics(draft.entries[:party], fights, mistakes)
    return replace(series_of(fights), _document=document)


def build_next(document: Document, system: System, stage: Stage) -> Encounter:
    """The fight of a series that has one stage, for a party that has come from another."""
    with Mistakes() as mistakes:
        top = top_of(with_defaults(stage_documents(document)[0], document))
        listed = _listed_for(top, listed_in(top_of(document)))
        draft, _ = _stage_draft(top, *listed, (), system, mistakes)
        return _build_stage(draft, system, mistakes, stage, is_first=False)


def series_of(fights: Sequence[Encounter]) -> Encounter:
    """The series of these fights, each of which knows its `Stage`.

    A fighter whose name is in several has their stage's before it, as a path does.
    """
    stages = [stage for stage in map(stage_of, fights) if stage]
    own = [
        [listed for id, listed in enumerate(fighter_tables_of(fight)) if id not in stage.party]
        for fight, stage in zip(fights, stages, strict=True)
    ]
    stages_with = Counter(name for listed in own for name in {fold(group) for group, _ in listed})
    tables = [fighter_tables_of(fights[0])[id] for id in stages[0].party]
    for stage, listed in zip(stages, own, strict=True):
        for group, table in listed:
            start = f"{stage.name}." * (stages_with[fold(group)] > 1)
            tables.append((start + group, table | {"name": f"{start}{table['name']}"}))
    spelt = {fold(side): side for fight in reversed(fights) for side in fight.sides}
    sides = dict.fromkeys(spelt[fold(side)] for fight in fights for side in fight.sides)
    fights = [replace(it, sides=tuple(spelt[fold(side)] for side in it.sides)) for it in fights]
    return replace(fights[0], sides=(*sides,), _tables=(*tables,), _stage=None, _fights=(*fights,))


def _checked_names(tops: Sequence[DocumentTable]) -> list[str]:
    names: list[str] = []
    for top, given in zip(tops, names_of_stages([top.table for top in tops]), strict=True):
        with top.checking("name"):
            name = read_name(top.table.get("name", given))
            if fold(name) in map(fold, names):
                raise AffrayError(f"two stages are called {quoted(name)}", "Rename one.")
        names.append(name)
        top.title = name
    return names


def _drafts(
    document: Document,
    tops: Sequence[DocumentTable],
    names: Sequence[str],
    overrides: Sequence[Override],
    system: System,
    mistakes: Mistakes,
) -> dict[int, tuple[Draft, int]]:
    """By the index of each stage that is a fight, its draft and the size of its party."""
    lists = {
        index: _listed_for(top, listed_in(top_of(document)))
        for index, top in enumerate(tops)
        if "rest" not in top.table
    }
    if not lists:
        with top_of(document).checking("stages"):
            raise AffrayError("no stage is a fight", "Give one some [[stages.fighters]].")
    party = owners_among(listed_in(top_of(document)))
    owners = [owners_among(lists[index][1]) if index in lists else [] for index in range(len(tops))]
    routed: list[list[Override]] = [[] for _ in tops]
    for override in overrides:
        with mistakes.gathering():
            for index, own in route(override, names, party, owners).items():
                if "." in own.path:
                    routed[index].append(own)
                else:
                    tops[index].override(own, own.path)
    return {
        index: _stage_draft(tops[index], *listed, routed[index], system, mistakes)
        for index, listed in lists.items()
    }


def _listed_for(
    top: DocumentTable, party: list[DocumentTable]
) -> tuple[list[DocumentTable], list[DocumentTable]]:
    """The party's tables and the stage's own.

    A stage may list a member of the party again, as a file that is also a fight of its own does.
    That only says where they stand.
    """
    if top.table.keys() & {"include", "roster"} and not top.document.included:
        with top.checking("include" if "include" in top.table else "roster"):
            raise AffrayError("only a file can name another", "List those fighters here.")
    if "fighters" not in top.table and not top.document.included:
        with top.checking():
            fix = 'Give it [[stages.fighters]], include = "FILE" or rest = "short".'
            raise AffrayError("this stage has neither fighters nor a rest", fix)

    own = []
    for entry in listed_in(top):
        members = [member for member in party if _is_listed_as(member, entry)]
        own += [] if members else [entry]
        for key in _PLACING & entry.table.keys() if members else ():
            if len(members) == 1:
                members[0].borrow(key, entry.table[key], entry, (key,))
            else:
                with entry.checking(key):
                    _place_party(members, key, entry)
        keys = entry.table.keys() - {"name", "count", *_PLACING}
        if unused := [
            key for key in keys for it in members[:1] if it.table.get(key) != entry.table[key]
        ]:
            said = listing(f"`{key}`" for key in sorted(unused))
            notify(
                f"{entry.place(())} keeps the party's sheet, so this fight ignores {said}. "
                "At the table, `gm set` changes a sheet between fights."
            )
    if not own:
        with top.checking():
            raise AffrayError("this stage has nobody but the party", "Add some enemies.")
    return party, own


def _is_listed_as(member: DocumentTable, entry: DocumentTable) -> bool:
    """Whether a stage's entry means this member of the party, perhaps as one of its `count`."""
    stem, _, number = member.title.rpartition(" ")
    names = [member.title, *[stem] * (number.isdecimal() and "count" in entry.table)]
    sides = {fold(str(each.table.get("side", ""))) for each in (member, entry)}
    return fold(entry.title) in map(fold, names) and len(sides) == 1


def _stage_draft(
    top: DocumentTable,
    party: list[DocumentTable],
    own: list[DocumentTable],
    overrides: Sequence[Override],
    system: System,
    mistakes: Mistakes,
) -> tuple[Draft, int]:
    """One stage's draft, and how many of its fighters are the party."""
    draft = draft_of(top, party + own, overrides, system, mistakes)
    members = [it for it in draft.entries if any(it.document is each.document for each in party)]
    with top.checking():
        if not members:
            raise AffrayError("nobody is left in the party", "Give someone a count of 1 or more.")
    if "map" not in top.table and not draft.ground.table and "at" in non_sheet_keys(system):
        for entry in members:
            entry.table.pop("at", None)
    for key in _PLACING:
        if key in top.table:
            with top.gathering(mistakes, key):
                _place_party(members, key, top)
    return draft, len(members)


def _place_party(members: list[DocumentTable], key: str, stage: DocumentTable) -> None:
    """Apply a stage's `at` or `position`. Given one cell, the party gathers round it."""
    given = stage.table[key]
    if isinstance(given, list) and len(given) != len(members):
        cause = f"that is {plural(len(given), 'place')}, for a party of {len(members)}"
        raise AffrayError(cause, "Give one for each, or one for all.")
    for index, entry in enumerate(members):
        entry.table.pop(key, None)
        if isinstance(given, list):
            entry.borrow(key, given[index], stage, (key, index))
        elif key == "position" or index == 0:
            entry.borrow(key, given, stage, (key,))


def _build_stage(
    draft: Draft, system: System, mistakes: Mistakes, stage: Stage, is_first: bool
) -> Encounter:
    """Check one stage's draft. The party's own `wounds` and `spent` are only for the first."""
    members = draft.entries[: len(stage.party)]
    for entry in members:
        for key in () if is_first else _WEAR:
            entry.table.pop(key, None)
    encounter = build_fight(draft, system, mistakes, stage)
    for entry, me in zip(members, opening_of(encounter).fighters, strict=False):
        if me.side and not mistakes.found:
            with entry.checking("side"):
                fix = "Put its enemies under [[stages.fighters]]."
                raise AffrayError("the party of a series is all on one side", fix)
    return encounter


def _read_rest(top: DocumentTable, system: System) -> str:
    with top.checking("rest"):
        if not system.rests:
            fix = "Leave this stage out." if not system.game else "Add a [game.rests.NAME]."
            raise AffrayError("this game has no rests", fix)
        return system.rests[index_of(read_name(top.table["rest"]), system.rests, "rest")]


def _check_party_tactics(
    members: Sequence[DocumentTable], fights: Sequence[Encounter], mistakes: Mistakes
) -> None:
    """Refuse any line of the party's tactics that makes sense in none of the fights."""
    openings = [opening_of(fight) for fight in fights]
    effects = list(dict.fromkeys(name for fight in openings for name in effect_names(fight)))
    for id, entry in enumerate(members):
        given = entry.table.get("tactics", [])
        for index, text in enumerate(given if isinstance(given, list) else ()):
            with entry.gathering(mistakes, "tactics", index):
                for fight in reversed(openings):
                    try:
                        read_tactic(fight, fight.fighters[id], text, effects)
                        break
                    except AffrayError:
                        if fight is openings[0]:
                            raise
