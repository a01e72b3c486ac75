"""A real server in a process of its own, and a client for each seat."""

import re
import signal
import subprocess
import sys

import httpx

# Compiling every game in advance would take seconds of the other tests' time, at each start.
WITHOUT_COMPILING = (
    "import affray.web.server as server; server.warm_kernels = len; import affray.__main__"
)


class Server:
    def __init__(self, folder, *options, compiles_in_advance=False):
        self._program = ["-m", "affray"] if compiles_in_advance else ["-c", WITHOUT_COMPILING]
        self.database, self.errors = folder / "served.db", folder / "errors.txt"
        self._options, self.port = options, 0
        self.start()

    def start(self):
        command = [sys.executable, *self._program, "serve", "--no-open", "--db", self.database]
        with self.errors.open("a") as errors:
            self.process = subprocess.Popen(
                [*command, "--port", str(self.port), *self._options],
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        printed = "".join(self.process.stdout.readline() for _ in range(3))
        self.link, self.url, port, self.token = re.search(
            r"((http:\S+:(\d+))/#key=(\S+))", printed
        ).groups()
        self.port = int(port)
        self.host = self.client(self.token)
        self.host.get("/me").raise_for_status()

    def stop(self, how=signal.SIGINT):
        self.host.close()
        self.process.send_signal(how)
        rest = self.process.communicate(timeout=20)[0]
        return rest + self.errors.read_text()

    def client(self, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        limits = httpx.Limits(max_keepalive_connections=0)  # so that none is left open
        address = f"{self.url}/api/v1"
        return httpx.Client(
            base_url=address,
            headers=headers,
            timeout=120,
            trust_env=False,
            limits=limits,
            verify=False,
        )

    def begin(self, name, encounter, *posts):
        if isinstance(encounter, str):
            encounter = self.host.get("/example", params={"name": encounter}).json()["encounter"]
        made = self.host.post("/fights", json={"name": name, "encounter": encounter, "seed": 1})
        path = f"/fights/{made.raise_for_status().json()['id']}"
        for post in posts:
            self.host.post(f"{path}/moves", json={"command": post}).raise_for_status()
        return path

    def invite(self, path, role, seat=""):
        made = self.host.post(f"{path}/links", json={"role": role, "seat": seat})
        return made.raise_for_status().json()["token"]
