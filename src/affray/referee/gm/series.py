"""Resting, and going on to the next fight."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from affray import limits
from affray.encounter.document import Document
from affray.encounter.document_table import top_of
from affray.encounter.encounter import Encounter, Stage, opening_of, stage_of, system_of
from affray.encounter.fighter_tables import listed_in
from affray.encounter.games import system_in
from affray.encounter.loader import Source, open_document
from affray.encounter.series import build_next
from affray.encounter.tables import OF_ONE_FIGHT, Tables, tables_of
from affray.engine.fighter import Fighter
from affray.engine.rests import answer_by_tactics, take_rest
from affray.engine.schema.keys import read_name
from affray.errors import AffrayError, IllegalCommandError, InvalidCommandError, index_of
from affray.referee.aftermath import party_in
from affray.referee.gm.ruling import Ruling
from affray.referee.live_fight import LiveFight
from affray.referee.narration import dice_of
from affray.referee.series_state import SeriesState
from affray.referee.stages import begin_stage, carry_over


def rest(ruling: Ruling) -> None:
    live, fight, kinds = ruling.live, ruling.fight, ruling.fight.system.rests
    kind, _, ruling.words = ruling.rest(r"(.+?)( +for +(.+))?").groups("")
    if not kinds:
        raise IllegalCommandError("this game has no rests", "Use `gm heal` and `gm set`.")
    which, is_over = index_of(kind, kinds, "rest", InvalidCommandError), fight.is_between_fights
    party = [] if ruling.words else [fight.fighters[id] for id in ruling.party]
    if party:
        live.series = replace(live.series, rested=(*live.series.rested, kinds[which]))
    fighters = ruling.fighters(taking_part=not is_over) if ruling.words else party
    ruling.rest()
    for me in fighters or [me for me in fight.fighters if me.takes_part]:
        if not me.in_reserve:
            take_rest(fight, me, which)
            (answer_by_tactics if is_over else fight.system.go_on)(fight)


def next_fight(ruling: Ruling) -> None:
    live, given = ruling.live, ruling.table()
    ruling.rest()
    if not live.fight.over:
        raise IllegalCommandError("this fight is not over", "To end it now, use `gm stop`.")
    if live.lines or ruling.secretly:  # an entry's lines must all be of one fight
        raise InvalidCommandError("`gm next-fight` must start its post, and cannot be secret")
    old, party, before = live.fight, party_in(live), live.series
    if not party:
        fix = "Undo the end, and give `gm stop SIDE`."
        raise IllegalCommandError("no side has won, so there is no party to go on", fix)
    if not (given or live.stages_to_come):
        fix = "Name its encounter: affray fight next NAME ENCOUNTER."
        raise IllegalCommandError("there is no next fight", fix)
    encounter = next_encounter(live, party, given)
    dice = dice_of(old)
    fight, dice.nudges = opening_of(encounter, dice), []
    fight.log = old.log
    carry_over(live.encounter, old, [me.id for me in party], fight)

    tables = {key: value for key, value in tables_of(encounter).items() if key != "game"}
    series = SeriesState(
        screens=(*before.screens, live.screen),
        stages_begun=before.stages_begun + (not given),
        tables=tables,
        stage=stage_of(encounter),
        serials=tuple(before.serial(me.id) for me in party),
        rules=before.rules | live.rules,
    )
    foes = {me.id for me in old.fighters if me.side != party[0].side and not me.in_reserve}
    next_foes = [me.id for me in fight.fighters if me.side != fight.fighters[0].side]
    autoplayed = (
        *before.ids_in(series, live.autoplayed),
        *(next_foes if foes <= set(live.autoplayed) else ()),
    )
    live.screen, live.autoplayed = before.screen_in(series, live.screen), autoplayed
    live.encounter, live.fight, live.series = encounter, fight, series
    live.rules, live.sheets, live.rows, live.removed, live.early = {}, {}, [], (), ()
    begin_stage(encounter, fight)
    if not any(me.standing for me in fight.fighters[: len(party)]):
        raise IllegalCommandError("nobody of the party is standing", "Heal or rest them first.")
    live.advance_to_choice()


def next_encounter(
    live: LiveFight, party: list[Fighter], given: Tables, skipped: int = 0
) -> Encounter:
    """The party's next fight: the stage that is `given`, or else one of those to come."""
    origin, ids = tables_of(live.origin), tuple(range(len(party)))
    coming = [table for table in origin.get("stages", ()) if "rest" not in table]
    if given:
        name = read_name(given.get("name", f"Fight {live.series.number + 2}"))
        table, stage = given, Stage(name, ids, fights_left=len(live.stages_to_come))
    else:
        table = _fitted(coming[live.series.stages_begun + 1 + skipped], len(party))
        planned = stage_of(live.stages_to_come[skipped])
        assert planned
        rests = list(planned.rests)
        for kind in () if skipped else live.series.rested:  # the game master has given it already
            if kind in rests:
                rests.remove(kind)
        stage = replace(planned, party=ids, rests=tuple(rests))
    rules = origin["rules"] | live.series.rules | live.rules
    sheets = live.tables()["fighters"]
    tables = {
        "rules": {key: value for key, value in rules.items() if key not in OF_ONE_FIGHT},
        "fighters": [sheets[me.id] for me in party],
        "stages": [table | {"name": stage.name}],
    }
    stats = tuple(dict.fromkeys([*live.fight.stats, *stage.stats]))
    return build_next(Document(stage.name, tables), live.fight.system, replace(stage, stats=stats))


def _fitted(table: Tables, size: int) -> Tables:
    """A planned stage, for a party that may have gained or lost members since."""
    places: dict[str, Any] = {key: table[key] for key in ("at", "position") if key in table}
    return table | {key: it if len(it) == size else it[0] for key, it in places.items()}


def next_fight_command(origin: Encounter, source: Encounter | Source | None) -> str:
    """The command that goes on to an encounter. It holds the stage, so a replay needs no file."""
    if source is None:
        return "gm next-fight"
    document = (
        Document(source.name, tables_of(source))
        if isinstance(source, Encounter)
        else open_document(source)
    )
    tables, system = document.tables, system_of(origin)
    if "stages" in tables:
        raise AffrayError("this is a series", "Name a single fight.", place=document.name)
    if tables.keys() & {"system", "game"}:
        theirs = system_in(replace(document, tables={"system": system.name} | tables))
        if (theirs.name, theirs.game) != (system.name, system.game):
            raise AffrayError("this is for another game", "Name another.", place=document.name)
    stage = {
        key: value for key, value in tables.items() if key not in ("system", "game", "include")
    }
    stage["fighters"] = [entry.table for entry in listed_in(top_of(document))]
    if not isinstance(source, Mapping):
        stage.setdefault("name", Path(document.name).stem[: limits.NAME_LENGTH])
    command = (
        f"gm next-fight {json.dumps(stage, ensure_ascii=False, separators=(',', ':'), default=str)}"
    )
    if len(command) > limits.POST_LENGTH:
        cause = f"this encounter is past the limit of {limits.POST_LENGTH:,} characters for a post"
        raise AffrayError(cause, "Make it a stage of a series.", place=document.name)
    return command
