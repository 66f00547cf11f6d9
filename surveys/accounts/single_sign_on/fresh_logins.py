"""A fresh login at the provider stands in for a password, for a few minutes.

It yields a signed proof. The admin keeps that in the session, and a program sends it as
`your_password`, so a stolen token gains nothing from its owner's logins.

Some providers cannot prove that a login is fresh. There, Twocoin's own two-factor code yields the
proof. An open browser must not be enough to set that code up, so someone who has none first needs a
setup password from whoever runs the server.
"""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core import signing
from django.http import HttpRequest

FRESH_MINUTES = 5
_SETUP_TIME = timedelta(days=1)
_SESSION_KEY = "fresh_login"


def confirms_with_code() -> bool:
    return bool(settings.SINGLE_SIGN_ON and settings.SINGLE_SIGN_ON.confirms_with_code)


def note_fresh_login(request: HttpRequest, user: User) -> None:
    request.session[_SESSION_KEY] = _make_signer(user).sign(str(user.pk))


def get_proof(request: HttpRequest, user: User) -> str:
    """Return this browser's proof, or an empty string once it has expired."""
    proof: str = request.session.get(_SESSION_KEY, "")
    return proof if is_fresh(user, proof) else ""


def is_fresh(user: User, proof: str) -> bool:
    return _read_signed(user, proof, timedelta(minutes=FRESH_MINUTES)) == str(user.pk)


def make_setup_password(user: User) -> str:
    return _make_signer(user).sign("setup")


def is_setup_password(user: User, password: str) -> bool:
    return _read_signed(user, password, _SETUP_TIME) == "setup"


def _read_signed(user: User, text: str, lifetime: timedelta) -> str | None:
    try:
        return _make_signer(user).unsign(text, max_age=lifetime)
    except signing.BadSignature:
        return None


def _make_signer(user: User) -> signing.TimestampSigner:
    """Sign with the stored password in the salt, so that a reset or a new link ends all proofs."""
    return signing.TimestampSigner(salt=f"{__name__}:{user.password}")
