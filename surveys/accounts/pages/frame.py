"""What the pages about accounts share: their frame, and the menu under one's own name."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from surveys.accounts.single_sign_on.fresh_logins import confirms_with_code
from surveys.accounts.single_sign_on.identities import uses_provider
from surveys.admin.pages import get_user


def render_account_page(
    request: HttpRequest, template: str, title: str, **context: Any
) -> HttpResponse:
    """A new password, token or recovery code goes straight into this reply, never a session."""
    shared = {**admin.site.each_context(request), "title": title, "content_title": title}
    return render(request, f"admin/account/{template}.html", shared | context)


def list_account_links(request: HttpRequest) -> list[dict[str, str]]:
    links = {}
    if not (_has_login(request) and uses_provider(get_user(request))):
        links = {
            "Change password": "admin:password_change",
            "Two-factor login": "account:two_factor",
        }
    elif confirms_with_code():
        links = {"Two-factor code": "account:two_factor"}
    if settings.SINGLE_SIGN_ON:
        links["Single sign-on"] = "account:single_sign_on"
    return [{"title": title, "link": reverse(name)} for title, name in links.items()]


def _has_login(request: HttpRequest) -> bool:
    """An error page can be drawn before the request has a user."""
    return hasattr(request, "user") and request.user.is_authenticated
