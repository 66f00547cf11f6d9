"""`twocoin serve` starts the web processes and the worker, restarts any that crash, and stops them.

This process only supervises, so it never loads the application.
"""

import argparse
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

from twocoin.hosting import environment
from twocoin.hosting.sockets import find_base_url, listen_on, raise_open_file_limit

DESCRIPTION = "Migrate, then run the web server and the Celery worker."
# Children are killed after this many seconds. Their unacknowledged work will be done again.
STOP_TIMEOUT = 5
# If a restarted web process ends within this many seconds, restarting it again would not help.
MIN_LIFETIME = 5
POLL_INTERVAL = 0.1
_WEB, _WORKER = "twocoin.http.web_process", "twocoin.hosting.worker_process"


class ChildProcess(subprocess.Popen[bytes]):
    """A child runs in its own session, so Ctrl-C reaches it only through the supervisor."""

    def __init__(self, module: str, *files: int, stdout: int | None = None) -> None:
        super().__init__(
            # With -P, a file or folder in the current one cannot stand in for a module.
            [sys.executable, "-P", "-m", module, *map(str, files)],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.PIPE,
            stdout=stdout,
            pass_fds=files,
            start_new_session=True,
        )


def exit_with_supervisor() -> None:
    """End this child when its input closes, as it does even if the supervisor is killed."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


class Supervisor:
    def __init__(
        self, listener: socket.socket, workers: int, with_worker: bool, data_dir: Path
    ) -> None:
        self.listener = listener
        self.web_count = workers
        self.with_worker = with_worker
        self.data_dir = data_dir
        self.base_url = environment.read_base_url(data_dir)
        self.is_stopping = False
        self.web: list[ChildProcess] = []
        self.worker: ChildProcess | None = None
        self.replaced_at: dict[int, float] = {}

    def run(self) -> None:
        signal.signal(signal.SIGINT, self.stop)
        signal.signal(signal.SIGTERM, self.stop)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup has it ignored.
            signal.signal(signal.SIGHUP, self.stop)
        try:
            self._start_web()
            if not self.is_stopping:
                environment.record_base_url(self.data_dir, self.base_url)
                place = f"{self.base_url}/admin/ with its data in {self.data_dir}"
                print(f"Twocoin is at {place}", flush=True)
            while not self.is_stopping:
                self._keep_web_running()
                self._keep_worker_running()
                time.sleep(POLL_INTERVAL)
        finally:
            self._stop_children()

    def stop(self, *_: object) -> None:
        self.is_stopping = True

    def _start_web(self) -> None:
        reports = []
        for _ in range(self.web_count):
            report, reporter = os.pipe()
            self.web.append(ChildProcess(_WEB, self.listener.fileno(), reporter))
            os.close(reporter)
            reports.append(report)
        for report in reports:
            while not (self.is_stopping or select.select([report], [], [], POLL_INTERVAL)[0]):
                pass
            if self.is_stopping:
                return
            if (line := os.read(report, 65536).decode()) != "\n":
                sys.exit(f"twocoin: {line.strip() or 'The web process stopped as it started.'}")
            os.close(report)

    def _keep_web_running(self) -> None:
        for number, process in enumerate(self.web):
            if process.poll() is None:
                continue
            now = time.monotonic()
            if number in self.replaced_at and now - self.replaced_at[number] < MIN_LIFETIME:
                sys.exit("twocoin: The web process keeps stopping, so Twocoin has stopped.")
            self.replaced_at[number] = now
            self.web[number] = ChildProcess(_WEB, self.listener.fileno())

    def _keep_worker_running(self) -> None:
        if not self.with_worker or (self.worker and self.worker.poll() is None):
            return
        if self.worker:
            time.sleep(1)
            if self.is_stopping:
                return
            print("The worker stopped. Starting it again.", file=sys.stderr, flush=True)
        self.worker = ChildProcess(_WORKER, stdout=subprocess.DEVNULL)

    def _stop_children(self) -> None:
        self.listener.close()
        children = [*self.web, self.worker] if self.worker else self.web
        for child in children:
            child.terminate()
        deadline = time.monotonic() + STOP_TIMEOUT
        for child in children:
            try:
                child.wait(max(0, deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 for the whole network")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--workers", type=int, default=1, help="number of web processes")
    parser.add_argument("--no-worker", action="store_true", help="run no Celery worker")


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("twocoin serve", description=DESCRIPTION)
    add_arguments(parser)
    options = parser.parse_args(arguments)
    if options.workers < 1:
        sys.exit(f"twocoin: --workers must be 1 or more, not {options.workers}.")
    data_dir = environment.read_data_dir()
    raise_open_file_limit()
    with listen_on(options.host, options.port) as listener, ExitStack() as cleanup:
        if environment.read_metrics_token():
            # The web processes pool their counts here, outside the data folder and its backups.
            folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="twocoin-metrics-"))
            os.environ[environment.METRICS_FOLDER] = folder
        if not os.environ.get("TWOCOIN_BASE_URL"):
            os.environ["TWOCOIN_BASE_URL"] = find_base_url(options.host, options.port)
        Supervisor(listener, options.workers, not options.no_worker, data_dir).run()
