"""The figures of a score, overall or in one group."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from analytics.stats.results import IntervalEstimate
from surveys.definition.questions import DIRECT, Question


@dataclass(frozen=True)
class Change(IntervalEstimate):
    """A share minus the same share one wave earlier. `clear` allows for the number of changes."""

    clear: bool


@dataclass(frozen=True)
class TrendPoint(IntervalEstimate):
    wave: int


@dataclass(frozen=True)
class ScoreResult:
    """The mean of the shares of its `questions`. It has no figures unless all of them have.

    `direction` is 1 if higher is better, −1 if it is worse, and 0 if nobody has said which. `trend`
    is empty until three waves have the score. It runs from the oldest wave to this one.
    """

    name: str
    questions: list[str]
    estimate: float | None
    interval: Sequence[float] | None
    direction: int
    change: Change | None = None
    kind: str = DIRECT
    trend: list[TrendPoint] = field(default_factory=list)

    def fill(self, figures: IntervalEstimate | None) -> Self:
        return replace(self, **vars(figures)) if figures else self


def list_scores(questions: Iterable[Question]) -> dict[str, list[Question]]:
    """Gather each score's questions under its name, in the survey's order."""
    scores: dict[str, list[Question]] = {}
    for question in questions:
        if question.score:
            scores.setdefault(question.score, []).append(question)
    return scores


def describe_scores(questions: Iterable[Question]) -> list[ScoreResult]:
    """Make each score's result as it is before it has any figures."""
    return [
        ScoreResult(name, [q.key for q in own], None, None, own[0].direction, kind=own[0].kind)
        for name, own in list_scores(questions).items()
    ]
