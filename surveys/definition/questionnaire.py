"""All of a survey's questions, and the selections from them that its pages and results need."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.gates import list_conditions
from surveys.definition.mechanisms import Design
from surveys.definition.questions import BACKGROUND, DIRECT, LIST, PRIVATE, Question


class Questionnaire(tuple[Question, ...]):
    """Every selection keeps the survey's order."""

    def __init__(self, questions: Iterable[Question]) -> None:
        self.by_key = {question.key: question for question in self}
        self.private, self.direct, self.background, self.lists = (
            tuple(q for q in self if q.kind == kind) for kind in (PRIVATE, DIRECT, BACKGROUND, LIST)
        )
        # Results are split by background and random questions. All others have results.
        self.grouping = tuple(q for q in self if q.forms_groups)
        self.outcomes = tuple(q for q in self if not q.forms_groups)
        self.hidden = tuple(q for q in self if q.hides_answer)
        self.with_coins = tuple(q for q in self if q.uses_coins)
        self.with_methods = tuple(q for q in self if q.has_own_method)
        self.public = tuple(q for q in self if q.is_public)
        # Live results leave out a conditional question, since the exact number who answered it
        # would count those who were asked.
        self.live = tuple(q for q in self.hidden if not q.asked_if)

    @classmethod
    def from_json(cls, items: Iterable[Mapping[str, Any]], coins: Design) -> Self:
        """Read stored questions, and tell each conditional one who is asked it."""
        questions = [Question.from_json(item, coins) for item in items]
        places = {question.key: place for place, question in enumerate(questions)}
        for key, condition in list_conditions(questions).items():
            earlier = sorted(places[source] for source in condition.keys & places.keys())
            own, words = places[key], condition.describe([questions[n] for n in earlier])
            questions[own] = replace(questions[own], condition=condition, asked_if=words)
        return cls(questions)

    @cached_property
    def layout(self) -> BallotLayout:
        return BallotLayout(self)

    @property
    def unthrowable(self) -> tuple[Question, ...]:
        """The questions whose wheel no real dice or coins can copy."""
        return tuple(question for question in self if not question.mechanism.works_on_paper)

    @property
    def epsilon(self) -> float:
        return math.fsum(question.epsilon or 0 for question in self)

    @property
    def rests_on_covers(self) -> bool:
        """Whether an answer hides behind harmless questions or items, which ε takes as unknown."""
        return any(question.cover_texts for question in self)

    @property
    def rests_on_secrets(self) -> bool:
        """Whether some ε holds only while nobody knows a person's unrelated answers."""
        return any(question.mechanism.rests_on_a_secret for question in self)

    @property
    def draws_versions(self) -> bool:
        """Whether chance decides what a person is shown, by a half or by a random question."""
        return any(question.has_halves or question.is_random for question in self)
