"""Locks that keep casting apart from a survey's changes of state, and a job from running twice.

On SQLite every transaction runs alone (see `twocoin.hosting.sqlite3`), so only PostgreSQL needs a
lock for each survey.
"""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from django.db import OperationalError, connection, transaction
from django.db.backends.utils import CursorWrapper
from django.http import Http404
from filelock import FileLock, Timeout

from surveys.errors import OUTAGES
from surveys.models import Arm, Survey

_SHARE_SURVEY = "SELECT pg_advisory_xact_lock_shared(id) FROM surveys_survey WHERE slug = %s"


@contextmanager
def casting_transaction(slug: str) -> Iterator[CursorWrapper]:
    """Open a transaction that shares the survey's lock with other casts.

    Closing waits for them, so no ballot lands after the last count. PostgreSQL's row locks would
    let a stream of casts starve the closing, whereas advisory locks queue.
    """
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_SHARE_SURVEY, [slug])
        yield cursor


@contextmanager
def survey_transaction(*survey_ids: int) -> Iterator[None]:
    """Open a transaction during which nobody casts into these surveys or changes them.

    The lock covers the other arms of their experiments, since a change to one may move them all.
    """
    with transaction.atomic():
        if connection.vendor == "postgresql":
            _lock_with_other_arms(survey_ids)
        yield


def _lock_with_other_arms(survey_ids: Collection[int]) -> None:
    """Lock in the order of the ids, so that two editors of different arms cannot deadlock."""
    wanted = _add_other_arms(survey_ids)
    while True:
        with transaction.atomic(), connection.cursor() as cursor:
            for survey_id in sorted(wanted):
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [survey_id])
            locked, wanted = wanted, _add_other_arms(survey_ids)
            if wanted <= locked:
                return
            # Arms joined during the wait. Rolling back to the savepoint frees the locks.
            transaction.set_rollback(True)


def _add_other_arms(survey_ids: Collection[int]) -> set[int]:
    arms = Arm.objects.filter(experiment__arms__survey__in=survey_ids)
    return {*survey_ids, *arms.values_list("survey", flat=True)}


@contextmanager
def change_survey(survey: Survey) -> Iterator[None]:
    """Open a transaction in which `survey` is up to date and nobody else changes it."""
    with survey_transaction(survey.pk):
        reload_survey(survey)
        yield


def reload_survey(survey: Survey) -> None:
    try:
        survey.refresh_from_db()
    except Survey.DoesNotExist:
        raise Http404("This survey has been deleted.") from None


def try_to_run_alone(job: str) -> AbstractContextManager[bool]:
    """Yield False if any thread or process is running the job already. A crash frees the lock."""
    return _try_advisory_lock(job) if connection.vendor == "postgresql" else _try_file_lock(job)


@contextmanager
def _try_file_lock(job: str) -> Iterator[bool]:
    name = hashlib.sha256(job.encode()).hexdigest()[:16]
    path = Path(f"{connection.settings_dict['NAME']}.jobs", name)
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        lock = FileLock(path, mode=0o600).acquire(blocking=False)
    except Timeout:
        lock = None
    except OSError as error:
        raise OperationalError(f"cannot open {path}: {error.strerror}") from error
    if lock is None:
        yield False
        return
    with lock:
        try:
            yield True
        finally:
            path.unlink(missing_ok=True)  # `filelock` does not take a file that has been unlinked.


@contextmanager
def _try_advisory_lock(job: str) -> Iterator[bool]:
    # Pairs of numbers never meet the single ones that lock surveys.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(1, hashtext(%s))", [job])
        (alone,) = cursor.fetchone()
        try:
            yield alone
        finally:
            if alone:
                with suppress(*OUTAGES):  # A lost connection has freed the lock already.
                    cursor.execute("SELECT pg_advisory_unlock(1, hashtext(%s))", [job])
