"""The Celery app: `celery -A twocoin worker` and `beat`. Web processes never import it."""

import os
import sys
from typing import Any

from celery import Celery, signals
from celery.beat import Scheduler
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from twocoin.hosting.database_errors import explain_database_faults
from twocoin.hosting.environment import fingerprint_key

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "twocoin.settings")
try:
    REDIS_URL = settings.REDIS_URL
except ImproperlyConfigured as error:
    sys.exit(f"twocoin: {error}")

SWEEPS = ["surveys.tasks.send_mail", "surveys.tasks.scrub_deleted", "analytics.tasks.sweep"]
SECONDS_BETWEEN = {
    **dict.fromkeys(SWEEPS, 1),
    "surveys.tasks.record_heartbeat": 5,
    "analytics.tasks.warn_of_deletions": 600,
}
REDIS_OPTIONS = {"socket_connect_timeout": 5, "socket_timeout": 10, "socket_keepalive": True}


class SteadyScheduler(Scheduler):
    """Carries on after the clock steps back, where Celery's scheduler would wait to catch up."""

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        now = self.app.now()
        entries = self.schedule.values()
        if ahead := [entry for entry in entries if entry.last_run_at and entry.last_run_at > now]:
            for entry in ahead:
                entry.last_run_at = now
            self.populate_heap()
        return super().tick(*args, **kwargs)


app = Celery("twocoin", task_cls="surveys.background:SweptTask")
app.conf.update(
    # Instances that share a Redis must not take each other's tasks.
    task_default_queue=f"twocoin-{fingerprint_key()}",
    broker_url=REDIS_URL or "memory://localhost",
    broker_transport_options=REDIS_OPTIONS if REDIS_URL else {"polling_interval": 0.1},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,  # Messages must not wait behind a long task while others idle.
    CELERY_DB_REUSE_MAX=sys.maxsize,  # Celery would reconnect for each task.
    beat_scheduler="twocoin.celery:SteadyScheduler",
    beat_schedule={
        task: {"task": task, "schedule": seconds} for task, seconds in SECONDS_BETWEEN.items()
    },
)
app.autodiscover_tasks()


@signals.worker_init.connect
@signals.beat_init.connect
def check_start(**_: Any) -> None:
    """Stop a separate worker or beat that could never be given any work."""
    from twocoin.hosting.startup import check_key

    try:
        if not REDIS_URL:
            raise ImproperlyConfigured(
                "REDIS_URL must be set for a worker or beat outside `serve`."
            )
        with explain_database_faults():
            check_key()
    except ImproperlyConfigured as error:
        sys.exit(f"twocoin: {error}")
    connection.close()
