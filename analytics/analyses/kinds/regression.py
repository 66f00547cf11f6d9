"""A logistic regression of one true answer on other answers, scores and their squares."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import Any, ClassVar, Self

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from msgspec import convert

from analytics.analyses.computation import Computation, Stored
from analytics.analyses.forms import SpecForm, list_choices
from analytics.analyses.kinds.base import AnalysisSpec, Words
from analytics.analyses.predictors import Predictor, list_predictors
from analytics.disclosure.rows import Answers
from analytics.presentation.summaries.parts import Summary
from analytics.presentation.summaries.regression import summarize_regression
from analytics.results.scores import list_scores
from analytics.stats.results import JointRegression, ListRegression, Regression
from surveys.common.serializers import BoundedListField
from surveys.definition.analyses.schema import make_name_field
from surveys.definition.analyses.spec import (
    SQUARED,
    check_choices,
    find_questions,
    find_sources,
)
from surveys.definition.gates import find_gates
from surveys.definition.questions import BACKGROUND, DIRECT, MAX_BACKGROUND, PRIVATE, Question
from surveys.errors import Refused
from surveys.models import Survey

NUMBER, CURVE = "number", "curve"
_AS_NUMBER = [(NUMBER, "A number"), (CURVE, "A number and its square, for a curve")]


def _list_plain_predictors(survey: Survey) -> list[Question]:
    direct = [q for q in survey.policy.list_row_questions(survey.get_questions()) if q.direct]
    return [*survey.get_questions().grouping, *direct]


def _may_be_numeric(question: Question) -> bool:
    """Say whether the answers can count either as categories or as numbers, as a scale's can."""
    return question.answer_type.has_mean and bool(question.answer_type.levels)


class RegressionForm(SpecForm):
    """A script shows each menu marked `data-for` only while that predictor is ticked."""

    def add_own_fields(self) -> None:
        predictors = _list_plain_predictors(self.survey)
        self.scales = {q.key for q in predictors if _may_be_numeric(q)}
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
            elif question.answer_type.has_mean:
                self._add_shape(f"shape_{key}", key, text, _AS_NUMBER)
            if levels := question.answer_type.levels:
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
            squares = " A square counts as one." if len(by) > len(data["by"]) else ""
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


@dataclass(frozen=True)
class RegressionSpec(AnalysisSpec):
    """`by` names any predictors, and `numeric` the scales among them that count as numbers."""

    numeric: Sequence[str] = ()

    kind, label = "regression", "Regression"
    purpose = "What goes with an answer, other things being equal?"
    needs, allows = ("question", "by"), ("reference", "yes")
    api_fields: ClassVar = {
        "numeric": BoundedListField(
            child=make_name_field(),
            max_length=MAX_BACKGROUND,
            required=False,
            help_text="For a regression: the scales in `by` that count as numbers.",
        )
    }
    most_by = MAX_BACKGROUND
    needs_rows = "regression"
    form = RegressionForm

    def resolve(self, questions: Sequence[Question]) -> Self:
        outcome = self.find_outcome(questions)
        places = {name: _place_predictor(name, self.question, questions) for name in self.by}
        numeric = _check_numeric(self, questions)
        for key in self.reference:
            plain = [q for q in questions if q.key == key and not q.private and key not in numeric]
            if not any(q.answer_type.levels for q in plain):
                raise ValidationError(f"{key!r} has no one choice to compare with.")
        check_choices(questions, self.reference.items(), (BACKGROUND, DIRECT))
        by = sorted(self.by, key=places.__getitem__)
        spec = replace(self, by=by, numeric=numeric, yes=list(outcome.yes))
        _check_predictors(spec.list_predictors(questions), outcome.question)
        _check_asked_together([self.question, *by], questions)
        return spec

    def list_predictors(self, questions: Sequence[Question]) -> list[Predictor]:
        return list(list_predictors(questions, self.by, self.numeric))

    def name_one_by(self, questions: Sequence[Question], name: str) -> str:
        plain, own = find_sources(questions, name)
        is_score = own and own[0].key != plain
        text = f"the score “{plain}”" if is_score else super().name_one_by(questions, plain)
        if name != plain:
            return f"{text} squared"
        return f"{text} as a number" if plain in self.numeric else text

    def describe(self, questions: Sequence[Question]) -> str:
        return f"Regression of {self.name_subject(questions)} on {self.name_by(questions)}"

    @classmethod
    def is_offered(cls, survey: Survey, user: User) -> bool:
        has_predictor = bool(_list_plain_predictors(survey)) and len(survey.get_questions()) > 1
        return has_predictor and super().is_offered(survey, user)

    def compute(self, work: Computation) -> Stored:
        answers = work.select_answers(self.needs_rows).merge()
        try:
            result = asdict(self._fit(work, answers))
        except ValueError as error:  # The model has too many columns.
            raise Refused("too_large", str(error)) from None
        model = [self.by, ["numeric", *self.numeric]] if self.numeric else [self.by]
        for effect in result["effects"]:
            work.enter_test(effect, "effect", effect["name"], *model)
        return result | {"not_shown": answers.not_shown}

    def _fit(self, work: Computation, answers: Answers) -> Regression:
        from analytics.analyses.samples import read_rows
        from analytics.stats.regression.models import Randomized, fit_joint_regression, regress

        *_, last = predictors = self.list_predictors(work.survey.get_questions())
        plain = [predictor for predictor in predictors if not predictor.private]
        covariates = [each.read(answers, self.reference.get(each.name)) for each in plain]
        if last.private:
            design = last.sources[0].question.design
            private = Randomized(last.name, answers.get_column(last.name), design)
            return fit_joint_regression(answers.reports, covariates, private, answers.counts)
        return regress(read_rows(work.outcome, answers), covariates)

    def summarize(self, survey: Survey, result: Stored, words: Words) -> Summary:
        predictors, fit = self.list_predictors(survey.get_questions()), read_fit(result)
        texts = {p.term: f"{p.text}, squared" if p.squared else p.text for p in predictors}
        summary = summarize_regression(fit, words[self.question], texts)
        numbers = dict.fromkeys(line for each in predictors for line in each.explain_numbers())
        return replace(summary, details=[*summary.details, *numbers]) if fit.terms else summary


