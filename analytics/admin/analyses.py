"""The Analyses tab: the plan until a survey is final, then its analyses."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from analytics.admin.holdouts import describe_checks, describe_holdout
from analytics.analyses import requests as analyses
from analytics.analyses.kinds.registry import KINDS
from analytics.analyses.summary import WORKING, summarize_analysis
from analytics.planning.planner import advise_on_holdout, could_hold_out
from analytics.planning.survey_design import SurveyDesign
from surveys.admin.pages import get_user, render_page, show_faults_in, survey_page
from surveys.authoring.editing import edit_survey
from surveys.authoring.plans import add_to_plan, get_registration, list_plan, remove_from_plan
from surveys.common.downloads import send_file
from surveys.models import Role, State, Survey


@survey_page()
def analyses_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    kinds = [kind for kind in KINDS.values() if kind.is_offered(survey, get_user(request))]
    if not survey.final:
        return render_page(
            request,
            survey,
            "admin/analyses/plan.html",
            "Analyses",
            kinds=kinds,
            plan=list_plan(survey),
            holdout_advice=advise_on_holdout(survey.audience, SurveyDesign(survey).usual),
            offer_holdout=could_hold_out(survey, survey.audience),
        )
    stored = list(analyses.list_analyses(survey).defer("result"))
    outlines = analyses.outline_analyses(survey, get_user(request), stored)
    headlines = [
        (outline, outline.error or analysis.headline or WORKING)
        for outline, analysis in zip(outlines, stored, strict=True)
    ]
    return render_page(
        request,
        survey,
        "admin/analyses/list.html",
        "Analyses",
        kinds=kinds,
        analyses=headlines,
        pending=any(sentence == WORKING for _, sentence in headlines),
        **describe_holdout(survey),
    )


@survey_page(Role.EDITOR)
def new_analysis_page(request: HttpRequest, survey: Survey, kind: str) -> HttpResponse:
    if not (chosen := KINDS.get(kind)):
        raise Http404
    if not chosen.overall:
        survey.check_unexpired("new analysis of this kind")
    if not chosen.is_offered(survey, get_user(request)) or not (
        survey.final or survey.state == State.DRAFT
    ):
        messages.error(request, "That analysis cannot be added to this survey now.")
        return redirect("survey:analyses", survey.pk)
    data = request.POST if request.method == "POST" else None
    form = chosen.form(data, survey, chosen, chosen.list_outcomes(survey, get_user(request)))
    if form.is_valid():
        with show_faults_in(form):
            if not survey.final:
                add_to_plan(survey, get_user(request), form.to_json())
                return redirect("survey:analyses", survey.pk)
            analysis = analyses.request_analysis(survey, get_user(request), form.to_json())
            return redirect("survey:analysis", survey.pk, analysis.pk)
    return render_page(request, survey, "admin/analyses/new.html", "Analyses", form=form)


@survey_page()
def analysis_page(request: HttpRequest, survey: Survey, number: int) -> HttpResponse:
    analysis = analyses.read_analysis(survey, get_user(request), number)
    summary = summarize_analysis(survey, analysis)
    return render_page(
        request,
        survey,
        "admin/analyses/analysis.html",
        "Analyses",
        analysis=analysis,
        summary=summary,
        **describe_checks(survey, analysis),
    )


@survey_page()
@require_POST
def retry(request: HttpRequest, survey: Survey, number: int) -> HttpResponse:
    spec = analyses.get_analysis(survey, number).spec
    analysis = analyses.request_analysis(survey, get_user(request), spec)
    return redirect("survey:analysis", survey.pk, analysis.pk)


@survey_page(Role.EDITOR)
def delete(request: HttpRequest, survey: Survey, number: int) -> HttpResponse:
    if request.method != "POST":
        context = {"analysis": analyses.read_analysis(survey, get_user(request), number)}
        return render_page(request, survey, "admin/analyses/delete.html", "Analyses", **context)
    # A second tab may have deleted it already.
    if analyses.list_analyses(survey).filter(pk=number).exists():
        analyses.delete_analysis(survey, get_user(request), number)
    messages.success(request, "Deleted. Its tests still count when the others are adjusted.")
    return redirect("survey:analyses", survey.pk)


@survey_page()
@require_POST
def remove(request: HttpRequest, survey: Survey, number: int, total: int) -> HttpResponse:
    remove_from_plan(survey, get_user(request), number, total)
    return redirect("survey:analyses", survey.pk)


@survey_page()
@require_POST
def choose_holdout(request: HttpRequest, survey: Survey) -> HttpResponse:
    edit_survey(survey, get_user(request), {"holdout": "holdout" in request.POST})
    return redirect("survey:analyses", survey.pk)


@survey_page()
def download_registration(request: HttpRequest, survey: Survey) -> HttpResponse:
    return send_file(get_registration(survey).document, "registration.json")
