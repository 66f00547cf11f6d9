"""Find, make or link the account of someone whom the provider has vouched for.

An account has a password or an identity at the provider, never both. A password would outlast its
owner's leaving, and a login at the provider would pass by the account's two-factor code.
"""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.backends import BaseBackend
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from surveys.accounts.access import list_surveys
from surveys.accounts.audit import record
from surveys.accounts.credentials import end_sessions
from surveys.accounts.single_sign_on.admission import SignOnFailed, Visitor
from surveys.accounts.single_sign_on.configuration import PROVIDER_BACKEND
from surveys.accounts.single_sign_on.fresh_logins import confirms_with_code
from surveys.accounts.two_factor import turn_off_two_factor
from surveys.accounts.usernames import choose_free_username, lock_usernames
from surveys.models import ProviderIdentity

# The provider is asked only at a login, so a leaver's browser and tokens work for this long.
SESSION_LENGTH = timedelta(hours=12)
TOKEN_GRACE = timedelta(days=30)


def uses_provider(user: User) -> bool:
    return ProviderIdentity.objects.filter(user=user).exists()


def is_login_overdue(user: User, period: timedelta) -> bool:
    """Tell whether a linked account has not logged in at the provider for this long."""
    recent = user.last_login and timezone.now() < user.last_login + period
    return bool(settings.SINGLE_SIGN_ON) and not recent and uses_provider(user)


def admit_visitor(visitor: Visitor) -> tuple[User, bool]:
    """Return their account, and whether this first login has just made it."""
    with transaction.atomic():
        lock_usernames()
        account = _find_account(visitor)
        new = account is None and not visitor.objection
        if new:
            account = User.objects.create_user(choose_free_username(visitor.name), is_staff=True)
            _store_identity(account, visitor)
            record(None, account, "joined by single sign-on", account.username)
        if account:
            # Even someone who is turned away loses their rights.
            _follow_provider(account, visitor)
    _check_allowed(visitor, account)
    assert account
    return account, new


def confirm_visitor(user: User, visitor: Visitor) -> None:
    """Check that a fresh login is the user's own. Like any other, it updates their rights."""
    if _find_account(visitor) != user:
        raise SignOnFailed(
            f"You logged in at your organisation as someone other than {user.username}.",
            f"a fresh login for {user.username} came back with another subject",
        )
    admit_visitor(visitor)


@transaction.atomic
def link_account(user: User, visitor: Visitor) -> None:
    """Replace the account's password, which its owner has just given, with the provider's login."""
    lock_usernames()
    other = _find_account(visitor)
    _check_allowed(visitor, other)
    if other and other != user:
        _retire_duplicate(other, user)
    _store_identity(user, visitor)
    user.set_unusable_password()
    user.save(update_fields=["password"])
    if not confirms_with_code():
        turn_off_two_factor(user, user)
    record(None, user, "linked to single sign-on", user.username)
    _follow_provider(user, visitor)


def unlink_account(account: User, user: User | None) -> None:
    if ProviderIdentity.objects.filter(user=account).delete()[0]:
        record(None, user, "unlinked from single sign-on", account.username)


def start_session(request: HttpRequest, account: User) -> None:
    login(request, account, PROVIDER_BACKEND)
    request.session.set_expiry(SESSION_LENGTH)


def _find_account(visitor: Visitor) -> User | None:
    return User.objects.filter(
        identity__issuer=visitor.issuer, identity__subject=visitor.subject
    ).first()


def _store_identity(account: User, visitor: Visitor) -> None:
    ProviderIdentity.objects.update_or_create(
        user=account, defaults={"issuer": visitor.issuer, "subject": visitor.subject}
    )


def _check_allowed(visitor: Visitor, account: User | None) -> None:
    if visitor.objection:
        raise SignOnFailed(
            "Your organisation knows you, but has not given you access to Twocoin. "
            "You need no account to answer a survey.",
            f"subject {visitor.subject}: {visitor.objection}",
        )
    if account and not account.is_active:
        raise SignOnFailed(
            "Your Twocoin account has been deactivated. An administrator can restore it.",
            f"the account {account.username} is deactivated",
        )


def _retire_duplicate(duplicate: User, user: User) -> None:
    """Deactivate the empty second account of someone who used the provider before linking."""
    if list_surveys(duplicate).exists():
        raise SignOnFailed(
            f"That login already has the account {duplicate.username}, with surveys in it. Keep "
            f"that account, and hand it the surveys of {user.username} from their Team tabs.",
            f"{user.username} tried to link the identity of {duplicate.username}",
        )
    unlink_account(duplicate, user)
    duplicate.is_active = duplicate.is_superuser = False
    duplicate.save(update_fields=["is_active", "is_superuser"])
    end_sessions(duplicate)
    record(None, user, "deactivated", f"{duplicate.username}, their own second account")


def _follow_provider(account: User, visitor: Visitor) -> None:
    account.email = visitor.address
    account.save(update_fields=["email"])
    if visitor.administrator not in (None, account.is_superuser):
        account.is_superuser = bool(visitor.administrator)
        account.save(update_fields=["is_superuser"])
        action = "made an administrator" if account.is_superuser else "removed an administrator"
        record(None, account, action, f"{account.username}, following the provider's groups")


class ProviderBackend(BaseBackend):
    def get_user(self, user_id: int) -> User | None:
        return User.objects.filter(pk=user_id, is_active=True).first()
