"""Celery tasks. Each is idempotent and carries at most an id.

Only sweeps and live counts run in the worker's pool, so they never wait behind long work.
"""

from celery import shared_task

from analytics import survey_worker
from analytics.analyses import worker as analyses
from analytics.disclosure import public_tables
from analytics.experiments import worker as experiments
from analytics.holdouts import worker as holdouts
from analytics.jobs import list_due_jobs
from analytics.models import Analysis, Check, GroupEstimates, Rehearsal
from analytics.rehearsals import requests as rehearsals
from analytics.results.worker import run_group_estimates
from analytics.retention import deleting
from analytics.retention.mail import mail_warnings
from surveys.background import background_task
from surveys.ballot_box.scrubbing.retries import is_scrub_due
from surveys.models import State, Survey


@shared_task
def sweep() -> None:
    for survey_id in survey_worker.list_due_surveys():
        update_survey.delay(survey_id)
    for survey_id in survey_worker.list_closing_surveys():
        count_closed_survey.delay(survey_id)
    for survey_id in deleting.list_expired_surveys():
        delete_responses.delay(survey_id)
    if is_scrub_due():
        finalize_surveys.delay()
    for survey_id in public_tables.list_surveys_to_draw():
        draw_tables.delay(survey_id)
    _queue_groups()
    for experiment_id in experiments.list_due_experiments():
        compare_arms.delay(experiment_id)
    for check_id in list_due_jobs(Check.objects.all()):
        run_check.delay(check_id)
    for analysis_id in list_due_jobs(Analysis.objects.all()):
        run_analysis.delay(analysis_id)
    for survey_id in analyses.list_surveys_without_headlines():
        store_headlines.delay(survey_id)
    for rehearsal_id in list_due_jobs(Rehearsal.objects.all()):
        run_rehearsal.delay(rehearsal_id)


@shared_task
def update_survey(survey_id: int) -> None:
    survey = Survey.objects.filter(pk=survey_id).first()
    if survey and survey.state != State.CLOSED:
        survey_worker.count_survey(survey)


@background_task(threads=2)
def count_closed_survey(survey_id: int) -> None:
    if survey := survey_worker.filter_unemptied().filter(pk=survey_id).first():
        survey_worker.count_survey(survey)
        # When several surveys close together, one scrub serves them all. If one of them is slow, a
        # sweep scrubs for the others.
        if not survey_worker.list_closing_surveys():
            _finalize()


@background_task(threads=1)
def warn_of_deletions() -> None:
    mail_warnings()


@background_task(threads=1)
def delete_responses(survey_id: int) -> None:
    deleting.delete_responses(survey_id)


@background_task(threads=1)
def finalize_surveys() -> None:
    _finalize()


def _finalize() -> None:
    if survey_worker.finalize_surveys():
        _queue_groups()


def _queue_groups() -> None:
    for job_id in list_due_jobs(GroupEstimates.objects.all()):
        estimate_groups.delay(job_id)


@background_task(threads=2)
def estimate_groups(job_id: int) -> None:
    run_group_estimates(job_id)


@background_task(threads=1)
def compare_arms(experiment_id: int) -> None:
    experiments.compare_arms(experiment_id)


@background_task(threads=2)
def run_analysis(analysis_id: int) -> None:
    analyses.run_analysis(analysis_id)


@background_task(threads=1)
def store_headlines(survey_id: int) -> None:
    analyses.store_headlines(survey_id)


@background_task(threads=1)
def run_check(check_id: int) -> None:
    holdouts.run_check(check_id)


@background_task(threads=1)
def draw_tables(survey_id: int) -> None:
    public_tables.draw_tables(survey_id)


@background_task(threads=1)
def run_rehearsal(rehearsal_id: int) -> None:
    rehearsals.run_rehearsal(rehearsal_id)
