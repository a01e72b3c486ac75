import asyncio
import socket
import threading

import httpx
import uvicorn

from affray.referee.storage.database import Store
from affray.web.app import make_app


def test_request_that_outlasts_the_server_gets_a_503_and_no_traceback_is_logged(tmp_path, caplog):
    with Store(tmp_path / "db") as store, socket.create_server(("127.0.0.1", 0)) as listener:
        app, answered = make_app(store, [], None, []), threading.Event()
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=0))

        @app.get("/slow")
        def slow():
            server.should_exit = True
            answered.wait(20)

        async def ask():
            serving = asyncio.create_task(server.serve([listener]))
            async with httpx.AsyncClient(trust_env=False, verify=False, timeout=20) as client:
                answer = await client.get(f"http://127.0.0.1:{listener.getsockname()[1]}/slow")
            answered.set()
            await serving
            return answer

        answer = asyncio.run(ask())
    assert (answer.status_code, answer.json()["error"]["cause"]) == (503, "the server is stopping")
    assert "Traceback" not in caplog.text
