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
def finalize_surveys() -> None:
    _finalize()


def _finalize() -> None:
    if survey_worker.finalize_surveys():
        _queue_groups()


def _queue_groups() -> None:
    for job_id in list_due_jobs(GroupEstimates.objects.all()):
        estimate_groups.delay(job_id)


@background_task(threads=1)
def warn_of_deletions() -> None:
    mail_warnings()


# Each of these is a worker's function, run on threads of its own.
estimate_groups = background_task(threads=2)(run_group_estimates)
run_analysis = background_task(threads=2)(analyses.run_analysis)
store_headlines = background_task(threads=1)(analyses.store_headlines)
compare_arms = background_task(threads=1)(experiments.compare_arms)
run_check = background_task(threads=1)(holdouts.run_check)
draw_tables = background_task(threads=1)(public_tables.draw_tables)
run_rehearsal = background_task(threads=1)(rehearsals.run_rehearsal)
delete_responses = background_task(threads=1)(deleting.delete_responses)
