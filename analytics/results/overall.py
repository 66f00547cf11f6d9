"""Read a survey's stored results, for the admin and the API alike. Nothing here estimates."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from django.http import Http404

from analytics.results.scores import ScoreResult, list_scores, read_scores
from analytics.stats.evidence import CONFIDENCE
from analytics.stats.results import (
    ChoiceResult,
    DesignEffectTest,
    Estimate,
    LikelihoodRatio,
    NoCover,
)
from analytics.stats.yes_count import YesCount
from surveys.ballot_box.counting import RECEIVED
from surveys.ballot_box.imports import IMPORTED
from surveys.definition.answer_types import ALL_TYPES, TickAll, YesNo
from surveys.definition.mechanisms import METHOD_FORMS, Design
from surveys.definition.mechanisms.registry import name_form
from surveys.definition.questions import PRIVATE, Question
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
    def mechanism(self) -> type[Design]:
        return METHOD_FORMS[name_form(self.name, self.extended)]

    @property
    def rests_on_a_secret(self) -> bool:
        """A template cannot ask `mechanism` for this, since it would call the class."""
        return self.mechanism.rests_on_a_secret


@dataclass(frozen=True)
class IfRandom(Estimate):
    """The estimate if this share of the people picked an answer at `random`."""

    random: float


@dataclass(frozen=True)
class QuestionResult(Estimate):
    """A figure that may not be shown, or that the question's type lacks, is None.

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
    n: int | None = None
    yes: int | None = None
    warnings: list[str] = field(default_factory=list)
    kind: str = PRIVATE
    type: str = YesNo.name
    epsilon: float | None = None
    choices: list[ChoiceResult] | None = None
    top: int | None = None
    mean: float | None = None
    mean_interval: list[float] | None = None
    median: float | None = None
    ranges: list[ChoiceResult] | None = None
    noise: float = 0
    reverse: bool = False
    not_applicable: int | None = None
    asked_if: str | None = None
    asked: int | None = None
    counts_by_half: list[list[int]] | None = None
    no_cover: NoCover | None = None
    design_effect: DesignEffectTest | None = None
    method: MethodResult | None = None
    fit: LikelihoodRatio | None = None
    if_random: list[IfRandom] | None = None

    @classmethod
    def from_stored(cls, question: Question, figures: Mapping[str, Any]) -> Self:
        figures = {"choices": [{"label": label} for label in question.choices], **figures}
        lists: dict[str, Any] = {
            name: [ChoiceResult(**item) for item in figures.get(name, ())] or None
            for name in ("choices", "ranges")
        }
        lists["if_random"] = [IfRandom(**item) for item in figures.get("if_random", ())] or None
        if question.method:
            lists["method"] = MethodResult(
                question.method.name, *question.design.find_report_rates(), question.has_halves
            )
        parts = {"no_cover": NoCover, "design_effect": DesignEffectTest, "fit": LikelihoodRatio}
        for name, part in parts.items():
            if figures.get(name):
                lists[name] = part(**figures[name])
        return cls(
            key=question.key,
            text=question.text,
            kind=question.kind,
            type=question.type,
            epsilon=question.epsilon,
            top=question.top,
            reverse=question.reverse,
            asked_if=question.asked_if or None,
            **{**figures, **lists},
        )

    @property
    def favourable(self) -> list[ChoiceResult]:
        """A scale's `top` choices. Other questions have none."""
        choices, top = self.choices or [], self.top or 0
        return choices[:top] if self.reverse else choices[len(choices) - top :]

    @property
    def mirrored(self) -> bool:
        """Whether it is a report of 0 that points towards a true yes."""
        return bool(self.method and self.method.forced_yes + self.method.forced_no > 1)

    @property
    def telling(self) -> int:
        """How many reports point towards a true yes."""
        return (self.n or 0) - (self.yes or 0) if self.mirrored else self.yes or 0

    @property
    def report_names(self) -> tuple[str, str]:
        """What to call a report that points towards a true no, and one towards a true yes."""
        zero, one = (self.method.mechanism if self.method else Design).report_names
        return (one, zero) if self.mirrored else (zero, one)

    def count_yes(self, choice: str = "") -> YesCount:
        """The count behind its own share, or behind one choice's."""
        points = len(self.choices or ()) if self.shape != TickAll.shape else 0
        yes: int | None = self.telling
        among = self.top or 1
        if choice:
            yes, among = next(c.count for c in self.choices or () if c.label == choice), 1
        variance = self.noise**2
        return YesCount(yes or 0, self.n or 0, among * variance, max(points - among, 1) * variance)

    @property
    def shape(self) -> str:
        return ALL_TYPES[self.type].shape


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
        questions=[
            QuestionResult.from_stored(question, (shares or {}).get(question.key, {}))
            for question in survey.get_questions().outcomes
        ],
        scores=read_scores(list_scores(survey.get_questions()), scores or {}),
    )


def describe_design(survey: Survey) -> DesignResult:
    design = survey.get_design()
    return DesignResult(design.name, design.forced_yes, design.forced_no, design.epsilon)
