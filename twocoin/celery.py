"""The Celery app: `celery -A twocoin worker`. Web processes never import it."""

import os

from celery import Celery
from django.conf import settings

from twocoin.keys import fingerprint_key

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "twocoin.settings")

SWEEPS = ["analytics.tasks.sweep"]

app = Celery("twocoin")
app.conf.update(
    # Instances that share a Redis must not take each other's tasks.
    task_default_queue=f"twocoin-{fingerprint_key()}",
    broker_url=settings.REDIS_URL or "memory://localhost",
    broker_transport_options={} if settings.REDIS_URL else {"polling_interval": 0.1},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    worker_hijack_root_logger=False,
    beat_scheduler="celery.beat:Scheduler",  # The schedule has no state worth a file.
    # Sweeps expire while workers are busy, which keeps the queue short.
    beat_schedule={
        task: {"task": task, "schedule": 1.0, "options": {"expires": 2}} for task in SWEEPS
    },
)
app.autodiscover_tasks()
