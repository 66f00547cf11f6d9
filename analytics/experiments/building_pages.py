"""Choose an experiment's arms and their weights, review a copied arm's text, or end it all."""

from copy import deepcopy
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from analytics.admin.opening import redirect_to_review
from analytics.experiments.building import (
    WantedArm,
    change_experiment,
    compare_with_direct,
    confirm_review,
    create_experiment,
    end_experiment,
)
from analytics.experiments.copies import COPIES, can_copy
from analytics.planning.consent import write_consent_paragraph
from surveys.admin.pages import get_user, redirect_home, render_page, show_faults_in, survey_page
from surveys.authoring.versions import read_version
from surveys.errors import Refused
from surveys.experiments.arms import Arms, list_arms, list_editable_arms, read_arms
from surveys.experiments.checks import REVIEWED_FIELDS, find_mentions_of_chance
from surveys.models import Arm, Role, State, Survey
from surveys.models.experiment import LETTERS, MAX_WEIGHT, Protection
from surveys.translations.choosing import make_language


class ArmRowsForm(forms.Form):
    """A form with a row for each of its `letters`, whose two fields are named after `columns`."""

    letters = LETTERS
    columns: tuple[str, str]

    def list_rows(self) -> list[list[forms.BoundField]]:
        return [[self[f"{name}_{letter}"] for name in self.columns] for letter in self.letters]

    def has_many_arms(self) -> bool:
        """Tell whether a row after the fourth is in use. If none is, the page folds those away."""
        return any(first.value() or second.errors for first, second in self.list_rows()[4:])


class ArmsForm(ArmRowsForm):
    """Each row holds a weight, and either a survey's id or the design for a new copy."""

    columns = ("arm", "weight")
    version = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, survey: Survey, user: User, arms: Arms) -> None:
        super().__init__(data, initial={"version": arms.version}, label_suffix="")
        self.survey = survey
        self.surveys = {str(each.pk): each for each in _list_candidates(survey, user, arms)}
        listed = {
            pk: f"{'This survey' if each == survey else each.title} "
            f"({Protection.find(each).noun}, {each.slug})"
            for pk, each in self.surveys.items()
        }
        choices: dict[str, Any] = {"": "No arm"}
        if can_copy(survey):
            copies = {name: f"A copy with {noun}" for name, noun in COPIES.items()}
            choices["A new copy of this survey"] = copies
        choices["Surveys"] = listed
        present = [(arm.pk, arm.weight) for arm in arms] or [(survey.pk, 1)]
        for letter, (pk, weight) in zip(LETTERS, present + [(0, 1)] * len(LETTERS), strict=False):
            self.fields[f"arm_{letter}"] = forms.ChoiceField(
                label=f"Arm {letter}", choices=choices, required=False, initial=pk or ""
            )
            self.fields[f"weight_{letter}"] = forms.IntegerField(
                label=f"Weight of {letter}",
                min_value=1,
                max_value=MAX_WEIGHT,
                required=False,
                initial=weight,
            )

    def list_wanted(self) -> list[WantedArm]:
        rows = [[self.cleaned_data[field.name] for field in row] for row in self.list_rows()]
        return [
            WantedArm(self.surveys[chosen], weight or 1)
            if chosen in self.surveys
            else WantedArm(self.survey, weight or 1, copy_with=chosen)
            for chosen, weight in rows
            if chosen
        ]


def _list_candidates(survey: Survey, user: User, arms: Arms) -> QuerySet[Survey]:
    """List possible arms. Those with invitations are included, so that an error can explain."""
    surveys = Survey.objects.filter(owner=survey.owner_id, status=survey.status)
    if user.pk != survey.owner_id:
        surveys = surveys.filter(members__user=user, members__role=Role.EDITOR)
    return surveys.filter(Q(arm=None) | Q(pk__in=[arm.pk for arm in arms]))


@survey_page(Role.EDITOR)
@require_POST
def add_direct_arm(request: HttpRequest, survey: Survey) -> HttpResponse:
    if survey.experiment_slug:
        messages.info(request, "This survey is already in an experiment.")
        return redirect("survey:experiment", survey.pk)
    experiment = compare_with_direct(survey, get_user(request))
    messages.success(
        request,
        "This is now an experiment: half get this survey, and half a copy that asks directly.",
    )
    return redirect_to_next_step(read_arms(experiment))


