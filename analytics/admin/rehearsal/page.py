from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics import rehearsals
from analytics.admin.rehearsal.form import ScenarioForm
from analytics.models import Rehearsal
from analytics.rehearsals.scenario import SKIP_RATES
from analytics.reports.internal.cover import ReportCover
from analytics.reports.internal.source import Everyone, ReportSource
from analytics.reports.internal.whole import write_report
from surveys.admin.pages import get_user, render_page, show_faults_in, survey_page
from surveys.errors import Refused
from surveys.models import Survey


@survey_page()
def rehearsal_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    if "remedy" in request.POST:
        _apply_remedy(request, survey)
        return redirect("survey:rehearsal", survey.pk)
    data = request.POST if request.method == "POST" else None
    form = ScenarioForm(survey, rehearsals.recall_scenario(survey), data)
    if form.is_valid():
        with show_faults_in(form):
            rehearsals.request_rehearsal(survey, form.get_scenario())
            return redirect("survey:rehearsal", survey.pk)
    last = None if form.errors else rehearsals.list_rehearsals(survey).first()
    current = last if last and rehearsals.is_current(last, survey) else None
    return render_page(
        request,
        survey,
        "admin/rehearsal/page.html",
        "Rehearsal",
        form=form,
        rehearsal=current,
        outdated=last and not current,
        **(_describe_result(survey, current) if current else {}),
    )


def _apply_remedy(request: HttpRequest, survey: Survey) -> None:
    seen = rehearsals.list_rehearsals(survey).filter(key=request.POST.get("key", "")).first()
    try:
        done = rehearsals.apply_remedy(survey, get_user(request), seen, request.POST["remedy"])
        messages.success(request, f"The draft is changed: {done.lower()}.")
    except Refused as refusal:
        messages.error(request, str(refusal))


def _describe_result(survey: Survey, rehearsal: Rehearsal) -> dict[str, Any]:
    if not (result := rehearsal.result):
        return {}
    overall, scores, groups = rehearsals.read_simulated_results(rehearsal)
    responses = rehearsal.scenario["responses"]
    source = ReportSource(survey.get_questions(), Everyone(responses, overall, scores), groups)
    return {
        "result": result,
        "tables": list(zip(result["outlook"]["tables"], result["descriptions"], strict=True)),
        "report": write_report(source, ReportCover(f"Simulated: {survey.title}")),
        "responses": responses,
        "skip_rates": SKIP_RATES,
    }
