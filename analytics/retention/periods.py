"""Set or shorten the retention period of a survey that has been opened."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone

from surveys.accounts.audit import record
from surveys.errors import Refused
from surveys.locks import change_survey
from surveys.models import State, Survey


def filter_ending(by: datetime) -> QuerySet[Survey]:
    """Return the final surveys whose period ends by this time, unless they have been scrubbed."""
    waiting = Survey.objects.filter(
        final=True, retention_days__isnull=False, responses_deleted_at=None
    )
    # This is done in Python, since on SQLite Django adds a column's days to a date wrongly.
    ends = ((s.pk, s.retention_ends_at) for s in waiting.only("closed_at", "retention_days"))
    return waiting.filter(pk__in=[pk for pk, end in ends if end and end <= by])


def name_period(days: int) -> str:
    return f"{days:,} day{pluralize(days)} after closing" if days else "at closing"


def name_time(survey: Survey, moment: datetime) -> str:
    return f"{moment.astimezone(ZoneInfo(survey.time_zone)):%-d %b %Y, %H:%M} ({survey.time_zone})"


def describe_deletion(survey: Survey, days: int) -> str:
    """Tell the owner, in a sentence, when this period would delete the responses."""
    if survey.closed_at is None:
        return f"The responses will be deleted {name_period(days)}."
    end = survey.closed_at + timedelta(days=days)
    when = "now" if end <= timezone.now() else f"on {name_time(survey, end)}"
    return f"The responses will be deleted {when}."


def check_period(survey: Survey, days: int) -> None:
    if survey.state == State.DRAFT:
        detail = "A draft's retention period is part of its definition. Change it there."
        raise Refused("wrong_state", detail, state=State.DRAFT.value)
    if survey.retention_days is not None and days > survey.retention_days:
        raise Refused(
            "retention_longer",
            f"The responses are deleted {name_period(survey.retention_days)}. Respondents rely on "
            "that, so the period can be shortened, but never lengthened or removed.",
        )
    if days != survey.retention_days and survey.expired:
        raise Refused("responses_deleted", "The retention period is over, so it cannot change.")


def shorten_retention(survey: Survey, user: User, days: int, confirmed: bool) -> None:
    """Set a shorter period, for good. Asking for the period that the survey has does nothing."""
    with change_survey(survey):
        check_period(survey, days)
        if days == (before := survey.retention_days):
            return
        if not confirmed:
            detail = f"{describe_deletion(survey, days)} This cannot be undone, so confirm it."
            raise Refused("unconfirmed", detail)
        survey.retention_days = days
        survey.save(update_fields=["retention_days"])
        action = "set a retention period" if before is None else "shortened the retention period"
        earlier = "" if before is None else f", instead of {name_period(before)}"
        record(survey, user, action, f"responses are deleted {name_period(days)}{earlier}")
