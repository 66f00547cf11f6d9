"""Invitation tokens, and the keyed hash under which one is stored."""

import re
import secrets
from uuid import UUID

from django.utils.crypto import salted_hmac

from surveys.models import Survey

# No 0, 1, i, l or o, which are misread from paper. Twelve of these hold 59 bits.
ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
_LENGTH = 12


def make_token() -> str:
    return _spell(secrets.randbits(128))


def derive_token(survey_id: int, address: str) -> str:
    """Every mail to an address carries the same token, with no row to say whose it is."""
    key = salted_hmac("twocoin.mailed-invitation", f"{survey_id}:{address}", algorithm="sha256")
    return _spell(int.from_bytes(key.digest()))


def _spell(number: int) -> str:
    letters = ""
    for _ in range(_LENGTH):
        number, digit = divmod(number, len(ALPHABET))
        letters += ALPHABET[digit]
    return f"{letters[:4]}-{letters[4:8]}-{letters[8:]}"


def make_link(survey: Survey, token: str) -> str:
    """Browsers send nothing after the #, so no log sees the token."""
    return f"{survey.url}#{token}"


def digest_token(survey_id: int, token: str) -> UUID:
    """People type codes and paste whole links, so only the letters and digits after a # count.

    The hash is keyed, so that a dump is no help in guessing a short code.
    """
    plain = re.sub("[^a-z0-9]", "", token.rpartition("#")[2].lower())
    digest = salted_hmac("twocoin.invitation", f"{survey_id}:{plain}", algorithm="sha256").digest()
    return UUID(bytes=digest[:16])
