"""The methods that a survey's pages explain, and how much cover respondents are told they give."""

import math
from collections import defaultdict
from dataclasses import dataclass

from django.utils.formats import number_format

from surveys.definition.mechanisms import Design, Mechanism, format_epsilon
from surveys.definition.questionnaire import Questionnaire
from surveys.definition.questions import Question

PRIOR_ODDS = 10 / 90


@dataclass(frozen=True)
class Cover:
    """The figures are rounded up, so that the page claims no more privacy than there is."""

    choices: int
    one_in: int  # Chance sends each choice 1 time in this many.
    ratio: int
    after: int  # How sure one report can make someone who had `PRIOR_ODDS`, in percent.
    epsilon: str
    percent_own: float
    percent_other: float


def measure_cover(coins: Design, choices: int = 2) -> Cover:
    design = coins.spread_over(choices, 1)
    odds = PRIOR_ODDS * design.odds_ratio
    return Cover(
        choices=choices,
        one_in=round(1 / design.forced_yes),
        ratio=math.ceil(design.odds_ratio),
        after=math.ceil(round(100 * odds / (1 + odds), 9)),
        epsilon=show_epsilon(design.epsilon),
        percent_own=100 * (1 - design.forced_no),
        percent_other=100 * design.forced_yes,
    )


def show_epsilon(epsilon: float) -> str:
    return number_format(format_epsilon(epsilon))


@dataclass(frozen=True)
class Guide:
    """A method, with the `cover` of its least covered question. A list has no such figures."""

    mechanism: Mechanism
    cover: Cover | None


def list_guides(questions: Questionnaire, by_hand: bool = False) -> list[Guide]:
    """List the methods to explain. A survey with only coins has a card of its own instead.

    Where people throw `by_hand`, coins and wheels have one label, and so they state one cover.
    """
    if not questions.with_methods:
        return []
    alike = defaultdict(list)
    for question in questions.hidden:
        mechanism = question.mechanism
        alike["" if by_hand and mechanism.thrown else mechanism.guide].append(question)
    weakest = (max(each, key=lambda question: question.epsilon or 0) for each in alike.values())
    return [Guide(question.mechanism, _measure(question)) for question in weakest]


def _measure(question: Question) -> Cover | None:
    mechanism, choices = question.mechanism, len(question.answer_type.values)
    return measure_cover(mechanism, choices) if isinstance(mechanism, Design) else None
