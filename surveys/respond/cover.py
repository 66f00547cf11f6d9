"""The methods that a survey's pages explain, and how much cover respondents are told they give."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.formats import number_format

from surveys.definition.mechanisms import Design, Mechanism, format_epsilon
from surveys.definition.questions import Question

PRIOR_ODDS = 10 / 90


@dataclass(frozen=True)
class Cover:
    """The figures are rounded up, so that the page claims no more privacy than there is."""

    choices: int
    one_in: int  # Chance sends each choice 1 time in so many.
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
    """One method, with the `cover` of whichever of its questions has the least. A list has none."""

    mechanism: Mechanism
    cover: Cover | None


def list_guides(questions: Sequence[Question], by_hand: bool = False) -> list[Guide]:
    """Where people throw `by_hand`, coins and wheels have one label, and so state one cover."""
    hidden = [question for question in questions if question.hides_answer]
    if all(question.uses_coins for question in hidden):
        return []
    weakest: dict[str, Question] = {}
    for question in hidden:
        name = "" if by_hand and question.mechanism.thrown else question.mechanism.guide
        known = weakest.setdefault(name, question)
        if question.private and question.design.odds_ratio > known.design.odds_ratio:
            weakest[name] = question
    return [Guide(question.mechanism, _measure(question)) for question in weakest.values()]


def _measure(question: Question) -> Cover | None:
    mechanism, choices = question.mechanism, len(question.answer_type.values)
    return measure_cover(mechanism, choices) if isinstance(mechanism, Design) else None
