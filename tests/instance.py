"""A real `twocoin serve`, on loopback, with a data folder of its own."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

from tests.helpers import PASSWORD, QUESTIONS, payload

TWOCOIN = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(check, seconds=120):
    """Return the first true value of `check()`. The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(0.1)
    return value


class Instance:
    def __init__(self, folder, command=TWOCOIN, **settings):
        self.command = command
        self.folder = folder
        self.data_dir = folder / "data"
        self.log_path = folder / "serve.log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = ("TWOCOIN_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")
        self.env = {
            **{name: value for name, value in os.environ.items() if not name.startswith(inherited)},
            "TWOCOIN_DATA_DIR": str(self.data_dir),
            "TWOCOIN_ADMIN_PASSWORD": PASSWORD,
            **settings,
        }
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        self.api = httpx.Client(base_url=f"{self.url}/api/v1/", timeout=60, trust_env=False)

    def __enter__(self):
        self.start()
        self.api.headers["Authorization"] = f"Bearer {self.run('token', 'admin').stdout.strip()}"
        return self

    def __exit__(self, *_):
        self.stop()
        self.http.close()
        self.api.close()

    def run(self, *arguments, check=True):
        return subprocess.run(
            [*self.command, *arguments],
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=check,
        )

    def start(self, *arguments):
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port), *arguments],
                env=self.env,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        wait_for(self._is_up)

    def _is_up(self):
        assert self.process.poll() is None, self.log
        try:
            return self.http.get("/admin/login/").status_code == 200
        except httpx.TransportError:
            return False

    def stop(self):
        self.process.terminate()
        self.process.wait()

    @property
    def log(self):
        return self.log_path.read_text()

    def open_survey(self, **fields):
        definition = {"title": "Team habits", "questions": QUESTIONS, **fields}
        slug = self.api.post("surveys/", json=definition).raise_for_status().json()["slug"]
        self.api.post(f"surveys/{slug}/open/").raise_for_status()
        return slug

    def submit(self, slug, answers, **fields):
        return self.http.post(f"/s/{slug}/submit", json=payload(answers, **fields))

    def results(self, slug):
        return self.api.get(f"surveys/{slug}/results/").raise_for_status().json()

    def wait_until_final(self, slug):
        wait_for(lambda: self.results(slug)["final"])
        return self.results(slug)

    def close_survey(self, slug):
        self.api.post(f"surveys/{slug}/close/").raise_for_status()
        return self.wait_until_final(slug)
