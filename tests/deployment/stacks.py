"""An instance whose processes and database a test can reach into."""

import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import psutil

from tests.instance import Instance
from tests.servers import kill_with_children, run_sql, wait_for

CELERY = [sys.executable, "-m", "celery", "-A", "twocoin"]


class Deployment(Instance):
    process = None

    def spawn(self, command, env=None):
        with self.log_path.open("a") as log:
            process = subprocess.Popen(
                command, env=env or self.env, cwd=self.folder, stdout=log, stderr=log
            )
        self.cleanup.callback(lambda: process.poll() is None and kill_with_children(process))
        return process

    def start_worker(self):
        return self.spawn([*CELERY, "worker", "-c", "2", "--without-gossip", "--without-mingle"])

    def start_beat(self):
        return self.spawn([*CELERY, "beat"])

    def stop(self):
        if self.process:
            super().stop()

    def list_children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def find_embedded_worker(self):
        def find():
            with suppress(psutil.NoSuchProcess):
                return next(filter(_is_worker, self.list_children()), None)

        return wait_for(find)

    def query(self, statement):
        if url := self.env["DATABASE_URL"]:
            return run_sql(url, statement)
        path = self.data_dir / "twocoin.sqlite3"
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection:
            return connection.execute(statement).fetchall()


def _is_worker(process):
    return "twocoin.hosting.worker_process" in process.cmdline()
