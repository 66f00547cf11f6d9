"""A worker's side of retention: delete a survey's responses, keep its totals, and have it scrubbed.

Once the period is over, nothing new may be asked of the responses (`Survey.check_unexpired`). What
was asked before is finished first: planned and waiting analyses, checks, and paid-for noisy tables.
"""

from django.db.models import QuerySet
from django.utils import timezone

from analytics.disclosure.closing import delete_rows, store_totals
from analytics.disclosure.holdout import erase_halves
from analytics.models import Analysis, Check, JobState, NoisyTable
from analytics.results.groups import request_groups
from analytics.retention.periods import filter_ending, name_period
from surveys.accounts.audit import record
from surveys.ballot_box.scrubbing.erasing import scrub_after_expiry
from surveys.locks import survey_transaction
from surveys.models import Survey
from surveys.models.installation import Scrub


def list_expired_surveys() -> list[int]:
    return list(_filter_expired().values_list("pk", flat=True))


def _filter_expired() -> QuerySet[Survey]:
    return (
        filter_ending(timezone.now())
        .exclude(pk__in=Analysis.objects.filter(state=JobState.PENDING).values("survey"))
        .exclude(pk__in=Check.objects.filter(state=JobState.PENDING).values("survey"))
        .exclude(pk__in=NoisyTable.objects.filter(drawn=False).values("survey"))
        .exclude(pk__in=Scrub.objects.filter(expired=True).values("survey_id"))
    )


def delete_responses(survey_id: int) -> None:
    """Delete in one transaction, which is safe to repeat, to run twice at once and to kill."""
    due = _filter_expired().filter(pk=survey_id)
    if (survey := due.first()) is None:
        return
    store_totals(survey)  # A final survey can lack stored totals, and this is their last chance.
    with survey_transaction(survey_id):
        if (survey := due.first()) is None or survey.retention_days is None:
            return
        had_rows = delete_rows(survey)
        if survey.holdout and erase_halves(survey):
            record(survey, None, "ended the holdout")
            request_groups(survey)
        action = "deleted the responses" if had_rows else "ended the retention period"
        record(survey, None, action, f"as set for {name_period(survey.retention_days)}")
        scrub_after_expiry(survey)
