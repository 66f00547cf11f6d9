"""Analyses and checks wait in the database, so a lost message or a dead worker loses none."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

import msgspec
from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import OperationalError
from django.db.models import F, QuerySet
from django.http import Http404
from django.utils import timezone

from analytics.models.jobs import Job, JobState
from surveys.errors import Refused

# A job with no result after this long is taken to have lost its worker.
JOB_TIMEOUT = timedelta(minutes=2)
MAX_ATTEMPTS = 3
# A sweep queues this many jobs of a survey, so that a long list holds up nothing else.
_PER_SWEEP = 5

J = TypeVar("J", bound=Job)
logger = logging.getLogger(__name__)


def make_key(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def to_stored(value: object) -> Any:
    """Turn a new result into JSON's types. `msgspec.convert` reads it back.

    Use `asdict` for a value that was read back, since msgspec omits the fields that it defaulted.
    """
    return msgspec.to_builtins(value, enc_hook=lambda number: number.item())  # NumPy's numbers.


def retry_if_failed(job: Job) -> None:
    if job.state == JobState.FAILED:
        job.state, job.attempts, job.started_at, job.error = JobState.PENDING, 0, None, ""
        job.save(update_fields=["state", "attempts", "started_at", "error"])


def list_due_jobs(jobs: QuerySet[J]) -> list[int]:
    taken: Counter[int] = Counter()
    due = []
    for job_id, survey_id in _filter_due(jobs).values_list("pk", "survey"):
        taken[survey_id] += 1
        if taken[survey_id] <= _PER_SWEEP:
            due.append(job_id)
    return due


def run_job(jobs: QuerySet[J], work: Callable[[J], None]) -> None:
    """Claim the one job in `jobs`, unless a worker has it. `work` stores the result."""
    if not _filter_due(jobs).exists():  # Read first, since a write makes respondents wait.
        return
    if not _filter_due(jobs).update(attempts=F("attempts") + 1, started_at=timezone.now()):
        return
    try:
        job = jobs.select_related("survey").get()
        if job.attempts > MAX_ATTEMPTS:
            raise Refused(
                "unfinished",
                f"The worker stopped {MAX_ATTEMPTS} times before it finished this. It may be too "
                "large for the server's memory.",
            )
        work(job)
    except (ObjectDoesNotExist, Http404):
        return  # Deleted meanwhile.
    except OperationalError:
        raise  # The database is away, and the job will be due again.
    except Refused as refusal:
        _fail(jobs, str(refusal))
    except ValidationError as error:
        _fail(jobs, " ".join(error.messages))
    except Exception:
        logger.exception("A job failed")
        _fail(jobs, "This could not be computed. The server's log has the cause.")


def _filter_due(jobs: QuerySet[J]) -> QuerySet[J]:
    # After the clock has stepped back, a dead worker's claim lies in the future.
    lately = timezone.now() - JOB_TIMEOUT, timezone.now() + JOB_TIMEOUT
    return jobs.filter(state=JobState.PENDING).exclude(started_at__range=lately)


def _fail(jobs: QuerySet[J], error: str) -> None:
    jobs.filter(state=JobState.PENDING).update(state=JobState.FAILED, error=error)
