"""Celery tasks. Each is idempotent and carries at most an id."""

from celery import shared_task

from analytics import updating
from surveys.models import Survey


@shared_task
def sweep() -> None:
    for survey_id in updating.list_due_surveys():
        update_survey.delay(survey_id)


@shared_task
def update_survey(survey_id: int) -> None:
    if survey := Survey.objects.filter(pk=survey_id).first():
        updating.update_survey(survey)
