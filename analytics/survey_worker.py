"""A worker's side of a survey: count, estimate, and at the end scrub."""

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from analytics.analyses.requests import start_planned_analyses
from analytics.analyses.worker import prepare_early_plan
from analytics.disclosure.closing import store_totals
from analytics.disclosure.entry import read_live_counts
from analytics.experiments.worker import compare_arms
from analytics.results.groups import request_groups
from analytics.results.worker import run_group_estimates, store_results
from surveys.authoring.lifecycle import close_if_due
from surveys.ballot_box.counting import COUNTED, WAITING, count_ballots
from surveys.ballot_box.live_counts import find_threshold
from surveys.ballot_box.scrubbing.erasing import empty_ballot_box, scrub_files
from surveys.ballot_box.scrubbing.retries import is_scrub_due
from surveys.locks import try_to_run_alone
from surveys.models import Arm, State, Survey
from surveys.models.installation import Scrub
from surveys.models.survey import find_state


def filter_unemptied() -> QuerySet[Survey]:
    """Find the surveys that have been opened, and whose ballot box closing has not emptied yet."""
    surveys = Survey.objects.filter(final=False).exclude(status=State.DRAFT)
    return surveys.exclude(pk__in=Scrub.objects.values("survey_id"))


def list_due_surveys() -> list[int]:
    """List the open surveys that have ballots to count, or a count to estimate."""
    rows = (
        filter_unemptied()
        .exclude(status=State.CLOSED)
        .annotate(waiting=WAITING, counted=COUNTED, estimated=Coalesce("result__counted", 0))
        .values("pk", "min_group", "waiting", "counted", "estimated")
    )
    return [
        row["pk"]
        for row in rows
        if row["waiting"] >= find_threshold(row["counted"], row["min_group"])
        or row["estimated"] != row["counted"]
    ]


def list_closing_surveys() -> list[int]:
    rows = filter_unemptied().values_list("pk", "status", "closes_at")
    return [pk for pk, status, end in rows if find_state(status, None, end) == State.CLOSED]


def update_survey(survey: Survey) -> None:
    """Do at once all that workers would do for the survey."""
    count_survey(survey)
    if survey.status == State.CLOSED:
        finalize_surveys()
        survey.refresh_from_db(fields=["final"])
    if survey.final:
        run_group_estimates(request_groups(survey).pk)
    for experiment_id in Arm.objects.filter(survey=survey).values_list("experiment", flat=True):
        compare_arms(experiment_id)


def count_survey(survey: Survey) -> None:
    """Count and estimate. This is safe to repeat, to run twice at once and to kill."""
    if survey.final:
        return
    if survey.state == State.CLOSED and survey.status != State.CLOSED:
        close_if_due(survey)
    count_ballots(survey)
    if last := store_totals(survey, prepare_early_plan(survey)):
        store_results(survey, *last, closing=True)
        empty_ballot_box(survey)
    else:
        store_results(survey, *read_live_counts(survey), closing=False)


def finalize_surveys() -> list[int]:
    """Scrub the database's files once. Return the closed surveys that this has made final."""
    finished: list[int] = []
    with try_to_run_alone("scrub") as alone:
        for scrub in scrub_files() if alone and is_scrub_due() else ():
            with transaction.atomic():
                survey = Survey.objects.filter(pk=scrub.survey_id)
                if scrub.expired:
                    survey.update(responses_deleted_at=timezone.now())
                elif not scrub.deleted and survey.filter(final=False).update(final=True):
                    start_planned_analyses(final := survey.get())
                    request_groups(final)
                    finished.append(scrub.survey_id)
                scrub.delete()
    return finished
