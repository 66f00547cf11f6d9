"""The Export tab, and its downloads under the names that they have in the API."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import path

from analytics.analyses.requests import list_analyses, outline_analyses
from analytics.exports.files import EXPORTS, Export
from analytics.exports.rows import outline_rows
from analytics.models import JobState
from surveys.admin.pages import get_user, render_page, survey_page
from surveys.models import Survey


@survey_page()
def export_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    analyses = outline_analyses(survey, get_user(request), list_analyses(survey).defer("result"))
    in_rows = survey.policy.list_row_questions(survey.get_questions())
    has_rows = survey.final and survey.policy.keeps_rows and not survey.expired
    rows = outline_rows(survey) if has_rows else None
    return render_page(
        request,
        survey,
        "admin/survey/export.html",
        "Export",
        has_choices=any(q.answer_type.takes_yes for q in survey.get_questions().outcomes),
        has_scores=any(question.score for question in survey.get_questions()),
        has_columns=bool(in_rows),
        leaves_out_direct=in_rows != survey.get_questions(),
        rows=rows,
        counting=has_rows and not rows,
        analyses=[analysis for analysis in analyses if analysis.state == JobState.DONE],
    )


@survey_page()
def download(
    request: HttpRequest, survey: Survey, export: Export, **route: Any
) -> HttpResponseBase:
    return export.send(survey, get_user(request), **route)


DOWNLOAD_ROUTES = [path(f"export/{each.route}", download, {"export": each}) for each in EXPORTS]
