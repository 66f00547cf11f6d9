"""The worker that `serve` starts. Beat is a thread, since `memory://` spans one process only."""

import os
import threading
import warnings

from celery import signals
from celery.beat import Service
from celery.exceptions import SecurityWarning

from twocoin.celery import app, check_start
from twocoin.hosting.supervisor import exit_with_supervisor


def main() -> None:
    exit_with_supervisor()
    # The web process has made these checks, and Django's would load every page into this one.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    signals.worker_init.disconnect(check_start)
    signals.beat_init.disconnect(check_start)
    # Running as root is the choice of whoever started `serve`, and only JSON is accepted.
    warnings.simplefilter("ignore", SecurityWarning)
    worker = app.Worker(
        pool="threads",
        concurrency=3,  # A long count must leave room for other surveys.
        prefetch_multiplier=0,  # With a limit, `memory://` would rest for two seconds at each.
        loglevel="WARNING",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    beat = Service(app, max_interval=1, scheduler_cls=app.conf.beat_scheduler)
    threading.Thread(target=beat.start, daemon=True).start()
    worker.start()


if __name__ == "__main__":
    main()
