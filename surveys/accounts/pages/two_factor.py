"""Turn one's own two-factor login on and off."""

from base64 import b32encode
from textwrap import wrap
from typing import Any

import segno
from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from surveys.accounts import two_factor
from surveys.accounts.login import CODE_INPUT
from surveys.accounts.pages.base import ConfirmedForm, render_account_page
from surveys.accounts.single_sign_on.fresh_logins import confirms_with_code, get_proof
from surveys.accounts.single_sign_on.identities import uses_provider
from surveys.admin.pages import get_user, show_faults_in

TITLE = "Two-factor login"


class FirstCodeForm(ConfirmedForm):
    code = forms.CharField(
        label="Code from the app", max_length=40, widget=forms.TextInput(CODE_INPUT)
    )
    field_order = ["code"]


def two_factor_page(request: HttpRequest) -> HttpResponse:
    user = get_user(request)
    if (linked := uses_provider(user)) and not confirms_with_code():
        return redirect("account:single_sign_on")
    if linked and not get_proof(request, user):
        return redirect(f"{reverse('account:sign_on_afresh')}?next={request.path}")
    # The button says whether to turn it on or off, so reloading the recovery codes changes nothing.
    on, turning_off = two_factor.has_two_factor(user), "off" in request.POST
    form = ConfirmedForm(request, turning_off) if on else FirstCodeForm(request, not turning_off)
    if form.is_valid():
        if on:
            two_factor.turn_off_two_factor(user, user)
            messages.success(request, "Two-factor login is off.")
            return redirect("account:two_factor")
        with show_faults_in(form, "code"):
            code, session = form.cleaned_data["code"], request.session.session_key
            codes = two_factor.turn_on_two_factor(user, code, session)
            return render_account_page(request, "recovery", TITLE, codes="\n".join(codes))
    context = {"left": two_factor.count_recovery_codes(user)} if on else _describe_secret(user)
    return render_account_page(
        request, "two_factor", TITLE, on=on, linked=linked, form=form, **context
    )


def _describe_secret(user: User) -> dict[str, Any]:
    device = two_factor.prepare_two_factor(user)
    return {
        "picture": segno.make_qr(device.config_url).svg_data_uri(scale=4, light="white"),
        "secret": " ".join(wrap(b32encode(device.bin_key).decode(), 4)),
    }
