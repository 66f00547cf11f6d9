"""Read a survey's stored results, for the admin and the API alike. Nothing here estimates."""

import builtins
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Self

import msgspec
from django.http import Http404

from analytics.results.scores import ScoreResult, describe_scores
from analytics.stats.evidence import CONFIDENCE
from analytics.stats.results import (
    ChoiceResult,
    DesignEffectTest,
    Estimate,
    IntervalEstimate,
    LikelihoodRatio,
    NoCover,
)
from analytics.stats.yes_count import YesCount
from surveys.ballot_box.counting import RECEIVED
from surveys.ballot_box.imports import IMPORTED
from surveys.definition.answer_types import ALL_TYPES, AnswerType, YesNo
from surveys.definition.mechanisms import METHOD_FORMS, Mechanism
from surveys.definition.mechanisms.registry import name_form
from surveys.definition.questionnaire import Questionnaire
from surveys.definition.questions import PRIVATE, Question, find_kind
from surveys.heartbeat import is_worker_behind
from surveys.models import Survey


@dataclass(frozen=True)
class MethodResult:
    """The chances that a true no is reported as 1, and a true yes as 0, under a question's method.

    For a crosswise question 1 is "the same", and the two can add up to more than 1. It is
    `extended` if a random half had the opposite question.
    """

    name: str
    forced_yes: float
    forced_no: float
    extended: bool

    @property
    def mechanism(self) -> type[Mechanism]:
        return METHOD_FORMS[name_form(self.name, self.extended)]

    @property
    def rests_on_a_secret(self) -> bool:
        """The mechanism's attribute, for templates, which would try to call its class."""
        return self.mechanism.rests_on_a_secret


@dataclass(frozen=True)
class IfRandom(Estimate):
    """The estimate if this share of the people picked an answer at `random`."""

    random: float


@dataclass(frozen=True, kw_only=True)
class QuestionFigures(Estimate):
    """The part of a `QuestionResult` that depends on the answers. A worker stores it."""

    n: int | None = None
    yes: int | None = None
    warnings: Sequence[str] = field(default_factory=list)
    choices: list[ChoiceResult] | None = None
    mean: float | None = None
    mean_interval: Sequence[float] | None = None
    median: float | None = None
    ranges: list[ChoiceResult] | None = None
    noise: float = 0
    not_applicable: int | None = None
    asked: int | None = None
    counts_by_half: Sequence[Sequence[int]] | None = None
    no_cover: NoCover | None = None
    design_effect: DesignEffectTest | None = None
    fit: LikelihoodRatio | None = None
    if_random: list[IfRandom] | None = None


