"""The routes that only a fight's game master, or the host, may call."""

from typing import Literal

from fastapi import APIRouter, Depends
from pydantic import Field

from affray.errors import AffrayError
from affray.referee.gm.series import next_fight_command
from affray.referee.names import called_in_full
from affray.web.bodies import Body, Encounter, Json
from affray.web.dependencies import Id, LinkDep, ServicesDep, TableDep, require_game_master
from affray.web.store import Link
from affray.words import fold, quoted

router = APIRouter(
    prefix="/fights/{fight}", tags=["game master"], dependencies=[Depends(require_game_master)]
)


class NextFight(Encounter):
    """The fight to follow this one."""

    version: str | None = Field(None, description="As for a move.")


class Invitation(Body):
    """Whom a new link is for."""

    role: Literal["gm", "player", "spectator"]
    seat: str = Field("", max_length=200, description="A player's fighter or side.")
    name: str = Field("", max_length=100, description="What to call it, such as its owner's name.")


@router.post("/next-fight", status_code=204)
async def next_fight(body: NextFight, table: TableDep, link: LinkDep) -> None:
    """Take the party of a finished fight on to an encounter."""

    def go_on() -> None:
        command = next_fight_command(table.record.origin, body.encounter)
        table.do(link, command, None, body.version, None)

    await table.run(go_on)


@router.get("/links")
async def links(fight: Id, table: TableDep, services: ServicesDep) -> Json:
    """The links that have been given out. Their tokens are not kept."""

    def as_json(link: Link) -> Json:
        seat = table.seat_of(link) or link.seat
        return {
            "id": link.id,
            "role": link.role,
            "seat": seat,
            "made": link.made,
            "name": link.name,
        }

    return {"links": await table.run(lambda: list(map(as_json, services.store.links(fight))))}


@router.post("/links", status_code=201)
async def invite(fight: Id, body: Invitation, table: TableDep, services: ServicesDep) -> Json:
    """Make a link. Its `token` is shown only now."""

    def add() -> str:
        if body.role != "player":
            return services.store.add_link(body.role, fight, name=body.name)
        if not (seated := called_in_full(table.record.live_fight().fight, body.seat)):
            raise AffrayError(f"there is no fighter or side called {quoted(body.seat)}")
        first = seated[0]
        fighter = first.id if fold(first.name) == fold(body.seat) else None
        return services.store.add_link("player", fight, body.seat, fighter, body.name)

    token = await table.run(add)
    link = await services.store.link(token)
    return {"token": token, "url": services.url, "id": link and link.id}


@router.delete("/links/{id}", status_code=204)
async def revoke(fight: Id, id: Id, table: TableDep, services: ServicesDep) -> None:
    """Revoke a link. Its pages stop at once."""
    await table.run(lambda: services.store.revoke(fight, id))
