"""Publish and withdraw a survey's report. A worker draws its tables, in `public_tables`."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from analytics.disclosure.entry import is_holding_out
from analytics.disclosure.ledger import DEFAULT_EPSILON, Ledger, pay_for_tables, read_ledger
from analytics.disclosure.public_tables import TableSpec, list_breakdowns
from analytics.models import NoisyTable, Publication
from surveys.accounts.audit import record
from surveys.definition.mechanisms import format_epsilon
from surveys.heartbeat import wait_for_worker
from surveys.locks import change_survey
from surveys.models import Survey

WAIT_SECONDS = 5


@dataclass(frozen=True)
class PublicationStatus:
    """The links and the time are None unless the report is public."""

    url: str | None
    json_url: str | None
    published_at: datetime | None
    ready: bool
    ledger: Ledger


def read_publication(survey: Survey) -> PublicationStatus:
    ledger = read_ledger(survey)
    public = Publication.objects.filter(survey=survey).exclude(token=None).first()
    if public is None:
        return PublicationStatus(None, None, None, False, ledger)
    url, json_url = (
        settings.BASE_URL + reverse(name, args=[public.token])
        for name in ("report:page", "report:json")
    )
    ready = all(table.ready for table in ledger.tables if table.in_report)
    return PublicationStatus(url, json_url, public.published_at, ready, ledger)


def list_default_tables(survey: Survey) -> list[TableSpec]:
    """List the last report's tables. A first report gets the counts and planned breakdowns."""
    if not survey.policy.keeps_rows:
        return []
    if Publication.objects.filter(survey=survey).exists():
        last = NoisyTable.objects.filter(survey=survey, in_report=True)
        return [TableSpec.from_key(key) for key in last.values_list("key", flat=True)]
    if survey.expired:
        return []
    planned = [] if is_holding_out(survey) else list_breakdowns(survey.plan, survey.get_questions())
    return [TableSpec((question.key,)) for question in survey.get_questions().grouping] + planned


def list_unpaid(survey: Survey, specs: Sequence[TableSpec]) -> list[TableSpec]:
    paid = set(NoisyTable.objects.filter(survey=survey).values_list("key", flat=True))
    return [spec for spec in specs if spec.key not in paid]


def publish_report(
    survey: Survey,
    user: User,
    specs: Sequence[TableSpec] | None = None,
    epsilon: float = DEFAULT_EPSILON,
) -> bool:
    """Make these the report's tables, and return whether it has a new link.

    The survey's lock makes parallel requests take turns at the ledger.
    """
    with change_survey(survey):
        specs = list_default_tables(survey) if specs is None else specs
        spent = pay_for_tables(survey, specs, epsilon)
        stored = NoisyTable.objects.filter(survey=survey)
        keys = [spec.key for spec in specs]
        changed = stored.filter(in_report=True).exclude(key__in=keys).update(in_report=False)
        changed += stored.filter(in_report=False, key__in=keys).update(in_report=True)
        token = Publication.objects.filter(survey=survey).values_list("token", flat=True).first()
        if changed or spent or not token:
            fields = {"token": token or secrets.token_hex(16), "published_at": timezone.now()}
            Publication.objects.update_or_create(survey=survey, defaults=fields)
            record(survey, user, "published the report", f"ε spent: {format_epsilon(spent)}")
        return not token


def wait_for_noise(survey: Survey) -> None:
    """Give a running worker a moment, so that a program finds the report whole at its link."""
    waiting = NoisyTable.objects.filter(survey=survey, drawn=False)
    wait_for_worker(lambda: not waiting.exists(), WAIT_SECONDS)


def withdraw_report(survey: Survey, user: User) -> None:
    """End the link for good. The ledger stays, since readers may have kept what they saw."""
    with change_survey(survey):
        if Publication.objects.filter(survey=survey).exclude(token=None).update(token=None):
            record(survey, user, "withdrew the report")
