"""Running the server: its socket, the host's link, and stopping cleanly."""

import asyncio
import ipaddress
import multiprocessing
import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from types import FrameType
from urllib.parse import urlsplit

import uvicorn

from affray.errors import AffrayError
from affray.referee.storage.database import Store
from affray.web.app import make_app
from affray.web.dependencies import Services
from affray.web.precompile import warm_kernels
from affray.web.resources import allow_many_connections, keep_garbage_pauses_short
from affray.words import quoted

USUAL_PORT = 8421
_PORTS_TRIED = 20


class _Server(uvicorn.Server):
    services: Services

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Close the streams first: they never end by themselves, and uvicorn would wait."""
        asyncio.get_running_loop().call_soon_threadsafe(self.services.tables.close_all)
        super().handle_exit(sig, frame)


def serve(
    store: Store,
    host: str,
    port: int | None,
    url: str | None,
    rules: list[Path],
    *,
    open_browser: bool,
    revoke: bool,
) -> None:
    """Print a new link for the host, and serve until Ctrl-C. `revoke` ends the earlier links."""
    names, listener = _names_in(url), _listen(host, port)
    address, port = listener.getsockname()[:2]
    bound = ipaddress.ip_address(address.partition("%")[0])
    local_url = _url_of("127.0.0.1" if bound.is_unspecified else address, port)
    if not bound.is_loopback:
        names += [host, socket.gethostname(), f"{socket.gethostname()}.local"]
        url = url or _url_of(_own_address() if bound.is_unspecified else address, port)
    app = make_app(store, names, url and url.rstrip("/"), rules)
    services: Services = app.state.services
    for old in services.store.links(None) if revoke else ():
        services.store.revoke(None, old.id)
    link = f"{local_url}/#key={services.store.add_link('host')}"

    print(f"Open this link, and keep it to yourself:\n\n  {link}\n", flush=True)
    reach = f"Players reach it at {url}." if url else "Only this computer can reach it."
    print(f"{reach} Fights are kept in {store.path}. Ctrl-C stops it.", file=sys.stderr)
    if open_browser and _has_a_screen():
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, server_header=False, timeout_graceful_shutdown=3
    )
    server = _Server(config)
    server.services = services
    precompiler = multiprocessing.get_context("spawn").Process(target=warm_kernels, args=(rules,))
    precompiler.start()
    allow_many_connections()
    keep_garbage_pauses_short()
    try:
        server.run([listener])
    finally:
        precompiler.kill()


def _names_in(url: str | None) -> list[str]:
    """Return the host name in --url, as a list of one or none. Raises if it is no address."""
    if url is None:
        return []
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.path in ("", "/"):
            return [parts.hostname]
    fix = "Write it like https://table.example.org, with no path."
    raise AffrayError(f"{quoted(url)} is not an address", fix, place="--url")


def _listen(host: str, port: int | None) -> socket.socket:
    """Return a listening socket. Without a port, it takes the usual one or the next free one."""
    family, reason = socket.AF_INET6 if ":" in host else socket.AF_INET, ""
    for each in range(USUAL_PORT, USUAL_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            listener = socket.create_server((host, each), family=family, backlog=1024)
        except (OSError, OverflowError, UnicodeError, TypeError) as error:
            reason = (getattr(error, "strerror", None) or str(error)).partition(" (while")[0]
        else:  # connections inherit TCP_NODELAY, without which small messages are held back
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    cause = f"cannot listen on {quoted(host)}, port {port or USUAL_PORT}: {reason}"
    raise AffrayError(cause, "Give another --port or --host.")


def _url_of(address: str, port: int | None) -> str:
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def _own_address() -> str:
    """Return this machine's address on the local network. Connecting over UDP sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return socket.gethostname()


def _has_a_screen() -> bool:
    """Whether a browser can open in a window. A text browser would take the terminal over."""
    return sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    )
