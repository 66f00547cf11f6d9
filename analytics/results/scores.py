"""The figures of a score, overall or in one group."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from surveys.definition.questions import DIRECT, Question


@dataclass(frozen=True)
class Change:
    """A share minus the same share one wave earlier. `clear` allows for the number of changes."""

    estimate: float
    interval: list[float]
    clear: bool


@dataclass(frozen=True)
class TrendPoint:
    wave: int
    estimate: float
    interval: list[float]


@dataclass(frozen=True)
class ScoreResult:
    """The mean of the shares of its `questions`. It has no figures unless all of them have.

    `direction` is 1 if higher is better, −1 if it is worse, and 0 if nobody has said which. `trend`
    is empty until three waves have the score. It runs from the oldest wave to this one.
    """

    name: str
    questions: list[str]
    estimate: float | None
    interval: list[float] | None
    direction: int
    change: Change | None = None
    kind: str = DIRECT
    trend: list[TrendPoint] = field(default_factory=list)


def list_scores(questions: Iterable[Question]) -> dict[str, list[Question]]:
    """Each score's questions, under its name, in the survey's order."""
    scores: dict[str, list[Question]] = {}
    for question in questions:
        if question.score:
            scores.setdefault(question.score, []).append(question)
    return scores


def read_scores(
    scores: Mapping[str, list[Question]], stored: Mapping[str, Any]
) -> list[ScoreResult]:
    """`stored` has the figures of those that may be shown, under their names."""
    return [
        ScoreResult(
            name=name,
            questions=[question.key for question in questions],
            direction=questions[0].direction,
            kind=questions[0].kind,
            **stored.get(name, {"estimate": None, "interval": None}),
        )
        for name, questions in scores.items()
    ]
