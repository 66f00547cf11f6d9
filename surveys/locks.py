"""Transactions that keep casting apart from a survey's changes of state."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper
from django.http import Http404

from surveys.models import Survey

_SHARE_SURVEY = "SELECT pg_advisory_xact_lock_shared(id) FROM surveys_survey WHERE slug = %s"
_running: dict[str, object] = {}


@contextmanager
def queue_for_writing() -> Iterator[None]:
    """SQLite makes waiting writers poll, which starves some; on a file lock they queue."""
    # An open transaction already holds SQLite's write lock: to queue now would deadlock.
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    with lock_file("lock"):
        yield


@contextmanager
def lock_file(suffix: str) -> Iterator[None]:
    """Hold a file beside the SQLite database, against other threads and processes."""
    lock = os.open(f"{connection.settings_dict['NAME']}.{suffix}", os.O_CREAT | os.O_RDWR, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
    finally:
        os.close(lock)


@contextmanager
def casting_transaction(slug: str) -> Iterator[CursorWrapper]:
    """Casts share the lock and closing waits for them, so no ballot lands after the last count.

    PostgreSQL's row locks would let a stream of casts starve the closing; advisory locks queue.
    """
    with queue_for_writing(), transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_SHARE_SURVEY, [slug])
        yield cursor


@contextmanager
def survey_transaction(survey_id: int) -> Iterator[None]:
    """A transaction during which nobody casts into the survey or changes it."""
    with queue_for_writing(), transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [survey_id])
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


@contextmanager
def try_to_run_alone(job: str) -> Iterator[bool]:
    """Yield False if the job is running already: on PostgreSQL anywhere, else in this process."""
    if connection.vendor != "postgresql":
        alone = _running.setdefault(job, mine := object()) is mine
        try:
            yield alone
        finally:
            if alone:
                del _running[job]
        return
    # Pairs of numbers never meet the single ones that lock surveys. A crash frees the lock.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(1, hashtext(%s))", [job])
        (alone,) = cursor.fetchone()
        try:
            yield alone
        finally:
            if alone:
                cursor.execute("SELECT pg_advisory_unlock(1, hashtext(%s))", [job])
