"""What every admin page about one survey shares: the access check, the header and the tabs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, cast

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
from surveys.common.languages import BUILT_IN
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
            with announce_faults(request):
                response = view(request, survey, **kwargs)
                # A login that interrupted a button's POST comes back to its address with a GET.
                if not isinstance(response, HttpResponseNotAllowed):
                    return response
            return redirect_home(survey)

        return admin.site.admin_view(page)

    return decorate


@contextmanager
def announce_faults(request: HttpRequest) -> Iterator[None]:
    """If the block's operation refuses, show its reasons on the next page and carry on."""
    try:
        yield
    except (Refused, ValidationError) as error:
        messages.error(request, " ".join(error.messages))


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
    return reverse("survey:results", args=[survey.pk])


def redirect_home(survey: Survey) -> HttpResponseRedirect:
    return redirect(get_home_url(survey))


def describe_survey(request: HttpRequest, survey: Survey) -> dict[str, Any]:
    """Return the context of `admin/survey/header.html`."""
    user = get_user(request)
    return {
        "survey": survey,
        "checklist_url": reverse("survey:open", args=[survey.pk]),
        "tabs": _list_tabs(survey),
        "received": count_received(survey),
        "waves": list_visible_waves(survey, user),
        "confirmations": [each.confirmed for each in list_rewordings(survey, user)],
        "link_warning": warn_of_link(survey.url),
        "can_edit": has_role(user, survey, Role.EDITOR),
        "is_owner": has_role(user, survey, Role.OWNER),
    }


def _list_tabs(survey: Survey) -> list[tuple[str, str]]:
    """List the label and address of each tab that this survey shows."""
    draft = survey.state == State.DRAFT
    tabs = [
        ("Edit", "admin:surveys_survey_change", True),
        ("Languages", "survey:languages", survey.translations or survey.language not in BUILT_IN),
        ("Planner", "survey:planner", draft),
        ("Invitations", "survey:invitations", survey.access == Survey.Access.INVITATION),
        ("Results", "survey:results", True),
        ("Internal report", "survey:groups", survey.final),
        ("Experiment", "survey:experiment", survey.experiment_slug),
        ("Analyses", "survey:analyses", True),
        ("Export", "survey:export", not draft),
        ("Share", "survey:share", survey.state == State.CLOSED),
        ("Methods", "survey:methods", True),
        ("Team", "survey:team", True),
    ]
    return [(label, reverse(name, args=[survey.pk])) for label, name, shown in tabs if shown]


def render_admin(
    request: HttpRequest, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    """Render any page with the admin's styles, colours and menus."""
    return render(request, template, admin.site.each_context(request) | context, status=status)


def render_page(
    request: HttpRequest, survey: Survey, template: str, title: str, **context: Any
) -> HttpResponse:
    """Render a template that extends `admin/survey/base.html`."""
    heading = {"opts": Survey._meta, "original": survey, "title": title}
    return render_admin(request, template, describe_survey(request, survey) | heading | context)
