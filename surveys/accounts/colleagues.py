"""What an administrator does to accounts. None of it needs mail."""

from dataclasses import dataclass

from axes.utils import reset as reset_lockout
from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import Http404
from django.utils.crypto import get_random_string

from surveys.accounts.audit import record
from surveys.accounts.credentials import end_sessions, revoke_all_tokens
from surveys.accounts.login import check_passwords_on
from surveys.accounts.single_sign_on.identities import (
    SESSION_LENGTH,
    is_login_overdue,
    unlink_account,
    uses_provider,
)
from surveys.accounts.two_factor import turn_off_two_factor
from surveys.accounts.usernames import lock_usernames, validate_new_username
from surveys.common.alphabet import ALPHABET
from surveys.errors import Refused


@dataclass(frozen=True)
class Login:
    """A new login, which is shown once for the administrator to pass on."""

    username: str
    password: str


def check_administrator(user: User, action: str = "manage accounts") -> None:
    """Refuse anyone else. Rights from the provider's groups end 12 hours after a login there."""
    if not user.is_superuser:
        raise PermissionDenied(f"Only an administrator can {action}.")
    if follows_admin_groups(user) and is_login_overdue(user, SESSION_LENGTH):
        raise Refused(
            "fresh_login_needed",
            f"Log in at {settings.BASE_URL}/admin/ first, so that your organisation confirms that "
            "you are still an administrator.",
            403,
        )


def get_colleague(administrator: User, username: str) -> User:
    """Find anyone but the administrator themselves, so that an instance always keeps one."""
    check_administrator(administrator)
    colleague = User.objects.filter(username=username).first()
    if colleague is None:
        raise Http404("There is no such colleague.")
    if colleague == administrator:
        raise Refused("own_account", "Another administrator must do this to your own account.")
    return colleague


def add_colleague(user: User, username: str, administrator: bool = False) -> Login:
    check_administrator(user)
    colleague = User(username=username, is_staff=True, is_superuser=administrator)
    password = _set_password(colleague)
    with transaction.atomic():
        lock_usernames()
        try:
            validate_new_username(username)
        except ValidationError as error:
            raise ValidationError({"username": error}) from None
        colleague.full_clean()
        colleague.save()
        role = " as administrator" if administrator else ""
        record(None, user, "added a colleague", f"{colleague.username}{role}")
    return Login(colleague.username, password)


def reset_password(user: User, colleague: User, two_factor: bool = False) -> Login:
    password = _set_password(colleague)
    with transaction.atomic():
        colleague.save(update_fields=["password"])
        if two_factor:
            turn_off_two_factor(colleague, user)
        finish_reset(user, colleague)
    return Login(colleague.username, password)


@transaction.atomic
def finish_reset(user: User | None, colleague: User) -> None:
    """Revoke the tokens, which anyone who knew the old password may have made."""
    revoke_all_tokens(colleague, user)  # Django itself ends the sessions.
    unlink_account(colleague, user)
    reset_lockout(username=colleague.username)
    record(None, user, "reset a password", colleague.username)
    # Whoever sets a password can use it, so the people whose surveys it opens are told.
    shared = [member.survey for member in colleague.memberships.select_related("survey")]
    for survey in [*colleague.surveys.all(), *shared]:
        record(survey, user, "reset a password", colleague.username)


@transaction.atomic
def change_colleague(
    user: User,
    colleague: User,
    active: bool | None = None,
    administrator: bool | None = None,
    revoke_tokens: bool = False,
) -> None:
    """Change an account. Deactivating it ends its sessions and suspends its tokens."""
    if administrator not in (None, colleague.is_superuser) and follows_admin_groups(colleague):
        raise Refused(
            "set_by_provider",
            f"Whether {colleague} is an administrator follows their groups at the provider.",
        )
    if revoke_tokens:
        revoke_all_tokens(colleague, user)
    if active not in (None, colleague.is_active):
        colleague.is_active = bool(active)
        end_sessions(colleague)  # Also on reactivating, so that no old session returns.
        record(None, user, "reactivated" if active else "deactivated", colleague.username)
    if administrator not in (None, colleague.is_superuser):
        colleague.is_superuser = bool(administrator)
        action = "made an administrator" if administrator else "removed an administrator"
        record(None, user, action, colleague.username)
    colleague.save(update_fields=["is_active", "is_superuser"])


def follows_admin_groups(account: User) -> bool:
    provider = settings.SINGLE_SIGN_ON
    return bool(provider and provider.admin_groups) and uses_provider(account)


def _set_password(colleague: User) -> str:
    """Set a password of 79 random bits. Hashing is slow, so call this outside a transaction."""
    check_passwords_on()
    password = "-".join(get_random_string(4, ALPHABET) for _ in range(4))
    colleague.set_password(password)
    return password
