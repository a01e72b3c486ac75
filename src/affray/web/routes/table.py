"""The routes that any seat at one fight may call."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import Field

from affray import limits
from affray.dice.typed_faces import read_faces
from affray.engine.actions import NOBODY, Action
from affray.errors import AffrayError, IllegalCommandError, MissingFaceError
from affray.fight import View, view_of
from affray.referee.exports import export_text
from affray.referee.gate import LOG_COMMANDS
from affray.referee.gm.commands import GM_COMMANDS
from affray.referee.storage.record import SPECTATOR, Record
from affray.referee.views.viewer import Viewer
from affray.reports.markup import Format
from affray.reports.posts import Post, post_parts
from affray.web.bodies import Body, Json
from affray.web.dependencies import Id, LinkDep, ServicesDep, TableDep
from affray.web.errors import BusyError, ForbiddenError
from affray.web.json_text import json_line
from affray.web.tables import MOST_STREAMS

router = APIRouter(prefix="/fights/{fight}", tags=["table"])

Number = Annotated[int, Query(ge=0, le=limits.NUMBER)]
Version = Annotated[str | None, Query(description="Unless the seat sees this, the answer is null.")]


class Move(Body):
    """A command to do, and what guards it against being done twice or too late."""

    command: str = Field(description="A command or a whole post, as at the prompt.")
    dice: list[int] | None = Field(None, description="All its faces, if they are rolled by hand.")
    version: str | None = Field(None, description="Refuse, with 409, unless the seat sees this.")
    key: str | None = Field(None, max_length=100, description="The same move with it acts once.")
    ask_for_dice: bool = Field(
        False, description="Hold the move while each seat that rolls real dice gives its `roll`."
    )


class PostedText(Body):
    """A turn as it was posted, with its markup and prose; or a thread of them."""

    text: str
    dry_run: bool = Field(False, description="Only say how it is read.")
    amend: int | None = Field(None, description="The entry that it replaces, for a game master.")
    version: str | None = Field(None, description="As for a move, so that a retry acts once.")


class RealDice(Body):
    """Whether this seat is asked for the faces of its own rolls."""

    on: bool


class Faces(Body):
    """The answer to the `roll` that a held move waits for."""

    id: str = Field(max_length=100)
    faces: list[int] | None = Field(description="One for each die; or null, for affray to roll.")


class Question(Body):
    """A job about this fight. `course` is the win chance turn by turn, and `verify` the dice."""

    kind: Literal["chances", "hint", "course", "verify"]
    version: str | None = Field(None, description="Unless the seat sees this, `id` is null.")


@router.get("")
async def show(fight: Id, table: TableDep, link: LinkDep, services: ServicesDep) -> JSONResponse:
    """The fight as this seat sees it, with its whole log."""

    def whole_view() -> Json:
        return table.view_for(link).since(None) | {"name": services.store.name_of(fight)}

    return JSONResponse(await table.run(whole_view))


@router.get("/stream", response_class=StreamingResponse)
async def stream(
    fight: Id, table: TableDep, link: LinkDep, services: ServicesDep, request: Request
) -> StreamingResponse:
    """Server-sent events: the same at once, and again with each change.

    Of the log, each has only the `lines` that follow the first `keep` of those that came before.
    """
    if sum(watcher.link.id == link.id for watcher in table.watchers) >= MOST_STREAMS:
        raise BusyError(f"this link is open {MOST_STREAMS} times, which is the limit")
    store, tables, token = services.store, services.tables, request.scope["token"]

    async def may_go_on() -> bool:
        with suppress(AffrayError):  # the next request will say what is wrong with the database
            return tables.is_open(fight, table) and await store.link(token) is not None
        return False

    async def events() -> AsyncIterator[str]:
        async for change in table.watch(link, may_go_on):
            yield ":\n\n" if change is None else f"data: {json_line(change)}\n\n"

    return StreamingResponse(events(), 200, {"X-Accel-Buffering": "no"}, "text/event-stream")


@router.post("/moves")
async def move(body: Move, table: TableDep, link: LinkDep) -> JSONResponse:
    """Do a command. The answer is what changed; or `needs`, the next die to roll by hand."""
    if link.role == "spectator":
        raise ForbiddenError
    faces = None if body.dice is None else read_faces(body.dice)
    given = body.command, faces, body.version, body.key, body.ask_for_dice
    try:
        done = await table.run(lambda: table.do(link, *given))
    except MissingFaceError as missing:
        done = {"needs": {"die": missing.die, "roll": missing.roll}}
    return JSONResponse(done)


@router.post("/posts")
async def play_post(body: PostedText, table: TableDep, link: LinkDep) -> JSONResponse:
    """Play posted text. The answer says what it was `read_as`, and what was `left_out`."""
    if link.role == "spectator":
        raise ForbiddenError
    given = body.text, body.version, body.amend, body.dry_run
    return JSONResponse((await table.run(lambda: table.do_posted(link, *given))).to_dict())


@router.put("/real-dice", status_code=204)
async def real_dice(body: RealDice, table: TableDep, link: LinkDep) -> None:
    """Say whether this seat rolls real dice."""
    if link.role == "spectator":
        raise ForbiddenError
    await table.run(lambda: table.switch_real_dice(link, body.on))


@router.post("/roll", status_code=204)
async def give_faces(body: Faces, table: TableDep, link: LinkDep) -> None:
    """Answer the `roll` that this seat has been asked for."""
    await table.run(lambda: table.answer_roll(link, body.id, body.faces))


@router.delete("/roll", status_code=204)
async def cancel_roll(table: TableDep, link: LinkDep) -> None:
    """Drop the move that waits for a `roll`."""
    await table.run(lambda: table.cancel_roll(link))


@router.get("/aim")
async def aim(
    table: TableDep,
    link: LinkDep,
    verb: Number,
    item: Number = 0,
    way: Number = 0,
    amount: Number = 0,
    spend: Number = 0,
    version: Version = None,
) -> JSONResponse:
    """The `targets` and `cells` for an `action` of the seat's `menu`, with its `reach`."""

    def aimed() -> Json | None:
        if version not in (None, table.view_for(link).board["version"]):
            return None
        menu = Viewer(table.record, table.seat_of(link)).menu()
        if not (menu and table.view_for(link).board["your_choice"]):
            raise IllegalCommandError("that is not your choice to make now")
        return asdict(menu.aimed(Action(verb, item, NOBODY, way, amount, spend)))

    return JSONResponse(await table.run(aimed))


