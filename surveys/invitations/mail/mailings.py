"""The owner's side of the mail queue: adding to it and following it. A worker does the sending."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from surveys.accounts.audit import record
from surveys.common.quoting import quote
from surveys.errors import Refused
from surveys.invitations.issuing import ROWS_PER_TRANSACTION, check_inviting, reserve_invitations
from surveys.invitations.mail.letters import Letter, suggest_subject
from surveys.invitations.rosters import list_addresses, validate_addresses
from surveys.locks import change_survey
from surveys.models import Mailing, Roster, State, Survey, Undelivered


@dataclass(frozen=True)
class Progress:
    kind: Literal["invitation", "reminder"]
    subject: str
    created_at: datetime
    total: int
    sent: int
    failed: int
    waiting: int
    problem: str
    voided: bool


@dataclass(frozen=True)
class Failure:
    address: str
    reason: str


@dataclass(frozen=True)
class WaitingMail:
    address: str
    # The server's last reply, which is empty if the address has not been tried yet.
    reason: str


def check_mailing(survey: Survey) -> None:
    check_inviting(survey)
    if not settings.MAIL_ENABLED:
        detail = "Mail is not set up on this server (EMAIL_URL). Download the invitations instead."
        raise Refused("no_mail", detail)


def mail_invitations(survey: Survey, user: User, addresses: Sequence[str], letter: Letter) -> None:
    """Queue invitations. One malformed, repeated or invited address refuses the whole list."""
    check_mailing(survey)
    start = _count_addresses(survey)
    reading = validate_addresses(survey, enumerate(addresses, 1))
    if reading.left_out:
        faults = [f"Row {row.row}, {quote(row.text)}: {row.reason}" for row in reading.left_out]
        raise ValidationError({"addresses": faults})
    lines = "\n".join(list_addresses(survey) + reading.addresses)
    # The addresses were read without the lock, so that respondents did not have to wait.
    with change_survey(survey):
        if _count_addresses(survey) != start:
            raise Refused("roster_changed", "Other addresses were added just now. Try again.")
        reserve_invitations(survey, len(addresses))
        Roster(survey=survey, addresses=lines).save()
        _queue(survey, Mailing.Kind.INVITATION, letter, start, start + len(addresses))
        record(survey, user, "mailed invitations", f"to {len(addresses):,}")


def mail_reminder(survey: Survey, user: User, letter: Letter) -> None:
    """Remind everyone. Leaving out those who have answered would show the mail server who has."""
    with change_survey(survey):
        check_reminding(survey)
        total = _count_addresses(survey)
        _queue(survey, Mailing.Kind.REMINDER, letter, 0, total)
        record(survey, user, "mailed a reminder", f"to {total:,}")


def check_reminding(survey: Survey) -> None:
    check_mailing(survey)
    if not survey.mailings.exists():
        raise Refused("no_roster", "Nobody was invited by mail, so there is nobody to remind.")
    if not _list_valid(survey).exists():
        detail = "The server's secret key was changed, which voided the links. Invite people again."
        raise Refused("no_roster", detail)
    if _list_valid(survey).filter(tried__lt=F("end") - F("start")).exists():
        raise Refused("still_sending", "Wait until the last mail has gone out to everyone.")


def retry_failures(survey: Survey, user: User) -> None:
    check_mailing(survey)
    count = 0
    # Retry only each address's latest mail, or a person would get one for every reminder.
    for mailing in _list_current(survey):
        failed = mailing.undelivered.filter(retry_at=None)
        addresses = list(failed.values_list("address", flat=True))
        for start in range(0, len(addresses), ROWS_PER_TRANSACTION):
            part = failed.filter(address__in=addresses[start : start + ROWS_PER_TRANSACTION])
            with change_survey(survey):
                now = timezone.now()
                # One attempt stays counted, which shows that the address was at fault before.
                count += part.update(retry_at=now, attempts=1)
                survey.mailings.filter(pk=mailing.pk).update(due_at=now)
    if count:
        with change_survey(survey):
            record(survey, user, "retried failed mail", f"to {count:,}")


def list_failures(survey: Survey) -> list[Failure]:
    """List the addresses whose latest mail could not be sent."""
    failed = Undelivered.objects.filter(mailing__in=_list_current(survey), retry_at=None)
    return [Failure(*row) for row in failed.order_by("address").values_list("address", "reason")]


def list_waiting(survey: Survey) -> list[WaitingMail]:
    """List the addresses that still wait for a mail, beginning with those that were refused."""
    if survey.state == State.CLOSED:
        return []
    mailings = _list_valid(survey)
    refused = Undelivered.objects.filter(mailing__in=mailings).exclude(retry_at=None)
    reasons = dict(refused.order_by("address", "mailing").values_list("address", "reason"))
    if unfinished := list(mailings.filter(tried__lt=F("end") - F("start"))):
        addresses = list_addresses(survey)
        for mailing in unfinished:
            for address in addresses[mailing.start + mailing.tried : mailing.end]:
                reasons.setdefault(address, "")
    return [WaitingMail(*pair) for pair in reasons.items()]


def list_progress(survey: Survey) -> list[Progress]:
    failures = Count("undelivered__address", filter=Q(undelivered__retry_at=None))
    closed = survey.state == State.CLOSED
    progress = []
    for mailing in survey.mailings.annotate(failures=failures).order_by("id"):
        unsent = mailing.total - mailing.sent
        failed = unsent if closed or mailing.voided else mailing.failures
        progress.append(
            Progress(
                kind="reminder" if mailing.kind == Mailing.Kind.REMINDER else "invitation",
                subject=mailing.subject,
                created_at=mailing.created_at,
                total=mailing.total,
                sent=mailing.sent,
                failed=failed,
                waiting=unsent - failed,
                problem="" if closed else mailing.problem,
                voided=mailing.voided,
            )
        )
    return progress


def _list_valid(survey: Survey) -> QuerySet[Mailing]:
    return survey.mailings.filter(voided=False)


def _count_addresses(survey: Survey) -> int:
    return _list_valid(survey).values_list("end", flat=True).last() or 0


def _list_current(survey: Survey) -> list[Mailing]:
    """List the mailings from the last reminder on, which supersedes those before it."""
    reminder = survey.mailings.filter(kind=Mailing.Kind.REMINDER).last()
    return list(_list_valid(survey).filter(pk__gte=reminder.pk if reminder else 0))


def _queue(survey: Survey, kind: Mailing.Kind, letter: Letter, start: int, end: int) -> None:
    survey.mailings.create(
        kind=kind,
        subject=letter.subject or suggest_subject(survey, kind),
        message=letter.message,
        start=start,
        end=end,
        prepared=kind == Mailing.Kind.REMINDER,
    )
