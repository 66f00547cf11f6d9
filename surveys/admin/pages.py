"""What every admin page about one survey shares: the access check, the header and the tabs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, cast

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseNotAllowed,
    HttpResponseRedirect,
)
from django.shortcuts import redirect, render
from django.urls import reverse

from surveys.accounts.access import get_survey, has_role
from surveys.authoring.rewording import list_rewordings
from surveys.authoring.waves import list_visible_waves
from surveys.ballot_box.counting import count_received
from surveys.common.links import warn_of_link
from surveys.errors import Refused
from surveys.models import Role, State, Survey

View = Callable[..., HttpResponseBase]


def get_user(request: HttpRequest) -> User:
    return cast(User, request.user)


def survey_page(role: Role = Role.VIEWER, post: Role = Role.EDITOR) -> Callable[[View], View]:
    """Turn `view(request, survey)` into an admin view. A refusal becomes a message."""

    def decorate(view: View) -> View:
        @wraps(view)
        def page(request: HttpRequest, pk: int, **kwargs: Any) -> HttpResponseBase:
            needed = max(role, post, key=Role.values.index) if request.method == "POST" else role
            survey = get_survey(get_user(request), needed, pk=pk)
            try:
                response = view(request, survey, **kwargs)
                # A login that interrupted a button's POST comes back to its address with a GET.
                if not isinstance(response, HttpResponseNotAllowed):
                    return response
            except (Refused, ValidationError) as error:
                messages.error(request, " ".join(error.messages))
            return redirect_home(survey)

        return admin.site.admin_view(page)

    return decorate


@contextmanager
def show_faults_in(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """If the block's operation refuses, add its reasons to the form's errors and carry on."""
    try:
        yield
    except (Refused, ValidationError) as error:
        form.add_error(field, ValidationError(error.messages))


def get_home_url(survey: Survey) -> str:
    if survey.state == State.DRAFT:
        return reverse("admin:surveys_survey_change", args=[survey.pk])
    return reverse(settings.SURVEY_MENU["home"], args=[survey.pk])


def redirect_home(survey: Survey) -> HttpResponseRedirect:
    return redirect(get_home_url(survey))


def describe_survey(request: HttpRequest, survey: Survey) -> dict[str, Any]:
    """Return the context of `admin/survey/header.html`."""
    user = get_user(request)
    return {
        "survey": survey,
        "checklist_url": reverse(settings.SURVEY_MENU["checklist"], args=[survey.pk]),
        "views": _list_links(survey, "views"),
        "tabs": _list_links(survey, "tabs"),
        "received": count_received(survey),
        "waves": list_visible_waves(survey, user),
        "confirmations": [each.confirmed for each in list_rewordings(survey, user)],
        "link_warning": warn_of_link(survey.url),
        "can_edit": has_role(user, survey, Role.EDITOR),
        "is_owner": has_role(user, survey, Role.OWNER),
    }


def _list_links(survey: Survey, part: str) -> list[tuple[str, str]]:
    return [
        (label, reverse(name, args=[survey.pk]))
        for label, name, is_shown in settings.SURVEY_MENU[part]
        if is_shown(survey)
    ]


def render_page(
    request: HttpRequest, survey: Survey, template: str, title: str, **context: Any
) -> HttpResponse:
    """Render a template that extends `admin/survey/base.html`."""
    shared = {
        **admin.site.each_context(request),
        **describe_survey(request, survey),
        "opts": Survey._meta,
        "original": survey,
        "title": title,
    }
    return render(request, template, shared | context)