@router.get("/post")
async def post(
    table: TableDep,
    link: LinkDep,
    format: Format = "markdown",
    part: Literal["last", "turn", "round", "all"] = "last",
    map: bool = False,
    full: bool = False,
) -> Json:
    """Text to paste, whole and in `parts` that fit a chat.

    A game master gets what the players may see, unless it is `full`; and is told if `has_more`.
    """

    def post_for(seat: str | None) -> Post:
        which: Json = {"last": {}, "all": {"since": 1}}.get(part, {part: -1})
        return view_of(View, table.record, "fight", seat).post(**which, map=map)

    def written() -> Json:
        seat = table.seat_of(link)
        shown = post_for(seat if full else seat or SPECTATOR)
        has_more = seat is None and not full and _has_secrets(table.record)
        text, parts = shown.render(format), post_parts(shown, format)
        return {"text": text, "parts": parts, "has_more": has_more}

    return await table.run(written)


def _has_secrets(record: Record) -> bool:
    is_any_line_hidden = any(line.hidden for line in Viewer(record, None).events())
    return bool(record.live_fight().screen) or is_any_line_hidden


@router.get("/map")
async def battle_map(table: TableDep, link: LinkDep) -> Json:
    """The ground and the `tokens`; and if it is this seat's choice, the `reachable` cells."""

    def drawn() -> Json:
        view = view_of(View, table.record, "fight", table.seat_of(link))
        reachable = view.reachable() if table.view_for(link).board["your_choice"] else []
        return view.map().to_dict() | {"reachable": [asdict(each) for each in reachable]}

    return await table.run(drawn)


@router.get("/area")
async def area(
    table: TableDep, link: LinkDep, command: str, version: Version = None
) -> Json | None:
    """The `cells` and the `fighters` that a command such as `fireball at C3` would cover."""

    def covered() -> Json | None:
        if version not in (None, table.view_for(link).board["version"]):
            return None
        if not table.view_for(link).board["your_choice"]:
            raise IllegalCommandError("that is not your choice to make now")
        return asdict(view_of(View, table.record, "fight", table.seat_of(link)).area(command))

    return await table.run(covered)


@router.get("/export")
async def export(
    fight: Id, table: TableDep, link: LinkDep, services: ServicesDep, compact: bool = False
) -> StreamingResponse:
    """The fight as a file. Only a game master's has the sheets and the dice to come.

    If `compact`, it is as `affray fight export` writes it. Otherwise every state is whole.
    """
    record = await table.run(table.record.as_of_now)  # so that the table need not wait

    def pieces() -> Iterator[str]:
        seat = None if link.is_game_master else SPECTATOR
        name = services.store.name_of(fight)
        # Copying reads every entry, so any error comes before the answer has begun.
        return export_text(name, record.copy(), seat, compact)

    return StreamingResponse(await asyncio.to_thread(pieces), media_type="application/json")


@router.get("/commands")
async def commands(table: TableDep, link: LinkDep) -> Json:
    """What can be typed: the game's commands, and for a game master their tools."""
    system = await table.run(lambda: table.record.live_fight().fight.system)
    own = [{"usage": each.usage, "help": each.help} for each in system.commands]
    tools = [{"word": f"gm {gm.word}", "takes": gm.takes, "help": gm.help} for gm in GM_COMMANDS]
    for usage, help in LOG_COMMANDS.items():
        word, _, takes = usage.partition(" ")
        tools.append({"word": word, "takes": takes, "help": help})
    return {"commands": own, "tools": tools if link.is_game_master else []}


@router.post("/jobs", status_code=202)
async def ask(
    fight: Id, body: Question, table: TableDep, link: LinkDep, services: ServicesDep
) -> Json:
    """Start working out the choices' chances, a hint, or the win chance turn by turn."""

    def job_arguments() -> Json | None:
        board = table.view_for(link).board
        if body.version not in (None, board["version"]):
            return None
        if body.kind == "verify" and not board["secret"]:
            raise AffrayError("the secret is not revealed yet", "Ask the game master.")
        if body.kind != "verify" and not board["has_hints"]:
            raise AffrayError("there are no odds or hints for this seat", "Ask the game master.")
        return {"fight": fight, "seat": table.seat_of(link), "version": board["version"]}

    arguments = await table.run(job_arguments)
    return {"id": arguments and services.jobs.start(link, body.kind, arguments).id}
