"""Pause, resume and close. Closing cannot be undone, so it asks first."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from surveys.admin.pages import get_user, redirect_home, render_page, survey_page
from surveys.authoring.lifecycle import close_survey, open_survey, pause_survey
from surveys.ballot_box.fieldwork import can_go_into_field
from surveys.models import Role, State, Survey


@survey_page()
def home(request: HttpRequest, survey: Survey) -> HttpResponse:
    return redirect_home(survey)


@survey_page(Role.EDITOR)
@require_POST
def pause(request: HttpRequest, survey: Survey) -> HttpResponse:
    pause_survey(survey, get_user(request))
    messages.success(request, "The survey is paused. Nobody can answer until you resume it.")
    return redirect_home(survey)


@survey_page(Role.EDITOR)
@require_POST
def resume(request: HttpRequest, survey: Survey) -> HttpResponse:
    if survey.state != State.DRAFT:  # Only its checklist opens a draft.
        open_survey(survey, get_user(request))
        messages.success(request, f"The survey is {survey.state} again.")
    return redirect_home(survey)


@survey_page(Role.EDITOR)
def close_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    if request.method == "POST":
        close_survey(survey, get_user(request))
    elif survey.state not in (State.DRAFT, State.CLOSED):
        context = {
            "has_direct": bool(survey.get_questions().direct),
            "can_go_into_field": can_go_into_field(survey),
        }
        return render_page(request, survey, "admin/survey/close.html", "Close", **context)
    return redirect_home(survey)
