"""Log in through the provider, log in afresh, and link one's own account.

Each trip starts from a link, since the admin's `form-action` policy would stop a form's redirect to
the provider. The way back lies under /admin/, where the session's cookie is sent.
"""

import logging
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import wraps

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.log import log_response
from django.views.decorators.cache import never_cache

from surveys.accounts.login import CODE_INPUT, check_code
from surveys.accounts.pages.base import AccountForm, ConfirmedForm, render_account_page
from surveys.accounts.single_sign_on import fresh_logins, identities
from surveys.accounts.single_sign_on.admission import SignOnFailed, Visitor, read_visitor
from surveys.accounts.single_sign_on.configuration import get_provider
from surveys.accounts.two_factor import has_two_factor
from surveys.admin.pages import get_user, render_admin, show_faults_in

LOGIN, CONFIRM, LINK = "login", "confirm", "link"
_MAY_LINK_UNTIL = "may_link_until"
_OFFERED_LOGIN = "offered_login"
_EXPIRED = (
    "That login has expired, was started at another address than this one, or cookies are "
    "blocked. Please start again."
)
SignOnView = Callable[[HttpRequest], HttpResponse]
logger = logging.getLogger(__name__)


class CodeForm(AccountForm):
    code = forms.CharField(max_length=100, widget=forms.TextInput(CODE_INPUT))


def sign_on_view(view: SignOnView) -> SignOnView:
    """Turn a failed sign-on into a page and one line in the log."""

    @wraps(view)
    @never_cache
    def page(request: HttpRequest) -> HttpResponse:
        if not settings.SINGLE_SIGN_ON:
            return redirect("admin:index")
        try:
            return view(request)
        except SignOnFailed as failure:
            context = {"detail": str(failure), "status": failure.status}
            template = "admin/account/sign_on_failed.html"
            response = render_admin(request, template, context, failure.status)
            # This escapes line breaks, and keeps Django from logging the status as a second line.
            cause = failure.cause[:400]
            log_response("Single sign-on failed: %s", cause, response=response, logger=logger)
            return response

    return page


@sign_on_view
def log_in(request: HttpRequest) -> HttpResponse:
    request.session.clear_expired()  # Anyone can start a login, and each start stores a session.
    return _go_to_provider(request, LOGIN)


@sign_on_view
def log_in_afresh(request: HttpRequest) -> HttpResponse:
    if identities.uses_provider(get_user(request)):
        if fresh_logins.confirms_with_code():
            return _ask_for_code(request)
        return _go_to_provider(request, CONFIRM)
    if _may_link(request):
        return _go_to_provider(request, LINK)
    return redirect("account:single_sign_on")


@sign_on_view
def come_back(request: HttpRequest) -> HttpResponse:
    from surveys.accounts.single_sign_on.provider import finish_attempt

    reply = finish_attempt(request)
    if reply is None and request.user.is_authenticated:
        return redirect("admin:index")  # They pressed Back or reloaded.
    if reply is None or (
        reply.attempt.purpose != LOGIN and reply.attempt.user_id != request.user.pk
    ):
        raise SignOnFailed(_EXPIRED, "the reply belongs to no login that this browser started", 400)
    visitor = read_visitor(reply.id_token, reply.userinfo)
    if reply.attempt.purpose == LOGIN:
        _finish_login(request, visitor)
    elif reply.attempt.purpose == CONFIRM:
        reply.check_fresh()
        identities.confirm_visitor(get_user(request), visitor)
        fresh_logins.note_fresh_login(request, get_user(request))
    elif fresh_logins.confirms_with_code():
        # This may be the login of whoever used the browser before, so the owner must look at it.
        request.session[_OFFERED_LOGIN] = asdict(visitor)
        return redirect("account:single_sign_on")
    else:
        reply.check_fresh()  # Whoever used this browser before may still be logged in there.
        _finish_link(request, visitor)
    return redirect(reply.attempt.next_page)


@sign_on_view
def single_sign_on_page(request: HttpRequest) -> HttpResponse:
    user = get_user(request)
    linked = identities.uses_provider(user)
    offered = request.session.get(_OFFERED_LOGIN)
    if offered and request.POST.get("subject") == offered["subject"]:
        _finish_link(request, Visitor(**request.session.pop(_OFFERED_LOGIN)))
        return redirect("admin:index")
    # An administrator who linked without a code could confirm no change afterwards.
    needs_code = (
        fresh_logins.confirms_with_code() and user.is_superuser and not has_two_factor(user)
    )
    form = ConfirmedForm(request, not (linked or needs_code))
    if form.is_valid():
        request.session.pop(_OFFERED_LOGIN, None)
        request.session[_MAY_LINK_UNTIL] = time.time() + fresh_logins.FRESH_MINUTES * 60
        return redirect("account:single_sign_on")
    return render_account_page(
        request,
        "single_sign_on",
        "Single sign-on",
        form=form,
        linked=linked,
        offered=offered,
        needs_code=needs_code,
        may_link=_may_link(request),
        two_factor=has_two_factor(user),
        admin_groups=get_provider().admin_groups,
        proof=fresh_logins.get_proof(request, user),
        minutes=fresh_logins.FRESH_MINUTES,
    )


def _go_to_provider(request: HttpRequest, purpose: str) -> HttpResponse:
    # This is imported here so that an instance without a provider never loads Authlib.
    from surveys.accounts.single_sign_on.provider import start_attempt

    fresh = purpose != LOGIN or "switch" in request.GET
    return redirect(start_attempt(request, purpose, _read_next_page(request), fresh))


def _ask_for_code(request: HttpRequest) -> HttpResponse:
    two_factor = has_two_factor(user := get_user(request))
    form = CodeForm(request)
    form.fields["code"].label = "Your two-factor code" if two_factor else "Setup password"
    if form.is_valid():
        with show_faults_in(form, "code"):
            check_code(request, user, form.cleaned_data["code"])
            fresh_logins.note_fresh_login(request, user)
            return redirect(_read_next_page(request) if two_factor else "account:two_factor")
    title = "Show that it is you"
    return render_account_page(request, "code", title, form=form, two_factor=two_factor)


def _read_next_page(request: HttpRequest) -> str:
    next_page = request.GET.get("next", "")
    safe = next_page.startswith("/admin/") and url_has_allowed_host_and_scheme(next_page, None)
    return next_page if safe else reverse("admin:index")


def _may_link(request: HttpRequest) -> bool:
    return bool(time.time() < request.session.get(_MAY_LINK_UNTIL, 0))


def _finish_login(request: HttpRequest, visitor: Visitor) -> None:
    account, new = identities.admit_visitor(visitor)
    identities.start_session(request, account)
    if new:
        welcome = f"Welcome. Your colleagues will find you as {account.username}."
        if settings.PASSWORD_LOGIN:
            welcome += (
                " If you already had an account here, log in with its password instead, and "
                "choose Single sign-on under your name."
            )
        messages.info(request, welcome)


def _finish_link(request: HttpRequest, visitor: Visitor) -> None:
    if not _may_link(request):
        raise SignOnFailed(_EXPIRED, "a link came back too long after its password", 400)
    identities.link_account(user := get_user(request), visitor)
    identities.start_session(request, user)
    messages.success(request, f"Your account is linked to {visitor.name or 'that login'}.")
