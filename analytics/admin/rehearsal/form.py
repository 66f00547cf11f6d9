"""What an owner expects: the responses, a share, and any headcounts."""

from collections.abc import Iterator
from typing import Any
from zlib import crc32

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from analytics.admin.planner import PercentField
from analytics.rehearsals.scenario import DEFAULT_SHARE, MAX_RESPONSES, Scenario, find_fault
from surveys.definition.questions import Question
from surveys.models import Survey

_PREFIX = "headcount-"


def _name_field(by: Question, choice: str) -> str:
    """By its label, so that a form from before an edit cannot give a count to another choice."""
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
        """Each background question, with any fault and its fields."""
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
