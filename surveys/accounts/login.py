"""Check a password and a two-factor code. Every failure counts towards a lockout."""

from typing import Any

from axes.handlers.proxy import AxesProxyHandler
from axes.models import AccessAttempt
from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth import authenticate, user_login_failed
from django.contrib.auth.models import User
from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from unfold.forms import AuthenticationForm
from unfold.widgets import UnfoldAdminTextInputWidget

from surveys.accounts.single_sign_on.fresh_logins import FRESH_MINUTES, is_fresh, is_setup_password
from surveys.accounts.single_sign_on.identities import uses_provider
from surveys.accounts.two_factor import has_two_factor, is_two_factor_in_use, verify_code
from surveys.errors import Refused, error_response

CODE_INPUT = {"autocomplete": "one-time-code", "autocapitalize": "off"}


class LoginForm(AuthenticationForm):  # type: ignore[misc]
    """Gives a wrong password and a wrong code one message, so neither can be guessed alone."""

    code = forms.CharField(
        label="Two-factor code",
        help_text="Only if you have turned it on. A recovery code works too.",
        required=False,
        max_length=40,
        widget=UnfoldAdminTextInputWidget(CODE_INPUT),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.takes_passwords = settings.PASSWORD_LOGIN
        if settings.SINGLE_SIGN_ON:
            # The provider returns to the base address, so the session's cookie must be set there.
            self.sign_on_url = settings.BASE_URL + reverse("account:sign_on")
        asked = "username or password"
        if is_two_factor_in_use():
            asked = "username, password or two-factor code"
        else:
            del self.fields["code"]
        message = f"The {asked} is wrong. An administrator can reset your password."
        self.error_messages = {**AuthenticationForm.error_messages, "invalid_login": message}

    def confirm_login_allowed(self, user: User) -> None:
        super().confirm_login_allowed(user)
        if not _pass_second_factor(self.request, user, self.cleaned_data.get("code", "")):
            raise self.get_invalid_login_error()


def confirm_identity(request: HttpRequest, user: User, password: str, code: str) -> None:
    """Ask for the password again, so that a stolen token or an open browser is not enough.

    For an account at the provider, `password` is the proof of a fresh login.
    """
    if uses_provider(user):
        _check_fresh_login(user, password)
        return
    check_passwords_on()
    known = authenticate(request, username=user.username, password=password) == user
    if not (known and _pass_second_factor(request, user, code)):
        asked = "password or two-factor code" if has_two_factor(user) else "password"
        raise Refused("wrong_password", f"Your {asked} is wrong.", 403)


def check_code(request: HttpRequest, user: User, code: str) -> None:
    """Check the code that stands in for a fresh login, or else the user's setup password."""
    if not has_two_factor(user):
        if not is_setup_password(user, code):
            raise Refused("wrong_password", "That setup password is wrong or has expired.", 403)
        return
    # No password is checked here, so nothing else would look at the lockout.
    allowed = AxesProxyHandler.is_allowed(request, {"username": user.username})
    if not (allowed and _pass_second_factor(request, user, code)):
        detail = "That code is wrong." if allowed else "Too many wrong attempts. Try again later."
        raise Refused("wrong_password", detail, 403)


def _check_fresh_login(user: User, proof: str) -> None:
    if not is_fresh(user, proof):
        page = settings.BASE_URL + reverse("account:single_sign_on")
        raise Refused(
            "fresh_login_needed",
            f"Show that it is you at {page}, and within {FRESH_MINUTES} minutes send the "
            "temporary password from that page as your_password.",
            403,
        )


def check_passwords_on() -> None:
    if not settings.PASSWORD_LOGIN:
        raise Refused(
            "passwords_off", "Passwords are turned off. Everyone logs in through the organisation."
        )


def _pass_second_factor(request: HttpRequest, user: User, code: str) -> bool:
    if not has_two_factor(user) or verify_code(user, code):
        return True
    user_login_failed.send(__name__, credentials={"username": user.username}, request=request)
    return False


@receiver(pre_save, sender=AccessAttempt)
def forget_failed_form(instance: AccessAttempt, **_: Any) -> None:
    """Keep django-axes from storing a failed form, whose password may have been right."""
    instance.get_data = instance.post_data = ""


def explain_lockout(request: HttpRequest, *_: Any) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    detail = f"Too many wrong attempts. Try again in {seconds // 60} minutes."
    if request.path.startswith("/api/"):
        return error_response(429, "locked_out", detail, retry_after=seconds)
    context = {**admin.site.each_context(request), "detail": detail}
    response = render(request, "admin/account/locked.html", context, status=429)
    response["Retry-After"] = seconds
    return response
