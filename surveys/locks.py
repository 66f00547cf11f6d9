"""Transactions that keep casting apart from a survey's changes of state."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.http import Http404

from surveys.models import Survey


@contextmanager
def queue_for_writing() -> Iterator[None]:
    """SQLite makes waiting writers poll, which starves some; on a file lock they queue."""
    # An open transaction already holds SQLite's write lock: to queue now would deadlock.
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    lock = os.open(f"{connection.settings_dict['NAME']}.lock", os.O_CREAT | os.O_RDWR, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
    finally:
        os.close(lock)


@contextmanager
def survey_transaction(survey_id: int, *, shared: bool = False) -> Iterator[None]:
    """Casts share the lock and closing waits for them, so no ballot lands after the last count.

    PostgreSQL's row locks would write to the survey's row on every cast; advisory locks do not.
    """
    with queue_for_writing(), transaction.atomic():
        if connection.vendor == "postgresql":
            function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
            with connection.cursor() as cursor:
                cursor.execute(f"SELECT {function}(%s)", [survey_id])
        yield


@contextmanager
def change_survey(survey: Survey) -> Iterator[None]:
    """A transaction in which `survey` is up to date and nobody else changes it."""
    with survey_transaction(survey.pk):
        try:
            survey.refresh_from_db()
        except Survey.DoesNotExist:
            raise Http404("This survey has been deleted.") from None
        yield
