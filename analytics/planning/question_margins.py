"""The widest margins that each sort of question in a survey can have."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from analytics.planning.survey_design import SurveyDesign
from analytics.rehearsals.people import Reach
from analytics.rehearsals.scenario import Scenario
from analytics.stats.rates import find_critical_value
from surveys.definition.questions import Question
from surveys.models import Survey


@dataclass(frozen=True)
class QuestionMargins:
    """Margins at 95% confidence. `mean` is in a scale's points, or in a number's own unit.

    `asked` is how many people are expected to meet the questions' condition, if they have one.
    """

    sort: str
    asked: int | None
    hidden: bool
    epsilon: float | None
    share: float
    mean: float | None


def list_question_margins(survey: Survey, n: int) -> list[tuple[Question, QuestionMargins]]:
    """List the margins of each question with results, if `n` people answer the survey."""
    reach = Reach(survey, Scenario(n, share=0.5))
    return [
        (question, _find_margins(survey, question, n, reach.expect_people(question, n)))
        for question in survey.get_questions().outcomes
    ]


def count_question_margins(survey: Survey, n: int) -> dict[QuestionMargins, int]:
    """Count the questions that share each set of margins."""
    pairs = sorted(list_question_margins(survey, n), key=lambda pair: not pair[1].hidden)
    return dict(Counter(margins for _, margins in pairs))


def _find_margins(survey: Survey, question: Question, everyone: int, asked: int) -> QuestionMargins:
    n, sort = max(asked, 1), f"{question.kind.capitalize()} {question.answer_type.noun}"
    return QuestionMargins(
        sort=f"{sort}, by {question.mechanism.noun}" if question.method else sort,
        asked=asked if asked != everyone else None,
        hidden=question.hides_answer,
        epsilon=question.epsilon,
        share=SurveyDesign(survey).find_margin(n, question.mechanism),
        mean=_find_mean_margin(question, n) if question.answer_type.has_mean else None,
    )


def _find_mean_margin(question: Question, n: int) -> float:
    """Find the widest margin, which comes when the true answers lie evenly at the two ends."""
    points, truthful = np.array(question.answer_type.points, float), question.design.truthful
    half = np.ptp(points) / 2
    # The reports mix true answers at the two ends with forced ones anywhere on the scale.
    gap = points.min() + half - points.mean()
    variance = truthful * half**2 + (1 - truthful) * (points.var() + truthful * gap**2)
    return float(min(find_critical_value(0.95) * math.sqrt(variance / n) / truthful, half))
