"""An administrator's pages: add colleagues, reset their passwords, end their access."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from surveys.accounts import colleagues
from surveys.accounts.audit import list_account_entries
from surveys.accounts.credentials import list_tokens
from surveys.accounts.pages.forms import AccessForm, NewColleagueForm, ResetForm
from surveys.accounts.pages.frame import render_account_page
from surveys.accounts.pages.team import ENTRIES_A_PAGE
from surveys.accounts.single_sign_on.identities import uses_provider
from surveys.accounts.two_factor import has_two_factor
from surveys.admin.pages import get_user
from surveys.errors import Refused


def colleagues_page(request: HttpRequest) -> HttpResponse:
    colleagues.check_administrator(user := get_user(request))
    form = NewColleagueForm(request, request.method == "POST" and settings.PASSWORD_LOGIN)
    if form.is_valid():
        try:
            return _show_login(request, colleagues.add_colleague(user, **form.cleaned_data))
        except ValidationError as error:
            form.add_error("username", error.messages)
    return render_account_page(
        request,
        "colleagues",
        "Colleagues",
        form=form,
        colleagues=User.objects.select_related("identity").order_by("-is_active", "username"),
        single_sign_on=bool(settings.SINGLE_SIGN_ON),
        passwords=settings.PASSWORD_LOGIN,
        entries=Paginator(list_account_entries(), ENTRIES_A_PAGE).get_page(request.GET.get("page")),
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
    access = AccessForm(request, request.method == "POST" and not resetting, initial=initial)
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
