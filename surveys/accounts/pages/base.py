"""What the pages about accounts share: their forms, their frame and the menu under one's name."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from surveys.accounts.login import CODE_INPUT, confirm_identity
from surveys.accounts.single_sign_on.fresh_logins import confirms_with_code, get_proof
from surveys.accounts.single_sign_on.identities import uses_provider
from surveys.accounts.two_factor import has_two_factor
from surveys.admin.pages import get_user, render_admin, show_faults_in

ROWS_A_PAGE = 50
NOT_FRESH = "Nothing was changed. First show that it is you, and then send the form again."


class AccountForm(forms.Form):
    """A form that takes a POST's values, unless they are not `meant_for_it`."""

    def __init__(self, request: HttpRequest, meant_for_it: bool = True, **options: Any) -> None:
        posted = meant_for_it and request.method == "POST"
        super().__init__(request.POST if posted else None, label_suffix="", **options)
        self.request = request


class ConfirmedForm(AccountForm):
    """A form that also asks for one's own password or a fresh login, as the API does."""

    your_password = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )
    your_code = forms.CharField(
        label="Your two-factor code", max_length=40, widget=forms.TextInput(CODE_INPUT)
    )

    def __init__(self, request: HttpRequest, meant_for_it: bool, **options: Any) -> None:
        super().__init__(request, meant_for_it, **options)
        self.needs_fresh_login = False
        self.confirms_with_code = confirms_with_code()
        if linked := uses_provider(user := get_user(request)):
            del self.fields["your_password"]
            self.needs_fresh_login = not get_proof(request, user)
        if linked or not has_two_factor(user):
            del self.fields["your_code"]

    def clean(self) -> dict[str, Any]:
        """Remove the password and the code from `cleaned_data`, which leaves the change itself."""
        fields = self.cleaned_data
        password, code = fields.pop("your_password", ""), fields.pop("your_code", "")
        if self.needs_fresh_login:
            raise forms.ValidationError(NOT_FRESH)
        # A code works once, so a mistake elsewhere must not use it up.
        if "your_password" in self.fields and not self.errors:
            with show_faults_in(self, "your_password"):
                confirm_identity(self.request, get_user(self.request), password, code)
        return fields


def render_account_page(
    request: HttpRequest, template: str, title: str, **context: Any
) -> HttpResponse:
    """Render a page. A new password, token or code goes into this reply, and never a session."""
    titles = {"title": title, "content_title": title}
    return render_admin(request, f"admin/account/{template}.html", titles | context)


def get_page(request: HttpRequest, rows: QuerySet[Any]) -> "Page[Any]":
    return Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("page"))


def list_account_links(request: HttpRequest) -> list[dict[str, str]]:
    links = {}
    # An error page can be drawn before the request has a user.
    logged_in = hasattr(request, "user") and request.user.is_authenticated
    if not (logged_in and uses_provider(get_user(request))):
        links = {
            "Change password": "admin:password_change",
            "Two-factor login": "account:two_factor",
        }
    elif confirms_with_code():
        links = {"Two-factor code": "account:two_factor"}
    if settings.SINGLE_SIGN_ON:
        links["Single sign-on"] = "account:single_sign_on"
    return [{"title": title, "link": reverse(name)} for title, name in links.items()]
