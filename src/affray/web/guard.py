"""What every request must pass first: its host, its origin, its token, its rate and its size."""

import asyncio
import time
from collections.abc import Collection, Hashable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from affray import limits
from affray.errors import AffrayError
from affray.web.errors import error_json
from affray.web.store import Link, ServerStore

API = "/api/v1"
LOOPBACK = ("localhost", "127.0.0.1", "::1")
RATE, BURST = 20, 200  # requests a second, and at once, for each link at each address
BAD_TOKEN_BURST = 20  # bad tokens at once from one address, and then one a second
BODY_BYTES, HOST_BODY_BYTES = 200_000, limits.FILE_BYTES
_MOST_BUCKETS = 10_000

_HEADERS = {
    # Vega writes styles into the page. It needs no eval, as charts ask for its interpreter.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class _RefusalError(Exception):
    def __init__(self, status: int, cause: str, fix: str = "") -> None:
        body = {"error": error_json(AffrayError(cause, fix))}
        extra = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(status)
        self.response = JSONResponse(body, status, extra)


class _RateLimiter:
    """A token bucket for each key, which refills at `rate` a second up to `burst`."""

    def __init__(self, rate: float, burst: int) -> None:
        self._rate, self._burst, self._left = rate, burst, dict[Hashable, tuple[float, float]]()

    def take(self, key: Hashable) -> None:
        """Count one request against a key, or refuse it with 429."""
        now = time.monotonic()
        left, then = self._left.pop(key, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._rate)
        self._left[key] = left - (left >= 1), now
        if len(self._left) > _MOST_BUCKETS:
            del self._left[next(iter(self._left))]
        if left < 1:
            raise _RefusalError(429, "too many requests", "Wait a moment, and try again.")


class Guard:
    """Middleware that checks each request, and puts its `link` and `token` in the scope."""

    def __init__(self, app: ASGIApp, store: ServerStore, names: Collection[str]) -> None:
        """`names` are the server's host names, beside loopback and the address in use."""
        self._app, self._store, self._names = app, store, {*LOOPBACK, *map(str.lower, names)}
        self._requests = _RateLimiter(RATE, BURST)
        self._bad_tokens = _RateLimiter(1, BAD_TOKEN_BURST)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        is_api, is_answering = scope["path"].startswith(API), False

        async def with_headers(message: Message) -> None:
            nonlocal is_answering
            if message["type"] == "http.response.start":
                is_answering = True
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS | {"Cache-Control": "no-store" if is_api else "no-cache"})
            await send(message)

        try:
            headers = Headers(scope=scope)
            self._expect_own_site(scope, headers, is_api)
            if is_api and scope["path"] != f"{API}/openapi.json":
                link = scope["link"] = await self._link(scope, headers)
                limit = HOST_BODY_BYTES if link.role == "host" else BODY_BYTES
                receive = await _read_within(limit, receive)
            await self._app(scope, receive, with_headers)
        except _RefusalError as refusal:
            await refusal.response(scope, receive, with_headers)
        except asyncio.CancelledError:  # uvicorn is stopping, and would print this as a crash
            if not is_answering:  # half an answer is left unfinished, so that nobody trusts it
                fix = "This may have been done all the same, so look once it is running again."
                stopping = _RefusalError(503, "the server is stopping", fix)
                await stopping.response(scope, receive, with_headers)

    def _expect_own_site(self, scope: Scope, headers: Headers, is_api: bool) -> None:
        """Refuse a request for an unknown host name, or an API call from another site.

        A page is the same for everyone, so a link to it may come from anywhere.
        """
        host = headers.get("host", "").lower()
        if _name_in(f"//{host}") not in (*self._names, (scope.get("server") or [None])[0]):
            fix = "To serve it under that name, start it with --url."
            raise _RefusalError(400, "this server does not go by that name", fix)
        origin, site = headers.get("origin"), headers.get("sec-fetch-site", "none")
        is_own = origin is None or origin.lower().partition("://")[2] == host
        is_own |= _name_in(origin or "") in self._names - set(LOOPBACK)  # behind a proxy
        if is_api and not (is_own and site in ("same-origin", "none")):
            raise _RefusalError(403, "another site may not use this server")

    async def _link(self, scope: Scope, headers: Headers) -> Link:
        """Return the link of the request's token. Refuses a bad token, or too many requests."""
        address = (scope.get("client") or [""])[0]
        scheme, _, token = headers.get("authorization", "").partition(" ")
        scope["token"] = token = token.strip() if scheme.lower() == "bearer" else ""
        try:
            link = await self._store.link(token)
        except AffrayError as error:
            raise _RefusalError(503, error.cause, error.fix) from None
        if link is None:
            self._bad_tokens.take(address)
            fix = "Ask for a new link. A program sends its token as `Authorization: Bearer TOKEN`."
            raise _RefusalError(401, "this link is not valid, or has been revoked", fix)
        self._requests.take((link.id, address))
        return link


def _name_in(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


async def _read_within(limit: int, receive: Receive) -> Receive:
    """Read a whole body of at most `limit` bytes, and return a `receive` that replays it."""
    body, more = bytearray(), True
    while more:
        message = await receive()
        body += message.get("body", b"")
        more = message.get("more_body", False)
        if len(body) > limit:
            raise _RefusalError(413, f"the request is past the limit of {limit:,} bytes")
    whole: list[Message] = [message | {"body": bytes(body)}]  # type: ignore[operator]

    async def replay() -> Message:
        return whole.pop() if whole else await receive()

    return replay