def read_fit(result: Stored) -> Regression:
    if "control_terms" in result:
        return convert(result, ListRegression)
    return convert(result, JointRegression if "predictor_terms" in result else Regression)


def _place_predictor(
    name: str, outcome: str, questions: Sequence[Question]
) -> tuple[bool, int, str]:
    """Check one name in `by`, and give its place: the survey's order, with a private one last."""
    plain, own = find_sources(questions, name)
    if not own or own[0].key == plain:
        find_questions(questions, [plain], BACKGROUND, DIRECT, PRIVATE)
    elif not own[0].direct:
        raise ValidationError(
            f"The score {plain!r} is of private questions, so no person's own score is known."
        )
    if outcome in (question.key for question in own):
        part = "" if plain == outcome else f", and it is part of the score {plain!r}"
        raise ValidationError(f"The question {outcome!r} cannot predict itself{part}.")
    return own[0].private, questions.index(own[0]), name


def _check_numeric(spec: RegressionSpec, questions: Sequence[Question]) -> list[str]:
    """Return the scales in `numeric`. A whole number counts as a number without being named."""
    named = {find_sources(questions, name)[0] for name in spec.by}
    if stray := [key for key in spec.numeric if key not in named]:
        raise ValidationError(f"{stray[0]!r} is in 'numeric', so it must be in 'by' too.")
    scales = [q.key for q in questions if _may_be_numeric(q) and q.direct]
    others = [name for name in spec.numeric if name not in scales]
    for predictor in list_predictors(questions, others, ()):
        if predictor.levels:
            key = predictor.sources[0].question.key
            raise ValidationError(f"{key!r} is no direct scale, so it cannot count as a number.")
    return [key for key in scales if key in spec.numeric]


def _check_predictors(predictors: Sequence[Predictor], outcome: Question) -> None:
    for predictor in predictors:
        question = predictor.sources[0].question
        if predictor.private and not question.is_private_yes_no:
            raise ValidationError(
                f"{question.key!r} is a private question with choices. A private predictor must be "
                "a yes/no question."
            )
        if predictor.squared and predictor.levels:
            hint = " Name it in 'numeric' to make it one." if _may_be_numeric(question) else ""
            raise ValidationError(f"{question.key!r} is not a number, so it has no square.{hint}")
    private = [predictor.name for predictor in predictors if predictor.private]
    if len(private) > 1:
        raise ValidationError(
            f"A regression takes one private predictor, not both {private[0]!r} and {private[1]!r}."
        )
    if private and not outcome.direct:
        hint = " To see how two private answers go together, ask for their associations."
        raise ValidationError(
            f"{private[0]!r} is a private question, so it can predict only a direct one, and "
            f"{outcome.key!r} is not.{hint if outcome.private else ''}"
        )


def _check_asked_together(names: Sequence[str], questions: Sequence[Question]) -> None:
    gates, sources = find_gates(questions), dict(find_sources(questions, name) for name in names)
    for one, other in combinations(sources, 2):
        pairs = [(gates.get(a.key), gates.get(b.key)) for a in sources[one] for b in sources[other]]
        if all(a and b and a.excludes(b) for a, b in pairs):
            raise ValidationError(
                f"Nobody is asked both {one!r} and {other!r}, since their conditions exclude each "
                "other. Run one regression for each, or impute from the exported rows."
            )
