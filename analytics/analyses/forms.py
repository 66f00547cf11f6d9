"""The form that asks for an analysis, or adds one to a plan."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict

from surveys.definition.analyses.spec import MAX_HYPOTHESIS, Spec
from surveys.definition.answer_types import WholeNumber
from surveys.definition.questions import Question
from surveys.models import State, Survey


def list_choices(questions: Iterable[Question]) -> list[tuple[str, str]]:
    return [(question.key, question.text) for question in questions]


class SpecForm(forms.Form):
    """The form of a kind that takes one question. A kind that needs more fields has a subclass."""

    def __init__(
        self, data: QueryDict | None, survey: Survey, kind: type[Spec], outcomes: list[Question]
    ) -> None:
        super().__init__(data, label_suffix="")
        self.survey, self.kind, self.outcomes = survey, kind, outcomes
        self.background = survey.get_questions().grouping
        self.private = [question for question in outcomes if question.private]
        self.add_questions("Private question" if self.private == outcomes else "Question")
        for question in outcomes:
            if field := _build_yes_field(question, survey, kind.by_group):
                field.widget.attrs["data-yes-of"] = question.key
                self.fields[f"yes-{question.key}"] = field
        self.add_own_fields()
        if survey.state == State.DRAFT:
            self.fields["hypothesis"] = forms.CharField(
                label="Hypothesis",
                help_text="What you expect to find, in your own words.",
                max_length=MAX_HYPOTHESIS,
                required=False,
                widget=forms.Textarea({"rows": 2}),
            )

    class Media:
        js = ("admin/analysis_form.js",)

    def add_questions(self, label: str) -> None:
        groups: dict[str, list[tuple[str, str]]] = {"Private": [], "List": [], "Direct": []}
        for question in self.outcomes:
            groups[question.kind.capitalize()].append((question.key, question.text))
        filled = {kind: own for kind, own in groups.items() if own}
        choices: Any = filled if len(filled) > 1 else list_choices(self.outcomes)
        self.fields["question"] = forms.ChoiceField(
            label=label, help_text=self.explain_absent(), choices=choices
        )

    def add_own_fields(self) -> None:
        """Add the fields that follow the questions."""

    def read_own_fields(self, data: dict[str, Any]) -> dict[str, Any]:
        """Turn those fields' cleaned data into fields of the spec."""
        return {name: data.get(name) for name in self.kind.api_fields}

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
        """Check what counts as yes, but only for the questions that were chosen."""
        data = self.cleaned_data
        used = data.get("questions") or [data.get("question")]
        for question in self.outcomes:
            if (name := f"yes-{question.key}") not in self.fields:
                continue
            if question.key not in used:
                self.errors.pop(name, None)
            elif name in self.errors:
                continue
            elif not (yes := data[name]):
                self.add_error(name, "Choose which answers count as yes.")
            elif len(yes) == len(question.answer_type.values) and question.answer_type.exclusive:
                self.add_error(name, "Leave at least one answer to count as no.")
        return data

    def to_json(self) -> dict[str, Any]:
        """Return the spec as the API takes it."""
        data = self.cleaned_data
        item = {name: data.get(name) for name in ("question", "questions", "hypothesis")}
        yes = {q.key: labels for q in self.outcomes if (labels := data.get(f"yes-{q.key}"))}
        item["yes"] = yes.get(data.get("question", ""))
        item["yes_for"] = {key: yes[key] for key in data.get("questions", ()) if key in yes}
        item |= self.read_own_fields(data)
        return {"kind": self.kind.kind, **{name: value for name, value in item.items() if value}}


class NumberRangeWidget(forms.MultiWidget):
    template_name = "admin/analyses/number_range.html"

    def decompress(self, value: Any) -> list[Any]:
        return [None, None]


class NumberRangeField(forms.MultiValueField):
    """Two numbers, which are cleaned to the labels of every number in that range."""

    def __init__(self, numbers: WholeNumber, **options: Any) -> None:
        self.numbers = numbers
        ends = [
            forms.IntegerField(min_value=numbers.min, max_value=numbers.max, required=False)
            for _ in range(2)
        ]
        for end, limit in zip(ends, (numbers.min, numbers.max), strict=True):
            end.widget.attrs["placeholder"] = str(limit)
        widget = NumberRangeWidget({"-from": ends[0].widget, "-to": ends[1].widget})
        super().__init__(ends, widget=widget, require_all_fields=False, **options)

    def compress(self, ends: list[int | None]) -> list[str]:
        if not ends:
            return []
        first, last = ends
        first = self.numbers.min if first is None else first
        last = self.numbers.max if last is None else last
        if first > last:
            raise forms.ValidationError("The first number must not be above the second.")
        return [str(number) for number in range(first, last + 1)]


def _build_yes_field(question: Question, survey: Survey, by_group: bool) -> forms.Field | None:
    """Ask which answers count as yes. The field is optional, as its question may be unused."""
    answer_type = question.answer_type
    counts_only = not survey.policy.list_row_questions([question])
    label = f"Which answers to “{question.text}” count as yes?"
    if not answer_type.takes_yes:
        return None
    if isinstance(answer_type, WholeNumber):
        ranges = f"It is counted in these ranges: {', '.join(answer_type.ranges)}."
        help_text = ranges if counts_only else ""
        return NumberRangeField(answer_type, label=label, help_text=help_text, required=False)
    choices = [(choice, choice) for choice in question.choices]
    options: dict[str, Any] = {"label": label, "choices": choices, "required": False}
    if counts_only and not answer_type.exclusive:  # Totals count each tick alone.
        return forms.TypedChoiceField(
            coerce=lambda tick: [tick], widget=forms.RadioSelect, **options
        )
    field = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple, **options)
    field.initial = list(answer_type.favourable)
    if answer_type.favourable and counts_only and by_group:
        field.choices, field.disabled = [(c, c) for c in answer_type.favourable], True
        field.help_text = (
            "This is asked directly, so by group only its favourable answers can count. A rarer "
            "answer could point to whoever gave it."
        )
    elif not answer_type.exclusive:
        field.help_text = "Whoever ticked any of these counts."
    return field
