"""FastAPI dependencies: what a route can take as a parameter, and the checks on who may call it."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path, Request

from affray.web.errors import ForbiddenError
from affray.web.fight_list import FightList
from affray.web.jobs import Jobs
from affray.web.open_tables import OpenTables
from affray.web.store import Link, ServerStore
from affray.web.tables import Table

Id = Annotated[int, Path(ge=1, le=2**62)]


@dataclass
class Services:
    """All that one running server holds."""

    store: ServerStore
    tables: OpenTables
    fight_list: FightList
    jobs: Jobs
    url: str | None  # by which others reach the server, if not the one that the page has


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


async def _link(request: Request) -> Link:
    """Return the caller's link, which the guard has found from the token."""
    link: Link = request.scope["link"]
    return link


async def _table(fight: Id, request: Request) -> Table:
    """Open the fight in the path, if the caller's link is for it."""
    link = await _link(request)
    if link.role != "host" and link.fight != fight:
        raise ForbiddenError
    return await (await _services(request)).tables.open(fight)


ServicesDep = Annotated[Services, Depends(_services)]
LinkDep = Annotated[Link, Depends(_link)]
TableDep = Annotated[Table, Depends(_table)]


async def require_host(link: LinkDep) -> None:
    """Refuse every link but the host's."""
    if link.role != "host":
        raise ForbiddenError


async def require_game_master(link: LinkDep) -> None:
    """Refuse the links of players and spectators."""
    if not link.is_game_master:
        raise ForbiddenError
