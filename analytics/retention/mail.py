"""Warn an owner by mail, once, before a survey's responses are deleted."""

import logging

from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from analytics.retention.periods import filter_ending, name_time
from surveys.accounts.audit import record
from surveys.invitations.addresses import clean_address
from surveys.invitations.mail.delivery import ServerProblem, connect
from surveys.models.survey import RETENTION_WARNING, RetentionState

_MAILED = "mailed a warning of deletion"

logger = logging.getLogger(__name__)


def mail_warnings() -> None:
    """Mail each warning that the audit trail lacks. A new owner or a new date gets another."""
    if not settings.MAIL_ENABLED:
        return
    ending = filter_ending(timezone.now() + RETENTION_WARNING).filter(owner__is_active=True)
    for survey in ending.select_related("owner"):
        end, address = survey.retention_ends_at, clean_address(survey.owner.email)
        if not (end and address and survey.retention_state == RetentionState.ENDING_SOON):
            continue
        when = name_time(survey, end)
        detail = f"to {survey.owner.username}, for {when}"
        if survey.audit_entries.filter(action=_MAILED, detail=detail).exists():
            continue
        link = settings.BASE_URL + reverse("survey:export", args=[survey.pk])
        context = {"survey": survey, "when": when, "link": link}
        body = render_to_string("retention/warning.txt", context)
        subject = f"Responses will be deleted: {survey.title}"
        try:
            with connect() as server:
                refusal = server.deliver(address, subject, body)
        except ServerProblem as problem:
            logger.warning("Owners cannot be warned of deletions by mail. %s", problem)
            return
        if refusal:
            logger.warning("The mail server refused a warning for %s.", survey.owner.username)
        else:
            record(survey, None, _MAILED, detail)
