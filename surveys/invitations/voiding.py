"""Let owners invite again after a change of secret key, which makes every code stop working."""

from datetime import datetime

from surveys.accounts.audit import record
from surveys.ballot_box.counting import count_received
from surveys.ballot_box.scrubbing.erasing import forget_addresses
from surveys.invitations.issuing import has_invitation
from surveys.invitations.rosters import list_addresses
from surveys.locks import change_survey
from surveys.models import State, Survey

_ACTION = "voided the unused invitations"


def void_invitations(key_changed: bool) -> list[Survey]:
    """Void unused invitations, and return the surveys that lost some. It is safe to repeat."""
    inviting = Survey.objects.filter(invited__gt=0).exclude(status=State.CLOSED)
    stale = [survey for survey in inviting if key_changed or _has_stale_codes(survey)]
    return [survey for survey in stale if _void(survey)]


def find_voiding_time(survey: Survey) -> datetime | None:
    return survey.audit_entries.filter(action=_ACTION).values_list("at", flat=True).first()


def _has_stale_codes(survey: Survey) -> bool:
    addresses = list_addresses(survey)
    starts = survey.mailings.filter(voided=False, prepared=True).values_list("start", flat=True)
    return not all(has_invitation(survey, addresses[start]) for start in starts)


def _void(survey: Survey) -> bool:
    """Void one survey's invitations. No new codes are mailed, or people could answer twice."""
    with change_survey(survey):
        if survey.state == State.CLOSED:
            return False
        mailings = survey.mailings.filter(voided=False)
        if mailings.filter(sent__gt=0).exists():
            mailings.update(voided=True, due_at=None, problem="")
            forget_addresses(survey)
        # Mail that has not begun goes out under the new key.
        mailings.update(prepared=False)
        kept = count_received(survey) + len(list_addresses(survey))
        if kept >= survey.invited:
            return False
        survey.invited = kept
        survey.save(update_fields=["invited"])
        record(survey, None, _ACTION, "when the server's secret key was changed")
    return True
