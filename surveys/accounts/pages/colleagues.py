"""An administrator's pages: add colleagues, reset their passwords, end their access."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from surveys.accounts import colleagues
from surveys.accounts.audit import list_account_entries
from surveys.accounts.credentials import list_tokens
from surveys.accounts.pages.base import ConfirmedForm, get_page, render_account_page
from surveys.accounts.single_sign_on.identities import uses_provider
from surveys.accounts.two_factor import has_two_factor
from surveys.accounts.usernames import validate_new_username
from surveys.admin.pages import get_user, show_faults_in
from surveys.errors import Refused

_ADMINISTRATOR = "Administrator: manages accounts, and can transfer or delete any survey"


class NewColleagueForm(ConfirmedForm):
    username = forms.CharField(
        max_length=150,
        help_text="A short name with no spaces, or their mail address.",
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "off"}),
    )
    administrator = forms.BooleanField(label=_ADMINISTRATOR, required=False)

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        validate_new_username(username)
        return username


class ResetForm(ConfirmedForm):
    two_factor = forms.BooleanField(
        label="Also turn off their two-factor login, for a lost phone", required=False
    )


class AccessForm(ConfirmedForm):
    active = forms.BooleanField(label="Can log in and use API tokens", required=False)
    administrator = forms.BooleanField(label=_ADMINISTRATOR, required=False)
    revoke_tokens = forms.BooleanField(required=False)


def colleagues_page(request: HttpRequest) -> HttpResponse:
    colleagues.check_administrator(user := get_user(request))
    form = NewColleagueForm(request, settings.PASSWORD_LOGIN)
    if form.is_valid():
        with show_faults_in(form, "username"):
            return _show_login(request, colleagues.add_colleague(user, **form.cleaned_data))
    return render_account_page(
        request,
        "colleagues",
        "Colleagues",
        form=form,
        colleagues=User.objects.select_related("identity").order_by("-is_active", "username"),
        single_sign_on=bool(settings.SINGLE_SIGN_ON),
        passwords=settings.PASSWORD_LOGIN,
        entries=get_page(request, list_account_entries()),
    )


def colleague_page(request: HttpRequest, username: str) -> HttpResponse:
    try:
        colleague = colleagues.get_colleague(user := get_user(request), username)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("account:colleagues")
    resetting = "reset" in request.POST
    reset = ResetForm(request, resetting and settings.PASSWORD_LOGIN, auto_id="reset_%s")
    if reset.is_valid():
        return _show_login(
            request, colleagues.reset_password(user, colleague, **reset.cleaned_data)
        )
    initial = {"active": colleague.is_active, "administrator": colleague.is_superuser}
    access = AccessForm(request, not resetting, initial=initial)
    access.fields["administrator"].disabled = colleagues.follows_admin_groups(colleague)
    if access.is_valid():
        colleagues.change_colleague(user, colleague, **access.cleaned_data)
        messages.success(request, f"The account of {username} is saved.")
        return redirect("account:colleagues")
    return render_account_page(
        request,
        "colleague",
        f"Account of {username}",
        colleague=colleague,
        reset=reset,
        access=access,
        linked=uses_provider(colleague),
        passwords=settings.PASSWORD_LOGIN,
        surveys=colleague.surveys.count(),
        two_factor=has_two_factor(colleague),
        tokens=list_tokens(colleague).count(),
    )


def _show_login(request: HttpRequest, login: colleagues.Login) -> HttpResponse:
    address = f"{settings.BASE_URL}/admin/"
    return render_account_page(request, "login", "New password", login=login, address=address)
