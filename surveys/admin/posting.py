"""What holds for every admin form: it acts once, and it outlasts the login.

Django masks the CSRF token afresh for each page. So two requests with the same token and the same
fields are one form sent twice, by a double click or a reload, and no view has to take part.

If a login ends while a form is being filled in, its fields go back to the browser, in a page that
sends them again. The server stores none of them.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from time import monotonic, sleep
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.sessions import middleware as sessions
from django.contrib.sessions.exceptions import SessionInterrupted
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from surveys.admin.pages import render_admin
from surveys.errors import OUTAGES
from surveys.models import SentForm

TOKEN_FIELD = "csrfmiddlewaretoken"
ACTED = "twocoin.acted"
WAIT_SECONDS = 5
REPEATED = "That form had already been sent, so nothing was done twice."
UNFINISHED = (
    "That form had already been sent, and is not done yet. "
    "Reload this page in a moment to see whether it worked."
)


def is_admin_form(request: HttpRequest) -> bool:
    return (
        request.method == "POST"
        and request.path_info.startswith("/admin/")
        and TOKEN_FIELD in request.POST
    )


class ActOnceMiddleware(MiddlewareMixin):
    """Answer a repeated form with a redirect, since the first reply may hold a password or token.

    This calls the view itself, so it must be the last middleware with a `process_view`.
    """

    def process_view(
        self, request: HttpRequest, view: Callable[..., HttpResponseBase], args: Any, kwargs: Any
    ) -> HttpResponseBase | None:
        if not (is_admin_form(request) and request.user.is_authenticated):
            return None
        fingerprint = _take_fingerprint(request)
        if earlier := _claim(fingerprint):
            messages.info(request, REPEATED if earlier.next_page else UNFINISHED)
            return HttpResponseRedirect(earlier.next_page or request.get_full_path())
        next_page = ""
        try:
            with connection.execute_wrapper(writes := _WriteDetector()):
                response = view(request, *args, **kwargs)
            # A preview or a refusal changed nothing, so sending it again runs it again.
            if writes.seen and response.status_code < 400:
                next_page = response.get("Location") or request.get_full_path()
            return response
        finally:
            # The form's work is committed, so a full disk must not turn its reply into an error.
            request.META[ACTED] = bool(next_page)
            with suppress(*OUTAGES):
                _settle(fingerprint, next_page)


class SessionMiddleware(sessions.SessionMiddleware):
    """If a form has been acted on, its reply stands even when its message cannot be stored."""

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        try:
            return super().process_response(request, response)
        except (SessionInterrupted, *OUTAGES):
            if request.META.get(ACTED):
                return response
            raise


class _WriteDetector:
    seen = False

    def __call__(self, execute: Callable[..., Any], sql: str, *args: Any) -> Any:
        self.seen |= sql.lstrip().upper().startswith(("INSERT", "UPDATE", "DELETE"))
        return execute(sql, *args)


def _take_fingerprint(request: HttpRequest) -> str:
    """Digest the form. Its token is stored nowhere, so nobody can test a guess at its fields."""
    files = [(name, [(f.name, f.size) for f in sent]) for name, sent in request.FILES.lists()]
    form = [request.user.pk, request.get_full_path(), list(request.POST.lists()), files]
    return salted_hmac(__name__, json.dumps(form), algorithm="sha256").hexdigest()


def _claim(fingerprint: str) -> SentForm | None:
    """Claim the form for this request, or wait for an earlier request's claim and return that."""
    deadline = monotonic() + WAIT_SECONDS
    while True:
        form, first = SentForm.objects.get_or_create(fingerprint=fingerprint)
        if first:
            return None
        if form.next_page or monotonic() >= deadline:
            return form
        sleep(0.1)


def _settle(fingerprint: str, next_page: str) -> None:
    form = SentForm.objects.filter(fingerprint=fingerprint)
    # Nobody reloads a page after as long as a login lasts.
    expired = timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE)
    if next_page:
        form.update(next_page=next_page)
    else:
        form.delete()
    SentForm.objects.filter(at__lt=expired).delete()


class KeepFormMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        if is_admin_form(request) and not request.user.is_authenticated:
            return offer_to_resend(request)
        return None


def offer_to_resend(request: HttpRequest) -> HttpResponse | None:
    """Offer to send a form again, if its login has ended or been replaced in another tab."""
    if not (_is_from_this_site(request) and is_admin_form(request)):
        return None
    if request.path == reverse("admin:logout") or any("password" in name for name in request.POST):
        return None
    fields = [
        # The first token stays, since it tells this form from another with the same fields.
        ("first_token" if name == TOKEN_FIELD else name, value)
        for name, values in request.POST.lists()
        for value in values
    ]
    return render_admin(request, "admin/resend.html", {"fields": fields}, 403)


def _is_from_this_site(request: HttpRequest) -> bool:
    """Check the origin, so that another site cannot put its own form behind the button."""
    ours = (settings.BASE_URL, f"{request.scheme}://{request.get_host()}")
    return request.headers.get("Origin") in ours
