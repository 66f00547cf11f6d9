"""In the field: the page for a shared device, paper forms, and importing what comes back."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from surveys.admin.pages import get_user, render_page, survey_page
from surveys.ballot_box.fieldwork import check_can_go_into_field
from surveys.ballot_box.imports import count_imported
from surveys.common.links import draw_qr_code
from surveys.errors import Refused
from surveys.models import Survey
from surveys.paper.blank_sheets import download_blank_sheet
from surveys.paper.importing import ImportReport, check_takes_imports, import_responses
from surveys.paper.printing import name_equipment, warn_of_unthrowable, write_paper_form
from surveys.translations.choosing import list_languages


@survey_page()
def in_the_field_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    context: dict[str, Any] = {}
    if request.method == "POST":
        try:
            report = _import_file(request, survey)
        except (Refused, ValidationError) as error:
            context["faults"] = error.messages
        else:
            if not report.preview:
                messages.success(request, _announce(report))
                return redirect("survey:field", survey.pk)
            context["report"] = report
    try:
        check_can_go_into_field(survey)
        context |= _describe_ways_in(survey)
        check_takes_imports(survey)
    except Refused as refusal:
        context["refusal"] = str(refusal)
    return render_page(request, survey, "admin/field/page.html", "Paper or offline", **context)


@survey_page()
def paper_form(request: HttpRequest, survey: Survey) -> HttpResponse:
    return HttpResponse(write_paper_form(survey, request.GET.get("lang", "")))


@survey_page()
def blank_sheet(request: HttpRequest, survey: Survey, suffix: str) -> HttpResponse:
    return download_blank_sheet(survey, suffix)


def _import_file(request: HttpRequest, survey: Survey) -> ImportReport:
    """Check the file, or import it. The browser sends it for each step, so nothing stores it."""
    if (file := request.FILES.get("file")) is None:
        raise ValidationError("Choose a CSV or XLSX file.")
    return import_responses(survey, get_user(request), file, preview="import" not in request.POST)


def _announce(report: ImportReport) -> str:
    if not report.new:
        return "Every row of the file is known already, so nothing was added."
    known = f" The file’s other {report.known:,} had known ids." if report.known else ""
    return f"Imported {report.new:,} response{pluralize(report.new)}.{known}"


def _describe_ways_in(survey: Survey) -> dict[str, Any]:
    link = f"{survey.url}field/"
    return {
        "field_link": link,
        "qr_code": draw_qr_code(link),
        "secure": settings.BASE_URL.startswith("https:"),
        "languages": list_languages(survey),
        "no_paper": warn_of_unthrowable(survey),
        "equipment": name_equipment(survey),
        "has_halves": any(question.has_halves for question in survey.get_questions()),
        "has_swaps": any(question.mechanism.swaps_answers for question in survey.get_questions()),
        "imported": count_imported(survey),
    }
