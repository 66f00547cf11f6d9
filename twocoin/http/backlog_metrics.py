"""Measure the backlog and the worker from the database, so that workers can be on any machine.

No label comes from a request, a survey or a respondent.
"""

from collections.abc import Iterator

from django.db import connection
from django.db.models import F, Sum
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from analytics import survey_worker
from analytics.disclosure.public_tables import list_surveys_to_draw
from analytics.models import Analysis, Check, JobState, Rehearsal
from analytics.retention import deleting
from surveys.errors import OUTAGES
from surveys.heartbeat import is_worker_behind
from surveys.models import Ballot, Installation, Mailing, State, Undelivered
from surveys.models.installation import Scrub

_JOBS = {"analysis": Analysis.objects, "check": Check.objects, "rehearsal": Rehearsal.objects}


class BacklogCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        """Succeed even while the database is down, which is when the error counts matter most."""
        try:
            gauges = [*_measure_worker(), *_measure_jobs(), *_measure_mail()]
        except OUTAGES:
            connection.close()
            gauges = []
        yield _make_gauge("database_up", "1 if the database can be read.", bool(gauges))
        yield from gauges


def _measure_worker() -> Iterator[Metric]:
    yield _make_gauge("worker_behind", "1 if /healthz/worker fails.", is_worker_behind())
    for swept_at in Installation.objects.values_list("swept_at", flat=True):
        yield _make_gauge(
            "worker_heartbeat_age_seconds",
            "Since a worker was last heard from. Its heartbeat comes every 5 seconds.",
            (timezone.now() - swept_at).total_seconds(),
        )


def _measure_jobs() -> Iterator[Metric]:
    yield _make_gauge(
        "ballots_waiting",
        "Responses not yet counted. An open survey keeps some back until it closes.",
        Ballot.objects.count(),
    )
    waiting = {
        "count": len(survey_worker.list_due_surveys()),
        "closing": len(survey_worker.list_closing_surveys()),
        "retention": len(deleting.list_expired_surveys()),
        "scrub": Scrub.objects.count(),
        "publication": len(list_surveys_to_draw()),
    }
    yield _make_gauge_by_kind(
        "jobs_waiting", "Work that is due or running.", waiting | _count_jobs(JobState.PENDING)
    )
    yield _make_gauge_by_kind(
        "jobs_failed", "Stored jobs that ended without a result.", _count_jobs(JobState.FAILED)
    )


def _count_jobs(state: JobState) -> dict[str, int]:
    return {kind: jobs.filter(state=state).count() for kind, jobs in _JOBS.items()}


def _measure_mail() -> Iterator[Metric]:
    mailings = Mailing.objects.filter(voided=False, survey__status=State.OPEN).exclude(due_at=None)
    untried = mailings.aggregate(total=Sum(F("end") - F("start") - F("tried"), default=0))["total"]
    deferred = Undelivered.objects.filter(mailing__in=mailings).exclude(retry_at=None).count()
    yield _make_gauge("mails_waiting", "Invitations and reminders to send.", untried + deferred)
    yield _make_gauge(
        "mailings_stopped",
        "Mailings that wait because of trouble with the mail server.",
        mailings.exclude(problem="").count(),
    )


def _make_gauge(name: str, description: str, value: float) -> Metric:
    return GaugeMetricFamily(f"twocoin_{name}", description, value)


def _make_gauge_by_kind(name: str, description: str, values: dict[str, int]) -> Metric:
    gauge = GaugeMetricFamily(f"twocoin_{name}", description, labels=["kind"])
    for kind, value in values.items():
        gauge.add_metric([kind], value)
    return gauge
