"""Forms that also ask for one's own password or a fresh login, as the API does."""

from typing import Any

from django import forms
from django.http import HttpRequest

from surveys.accounts.login import CODE_INPUT, confirm_identity
from surveys.accounts.single_sign_on.fresh_logins import confirms_with_code, get_proof
from surveys.accounts.single_sign_on.identities import uses_provider
from surveys.accounts.two_factor import has_two_factor
from surveys.accounts.usernames import validate_new_username
from surveys.admin.pages import get_user
from surveys.errors import Refused

NOT_FRESH = "Nothing was changed. First show that it is you, and then send the form again."

_ADMINISTRATOR = "Administrator: manages accounts, and can transfer or delete any survey"


class ConfirmedForm(forms.Form):
    your_password = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )
    your_code = forms.CharField(
        label="Your two-factor code", max_length=40, widget=forms.TextInput(CODE_INPUT)
    )

    def __init__(self, request: HttpRequest, posted: bool, **options: Any) -> None:
        super().__init__(request.POST if posted else None, label_suffix="", **options)
        self.request = request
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
            try:
                confirm_identity(self.request, get_user(self.request), password, code)
            except Refused as refusal:
                self.add_error("your_password", str(refusal))
        return fields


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
