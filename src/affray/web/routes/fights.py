"""The routes for the list of fights, which only the host may call."""

import asyncio

from fastapi import APIRouter, Depends
from pydantic import Field

from affray.encounter.document import document_from
from affray.encounter.encounter import fights_of
from affray.encounter.loader import build
from affray.engine.schema.keys import read_name, read_seed
from affray.referee import gate
from affray.referee.exports import playable, read_export
from affray.referee.storage.record import Record
from affray.web.bodies import Body, Encounter, Json, NewName
from affray.web.dependencies import Id, Services, ServicesDep, require_host

router = APIRouter(tags=["host"], dependencies=[Depends(require_host)])


class NewFight(Encounter):
    """An encounter to start a fight from."""

    name: str
    seed: int | None = None
    against_the_computer: bool = Field(False, description="Tactics play every side but the first.")


class Import(Body):
    """A fight that was exported by its game master."""

    export: Json
    name: str | None = Field(None, description="By default, the one that it had.")


@router.get("/fights")
def fights(services: ServicesDep) -> Json:
    """The saved fights, the newest first."""
    return {"fights": services.fight_list.now()}


@router.post("/fights", status_code=201)
def begin(body: NewFight, services: ServicesDep) -> Json:
    """Start a fight. A name that is taken is refused, so a retry starts no second fight."""
    name = read_name(body.name)
    encounter = build(document_from(body.encounter, name))
    record = gate.new_record(encounter, read_seed(body.seed))
    others = fights_of(encounter)[0].sides[1:] if body.against_the_computer else ()
    gate.begin(record, "\n".join(f"gm autoplay {side} on" for side in others))
    return _saved(name, record, services)


@router.post("/imports", status_code=201)
def import_fight(body: Import, services: ServicesDep) -> Json:
    """Bring in an exported fight. A name that is taken is refused."""
    exported = read_export(body.export)
    return _saved(read_name(body.name or exported.name), playable(exported), services)


def _saved(name: str, record: Record, services: Services) -> Json:
    return {"id": services.store.database.save(name, record)}


@router.patch("/fights/{fight}", status_code=204)
def rename_fight(fight: Id, body: NewName, services: ServicesDep) -> None:
    """Rename a fight."""
    with services.store.database.writing():  # so that the name is still this fight's
        services.store.database.rename(services.store.name_of(fight), body.name)


@router.delete("/fights/{fight}", status_code=204)
async def delete(fight: Id, services: ServicesDep) -> None:
    """Delete a fight for good, with its links."""
    await asyncio.to_thread(services.store.name_of, fight)
    await asyncio.to_thread(services.store.delete_fight, fight)
    services.tables.close(fight)
