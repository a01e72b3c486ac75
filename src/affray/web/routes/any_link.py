"""The routes that any link may call: who it is, and its own jobs."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter

from affray.web.bodies import Json
from affray.web.dependencies import LinkDep, ServicesDep

router = APIRouter(tags=["any link"])

_LONG_POLL = 0.4  # seconds that a request waits for its job to end


@router.get("/me")
async def me(link: LinkDep) -> Json:
    """What this link is: its `role`, and any `fight` and `seat`."""
    return {"role": link.role, "fight": link.fight, "seat": link.seat}


@router.get("/jobs/{id}")
async def job(id: str, link: LinkDep, services: ServicesDep) -> Json:
    """Its `state`, with what it is `doing` and its `share` done; then its `result` or `error`."""
    found = services.jobs.find(link, id)
    with suppress(TimeoutError):
        await asyncio.wait_for(found.ended.wait(), _LONG_POLL)
    return found.status


@router.delete("/jobs/{id}", status_code=204)
async def cancel(id: str, link: LinkDep, services: ServicesDep) -> None:
    """What was done by then may still come as its `result`."""
    services.jobs.find(link, id).cancel()
