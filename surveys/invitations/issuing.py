"""Makes invitations' tokens and links, and stores them so that no row says who holds which."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.crypto import salted_hmac

from surveys.accounts.audit import record
from surveys.ballot_box.casting import digest_token
from surveys.common.alphabet import ALPHABET
from surveys.errors import Refused
from surveys.locks import change_survey
from surveys.models import Invitation, State, Survey

_LENGTH = 12  # This makes 59 random bits.
MAX_INVITATIONS = 100_000
# On SQLite, every survey's respondents wait while one transaction is written.
ROWS_PER_TRANSACTION = 250


def make_token() -> str:
    return _spell(secrets.randbits(128))


def derive_token(survey_id: int, address: str) -> str:
    """Give every mail to an address the same token, without storing whose token it is."""
    key = salted_hmac("twocoin.mailed-invitation", f"{survey_id}:{address}", algorithm="sha256")
    return _spell(int.from_bytes(key.digest()))


def _spell(number: int) -> str:
    letters = ""
    for _ in range(_LENGTH):
        number, digit = divmod(number, len(ALPHABET))
        letters += ALPHABET[digit]
    return f"{letters[:4]}-{letters[4:8]}-{letters[8:]}"


def make_link(survey: Survey, token: str) -> str:
    """Put the token after a #. Browsers do not send that part, so no log sees it."""
    return f"{survey.url}#{token}"


def make_invitations(survey: Survey, user: User, count: int) -> list[str]:
    """Return the new tokens. Only their hashes are kept, so they cannot be shown again."""
    with issue_invitations(survey, user, count) as tokens:
        return tokens


@contextmanager
def issue_invitations(survey: Survey, user: User, count: int) -> Iterator[list[str]]:
    """Yield tokens to write into a file. They count as invited only once it is written.

    No transaction spans the work, since respondents would wait for it. So the total changes last,
    and a failure leaves at most the hashes of tokens that nobody has seen, which closing deletes.
    """
    check_batch(survey, count)
    tokens = [make_token() for _ in range(count)]
    yield tokens
    store_invitations(survey, tokens)
    with change_survey(survey):
        reserve_invitations(survey, count)
        record(survey, user, "made invitations", f"for {count:,}")


def check_inviting(survey: Survey) -> None:
    if survey.access != Survey.Access.INVITATION:
        raise Refused("no_invitations", "Anyone with the link can answer this survey uninvited.")
    if survey.state == State.DRAFT:
        detail = "Open the survey first: until then its link and smallest group can change."
        raise Refused("wrong_state", detail, state=State.DRAFT.value)
    if survey.state == State.CLOSED:
        raise Refused("wrong_state", "This survey has closed.", state=State.CLOSED.value)


def check_batch(survey: Survey, count: int) -> None:
    check_inviting(survey)
    if count < survey.min_group:
        raise ValidationError(
            f"Invite at least {survey.min_group} people at a time, this survey's smallest group, "
            f"not {count}. With fewer, the total could show who has answered."
        )
    if survey.invited + count > MAX_INVITATIONS:
        raise ValidationError(
            f"A survey can have at most {MAX_INVITATIONS:,} invitations. "
            f"This one has {survey.invited:,}, so {count:,} more are too many."
        )


def reserve_invitations(survey: Survey, count: int) -> None:
    """Raise the total. Call this inside `change_survey`, or two batches could pass the limit."""
    check_batch(survey, count)
    survey.invited += count
    survey.save(update_fields=["invited"])


def has_invitation(survey: Survey, address: str) -> bool:
    """Say whether this address's code is stored, be it spent or not."""
    digest = digest_token(survey.pk, derive_token(survey.pk, address))
    return survey.invitations.filter(digest=digest).exists()


def store_invitations(survey: Survey, tokens: Iterable[str]) -> None:
    """Store the tokens' hashes in short transactions, so that respondents get a turn.

    A row's place and transaction number give away when it was written. So rows go in by hash,
    not in the order of a roster or a download, and no fewer than a smallest group at a time.
    Storing the same tokens again does no harm.
    """
    digests = sorted(digest_token(survey.pk, token) for token in tokens)
    parts = max(1, len(digests) // max(survey.min_group, ROWS_PER_TRANSACTION))
    for part in range(parts):
        batch = digests[len(digests) * part // parts : len(digests) * (part + 1) // parts]
        rows = [Invitation(survey_id=survey.pk, digest=digest) for digest in batch]
        with change_survey(survey):
            check_inviting(survey)  # Rows written after closing would escape its scrub.
            Invitation.objects.bulk_create(rows, ignore_conflicts=True)
