"""The routes that only the host may call: encounters, the list of fights, and the lab."""

import asyncio
import base64
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from affray import api
from affray.encounter.document import document_from, read_document
from affray.encounter.loader import build
from affray.encounter.registry import examples_of, find_system, system_names
from affray.engine.schema.keys import read_name, read_seed
from affray.errors import AffrayError
from affray.referee import gate
from affray.referee.views.viewer import Viewer
from affray.reports.reference import summary
from affray.web import forms
from affray.web.bodies import Body, Json
from affray.web.dependencies import Id, LinkDep, ServicesDep, require_host
from affray.web.errors import NotFoundError, error_json
from affray.words import quoted

router = APIRouter(tags=["host"], dependencies=[Depends(require_host)])

Name = Annotated[str, Query(max_length=200)]


class Encounter(Body):
    """An encounter, as JSON."""

    encounter: Json = Field(description="The tables of an encounter file. It can name no file.")


class NewFight(Encounter):
    """An encounter to start a fight from."""

    name: str
    seed: int | None = None


class Upload(Body):
    """A file that the user chose."""

    name: str = Field(max_length=200, description="Its ending says whether it is a roster.")
    content: str = Field(description="In base 64.")
    beside: Json | None = Field(None, description="An encounter whose game a roster is for.")


class Dice(Body):
    """A dice expression to roll."""

    expression: str


class Study(Body):
    """A job for the lab. A `glance` is a quick estimate of the odds."""

    kind: Literal[
        "glance", "odds", "solve", "sweep", "weigh", "tune", "coach", "matchups", "audit", "dice"
    ]
    encounter: Json = Field({}, description="For all but `dice`.")
    vary: list[str] = Field([], description="As --vary: Kai.speed=20..40.")
    target: list[str] = Field([], description="As --target: red=50%.")
    across: list[str] = Field([], description="As `tune --across`: party.level=1..10.")
    each: bool = Field(False, description="With `across`, find a value for each step.")
    of: str | None = Field(None, description="Whom to weigh.")
    side: str | None = Field(None, description="Whom to coach; else the first side.")
    against: str | None = Field(None, description="The side that `solve` holds to its tactics.")
    expressions: list[str] = Field([], max_length=6, description="For `dice`.")
    fights: int | None = None
    seed: int | None = None


@router.post("/jobs", status_code=202)
async def study(body: Study, link: LinkDep, services: ServicesDep) -> Json:
    """Start a job in the lab. Its result has the command's JSON as `data`, and `text`."""
    return {"id": services.jobs.start(link.id, body.kind, body.model_dump()).id}


@router.post("/rolls")
def roll(body: Dice) -> Json:
    """Roll dice."""
    rolled = api.roll(body.expression)
    return rolled.to_dict() | {"text": str(rolled)}


@router.get("/systems")
def systems() -> Json:
    """The games, each with its examples."""
    found = map(find_system, system_names())
    return {"systems": [summary(each) | {"is_custom": each.needs_a_game} for each in found]}


@router.get("/example")
def example(name: Name) -> Json:
    """A bundled encounter or template."""
    files = {k: v for each in system_names() for k, v in examples_of(find_system(each)).items()}
    if name not in files:
        raise NotFoundError(f"there is no example called {quoted(name)}")
    return {"encounter": read_document(files[name], name).tables}


@router.post("/check")
def check(body: Encounter) -> Json:
    """The `form` for an encounter's system, and its first `error` with the `path` to it."""
    return forms.check_encounter(body.encounter)


@router.post("/uploads")
def upload(body: Upload) -> Json:
    """Read a file into `tables`; or say in `error` why that cannot be done. Nothing is kept."""
    try:
        data = base64.b64decode(body.content.encode(errors="replace"))
    except ValueError:
        raise AffrayError("the content is not in base 64") from None
    try:
        return forms.read_upload(body.name, data, body.beside)
    except AffrayError as error:
        return {"error": error_json(error)}


@router.post("/toml")
def toml(body: Encounter) -> Json:
    """Tables as the `text` of a file."""
    return {"text": forms.as_toml_text(body.encounter)}


@router.get("/encounters")
def encounters(services: ServicesDep) -> Json:
    """The names of the saved encounters."""
    return {"encounters": services.store.encounters()}


@router.get("/encounter")
def saved(name: Name, services: ServicesDep) -> Json:
    """A saved encounter."""
    return {"encounter": services.store.encounter(name)}


@router.put("/encounter", status_code=204)
def save(name: Name, body: Encounter, services: ServicesDep, replace: bool = False) -> None:
    """Save an encounter, which may be unfinished."""
    services.store.save_encounter(name, body.encounter, replace)


@router.delete("/encounter", status_code=204)
def discard(name: Name, services: ServicesDep) -> None:
    """Delete a saved encounter."""
    services.store.delete_encounter(name)


@router.get("/fights")
def fights(services: ServicesDep) -> Json:
    """The saved fights, the newest first."""

    def summary_of(name: str) -> Json:
        try:
            record = services.store.database.open(name)[1]
            board = Viewer(record, None).board()
        except AffrayError as error:
            return {"trouble": error.cause}
        keys = ("system", "round", "over", "winner", "chooser")
        return {key: getattr(board, key) for key in keys} | {"played": record.last.time[:10]}

    listed = services.store.fights()
    return {"fights": [{"id": id, "name": name} | summary_of(name) for id, name in listed]}


@router.post("/fights", status_code=201)
def begin(body: NewFight, services: ServicesDep) -> Json:
    """Start a fight. A name that is taken is refused, so a retry starts no second fight."""
    name = read_name(body.name)
    record = gate.new_record(build(document_from(body.encounter, name)), read_seed(body.seed))
    gate.begin(record)
    services.store.database.save(name, record)
    return {"id": next(id for id, each in services.store.fights() if each == name)}


@router.delete("/fights/{fight}", status_code=204)
async def delete(fight: Id, services: ServicesDep) -> None:
    """Delete a fight for good, with its links."""
    await asyncio.to_thread(services.store.name_of, fight)
    await asyncio.to_thread(services.store.delete_fight, fight)
    services.tables.close(fight)
