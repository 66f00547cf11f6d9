"""Plan how many people an experiment needs and how to split them, with or without a draft."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst

from analytics.admin.planner import PercentField
from analytics.experiments.building import WantedArm, change_experiment
from analytics.experiments.building_pages import ArmRowsForm
from analytics.experiments.planner import USUAL_DESIGNS, forecast_experiment
from analytics.stats.planning import POWER, Asking
from surveys.admin.pages import get_user, render_admin, render_page, show_faults_in, survey_page
from surveys.definition.mechanisms import DIRECT, TWO_COIN
from surveys.definition.questions import MAX_PRIVATE_CHOICES
from surveys.errors import Refused
from surveys.experiments.arms import list_arms, list_editable_arms
from surveys.locks import change_survey
from surveys.models import Arm, State, Survey
from surveys.models.experiment import LETTERS
from surveys.models.survey import MAX_EXPECTED_RESPONSES

TEMPLATE = "admin/experiment/planner.html"


class ArmAssumptionsForm(ArmRowsForm):
    """Each row holds a design and an expected share. Existing `arms` fix the designs."""

    columns = ("design", "share")
    power = PercentField(label="Chance of finding it (power, %)")
    respondents = forms.IntegerField(
        label="People you can ask (optional)",
        required=False,
        min_value=1,
        max_value=MAX_EXPECTED_RESPONSES,
    )
    choices = forms.IntegerField(
        label="The question's number of choices", min_value=2, max_value=MAX_PRIVATE_CHOICES
    )

    def __init__(
        self, query: dict[str, Any], designs: Sequence[Asking], arms: Sequence[Arm]
    ) -> None:
        start: dict[str, Any] = {"power": round(100 * POWER), "choices": 2}
        expected = [arm.survey.expected_responses or 0 for arm in arms]
        if arms and all(expected):
            start["respondents"] = min(sum(expected), MAX_EXPECTED_RESPONSES)
        self.designs = dict(USUAL_DESIGNS)
        usual = {capfirst(design.full_noun): name for name, design in USUAL_DESIGNS.items()}
        for letter, design in zip(LETTERS, designs, strict=False):
            name = usual.get(capfirst(design.full_noun), capfirst(design.full_noun))
            self.designs[name] = design
            lower = design == DIRECT or (DIRECT not in designs and letter != LETTERS[0])
            start |= {f"design_{letter}": name, f"share_{letter}": 20 if lower else 30}
        super().__init__(start | query, initial=start, label_suffix="")
        self.letters = LETTERS[: len(designs)] if arms else LETTERS
        names = {"": "No arm"} | {
            name: capfirst(each.full_noun) for name, each in self.designs.items()
        }
        for letter in self.letters:
            self.fields[f"design_{letter}"] = forms.ChoiceField(
                label=f"Arm {letter}", choices=names, required=False, disabled=bool(arms)
            )
            self.fields[f"share_{letter}"] = PercentField(
                label=f"Share who admit it in {letter} (%)", required=False
            )

    def clean(self) -> dict[str, Any]:
        for design, share in self.list_rows():
            if self.cleaned_data.get(design.name) and self.cleaned_data.get(share.name, 0) is None:
                self.add_error(share.name, "Give the share that you expect in this arm.")
        return self.cleaned_data


def _find_design(survey: Survey) -> Asking:
    """Take the design of the first hidden answer.

    If there is none, an arm counts as direct, and any other draft as having its coins.
    """
    hidden = (question.mechanism for question in survey.get_questions() if question.hides_answer)
    return next(hidden, DIRECT if survey.experiment_slug else survey.get_design())


@admin.site.admin_view
def experiment_planner_page(request: HttpRequest) -> HttpResponse:
    context = _plan(request, [TWO_COIN, DIRECT], [])
    return render_admin(request, TEMPLATE, {"title": "Planner", **context})


@survey_page()
def arm_planner_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    if request.method == "POST":
        _use_split(request, survey)
        messages.success(request, "The weights are saved.")
        return redirect(request.get_full_path())
    arms = list_arms(survey)
    designs = [_find_design(arm.survey) for arm in arms] or [_find_design(survey), DIRECT]
    context = _plan(request, designs, arms)
    context |= {"version": arms.version, "can_use": arms and survey.state == State.DRAFT}
    return render_page(request, survey, TEMPLATE, "Planner", **context)


def _use_split(request: HttpRequest, survey: Survey) -> None:
    user, weights = get_user(request), request.POST.get("weights", "").split()
    with change_survey(survey):
        arms = list_editable_arms(survey, user)
        readable = all(weight.isdecimal() and len(weight) < 10 for weight in weights)
        current = request.POST.get("version") == arms.version and len(weights) == len(arms)
        if not (arms and readable and current):
            raise Refused("stale", "The arms have changed since you opened the planner.")
        wanted = [WantedArm(a.survey, int(w)) for a, w in zip(arms, weights, strict=True)]
        change_experiment(arms.experiment, user, wanted)


def _plan(request: HttpRequest, designs: Sequence[Asking], arms: Sequence[Arm]) -> dict[str, Any]:
    form = ArmAssumptionsForm(request.GET.dict(), designs, arms)
    if form.is_valid():
        with show_faults_in(form):
            return {"form": form, **_forecast(form, [arm.weight for arm in arms])}
    return {"form": form}


def _forecast(form: ArmAssumptionsForm, weights: Sequence[int]) -> dict[str, Any]:
    given = form.cleaned_data
    letters = [letter for letter in form.letters if given[f"design_{letter}"]]
    forecast = forecast_experiment(
        [form.designs[given[f"design_{letter}"]] for letter in letters],
        [given[f"share_{letter}"] for letter in letters],
        weights=weights,
        **{name: given[name] for name in ("respondents", "power", "choices")},
    )
    splits: dict[tuple[int, ...], tuple[str, object]] = {}
    for name, split in ("Best", forecast.best), ("Even", forecast.even), ("Yours", forecast.given):
        if split:
            splits.setdefault(tuple(split.weights), (name, split))
    return {
        "given": given,
        "forecast": forecast,
        "best_sizes": list(zip(letters, forecast.best.arm_sizes, strict=True)),
        "splits": splits.values(),
    }
