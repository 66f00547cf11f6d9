"""The form that asks for a regression."""

from collections.abc import Sequence
from typing import Any

from django import forms

from analytics.analyses.forms import SpecForm, list_choices
from analytics.results.scores import list_scores
from surveys.definition.analyses.predictors import SQUARED, list_levels
from surveys.definition.answer_types import Scale, WholeNumber
from surveys.definition.questions import MAX_BACKGROUND, Question
from surveys.models import Survey

NUMBER, CURVE = "number", "curve"
_AS_NUMBER = [(NUMBER, "A number"), (CURVE, "A number and its square, for a curve")]


def list_plain_predictors(survey: Survey) -> list[Question]:
    direct = [q for q in survey.policy.list_row_questions(survey.get_questions()) if q.direct]
    return [*survey.get_questions().grouping, *direct]


class RegressionForm(SpecForm):
    """A script shows each menu marked `data-for` only while that predictor is ticked."""

    def add_own_fields(self) -> None:
        predictors = list_plain_predictors(self.survey)
        self.scales = {q.key for q in predictors if isinstance(q.answer_type, Scale)}
        keys = {question.key for question in self.survey.get_questions()}
        scores = [name for name in list_scores(predictors) if name not in keys]
        only_background = all(question.forms_groups for question in predictors)
        self.fields["by"] = forms.MultipleChoiceField(
            label="Background questions" if only_background else "Predictors",
            choices=[*list_choices(predictors), *((name, f"Score: {name}") for name in scores)],
            initial=[question.key for question in self.background],
            widget=forms.CheckboxSelectMultiple,
        )
        self.shapes: dict[str, str] = {}
        for question in predictors:
            key, text = question.key, f"“{question.text}”"
            if key in self.scales:
                self._add_shape(f"shape_{key}", key, text, [("", "Separate choices"), *_AS_NUMBER])
            elif isinstance(question.answer_type, WholeNumber):
                self._add_shape(f"shape_{key}", key, text, _AS_NUMBER)
            if levels := list_levels(question):
                choices = [(level, level) for level in levels]
                self._add_menu(f"reference_{key}", key, f"For {text}, compare with", choices)
        for number, name in enumerate(scores):
            self._add_shape(f"score_shape_{number}", name, f"the score “{name}”", _AS_NUMBER)
        self._add_private_predictor()

    def _add_shape(self, field: str, name: str, text: str, shapes: Sequence[Any]) -> None:
        self.shapes[name] = field
        self._add_menu(field, name, f"Use {text} as", shapes)

    def _add_menu(self, field: str, name: str, label: str, choices: Sequence[Any]) -> None:
        widget = forms.Select({"data-for": name})
        self.fields[field] = forms.ChoiceField(
            label=label, choices=choices, required=False, widget=widget
        )

    def _add_private_predictor(self) -> None:
        traits = [q for q in self.outcomes if q.is_private_yes_no]
        if traits and (direct := [question.key for question in self.outcomes if question.direct]):
            self.fields["by"].required = False
            self.fields["private"] = forms.ChoiceField(
                label="A private answer as a predictor",
                help_text="For a direct question. The model allows for chance, and guesses "
                "nobody's true answer.",
                choices=[("", "None"), *list_choices(traits)],
                required=False,
                widget=forms.Select({"data-outcomes": " ".join(direct)}),
            )

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if "by" in data and not 1 <= len(by := self.read_own_fields(data)["by"]) <= MAX_BACKGROUND:
            squares = " A square counts as one." * (len(by) > len(data["by"]))
            too_many = f"Choose at most {MAX_BACKGROUND}.{squares}"
            self.add_error("by", too_many if by else "Choose at least one predictor.")
        return data

    def read_own_fields(self, data: dict[str, Any]) -> dict[str, Any]:
        shapes = {name: data.get(self.shapes.get(name, "")) for name in data["by"]}
        squares = [name + SQUARED for name, shape in shapes.items() if shape == CURVE]
        references = {key: data.get(f"reference_{key}") for key in shapes if not shapes[key]}
        return {
            "by": [*shapes, *squares, *filter(None, [data.get("private")])],
            "numeric": [key for key, shape in shapes.items() if shape and key in self.scales],
            "reference": {key: choice for key, choice in references.items() if choice},
        }
