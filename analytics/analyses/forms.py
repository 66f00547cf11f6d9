"""The form that asks for an analysis, or adds one to a plan."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from analytics.analyses.yes_fields import build_yes_field, name_yes_field, read_yes
from surveys.definition.analyses.spec import (
    MAX_HYPOTHESIS,
    Kind,
)
from surveys.definition.answer_types import WholeNumber
from surveys.definition.questions import DIRECT, LIST, PRIVATE, Question
from surveys.models import State, Survey


def list_choices(questions: Iterable[Question]) -> list[tuple[str, str]]:
    return [(question.key, question.text) for question in questions]


class SpecForm(forms.Form):
    """It asks for one question. A kind that needs more fields has a subclass."""

    def __init__(
        self, data: QueryDict | None, survey: Survey, kind: Kind, outcomes: list[Question]
    ) -> None:
        self.sent = data.dict() if data else {}
        # A button named "instead" shows the form again, unchecked, and keeps what was entered.
        super().__init__(None if "instead" in self.sent else data, label_suffix="")
        self.survey, self.kind, self.outcomes = survey, kind, outcomes
        self.background = survey.get_questions().grouping
        self.private = [question for question in outcomes if question.private]
        self.add_questions("Private question" if self.private == outcomes else "Question")
        for question in outcomes:
            if field := build_yes_field(question, survey, kind.by_group):
                field.widget.attrs["data-yes-of"] = question.key
                self.fields[name_yes_field(question)] = field
        self.add_own_fields()
        if survey.state == State.DRAFT:
            self.fields["hypothesis"] = forms.CharField(
                label="Hypothesis",
                help_text="What you expect to find, in your own words.",
                max_length=MAX_HYPOTHESIS,
                required=False,
                widget=forms.Textarea({"rows": 2}),
            )
        if data and "instead" in self.sent:
            self.initial = {
                name: field.widget.value_from_datadict(data, MultiValueDict(), name)
                for name, field in self.fields.items()
                if not (name.startswith("share_") or field.disabled)
            }

    class Media:
        js = ("admin/analysis_form.js",)

    def add_questions(self, label: str) -> None:
        choices: list[tuple[str, Any]] = list_choices(self.outcomes)
        kinds = [
            kind for kind in (PRIVATE, LIST, DIRECT) if any(q.kind == kind for q in self.outcomes)
        ]
        if len(kinds) > 1:
            choices = [
                (kind.capitalize(), list_choices(q for q in self.outcomes if q.kind == kind))
                for kind in kinds
            ]
        self.fields["question"] = forms.ChoiceField(
            label=label, help_text=self.explain_absent(), choices=choices
        )

    def add_own_fields(self) -> None:
        """Add the fields that follow the questions."""

    def read_own_fields(self, data: dict[str, Any]) -> dict[str, Any]:
        """Turn those fields' cleaned data into fields of the spec."""
        return {}

    def explain_absent(self) -> str:
        """Say why some of the survey's questions are not offered."""
        covered = filter(self.survey.policy.covers, self.survey.get_questions())
        types = {question.answer_type.shape for question in covered}
        if types and self.kind.needs_rows:
            return "Direct questions are not offered: this survey keeps only noisy totals of them."
        if WholeNumber.name in types and self.kind.by_group:
            return "Numbers are not offered: this survey keeps their totals only overall."
        return ""

    def clean(self) -> dict[str, Any]:
        """A script hides the choices that do not fit. Without it, say in words what is wrong."""
        data = self.cleaned_data
        used = data.get("questions") or [data.get("question")]
        for question in self.outcomes:
            if (name := name_yes_field(question)) not in self.fields:
                continue
            if question.key not in used:
                self.errors.pop(name, None)
            elif name in self.errors:
                continue
            elif not (yes := read_yes(question, data)):
                self.add_error(name, "Choose which answers count as yes.")
            elif len(yes) == len(question.answer_type.values) and question.answer_type.exclusive:
                self.add_error(name, "Leave at least one answer to count as no.")
        return data

    def to_json(self) -> dict[str, Any]:
        """Return the spec as the API takes it."""
        data = self.cleaned_data
        item = {name: data.get(name) for name in ("question", "questions", "hypothesis")}
        yes = {q.key: labels for q in self.outcomes if (labels := read_yes(q, data))}
        item["yes"] = yes.get(data.get("question", ""))
        item["yes_for"] = {key: yes[key] for key in data.get("questions", ()) if key in yes}
        item |= self.read_own_fields(data)
        return {"kind": self.kind.name, **{name: value for name, value in item.items() if value}}
