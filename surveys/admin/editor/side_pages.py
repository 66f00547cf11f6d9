"""The pages beside the editor: the preview, reworded questions, copies and downloads."""

from collections.abc import Callable

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from surveys.accounts.access import get_survey
from surveys.admin.pages import get_home_url, get_user, redirect_home, render_page, survey_page
from surveys.authoring.editing import copy_survey, start_next_wave, write_definition
from surveys.authoring.importing.sheets import write_questions
from surveys.authoring.rewording import (
    count_unconfirmed,
    decide_rewordings,
    list_rewordings,
    sign_rewordings,
)
from surveys.authoring.spent_covers import warn_of_spent_covers
from surveys.common.downloads import send_file
from surveys.errors import Refused
from surveys.experiments.arms import list_arms
from surveys.models import Role, Survey
from surveys.respond.assets import Document
from surveys.respond.own_coins import render_own_coins
from surveys.respond.pages import render_check, render_notice, render_survey
from surveys.respond.rendering import SurveyPages
from surveys.translations.choosing import choose_language

_PAGES: dict[str, Callable[..., Document]] = {
    "survey": render_survey,
    "own_coins": render_own_coins,
    "check": render_check,
    "notice": render_notice,
}


@survey_page()
def preview(request: HttpRequest, survey: Survey) -> HttpResponse:
    render = _PAGES.get(request.GET.get("page", "survey"))
    if render is None or (render is render_own_coins and survey.get_questions().unthrowable):
        raise Http404("A survey has no such page.")
    language = choose_language(request, survey, request.GET.get("lang", survey.language))
    response = render(SurveyPages(survey, language, preview=True)).serve(request)
    response["Referrer-Policy"] = "no-referrer"
    return response


def ask_before_opening(request: HttpRequest, survey: Survey) -> HttpResponse | None:
    """Lead to any unconfirmed rewordings, since opening freezes the keys that they may change."""
    for each in (survey, *(arm.survey for arm in list_arms(survey))):
        if count_unconfirmed(each, get_user(request)):
            return redirect(f"{reverse('survey:reworded', args=[each.pk])}?opening")
    return None


@survey_page(Role.EDITOR)
def reworded_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    user, form = get_user(request), request.POST
    rewordings = list_rewordings(survey, user)
    onwards = reverse("survey:open", args=[survey.pk]) if "opening" in request.GET else ""
    if request.method == "POST":
        same, different = (
            [name.removeprefix("question.") for name in form if form[name] == answer]
            for answer in ("same", "different")
        )
        try:
            decide_rewordings(survey, user, same, different, form.get("version", ""))
        except Refused as refusal:
            messages.error(request, str(refusal))
            return redirect(request.get_full_path())
        messages.success(request, "Saved.")
    elif rewordings:
        context = {"rewordings": rewordings, "version": sign_rewordings(rewordings)}
        return render_page(request, survey, "admin/survey/reworded.html", "Reworded", **context)
    return redirect(onwards or get_home_url(survey))


@survey_page(post=Role.VIEWER)
def copy_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    user = get_user(request)
    if request.method != "POST":
        once = max((q.design.odds_ratio for q in survey.get_questions().private), default=0)
        odds = once and {"once": once, "twice": once**2}
        return render_page(request, survey, "admin/survey/copy.html", "Copy", odds=odds)
    if "next_wave" in request.POST:
        draft = start_next_wave(get_survey(user, Role.EDITOR, pk=survey.pk), user)
        messages.success(request, f"This is wave {draft.wave}: a new draft with a link of its own.")
        if warning := warn_of_spent_covers(draft):
            messages.warning(request, warning)
        elif draft.get_questions().rests_on_covers:
            messages.info(request, "Its stock unrelated questions now ask about other people.")
    else:
        draft = copy_survey(survey, user)
        messages.success(request, "This is your copy: a new draft with a link of its own.")
    return redirect_home(draft)


@survey_page()
def download_definition(request: HttpRequest, survey: Survey) -> HttpResponse:
    return send_file(write_definition(survey), f"{survey.slug}.json")


@survey_page()
def download_questions(request: HttpRequest, survey: Survey, suffix: str) -> HttpResponse:
    file = write_questions(survey.get_questions(), suffix)
    return send_file(file, f"{survey.slug}-questions.{suffix}")
