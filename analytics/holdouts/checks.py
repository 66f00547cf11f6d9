"""Ask a holdout about a finding, or end it. The answers come from `worker`."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404

from analytics.disclosure.holdout import erase_halves, read_holdout
from analytics.holdouts.findings import Finding, check_unseen
from analytics.jobs import retry_if_failed
from analytics.models import Check, JobState
from analytics.results.groups import request_groups
from surveys.accounts.audit import record
from surveys.errors import Refused
from surveys.locks import change_survey
from surveys.models import Survey

MAX_CHECKS = 500


def request_check(survey: Survey, user: User, finding: Finding) -> Check:
    """Store a check for a worker. A finding that was checked before keeps its stored check."""
    with change_survey(survey):
        holdout = read_holdout(survey)
        finding = finding.resolve(survey.get_questions(), survey.policy)
        check = list_checks(survey).filter(key=finding.key).first()
        if check and check.state != JobState.FAILED:
            return check
        survey.check_unexpired("further check")
        holdout.check_usable()
        check_unseen(survey, finding)
        if check:
            retry_if_failed(check)
            return check
        if list_checks(survey).count() >= MAX_CHECKS:
            raise Refused("too_many_checks", f"A holdout takes at most {MAX_CHECKS} checks.")
        record(survey, user, "checked a finding", finding.describe(survey.get_questions()))
        return Check.objects.create(survey=survey, key=finding.key, finding=finding.to_json())


def list_checks(survey: Survey) -> QuerySet[Check]:
    return Check.objects.filter(survey=survey)


def get_check(survey: Survey, check_id: int) -> Check:
    if check := list_checks(survey).filter(pk=check_id).first():
        return check
    raise Http404("This survey has no such check.")


def end_holdout(survey: Survey, user: User) -> None:
    """Let analyses use everyone from now on. This cannot be undone."""
    with change_survey(survey):
        if erase_halves(survey):
            record(survey, user, "ended the holdout")
            request_groups(survey)
