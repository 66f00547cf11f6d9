"""A link's page and its JSON: the internal report, less all that its readers may not see.

Both are served with no session, and record nothing.
"""

from dataclasses import asdict
from itertools import takewhile

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from analytics.models import ReportLink
from analytics.reports.internal.group_page import GroupPage, read_group_page
from analytics.reports.internal.whole import Report, read_report
from analytics.reports.public.views import HEADERS, missing_page
from surveys.authoring.waves import list_waves
from surveys.errors import Refused, error_response
from surveys.models import Survey

NOTICE = (
    "This page is for staff. Whoever has its link can read it, so do not post it in public. It is "
    "not the public report, so that report's limits on what may be published do not cover it. "
    "Numbers of people are given only in bands."
)


def read_content(link: ReportLink) -> Report | GroupPage:
    waves = list_shareable_waves(link.survey)
    if link.by:
        return read_group_page(link.survey, waves, link.by, link.group, banded=True)
    return read_report(link.survey, waves, banded=True)


def list_shareable_waves(survey: Survey) -> list[Survey]:
    """List the waves just before this one to which its owner could make links too, oldest first.

    A change or a trend gives an earlier wave's figures away as surely as its own report would.
    """

    def is_shareable(wave: Survey) -> bool:
        return wave.final and wave.tells_of_sharing and wave.owner_id == survey.owner_id

    waves = list_waves(survey)
    return list(takewhile(is_shareable, reversed(waves[: waves.index(survey)])))[::-1]


def _find_link(token: str) -> ReportLink | None:
    return ReportLink.objects.select_related("survey").filter(token=token).first()


@require_safe
def link_page(request: HttpRequest, token: str) -> HttpResponse:
    if (link := _find_link(token)) is None:
        return missing_page(request)
    try:
        context = {"page" if link.by else "report": read_content(link), "notice": NOTICE}
    except Refused:
        return HttpResponse(render_to_string("report/not_ready.html"), status=503, headers=HEADERS)
    return HttpResponse(render_to_string("report/link.html", context), headers=HEADERS)


@require_safe
def link_json(request: HttpRequest, token: str) -> HttpResponse:
    if (link := _find_link(token)) is None:
        return error_response(404, "not_found", "This link has been ended, or is wrong.")
    try:
        return JsonResponse({"notice": NOTICE, **asdict(read_content(link))}, headers=HEADERS)
    except Refused:
        return error_response(503, "not_ready", "The figures are still being worked out.", 60)
