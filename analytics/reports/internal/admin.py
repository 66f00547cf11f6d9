"""The report, with the form for its commentary, and each group's page."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.models.reports import MAX_COMMENTARY
from analytics.reports.internal.group_page import read_group_page
from analytics.reports.internal.whole import (
    name_version,
    read_commentary,
    read_report,
    save_commentary,
)
from analytics.results.changes import list_earlier_waves
from analytics.results.groups import are_groups_ready
from surveys.admin.pages import get_user, render_page, show_faults_in, survey_page
from surveys.models import Survey


class CommentaryField(forms.CharField):
    def to_python(self, value: object) -> str:
        """Shorten line breaks, which a browser counts as one character but sends as two."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class CommentaryForm(forms.Form):
    text = CommentaryField(
        label="What do you make of the results, and what will you do?",
        help_text=f"Plain text of up to {MAX_COMMENTARY:,} characters. It appears on the report's "
        "first page, and on no group's page.",
        required=False,
        max_length=MAX_COMMENTARY,
        widget=forms.Textarea({"rows": 6, "dir": "auto"}),
    )


@survey_page()
def report_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    user, ready = get_user(request), are_groups_ready(survey)
    data, version = request.POST or None, request.POST.get("version")
    form = CommentaryForm(data, initial={"text": read_commentary(survey)}, label_suffix="")
    if form.is_valid():
        with show_faults_in(form, "text"):
            save_commentary(survey, user, form.cleaned_data["text"], version or "")
            messages.success(request, "The commentary is saved.")
            return redirect("survey:groups", survey.pk)
        version = None  # The writer has now been told of the change, so saving again replaces it.
    return render_page(
        request,
        survey,
        "admin/report/whole.html",
        "Internal report",
        report=read_report(survey, list_earlier_waves(survey, user)) if ready else None,
        form=form,
        version=version or name_version(form.initial["text"]),
    )


@survey_page()
def group_page(request: HttpRequest, survey: Survey, by: str, place: int) -> HttpResponse:
    if not are_groups_ready(survey):
        return redirect("survey:groups", survey.pk)
    page = read_group_page(survey, list_earlier_waves(survey, get_user(request)), by, place)
    template = "admin/report/group.html"
    return render_page(request, survey, template, page.name, page=page, tab="Internal report")
