"""Tell whether workers keep up. The heartbeat queues with the counts, so it shows their delays."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from surveys.errors import OUTAGES
from surveys.models import Installation, Survey

HEARTBEAT_TIMEOUT = timedelta(seconds=20)
CLOSING_TIMEOUT = timedelta(minutes=2)


def record_heartbeat() -> None:
    Installation.objects.update(swept_at=timezone.now())


def record_stall() -> None:
    """Record a refused task, since a nearly full disk may still take the heartbeat."""
    with suppress(*OUTAGES):  # Then the heartbeat stops too.
        Installation.objects.update(stalled_at=timezone.now())


def is_worker_behind() -> bool:
    """Tell whether no worker has been heard from lately, or one cannot finish its work."""
    healthy = Q(swept_at__range=_find_recent_times(), scrub_problem="")
    overdue = timezone.now() - CLOSING_TIMEOUT
    return (
        Installation.objects.filter(~healthy | Q(stalled_at__range=_find_recent_times())).exists()
        or Survey.objects.filter(final=False, closed_at__lt=overdue).exists()
    )


def wait_for_worker(is_done: Callable[[], bool], seconds: float) -> bool:
    """Wait for `is_done`, and tell whether it came true. Give up at once if workers are behind."""
    deadline = time.monotonic() + seconds
    while not is_done():
        if time.monotonic() >= deadline or is_worker_behind():
            return False
        time.sleep(0.05)
    return True


def explain_blocked_worker() -> str:
    """Say what keeps a running worker from finishing its work, if anything does."""
    if problem := Installation.objects.values_list("scrub_problem", flat=True).first():
        return f"Closed and deleted surveys cannot be erased from the database's files. {problem}"
    if Installation.objects.filter(stalled_at__range=_find_recent_times()).exists():
        return (
            "The database refuses the worker's writes, as it does when its disk is full. "
            "Responses cannot be counted or deleted until it takes them."
        )
    return ""


def _find_recent_times() -> tuple[datetime, datetime]:
    # After the clock has stepped back, a dead worker's last heartbeat lies in the future.
    now = timezone.now()
    return now - HEARTBEAT_TIMEOUT, now + HEARTBEAT_TIMEOUT
