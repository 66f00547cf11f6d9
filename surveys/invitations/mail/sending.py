"""The worker's side of the mail queue.

A worker that is killed at any point repeats at most one mail, and that mail has the same link.

Servers use the same words for a bad address and for trouble of their own, such as a spent quota.
So a refusal is judged by what happens to the other mail. Until that shows the address to be at
fault, the address is only a suspect: it waits, and uses up none of its attempts.
"""

import time
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from django.db.models import Min, QuerySet
from django.http import Http404
from django.utils import timezone

from surveys.errors import Refused
from surveys.invitations.issuing import (
    check_inviting,
    derive_token,
    has_invitation,
    store_invitations,
)
from surveys.invitations.mail.delivery import (
    MailConnection,
    MailRefusal,
    ServerProblem,
    connect,
    hide_addresses,
)
from surveys.invitations.mail.letters import write_body
from surveys.invitations.rosters import list_addresses
from surveys.locks import change_survey
from surveys.models import Mailing, State, Survey, Undelivered

# A mailing gives the worker back after this long, so that other work gets its turn.
TURN_SECONDS = 5
MAILS_PER_TURN = 2000
# The waits after each "try later" for one address. When they run out, the address has failed.
RETRY_SECONDS = (5, 60, 300, 1800, 7200)
# The waits after trouble with the server. The last one repeats for as long as the survey is open.
BACKOFF_SECONDS = (5, 15, 60, 300)
# This many suspects in a row are taken for trouble with the server.
MAX_REFUSALS_IN_A_ROW = 5
WRONG_KEY = (
    "These invitations were made with another secret key, so their links would not work. "
    "Whoever runs the server can settle this with `twocoin adopt_key`."
)


def is_mail_due() -> bool:
    return _list_due().exists()


def send_due_mail() -> None:
    """Send the mail of open surveys only, so that a link works when it arrives."""
    for mailing in list(_list_due().select_related("survey").order_by("due_at")):
        with suppress(Refused, Http404, Survey.DoesNotExist):  # It was closed or deleted.
            mailing.survey.refresh_from_db()
            if mailing.survey.state == State.OPEN:
                _take_turn(mailing)


def _list_due() -> QuerySet[Mailing]:
    return Mailing.objects.filter(
        due_at__lte=timezone.now(), voided=False, survey__status=State.OPEN
    )


def _take_turn(mailing: Mailing) -> None:
    """Send some of a mailing's mail, and set the time of its next turn."""
    survey = mailing.survey
    addresses = list_addresses(survey)[mailing.start : mailing.end]
    if not mailing.prepared:
        store_invitations(survey, (derive_token(survey.pk, address) for address in addresses))
        mailing.prepared = True
    problem, sent_before = "", mailing.sent
    try:
        if not all(has_invitation(survey, address) for address in addresses[:1]):
            raise ServerProblem(WRONG_KEY)
        with connect() as server:
            _send(server, mailing, _list_pending(mailing, addresses))
    except ServerProblem as error:
        problem = str(error)
    with change_survey(survey):
        check_inviting(survey)
        mailing.problem = problem
        # Some servers limit the mails in one connection, and take more in the next one.
        if not problem or mailing.sent > sent_before:
            mailing.consecutive_failures = 0
        if problem:
            seconds = BACKOFF_SECONDS[min(mailing.consecutive_failures, len(BACKOFF_SECONDS) - 1)]
            mailing.consecutive_failures += 1
            mailing.due_at = timezone.now() + timedelta(seconds=seconds)
        elif mailing.tried < mailing.total:
            mailing.due_at = timezone.now()
        else:
            mailing.due_at = mailing.undelivered.aggregate(first=Min("retry_at"))["first"]
        mailing.save(update_fields=["prepared", "problem", "consecutive_failures", "due_at"])


def _list_pending(mailing: Mailing, addresses: list[str]) -> list[Undelivered]:
    """List untried addresses first, so that none waits behind one that is always refused."""
    untried = addresses[mailing.tried :][:MAILS_PER_TURN]
    due = mailing.undelivered.filter(retry_at__lte=timezone.now()).order_by("retry_at")
    new = [Undelivered(mailing=mailing, address=address, attempts=0) for address in untried]
    return new + list(due[: MAILS_PER_TURN - len(new)])


def _send(server: MailConnection, mailing: Mailing, pending: list[Undelivered]) -> None:
    end = time.monotonic() + TURN_SECONDS
    # The limit doubles while the trouble lasts, to get past a long run of bad addresses.
    max_suspects = MAX_REFUSALS_IN_A_ROW << min(mailing.consecutive_failures, 8)
    suspects: list[tuple[Undelivered, MailRefusal]] = []
    server_worked = mailing.sent > 0 and not mailing.problem
    took_new_address = False
    for row in pending:
        if not server.is_open:
            break
        is_retry = row.retry_at is not None
        refusal = _deliver(server, mailing, row.address)
        _record(mailing, row, refusal)
        if refusal is None:
            _blame(mailing, suspects)  # The server took a mail right after refusing these.
            suspects, server_worked, took_new_address = [], True, not is_retry
        elif refusal.conclusive or row.attempts:
            _blame(mailing, [(row, refusal)])
        elif is_retry and took_new_address:
            row.attempts = 1  # It was refused both before and after mail that went through.
            _blame(mailing, [(row, refusal)])
        else:
            suspects.append((row, refusal))
        undecided = 0 < len(suspects) < MAX_REFUSALS_IN_A_ROW
        if len(suspects) >= max_suspects or (time.monotonic() > end and not undecided):
            break
        if mailing.survey.state != State.OPEN:
            return
    else:
        # No mail follows a few refusals at the end of the list, so the mail before them decides.
        if server_worked and len(suspects) < MAX_REFUSALS_IN_A_ROW:
            _blame(mailing, suspects)
            return
    if suspects:
        reason = hide_addresses(suspects[-1][1].reason)
        raise ServerProblem(f"The mail server refuses mail: {reason}")
    if not server.is_open:
        raise ServerProblem("The mail server broke off the connection.")


def _deliver(server: MailConnection, mailing: Mailing, address: str) -> MailRefusal | None:
    token = derive_token(mailing.survey_id, address)
    body = write_body(mailing.survey, mailing.kind, mailing.message, token)
    refusal = server.deliver(address, mailing.subject, body)
    # A spam filter may quote the link that it disliked.
    return refusal and replace(refusal, reason=refusal.reason.replace(token, "…"))


def _record(mailing: Mailing, row: Undelivered, refusal: MailRefusal | None) -> None:
    """Count the attempt, and put a refused address at the back of the queue."""
    with change_survey(mailing.survey):
        check_inviting(mailing.survey)  # An address written after closing would escape the scrub.
        mailing.tried += row.retry_at is None
        mailing.sent += refusal is None
        mailing.save(update_fields=["prepared", "tried", "sent"])
        if refusal:
            row.reason, row.retry_at = refusal.reason, timezone.now()
            row.save()
        elif row.retry_at:
            row.delete()


def _blame(mailing: Mailing, refused: list[tuple[Undelivered, MailRefusal]]) -> None:
    """Count each refusal against its address, which then fails or waits for its next attempt."""
    for row, refusal in refused:
        row.retry_at = None
        if not refusal.permanent and row.attempts < len(RETRY_SECONDS):
            row.retry_at = timezone.now() + timedelta(seconds=RETRY_SECONDS[row.attempts])
        row.attempts += 1
        with change_survey(mailing.survey):
            check_inviting(mailing.survey)
            row.save()