@survey_page(Role.EDITOR)
def arms_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    arms = list_editable_arms(survey, user := get_user(request))
    if survey.state == State.CLOSED or (arms and survey.state != State.DRAFT):
        raise Refused("frozen", f"This survey is {survey.state}, so its arms cannot change.")
    form = ArmsForm(request.POST or None, survey, user, arms)
    if form.is_bound and request.POST.get("version", "") != arms.version:
        messages.error(request, "The arms have changed since you opened this page. Look again.")
        return redirect("survey:arms", survey.pk)
    if form.is_valid():
        with show_faults_in(form):
            if arms:
                change_experiment(experiment := arms.experiment, user, form.list_wanted())
            else:
                experiment = create_experiment(user, form.list_wanted())
            messages.success(request, "The arms are saved.")
            return redirect_to_next_step(read_arms(experiment))
    return render_page(request, survey, "admin/experiment/arms.html", "Arms", form=form)


@survey_page(Role.EDITOR)
def end_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    arms = list_editable_arms(survey, user := get_user(request))
    if arms and request.method != "POST":
        return render_page(request, survey, "admin/experiment/end.html", "End the experiment")
    if arms:
        end_experiment(arms.experiment, user)
        messages.success(request, "The experiment has ended. Its arms are ordinary surveys now.")
    return redirect_home(survey)


def redirect_to_next_step(arms: Arms) -> HttpResponse:
    return redirect_to_review(arms) or redirect("survey:experiment", arms[0].pk)


STALE_TRANSLATION = (
    "You changed the original, so this may still make the old promise. Correct it, or empty it "
    "to show the original instead."
)


class ReviewForm(forms.Form):
    """The form has each of the arm's texts, followed by its translations."""

    def __init__(self, data: Any, survey: Survey) -> None:
        super().__init__(data, label_suffix="")
        self.survey = survey
        for name in REVIEWED_FIELDS:
            if not (getattr(survey, name) or name in ("introduction", "consent")):
                continue
            label = name.replace("_", " ").capitalize()
            self._add_field(name, label, getattr(survey, name))
            for tag in self._list_translations(name):
                language = make_language(survey, tag).english_name
                text = survey.translations[tag][name]
                self._add_field(f"{name}.{tag}", f"{label} in {language}", text)

    def _add_field(self, name: str, label: str, text: str) -> None:
        rows = {"rows": min(12, 3 + text.count("\n") + len(text) // 100)}
        widget = forms.TextInput() if name.startswith("title") else forms.Textarea(rows)
        widget.attrs["dir"] = "auto"
        self.fields[name] = forms.CharField(
            label=label, initial=text, required=name == "title", widget=widget
        )

    def _list_translations(self, name: str) -> list[str]:
        return [tag for tag, each in sorted(self.survey.translations.items()) if each.get(name)]

    def _is_changed(self, name: str) -> bool:
        """Compare a field with the stored text, ignoring the browser's kind of line break."""
        stored = self.fields[name].initial.strip().splitlines()
        return name in self.cleaned_data and self.cleaned_data[name].splitlines() != stored

    def clean(self) -> dict[str, Any]:
        for name in REVIEWED_FIELDS:
            for tag in self._list_translations(name) if name in self.fields else ():
                if self._is_changed(name) and not self._is_changed(f"{name}.{tag}"):
                    self.add_error(f"{name}.{tag}", STALE_TRANSLATION)
        return self.cleaned_data

    def list_changes(self) -> dict[str, Any]:
        changes: dict[str, Any] = {"translations": deepcopy(self.survey.translations)}
        for field in filter(self._is_changed, self.fields):
            name, _, tag = field.partition(".")
            text = self.cleaned_data[field]
            if not tag:
                changes[name] = text
            elif text:
                changes["translations"][tag][name] = text
            else:
                del changes["translations"][tag][name]
        return changes


@survey_page(Role.EDITOR)
def review_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    if not Arm.objects.filter(survey=survey, needs_review=True).exists():
        if request.method == "POST":
            messages.error(request, "This text no longer awaits a review. Change it under Edit.")
        return redirect("survey:experiment", survey.pk)
    form = ReviewForm(request.POST or None, survey)
    if form.is_valid():
        version = request.POST.get("version")
        try:
            confirm_review(survey, get_user(request), form.list_changes(), version)
        except ValidationError as error:
            for name, faults in error.update_error_dict({}).items():
                form.add_error(name if name in form.fields else None, ValidationError(faults))
        except Refused as refusal:
            form.add_error(None, f"{refusal} Save again to keep the text below.")
        else:
            messages.success(request, "This arm's text is reviewed.")
            arms = list_arms(survey)
            if arms and arms.grant(get_user(request), Role.EDITOR):
                return redirect_to_next_step(arms)
            return redirect("survey:experiment", survey.pk)
    return render_page(
        request,
        survey,
        "admin/experiment/review.html",
        "Review",
        form=form,
        version=read_version(survey),
        protection=Protection.find(survey),
        mentions=find_mentions_of_chance(survey),
        explained=[each for each in survey.get_questions() if each.help or each.section],
        consent_paragraph=write_consent_paragraph(survey),
    )
