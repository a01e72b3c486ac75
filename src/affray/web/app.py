"""The FastAPI application: its routers, its static files, and its answers to errors."""

import asyncio
import json
from collections.abc import AsyncIterator, Collection
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import cache
from multiprocessing import get_context
from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, Response
from fastapi.security import HTTPBearer

from affray.errors import AffrayError, StaleFightError
from affray.referee.storage.database import Store
from affray.web.dependencies import Services
from affray.web.errors import BusyError, ForbiddenError, NotFoundError, error_json
from affray.web.fight_list import FightList
from affray.web.guard import API, Guard
from affray.web.jobs import Jobs
from affray.web.open_tables import OpenTables
from affray.web.routes import any_link, encounters, fights, game_master, lab, table
from affray.web.store import ServerStore

_STATIC = Path(__file__).parent / "static"
# Media types are given here, as Windows takes them from a registry that often calls scripts text.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_STATUSES = {ForbiddenError: 403, NotFoundError: 404, StaleFightError: 409, BusyError: 429}
_THREADS = 32


def make_app(store: Store, names: Collection[str], url: str | None, rules: list[Path]) -> FastAPI:
    """Return the application.

    `names` are the host names that it answers to beside loopback, `url` is its public address, and
    `rules` are the files of games in Python, for its workers to load.
    """
    server_store = ServerStore(store)
    tables, jobs = OpenTables(server_store), Jobs(server_store, rules)
    services = Services(server_store, tables, FightList(server_store), jobs, url)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
        background = asyncio.gather(services.jobs.run(), services.tables.follow_other_programs())
        with suppress(asyncio.CancelledError):  # a second Ctrl-C, which is no crash either
            yield
        background.cancel()
        await asyncio.gather(background, return_exceptions=True)

    app = FastAPI(
        title="affray",
        version="1",
        summary="Referee fights and measure them. A token is what follows `#key=` in a link.",
        openapi_url=f"{API}/openapi.json",
        docs_url=None,  # those pages load scripts from other hosts
        redoc_url=None,
        lifespan=lifespan,
        exception_handlers={AffrayError: _refuse, RequestValidationError: _refuse_body},
    )
    app.state.services = services
    app.add_middleware(Guard, store=server_store, names=names)
    bearer = [Depends(HTTPBearer(auto_error=False))]  # for OpenAPI alone: the guard checks tokens
    for routes in (table, game_master, any_link, lab, encounters, fights):
        app.include_router(routes.router, prefix=API, dependencies=bearer)
    app.get("/", include_in_schema=False)(_page)
    app.get("/static/{name:path}", include_in_schema=False)(_static)
    return app


def _page() -> Response:
    return FileResponse(_STATIC / "index.html", media_type="text/html")


def _static(name: str) -> Response:
    if name == "vega.js":
        return Response(_vega(), media_type=_MEDIA_TYPES[".js"])
    for file in _STATIC.rglob("*"):
        if file.relative_to(_STATIC).as_posix() == name and file.suffix in _MEDIA_TYPES:
            return FileResponse(file, media_type=_MEDIA_TYPES[file.suffix])
    raise NotFoundError("there is no such file")


@cache
def _vega() -> str:
    """Return the chart library as one script. Bundling holds the GIL, so a process does it."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_bundle).result()


def _bundle() -> str:
    import vl_convert

    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")


async def _refuse(request: Request, error: AffrayError) -> Response:
    details = error_json(error)
    if error.place == str(request.app.state.services.store.database.path):
        details["place"] = ""  # a player is not told where the database is
    text = json.dumps({"error": details})
    return Response(text, _STATUSES.get(type(error), 422), media_type="application/json")


async def _refuse_body(request: Request, error: RequestValidationError) -> Response:
    """Answer a request that does not fit its schema with the first mistake in it."""
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    refusal = AffrayError(first["msg"], f"See {API}/openapi.json.", place=place)
    return await _refuse(request, refusal)
