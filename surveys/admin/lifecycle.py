"""Open, pause, close and copy. The two steps that cannot be undone ask first."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from surveys.admin.pages import get_user, redirect_home, render_page, survey_page
from surveys.editing import copy_survey
from surveys.lifecycle import check_ready, close_survey, open_survey, pause_survey
from surveys.models import Role, State, Survey


@survey_page()
def home(request: HttpRequest, survey: Survey) -> HttpResponse:
    return redirect_home(survey)


@survey_page(Role.EDITOR)
def open_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    if request.method == "POST":
        open_survey(survey, get_user(request))
        messages.success(request, f"The survey is {survey.state}. Share its link.")
    elif survey.state == State.DRAFT:
        check_ready(survey)
        return render_page(request, survey, "admin/survey/open.html", "Open")
    return redirect_home(survey)


@survey_page(Role.EDITOR)
@require_POST
def pause(request: HttpRequest, survey: Survey) -> HttpResponse:
    pause_survey(survey, get_user(request))
    messages.success(request, "The survey is paused. Nobody can answer until you resume it.")
    return redirect_home(survey)


@survey_page(Role.EDITOR)
def close_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    if request.method == "POST":
        close_survey(survey, get_user(request))
    elif survey.state not in (State.DRAFT, State.CLOSED):
        return render_page(request, survey, "admin/survey/close.html", "Close")
    return redirect_home(survey)


@survey_page(post=Role.VIEWER)
@require_POST
def copy(request: HttpRequest, survey: Survey) -> HttpResponse:
    draft = copy_survey(survey, get_user(request))
    messages.success(request, "This is your copy: a new draft with a link of its own.")
    return redirect_home(draft)
