"""Put a response into the ballot box. This uses SQL, since the ORM would take most of the time."""

import re
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from uuid import UUID

from django.db.backends.utils import CursorWrapper
from django.utils.crypto import salted_hmac

from surveys.ballot_box.submissions import Submission
from surveys.definition.ballot_layout import BallotLayout
from surveys.errors import Refused
from surveys.locks import casting_transaction
from surveys.models import State, Survey
from surveys.models.survey import find_state

_NOT_OPEN = {
    State.SCHEDULED: "This survey has not opened yet.",
    State.PAUSED: "This survey is paused.",
    State.CLOSED: "This survey has closed.",
}
_SELECT_SURVEY = """
    SELECT id, status, access, opened_at, opens_at, closes_at
    FROM surveys_survey WHERE slug = %s AND status <> 'draft'
"""
INSERT_RECEIPTS = "INSERT INTO surveys_receipt (survey_id, id) VALUES {} ON CONFLICT DO NOTHING"
_INSERT_BALLOTS = "INSERT INTO surveys_ballot (id, survey_id, answers) VALUES {}"
_SPEND_INVITATION = """
    UPDATE surveys_invitation SET spent = TRUE WHERE survey_id = %s AND digest = %s AND NOT spent
"""


class AlreadyStored(Exception):
    """The response's id has a receipt already, so the request is a retry."""


def cast_ballots(slug: str, submissions: Sequence[Submission]) -> None:
    """Commit all responses or none. Keys go in sorted, so that two servers cannot deadlock."""
    with casting_transaction(slug) as cursor:
        cursor.execute(_SELECT_SURVEY, [slug])
        if (row := cursor.fetchone()) is None:
            raise Refused("not_found", "There is no such survey.", 404)
        survey_id, status, access, opened_at, *schedule = row
        # SQLite's times come without their zone.
        opens_at, closes_at = (at and at.replace(tzinfo=at.tzinfo or UTC) for at in schedule)
        state, layout = find_state(status, opens_at, closes_at), _load_layout(survey_id, opened_at)
        # Receipts come first, or a retry would be refused for the invitation that it spent itself.
        receipts = sorted((survey_id, submission.id.hex) for submission in submissions)
        if insert_rows(cursor, INSERT_RECEIPTS, receipts) < len(receipts):
            raise AlreadyStored
        if state != State.OPEN:
            raise Refused("not_open", _NOT_OPEN[state], 409, state=state.value)
        ballots = [submission.encode_answers(layout) for submission in submissions]
        tokens = [submission.read_invitation() for submission in submissions]
        if access == Survey.Access.INVITATION:
            _spend_invitations(cursor, survey_id, tokens)
        insert_ballots(cursor, survey_id, ballots)


def insert_ballots(cursor: CursorWrapper, survey_id: int, ballots: Sequence[bytes]) -> None:
    """Store each ballot under a random key, and insert them in the order of those keys."""
    keys = memoryview(secrets.token_bytes(8 * len(ballots))).cast("q")
    rows = sorted((key, survey_id, answers) for key, answers in zip(keys, ballots, strict=True))
    insert_rows(cursor, _INSERT_BALLOTS, rows)


@lru_cache(maxsize=128)
def _load_layout(survey_id: int, opened_at: datetime) -> BallotLayout:
    """Load the layout, which opening froze. `opened_at` tells apart ids that a restore reused."""
    return Survey.objects.get(pk=survey_id).get_layout()


def insert_rows(
    cursor: CursorWrapper, statement: str, rows: Sequence[Sequence[int | str | bytes]]
) -> int:
    places = f"({', '.join(['%s'] * len(rows[0]))})"
    values = [value for row in rows for value in row]
    cursor.execute(statement.format(", ".join([places] * len(rows))), values)
    return int(cursor.rowcount)


def _spend_invitations(cursor: CursorWrapper, survey_id: int, tokens: Sequence[str]) -> None:
    if not all(tokens):
        raise Refused("invitation_missing", "This survey needs an invitation.", 403)
    for digest in sorted(digest_token(survey_id, token).hex for token in tokens):
        cursor.execute(_SPEND_INVITATION, [survey_id, digest])
        if not cursor.rowcount:
            raise Refused("invitation_invalid", "This invitation is wrong or already used.", 403)


def digest_token(survey_id: int, token: str) -> UUID:
    """Make the hash under which an invitation is stored, and found when a response spends it.

    People type codes and paste whole links, so only the letters and digits after a # count. The
    hash is keyed, so that a dump is no help in guessing a short code.
    """
    plain = re.sub("[^a-z0-9]", "", token.rpartition("#")[2].lower())
    digest = salted_hmac("twocoin.invitation", f"{survey_id}:{plain}", algorithm="sha256").digest()
    return UUID(bytes=digest[:16])
