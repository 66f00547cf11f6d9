"""Put a response into the ballot box."""

import secrets

from surveys.errors import Refused
from surveys.invitations.tokens import digest_token
from surveys.locks import survey_transaction
from surveys.models import Ballot, Invitation, Receipt, State, Survey
from surveys.submissions import Submission

_NOT_OPEN = {
    State.SCHEDULED: "This survey has not opened yet.",
    State.PAUSED: "This survey is paused.",
    State.CLOSED: "This survey has closed.",
}


def cast_ballot(slug: str, submission: Submission) -> bool:
    """Return once the response is committed: True if it is new, False if its id was known."""
    survey_id = Survey.objects.filter(slug=slug).values_list("pk", flat=True).first()
    with survey_transaction(survey_id or 0, shared=True):
        survey = Survey.objects.filter(pk=survey_id or 0).exclude(status=State.DRAFT).first()
        if survey is None:
            raise Refused("not_found", "There is no such survey.", 404)
        # First of all, or a retry would be refused for the invitation that it spent itself.
        _, new = Receipt.objects.get_or_create(survey=survey, id=submission.id)
        if not new:
            return False
        if (state := survey.state) != State.OPEN:
            raise Refused("not_open", _NOT_OPEN[state], 409, state=state.value)
        answers = submission.encode_answers(survey.get_questions())
        token = submission.read_invitation()
        if survey.access == Survey.Access.INVITATION:
            _spend_invitation(survey.pk, token)
        Ballot.objects.create(id=secrets.randbits(63), survey=survey, answers=answers)
    return True


def _spend_invitation(survey_id: int, token: str) -> None:
    if not token:
        raise Refused("invitation_missing", "This survey needs an invitation.", 403)
    unspent = Invitation.objects.filter(
        survey_id=survey_id, digest=digest_token(survey_id, token), spent=False
    )
    if not unspent.update(spent=True):
        raise Refused("invitation_invalid", "This invitation is wrong or already used.", 403)
