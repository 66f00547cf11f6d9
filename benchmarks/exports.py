"""Downloads a million rows of 40 questions from a real `twocoin serve`, over loopback.

Run from the project's root: python -m benchmarks.exports
"""

from benchmarks import workbench  # isort: skip

import os
import tempfile
import threading
import time
from pathlib import Path

import psutil

from surveys.accounts.credentials import create_token
from tests.instance import SQLITE, Instance

ROWS = 1_000_000
# Each as the number of private questions, and of choices in each background question.
SURVEYS = {
    "40 private": (40, ()),
    "37 private, 3 background": (37, (5, 8, 50)),
    "28 private, 12 background, every row partly blanked": (28, (10,) * 12),
}
FILES = ("rows.csv", "rows.json", "replication.zip")


def read_cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def download(instance, address):
    """Seconds, the server's CPU seconds, the file's size and the server's extra memory."""
    server = psutil.Process(instance.process.pid).children(recursive=True)
    done, samples = threading.Event(), []

    def watch():
        while not (samples and done.wait(0.005)):
            samples.append(sum(process.memory_info().rss for process in server))

    (watcher := threading.Thread(target=watch)).start()
    cpu, start = read_cpu_seconds(server), time.perf_counter()
    with instance.api.stream("GET", address) as response:
        size = sum(map(len, response.raise_for_status().iter_raw()))
    seconds = time.perf_counter() - start
    done.set()
    watcher.join()
    return seconds, read_cpu_seconds(server) - cpu, size, max(samples) - samples[0]


def main():
    settings = {**SQLITE, "TWOCOIN_DATA_DIR": os.environ["TWOCOIN_DATA_DIR"]}
    token = create_token(workbench.OWNER, "benchmark", read_only=True)
    for title, (private, choices) in SURVEYS.items():
        slug = workbench.make_final_survey(private, choices, ROWS).slug
        print(title)
        for name in FILES:
            # A new server each time, or memory that one download left over would hide the next's.
            with tempfile.TemporaryDirectory() as folder:
                arguments = ("--workers", "1", "--no-worker")
                instance = Instance(Path(folder), arguments=arguments, **settings)
                instance.api.headers["Authorization"] = f"Bearer {token}"
                instance.start()
                try:
                    instance.results(slug)
                    seconds, cpu, size, memory = download(instance, f"surveys/{slug}/{name}")
                finally:
                    instance.stop()
            print(
                f"  {name:<16}{seconds:5.1f} s {cpu:5.1f} s of CPU {size / 1e6:5.0f} MB sent"
                f"{memory / 1e6:5.0f} MB of extra memory"
            )


if __name__ == "__main__":
    main()