@dataclass(frozen=True)
class QuestionResult(QuestionFigures):
    """A question with its figures. A figure that may not be shown, or does not apply, is None.

    A scale's `yes`, estimates and intervals are those of its `top` choices together. Those are its
    last, or with `reverse` its first. `noise` is the standard deviation of the noise in each count,
    or 0 if the counts are exact. `not_applicable` counts those who gave that answer. It is given
    only overall, and they are in neither `n` nor any share or mean. `asked_if` is the condition for
    being shown the question, and `asked` counts those who met it if that may be known.

    A list has no `yes`. Its `counts_by_half` say how many answered 0, 1, 2 and so on to the short
    list and to the long one. Its `design_effect` is tested only overall.

    A crosswise question's `yes` counts "the same", and "different" for those who had the opposite
    question. `fit` tests whether those two halves agree. It and `if_random` are given only overall.
    """

    key: str
    text: str
    kind: str = PRIVATE
    type: str = YesNo.name
    epsilon: float | None = None
    top: int | None = None
    reverse: bool = False
    asked_if: str | None = None
    method: MethodResult | None = None

    @classmethod
    def describe(cls, question: Question) -> Self:
        """Make the question's result as it is before it has any figures."""
        method = None
        if question.method:
            rates = question.design.find_report_rates()
            method = MethodResult(question.method.name, *rates, question.has_halves)
        return cls(
            key=question.key,
            text=question.text,
            kind=question.kind,
            type=question.type,
            epsilon=question.epsilon,
            top=question.top,
            reverse=question.reverse,
            asked_if=question.asked_if or None,
            method=method,
            choices=[ChoiceResult(label) for label in question.choices] or None,
        )

    def fill(self, figures: QuestionFigures | None, **more: Any) -> Self:
        """Add the figures, if it has any. Choices that have none keep their labels."""
        if figures is None:
            return self
        # Results by group do this up to 50,000 times, and `replace` would take much longer.
        filled = copy(self)
        vars(filled).update(vars(figures), choices=figures.choices or self.choices, **more)
        return filled

    @property
    def favourable(self) -> list[ChoiceResult]:
        """A scale's `top` choices. Other questions have none."""
        choices, top = self.choices or [], self.top or 0
        return choices[:top] if self.reverse else choices[len(choices) - top :]

    @property
    def mechanism(self) -> builtins.type[Mechanism]:
        return self.method.mechanism if self.method else find_kind(self.kind)

    @property
    def mirrored(self) -> bool:
        """Whether a report of 0, and not of 1, points towards a true yes."""
        return bool(self.method and self.method.forced_yes + self.method.forced_no > 1)

    @property
    def telling(self) -> int:
        """How many reports point towards a true yes."""
        return (self.n or 0) - (self.yes or 0) if self.mirrored else self.yes or 0

    @property
    def report_names(self) -> tuple[str, str]:
        """What to call a report that points towards a true no, and one towards a true yes."""
        zero, one = self.mechanism.report_names
        return (one, zero) if self.mirrored else (zero, one)

    def count_yes(self, choice: str = "") -> YesCount:
        """Rebuild the count behind the question's share, or behind one choice's."""
        points = len(self.choices or ()) if self.answer_type.exclusive else 0
        yes: int | None = self.telling
        among = self.top or 1
        if choice:
            yes, among = next(c.count for c in self.choices or () if c.label == choice), 1
        variance = self.noise**2
        return YesCount(yes or 0, self.n or 0, among * variance, max(points - among, 1) * variance)

    @property
    def answer_type(self) -> builtins.type[AnswerType]:
        return ALL_TYPES[self.type]

    @property
    def shape(self) -> str:
        return self.answer_type.shape


@dataclass(frozen=True)
class StoredOverall:
    """Everyone's figures, for each question's key and each score's name that may be shown."""

    shares: dict[str, QuestionFigures] = field(default_factory=dict)
    scores: dict[str, IntervalEstimate] = field(default_factory=dict)

    def list_questions(self, questions: Questionnaire) -> list[QuestionResult]:
        return [QuestionResult.describe(q).fill(self.shares.get(q.key)) for q in questions.outcomes]

    def list_scores(self, questions: Questionnaire) -> list[ScoreResult]:
        return [score.fill(self.scores.get(score.name)) for score in describe_scores(questions)]


@dataclass(frozen=True)
class DesignResult:
    name: str
    forced_yes: float
    forced_no: float
    epsilon: float


@dataclass(frozen=True)
class Results:
    survey: str
    state: str
    final: bool
    received: int
    counted: int
    design: DesignResult
    epsilon_total: float
    confidence: float
    questions: list[QuestionResult]
    worker_behind: bool = False
    repeats_possible: bool = False
    imported: int = 0
    scores: list[ScoreResult] = field(default_factory=list)


def read_results(survey: Survey) -> Results:
    # One query, so that `final` never comes with the figures of an earlier moment.
    columns = ("final", RECEIVED, IMPORTED, "result__counted", "result__shares", "result__scores")
    row = Survey.objects.filter(pk=survey.pk).values_list(*columns).first()
    if row is None:
        raise Http404("This survey has been deleted.")
    final, received, imported, counted, shares, scores = row
    stored = msgspec.convert({"shares": shares or {}, "scores": scores or {}}, StoredOverall)
    return Results(
        survey=survey.slug,
        state="closed" if final else survey.state.value,
        final=final,
        received=received,
        imported=imported,
        counted=counted or 0,
        design=describe_design(survey),
        epsilon_total=survey.epsilon_total,
        confidence=CONFIDENCE,
        worker_behind=not final and is_worker_behind(),
        repeats_possible=survey.access == Survey.Access.LINK,
        questions=stored.list_questions(survey.get_questions()),
        scores=stored.list_scores(survey.get_questions()),
    )


def describe_design(survey: Survey) -> DesignResult:
    design = survey.get_design()
    return DesignResult(design.name, design.forced_yes, design.forced_no, design.epsilon)
