"""Let a survey's retention period run out, within the tests' own process."""

from datetime import timedelta

from django.db.models import F

from analytics.jobs import list_due_jobs
from analytics.models import GroupEstimates
from analytics.results.worker import run_group_estimates
from analytics.retention.deleting import delete_responses, list_expired_surveys
from analytics.survey_worker import finalize_surveys
from surveys.models import Survey
from tests.helpers import run_jobs


def age(survey, days):
    """As if it had closed that much earlier."""
    Survey.objects.filter(pk=survey.pk).update(closed_at=F("closed_at") - timedelta(days=days))
    survey.refresh_from_db()


def run_retention(*surveys):
    """Do the worker's part. The scrub needs `django_db(transaction=True)`."""
    for survey_id in list_expired_surveys():
        delete_responses(survey_id)
    finalize_surveys()
    for job_id in list_due_jobs(GroupEstimates.objects.all()):
        run_group_estimates(job_id)
    for survey in surveys:
        survey.refresh_from_db()


def expire(survey):
    age(survey, survey.retention_days)
    run_retention(survey)
    assert survey.responses_deleted_at
    run_jobs()
