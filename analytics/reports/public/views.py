"""The public report. It is served with no session, and whoever has the link can read it."""

from dataclasses import asdict

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from analytics.models import Publication
from analytics.reports.public.content import read_report
from analytics.reports.public.sections import make_share_sections, make_table_sections
from surveys.errors import error_response

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Robots-Tag": "noindex",
    "X-Content-Type-Options": "nosniff",
}


def _find_publication(token: str) -> Publication | None:
    return Publication.objects.select_related("survey").filter(token=token).first()


@require_safe
def report_page(request: HttpRequest, token: str) -> HttpResponse:
    if (publication := _find_publication(token)) is None:
        return missing_page(request)
    report, questions = read_report(publication), publication.survey.get_questions()
    context = {
        "report": report,
        "token": token,
        "design": publication.survey.get_design(),
        "has_yes_no": any(not (share.choices or share.method) for share in report.questions),
        "with_methods": [share for share in report.questions if share.method],
        "rests_on_secrets": any(q.mechanism.rests_on_a_secret for q in questions.public),
        "has_choices": any(share.choices for share in report.questions),
        "shares": make_share_sections(report, questions),
        "counts": make_table_sections(report, questions),
    }
    headers = HEADERS if report.ready else {**HEADERS, "Refresh": "2"}
    return HttpResponse(render_to_string("public_report/page.html", context), headers=headers)


@require_safe
def report_json(request: HttpRequest, token: str) -> HttpResponse:
    if (publication := _find_publication(token)) is None:
        return error_response(404, "not_found", "This report was withdrawn, or the link is wrong.")
    return JsonResponse(asdict(read_report(publication)), headers=HEADERS)


@require_safe
def missing_page(request: HttpRequest) -> HttpResponse:
    """Answer a withdrawn link just as a wrong one."""
    return HttpResponse(render_to_string("public_report/missing.html"), status=404, headers=HEADERS)
