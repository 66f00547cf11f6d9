import os
import signal
import subprocess
import sys
import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from twocoin.addresses import claim_port, find_base_url
from twocoin.environment import ADDRESS_FILE
from twocoin.preparing import prepare_instance


class Command(BaseCommand):
    help = "Migrate, then run the web server and the Celery worker."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 for the whole network")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1, help="number of web processes")
        parser.add_argument("--no-worker", action="store_true", help="run no Celery worker")

    def handle(self, *, host: str, port: int, workers: int, no_worker: bool, **_: Any) -> None:
        if workers < 1:
            raise CommandError(f"--workers must be 1 or more, not {workers}.")
        address = claim_port(host, port)
        prepare_instance(self.stdout)
        connection.close()
        base_url = settings.BASE_URL
        if not os.environ.get("TWOCOIN_BASE_URL"):
            base_url = os.environ["TWOCOIN_BASE_URL"] = find_base_url(host, port)
        (settings.DATA_DIR / ADDRESS_FILE).write_text(base_url)

        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        web = f"granian --interface wsgi --host {address} --port {port} --workers {workers}"
        commands = [f"{web} --blocking-threads 4 --log-level error twocoin.wsgi:application"]
        commands += [] if no_worker else ["twocoin.worker"]
        children = [
            subprocess.Popen([sys.executable, "-m", *command.split()]) for command in commands
        ]
        self.stdout.write(f"Twocoin is at {base_url}/admin/ with its data in {settings.DATA_DIR}")
        self.stdout.flush()
        while not stop.wait(0.5) and all(child.poll() is None for child in children):
            pass
        for child in children:
            child.terminate()
        for child in children:
            child.wait()
