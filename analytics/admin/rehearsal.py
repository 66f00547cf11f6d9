"""The page on which an owner rehearses a draft."""

from collections.abc import Iterator
from typing import Any
from zlib import crc32

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from analytics.admin.planner import PercentField
from analytics.models import Rehearsal
from analytics.rehearsals import requests as rehearsals
from analytics.rehearsals.scenario import (
    DEFAULT_SHARE,
    MAX_RESPONSES,
    SKIP_RATES,
    Scenario,
    find_fault,
)
from analytics.reports.internal.cover import ReportCover
from analytics.reports.internal.source import Everyone, ReportSource
from analytics.reports.internal.whole import write_report
from surveys.admin.pages import announce_faults, get_user, render_page, show_faults_in, survey_page
from surveys.definition.questions import Question
from surveys.models import Survey

_PREFIX = "headcount-"


def _name_field(by: Question, choice: str) -> str:
    """Name a field by its choice's label, so that an old form cannot fill another choice."""
    return f"{_PREFIX}{by.key}-{crc32(choice.encode()):x}"


class ScenarioForm(forms.Form):
    responses = forms.IntegerField(
        label="Responses you expect", min_value=1, max_value=MAX_RESPONSES
    )
    share = PercentField(label="Share who would truly say yes (%)")

    def __init__(self, survey: Survey, start: Scenario | None, data: QueryDict | None) -> None:
        share = round(100 * (start.share if start else DEFAULT_SHARE), 6)
        initial = {"responses": start and start.responses, "share": f"{share:g}"}
        super().__init__(data, initial=initial, label_suffix="")
        self.questions = survey.get_questions().background
        self.faults: dict[str, str] = {}
        for by in self.questions:
            known = start.groups.get(by.key, {}) if start else {}
            for choice in by.choices:
                self.fields[_name_field(by, choice)] = forms.IntegerField(
                    label=choice, required=False, initial=known.get(choice)
                )

    def list_headcounts(self) -> Iterator[tuple[Question, str, list[forms.BoundField]]]:
        """Yield each background question, with any fault and its fields."""
        for by in self.questions:
            fields = [self[_name_field(by, choice)] for choice in by.choices]
            yield by, self.faults.get(by.key, ""), fields

    def clean(self) -> dict[str, Any]:
        typed = {name for name in self.data if name.startswith(_PREFIX) and self.data[name]}
        if not typed <= self.fields.keys():
            raise ValidationError("The choices have changed meanwhile. Check the headcounts.")
        responses = self.cleaned_data.get("responses", 0)
        for by in self.questions:
            readable = not any(_name_field(by, choice) in self.errors for choice in by.choices)
            counts = self._read_counts(by)
            if readable and counts and (fault := find_fault(by, counts, responses)):
                self.faults[by.key] = fault
        if self.faults:
            raise ValidationError("Some headcounts need mending. They are marked below.")
        return self.cleaned_data

    def _read_counts(self, by: Question) -> dict[str, int]:
        counts = {choice: self.cleaned_data.get(_name_field(by, choice)) for choice in by.choices}
        return {choice: count for choice, count in counts.items() if count is not None}

    def get_scenario(self) -> Scenario:
        groups = {by.key: counts for by in self.questions if (counts := self._read_counts(by))}
        return Scenario(self.cleaned_data["responses"], self.cleaned_data["share"], groups)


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
    with announce_faults(request):
        done = rehearsals.apply_remedy(survey, get_user(request), seen, request.POST["remedy"])
        messages.success(request, f"The draft is changed: {done.lower()}.")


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
