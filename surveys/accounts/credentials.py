"""What keeps an account logged in: its sessions, and its API tokens, which are stored hashed."""

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from surveys.accounts.audit import record
from surveys.models import ApiToken


@transaction.atomic
def create_token(user: User, name: str, read_only: bool) -> str:
    stored, token = ApiToken.objects.create_key(user=user, name=name, read_only=read_only)
    record(None, user, "made an API token", stored.prefix)
    return token


def list_tokens(user: User) -> QuerySet[ApiToken]:
    return user.api_tokens.filter(revoked=False)


@transaction.atomic
def revoke_token(user: User, prefix: str) -> None:
    if not list_tokens(user).filter(prefix=prefix).update(revoked=True):
        raise Http404("You have no such token.")
    record(None, user, "revoked an API token", prefix)


@transaction.atomic
def revoke_all_tokens(account: User, user: User | None) -> None:
    if count := list_tokens(account).update(revoked=True):
        record(None, user, "revoked all API tokens", f"of {account.username} ({count})")


def end_sessions(account: User, keep: str | None = None) -> None:
    sessions = Session.objects.filter(expire_date__gt=timezone.now()).exclude(pk=keep)
    theirs = [s.pk for s in sessions if s.get_decoded().get(SESSION_KEY) == str(account.pk)]
    Session.objects.filter(pk__in=theirs).delete()
