"""The lab's routes, which only the host may call."""

from typing import Literal

from fastapi import APIRouter, Depends
from pydantic import Field

from affray import api
from affray.web import variables
from affray.web.bodies import Body, Encounter, Json
from affray.web.dependencies import LinkDep, ServicesDep, require_host

router = APIRouter(tags=["host"], dependencies=[Depends(require_host)])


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
    title: str = Field("", max_length=200, description="What to call it in the list of jobs.")
    instead_of: str | None = Field(None, description="A job to cancel, unless others asked it too.")


class Variable(Encounter):
    """One number of an encounter."""

    path: str = Field(max_length=500)


@router.post("/jobs", status_code=202)
async def study(body: Study, link: LinkDep, services: ServicesDep) -> Json:
    """Start a job in the lab. Its result has the command's JSON as `data`, and `text`.

    For a page, it also has `sections` of sentences and tables, and any `changes` that it advises.
    """
    arguments = body.model_dump(exclude={"title", "instead_of"})
    job = services.jobs.start(link, body.kind, arguments, body.title)
    if body.instead_of:
        services.jobs.give_up(link, body.instead_of)
    return {"id": job.id}


@router.get("/jobs")
async def jobs(services: ServicesDep) -> Json:
    """The lab's latest jobs, the newest first. They outlive the server."""
    return {"jobs": [job.summary() for job in services.jobs.of_the_lab()]}


@router.post("/variables")
def list_variables(body: Encounter) -> Json:
    """What the lab can vary in an encounter, and whom it can weigh."""
    return variables.variables_in(body.encounter)


@router.post("/ranges")
def suggest_range(body: Variable) -> Json:
    """A `low` and a `high` to try for one of those numbers, within what the rules allow."""
    return variables.range_for(body.encounter, body.path)


@router.post("/rolls")
def roll(body: Dice) -> Json:
    """Roll dice."""
    rolled = api.roll(body.expression)
    return rolled.to_dict() | {"text": str(rolled)}
