"""The worker that `serve` starts. Beat is a thread, since `memory://` spans one process only."""

from celery.beat import EmbeddedService

from twocoin.celery import app


def main() -> None:
    worker = app.Worker(
        pool="solo",
        concurrency=1,
        loglevel="WARNING",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    EmbeddedService(app, thread=True, max_interval=1).start()
    worker.start()


if __name__ == "__main__":
    main()
