"""Drive wrk against a server, and read what that cost."""

import json
import secrets
import subprocess
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.servers import find_program

CONNECTIONS = 32
QUESTIONS = 10


@dataclass(frozen=True)
class Load:
    replies: int
    failures: int
    seconds: float
    p99_ms: float


def start_load(url, seconds, form=()):
    """`form` is the content type, body, no and yes of load.lua. Without it, pages are fetched."""
    options = f"-t1 -c{CONNECTIONS} -d{seconds}s --timeout 60s"
    script = Path(__file__).with_name("load.lua")
    arguments = ["--", *form, str(secrets.randbits(31))] if form else []
    command = [find_program("wrk", "wrk"), *options.split(), "-s", script, url, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def finish_load(wrk):
    output, _ = wrk.communicate()
    return Load(**json.loads(output.splitlines()[-1]))


def list_processes(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def measure_cpu_seconds(process):
    return sum(sum(each.cpu_times()[:2]) for each in list_processes(process))


def measure_megabytes(process):
    """Resident memory, in which a page that processes share counts for each of them."""
    return sum(each.memory_info().rss for each in list_processes(process)) / 1e6
