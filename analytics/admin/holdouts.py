"""Check a finding against the holdout, and end the holdout."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from analytics.analyses.kinds.registry import read_spec
from analytics.analyses.requests import AnalysisResult, read_analysis
from analytics.disclosure.holdout import read_holdout
from analytics.holdouts import checks as holdouts
from analytics.holdouts.findings import Finding
from analytics.models import JobState, Sample
from analytics.presentation.summaries.checks import summarize_check
from surveys.admin.pages import announce_faults, get_user, render_page, survey_page
from surveys.models import Role, Survey


def describe_holdout(survey: Survey) -> dict[str, Any]:
    """Build the page's context for a final survey's holdout and its checks, if it has one."""
    if not survey.holdout:
        return {}
    checks = list(holdouts.list_checks(survey))
    return {
        "holdout": read_holdout(survey),
        "verdicts": [summarize_check(survey, check) for check in checks],
        "checking": any(check.state == JobState.PENDING for check in checks),
    }


def describe_checks(survey: Survey, analysis: AnalysisResult) -> dict[str, Any]:
    """Add one analysis's findings to that context, except those that the plan covers."""
    context = describe_holdout(survey)
    if analysis.sample == Sample.EXPLORATION:
        findings, questions = _index_findings(analysis), survey.get_questions()
        plan = [spec for spec, _ in survey.resolve_plan()]
        context["verdicts"] = [v for v in context["verdicts"] if v.finding.key in findings]
        context["findings"] = [
            (key, finding.describe(questions))
            for key, finding in findings.items()
            if not any(finding.is_covered_by(spec, questions) for spec in plan)
        ]
        context["covered"] = bool(findings) and not context["findings"]
    return context


def _index_findings(analysis: AnalysisResult) -> dict[str, Finding]:
    findings = read_spec(analysis.spec).list_findings(analysis.result) if analysis.result else []
    return {finding.key: finding for finding in findings}


@survey_page()
@require_POST
def check(request: HttpRequest, survey: Survey, number: int) -> HttpResponse:
    findings = _index_findings(read_analysis(survey, get_user(request), number))
    if (key := request.POST.get("finding", "")) not in findings:
        raise Http404("This analysis has no such finding.")
    page = reverse("survey:analysis", args=[survey.pk, number])
    with announce_faults(request):
        holdouts.request_check(survey, get_user(request), findings[key])
        page += "#checks"
    return redirect(page)


@survey_page(Role.OWNER)
def end_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    if request.method == "POST":
        holdouts.end_holdout(survey, get_user(request))
        messages.success(request, "The holdout has ended. New analyses use everyone.")
    elif not read_holdout(survey).ended_at:
        return render_page(request, survey, "admin/analyses/end_holdout.html", "End the holdout")
    return redirect("survey:analyses", survey.pk)
