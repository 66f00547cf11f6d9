"""One's own API tokens. The API has no such routes, so no token can make a stronger one."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from surveys.accounts.credentials import create_token, list_tokens, revoke_token
from surveys.accounts.pages.base import AccountForm, render_account_page
from surveys.accounts.single_sign_on.identities import TOKEN_GRACE, uses_provider
from surveys.admin.pages import get_user


class TokenForm(AccountForm):
    name = forms.CharField(label="What is it for?", max_length=50)
    read_only = forms.BooleanField(label="It may only read", required=False, initial=True)


def tokens_page(request: HttpRequest) -> HttpResponse:
    user, token = get_user(request), None
    form = TokenForm(request)
    if form.is_valid():
        token = create_token(user, **form.cleaned_data)
        form = TokenForm(request, meant_for_it=False)
    context = {
        "form": form,
        "new_token": token,
        "tokens": list_tokens(user),
        "grace": TOKEN_GRACE if uses_provider(user) else None,
    }
    return render_account_page(request, "tokens", "API tokens", **context)


@require_POST
def revoke(request: HttpRequest, prefix: str) -> HttpResponse:
    revoke_token(get_user(request), prefix)
    messages.success(request, "The token is revoked.")
    return redirect("account:tokens")
