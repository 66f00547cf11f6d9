"""The planner, by itself and as a tab of a draft."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.planning.margin_chart import draw_margins
from analytics.planning.method_forecasts import (
    CHANCE_FIELDS,
    LONGEST_CHANCE,
    USUAL_CHANCES,
    find_chances,
    forecast_methods,
)
from analytics.planning.planner import (
    SMALLEST_STEP,
    USUAL_AUDIENCE,
    Assumptions,
    advise_on_holdout,
    could_hold_out,
    forecast_designs,
)
from analytics.planning.question_margins import count_question_margins
from analytics.planning.survey_design import SurveyDesign
from analytics.stats.planning import Asking
from surveys.admin.pages import get_user, render_admin, render_page, show_faults_in, survey_page
from surveys.authoring.editing import edit_survey
from surveys.definition.mechanisms import DIRECT, ItemList
from surveys.definition.questions import MAX_PRIVATE_CHOICES
from surveys.models import Survey
from surveys.models.survey import MAX_EXPECTED_RESPONSES

TEMPLATE = "admin/planner.html"


class PercentField(forms.FloatField):
    def __init__(self, **options: Any) -> None:
        step = 100 * SMALLEST_STEP
        super().__init__(min_value=step, max_value=100 - step, **options)

    def clean(self, value: Any) -> float | None:
        percent = super().clean(value)
        return None if percent is None else percent / 100


class PlannerForm(forms.Form):
    share = PercentField(label="Share that would truly say yes (%)")
    known = forms.ChoiceField(
        label="Start from",
        choices={"respondents": "How many will answer", "margin": "The margin I want"},
    )
    respondents = forms.IntegerField(required=False, min_value=1, max_value=MAX_EXPECTED_RESPONSES)
    margin = PercentField(label="Margin (± points)", required=False)
    other_share = PercentField(label="Share in a second group (%)", required=False)
    group_size = forms.IntegerField(
        label="People in each group",
        required=False,
        min_value=1,
        max_value=MAX_EXPECTED_RESPONSES,
        widget=forms.NumberInput({"placeholder": "half of all"}),
    )
    choices = forms.IntegerField(
        label="Number of choices", min_value=2, max_value=MAX_PRIVATE_CHOICES
    )

    def clean(self) -> dict[str, Any]:
        unused = "respondents" if self.cleaned_data.get("known") == "margin" else "margin"
        self.errors.pop(unused, None)  # The page hides that field, so nobody could fix it.
        self.cleaned_data.pop(unused, None)
        self.cleaned_data.pop("known", None)
        return self.cleaned_data


class ChancesForm(forms.Form):
    """These fields stand further down the page, but are sent with the `PlannerForm`."""

    def __init__(self, data: dict[str, Any]) -> None:
        # A closed part of the page must not stop the form from being sent.
        super().__init__(data, label_suffix="", use_required_attribute=False)
        for name, chance in CHANCE_FIELDS.items():
            label = chance.planner_label
            self.fields[name] = forms.CharField(label=label, max_length=LONGEST_CHANCE)
        self.fields["items"] = forms.IntegerField(
            label="List: other statements",
            min_value=ItemList.fewest_items,
            max_value=ItemList.most_items,
        )
        for field in self.fields.values():
            field.widget = forms.TextInput({"form": "assumptions"})


@admin.site.admin_view
def planner_page(request: HttpRequest) -> HttpResponse:
    return render_admin(request, TEMPLATE, {"title": "Planner", **_plan(request, Survey())})


@survey_page()
def survey_planner_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    if request.method == "POST":
        design, _, respondents = request.POST.get("choice", "").partition(" ")
        changes = {"design": design, "expected_responses": respondents or None}
        edit_survey(survey, get_user(request), changes)
        messages.success(request, "The design and the expected responses are saved.")
        return redirect(request.get_full_path())
    return render_page(request, survey, TEMPLATE, "Planner", **_plan(request, survey))


def _plan(request: HttpRequest, survey: Survey) -> dict[str, Any]:
    start = {"share": 20, "known": "respondents", "margin": 5, "choices": 2}
    start["respondents"] = survey.audience or USUAL_AUDIENCE
    form = PlannerForm(start | request.GET.dict(), label_suffix="")
    if form.is_valid():
        with show_faults_in(form):
            return _forecast(request, survey, form)
    return {"form": form}


def _forecast(request: HttpRequest, survey: Survey, form: PlannerForm) -> dict[str, Any]:
    assumptions, design = Assumptions(**form.cleaned_data), SurveyDesign(survey)
    name, questions = design.usual.name, design.questions
    designs: Mapping[str, Asking] = assumptions.designs
    if own_method := name not in designs:  # No question uses the coins, so none are compared.
        designs = {name: design.usual, DIRECT.name: DIRECT}
    forecasts = forecast_designs(assumptions, designs)
    by_design = {forecast.design: forecast for forecast in forecasts}
    n = by_design[name].respondents
    mixed = any(q.condition for q in questions) or any(
        q.choices or not q.uses_coins for q in questions.outcomes
    )
    holdout = could_hold_out(survey, n)
    return {
        "form": form,
        "assumptions": assumptions,
        "designs": assumptions.designs.values(),
        "forecasts": forecasts,
        "chosen": by_design[name],
        "own_method": own_method,
        "holdout_advice": holdout and advise_on_holdout(n, designs[name], assumptions.share),
        "direct": by_design[DIRECT.name],
        "chart": draw_margins(assumptions.share, designs, forecasts),
        "by_question": mixed and count_question_margins(survey, n),
        **_compare_methods(request, survey, assumptions),
    }


def _compare_methods(
    request: HttpRequest, draft: Survey, assumptions: Assumptions
) -> dict[str, Any]:
    form = ChancesForm(find_chances(draft.get_questions()) | request.GET.dict())
    methods = []
    if form.is_valid():
        with show_faults_in(form):
            methods = forecast_methods(assumptions, form.cleaned_data, draft.get_design())
    changed = form.errors or "methods" in request.GET or form.cleaned_data != USUAL_CHANCES
    wanted = changed or draft.get_questions().with_methods
    return {"chances_form": form, "methods": methods, "methods_open": wanted}
